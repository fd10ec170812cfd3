"""Opens one picture of any type: a bitmap as pixels, and an SVG, EMF or WMF drawing as a page."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from chartloom.documents import file_types
from chartloom.documents.archives import gunzipped_head
from chartloom.documents.file_types import FileType, identify
from chartloom.documents.limits import Limits
from chartloom.documents.page import Page
from chartloom.errors import InputError, UnsupportedInputError

if TYPE_CHECKING:
    from chartloom.documents.pictures import Pixels

_METAFILES_PER_START = 20  # starting LibreOffice costs far more than converting one


class Artwork:
    """The pictures of one file, by name. They are given together so that LibreOffice is not started for each."""

    def __init__(self, names: Iterable[str], load: Callable[[str], bytes], limits: Limits) -> None:
        self._unseen = iter(names)
        self._load = load
        self._limits = limits
        self._converted: dict[str, bytes | InputError] = {}

    @classmethod
    def lone(cls, data: bytes, limits: Limits) -> AbstractContextManager[Page | Pixels]:
        return cls((), lambda _: data, limits).open("")

    @contextmanager
    def open(self, name: str) -> Iterator[Page | Pixels]:
        data = self._unpacked(name)
        file_type = identify(data)
        if file_type.reader == "picture":
            from chartloom.documents.pictures import Picture

            yield Picture(data, self._limits).pixels()
        elif file_type.reader == "svg":
            from chartloom.documents.svg import open_svg

            with open_svg(data, self._limits) as page:
                yield page
        elif file_type.reader in ("metafile", "pdf"):
            from chartloom.documents.pdf import open_pdf

            pdf = data if file_type.reader == "pdf" else self._as_pdf(name)
            with open_pdf(pdf, self._limits, None) as document, document.page(0) as page:
                yield page
        else:
            raise UnsupportedInputError(f"unsupported type of picture: {file_type.name}")

    def _unpacked(self, name: str) -> bytes:
        """svgz, emz and wmz are drawings in gzip."""
        data, limit = self._load(name), self._limits.xml_bytes
        if data.startswith(file_types.GZIP_START) and len(data := gunzipped_head(data, limit + 1)) > limit:
            raise InputError(f"unpacks to more than the limit of {limit:,} bytes for a drawing")
        return data

    def _as_pdf(self, name: str) -> bytes:
        if name not in self._converted:
            self._convert(dict(islice(self._metafiles(chain([name], self._unseen)), _METAFILES_PER_START)))
        outcome = self._converted[name]
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def _metafiles(self, names: Iterable[str]) -> Iterator[tuple[str, tuple[bytes, FileType]]]:
        for name in names:
            with suppress(InputError):  # reported when that picture is opened
                if (
                    name not in self._converted
                    and (kind := identify(data := self._unpacked(name))).reader == "metafile"
                ):
                    yield name, (data, kind)

    def _convert(self, files: dict[str, tuple[bytes, FileType]]) -> None:
        from chartloom.documents.libreoffice import convert

        try:
            pdfs = convert(list(files.values()), file_types.PDF, self._limits)
        except InputError as error:
            self._converted |= dict.fromkeys(files, error)
        else:
            damaged = InputError("truncated or damaged: LibreOffice could not open it")
            self._converted |= {name: pdf or damaged for name, pdf in zip(files, pdfs, strict=True)}
