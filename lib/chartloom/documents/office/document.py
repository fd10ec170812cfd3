"""A presentation, workbook or Word document, as pages that show charts and pictures."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from chartloom.documents import file_types
from chartloom.documents.archives import Budget
from chartloom.documents.office.classic import classic_kind, read_classic
from chartloom.documents.office.colors import Theme
from chartloom.documents.office.columns import ColumnReader, UncalculatedError
from chartloom.documents.office.conversion import as_package, calculated
from chartloom.documents.office.extended import doubt_about, extended_kind, read_extended
from chartloom.documents.office.markup import Node, find, find_all, flag, relationship_id
from chartloom.documents.office.package import Package
from chartloom.documents.office.placements import Placement, in_text, on_sheet, on_slide
from chartloom.documents.office.workbook import Workbook
from chartloom.errors import InputError
from chartloom.found import FoundChart

_DOUBTFUL = 0.5  # the confidence of stored values that Office may show otherwise


class Section(NamedTuple):
    name: str  # "slide 3"
    page: int | None
    part: str | None  # None where the file has lost it


class OfficeDocument:
    """Opens encrypted files with the password, and legacy ones through LibreOffice."""

    def __init__(self, data: bytes, budget: Budget, password: str | None = None) -> None:
        data, self._type = as_package(data, budget, password)
        self._package = Package(data, budget)
        self._main = self._package.main_part()
        self._themes: dict[str | None, Theme] = {}
        self._calculations: dict[Workbook, Workbook | None] = {}
        self.sections = self._list_sections()
        self.pages = None if self._type is file_types.DOCX else len(self.sections)
        if len(self.sections) > budget.limits.pages:
            raise InputError(f"has {len(self.sections):,} pages, past the limit of {budget.limits.pages:,}")

    def placements(self, section: Section) -> Iterator[Placement]:
        if section.part is None or not self._package.has(section.part):
            raise InputError("damaged Office file: it is missing")
        if self._type is file_types.XLSX:
            return on_sheet(self._package, section.part, self._workbook.sheet(section.part))
        return (on_slide if self._type is file_types.PPTX else in_text)(self._package, section.part)

    def picture(self, part: str) -> bytes:
        return self._package.read(part)

    def chart(self, placement: Placement) -> FoundChart:
        """A chart without values to read comes back unreadable, with the reason."""
        root = self._package.xml(placement.part)
        is_extended = "chartex" in str(root.tag)
        read = partial(read_extended if is_extended else read_classic, root, theme=self._theme(placement))
        reader = self._column_reader(root, placement.part)
        doubts = [doubt_about(root)] if is_extended else []
        try:
            try:
                chart = read(reader)
            except UncalculatedError as error:
                doubts.append(f"{error}, so LibreOffice worked them out")
                workbook = self._calculated(error)
                reader = replace(reader, workbook=lambda: workbook, trusts_cache=False)
                chart = read(reader)
        except InputError as error:
            kind = extended_kind(root) if is_extended else classic_kind(root)
            return FoundChart(
                None, "office", "unreadable", 0.0, [*reader.missing, str(error)][0], kind, bbox=placement.bbox
            )
        kind = extended_kind(root) if is_extended else chart.kind
        doubts += [f"part of it is left out: {reason}" for reason in reader.missing[:1]]
        if doubt := "; ".join(filter(None, doubts)):
            return FoundChart(chart, "office", "unverified", _DOUBTFUL, doubt, kind, bbox=placement.bbox)
        return FoundChart(chart, "office", "verified", 1.0, "", kind, bbox=placement.bbox)

    def _calculated(self, error: UncalculatedError) -> Workbook:
        source, budget = error.workbook, self._package.budget
        if source not in self._calculations:
            self._calculations[source] = None
            with suppress(InputError):
                self._calculations[source] = Workbook(Package(calculated(source.package.data, budget), budget))
        if workbook := self._calculations[source]:
            return workbook
        raise InputError(f"{error}; save the file in a spreadsheet program, or install LibreOffice")

    def _list_sections(self) -> list[Section]:
        links = self._package.links(self._main)
        if self._type is file_types.XLSX:
            return [Section(f"sheet {i}", i, part) for i, (_, part) in enumerate(self._workbook.sheet_parts, 1)]
        if self._type is file_types.PPTX:
            keys = map(relationship_id, find_all(self._package.xml(self._main), "sldIdLst/sldId"))
            return [
                Section(f"slide {i}", i, links[key].part if key in links else None) for i, key in enumerate(keys, 1)
            ]
        margins = sorted(
            link.part for link in links.values() if link.kind in ("header", "footer", "footnotes", "endnotes")
        )
        return [Section(part, None, part) for part in (self._main, *margins)]

    @cached_property
    def _workbook(self) -> Workbook:
        return Workbook(self._package)

    def _column_reader(self, root: Node, part: str) -> ColumnReader:
        is_live = self._type is file_types.XLSX

        @cache
        def embedded() -> Workbook:
            link = self._package.linked(part, "package")
            data = self._package.read(link) if link else b""
            if not data or file_types.identify(data) is not file_types.XLSX:
                raise InputError("its values are not stored, and its workbook is not in the file")
            return Workbook(Package(data, self._package.budget))

        return ColumnReader(
            (lambda: self._workbook) if is_live else embedded,
            is_live=is_live,
            visible_only=find(root, "chart/plotVisOnly") is None or flag(root, "chart/plotVisOnly"),
            from_1904=self._workbook.from_1904 if is_live else flag(root, "date1904"),
            max_points=self._package.budget.limits.chart_points,
        )

    def _theme(self, placement: Placement) -> Theme:
        package = self._package
        layout = package.linked(placement.owner, "slideLayout")
        master = layout and package.linked(layout, "slideMaster")
        part = package.linked(placement.part, "themeOverride") or package.linked(master or self._main, "theme")
        if part not in self._themes:
            self._themes[part] = Theme(package.xml(part) if part and package.has(part) else None)
        return self._themes[part]
