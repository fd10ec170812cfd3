"""Opens one picture of any type: a bitmap as pixels, and an SVG, EMF or WMF drawing as a page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from chartloom.documents import file_types
from chartloom.documents.limits import Limits
from chartloom.documents.page import Page
from chartloom.errors import InputError, UnsupportedInputError

if TYPE_CHECKING:
    from chartloom.documents.pictures import Pixels

_METAFILES_PER_START = 20  # one start of LibreOffice takes as long as converting several dozen


class Artwork:
    """The pictures of one file, by name. They are given together so that LibreOffice is not started for each."""

    def __init__(self, files: Mapping[str, bytes], limits: Limits) -> None:
        self._files = files
        self._limits = limits
        self._converted: dict[str, bytes | InputError] = {}

    @contextmanager
    def open(self, name: str) -> Iterator[Page | Pixels]:
        data = self._files[name]
        file_type = file_types.identify(data)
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

    def _as_pdf(self, name: str) -> bytes:
        if name not in self._converted:
            self._convert_from(name)
        outcome = self._converted[name]
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def _convert_from(self, first: str) -> None:
        from chartloom.documents.libreoffice import convert

        types = {
            name: file_types.by_signature(data) for name, data in self._files.items() if name not in self._converted
        }
        metafiles = {name: kind for name, kind in types.items() if kind and kind.reader == "metafile"}
        names = sorted(metafiles, key=lambda name: name != first)[:_METAFILES_PER_START]
        try:
            pdfs = convert([(self._files[name], metafiles[name]) for name in names], file_types.PDF, self._limits)
        except UnsupportedInputError:
            raise
        except InputError as error:
            self._converted |= dict.fromkeys(names, error)
        else:
            damaged = InputError("truncated or damaged: LibreOffice could not open it")
            self._converted |= {name: pdf or damaged for name, pdf in zip(names, pdfs, strict=True)}
