"""Bitmaps that an SVG carries inside itself."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass
from math import hypot
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from chartloom.documents.drawing.matrix import Matrix, compose
from chartloom.errors import InputError
from chartloom.scene import Box

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")


def embedded_image(link: str, most_pixels: int) -> Image.Image | None:
    """None for a link to another file, which is never followed, and for data that is no picture."""
    header, _, payload = link.partition(",")
    if not header.startswith("data:") or not header.endswith("base64"):
        return None
    try:
        image = Image.open(io.BytesIO(base64.b64decode(unquote(payload) + "==")), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise InputError(f"a bitmap in the SVG is past the limit of pixels: {error}") from error
    except (OSError, ValueError):
        return None
    if image.width * image.height > most_pixels:
        raise InputError(f"a bitmap has {image.width:,} × {image.height:,} pixels, past the limit of {most_pixels:,}")
    return image


@dataclass(frozen=True)
class PlacedImage:
    image: Image.Image
    matrix: Matrix  # from its pixels to the page
    visible: Box

    @property
    def density(self) -> float:
        return 1 / min(hypot(*self.matrix[:2]), hypot(*self.matrix[2:4]))

    def drawn_over(self, pixels: NDArray[np.uint8], box: Box, scale: float) -> NDArray[np.uint8]:
        window = self.visible.intersection(box)
        if window is None:
            return pixels
        left, top, right, bottom = (round((edge - box[side % 2]) * scale) for side, edge in enumerate(window))
        try:
            source = self.image.convert("RGBA")
        except (OSError, SyntaxError) as error:
            raise InputError(f"a bitmap in the SVG is damaged: {error}") from error
        shrink = max(int(self.density / scale), 1)
        to_window = scale, 0, 0, scale, -box.left * scale - left, -box.top * scale - top
        a, b, c, d, e, f = compose(compose((shrink, 0, 0, shrink, 0, 0), self.matrix), to_window)
        inverse = np.linalg.inv([(a, c, e), (b, d, f), (0, 0, 1)])[:2].ravel().tolist()
        size = max(right - left, 1), max(bottom - top, 1)
        layer = source.reduce(shrink).transform(size, Image.Transform.AFFINE, inverse, Image.Resampling.BICUBIC)
        picture = Image.fromarray(pixels)
        picture.paste(layer, (left, top), layer)
        return np.array(picture)
