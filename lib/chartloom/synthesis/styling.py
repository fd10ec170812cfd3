"""Picks a look from a theme, as an author would: what does not fit is turned, thinned out or left off."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from random import Random

from chartloom.chart import Chart
from chartloom.chart.numbers import format_number
from chartloom.chart.style import ABBREVIATIONS, Feature, Marker, Style
from chartloom.synthesis.catalog import Subtype, Theme, data_file, fonts
from chartloom.synthesis.draft import Draft
from chartloom.synthesis.wording import AXIS_KINDS

_ALWAYS_PRINTED = ("pie", "funnel", "gauge", "treemap", "sunburst", "sankey")
_UNNAMED_SERIES = ("stock", "box", "heatmap", "sunburst", "sankey")
_BESIDE_PLOT = 130  # pixels that the value axis and the margins take
_AROUND_PLOT = 170  # and that the heading, the legend and the foot do
_WIDE_LETTER = 0.62  # ems, for a font that is not known
_MARKERS: list[Marker] = ["none", "none", "none", "circle", "circle", "ring", "square", "diamond"]


def styled(rng: Random, draft: Draft, subtype: Subtype, theme: Theme, missing: Sequence[str]) -> tuple[Chart, Style]:
    chart = draft.chart
    is_wide = (chart.kind in AXIS_KINDS and "polar" not in subtype.features) or chart.kind in ("heatmap", "sankey")
    width, height = rng.choice(data_file("themes")["sizes" if is_wide else "square_sizes"])
    font, size = rng.choice(theme.fonts), rng.choice([12, 12, 13, 14] if width < 800 else [13, 14, 14, 15, 16])
    count = len(chart.series[0].points)
    if chart.horizontal:
        rows = count * (1 if subtype.stacked or chart.kind != "bar" else len(chart.series))
        height = max(height, 20 * ceil((_AROUND_PLOT + rows * size * 1.8) / 20))
    palette = list(rng.choice(theme.palettes))
    if rng.random() < 0.3:
        palette[:4] = rng.sample(palette[:4], 4)
    features: set[Feature] = set(subtype.features)
    if theme.rounded and chart.kind == "bar" and subtype.values in ("any", "rate") and rng.random() < 0.7:
        features.add("rounded")
    marker = rng.choice(_MARKERS) if count <= 24 else "none"
    is_dotted = chart.kind in ("scatter", "bubble") or count == 2 or subtype.errors
    ground, ink, muted, grid = theme.colors
    style = Style(
        width=width,
        height=height,
        font=fonts()[font].generic if font in missing else font,
        generic_font=fonts()[font].generic,
        letter_width=_WIDE_LETTER if font in missing else fonts()[font].letter_width,
        font_size=size,
        title_size=size + rng.choice([3, 4, 6, 6, 8]),
        title_bold=rng.random() < 0.75,
        title_left=rng.random() < theme.left,
        background=ground,
        panel=theme.panel,
        ink=ink,
        muted_ink=muted,
        grid_color=grid,
        palette=tuple(palette),
        grid=rng.choice(theme.grids),
        framed=rng.random() < theme.framed,
        boxed=theme.boxed,
        abbreviation=draft.quantity.abbreviation,
        marker="circle" if is_dotted and marker == "none" else "none" if chart.kind == "area" else marker,
        marker_size=rng.randint(8, 12) if chart.kind == "scatter" else rng.randint(6, 9),
        line_width=rng.choice([2, 2, 3] if count <= 24 else [1.5, 2]),
        bar_gap=rng.choice([0.2, 0.3, 0.3, 0.4, 0.5]),
        features=frozenset(features),
        accent=rng.randrange(count),
    )
    if "shaded span" in features:
        start, points = rng.randint(1, count - 6), chart.series[0].points
        ends = points[start].x, points[start + rng.randint(2, 4)].x
        style = replace(style, span=(*ends, rng.choice(data_file("wording")["spans"])))
    style = _with_legend(rng, chart, style, theme)
    style = _with_value_labels(rng, chart, _with_categories(rng, draft, style), subtype, theme)
    series = (
        replace(
            one,
            color=None if one.mark in ("pie", "funnel", "treemap", *_UNNAMED_SERIES[:3]) else palette[index],
            points=tuple(replace(point, printed=style.value_labels) for point in one.points),
        )
        for index, one in enumerate(chart.series)
    )
    return replace(chart, series=tuple(series)), style


def _with_legend(rng: Random, chart: Chart, style: Style, theme: Theme) -> Style:
    names = [series.name for series in chart.series if series.name and chart.kind not in _UNNAMED_SERIES]
    if chart.kind == "pie" and rng.random() < 0.5:
        names = [point.x for point in chart.series[0].points]
    if not names or "end labels" in style.features:
        return style
    place = rng.choice(theme.legends)
    if place == "right" and (chart.y2_axis or style.width_of(max(names, key=len)) > style.width / 5):
        place = "bottom"
    is_too_long = sum(style.width_of(name) + 36 for name in names) > style.width - 50
    return replace(style, legend="right" if is_too_long else place)


def _plot_width(chart: Chart, style: Style) -> float:
    names = [series.name for series in chart.series]
    is_beside = style.legend == "right" or "end labels" in style.features or chart.kind == "heatmap"
    beside = style.width_of(max(names, key=len)) + 45 if is_beside else 60 if chart.y2_axis else 0
    return style.width - _BESIDE_PLOT - beside


def _with_categories(rng: Random, draft: Draft, style: Style) -> Style:
    chart = draft.chart
    if chart.horizontal or chart.x_axis.scale != "category" or chart.kind not in (*AXIS_KINDS, "heatmap"):
        return style
    labels = [point.x for point in chart.series[0].points]
    room = _plot_width(chart, style) / len(labels)
    needed = 1.08 * max(map(style.width_of, labels)) + 6
    if needed <= room:
        return style
    if draft.is_sequence and not (room > 2 * style.font_size and rng.random() < 0.4):
        steps = (
            (1, 2, 3, 4, 6, 12) if draft.x_name == "Month" else (2, 4, 8) if draft.x_name == "Quarter" else (2, 3, 5)
        )
        return replace(style, label_every=next((step for step in steps if step * room > needed + 8), 10))
    return replace(style, label_angle=rng.choice([30, 45, 45]) if room > 2.8 * style.font_size else 45)


def _with_value_labels(rng: Random, chart: Chart, style: Style, subtype: Subtype, theme: Theme) -> Style:
    if chart.kind in _ALWAYS_PRINTED or subtype.features & {"track", "waterfall"}:
        return replace(style, value_labels=True)
    if chart.kind == "heatmap":
        return replace(style, value_labels=subtype.name != "time heatmap")
    if not _values_fit(chart, style, subtype) or rng.random() > theme.printed:
        return style
    if chart.kind == "bar" and not style.framed and "mean" not in style.features and rng.random() < 0.45:
        is_bare = not style.abbreviation and not style.panel
        return replace(style, value_labels=True, value_axis=not is_bare, grid="none" if is_bare else style.grid)
    return replace(style, value_labels=True)


def _values_fit(chart: Chart, style: Style, subtype: Subtype) -> bool:
    is_busy = subtype.errors or style.features & {"polar", "peaks", "mean", "shaded span", "end labels", "step"}
    if is_busy or not (chart.kind == "bar" or (chart.kind == "line" and len(chart.series) == 1)):
        return False
    values = [[point.y for point in series.points] for series in chart.series]
    texts = (format_number(value / ABBREVIATIONS[style.abbreviation]) for row in values for value in row)
    wide, high = style.width_of(max(texts, key=len) + style.abbreviation + "%") * 1.1, style.font_size * 1.1
    along, across = (_plot_width(chart, style), style.height - _AROUND_PLOT - 2 * style.label_angle)
    if chart.horizontal:
        along, across, wide, high = style.height - _AROUND_PLOT, along - 90, high, wide
    room = along / len(values[0])
    if subtype.stacked:
        thinnest = min(map(min, values)) / max(map(sum, zip(*values, strict=True))) * across * 0.85
        return wide < room * (1 - style.bar_gap) and high < thinnest
    return wide < (room if len(values) == 1 else room * (1 - style.bar_gap) / len(values))
