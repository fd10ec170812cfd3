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
from chartloom.documents.office.workbook import Value, Workbook
from chartloom.errors import InputError

_UNCALCULATED = "its cells hold formulas that were never calculated; open and save the file in a spreadsheet program"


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


class ColumnReader:
    """Reads the columns of one chart, and holds the chart to its limit of points."""

    def __init__(
        self, workbook: Callable[[], Workbook], *, is_live: bool, visible_only: bool, from_1904: bool, max_points: int
    ) -> None:
        self._workbook = workbook
        self._is_live = is_live  # the chart sits in its workbook, so the application takes formats from the cells
        self._visible_only = visible_only
        self._from_1904 = from_1904
        self._max_points = max_points
        self._points = 0

    def count(self, points: int) -> None:
        self._points += points
        if self._points > self._max_points:
            raise InputError(f"it has more points than the limit of {self._max_points:,}")

    def read(self, holder: Node | None, beside: Node | None = None) -> Column:
        """`holder` is a series' `cat`, `val` or the like. `beside` holds the values that categories run along."""
        if holder is None:
            return Column()
        formula = _formula(holder)
        cached = _cached(holder)
        if formula and not cached.values:
            return self._from_cells(formula, _formula(beside))
        if formula and self._is_live and cached.is_numeric:
            if not any(cached.values.values()):
                self._refuse_placeholders(formula)
            if cached.format == GENERAL:
                with suppress(InputError):  # the cells may be in another file
                    return replace(cached, format=self._workbook().first_format(formula))
        return cached

    def text(self, holder: Node | None) -> str:
        """A name or title, whether typed in or taken from cells."""
        if (typed := find(holder, "rich")) is not None:
            return rich_text(typed)
        for path in ("v", "txData/v"):
            if (literal := find(holder, path)) is not None:
                return plain(literal.text)
        try:
            column = self.read(holder)
        except InputError:  # a name that cannot be found does not make the values wrong
            return ""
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
        if shown.date and (moment := moment_of(value, self._from_1904)):
            return _dated(moment)
        if shown.time and value >= 0:
            minutes, seconds = divmod(round(value * 86_400), 60)
            return Position(f"{minutes // 60:02}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds), value)
        value = shown.shown(value)
        return Position(format_number(value) + "%" * shown.percent, value)

    def _from_cells(self, formula: str, beside: str) -> Column:
        workbook = self._workbook()
        self._from_1904 = workbook.from_1904
        across = None
        with suppress(InputError):
            across = workbook.runs_across(beside)
        levels: list[dict[int, Value]] = []
        code = None
        for index, line in enumerate(workbook.lines(formula, self._visible_only, across)):
            if index > self._max_points:
                self.count(index)
            levels += [{} for _ in range(len(line) - len(levels))]
            for level, cell in zip(levels, reversed(line), strict=False):
                if cell.uncalculated:
                    raise InputError(_UNCALCULATED)
                if cell.value is not None:
                    level[index] = cell.value
            if code is None and isinstance(line[-1].value, float):
                code = line[-1].format
        return Column(levels, code or GENERAL)

    def _refuse_placeholders(self, formula: str) -> None:
        """Zeros that were copied from uncalculated formulas are not the chart's values."""
        try:
            uncalculated = any(cell.uncalculated for line in self._workbook().lines(formula, False) for cell in line)
        except InputError:
            return
        if uncalculated:
            raise InputError(_UNCALCULATED)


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
