"""Text as ink, in many typefaces. Debian's packages supply them: docs/reading.md lists which."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from phrases import SHARE
from PIL import Image, ImageDraw, ImageFont

# How often each is drawn, by the start of its files' names.
_FAMILIES = {
    "LiberationSans-": 14, "NimbusSans-": 7, "DejaVuSans(-|\\.)": 10, "OpenSans-": 9, "Lato-": 7, "Carlito": 6,
    "Roboto-": 3, "LiberationSerif": 5, "NimbusRoman": 3, "lmroman(10|8)-": 3, "lmsans10": 1, "Inter-": 2,
    "LiberationSansNarrow|RobotoCondensed|DejaVuSansCondensed": 4, "tahoma": 2, "DejaVuSerif": 1.5,
    "C059|P052|URWBookman|Caladea|Charis|PTF": 4, "Vollkorn|EBGaramond12-[RI]|LinLibertine_R|GFSDidot": 4,
    "LiberationMono|NimbusMono|DejaVuSansMono|Inconsolata": 2, "URWGothic|LeagueSpartan|Quicksand": 2,
    "PTS|Cabin|Cantarell|ClearSans|Oxygen-Sans|Karla-|Manrope|Sora|Go-|Gillius|ComicNeue|routed-gothic": 7,
    "NotoSans-|NotoSerif-|Dosis|Jura|Play-|Tuffy|Andika|OldStandard|Yanone|Hack-": 8,
}  # fmt: skip
_RARE_CUTS = {"Thin|Hair": 0.02, "Light|Black|Heavy|Extra": 0.15, "Ita|Obl|ita|obl|slant": 0.2, "Bold|bold": 0.4}
_ICONS = [("FontAwesome.otf", 0xF000, 0xF1FF)] * 4 + [
    ("DejaVuSans.ttf", 0x2720, 0x274B),
    ("DejaVuSans.ttf", 0x25B2, 0x25C9),
]
_HINTED_UP_TO = 24  # pixels to the em
_DRAWN_AT = 40


class Face(NamedTuple):
    file: Path
    size: float  # pixels to the em
    hinted: bool
    smooth: bool


@cache
def _files() -> list[Path]:
    return sorted(path for folder in ("fonts", "texmf/fonts", "wine") for path in (SHARE / folder).rglob("*.[ot]t[fc]"))


@cache
def _weighted_files(wide: bool) -> tuple[list[Path], list[float]]:
    files, weights = [], []
    for family, weight in _FAMILIES.items():
        if wide and not re.search("Mono|lmroman", family):
            continue
        own = [path for path in _files() if re.match(family, path.name)]
        if not own:
            raise SystemExit(f"no typeface {family} under {SHARE}")
        shares = [np.prod([share for cut, share in _RARE_CUTS.items() if re.search(cut, path.name)]) for path in own]
        files += own
        weights += [weight * share / sum(shares) for share in shares]
    return files, np.cumsum(weights).tolist()


def some_face(random: Random, size: float, chinese: bool = False, wide: bool = False) -> Face:
    """`wide` asks for one with wide gaps or long dashes, at which a line may seem to end."""
    files, weights = _weighted_files(wide)
    if chinese:
        files, weights = [path for path in _files() if re.match("wqy-microhei|uming", path.name)], [2, 3]
    hinted = size < _HINTED_UP_TO and random.random() < 0.45
    return Face(
        random.choices(files, cum_weights=weights)[0], size, hinted, not hinted or size < 10 or random.random() < 0.9
    )


def some_icon(random: Random, size: float) -> np.ndarray:
    name, first, last = random.choice(_ICONS)
    face = Face(next(path for path in _files() if path.name == name), size, hinted=False, smooth=True)
    return ink_of(chr(random.randint(first, last)), face, random)


@lru_cache(4000)
def _font(file: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(300_000)
def _glyph(file: Path, size: int, smooth: bool, character: str, barless: bool) -> tuple[np.ndarray, int, int, float]:
    """Its ink, the ink's offset from the pen, and the pen's advance."""
    font, mode = _font(file, size), "L" if smooth else "1"
    left, top, right, bottom = font.getbbox(character, mode, anchor="ls")
    pen = ImageDraw.Draw(ink := Image.new("L", (right - left + 1, bottom - top + 1)))
    pen.fontmode = mode
    pen.text((-left, -top), character, 255, font, anchor="ls")
    return _without_bar(np.array(ink)) if barless else np.asarray(ink), left, top, font.getlength(character, mode)


def _without_bar(ink: np.ndarray) -> np.ndarray:
    """Some common typefaces that are not free have a G with a stem and no crossbar."""
    left, top, width, height = cv2.boundingRect((ink > 60).astype(np.uint8))
    stroke = max(round(ink[top + height // 2, : left + width // 3].sum() / 255), 1)
    ink[top + height // 3 : top + round(0.7 * height), left + round(0.4 * width) : left + width - stroke] = 0
    return ink


def ink_of(text: str, face: Face, random: Random, space: float = 1) -> np.ndarray:
    """How much of each pixel is covered, from 0 to 255, with a blank margin. `space` stretches the spaces."""
    size = round(face.size) if face.hinted else _DRAWN_AT
    tracking = 0 if face.hinted or random.random() < 0.6 else random.uniform(-0.04, 0.07) * size
    barless = random.random() < 0.3
    jitter = 0 if random.random() < 0.7 else 0.05 * size  # as where small letters are set on whole pixels
    glyphs = [_glyph(face.file, size, face.smooth, character, barless and character == "G") for character in text]
    glyphs = [(*glyph[:3], glyph[3] * (space if each == " " else 1)) for each, glyph in zip(text, glyphs, strict=True)]
    page = np.zeros((3 * size, round(sum(glyph[3] + tracking for glyph in glyphs)) + 3 * size), np.uint8)
    pen, baseline = float(size), 2 * size - random.randrange(4)
    for ink, left, top, advance in glyphs:
        row, column = max(baseline + top, 0), max(round(pen) + left, 0)
        window = page[row : row + len(ink), column : column + ink.shape[1]]
        np.maximum(window, ink[: len(window), : window.shape[1]], out=window)
        pen += advance + tracking + jitter * random.uniform(-1, 1)
    if face.hinted:
        return page[size // 2 :, size // 2 : -size - size // 2 or None]
    scale = face.size / size
    page = page[size * 2 // 3 : -size // 2, size // 2 + random.randrange(4) : -size - size // 2]
    return cv2.resize(page, None, fx=scale * random.uniform(0.9, 1.1), fy=scale, interpolation=cv2.INTER_AREA)


def rotated(ink: np.ndarray, angle: float) -> np.ndarray:
    """Anticlockwise, in degrees, on a sheet that holds all of it."""
    rows, columns = ink.shape
    turn = cv2.getRotationMatrix2D((0, 0), angle, 1)
    corners = np.array([(0, 0), (columns, 0), (0, rows), (columns, rows)]) @ turn[:, :2].T
    turn[:, 2] = -corners.min(axis=0)
    return cv2.warpAffine(ink, turn, np.ceil(np.ptp(corners, axis=0)).astype(int).tolist())
