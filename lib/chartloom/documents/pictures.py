"""Picture files to upright RGB arrays, as a viewer would show them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from chartloom.documents.limits import Limits
from chartloom.errors import InputError

Pixels = NDArray[np.uint8]  # shape (height, width, 3)

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_LIGHT_GROUND, _DARK_GROUND = 255, 24
_FAINT = 48  # grey levels from the ground, within which ink is hard to read
_GREY = 40  # the spread between channels, below which a colour is a grey
_MAX_SAMPLE_SIDE = 2000  # pixels; choosing a ground needs no more


class Picture:
    """A picture file. Only a TIFF has pages: the other formats' frames are an animation, read at its first."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        self._limits = limits
        with _decoding():
            self._image = Image.open(BytesIO(data), formats=_FORMATS)
        self.frames = self._count_frames() if self._image.format == "TIFF" else 1

    def pixels(self, frame: int = 0) -> Pixels:
        with _decoding():
            self._image.seek(frame)
            width, height = self._image.size
            if width * height > self._limits.pixels:
                raise InputError(f"{width:,} × {height:,} pixels is past the limit of {self._limits.pixels:,}")
            ImageOps.exif_transpose(self._image, in_place=True)
            image = _square_pixels(_eight_bits(self._image))
            if image.has_transparency_data:
                image = _on_ground(image.convert("RGBA"))
            return np.array(image if image.mode == "RGB" else image.convert("RGB"))

    def _count_frames(self) -> int:
        for frame in range(1, self._limits.pages + 1):
            try:
                with _decoding():
                    self._image.seek(frame)
            except InputError as error:
                # A frame that cannot be reached still counts, so that reading it reports the damage.
                return frame if isinstance(error.__cause__, EOFError) else frame + 1
        raise InputError(f"has more pages than the limit of {self._limits.pages:,}")


@contextmanager
def _decoding() -> Iterator[None]:
    """Puts our pixel limit in the place of Pillow's, and names the cause of Pillow's errors."""
    pillow_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnidentifiedImageError as error:
        raise InputError("truncated or damaged picture (its header cannot be read)") from error
    except (OSError, SyntaxError, ValueError, TypeError, EOFError) as error:
        raise InputError(f"truncated or damaged picture ({error})") from error
    finally:
        Image.MAX_IMAGE_PIXELS = pillow_limit


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow clips deep greys instead of scaling them, and scanners often use only 10 or 12 of the 16 bits."""
    if not image.mode.startswith(("I", "F")):
        return image
    levels = np.nan_to_num(np.array(image, np.float32), copy=False).clip(0)
    white = 2 ** np.ceil(np.log2(max(levels.max(), 1)))
    return Image.fromarray((levels * (255 / white)).round().astype(np.uint8))


def _square_pixels(image: Image.Image) -> Image.Image:
    """A fax has half as many rows to the inch as columns."""
    across, down = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
    if image.mode != "1" or not 1.5 * down < across < 2.5 * down:
        return image
    return image.resize((image.width, round(image.height * across / down)))


def _on_ground(image: Image.Image) -> Image.Image:
    if image.getchannel("A").getextrema()[0] == 255:
        return image
    ground = Image.new("RGB", image.size, (_DARK_GROUND if _needs_dark_ground(image) else _LIGHT_GROUND,) * 3)
    ground.paste(image, mask=image)
    return ground


def _needs_dark_ground(image: Image.Image) -> bool:
    """Whether the thin grey ink that stands on nothing, which is the text and the axes, is light.

    Wide fills do not count: a white plot area or bar says nothing about the ground that the author had.
    """
    from scipy import ndimage

    step = -(-max(image.size) // _MAX_SAMPLE_SIDE)
    sample = np.asarray(image.resize((-(-image.width // step), -(-image.height // step)), Image.Resampling.NEAREST))
    opaque = sample[..., 3] > 127
    window = max(5, max(opaque.shape) // 100) | 1
    fills = ndimage.maximum_filter(ndimage.minimum_filter(opaque, window), window)
    thin = opaque & ~fills
    # Light gridlines go with dark text. They are long and straight, which letters are not.
    for run in ((1, 4 * window + 1), (4 * window + 1, 1)):
        thin &= ~ndimage.maximum_filter(ndimage.minimum_filter(opaque, run), run)
    ink = sample[thin][:, :3].astype(np.int16)
    greys = ink[np.ptp(ink, axis=1) < _GREY].mean(axis=1)
    return bool((greys > _LIGHT_GROUND - 2 * _FAINT).sum() > 2 * (greys < _LIGHT_GROUND - 2 * _FAINT).sum())
