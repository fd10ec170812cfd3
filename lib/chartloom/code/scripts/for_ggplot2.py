"""Writes a plan as an R script for ggplot2."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from chartloom.code.scripts.attributes import DASHES, FONTS, LEGENDS, MARKERS
from chartloom.code.scripts.plan import BACK_TO_FRONT, FALLING, LARGEST_BUBBLE, RISING, Column, Plan
from chartloom.code.scripts.scales import Scale
from chartloom.code.scripts.spelling import hex_color, listed, number, quoted

Lines = Iterator[str]

_TEXT_POINTS = 72.27 / 25.4  # in one unit of ggplot2's `size`
_LINE_POINTS = 0.75 * _TEXT_POINTS  # in one unit of its `linewidth`
_FRAMES = {"area": "areas", "bar": "bars", "line": "curves", "scatter": "dots"}


@dataclass(frozen=True)
class _Layer:
    """Columns that one geom draws, from one data frame."""

    frame: str
    columns: Sequence[Column]


def write(plan: Plan) -> str:
    data, parts = {"plot": _plot, "pie": _pie, "radar": _radar, "candles": _candles}[plan.form](plan)
    width, height = plan.style.inches
    save = f'ggsave("chart.pdf", p, width = {width:g}, height = {height:g}, device = cairo_pdf)'
    return "library(ggplot2)\n\n{}\n\np <- {}\n\n{}\n".format("\n".join(data), " +\n".join(parts).lstrip(), save)


def _call(function: str, *arguments: str) -> str:
    return listed(f"  {function}(", [argument for argument in arguments if argument], ")", "  ")


def _vector(items: Iterable[str], name: str, after: str = "") -> str:
    return listed(f"{name}c(", list(items), ")" + after, "  ")


def _numbers(name: str, values: Iterable[float | None]) -> str:
    return _vector((number(value, "NA") for value in values), f"  {name} = ")


def _frame(name: str, fields: Iterable[str]) -> str:
    return f"{name} <- data.frame(\n" + ",\n".join(fields) + "\n)"


def _inline(items: Iterable[str]) -> str:
    return f"c({', '.join(items)})"


def _by_series(name: str, rows: Sequence[Iterable[float | None]]) -> str:
    """A line for each series."""
    if len(rows) == 1:
        return _numbers(name, rows[0])
    lines = (listed("  ", [number(value, "NA") for value in row], "", "  ").strip() for row in rows)
    return f"  {name} = c(\n" + ",\n".join(f"    {line}" for line in lines) + "\n  )"


def _series_field(plan: Plan, columns: Sequence[Column]) -> str:
    lengths = [str(len(column.values)) for column in columns]
    repeat = f"each = {lengths[0]}" if len(set(lengths)) == 1 else f"times = {_inline(lengths)}"
    places = [str(place) for place, column in enumerate(plan.columns, 1) if column in columns]
    part = "" if len(columns) == len(plan.columns) else f"[{places[0] if len(places) == 1 else _inline(places)}]"
    return f"  series = factor(rep(series{part}, {repeat}), levels = series)"


def _is_mapped(plan: Plan) -> bool:
    return plan.has_legend or len(plan.columns) > 1


def _heading(plan: Plan) -> Lines:
    if plan.categories:
        yield _vector(map(quoted, plan.categories), "categories <- ")
    if _is_mapped(plan):
        is_named = any(column.name.strip() for column in plan.columns)
        names = (column.name if is_named else str(place) for place, column in enumerate(plan.columns, 1))
        yield _vector(map(quoted, names), "series <- ")


def _layers(plan: Plan) -> list[_Layer]:
    """Bars side by side are one layer, unless they share their categories with other bars."""
    groups: dict[tuple[object, ...], list[Column]] = {}
    for column in sorted(plan.columns, key=lambda column: BACK_TO_FRONT.index(column.mark)):
        key = column.mark, column.secondary, column.stacked, column.look.step, bool(column.sizes)
        groups.setdefault(key, []).append(column)
    parts = list(groups.values())
    if sum(part[0].mark == "bar" for part in parts) > 1:
        parts = [own for part in parts for own in ([[c] for c in part] if _is_dodged(part) else [part])]
    names = [_FRAMES[part[0].mark] for part in parts]
    names = [name + str(names[: place + 1].count(name)) * (names.count(name) > 1) for place, name in enumerate(names)]
    return [_Layer(name if len(parts) > 1 else "data", part) for name, part in zip(names, parts, strict=True)]


def _is_dodged(columns: Sequence[Column]) -> bool:
    return len({column.offset for column in columns}) > 1


def _fields(plan: Plan, columns: Sequence[Column]) -> Lines:
    places = plan.positions or [at for column in columns for at in column.positions or ()]
    if plan.categories:
        yield "  x = factor(categories, levels = categories)"
    elif plan.x.kind == "date":
        yield _vector((quoted(plan.x.literal(at)) for at in places), "  x = as.Date(", ")")
    else:
        yield _by_series("x", [plan.positions] if plan.positions else [column.positions or () for column in columns])
    if _is_mapped(plan):
        yield _series_field(plan, columns)
    yield _by_series("value", [column.values for column in columns])
    if columns[0].sizes:
        yield _by_series("size", [column.sizes for column in columns])
    if any(column.errors for column in columns):
        for name, end in (("error", 0),) if _is_symmetric(columns) else (("below", 0), ("above", 1)):
            yield _by_series(name, [[error[end] for error in c.errors] or [None] * len(c.values) for c in columns])
        if columns[0].stacked:
            yield _by_series("base", [column.bases for column in columns])


def _is_symmetric(columns: Sequence[Column]) -> bool:
    return all(below == above for column in columns for below, above in column.errors)


def _plot(plan: Plan) -> tuple[list[str], list[str]]:
    layers = _layers(plan)
    data = [*_heading(plan), *(_frame(layer.frame, _fields(plan, layer.columns)) for layer in layers)]
    if plan.y2:
        data += [_conversion("to_first_axis", plan.y2, plan.y), _conversion("to_second_axis", plan.y, plan.y2)]
    parts = ["ggplot(data, aes(x, value))" if len(layers) == 1 else "ggplot(mapping = aes(x, value))"]
    for layer in layers:
        parts += _geoms(plan, layer)
    return data, [*parts, *_looks(plan), *_axes(plan)]


def _conversion(name: str, source: Scale, target: Scale) -> str:
    def ends(scale: Scale) -> str:
        pair = _inline(map(number, (scale.low, scale.high)))
        return f"log10({pair})" if scale.kind == "log" else pair

    value = "log10(value)" if source.kind == "log" else "value"
    power = "10^" * (target.kind == "log")
    return f"{name} <- function(value) {power}scales::rescale({value}, {ends(target)}, {ends(source)})"


def _geoms(plan: Plan, layer: _Layer) -> Lines:
    columns, first = layer.columns, layer.columns[0]
    is_dodged, is_mapped = _is_dodged(columns), _is_mapped(plan)

    def height(expression: str) -> str:
        return f"to_first_axis({expression})" if first.secondary else expression

    def geom(name: str, mapped: Sequence[str], *fixed: str) -> str:
        shift = f"x = as.numeric(x) + {number(first.offset)}" * (bool(first.offset) and not is_dodged)
        if shift and plan.horizontal and plan.categories:  # the categories run downwards
            shift = f"x = length(categories) + 1 - as.numeric(x) - {number(first.offset)}"
        group = "group = -as.integer(series)" if is_dodged and plan.horizontal and plan.categories else "group = series"
        group = group if is_mapped else "group = 1" * (bool(plan.categories) and first.mark in ("line", "area"))
        aesthetics = ", ".join(filter(None, [shift.replace("+ -", "- ").replace("- -", "+ "), *mapped, group]))
        has_gaps = any(None in column.values for column in columns) or len({bool(c.errors) for c in columns}) > 1
        source = f"data = {layer.frame}" * (layer.frame != "data")
        return _call(name, f"aes({aesthetics})" * bool(aesthetics), source, *fixed, "na.rm = TRUE" * has_gaps)

    total = "ave(value, x, FUN = cumsum)" if first.stacked and first.mark != "bar" else "value"
    y = f"y = {height(total)}" * (height(total) != "value")
    paint = "fill" if first.mark in ("bar", "area") else "colour"
    mapped_paint = "fill = x" if plan.point_colors else f"{paint} = series" * is_mapped
    fixed_paint = f'{paint} = "{first.color}"' * (not mapped_paint)
    opacity = f"alpha = {plan.opacity(first):g}" * (plan.opacity(first) < 1)
    span = number(plan.bar_width * (len(columns) if is_dodged else 1))
    dodge = f"position = position_dodge({span})" * is_dodged
    floor = plan.scale_of(first).floor
    if first.mark == "bar":
        position = "position = position_stack(reverse = TRUE)" if first.stacked else dodge
        edge = 'colour = "white", linewidth = 0.25' * plan.bars_touch
        if "log" in (plan.y.kind, plan.scale_of(first).kind):  # a column would start at 1, wherever the axis does
            reach = f"ymin = {number(plan.y.low)}, ymax = {height('value')}, y = {number(plan.y.low)}"
            yield geom("geom_crossbar", [reach, mapped_paint], fixed_paint, f"width = {span}", "colour = NA", dodge)
        else:
            yield geom("geom_col", [y, mapped_paint], fixed_paint, f"width = {span}", position, edge)
    elif first.mark == "area":
        is_plain = not floor and plan.y.kind != "log" and all((v or 0) >= 0 for c in columns for v in c.values)
        if is_plain and not any(None in column.values for column in columns):
            position = "position = position_stack(reverse = TRUE)" if first.stacked else 'position = "identity"'
            own = f"y = {height('value')}" * first.secondary
            yield geom("geom_area", [own, mapped_paint], fixed_paint, 'stat = "identity"', position, opacity)
        else:
            start = height(f"{total} - value" if first.stacked else number(floor))
            yield geom("geom_ribbon", [f"ymin = {start}, ymax = {height(total)}", mapped_paint], fixed_paint, opacity)
    elif first.mark == "line":
        dashes = {column.look.dash for column in plan.columns if column.mark == "line"}
        dash = f'linetype = "{DASHES[first.look.dash].r}"' * (len(dashes) == 1 and first.look.dash != "solid")
        width = f"linewidth = {plan.style.line_points / _LINE_POINTS:.2g}"
        places = plan.positions or first.positions or ()
        name = "geom_step" if first.look.step else "geom_line" if list(places) == sorted(places) else "geom_path"
        yield geom(name, [y, mapped_paint, "linetype = series" * (len(dashes) > 1)], fixed_paint, dash, width)
    if any(column.look.marker != "none" for column in columns):
        markers = {column.look.marker for column in plan.columns if column.mark in ("line", "scatter")}
        shape = f"shape = {MARKERS[first.look.marker].r}" * (len(markers) == 1)
        mapped = [y, mapped_paint, "shape = series" * (len(markers) > 1), "size = size" * bool(first.sizes)]
        yield geom("geom_point", mapped, fixed_paint, shape, "size = 2" * (not first.sizes), opacity)
    if any(column.errors for column in columns):
        below, above = ("error", "error") if _is_symmetric(columns) else ("below", "above")
        middle = "base + value" if first.stacked else "value"
        reach = f"ymin = {height(f'{middle} - {below}')}, ymax = {height(f'{middle} + {above}')}"
        cap = 0.2 if plan.categories else (plan.x.high - plan.x.low) / 60 * (365 if plan.x.kind == "date" else 1)
        yield geom("geom_errorbar", [reach], f"width = {cap * (plan.x.kind != 'log'):.2g}", "linewidth = 0.4", dodge)
    if plan.style.value_labels and first.mark != "area":
        form = f'format = "f", digits = {plan.label_decimals(first)}, big.mark = ","'
        text = f"label = formatC({total}, {form})"
        size = f"size = {0.83 * plan.style.font_points / _TEXT_POINTS:.2g}"
        if first.mark == "bar" and first.stacked:
            position = "position = position_stack(vjust = 0.5, reverse = TRUE)"
            yield geom("geom_text", [y, text], size, position, f'colour = "{plan.stack_label_color}"')
            return
        side, out, back = ("hjust", -0.2, 1.2) if plan.horizontal and first.mark == "bar" else ("vjust", -0.6, 1.6)
        if first.mark == "bar" and any((value or 0) < 0 for column in columns for value in column.values):
            yield geom("geom_text", [y, text, f"{side} = ifelse(value < 0, {back}, {out})"], size, dodge)
        else:
            yield geom("geom_text", [y, text], size, f"{side} = {out if first.mark == 'bar' else -0.9}", dodge)


def _manual(aesthetic: str, values: Iterable[str], *options: str) -> str:
    return listed(f"  scale_{aesthetic}_manual(values = c(", list(values), ", ".join([")", *options]) + ")", "  ")


def _looks(plan: Plan) -> Lines:
    filled = [column for column in plan.columns if column.mark in ("bar", "area")]
    stroked = [column for column in plan.columns if column not in filled]
    lines = [column for column in stroked if column.mark == "line"]
    is_layered = len(_layers(plan)) > 1
    rows = [f"guide = guide_legend(ncol = {plan.legend_columns})"] * (1 < plan.legend_columns < len(plan.columns))

    def manual(aesthetic: str, columns: Sequence[Column], values: Iterable[str]) -> str:
        places = [str(place) for place, column in enumerate(plan.columns, 1) if column in columns]
        return _manual(aesthetic, values, *[f"limits = series[{_inline(places)}]"] * is_layered, *rows)

    if plan.point_colors:
        yield _manual("fill", map(quoted, plan.point_colors), 'guide = "none"')
    elif _is_mapped(plan):
        for aesthetic, columns in (("fill", filled), ("colour", stroked)):
            if columns:
                yield manual(aesthetic, columns, (quoted(column.color) for column in columns))
    if len({column.look.dash for column in lines}) > 1:
        yield manual("linetype", stroked, (quoted(DASHES[c.look.dash].r if c in lines else "blank") for c in stroked))
    if len({column.look.marker for column in stroked}) > 1:
        yield manual("shape", stroked, (MARKERS[column.look.marker].r for column in stroked))
    if any(column.sizes for column in plan.columns):
        largest = f"max_size = {LARGEST_BUBBLE / _LINE_POINTS:.0f}"
        yield _call("scale_size_area", largest, f"limits = c(0, {number(plan.largest_size)})", 'guide = "none"')


def _ticks(scale: Scale) -> Lines:
    if scale.step:
        yield f"breaks = scales::breaks_width({number(scale.step)})"
        yield f'labels = scales::label_number({number(10.0**-scale.decimals)}, big.mark = "{"," * scale.grouped}")'
    else:
        yield f"breaks = {_literals(scale, (at for at, _ in scale.ticks))}"
        yield f"labels = {_inline(quoted(label) for _, label in scale.ticks)}"


def _literals(scale: Scale, values: Iterable[float]) -> str:
    if scale.kind == "date":
        return f"as.Date({_inline(quoted(scale.literal(value)) for value in values)})"
    return _inline(map(number, values))


def _title(text: str) -> str:
    return quoted(text) if text else "NULL"


def _axes(plan: Plan) -> Lines:
    functions = {"linear": "continuous", "log": "log10", "date": "date"}
    if plan.categories:
        order = "limits = rev(categories)" if plan.horizontal else "limits = categories" * (len(_layers(plan)) > 1)
        some = f"breaks = categories[seq(1, length(categories), {plan.x.every})]" * (plan.x.every > 1)
        yield _call("scale_x_discrete", order, some, f"expand = expansion(add = {abs(plan.x.low):g})")
    else:
        yield _call(f"scale_x_{functions[plan.x.kind]}", *_ticks(plan.x), "expand = c(0, 0)")
    second = ""
    if plan.y2:
        second = listed(
            "    sec.axis = sec_axis(", ["to_second_axis", _title(plan.y2.title), *_ticks(plan.y2)], ")", "  "
        )
    yield _call(f"scale_y_{functions[plan.y.kind]}", *_ticks(plan.y), "expand = c(0, 0)", second.lstrip())
    limits = [f"{side}lim = {_literals(s, (s.low, s.high))}" for side, s in (("x", plan.x), ("y", plan.y))]
    # A marker on the axis would be cut in half.
    ends = {end for scale in (plan.y, plan.y2) if scale for end in (scale.low, scale.high)}
    is_at_edge = any(column.look.marker != "none" and ends & set(column.values) for column in plan.columns)
    clip = 'clip = "off"' * (is_at_edge and all(column.mark in ("line", "scatter") for column in plan.columns))
    yield _call("coord_flip" if plan.horizontal else "coord_cartesian", *limits[bool(plan.categories) :], clip)
    yield _labs(plan, f"x = {_title(plan.x.title)}", f"y = {_title(plan.y.title)}")
    style = plan.style
    is_boxed = style.boxed or plan.y2
    blank = {"none": "", "value": ".major.y" if plan.horizontal else ".major.x", "both": ".minor"}[style.grid]
    yield from _theme(
        plan,
        "bw",
        f'panel.background = element_rect(fill = "{hex_color(style.panel)}")' if style.panel else "",
        f"panel.grid{blank} = element_blank()",
        "panel.grid.minor = element_blank()" * (style.grid == "value"),
        f'panel.grid.major = element_line(colour = "{plan.grid_color}")' * (style.grid != "none"),
        "panel.border = element_blank(), axis.line = element_line(linewidth = 0.4)" * (not is_boxed),
        'axis.text = element_text(size = rel(1), colour = "black")',
        "axis.title.x = element_text(margin = margin(t = 8))" * bool((plan.y if plan.horizontal else plan.x).title),
        "axis.title.y.right = element_text(margin = margin(l = 6))" * bool(plan.y2 and not plan.horizontal),
        "axis.text.x = element_text(angle = 45, hjust = 1)" * plan.x.slanted,
    )


def _labs(plan: Plan, *titles: str) -> str:
    return _call("labs", f"title = {quoted(plan.title)}" * bool(plan.title), *titles)


def _theme(plan: Plan, name: str, *settings: str) -> Lines:
    style = plan.style
    yield _call(f"theme_{name}", f"base_size = {style.font_points:g}", f'base_family = "{FONTS[style.generic_font].r}"')
    place = LEGENDS[style.legend if plan.has_legend and plan.form in ("plot", "radar") else "none"].r
    legend = [f'legend.position = "{place}"']
    if "," in place:
        corner = _inline(str(round(float(share))) for share in place.split(","))
        legend = [f"legend.position = c({place})", f"legend.justification = {corner}"]
    if place != "none":
        legend += ["legend.title = element_blank()", "legend.text = element_text(size = rel(1))"]
        legend += ["legend.background = element_blank()", "legend.key = element_blank()"]
    title = "plot.title = element_text(hjust = 0.5)" * (bool(plan.title) and not style.title_left)
    margin = f"plot.margin = margin(8, {18 if plan.x.low == 0 or plan.horizontal else 8}, 8, 8)"
    yield "  theme(\n" + ",\n".join(f"    {line}" for line in (*settings, *legend, title, margin) if line) + "\n  )"


def _pie(plan: Plan) -> tuple[list[str], list[str]]:
    names = ["data"] if len(plan.columns) == 1 else [f"ring{place}" for place in range(1, len(plan.columns) + 1)]
    data = [_vector(map(quoted, plan.categories), "categories <- ")]
    parts = ["ggplot(mapping = aes(y = share, group = category))"]
    for name, column, (inner, outer) in zip(names, plan.columns, plan.rings, strict=True):
        values = _numbers("value", (value or 0 for value in column.values))
        data += [_frame(name, ["  category = factor(categories, levels = categories)", values])]
        data += [f"{name}$share <- {name}$value / sum({name}$value)"]
        ring = f"aes(x = {(inner + outer) / 2:.4g}, fill = category)", f"data = {name}", f"width = {outer - inner:.3g}"
        parts.append(_call("geom_col", *ring, 'colour = "white"', "position = position_stack(reverse = TRUE)"))
    label = 'sprintf("%s (%.1f%%)", category, 100 * share)' if plan.style.value_labels else "category"
    return data, [
        *parts,
        _call(
            "geom_text",
            f"aes(x = 1.1, label = {label}",
            "hjust = ifelse(cumsum(share) - share / 2 < 0.5, 0, 1))",
            f"data = {names[-1]}",
            f"size = {plan.style.font_points / _TEXT_POINTS:.2g}",
            "position = position_stack(vjust = 0.5, reverse = TRUE)",
        ),
        _manual("fill", map(quoted, plan.point_colors)),
        "  scale_x_continuous(limits = c(0, 1.1), oob = scales::squish)",
        '  coord_polar(theta = "y", clip = "off")',
        *[_labs(plan)] * bool(plan.title),
        *_theme(plan, "void"),
    ]


def _radar(plan: Plan) -> tuple[list[str], list[str]]:
    """In plain coordinates, since polar ones would bend the lines."""
    scale, size = plan.radial, f"size = {plan.style.font_points / _TEXT_POINTS:.2g}"
    mapped = _is_mapped(plan)
    fields = ["  angle = spokes$angle", *[_series_field(plan, plan.columns)] * mapped]
    data = [
        *_heading(plan),
        "spokes <- data.frame(name = categories, angle = 2 * pi * (seq_along(categories) - 1) / length(categories))",
        _frame("data", [*fields, _by_series("value", [column.values for column in plan.columns])]),
        f"radius <- function(value) scales::rescale(value, from = c({number(scale.low)}, {number(scale.high)}))",
        _vector((number(at) for at, _ in scale.ticks), "ticks <- "),
        "rings <- expand.grid(angle = seq(0, 2 * pi, length.out = 121), value = ticks)",
    ]
    colors = [quoted(column.color) for column in plan.columns]
    paint = "aes(colour = series)" if mapped else f"colour = {colors[0]}"
    return data, [
        "ggplot(data, aes(radius(value) * sin(angle), radius(value) * cos(angle)))",
        '  geom_path(aes(group = value), rings, colour = "grey80")',
        '  geom_segment(aes(0, 0, xend = sin(angle), yend = cos(angle)), spokes, colour = "grey80")',
        f'  geom_polygon({paint}, fill = NA, linewidth = 0.7, key_glyph = "path")',
        f"  geom_text(aes(1.1 * sin(angle), 1.1 * cos(angle), label = name, hjust = (1 - sin(angle)) / 2),\n"
        f"    spokes, {size})",
        f'  annotate("text", 0.02, radius(ticks), label = ticks, hjust = 0, {size})',
        *[_manual("colour", colors)] * mapped,
        '  coord_equal(xlim = c(-1.4, 1.4), clip = "off")',
        *[_labs(plan)] * bool(plan.title),
        *_theme(plan, "void"),
    ]


def _candles(plan: Plan) -> tuple[list[str], list[str]]:
    prices = (_numbers(name, c.values) for name, c in zip(("open", "high", "low", "close"), plan.columns, strict=True))
    data = [
        _vector(map(quoted, plan.categories), "categories <- "),
        _frame("data", ["  x = factor(categories, levels = categories)", *prices]),
    ]
    return data, [
        "ggplot(data, aes(x, colour = close >= open, fill = close >= open))",
        "  geom_linerange(aes(ymin = low, ymax = high))",
        "  geom_tile(aes(y = (open + close) / 2, height = abs(close - open)), width = 0.6)",
        f'  scale_colour_manual(values = c("TRUE" = "{RISING}", "FALSE" = "{FALLING}"),\n'
        '    aesthetics = c("colour", "fill"))',
        *_axes(plan),
    ]
