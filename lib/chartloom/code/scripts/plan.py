"""What the three writers share: a chart laid out as columns of numbers, with its scales, colours and bar places."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice, pairwise
from typing import Literal

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.bubble import largest_size, size_of
from chartloom.chart.dates import date_at
from chartloom.chart.slots import Slot, category_slots, slots_of, stack_bases
from chartloom.chart.style import SeriesStyle, Style
from chartloom.code.drawing.canvas import PALETTE
from chartloom.code.scripts.scales import Scale, category_scale, number_scale, with_zeros_level
from chartloom.code.scripts.spelling import decimals_of, distinct, hex_color, shown

Drawn = Literal["area", "bar", "line", "scatter"]
Numbers = tuple[float | None, ...]

BACK_TO_FRONT: tuple[Drawn, ...] = ("area", "bar", "line", "scatter")
LARGEST_BUBBLE = 30  # points across
RISING, FALLING = "#2e8b57", "#c0392b"  # candles
_DRAWN: dict[str, Drawn] = {
    "line": "line",
    "radar": "line",
    "stock": "line",
    "surface": "line",
    "area": "area",
    "scatter": "scatter",
    "bubble": "scatter",
    "box": "scatter",
}
_GROUP_WIDTH = 0.8  # of a category
_PLOT_SHARE = 0.78  # of the figure's side, roughly
_DARK = 140  # of 255: below it, white text reads better than black


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    mark: Drawn
    color: str
    look: SeriesStyle
    values: Numbers  # None is a gap
    positions: tuple[float, ...] | None = None  # where it does not share the plan's
    bases: tuple[float, ...] = ()  # where each value starts; zero but in a stack
    errors: tuple[tuple[float, float], ...] = ()  # how far each error bar reaches below and above
    sizes: tuple[float, ...] = ()  # of bubbles
    secondary: bool = False
    stacked: bool = False
    offset: float = 0.0  # of a bar from its category's middle


@dataclass(frozen=True)
class Plan:
    form: Literal["plot", "pie", "radar", "candles"]
    title: str
    style: Style
    columns: tuple[Column, ...]
    categories: tuple[str, ...]  # empty where positions are numbers or dates
    positions: tuple[float, ...]  # those that the columns share; a category's is its index
    x: Scale
    y: Scale
    y2: Scale | None
    horizontal: bool
    bar_width: float
    bars_touch: bool
    hole: float
    point_colors: tuple[str, ...]  # one for each category, or none
    largest_size: float

    @property
    def has_legend(self) -> bool:
        return self.style.legend != "none" and any(column.name.strip() for column in self.columns)

    @property
    def legend_columns(self) -> int:
        """How many entries stand side by side."""
        if self.style.legend not in ("top", "bottom"):
            return 1
        widest = 0.6 * max(len(column.name) for column in self.columns) + 4
        return max(1, min(len(self.columns), int(0.85 * self.style.inches[0] * 72 / self.style.font_points / widest)))

    def opacity(self, column: Column) -> float:
        overlaps = column.mark == "area" and not column.stacked
        return 0.6 if overlaps or column.sizes else 1

    def scale_of(self, column: Column) -> Scale:
        return self.y2 if column.secondary and self.y2 else self.y

    def label_decimals(self, column: Column) -> int:
        return decimals_of(value for c in self.columns if c.secondary == column.secondary for value in c.values)

    @property
    def grid_color(self) -> str:
        return "white" if self.style.panel else "#dddddd"

    @property
    def rings(self) -> list[tuple[float, float]]:
        """A pie's inner and outer radius for each column, the first innermost."""
        count = len(self.columns)
        edges = [round(self.hole + (1 - self.hole) * edge / count, 3) for edge in range(count + 1)]
        return list(pairwise(edges))

    @property
    def radial(self) -> Scale:
        """A radar has no room for an axis' title, nor for all its ticks."""
        return replace(self.y, title="", step=0, ticks=self.y.ticks[::-2][::-1])

    @property
    def stack_label_color(self) -> str:
        colors = [bytes.fromhex(column.color[1:]) for column in self.columns if column.stacked]
        brightness = [0.3 * red + 0.59 * green + 0.11 * blue for red, green, blue in colors]
        return "white" if sum(brightness) < _DARK * len(brightness) else "black"


def plan_of(chart: Chart, style: Style) -> Plan:
    kept = [index for index, series in enumerate(chart.series) if series.points]
    looks = [style.look_of(index) for index in kept]
    style = replace(style, grid="value") if style.grid == "dashed" else style
    chart = replace(chart, series=tuple(chart.series[index] for index in kept))
    form = _form(chart)
    chart = replace(chart, horizontal=chart.horizontal and form == "plot")
    if form != "plot":
        chart = replace(chart, series=tuple(replace(each, secondary=False, stacked=False) for each in chart.series))
    elif all(series.secondary for series in chart.series) and chart.y2_axis:
        moved = tuple(replace(series, secondary=False) for series in chart.series)
        chart = replace(chart, series=moved, y_axis=chart.y2_axis)
    chart, slots, positions = _lined_up(chart, form)
    categories = distinct(label for label, _ in slots) if positions is None else ()
    columns, bar_width = _with_bar_places(chart, _columns(chart, looks, slots))
    if [series.name for series in chart.series] == [chart.y_axis.title] and form == "plot":
        style = replace(style, legend="none")  # it would only repeat the axis' title
    y = _value_scale(chart, columns, style, secondary=False)
    y2 = _value_scale(chart, columns, style, secondary=True) if any(c.secondary for c in columns) else None
    if y2 and any(column.secondary and (column.mark in ("bar", "area") or column.stacked) for column in columns):
        y, y2 = with_zeros_level(y, y2)
    is_colorful = form == "pie" or (style.palette and [column.mark for column in columns] == ["bar"])
    colors = islice(cycle(style.palette or PALETTE), len(categories) if is_colorful else 0)
    return Plan(
        form,
        textwrap.fill(shown(chart.title), max(int(style.inches[0] * 72 / (0.8 * style.font_points)), 10)),
        style,
        columns,
        categories,
        tuple(range(len(categories))) if positions is None else positions,
        _position_scale(chart, columns, categories, style, bar_width),
        y,
        y2,
        chart.horizontal,
        bar_width,
        any(series.mark == "histogram" for series in chart.series),
        chart.hole,
        tuple(map(hex_color, colors)),
        largest_size(chart) or 1,
    )


def _form(chart: Chart) -> Literal["plot", "pie", "radar", "candles"]:
    if chart.kind == "pie":
        drawable = all(min(values := [p.y for p in series.points]) >= 0 < max(values) for series in chart.series)
        return "pie" if drawable else "plot"
    if chart.kind == "stock" and len(chart.series) == 4:
        return "candles" if len({tuple(slots_of(series)) for series in chart.series}) == 1 else "plot"
    return "radar" if chart.kind == "radar" and len(category_slots(chart)) > 2 else "plot"


def _mark(series: Series) -> Drawn:
    return _DRAWN.get(series.mark, "bar")  # also for kinds with no writer of their own, whose values are kept


def _lined_up(chart: Chart, form: str) -> tuple[Chart, list[Slot], tuple[float, ...] | None]:
    """The slots that all series share, if any, and their positions unless they are categories."""
    places = [point.x_value for series in chart.series for point in series.points]
    numbers = {place for place in places if place is not None}
    is_numeric = chart.x_axis.scale != "category" and None not in places and form == "plot"
    if is_numeric and chart.x_axis.scale == "date":
        if all(place == int(place) for place in numbers):  # years
            chart = replace(chart, x_axis=replace(chart.x_axis, scale="linear"))
        else:
            is_numeric = (
                len(set(map(date_at, numbers))) == len(numbers) > 1 and 1000 < min(numbers) < max(numbers) < 9000
            )
    if not is_numeric:
        return chart, category_slots(chart), None
    own = {tuple(point.x_value for point in series.points) for series in chart.series}
    bars = {series.mark for series in chart.series if _mark(series) == "bar"}
    if len(own) > 1 and not bars and not any(series.stacked for series in chart.series):
        return chart, [], ()
    place_of = {slot: point.x_value or 0 for series in chart.series for slot, point in slots_of(series).items()}
    slots = list(place_of) if len(own) == 1 and not bars else sorted(place_of, key=place_of.__getitem__)
    positions = tuple(place_of[slot] for slot in slots)
    are_bins = bars == {"histogram"} and chart.x_axis.scale == "linear" and _even_step(positions) > 0
    return chart, slots, positions if are_bins or not bars else None


def _even_step(positions: Sequence[float]) -> float:
    """The least step between positions, where all of them lie on its grid; else 0."""
    steps = [later - earlier for earlier, later in pairwise(positions)]
    least = min(steps, default=0)
    return (
        least
        if least > 0 and all(step < 1e6 * least and abs(step / least - round(step / least)) < 0.02 for step in steps)
        else 0
    )


def _columns(chart: Chart, looks: Sequence[SeriesStyle], slots: Sequence[Slot]) -> list[Column]:
    is_named = any(shown(series.name) for series in chart.series)
    names = distinct(shown(s.name) or f"Series {n}" * is_named for n, s in enumerate(chart.series, 1))
    columns = []
    for index, (series, look) in enumerate(zip(chart.series, looks, strict=True)):
        own = slots_of(series)
        points: Sequence[Point | None] = [own.get(slot) for slot in slots] or series.points
        mark = _mark(series)
        stacked = series.stacked and mark != "scatter" and sum(_same_stack(series, s) for s in chart.series) > 1
        errors = tuple(_error(point) for point in points)
        marker = "none" if mark in ("bar", "area") else "circle" if look.marker == "ring" else look.marker
        if marker == "none" and (mark == "scatter" or (mark == "line" and len(own) == 1)):
            marker = "circle"
        columns.append(
            Column(
                names[index],
                mark,
                hex_color(series.color or PALETTE[index % len(PALETTE)]),
                replace(look, marker=marker, step=look.step and mark == "line"),
                tuple(point.y if point else 0.0 if stacked else None for point in points),
                None if slots else tuple(point.x_value or 0 for point in series.points),
                errors=errors if any(map(any, errors)) else (),
                sizes=tuple(max((p and size_of(p)) or 0, 0) for p in points)
                if any(map(size_of, series.points))
                else (),
                secondary=series.secondary,
                stacked=stacked,
            )
        )
    return _with_bases(columns)


def _same_stack(series: Series, other: Series) -> bool:
    return other.stacked and (_mark(other), other.secondary) == (_mark(series), series.secondary)


def _with_bases(columns: Sequence[Column]) -> list[Column]:
    def as_series(column: Column) -> Series:
        points = tuple(Point(str(place), value or 0) for place, value in enumerate(column.values))
        return Series("", column.mark, points, stacked=column.stacked, secondary=column.secondary)

    bases = stack_bases(Chart(tuple(map(as_series, columns)), y2_axis=Axis()))
    return [replace(column, bases=tuple(own)) for column, own in zip(columns, bases, strict=True)]


def _error(point: Point | None) -> tuple[float, float]:
    if point is None:
        return 0, 0
    below = 0 if point.y_low is None else point.y - point.y_low
    above = 0 if point.y_high is None else point.y_high - point.y
    return max(float(f"{below:.10g}"), 0), max(float(f"{above:.10g}"), 0)


def _with_bar_places(chart: Chart, columns: Sequence[Column]) -> tuple[tuple[Column, ...], float]:
    """A stack takes one place in its category, and so does each bar outside one."""
    keys = [("stack", c.secondary) if c.stacked else ("bar", index) for index, c in enumerate(columns)]
    places = list(dict.fromkeys(key for key, column in zip(keys, columns, strict=True) if column.mark == "bar"))
    room = _GROUP_WIDTH
    if any(series.mark == "histogram" for series in chart.series):
        _, _, positions = _lined_up(chart, "plot")
        room = _even_step(positions or ()) or 1
    width = float(f"{room / (len(places) or 1):.{2 if room == _GROUP_WIDTH else 6}g}")
    offsets = {key: float(f"{(place - (len(places) - 1) / 2) * width:.6g}") for place, key in enumerate(places)}
    placed = (replace(c, offset=offsets[key]) if c.mark == "bar" else c for key, c in zip(keys, columns, strict=True))
    return tuple(placed), width


def _value_scale(chart: Chart, columns: Sequence[Column], style: Style, *, secondary: bool) -> Scale:
    axis = chart.y2_axis if secondary and chart.y2_axis else chart.y_axis
    own = [column for column in columns if column.secondary == secondary]
    reach = []
    for column in own:
        for index, (value, base) in enumerate(zip(column.values, column.bases, strict=True)):
            below, above = column.errors[index] if column.errors else (0, 0)
            reach += [] if value is None else [base + value - below, base + value + above]
    is_log = (
        axis.scale == "log" and chart.kind != "radar" and min(reach) > 0 and not any(column.stacked for column in own)
    )
    axis = replace(axis, scale="log" if is_log else "linear")
    is_held = axis.limits and min(axis.limits) <= min(reach) and max(reach) <= max(axis.limits)
    if not is_log and not is_held and (chart.kind == "radar" or any(c.mark in ("bar", "area") for c in own)):
        reach.append(0)
    is_percent = all(column.stacked for column in own) and abs(max(reach) - 100) < 1e-6
    roomy = any(column.sizes for column in own) or (style.value_labels and not all(column.stacked for column in own))
    return number_scale(axis, [float(f"{end:.12g}") for end in reach], 0 if is_percent else 0.1 if roomy else 0.02)


def _position_scale(
    chart: Chart, columns: Sequence[Column], categories: Sequence[str], style: Style, bar_width: float
) -> Scale:
    marks = {column.mark for column in columns}
    if categories:
        ems = _PLOT_SHARE * style.inches[chart.horizontal] * 72 / style.font_points
        inset = 0 if marks == {"area"} and len(categories) > 1 else 0.6
        return category_scale(chart.x_axis, categories, ems, down=chart.horizontal, inset=inset)
    places = [point.x_value or 0 for series in chart.series for point in series.points]
    if "bar" in marks:
        reach = bar_width / 2 + max(column.offset for column in columns)
        places = [min(places) - reach, max(places) + reach]
    margin = 0 if marks == {"area"} else 0.1 if any(column.sizes for column in columns) else 0.04
    return number_scale(chart.x_axis, places, margin, are_values=False)
