"""An ECharts option as a Chart: the data that ECharts would draw, in the many ways that an option can give it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from PIL.ImageColor import getrgb

from chartloom.chart import Axis, Chart, Mark, Point, Scale, Series
from chartloom.chart.bubble import Bubble
from chartloom.chart.dates import fractional_year, parse_date, position_of
from chartloom.chart.numbers import format_number, parse_number
from chartloom.chart.slots import stack_bases
from chartloom.code.echarts import Option
from chartloom.code.echarts_data import (
    Entry,
    OptionError,
    Table,
    dataset_of,
    entries_of,
    member,
    number_of,
    objects,
    text_of,
)

__all__ = ["OptionError", "from_echarts"]

_MARKS: dict[str, Mark] = {
    "bar": "bar",
    "pictorialBar": "bar",
    "line": "line",
    "scatter": "scatter",
    "effectScatter": "scatter",
}
_SCALES: dict[str, Scale] = {"category": "category", "value": "linear", "log": "log", "time": "date"}
_CANDLE = {"Open": 0, "High": 3, "Low": 2, "Close": 1}


def from_echarts(option: Option) -> Chart:
    """Raises OptionError for an option with no values, several plots, or a type that a Chart has no mark for."""
    all_series = objects(option.get("series"))
    types = {kind if isinstance(kind := series.get("type"), str) else "" for series in all_series}
    if not types:
        raise OptionError("the option has no series")
    if unknown := types - {*_MARKS, "pie", "radar", "candlestick"}:
        raise OptionError(
            f"a series of type “{min(unknown)}” has no form as a table" if all(types) else "a series has no type"
        )
    if len(types) > 1 and types & {"pie", "radar"}:
        raise OptionError("the option holds several plots")
    title = next((text_of(title.get("text")) for title in objects(option.get("title"))), "")
    try:
        chart = _pies(option) if "pie" in types else _radar(option) if "radar" in types else _Cartesian(option).chart()
    except ValueError as error:
        raise OptionError(f"its values make no table: {error}") from None
    return replace(chart, title=title)


def _color(owner: Option) -> tuple[int, int, int] | None:
    stated = member(owner, "itemStyle", "color") or member(owner, "lineStyle", "color") or owner.get("color")
    with suppress(ValueError):
        red, green, blue = getrgb(stated if isinstance(stated, str) else "")[:3]
        return red, green, blue
    return None


def _labelled(label: str, value: float) -> Point:
    return Point(label, value, position_of(label))


def _pies(option: Option) -> Chart:
    drawn, all_series = [], objects(option["series"])
    if len({str(series.get("center") or ["50%", "50%"]) for series in all_series}) > 1:
        raise OptionError("the option holds several plots")
    for series in all_series:
        if series.get("data") is None and (table := dataset_of(option, series)).rows:
            name, value = (table.column(_encoded(series, key, usual)) for key, usual in (("itemName", 0), ("value", 1)))
            slices = [(row[name], row[value]) for row in table.rows]
        else:
            slices = [(extras.get("name"), (cells or [None])[0]) for cells, extras in entries_of(series.get("data"))]
        points = [_labelled(text_of(name), size) for name, cell in slices if (size := number_of(cell)) is not None]
        drawn.append(Series(text_of(series.get("name")), "pie", tuple(point for point in points if point.y >= 0)))
    radii = [_radii(series.get("radius")) for series in all_series]
    inner, outer = min(low for low, _ in radii), max(high for _, high in radii)
    return Chart(tuple(drawn), hole=round(inner / outer, 2) if 0 < inner < outer else 0.0)


def _radii(radius: object) -> tuple[float, float]:
    ends = [number_of(text_of(end).removesuffix("%")) or 0.0 for end in radius] if isinstance(radius, list) else []
    return (ends[0], ends[1]) if len(ends) == 2 else (0.0, 0.0)


def _encoded(series: Option, key: str, usual: int) -> object:
    stated = member(series, "encode", key)
    return usual if stated is None else stated


def _radar(option: Option) -> Chart:
    radars = objects(option.get("radar"))
    if len(radars) != 1:
        raise OptionError("the option holds several plots" if radars else "a radar series needs a `radar`")
    spokes = [text_of(spoke.get("name") or spoke.get("text")) for spoke in objects(radars[0].get("indicator"))]
    drawn = []
    for series in objects(option["series"]):
        for cells, extras in entries_of(series.get("data")):
            values = zip(spokes, map(number_of, cells), strict=False)
            points = tuple(_labelled(spoke, value) for spoke, value in values if value is not None)
            drawn.append(Series(text_of(extras.get("name") or series.get("name")), "radar", points, _color(extras)))
    return Chart(tuple(drawn))


def _scale(axis: Option) -> Scale:
    return _SCALES.get(text_of(axis.get("type")), "category" if axis.get("data") is not None else "linear")


def _printed_as(axis: Option) -> tuple[float, str]:
    """The factor and the unit that a label such as `${value}k` puts on the axis' numbers."""
    template = member(axis, "axisLabel", "formatter")
    number = parse_number(template.replace("{value}", "1")) if isinstance(template, str) else None
    return (number.value, number.unit) if number and number.value > 0 and "{value}" in template else (1.0, "")


def _axis(axis: Option) -> Axis:
    scale, (factor, unit) = _scale(axis), _printed_as(axis)
    low, high = number_of(axis.get("min")), number_of(axis.get("max"))
    has_limits = scale in ("linear", "log") and low is not None and high is not None
    return Axis(
        scale, text_of(axis.get("name")), unit, ((low or 0) * factor, (high or 0) * factor) if has_limits else None
    )


class _Cartesian:
    def __init__(self, option: Option) -> None:
        self._option, self._series = option, objects(option["series"])
        is_polar = any(series.get("coordinateSystem") == "polar" for series in self._series)
        self._names = ("angle", "radius") if is_polar else ("x", "y")
        first, second = (objects(option.get(f"{name}Axis")) for name in self._names)
        if not first or not second:
            raise OptionError(f"the option needs both `{self._names[0]}Axis` and `{self._names[1]}Axis`")
        if len({str(axis.get("gridIndex") or 0) for axis in (*first, *second)}) > 1:
            raise OptionError("the option holds several plots")
        self._turned = _scale(first[0]) in ("linear", "log") and _scale(second[0]) in ("category", "date")
        self._bases, self._values = (second, first) if self._turned else (first, second)
        self._base_name, self._value_name = self._names[::-1] if self._turned else self._names
        self._taken: Counter[str] = Counter()  # the columns of each dataset that series without `encode` have used

    def chart(self) -> Chart:
        drawn = [(one, series) for series in self._series for one in self._read(series)]
        piles = Counter(str(series.get("stack")) for _, series in drawn if series.get("stack"))
        marked = [replace(one, stacked=piles[str(series.get("stack"))] > 1) for one, series in drawn]
        y2_axis = _axis(self._values[1]) if any(one.secondary for one in marked) else None
        is_horizontal = self._turned and self._names[0] == "x"
        chart = Chart(tuple(marked), "", _axis(self._bases[0]), _axis(self._values[0]), y2_axis, is_horizontal)
        complete = zip(marked, (series for _, series in drawn), stack_bases(chart), strict=True)
        shown = [self._with_error_bars(*parts) for parts in complete if parts[0].points and not _is_spacer(parts[1])]
        return replace(chart, series=tuple(shown))

    def _axis_of(self, series: Option, name: str, axes: list[Option]) -> tuple[int, Option]:
        index = int(number_of(series.get(f"{name}AxisIndex")) or 0)
        if not 0 <= index < len(axes):
            raise OptionError(f"a series names {name}Axis {index}, which the option does not have")
        return index, axes[index]

    def _read(self, series: Option) -> Iterator[Series]:
        _, base = self._axis_of(series, self._base_name, self._bases)
        index, value_axis = self._axis_of(series, self._value_name, self._values)
        name, rows = self._rows(series, base)
        factor, _ = _printed_as(value_axis)
        placed = [(place, row) for row in rows if (place := _place(base, row.cells[0]))]

        def points(column: int) -> Iterator[Point]:
            for (x, x_value), (cells, extras) in placed:
                if (value := number_of(cells[column] if column < len(cells) else None)) is not None:
                    y = value if factor == 1 else float(format_number(value * factor))
                    size = _size(series, cells, extras)
                    yield Point(x, y, x_value) if size is None else Bubble(x, y, x_value, size=size)

        if series["type"] == "candlestick":
            yield from (
                Series(part, "stock", tuple(points(1 + at)), secondary=index > 0) for part, at in _CANDLE.items()
            )
        else:
            own = tuple(points(1))
            yield Series(name, _mark(series, own), own, _color(series), secondary=index > 0)

    def _rows(self, series: Option, base: Option) -> tuple[str, list[Entry]]:
        """The series' name, and its items with the position first and the value second."""
        name, labels = text_of(series.get("name")), base.get("data")
        if series.get("data") is None:
            return self._from_table(series, dataset_of(self._option, series))
        entries = entries_of(series["data"])
        if objects(series.get("encode")) and entries and len(entries[0].cells) > 1:
            stated = series.get("dimensions")
            names = [text_of(member(one, "name") or one) for one in stated] if isinstance(stated, list) else []
            width = max(len(entry.cells) for entry in entries)
            rows = [cells + [None] * (width - len(cells)) for cells, _ in entries]
            return self._from_table(series, Table((names + [""] * width)[:width], rows))
        rows_with_places = []
        for index, (cells, extras) in enumerate(entries):
            if len(cells) == (4 if series["type"] == "candlestick" else 1):
                # With no labels of its own, a category axis counts; a number axis shows the value on both.
                cells = [cells[0] if _scale(base) != "category" else index if labels else str(index), *cells]
            elif self._turned:
                cells = [*cells[1::-1], *cells[2:]]
            rows_with_places.append(Entry(cells or [None], extras))
        return name, rows_with_places

    def _from_table(self, series: Option, table: Table) -> tuple[str, list[Entry]]:
        if not table.rows:
            return "", []
        key = str([series.get(name) for name in ("datasetIndex", "datasetId", "seriesLayoutBy")])
        width = 4 if series["type"] == "candlestick" else 1
        base, value = 0, 1 + self._taken[key]
        if _scale(self._bases[0]) != "category":
            base, value = 2 * self._taken[key], 2 * self._taken[key] + 1
        if not objects(series.get("encode")):
            self._taken[key] += width
        base = table.column(_encoded(series, self._base_name, base))
        stated = _encoded(series, self._value_name, value)
        wanted = stated[:width] if isinstance(stated, list) else [stated] if width == 1 else range(value, value + width)
        columns = [base, *map(table.column, wanted)]
        rows = [Entry([row[column] for column in columns], {}) for row in table.rows]
        return text_of(series.get("name")) or table.columns[columns[-1]], rows

    def _with_error_bars(self, series: Series, stated: Option, bases: list[float]) -> Series:
        """Mark lines that run along the value axis through a point, as `to_echarts` writes them."""
        lines = member(stated, "markLine", "data")
        spans: dict[str, list[float]] = {}
        for line in lines if isinstance(lines, list) else ():
            ends = [end["coord"][:: -1 if self._turned else 1] for end in objects(line) if _is_pair(end.get("coord"))]
            values = [value for _, cell in ends if (value := number_of(cell)) is not None]
            if len(values) == 2 and ends[0][0] == ends[1][0] and (place := _place(self._bases[0], ends[0][0])):
                spans[place[0]] = sorted(values)
        points = list(series.points)
        for index, (point, base) in enumerate(zip(series.points, bases, strict=True)):
            if point.x in spans:
                low, high = (float(format_number(end - base)) for end in spans[point.x])
                points[index] = replace(point, y_low=low, y_high=high) if low <= point.y <= high else point
        return replace(series, points=tuple(points))


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2


def _is_spacer(series: Option) -> bool:
    """The unseen bars on which those of a waterfall rest."""
    color = text_of(member(series, "itemStyle", "color")).replace(" ", "")
    return bool(series.get("stack")) and (color == "transparent" or (color[:4] == "rgba" and color.endswith(",0)")))


def _mark(series: Option, points: tuple[Point, ...]) -> Mark:
    mark = _MARKS[series["type"]]
    if mark == "line" and isinstance(series.get("areaStyle"), dict):
        return "area"
    if mark == "bar" and text_of(series.get("barCategoryGap")) in ("0", "0%"):
        return "histogram"
    return "bubble" if any(isinstance(point, Bubble) for point in points) else mark


def _size(series: Option, cells: list[Any], extras: Option) -> float | None:
    if _MARKS.get(series["type"]) != "scatter":
        return None
    is_sized = len(cells) > 2 and number_of(series.get("symbolSize")) is None
    return number_of(cells[2] if is_sized else extras.get("size"))


def _place(axis: Option, cell: object) -> tuple[str, float | None] | None:
    """A point's `x` and `x_value`, or None where ECharts would not draw it."""
    scale, labels = _scale(axis), axis.get("data")
    if scale == "category":
        if labels and isinstance(labels, list) and isinstance(cell, int | float):
            if not 0 <= cell < len(labels):
                return None
            cell = labels[int(cell)]
        return None if cell is None else (text_of(cell), position_of(text_of(cell)))
    if scale == "date":
        day = None
        with suppress(ValueError, OverflowError, OSError):
            if isinstance(cell, int | float):
                day = datetime.fromtimestamp(cell / 1000, UTC).date()
            elif isinstance(cell, str):
                day = parse_date(f"{cell}-01-01" if len(cell) == 4 else cell) or datetime.fromisoformat(cell).date()
        return (day.isoformat(), fractional_year(day)) if day else None
    number = number_of(cell)
    if number is None:
        return None
    text = format_number(number * _printed_as(axis)[0])
    return text, float(text)
