"""Title, subtitle, note and axis titles. Somewhere among them, a chart always says what is measured and in what."""

from __future__ import annotations

from dataclasses import replace
from random import Random
from string import Template

from chartloom.chart import Axis, Chart
from chartloom.chart.style import Style
from chartloom.synthesis.catalog import Theme, Topic, data_file
from chartloom.synthesis.crosstabs import in_sentence
from chartloom.synthesis.draft import Draft
from chartloom.synthesis.quantities import Quantity

AXIS_KINDS = ("bar", "line", "area", "scatter", "bubble", "histogram", "combo", "box", "stock")
_CLEAR_CHANGE = 1.2  # the ratio from which a title may speak of a rise or a fall
_BOLD_WIDTH = 1.12


def worded(rng: Random, draft: Draft, style: Style, theme: Theme, topic: Topic) -> tuple[Chart, Style]:
    chart, shown = draft.chart, draft.quantity
    has_axes = chart.kind in AXIS_KINDS and "polar" not in style.features
    is_paired = draft.second is not None
    room = (style.width if chart.horizontal else style.height - 190) * 0.9
    is_titled = has_axes and style.value_axis and (is_paired or rng.random() < 0.45 + 0.5 * theme.framed)
    is_titled = is_titled and (is_paired or style.width_of(shown.label) < room)
    y_axis = _value_axis(rng, chart.y_axis, shown, is_titled)
    if chart.kind in ("heatmap", "radar"):  # they print bare numbers
        y_axis = replace(y_axis, unit="")
    y2_axis = chart.y2_axis and draft.second and _value_axis(rng, chart.y2_axis, draft.second, True)
    is_numeric = chart.x_axis.scale != "category" or chart.kind == "histogram"
    is_named = is_numeric or (is_titled and not chart.horizontal and rng.random() < 0.15 + 0.6 * theme.framed)
    x_axis = replace(chart.x_axis, title=draft.x_name if is_named else "")

    title = _title(rng, draft, style) if not is_titled or rng.random() < 0.93 else ""
    subtitle = ""
    if not is_titled and (shown.unit != y_axis.unit or (has_axes and rng.random() < 0.4)):
        scope = [part for part in (draft.where, draft.when) if part and part not in title]
        subtitle = ", ".join([shown.label, *scope])
        if shown.unit and shown.name.lower() in title.lower() and rng.random() < 0.6:
            unit = "Percent" if shown.unit == "%" else shown.unit if "=" in shown.unit else f"In {shown.unit}"
            subtitle = ", ".join([unit[0].upper() + unit[1:], *scope])
    elif title and draft.where and draft.where not in title and chart.kind != "gauge" and rng.random() < 0.5:
        subtitle = draft.where
    note = Template(rng.choice(data_file("wording")["notes"])).substitute(topic=topic.name, year=draft.when[-4:])
    chart = replace(chart, title=title, x_axis=x_axis, y_axis=y_axis, y2_axis=y2_axis or None)
    return chart, replace(style, subtitle=subtitle, note=note if rng.random() < theme.note else "")


def _value_axis(rng: Random, axis: Axis, shown: Quantity, is_titled: bool) -> Axis:
    symbol = shown.symbol if not is_titled or rng.random() < 0.5 else ""
    return replace(axis, unit=symbol, title="" if not is_titled else shown.name if symbol else shown.label)


def _title(rng: Random, draft: Draft, style: Style) -> str:
    fields = {key: value for key, value in _fields(rng, draft).items() if value}
    if "highlight" in style.features and style.accent:
        fields.pop("leader", None)
    templates = (Template(text) for text in data_file("wording")["titles"])
    titles = [one.substitute(fields) for one in templates if set(one.get_identifiers()) <= set(fields)]
    room = (style.width - 50) * style.font_size / style.title_size / _BOLD_WIDTH
    fitting = [title for title in titles if style.width_of(title) < room] or [draft.quantity.name]
    return rng.choice(fitting)


def _fields(rng: Random, draft: Draft) -> dict[str, str]:
    chart, what = draft.chart, draft.quantity.name
    if draft.second and chart.kind == "histogram":
        what = f"Distribution of {in_sentence(draft.second.name)}"
    elif draft.second:
        what += f" {'and' if chart.y2_axis else rng.choice(['vs', 'and'])} {in_sentence(draft.second.name)}"
    fields = {"What": what, "what": in_sentence(what), "where": draft.where, "when": draft.when}
    fields |= {"by": draft.by.lower(), "number": str(rng.randint(1, 12))}
    is_time = draft.is_sequence and chart.kind != "histogram"
    fields |= {"period": draft.when * is_time, "year": draft.when * draft.when.isdigit()}
    first, *others = chart.series
    values = [point.y for point in first.points]
    is_plain = not others and not draft.second and min(values) > 0 and chart.kind in ("bar", "line", "area")
    if is_plain and draft.is_sequence and max(values[-1] / values[0], values[0] / values[-1]) > _CLEAR_CHANGE:
        fields |= {"Moved": "A rise" if values[-1] > values[0] else "A fall", "start": first.points[0].x}
    elif is_plain and draft.x_name and not draft.is_sequence and values.count(max(values)) == 1:
        fields["leader"] = first.points[values.index(max(values))].x
    return fields
