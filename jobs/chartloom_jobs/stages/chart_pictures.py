"""A file's charts as pictures, for a model that looks at them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path

from PIL import Image

from chartloom.code.drawing import draw
from chartloom.digitizing.files import ReadOptions, count_pages, merge_ranges, read_file
from chartloom.digitizing.originals import originals
from chartloom.documents.file_types import identify
from chartloom.documents.pictures import Picture
from chartloom.errors import InputError, UnsupportedInputError
from chartloom.found import FoundChart
from chartloom.scene.render import render

_PAGES_AT_ONCE = 16
_LONGER_SIDE = 1400  # pixels
_MARGIN = 0.04  # of a chart's box, which may have missed the end of a label


@dataclass(frozen=True)
class ChartPicture:
    image: bytes = field(repr=False)
    source: str  # `a.zip!b.pdf` inside an archive
    page: int | None = None
    title: str = ""


@dataclass(frozen=True)
class Shown:
    pictures: Sequence[ChartPicture]
    gaps: str = ""  # what could not be read, where the rest could


def chart_pictures(data: bytes, name: str, options: ReadOptions) -> Iterator[Shown]:
    """A few pages at a time. A picture file is shown whole, and is not read. Raises InputError."""
    if identify(data).reader == "picture" and (picture := Picture(data, options.limits)).frames == 1:
        picture.pixels()
        yield Shown([ChartPicture(data, name)])
        return
    pages, wholes = range(count_pages(data, options) or 0), []
    for start in pages[::_PAGES_AT_ONCE] or [0]:
        results = list(read_file(data, name, options, pages[start : start + _PAGES_AT_ONCE] or None))
        wholes.append(replace(results[-1], charts=()))
        yield _shown(data, [found for result in results for found in result.charts], options)
    whole = merge_ranges(wholes) if len(wholes) > 1 else wholes[0]
    if whole.status in ("skipped", "failed"):
        raise (InputError if whole.status == "failed" else UnsupportedInputError)(whole.reason)
    yield Shown([], whole.reason if whole.status == "partial" else "")


def joined(parts: Sequence[Shown]) -> Shown:
    return Shown([one for part in parts for one in part.pictures], "; ".join(part.gaps for part in parts if part.gaps))


def local_pictures(file: str, password: str | None, page: int | None) -> Shown:
    """Of one file on this machine. Raises InputError where there is none."""
    try:
        shown = joined(list(chart_pictures(Path(file).expanduser().read_bytes(), file, ReadOptions(password=password))))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if not (pictures := [one for one in shown.pictures if page in (None, one.page or 1)]):
        raise InputError(f"{file}{f', page {page}' * bool(page)}: no chart was found")
    return replace(shown, pictures=pictures)


def _shown(data: bytes, charts: Sequence[FoundChart], options: ReadOptions) -> Shown:
    """A native Office chart has no picture, so it is drawn from its values."""
    framed = [
        replace(found, bbox=box.grown(_MARGIN * box.width, _MARGIN * box.height)) if (box := found.bbox) else found
        for found in charts
    ]
    pictures, gaps = [], []
    for found, original in zip(charts, originals(data, framed, options, _LONGER_SIDE), strict=True):
        if (pixels := original.pixels if original else render(draw(found.chart)) if found.chart else None) is None:
            gaps.append(f"{found.part or 'a chart'} has no picture: {found.reason}")
        else:
            Image.fromarray(pixels).save(file := BytesIO(), "PNG", compress_level=3)
            pictures.append(ChartPicture(file.getvalue(), found.source, found.page, found.title))
    return Shown(pictures, "; ".join(gaps))
