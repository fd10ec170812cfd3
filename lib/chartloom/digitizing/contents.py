"""Takes each type of document through its reader, piece by piece, so that a bad page costs only that page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from chartloom.documents.archives import Budget
from chartloom.documents.file_types import FileType
from chartloom.documents.limits import Limits
from chartloom.errors import InputError, SetupError, UnsupportedInputError
from chartloom.found import FoundChart

if TYPE_CHECKING:
    from chartloom.documents.page import Page


@dataclass(frozen=True)
class ReadOptions:
    limits: Limits = field(default_factory=Limits)
    password: str | None = field(default=None, repr=False)  # tried on encrypted PDF, Office and zip files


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
        case "svg":
            return _read_svg(data, options.limits)
    raise UnsupportedInputError(f"unsupported type: {file_type.name}")


def _read_pdf(data: bytes, options: ReadOptions, pages: range | None) -> Contents:
    from chartloom.documents.pdf import open_pdf

    with open_pdf(data, options.limits, options.password) as document:
        contents = Contents(len(document))
        for index in _chosen(pages, len(document)):
            with contents.piece(f"page {index + 1}"):
                contents.add(_read_page(document.page(index)), index + 1)
    return contents


def _read_svg(data: bytes, limits: Limits) -> Contents:
    from chartloom.documents.svg import open_svg

    contents = Contents(pages=1)
    contents.add(_read_page(open_svg(data, limits)), 1)
    return contents


def _read_page(page: Page) -> list[FoundChart]:
    from chartloom.reading.figures import read_page

    with closing(page):
        return read_page(page.scene, page.bitmaps, page.render)


def _read_frames(data: bytes, limits: Limits, pages: range | None) -> Contents:
    from chartloom.documents.pictures import Picture
    from chartloom.reading.figures import read_picture

    picture = Picture(data, limits)
    if picture.frames == 1:
        return Contents(charts=read_picture(picture.pixels()) if _chosen(pages, 1) else [])
    contents = Contents(picture.frames)
    for index in _chosen(pages, picture.frames):
        with contents.piece(f"page {index + 1}"):
            contents.add(read_picture(picture.pixels(index)), index + 1)
    return contents


def _chosen(pages: range | None, count: int) -> range:
    return range(count) if pages is None else range(count)[pages.start : pages.stop : pages.step]
