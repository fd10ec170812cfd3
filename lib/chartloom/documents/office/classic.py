"""The chart types that Office has had since 2007, from a chart part's XML."""

from __future__ import annotations

from dataclasses import dataclass

from chartloom.chart import Axis, Chart, Mark, Point, Scale, Series
from chartloom.chart.bubble import Bubble
from chartloom.chart.dates import parse_dates
from chartloom.documents.office.colors import Theme
from chartloom.documents.office.columns import Column, ColumnReader, Position
from chartloom.documents.office.error_bars import error_ends
from chartloom.documents.office.markup import Node, find, find_all, flag, is_true, name_of, number, setting
from chartloom.documents.office.number_formats import GENERAL, NumberFormat, parse_format, serial_of
from chartloom.errors import InputError

_MARKS: dict[str, Mark] = {
    "bar": "bar",
    "line": "line",
    "area": "area",
    "pie": "pie",
    "ofPie": "pie",
    "doughnut": "pie",
    "scatter": "scatter",
    "bubble": "bubble",
    "radar": "radar",
    "stock": "stock",
    "surface": "surface",
}
_LARGEST_YEAR = 9999  # a larger number under a date format is a day number
_MAX_SERIES = 1000  # Office allows 255


@dataclass(frozen=True, eq=False)
class _Plot:
    """One series, with the group that gives it its type and axes."""

    node: Node
    group: Node
    x_axis: Node | None
    y_axis: Node | None
    xs: Column
    ys: Column

    @property
    def type(self) -> str:
        return _type_of(self.group)

    @property
    def is_xy(self) -> bool:
        return self.type in ("scatter", "bubble")

    @property
    def grouping(self) -> str:
        return setting(self.group, "grouping")

    @property
    def is_stacked(self) -> bool:
        return self.grouping in ("stacked", "percentStacked")


def classic_kind(root: Node) -> str:
    marks = {_MARKS[_type_of(group)] for group in _groups(root)}
    return "combo" if len(marks) > 1 else "".join(marks)


def read_classic(root: Node, reader: ColumnReader, theme: Theme) -> Chart:
    plots = _plots(root, reader)
    if not plots:
        raise InputError("it holds no values")
    value_axes = list(dict.fromkeys(plot.y_axis for plot in plots if plot.y_axis is not None))
    value_axes.sort(key=lambda axis: flag(axis, "delete") or setting(axis, "crosses") == "max")
    second = [plot for plot in plots if plot.y_axis in value_axes[1:]]
    first = [plot for plot in plots if plot not in second]
    formats = {False: _value_format(first), True: _value_format(second)}
    series = tuple(
        _series(plot, _positions(plot, plots, reader), formats[plot in second], plot in second, reader, theme)
        for plot in plots
    )
    hole = number(setting(first[0].group, "holeSize", "50").rstrip("%")) or 0
    return Chart(
        series,
        title=_title(root, series, reader),
        x_axis=_position_axis(_labelled(first[0], plots), series, reader),
        y_axis=_value_axis(first, formats[False], reader),
        y2_axis=_value_axis(second, formats[True], reader) if second else None,
        horizontal=any(setting(plot.group, "barDir") == "bar" for plot in plots),
        hole=hole / 100 if first[0].type == "doughnut" else 0.0,
    )


def _type_of(group: Node) -> str:
    return name_of(group).removesuffix("Chart").removesuffix("3D")


def _groups(root: Node) -> list[Node]:
    return [group for group in find_all(root, "chart/plotArea/*") if _type_of(group) in _MARKS]


def _plots(root: Node, reader: ColumnReader) -> list[_Plot]:
    axes = {setting(axis, "axId"): axis for axis in find_all(root, "chart/plotArea/*") if name_of(axis).endswith("Ax")}
    plots = []
    if len(find_all(root, "chart/plotArea/*/ser")) > _MAX_SERIES:
        raise InputError(f"it has more series than the limit of {_MAX_SERIES:,}")
    for group in _groups(root):
        x_axis, y_axis = _axes_of(group, axes)
        nodes = sorted(find_all(group, "ser"), key=lambda node: number(setting(node, "order")) or 0)
        for node in nodes[:1] if _type_of(group) in ("pie", "ofPie") else nodes:  # a pie shows its first series only
            x_name, y_name = ("xVal", "yVal") if find(node, "yVal") is not None else ("cat", "val")
            ys = reader.read(find(node, y_name))
            reader.count(len(ys.values))
            if ys.numbers:
                xs = reader.read(find(node, x_name), find(node, y_name), parse_format(_stated(x_axis)).date)
                plots.append(_Plot(node, group, x_axis, y_axis, _with_dates(xs, x_axis, reader), ys))
    return plots


def _with_dates(column: Column, axis: Node | None, reader: ColumnReader) -> Column:
    """LibreOffice stores a chart's dates as text: day numbers, or spelled in its locale's way."""
    code = _stated(axis)
    if column.is_numeric or len(column.levels) != 1 or not parse_format(code).date:
        return column
    numbers = column.numbers
    if len(numbers) == len(column.values) and min(numbers.values(), default=0) > _LARGEST_YEAR:
        return Column([dict(numbers)], code)
    if parse_format(column.format).date and all(days := parse_dates([str(text) for text in column.values.values()])):
        serials = (serial_of(day, reader.from_1904) for day in days if day)
        return Column([dict(zip(column.values, serials, strict=True))], code)
    return column


def _axes_of(group: Node, axes: dict[str, Node]) -> tuple[Node | None, Node | None]:
    used = [axes[key] for node in find_all(group, "axId") if (key := node.get("val", "")) in axes]
    used.sort(key=lambda axis: (name_of(axis) == "serAx", name_of(axis) == "valAx"))
    return (used[0], used[1]) if len(used) > 1 else (None, None)


def _labelled(plot: _Plot, plots: list[_Plot]) -> _Plot:
    """The series whose categories label this one's axis: the first on that axis, whatever the others hold."""
    if plot.is_xy and plot.xs.values:
        return plot
    named = [other for other in plots if other.xs.values and not other.is_xy]
    sharing = [other for other in named if other.x_axis is plot.x_axis]
    hidden_axis = plot.x_axis is None or flag(plot.x_axis, "delete")
    return (sharing or (named if hidden_axis else []) or [plot])[0]


def _positions(plot: _Plot, plots: list[_Plot], reader: ColumnReader) -> dict[int, Position]:
    owner = _labelled(plot, plots)
    shown = _position_format(owner)
    if owner.is_xy and owner.xs.is_numeric:
        shown = shown._replace(time=False)
        return {index: reader.position(value, shown) for index, value in owner.xs.values.items()}
    if owner.is_xy:  # with text among its x values, Office plots a scatter at 1, 2, 3
        names = reader.categories(owner.xs, plot.ys.values, shown)
        return {index: Position(name.text or str(index + 1), float(index + 1)) for index, name in names.items()}
    labels = Column([plot.xs.values | owner.xs.values, *owner.xs.levels[1:]])
    positions = reader.categories(labels, [*labels.values, *plot.ys.values], shown)
    return {i: at for i, at in positions.items() if at.text or not _is_date_axis(owner)}


def _position_format(plot: _Plot) -> NumberFormat:
    """A date is a date however the axis prints it. A date axis' own format counts even where it is linked."""
    source, shown = parse_format(plot.xs.format), parse_format(_format_on(plot.x_axis, plot.xs.format))
    stated = parse_format(_stated(plot.x_axis))
    return source if source.date else stated if stated.date and _is_date_axis(plot) else shown


def _is_date_axis(plot: _Plot) -> bool:
    return plot.x_axis is not None and name_of(plot.x_axis) == "dateAx" and plot.xs.is_numeric


def _stated(axis: Node | None) -> str:
    return setting(axis, "numFmt", GENERAL, "formatCode")


def _format_on(holder: Node | None, source: str) -> str:
    """The format of an axis or of labels, which is their own unless it is linked to the source."""
    own = find(holder, "numFmt")
    return source if own is None or is_true(own.get("sourceLinked")) else own.get("formatCode", source)


def _value_format(plots: list[_Plot]) -> NumberFormat:
    """How the values on one axis are shown. They share a scale, so a percent anywhere in sight holds for all."""
    if not plots:
        return parse_format(GENERAL)
    codes = []
    for plot in plots:
        labels = find(plot.node, "dLbls")
        labels = find(plot.group, "dLbls") if labels is None else labels
        if flag(labels, "showVal") and not flag(labels, "showPercent"):
            codes.append(_format_on(labels, plot.ys.format))
    lead = plots[0]
    if lead.y_axis is not None and not flag(lead.y_axis, "delete") and lead.grouping != "percentStacked":
        codes.append(_format_on(lead.y_axis, lead.ys.format))
    formats = [parse_format(code) for code in codes or [lead.ys.format]]
    return max(formats, key=lambda shown: (shown.percent, bool(shown.unit)))


def _series(
    plot: _Plot,
    positions: dict[int, Position],
    shown: NumberFormat,
    secondary: bool,
    reader: ColumnReader,
    theme: Theme,
) -> Series:
    values = plot.ys.numbers
    ends = error_ends(plot.node, values, reader, along_x_too=plot.is_xy)
    sizes = reader.read(find(plot.node, "bubbleSize")).numbers
    points: list[Point] = []
    for index, value in values.items():
        if at := positions.get(index):
            low, high = (None if end is None else shown.shown(end) for end in ends.get(index, (None, None)))
            fields = at.text, shown.shown(value), at.value, low, high, True
            points.append(Bubble(*fields, size=sizes[index]) if index in sizes else Point(*fields))
    mark = _mark(plot)
    paths = {"line": ("spPr/ln", "marker/spPr"), "radar": ("spPr", "spPr/ln"), "scatter": ("marker/spPr", "spPr")}
    index = int(number(setting(plot.node, "idx")) or 0)
    return Series(
        reader.text(find(plot.node, "tx")),
        mark,
        tuple(points),
        color=None if mark == "pie" else theme.series_color(plot.node, index, paths.get(mark, ("spPr",))),
        secondary=secondary,
        stacked=plot.is_stacked,
    )


def _mark(plot: _Plot) -> Mark:
    """Office's scatter and line types say what the x axis is. What is drawn depends on the series' outline."""
    unjoined = find(plot.node, "spPr/ln/noFill") is not None
    if plot.type == "scatter":
        return "scatter" if unjoined or setting(plot.group, "scatterStyle") == "marker" else "line"
    if plot.type == "line" and unjoined and not plot.is_stacked:
        return "line" if setting(plot.node, "marker/symbol") == "none" else "scatter"
    return _MARKS[plot.type]


def _title(root: Node, series: tuple[Series, ...], reader: ColumnReader) -> str:
    """A title without text of its own shows the name of the only series."""
    title = find(root, "chart/title")
    automatic = title is not None or setting(root, "chart/autoTitleDeleted") in ("0", "false")
    return reader.text(find(title, "tx")) or (series[0].name if automatic and len(series) == 1 else "")


def _position_axis(plot: _Plot, series: tuple[Series, ...], reader: ColumnReader) -> Axis:
    title = reader.text(find(plot.x_axis, "title/tx"))
    shown = _position_format(plot)
    if any(point.x_value is None for each in series for point in each.points):
        return Axis("category", title)
    if shown.date and plot.type != "radar" and (_is_date_axis(plot) or (plot.is_xy and plot.xs.is_numeric)):
        return Axis("date", title)
    if plot.is_xy:
        return Axis(_scale(plot.x_axis), title, shown.unit, _limits(plot.x_axis, shown))
    return Axis("category", title)


def _value_axis(plots: list[_Plot], shown: NumberFormat, reader: ColumnReader) -> Axis:
    axis = plots[0].y_axis
    limits = None if plots[0].grouping == "percentStacked" else _limits(axis, shown)
    return Axis(_scale(axis), reader.text(find(axis, "title/tx")), "days" if shown.time else shown.unit, limits)


def _scale(axis: Node | None) -> Scale:
    return "log" if setting(axis, "scaling/logBase") else "linear"


def _limits(axis: Node | None, shown: NumberFormat) -> tuple[float, float] | None:
    low, high = number(setting(axis, "scaling/min")), number(setting(axis, "scaling/max"))
    return None if low is None or high is None else (shown.shown(low), shown.shown(high))
