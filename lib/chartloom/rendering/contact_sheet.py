"""One picture that shows samples of what a filter kept, and of what it dropped under each rule."""

from __future__ import annotations

from collections import Counter, defaultdict
from io import BytesIO
from random import Random
from textwrap import wrap
from typing import NamedTuple, get_args

from PIL import Image, ImageDraw, ImageFont

from chartloom.rendering.flaws import Rule
from chartloom.rendering.quality import pixels_of

KEPT = "kept"
_SAMPLES = 5
_WIDTH, _HEIGHT, _GAP, _LINE, _HEADING = 320, 240, 16, 16, 36  # pixels
_CAPTION_LINES, _CAPTION_LETTERS = 3, 50
_PAPER, _INK, _FAINT, _GOOD, _BAD = "#f3f3f0", "#1c1c1c", "#b8b8b4", "#1d6b38", "#a32a1e"
_PLAIN_QUOTES = str.maketrans("“”", '""')


class Sample(NamedTuple):
    name: str
    detail: str
    image: bytes


class ContactSheet:
    """Holds an even sample of each group, however many pictures it is shown."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._samples: dict[str, list[Sample]] = defaultdict(list)
        self._chance = Random(0)

    def add(self, group: str, sample: Sample) -> None:
        self.counts[group] += 1
        if len(self._samples[group]) < _SAMPLES:
            self._samples[group].append(sample)
        elif (place := self._chance.randrange(self.counts[group])) < _SAMPLES:
            self._samples[group][place] = sample

    def png(self) -> bytes:
        groups = [KEPT, *(rule for rule in get_args(Rule) if rule in self.counts)]
        band = _HEADING + _HEIGHT + _CAPTION_LINES * _LINE + _GAP
        sheet = Image.new("RGB", (_GAP + _SAMPLES * (_WIDTH + _GAP), _GAP + len(groups) * band), _PAPER)
        pen, large, small = ImageDraw.Draw(sheet), ImageFont.load_default(22), ImageFont.load_default(12)
        for row, group in enumerate(groups):
            top = _GAP + row * band + _HEADING
            heading = f"{group.capitalize()}: {self.counts[group]:,} of {self.counts.total():,}"
            pen.text((_GAP, top - _HEADING + 4), heading, _GOOD if group == KEPT else _BAD, large)
            for column, sample in enumerate(self._samples[group]):
                left = _GAP + column * (_WIDTH + _GAP)
                picture = Image.fromarray(pixels_of(sample.image))
                picture.thumbnail((_WIDTH, _HEIGHT), Image.Resampling.LANCZOS)
                sheet.paste(picture, (left, top))
                pen.rectangle((left - 1, top - 1, left + picture.width, top + picture.height), outline=_FAINT)
                detail = wrap(sample.detail, _CAPTION_LETTERS, max_lines=_CAPTION_LINES - 1, placeholder="...")
                for line, text in enumerate([" ".join(sample.name.split())[-_CAPTION_LETTERS:], *detail]):
                    pen.text(
                        (left, top + picture.height + 3 + line * _LINE), text.translate(_PLAIN_QUOTES), _INK, small
                    )
        file = BytesIO()
        sheet.save(file, "PNG")
        return file.getvalue()
