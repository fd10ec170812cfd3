"""Text written letter by letter, each a little out of line, and then fitted to the box that the Scene gives it."""

from __future__ import annotations

from functools import cache, lru_cache
from math import floor
from typing import NamedTuple

from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from chartloom.errors import SetupError
from chartloom.rendering.fonts import font_files
from chartloom.scene import Text

_EM = 40  # pixels, before fitting
_NO_SUCH_LETTER = "\U0010ffff"


class Hand(NamedTuple):
    family: str
    style: str


HANDS = {  # with their Debian packages
    Hand("Dancing Script", "Bold"): "fonts-dancingscript",
    Hand("Comic Neue", "Bold Italic"): "fonts-comic-neue",
    Hand("Comic Neue", "Bold"): "fonts-comic-neue",
}
ITALIC = Hand("Liberation Serif", "Italic")  # for the letters that a hand lacks, and where none is installed


@cache
def _font(hand: Hand) -> ImageFont.FreeTypeFont:
    if hand not in font_files():
        raise SetupError(f"the font {hand.family} is missing; install {HANDS.get(hand, 'fonts-liberation')}")
    return ImageFont.truetype(font_files()[hand], _EM)


def _drawn(hand: Hand, character: str) -> Image.Image:
    glyph = Image.new("L", (2 * _EM, 2 * _EM))
    ImageDraw.Draw(glyph).text((_EM / 2, 1.3 * _EM), character, 255, _font(hand), "ls")
    return glyph


@lru_cache(maxsize=4096)
def _glyph(hand: Hand, character: str, tilt: int) -> tuple[Image.Image, float]:
    """With its advance."""
    glyph = _drawn(hand, character)
    if hand != ITALIC and character != " " and (glyph == _drawn(hand, _NO_SUCH_LETTER) or not glyph.getbbox()):
        return _glyph(ITALIC, character, tilt)
    return glyph.rotate(tilt, Image.Resampling.BILINEAR), _font(hand).getlength(character)


def letter(rng: Generator, picture: Image.Image, text: Text, hand: Hand, scale: float) -> None:
    glyphs = [_glyph(hand, character, 2 * int(rng.integers(-2, 3))) for character in text.content]
    line, x = Image.new("L", (round(sum(advance for _, advance in glyphs)) + 2 * _EM, 2 * _EM)), 0.0
    for glyph, advance in glyphs:
        line.paste(int(rng.integers(215, 256)), (round(x + rng.uniform(-1, 1)), int(rng.integers(-1, 2))), glyph)
        x += advance
    line = line.crop(line.getbbox()).rotate(text.angle, Image.Resampling.BILINEAR, expand=True)
    left, top, right, bottom = (floor(edge * scale + 0.5) for edge in text.box)
    mask = line.crop(line.getbbox()).resize((max(right - left, 1), max(bottom - top, 1)), Image.Resampling.LANCZOS)
    picture.paste(text.color, (left, top), mask)
