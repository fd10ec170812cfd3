"""Writes a plan as a Python script for matplotlib."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, Sequence

from chartloom.code.scripts.attributes import DASHES, FONTS, LEGENDS, MARKERS
from chartloom.code.scripts.plan import BACK_TO_FRONT, FALLING, LARGEST_BUBBLE, RISING, Column, Numbers, Plan
from chartloom.code.scripts.scales import Scale
from chartloom.code.scripts.spelling import hex_color, listed, number, quoted

Lines = Iterator[str]

_VARIABLES = "plt np fig ax ax2 x categories colors labels base above below bars point ticks handles angles name value"
_TAKEN = {*keyword.kwlist, *_VARIABLES.split(), "len", "list", "sum", "zip"}
_SUFFIXES = ("_x", "_size", "_error", "_below", "_above")


def write(plan: Plan) -> str:
    style = plan.style
    body = "\n".join({"plot": _plot, "pie": _pie, "radar": _radar, "candles": _candles}[plan.form](plan))
    title = _call("ax.set_title", quoted(plan.title), *_title_options(plan)) + "\n" if plan.title else ""
    settings = [f'"font.family": "{FONTS[style.generic_font].python}"', f'"font.size": {style.font_points:g}']
    if "$" in body + title:
        settings.append('"text.parse_math": False')
    imports = "import matplotlib.pyplot as plt\n" + "import numpy as np\n" * ("np." in body)
    imports += "from matplotlib.ticker import MultipleLocator\n" * ("MultipleLocator" in body)
    setup = listed("plt.rcParams.update({", settings, "})")
    return f'{imports}\n{setup}\n\n{body}\n{title}fig.savefig("chart.pdf")\n'


def _title_options(plan: Plan) -> Lines:
    if plan.style.title_left:
        yield 'loc="left"'
    if plan.has_legend and plan.style.legend == "top" and plan.form in ("plot", "radar"):
        rows = -(-len(plan.columns) // plan.legend_columns)
        yield f"pad={plan.style.font_points * (1.5 * rows + 1.5 + 2 * (plan.form == 'radar')):g}"


def _call(function: str, *arguments: str) -> str:
    return listed(f"{function}(", [argument for argument in arguments if argument], ")")


def _numbers(name: str, values: Numbers, *, array: bool = False) -> str:
    opening, closing = ("np.array([", "])") if array else ("[", "]")
    return listed(f"{name} = {opening}", [number(value, "np.nan") for value in values], closing)


def _strings(name: str, texts: Sequence[str]) -> str:
    return listed(f"{name} = [", [quoted(text) for text in texts], "]")


def _figure(plan: Plan, *options: str) -> str:
    width, height = plan.style.inches
    return "\n" + _call("fig, ax = plt.subplots", f"figsize=({width:g}, {height:g})", 'layout="constrained"', *options)


def _positions(name: str, places: Sequence[float], plan: Plan) -> str:
    if plan.x.kind == "date":
        return listed(f"{name} = np.array([", [quoted(plan.x.literal(at)) for at in places], '], dtype="datetime64")')
    return _numbers(name, tuple(places), array=any(column.offset for column in plan.columns))


def _names(plan: Plan) -> list[str]:
    """Each column's variable: its own name where that makes a plain identifier."""
    words = [
        "_".join("".join(s if s.isascii() and s.isalnum() else " " for s in c.name.lower()).split())
        for c in plan.columns
    ]
    if len(words) == 1:
        return ["values"]
    if len(set(words)) == len(words) and all(
        word[:1].isalpha() and len(word) < 24 and word not in _TAKEN and not word.endswith(_SUFFIXES) for word in words
    ):
        return words
    return [f"values_{place}" for place in range(1, len(words) + 1)]


def _plot(plan: Plan) -> Lines:
    names = dict(zip(plan.columns, _names(plan), strict=True))
    if plan.categories:
        yield _strings("categories", plan.categories)
        yield "x = np.arange(len(categories))"
    elif plan.positions:
        yield _positions("x", plan.positions, plan)
    for column in plan.columns:
        yield from _data(plan, column, names[column])
    if plan.point_colors:
        yield _strings("colors", plan.point_colors)
    yield _figure(plan)
    if plan.y2:
        yield f"ax2 = ax.twin{'y' if plan.horizontal else 'x'}()"
    for mark in BACK_TO_FRONT:
        for secondary in (False, True):
            own = [column for column in plan.columns if (column.mark, column.secondary) == (mark, secondary)]
            stack = [column for column in own if column.stacked]
            if stack:
                yield from _stack(plan, stack, [names[column] for column in stack])
            for column in own:
                yield from () if column.stacked else _marks(plan, column, names[column])
    yield ""
    yield from _axes(plan)
    yield from _legend(plan)


def _data(plan: Plan, column: Column, name: str) -> Lines:
    if column.positions:
        yield _positions(f"{name}_x", column.positions, plan)
    yield _numbers(name, column.values, array=column.stacked)
    if column.sizes:
        yield _numbers(f"{name}_size", column.sizes, array=True)
    if column.errors:
        below, above = zip(*column.errors, strict=True)
        if below == above:
            yield _numbers(f"{name}_error", below)
        else:
            yield _numbers(f"{name}_below", below)
            yield _numbers(f"{name}_above", above)
            yield f"{name}_error = [{name}_below, {name}_above]"


def _stack(plan: Plan, columns: Sequence[Column], names: Sequence[str]) -> Lines:
    """Bars pile up on each side of zero separately."""
    is_signed = columns[0].mark == "bar" and any((value or 0) < 0 for column in columns for value in column.values)
    yield "above, below = np.zeros((2, len(x)))" if is_signed else "base = np.zeros(len(x))"
    for place, (column, name) in enumerate(zip(columns, names, strict=True), 1):
        if is_signed:
            yield f"base = np.where({name} < 0, below, above)"
        yield from _marks(plan, column, name)
        if place < len(columns):
            yield (
                f"above, below = above + {name}.clip(min=0), below + {name}.clip(max=0)"
                if is_signed
                else f"base += {name}"
            )


def _marks(plan: Plan, column: Column, name: str) -> Lines:
    ax, look = "ax2" if column.secondary else "ax", column.look
    x = f"{name}_x" if column.positions else "x"
    x += f" {'+' if column.offset > 0 else '-'} {number(abs(column.offset))}" if column.offset else ""
    top = f"base + {name}" if column.stacked else name
    pair = f"{top}, {x}" if plan.horizontal else f"{x}, {top}"
    color = "color=colors" if plan.point_colors else f'color="{column.color}"'
    opacity = f"alpha={plan.opacity(column):g}" * (plan.opacity(column) < 1)
    identity = color, opacity, _label(plan, column)
    marker = f'marker="{MARKERS[look.marker].python}"'
    form = f"{{:,.{plan.label_decimals(column)}f}}"
    if column.mark == "bar":
        kind, start = ("barh", "left") if plan.horizontal else ("bar", "bottom")
        edge = 'edgecolor="white", linewidth=0.5' * plan.bars_touch
        function = "bars = " * plan.style.value_labels + f"{ax}.{kind}"
        yield _call(function, x, name, number(plan.bar_width), f"{start}=base" * column.stacked, *identity, edge)
        if plan.style.value_labels:
            place = f'label_type="center", color="{plan.stack_label_color}"' if column.stacked else "padding=3"
            yield _call(f"{ax}.bar_label", "bars", f'fmt="{form}"', place, 'fontsize="small"')
    elif column.mark == "area":
        floor = "base" if column.stacked else number(plan.scale_of(column).floor)
        yield _call(f"{ax}.fill_between{'x' * plan.horizontal}", x, floor, top, *identity, "linewidth=0")
    elif column.mark == "scatter":
        size = f"s={LARGEST_BUBBLE**2} * {name}_size / {number(plan.largest_size)}" if column.sizes else "s=25"
        yield _call(f"{ax}.scatter", pair, size, marker * (look.marker != "circle"), *identity, "linewidth=0")
    else:
        dash = f'linestyle="{DASHES[look.dash].python}"' * (look.dash != "solid")
        step = f'drawstyle="steps-{"pre" if plan.horizontal else "post"}"' * look.step
        width = f"linewidth={plan.style.line_points:g}" * (plan.style.line_points != 1.5)
        yield _call(
            f"{ax}.plot", pair, *identity, f"{marker}, markersize=5" * (look.marker != "none"), dash, step, width
        )
    if column.errors:
        error = f"{'x' if plan.horizontal else 'y'}err={name}_error"
        yield _call(f"{ax}.errorbar", pair, error, 'fmt="none"', 'ecolor="black"', "elinewidth=0.8", "capsize=3")
    if plan.style.value_labels and column.mark in ("line", "scatter"):
        yield f"for point in zip({pair}):"
        text = f'f"{{point[{int(not plan.horizontal)}]{form[1:]}"'
        yield _call(
            f"    {ax}.annotate",
            text,
            "point",
            "(0, 6)",
            'textcoords="offset points"',
            'ha="center"',
            'fontsize="small"',
        )


def _label(plan: Plan, column: Column) -> str:
    """matplotlib hides a label that starts with an underscore."""
    return f"label={quoted(' ' * column.name.startswith('_') + column.name)}" * plan.has_legend


def _axes(plan: Plan) -> Lines:
    style = plan.style
    across, along = ("y", "x") if plan.horizontal else ("x", "y")
    yield from _scale("ax", across, plan.x, downwards=plan.horizontal and bool(plan.categories))
    yield from _scale("ax", along, plan.y)
    if plan.y2:
        yield from _scale("ax2", along, plan.y2)
    if style.panel:
        yield f'ax.set_facecolor("{hex_color(style.panel)}")'
    if style.grid != "none":
        yield _call("ax.grid", f'axis="{along}"' * (style.grid == "value"), f'color="{plan.grid_color}"')
        yield "ax.set_axisbelow(True)"
    if not style.boxed and not plan.y2:
        yield 'ax.spines[["top", "right"]].set_visible(False)'


def _scale(ax: str, side: str, scale: Scale, *, downwards: bool = False) -> Lines:
    def literal(value: float) -> str:
        return f'np.datetime64("{scale.literal(value)}")' if scale.kind == "date" else scale.literal(value)

    if scale.kind == "log":
        yield f'{ax}.set_{side}scale("log")'
        yield f"{ax}.minorticks_off()"
    if scale.kind == "category":
        part = f"[::{scale.every}]" * (scale.every > 1)
        slant = 'rotation=45, ha="right", rotation_mode="anchor"' * scale.slanted
        yield _call(f"{ax}.set_{side}ticks", f"x{part}", f"categories{part}", slant)
    elif scale.step:
        yield f"{ax}.{side}axis.set_major_locator(MultipleLocator({number(scale.step)}))"
        yield f'{ax}.{side}axis.set_major_formatter("{{x:{"," * scale.grouped}.{scale.decimals}f}}")'
    else:
        yield listed("ticks = {", [f"{quoted(label)}: {literal(at)}" for at, label in scale.ticks], "}")
        yield f"{ax}.set_{side}ticks(list(ticks.values()), list(ticks))"
    ends = (scale.high, scale.low) if downwards else (scale.low, scale.high)
    yield _call(f"{ax}.set_{side}lim", *map(literal, ends))
    if scale.title:
        yield f"{ax}.set_{side}label({quoted(scale.title)})"


def _legend(plan: Plan) -> Lines:
    if not plan.has_legend:
        return
    place = plan.style.legend
    is_outside = place in ("bottom", "right")
    handles = ""
    if plan.y2 and not is_outside:
        yield "handles = ax.get_legend_handles_labels()[0] + ax2.get_legend_handles_labels()[0]"
        handles = "handles=handles"
    yield _call(
        "fig.legend" if is_outside else "ax.legend",
        handles,
        f'loc="{LEGENDS[place].python}"',
        f"bbox_to_anchor=(0.5, {1.08 if plan.form == 'radar' else 1})" * (place == "top"),
        f"ncols={plan.legend_columns}" * (plan.legend_columns > 1),
        "markerscale=0.4" * any(column.sizes for column in plan.columns),
        "frameon=False",
    )


def _pie(plan: Plan) -> Lines:
    """Several series are rings, the first innermost."""
    names = _names(plan)
    yield _strings("categories", plan.categories)
    yield from (_numbers(name, tuple(v or 0 for v in c.values)) for name, c in zip(names, plan.columns, strict=True))
    yield _strings("colors", plan.point_colors)
    if plan.style.value_labels:
        label = f'f"{{name}} ({{value / sum({names[-1]}):.1%}})"'
        yield f"labels = [{label} for name, value in zip(categories, {names[-1]})]"
    yield _figure(plan)
    for name, (inner, outer) in zip(names, plan.rings, strict=True):
        labels = (
            f"labels={'labels' if plan.style.value_labels else 'categories'}" if outer == 1 else f"radius={outer:g}"
        )
        width = f'"width": {outer - inner:.3g}, ' * (inner > 0)
        wedges = f'wedgeprops={{{width}"edgecolor": "white"}}'
        yield _call("ax.pie", name, labels, "colors=colors", "startangle=90", "counterclock=False", wedges)


def _radar(plan: Plan) -> Lines:
    names = _names(plan)
    yield _strings("categories", plan.categories)
    yield from (_numbers(name, column.values) for name, column in zip(names, plan.columns, strict=True))
    yield "angles = np.linspace(0, 2 * np.pi, len(categories) + 1)"
    yield _figure(plan, 'subplot_kw={"projection": "polar"}')
    for name, column in zip(names, plan.columns, strict=True):
        yield _call("ax.plot", "angles", f"{name} + {name}[:1]", f'color="{column.color}"', _label(plan, column))
    yield '\nax.set_theta_zero_location("N")\nax.set_theta_direction(-1)\nax.set_rlabel_position(0)'
    yield "ax.set_xticks(angles[:-1], categories)"
    yield from _scale("ax", "y", plan.radial)
    yield from _legend(plan)


def _candles(plan: Plan) -> Lines:
    yield _strings("categories", plan.categories)
    yield "x = np.arange(len(categories))"
    for name, column in zip(("opening", "high", "low", "close"), plan.columns, strict=True):
        yield _numbers(name, column.values, array=True)
    yield f'colors = np.where(close >= opening, "{RISING}", "{FALLING}")'
    yield _figure(plan)
    yield "ax.vlines(x, low, high, color=colors, linewidth=1)"
    yield "ax.bar(x, close - opening, 0.6, bottom=opening, color=colors, edgecolor=colors)\n"
    yield from _axes(plan)
