"""The picture of a found chart, taken again from its file for the review page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from PIL import Image

from chartloom.digitizing.contents import ReadOptions
from chartloom.documents.archives import Archive, Budget
from chartloom.documents.artwork import Artwork
from chartloom.documents.file_types import identify
from chartloom.documents.page import Page
from chartloom.documents.pictures import Picture, Pixels
from chartloom.errors import InputError
from chartloom.scene import Box

LONGER_SIDE = 1000  # pixels

_Opener = Callable[[int | None, str], AbstractContextManager[Page | Pixels]]


class Place(Protocol):
    """Where a chart is: the columns of these names in the charts table."""

    @property
    def source(self) -> str: ...
    @property
    def page(self) -> int | None: ...
    @property
    def part(self) -> str: ...
    @property
    def bbox(self) -> Box | None: ...


class _Place(NamedTuple):
    source: str
    page: int | None
    part: str
    bbox: Box | None


@dataclass(frozen=True)
class Original:
    pixels: Pixels
    box: Box  # what the pixels cover, in the coordinates of the chart's points: its bbox, or all where it has none


def original(
    data: bytes, source: str, page: int | None, part: str, bbox: Box | None, options: ReadOptions
) -> Original | None:
    """`data` is the listed file: the outermost archive, for a member. None for a native Office chart."""
    return originals(data, [_Place(source, page, part, bbox)], options)[0]


def originals(
    data: bytes, places: Sequence[Place], options: ReadOptions, side: int = LONGER_SIDE
) -> list[Original | None]:
    """Several charts of one input, which is opened once. None for each that has no picture or is no longer there."""
    by_source = defaultdict(list)
    for index, place in enumerate(places):
        by_source[place.source].append(index)
    found: list[Original | None] = [None] * len(places)
    for source, indices in by_source.items():
        budget = Budget(options.limits)
        parts = {places[index].part for index in indices}
        with suppress(InputError), _opened(_member(data, source, options, budget), parts, options, budget) as opener:
            for index in indices:
                place = places[index]
                with suppress(InputError), opener(place.page, place.part) as figure:
                    found[index] = _crop(figure, place.bbox, side)
    return found


def _member(data: bytes, source: str, options: ReadOptions, budget: Budget) -> bytes:
    """Names may hold `!` themselves, so the archive's listing decides where `source` splits."""
    for depth in range(options.limits.archive_depth + 1):
        if identify(data).reader != "zip":
            return data
        archive = Archive(data, budget, options.password)
        members = dict(archive.members())
        pieces = source.split("!")
        starts = range(1, len(pieces)) if depth == 0 else [0]
        spans = ((start, end) for start in starts for end in range(len(pieces), start, -1))
        start, end = next((span for span in spans if "!".join(pieces[slice(*span)]) in members), (0, 0))
        if end == 0:
            break
        data, source = archive.read(members["!".join(pieces[start:end])]), "!".join(pieces[end:])
    raise InputError(f"{source} is not in the archive")


@contextmanager
def _opened(data: bytes, parts: set[str], options: ReadOptions, budget: Budget) -> Iterator[_Opener]:
    with ExitStack() as stack:
        match identify(data).reader:
            case "pdf":
                from chartloom.documents.pdf import open_pdf

                pdf = stack.enter_context(open_pdf(data, options.limits, options.password))
                yield lambda page, _: pdf.page(_index(page, len(pdf)))
            case "picture":
                picture = Picture(data, options.limits)
                yield lambda page, _: nullcontext(picture.pixels(_index(page, picture.frames)))
            case "office" | "legacy":
                from chartloom.documents.office import OfficeDocument

                document = OfficeDocument(data, budget, options.password)
                artwork = Artwork(parts, document.picture, options.limits)
                yield lambda _, part: artwork.open(part)  # which refuses the XML of a native chart
            case _:
                yield lambda _page, _part: Artwork.lone(data, options.limits)


def _index(page: int | None, count: int) -> int:
    if (page or 1) > count:
        raise InputError(f"it has no page {page}")
    return (page or 1) - 1


def _crop(figure: Page | Pixels, bbox: Box | None, side: int) -> Original | None:
    box = bbox or (figure.scene.box if isinstance(figure, Page) else Box(0, 0, figure.shape[1], figure.shape[0]))
    if min(box.width, box.height) < 1:
        return None
    scale = side / max(box.width, box.height)
    if isinstance(figure, Page):
        return Original(figure.render(box, scale), box)
    left, top, right, bottom = (round(edge) for edge in box)
    image = Image.new("RGB", (max(right - left, 1), max(bottom - top, 1)), "white")
    inside = figure[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    image.paste(Image.fromarray(inside), (max(-left, 0), max(-top, 0)))
    image.thumbnail((side, side))
    return Original(np.asarray(image), box)
