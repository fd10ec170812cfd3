"""Writes a plan as a LaTeX document for pgfplots and TikZ."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from chartloom.code.latex_text import PREAMBLE, beyond_pdflatex, to_latex
from chartloom.code.scripts.attributes import DASHES, FONTS, LEGENDS, MARKERS
from chartloom.code.scripts.plan import BACK_TO_FRONT, FALLING, LARGEST_BUBBLE, RISING, Column, Plan
from chartloom.code.scripts.scales import Scale
from chartloom.code.scripts.spelling import hex_color, listed, number

Lines = Iterator[str]

_LETTER = 0.55  # the width of one, in ems


def write(plan: Plan) -> str:
    return document([picture(plan)], [plan])


def document(pictures: Sequence[str], plans: Sequence[Plan]) -> str:
    """Several pictures get a page each."""
    body = "\n\n".join(pictures)
    packages = [
        *[r"\usepgfplotslibrary{dateplot}"] * any(plan.x.kind == "date" for plan in plans),
        *[r"\usepgfplotslibrary{polar}"] * any(plan.form == "radar" for plan in plans),
        *[r"\usepackage{xfp}"] * any(plan.form == "pie" for plan in plans),
        *_stand_ins(beyond_pdflatex(body)),
    ]
    preamble = PREAMBLE.replace("[border", "[tikz, border") if len(pictures) > 1 else PREAMBLE
    return preamble + "\n".join([*packages, "", r"\begin{document}", body, r"\end{document}", ""])


def picture(plan: Plan) -> str:
    style = plan.style
    body = "\n".join({"plot": _plot, "pie": _pie, "radar": _radar, "candles": _candles}[plan.form](plan))
    colors = [rf"\definecolor{{{name}}}{{HTML}}{{{code[1:].upper()}}}" for name, code in _colors(plan).items()]
    font = f"{FONTS[style.generic_font].latex}{_size(style.font_points)}"
    return "\n".join([rf"\begin{{tikzpicture}}[font={font}]", *colors, body, r"\end{tikzpicture}"])


def _stand_ins(signs: Sequence[str]) -> Lines:
    if signs:
        yield "% pdfLaTeX has no glyphs for these, and prints their codes. With LuaLaTeX, load fontspec here instead."
        yield from (rf"\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{[U+{ord(sign):04X}]}}" for sign in signs)


def _size(points: float) -> str:
    return rf"\fontsize{{{points:.3g}}}{{{1.2 * points:.3g}}}\selectfont"


def _colors(plan: Plan) -> dict[str, str]:
    if plan.form == "candles":
        colors = {"rising": RISING, "falling": FALLING}
    else:
        codes = dict.fromkeys(plan.point_colors or [column.color for column in plan.columns])
        colors = {f"color{place}": code for place, code in enumerate(codes, 1)}
    return colors | ({"panel": hex_color(plan.style.panel)} if plan.style.panel and plan.form != "pie" else {})


def _color(plan: Plan, code: str) -> str:
    return next(name for name, own in _colors(plan).items() if own == code)


def _text(text: str) -> str:
    return f"{{{to_latex(text)}}}"


def _begin(environment: str, options: Iterable[str]) -> str:
    return rf"\begin{{{environment}}}[" + "\n" + "".join(f"  {option},\n" for option in options if option) + "]"


def _list(key: str, items: Iterable[str]) -> str:
    """A line's end inside the braces would count as a space in the first or last item."""
    lines = listed(f"  {key}={{", list(items), "}", "  ").lstrip()
    return lines.replace("{\n    ", "{", 1).replace("\n  }", "}") if "\n" in lines else lines


def _plot(plan: Plan) -> Lines:
    """An axis holds one stack and one scale, so further axes are laid over the first."""
    sheets: dict[tuple[bool, str], list[Column]] = {}
    ordered = sorted(plan.columns, key=lambda column: (column.secondary, BACK_TO_FRONT.index(column.mark)))
    for column in ordered:
        first_stack = next((c.mark for c in ordered if c.stacked and c.secondary == column.secondary), "")
        sheets.setdefault((column.secondary, column.mark if column.stacked else first_stack), []).append(column)
    is_in_order = list(sheets.values()) == [list(plan.columns)] and not plan.point_colors
    for place, ((secondary, stack), columns) in enumerate(sheets.items()):
        is_new_scale = place == 0 or (secondary and not list(sheets)[place - 1][0])
        options = _first_axis(plan) if place == 0 else _overlay(plan, plan.scale_of(columns[0]), is_new_scale)
        yield _begin("axis", [*options, *_stacking(plan, stack, columns)])
        if plan.has_legend and place == 0 and not is_in_order:
            for column in plan.columns:
                yield rf"\addlegendimage{{{', '.join(_look(plan, column))}}}"
                yield rf"\addlegendentry{_text(column.name)}"
        for column in columns:
            yield from _plots(plan, column, stack, is_in_order)
        yield r"\end{axis}"


def _stacking(plan: Plan, stack: str, columns: Sequence[Column]) -> Lines:
    side = "x" if plan.horizontal else "y"
    if stack:
        yield f"{side}bar stacked" if stack == "bar" else f"stack plots={side}"
        if any((value or 0) < 0 for column in columns for value in column.values):
            yield f"stack negative={'separate' if stack == 'bar' else 'on previous'}"
    if any(column.mark == "bar" for column in columns):
        yield f"bar width={number(plan.bar_width)}"
    if any(None in column.values for column in columns):
        yield "unbounded coords=jump"


def _frame(plan: Plan) -> str:
    """The plot's own size, which leaves about as much room for the text round it as the other languages do."""
    style, em = plan.style, plan.style.font_points / 72
    down, across = (plan.x, plan.y) if plan.horizontal else (plan.y, plan.x)
    beside = 3.5 + _LETTER * max(len(label) for _, label in down.ticks) + 5 * bool(plan.y2)
    below = 3 + 1.5 * bool(across.title) + 2 * bool(plan.title)
    below += 0.7 * _LETTER * max(len(label) for _, label in across.ticks) * across.slanted
    if plan.has_legend and style.legend == "right":
        beside += 4 + _LETTER * max(len(column.name) for column in plan.columns)
    below += 2 * (plan.has_legend and style.legend in ("top", "bottom"))
    width, height = (max(side - room * em, side / 2) for side, room in zip(style.inches, (beside, below), strict=True))
    return f"width={width:.1f}in, height={height:.1f}in, scale only axis"


def _first_axis(plan: Plan) -> Lines:
    style = plan.style
    across, along = ("y", "x") if plan.horizontal else ("x", "y")
    yield _frame(plan)
    yield from _title(plan)
    yield from _scale(across, plan.x, plan)
    yield from _scale(along, plan.y, plan)
    yield "tick align=outside, tick pos=left, scaled ticks=false"
    if not style.boxed and not plan.y2:
        yield "axis x line*=bottom, axis y line*=left"
    if style.panel:
        yield "axis background/.style={fill=panel}"
    if style.grid != "none":
        which = f"{along}majorgrids" if style.grid == "value" else "grid=major"
        yield f"{which}, grid style={{{'white' if style.panel else 'black!13'}}}"
    yield from _legend(plan)


def _overlay(plan: Plan, scale: Scale, is_labelled: bool) -> Lines:
    across, along = ("y", "x") if plan.horizontal else ("x", "y")
    yield _frame(plan)
    yield f"{_range(across, plan.x, plan)}, hide {across} axis"
    if is_labelled:
        yield from _scale(along, scale, plan)
        yield f"axis {along} line*={'top' if plan.horizontal else 'right'}, tick align=outside, scaled ticks=false"
    else:
        yield f"{_range(along, scale, plan)}, hide {along} axis"


def _title(plan: Plan) -> Lines:
    if not plan.title:
        return
    style = plan.style
    rows = -(-len(plan.columns) // plan.legend_columns) * (plan.has_legend and style.legend == "top")
    lift = 1.4 * rows + 3 * (plan.horizontal and bool(plan.y2)) + 1.5 * (plan.form == "radar")
    options = [
        f"font={FONTS[style.generic_font].latex}{_size(1.2 * style.font_points)}",
        "at={(0,1)}, anchor=south west" * style.title_left,
        f"align={'left' if style.title_left else 'center'}" * ("\n" in plan.title),
        f"yshift={lift:g}em" * bool(lift),
    ]
    yield f"title={_text(plan.title)}"
    yield f"title style={{{', '.join(filter(None, options))}}}"


def _range(side: str, scale: Scale, plan: Plan) -> str:
    kind = {"log": f"{side}mode=log, log origin=infty, ", "date": f"date coordinates in={side}, "}.get(scale.kind, "")
    downwards = ", y dir=reverse" * (side == "y" and scale.kind == "category")
    return f"{kind}{side}min={scale.literal(scale.low)}, {side}max={scale.literal(scale.high)}{downwards}"


def _format(decimals: int, is_grouped: bool) -> str:
    digits = f"fixed, precision={decimals}" + ", zerofill" * bool(decimals)
    return f"/pgf/number format/.cd, {digits}, assume math mode" + ", 1000 sep={}" * (not is_grouped) + ", /tikz/.cd"


def _scale(side: str, scale: Scale, plan: Plan) -> Lines:
    if scale.title:
        yield f"{side}label={_text(scale.title)}"
    yield _range(side, scale, plan)
    if scale.step:
        yield f"{side}tick distance={number(scale.step)}"
        yield f"{side}ticklabel style={{{_format(scale.decimals, scale.grouped)}}}"
        return
    places = [scale.literal(at) for at, _ in scale.ticks]
    is_run = scale.kind == "category" and len(places) > 3
    yield _list(f"{side}tick", [*places[:2], "...", places[-1]] if is_run else places)
    yield _list(f"{side}ticklabels", (_text(label) for _, label in scale.ticks))
    if scale.slanted:
        yield "xticklabel style={rotate=45, anchor=north east, inner sep=1pt}"
    elif side == "x" and scale.kind == "category":
        yield "typeset ticklabels with strut"


def _legend(plan: Plan) -> Lines:
    if not plan.has_legend or plan.form == "candles":
        return
    place, is_round = plan.style.legend, plan.form == "radar"
    at = {
        "top": f"{{(0.5,{1.08 if is_round else 1.01})}}" + ", yshift=3em" * (plan.horizontal and bool(plan.y2)),
        "bottom": "{(0.5,-0.1)}"
        if is_round
        else "{(xticklabel cs:0.5)}" + ", yshift=-1.6em" * bool((plan.y if plan.horizontal else plan.x).title),
        "right": f"{{({1.3 if is_round else 1.02},0.5)}}" + ", xshift=5em" * (bool(plan.y2) and not plan.horizontal),
    }.get(place, f"{{({LEGENDS[place].r.replace(' ', '')})}}")
    yield f"legend style={{at={at}, anchor={LEGENDS[place].latex}, draw=none, fill=none}}"
    yield "legend cell align=left, legend style={/tikz/every odd column/.append style={column sep=3pt}}"
    if plan.legend_columns > 1:
        yield f"legend columns={plan.legend_columns}"
        yield "legend style={/tikz/every even column/.append style={column sep=1em}}"


def _look(plan: Plan, column: Column, color: str = "") -> Lines:
    color, look = _color(plan, color or (plan.point_colors or [column.color])[0]), column.look
    if column.mark in ("bar", "area"):
        yield f"fill={color}, draw={'white' if plan.bars_touch and column.mark == 'bar' else 'none'}"
        yield from ["area legend"] * plan.has_legend
    else:
        yield f"color={color}"
    if plan.opacity(column) < 1:
        yield f"fill opacity={plan.opacity(column):g}" + ", draw opacity=0" * bool(column.sizes)
    if column.mark == "line":
        yield f"line width={plan.style.line_points:g}pt"
        yield from [DASHES[look.dash].latex] * (look.dash != "solid")
        yield from ["line legend"] * any(other.mark == "bar" and other.stacked for other in plan.columns)
    if column.mark == "scatter":
        yield "only marks" + ", mark size=2.4pt" * (not column.sizes)
    if look.marker != "none":
        yield f"mark={MARKERS[look.marker].latex}"
        yield from ["mark options={solid, thin}, mark size=2.4pt"] * (column.mark == "line")


def _plots(plan: Plan, column: Column, stack: str, has_entry: bool) -> Lines:
    side = "x" if plan.horizontal else "y"
    options = []
    if stack and not column.stacked:
        options.append("stack plots=false" + ", sharp plot" * (stack == "bar" and column.mark in ("line", "area")))
    if column.mark == "bar":
        options += [f"/pgfplots/{side}bar"] * (not column.stacked)  # TikZ's own would not shift labels and error bars
        options += [f"bar shift={number(column.offset)}"] * (bool(column.offset) or not column.stacked)
    if column.look.step:
        options.append("const plot mark right" if plan.horizontal else "const plot")
    extras = list(_labels(plan, column))
    if column.sizes:
        extras.append(r"scatter, scatter/use mapped color={}, point meta=explicit")
        radius = rf"{LARGEST_BUBBLE / 2:g} * sqrt(meta / {number(plan.largest_size)})"
        extras.append(rf"visualization depends on={{{radius} \as \radius}}")
        extras.append(r"scatter/@pre marker code/.append style={/tikz/mark size=\radius}")
    if column.errors:
        extras.append(f"error bars/{side} dir=both, error bars/{side} explicit")
        extras.append("error bars/error bar style={black, solid, thin}")
    everywhere = range(len(column.values))
    groups = {code: [at for at in everywhere if plan.point_colors[at] == code] for code in plan.point_colors}
    for code, indices in (groups or {"": list(everywhere)}).items():
        own = [*options, *_look(plan, column, code), *extras, *["forget plot"] * (plan.has_legend and not has_entry)]
        yield _addplot(own, list(_coordinates(plan, column, indices)), _closing(plan, column))
    if plan.has_legend and has_entry:
        yield rf"\addlegendentry{_text(column.name)}"


def _addplot(options: Sequence[str], points: Sequence[str], closing: str = "") -> str:
    start, _, last = listed(r"\addplot[", options, "]", "  ").rpartition("\n")
    return f"{start}\n" * bool(start) + listed(f"{last} coordinates {{", points, f"}}{closing};", "  ", " ")


def _closing(plan: Plan, column: Column) -> str:
    if column.mark != "area":
        return ""
    if not plan.horizontal or column.stacked:
        return r" \closedcycle"
    places, floor = column.positions or plan.positions, number(plan.scale_of(column).floor)
    return f" -- ({floor},{plan.x.literal(places[-1])}) -- ({floor},{plan.x.literal(places[0])}) -- cycle"


def _labels(plan: Plan, column: Column) -> Lines:
    if not plan.style.value_labels or column.mark == "area" or column.sizes:
        return
    is_inside = column.stacked and column.mark == "bar"
    font = f"font={FONTS[plan.style.generic_font].latex}{_size(0.83 * plan.style.font_points)}"
    color = plan.stack_label_color if is_inside else "black"
    yield "nodes near coords" + f", point meta=raw{'x' if plan.horizontal else 'y'}" * (not column.stacked or is_inside)
    if plan.horizontal and column.mark == "bar" and not is_inside:
        yield "nodes near coords align=horizontal"
    yield f"nodes near coords style={{text={color}, {font},\n    {_format(plan.label_decimals(column), True)}}}"


def _coordinates(plan: Plan, column: Column, indices: Iterable[int]) -> Lines:
    def pair(place: str, value: str) -> str:
        return f"({value},{place})" if plan.horizontal else f"({place},{value})"

    for index in indices:
        value = column.values[index]
        if value is None and column.mark != "line":
            continue
        point = pair(plan.x.literal((column.positions or plan.positions)[index]), number(value))
        if column.errors and value is not None:
            below, above = (pair("0", number(reach)) for reach in column.errors[index])
            point += f" +- {below}" if below == above else f" -= {below} += {above}"
        yield point + (f" [{number(column.sizes[index])}]" if column.sizes else "")


def _pie(plan: Plan) -> Lines:
    """In plain TikZ, with fpeval for the sums, since TeX's own numbers end at 16,383."""
    style = plan.style
    radius = 0.33 * min(style.inches)
    yield rf"\def\radius{{{radius:.2f}in}}"
    for column, (inner, outer) in zip(plan.columns, plan.rings, strict=True):
        values = [number(value or 0) for value in column.values]
        slices = zip(values, plan.point_colors, plan.categories, strict=True)
        outside = rf"{outer:g}*\radius".removeprefix("1*")
        inside = rf"(\stop:{inner:g}*\radius) arc (\stop:\start:{inner:g}*\radius)" if inner else "(0,0)"
        yield listed(r"\def\total{\fpeval{", values, "}}", "  ", " + ")
        yield r"\def\start{90}"
        yield r"\foreach \amount/\shade/\name in {%"
        yield ",\n".join(f"  {value}/{_color(plan, code)}/{_text(name)}" for value, code, name in slices) + "%"
        yield "} {"
        yield r"  \edef\stop{\fpeval{round(\start - 360 * \amount / \total, 3)}}"
        yield rf"  \filldraw[fill=\shade, draw=white] (\start:{outside}) arc (\start:\stop:{outside})"
        yield f"    -- {inside} -- cycle;"
        if outer == 1:
            share = r" (\pgfmathprintnumber[fixed, precision=1, zerofill, assume math mode]{\share}\%)"
            yield from [r"  \edef\share{\fpeval{round(100 * \amount / \total, 1)}}"] * style.value_labels
            yield r"  \pgfmathsetmacro\middle{(\start + \stop) / 2}"
            yield r"  \pgfmathsetmacro\side{\middle > -90 ? 180 : 0}"
            yield rf"  \node[anchor=\side] at (\middle:1.1*\radius) {{\name{{}}{share * style.value_labels}}};"
        yield r"  \xdef\start{\stop}"
        yield "}"
    if plan.title:
        font = f"font={FONTS[style.generic_font].latex}{_size(1.2 * style.font_points)}"
        yield rf"\node[above, align=center, {font}] at (0,1.25*\radius) {_text(plan.title)};"


def _radar(plan: Plan) -> Lines:
    angles = [f"{360 * place / len(plan.categories):.5g}" for place in plan.positions]
    side = f"{0.7 * min(plan.style.inches):.1f}in"
    yield _begin(
        "polaraxis",
        [
            f"width={side}, height={side}, scale only axis",
            *_title(plan),
            _list("xtick", (f"{(90 - float(angle)) % 360:.5g}" for angle in angles)),
            _list("xticklabels", map(_text, plan.categories)),
            *_scale("y", plan.radial, plan),
            "scaled ticks=false",
            *_legend(plan),
        ],
    )
    for column in plan.columns:
        spokes = zip(angles, column.values, strict=True)
        points = [f"({(90 - float(angle)) % 360:.5g},{number(value)})" for angle, value in spokes if value is not None]
        yield _addplot(list(_look(plan, column)), points, " -- cycle")
        yield from [rf"\addlegendentry{_text(column.name)}"] * plan.has_legend
    yield r"\end{polaraxis}"


def _candles(plan: Plan) -> Lines:
    yield r"\newcommand\candle[6]{% position, open, high, low, close, colour"
    yield r"  \draw[#6] (#1,#3) -- (#1,#4);"
    yield r"  \filldraw[#6] ({#1-0.3},#2) rectangle ({#1+0.3},#5);}"
    yield _begin("axis", _first_axis(plan))
    for place, prices in enumerate(zip(*(column.values for column in plan.columns), strict=True)):
        color = "rising" if prices[3] >= prices[0] else "falling"
        yield r"\candle" + "".join(f"{{{each}}}" for each in (place, *map(number, prices), color))
    yield r"\end{axis}"
