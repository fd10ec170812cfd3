"""A series' names, categories and values: from the chart's own copy or, where it has none, from the cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from typing import NamedTuple

from chartloom.chart.dates import fractional_year, position_of
from chartloom.chart.numbers import format_number
from chartloom.documents.office.markup import Node, find, find_all, name_of, number, plain, rich_text
from chartloom.documents.office.number_formats import GENERAL, NumberFormat, moment_of, parse_format
from chartloom.documents.office.workbook import Cell, Value, Workbook
from chartloom.errors import InputError

_CELLS_PER_POINT = 3  # a value, a category and one more


class Position(NamedTuple):
    text: str
    value: float | None


@dataclass(frozen=True)
class Column:
    """Values by point index, with gaps left out. Categories may have several levels, innermost first."""

    levels: list[dict[int, Value]] = field(default_factory=list)
    format: str = GENERAL

    @property
    def values(self) -> dict[int, Value]:
        return self.levels[0] if self.levels else {}

    @property
    def numbers(self) -> dict[int, float]:
        parsed = ((i, number(value) if isinstance(value, str) else value) for i, value in sorted(self.values.items()))
        return {index: value for index, value in parsed if value is not None}

    @property
    def is_numeric(self) -> bool:
        return len(self.levels) == 1 and bool(self.values) and all(isinstance(v, float) for v in self.values.values())


class UncalculatedError(InputError):
    """A chart's cells hold formulas, and the file does not hold their results."""

    def __init__(self, workbook: Workbook) -> None:
        super().__init__("its cells hold formulas that were never calculated")
        self.workbook = workbook


@dataclass
class ColumnReader:
    """Reads the columns of one chart, and holds the chart to its limit of points."""

    workbook: Callable[[], Workbook]
    is_live: bool  # the chart sits in its workbook, so the application takes formats from the cells
    visible_only: bool
    from_1904: bool
    max_points: int
    trusts_cache: bool = True
    missing: list[str] = field(default_factory=list, init=False)  # why some columns came back empty
    _points: int = field(default=0, init=False)
    _cells: int = field(default=0, init=False)

    def count(self, points: int) -> None:
        self._points += points
        if self._points > self.max_points:
            raise InputError(f"it has more points than the limit of {self.max_points:,}")

    def read(self, holder: Node | None, beside: Node | None = None, dated: bool = False) -> Column:
        """`holder` is a series' `cat`, `val` or the like. `beside` holds the values that categories run along.

        `dated` says that the axis prints dates.
        """
        if holder is None:
            return Column()
        formula, cached = _formula(holder), _cached(holder)
        try:
            if formula and not (cached.values and self.trusts_cache):
                return self._from_cells(formula, _formula(beside))
            if formula and self.is_live and (dated or parse_format(cached.format).date) and not cached.is_numeric:
                return self._from_cells(formula, _formula(beside))  # LibreOffice stores dates as its locale prints them
            if formula and self.is_live and cached.is_numeric:
                if 0 in cached.values.values() and self.workbook().awaits_calculation:
                    self._lines(formula)  # the zeros may have been copied from uncalculated formulas
                if cached.format == GENERAL:
                    return replace(cached, format=self.workbook().first_format(formula))
        except UncalculatedError:
            raise
        except InputError as error:
            if not cached.values and find(holder, ".//ptCount") is None:  # else it is stored, as a blank
                self.missing.append(str(error))
        return cached

    def text(self, holder: Node | None) -> str:
        """A name or title, whether typed in or taken from cells."""
        if (typed := find(holder, "rich")) is not None:
            return rich_text(typed)
        for path in ("v", "txData/v"):
            if (literal := find(holder, path)) is not None:
                return plain(literal.text)
        column = Column()
        with suppress(UncalculatedError):  # a name that cannot be had does not make the values wrong
            column = replace(self).read(holder)
        shown = parse_format(column.format)
        words = (self.position(value, shown).text for level in column.levels[::-1] for value in level.values())
        return " ".join(filter(None, words))

    def categories(self, column: Column, indices: Iterable[int], shown: NumberFormat) -> dict[int, Position]:
        """The label of each point. Outer levels are put in front where the innermost alone repeats."""
        if not column.values:
            return {index: Position(str(index + 1), float(index + 1)) for index in indices}
        labels = {index: self.position(column.values.get(index, ""), shown) for index in sorted({*indices})}
        if len({label.text for label in labels.values()}) == len(labels):
            return labels
        for level in column.levels[1:]:
            group = ""
            for index in sorted({*level, *labels}):  # a group's name stands at its first point only
                group = self.position(level[index], parse_format(GENERAL)).text if index in level else group
                if index in labels:
                    text = f"{group} {labels[index].text}".strip()
                    labels[index] = Position(text, position_of(text))
        return labels

    def position(self, value: Value, shown: NumberFormat) -> Position:
        if isinstance(value, str):
            return Position(value, position_of(value))
        if shown.date and (moment := moment_of(value, self.from_1904)):
            return _dated(moment)
        if shown.time and value >= 0:
            minutes, seconds = divmod(round(value * 86_400), 60)
            return Position(f"{minutes // 60:02}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds), value)
        value = shown.shown(value)
        return Position(format_number(value) + "%" * shown.percent, value)

    def _from_cells(self, formula: str, beside: str) -> Column:
        self.from_1904 = self.workbook().from_1904
        across = None
        with suppress(InputError):
            across = self.workbook().runs_across(beside)
        lines = self._lines(formula, across)
        levels: list[dict[int, Value]] = [{} for _ in range(max(map(len, lines), default=0))]
        for index, line in enumerate(lines):
            for level, cell in zip(levels, reversed(line), strict=False):
                if cell.value is not None:
                    level[index] = cell.value
        return Column(levels, next((line[-1].format for line in lines if isinstance(line[-1].value, float)), GENERAL))

    def _lines(self, formula: str, across: bool | None = None) -> list[list[Cell]]:
        workbook = self.workbook()
        lines = list(workbook.lines(formula, self._spend, self.visible_only, across))
        results = {cell.value for line in lines for cell in line if cell.formula}
        if self.trusts_cache and (None in results or (results == {0} and workbook.awaits_calculation)):
            raise UncalculatedError(workbook)
        return lines

    def _spend(self, cells: int) -> None:
        self._cells += cells
        if self._cells > _CELLS_PER_POINT * self.max_points:
            raise InputError(f"it spans more cells than the limit of {self.max_points:,} points allows")


def _formula(holder: Node | None) -> str:
    node = find(holder, ".//f")
    return "" if node is None else node.text or ""


def _cached(holder: Node) -> Column:
    store = next(holder.iter("{*}numCache", "{*}numLit", "{*}strCache", "{*}strLit", "{*}lvl"), None)
    if store is None:
        return Column()
    numeric = name_of(store).startswith("num") or name_of(holder) == "numDim"
    levels = [_level(level, numeric) for level in find_all(holder, ".//lvl") or [store]]
    code = find(store, "formatCode")
    first = find(store, "pt")
    own_code = None if first is None else first.get("formatCode")
    return Column(levels, own_code or (store.get("formatCode") if code is None else code.text) or GENERAL)


def _level(store: Node, numeric: bool) -> dict[int, Value]:
    values: dict[int, Value] = {}
    for place, point in enumerate(store.iter("{*}pt")):
        text = point[0].text if len(point) else point.text
        value = number(text) if numeric else None
        if value is not None or (text and not (numeric and text.startswith("#"))):  # `#N/A` is a gap
            values[int(point.get("idx") or place)] = plain(text) if value is None else value
    return values


def _dated(moment: datetime) -> Position:
    day = moment.date()
    if moment.time() == time():
        return Position(day.isoformat(), fractional_year(day))
    start = datetime(day.year, 1, 1)
    return Position(moment.isoformat(), day.year + (moment - start) / (start.replace(year=day.year + 1) - start))
