"""Takes each type of document through its reader, piece by piece, so that a bad page costs only that page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from chartloom.documents.archives import Budget
from chartloom.documents.artwork import Artwork
from chartloom.documents.file_types import FileType
from chartloom.documents.limits import Limits
from chartloom.documents.page import Page
from chartloom.errors import InputError, SetupError, UnsupportedInputError
from chartloom.found import FoundChart

if TYPE_CHECKING:
    from chartloom.documents.pictures import Pixels


@dataclass(frozen=True)
class ReadOptions:
    limits: Limits = field(default_factory=Limits)
    password: str | None = field(default=None, repr=False)  # tried on encrypted PDF, Office and zip files
    keeps_data: bool = False  # each result then holds its own file, to be opened again


@dataclass
class Contents:
    pages: int | None = None
    charts: list[FoundChart] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    pieces_read: int = 0

    @contextmanager
    def piece(self, name: str) -> Iterator[None]:
        """Records a failure under the name of the page or picture, and goes on."""
        try:
            yield
        except (SetupError, MemoryError):
            raise
        except Exception as error:
            self.problems.append(f"{name}: {cause_of(error)}")
        else:
            self.pieces_read += 1

    def add(self, charts: Iterable[FoundChart], page: int | None) -> None:
        self.charts += [replace(found, page=page) for found in charts]


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"could not be read ({type(error).__name__}: {error})"


def read_contents(
    data: bytes, file_type: FileType, options: ReadOptions, budget: Budget, pages: range | None = None
) -> Contents:
    match file_type.reader:
        case "pdf":
            return _read_pdf(data, options, pages)
        case "picture":
            return _read_frames(data, options.limits, pages)
        case "svg" | "metafile":
            return _read_drawing(data, options.limits, page=1 if file_type.reader == "svg" else None)
        case "office" | "legacy":
            return _read_office(data, options, budget)
    raise UnsupportedInputError(f"unsupported type: {file_type.name}")


def _read_pdf(data: bytes, options: ReadOptions, pages: range | None) -> Contents:
    from chartloom.documents.pdf import open_pdf

    with open_pdf(data, options.limits, options.password) as document:
        contents = Contents(len(document))
        for index in _chosen(pages, len(document)):
            with contents.piece(f"page {index + 1}"), document.page(index) as page:
                contents.add(_read_figures(page), index + 1)
    return contents


def _read_drawing(data: bytes, limits: Limits, page: int | None) -> Contents:
    contents = Contents(page)
    with Artwork.lone(data, limits) as drawing:
        contents.add(_read_figures(drawing), page)
    return contents


def _read_office(data: bytes, options: ReadOptions, budget: Budget) -> Contents:
    from chartloom.documents.office import OfficeDocument

    document = OfficeDocument(data, budget, options.password)
    contents = Contents(document.pages)
    placed = []
    for section in document.sections:
        with contents.piece(section.name):
            placed += [(section, placement) for placement in document.placements(section)]
    pictures = dict.fromkeys(placement.part for _, placement in placed if placement.kind == "picture")
    artwork = Artwork(pictures, document.picture, options.limits)
    in_part: dict[str, list[FoundChart]] = {}  # a picture that many slides show is read once
    for section, placement in placed:
        part = placement.part
        with contents.piece(section.name if placement.kind == "chart" else f"{section.name}, {part}"):
            if placement.kind == "chart":
                in_part[part] = [document.chart(placement)]
            elif part not in in_part:
                in_part[part] = []
                with artwork.open(part) as picture:
                    in_part[part] = _read_figures(picture)
            charts = [replace(found, part=part, caption=found.caption or placement.caption) for found in in_part[part]]
            contents.add(charts, section.page)
    return contents


def _read_figures(figure: Page | Pixels) -> list[FoundChart]:
    from chartloom.reading.figures import read_page, read_picture

    return read_page(figure.scene, figure.bitmaps, figure.render) if isinstance(figure, Page) else read_picture(figure)


def _read_frames(data: bytes, limits: Limits, pages: range | None) -> Contents:
    from chartloom.documents.pictures import Picture

    picture = Picture(data, limits)
    if picture.frames == 1:
        return Contents(charts=_read_figures(picture.pixels()) if _chosen(pages, 1) else [])
    contents = Contents(picture.frames)
    for index in _chosen(pages, picture.frames):
        with contents.piece(f"page {index + 1}"):
            contents.add(_read_figures(picture.pixels(index)), index + 1)
    return contents


def _chosen(pages: range | None, count: int) -> range:
    return range(count) if pages is None else range(count)[pages.start : pages.stop : pages.step]
