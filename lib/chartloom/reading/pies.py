"""Reads a pie or doughnut: names from its legend or labels, and values printed or else measured."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from math import dist, pi, tau
from statistics import median

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.dates import position_of
from chartloom.chart.numbers import Number, parse_number, round_to
from chartloom.reading.doubts import GRAVE, REAL, Doubt, quoted
from chartloom.reading.grouping import cheapest_pairs
from chartloom.reading.layout.legends import Legend
from chartloom.reading.looks import MATCH
from chartloom.reading.marks.slices import Pie, Slice
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.naming import text_blocks
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Line, Scene, Shape, Text

_FIGURE = re.compile(r"\(?[$€£¥]?\d(?:[\d.,]| (?=\d{3}\b))*(?: ?%|[kKMB]\b| ?bn\b)?\)?")
_LABEL_REACH = 0.75  # radii beyond the rim


def read_pie(scene: Scene, pie: Pie, legends: Sequence[Legend], taken: Collection[Text | Shape]) -> Reading | None:
    pixel = scene.pixel
    centre = Box.at(*pie.centre)
    texts = [
        t for t in scene.texts if t not in taken and t.box.distance(centre) <= (1 + _LABEL_REACH) * pie.radius + t.size
    ]
    em = median(text.size for text in texts) if texts else pie.radius / 8
    leaders = [
        s
        for s in scene.shapes
        if isinstance(s, Line) and s.box.distance(centre) < 1.2 * pie.radius and s.box.width < pie.radius
    ]
    error = 100 * max(1.5 * pixel, 0.002 * em) / (tau * pie.radius)
    data = [
        Datum(piece.middle, piece.share, piece.shape.box, measured=100 * piece.share, error=error)
        for piece in pie.slices
    ]

    legend = _name_from_legend(pie, data, legends)
    figures = _adopt_figures(pie, data, texts, leaders, legend)
    words = list(figures)
    if legend is None:
        words += _name_from_labels(pie, data, texts, leaders, figures)
    if sum(bool(datum.x or datum.printed) for datum in data) < 2:
        return None  # a logo or an ornament

    doubts = []
    if unnamed := [datum for datum in data if not datum.x]:
        doubts.append(Doubt(GRAVE, f"{len(unnamed)} of {len(data)} slices have no name"))
    if legend and (absent := [e.name for e in legend.entries if all(not e.name.startswith(d.x or "\0") for d in data)]):
        doubts.append(Doubt(REAL, f"no slice was found for the legend entry {quoted(absent)}"))
    if pie.closure < 0.985 or any(
        piece.unseen and not datum.printed for piece, datum in zip(pie.slices, data, strict=True)
    ):
        doubts.append(Doubt(GRAVE, "the slices do not close the circle"))
    if loose := [
        t.content
        for t in texts
        if t not in words
        and "%" in t.content
        and t.box.distance(centre) < 1.3 * pie.radius
        and _FIGURE.search(t.content)
        and t.box.distance(centre) > pie.hole * pie.radius * 0.5
    ]:
        doubts.append(Doubt(REAL, f"the label {quoted(loose)} fits no slice"))
    if len({datum.x for datum in data}) < len(data) - len(unnamed):
        doubts.append(Doubt(REAL, "two slices have the same name"))
    points = tuple(
        Point(
            d.x or "",
            d.printed.value if d.printed else round_to(d.measured, d.error),
            position_of(d.x or ""),
            printed=d.printed is not None,
            at=pie.spot(piece),
        )
        for d, piece in zip(data, pie.slices, strict=True)
    )
    unit = next((datum.printed.unit for datum in data if datum.printed), "%")
    chart = Chart((Series("", "pie", points),), y_axis=Axis(unit=unit), hole=round(pie.hole, 2))
    box = Box.around([pie.box, *(text.box for text in words), *([legend.box] if legend else [])])
    parts = {*words, *leaders, *(shape for shape in scene.shapes if pie.box.grown(em).contains(shape.box))}
    return Reading("pie", pie.box, box, em, pixel, chart, [Trace("pie", pie.slices[0].look, data)], doubts, parts)


def _name_from_legend(pie: Pie, data: Sequence[Datum], legends: Sequence[Legend]) -> Legend | None:
    for legend in legends:
        costs = [
            (piece.look.distance(entry.look) + 1e-3 * abs(i - j), i, j)
            for i, piece in enumerate(pie.slices)
            for j, entry in enumerate(legend.entries)
        ]
        pairs = cheapest_pairs(cost for cost in costs if cost[0] <= MATCH)
        if len(pairs) >= max(2, 0.6 * len(data)):
            for i, j in pairs:
                data[i].x = legend.entries[j].name
            return legend
    return None


def _distance(pie: Pie, piece: Slice, box: Box, leaders: Sequence[Line]) -> float:
    """How badly a label sits for a slice, in radii."""
    x, _y = pie.centre
    inside = dist(box.center, pie.centre) < pie.radius
    spot = box.center if inside else (min(max(x, box.left), box.right), box.mid(1))
    for leader in leaders if not inside else ():
        near, far = sorted((leader.points[0], leader.points[-1]), key=lambda end: dist(end, pie.centre))
        if (
            box.distance(Box.at(*far)) < min(box.height, 0.15 * pie.radius)
            and dist(near, pie.centre) < 1.1 * pie.radius
        ):
            spot = tuple(near)
    turn = abs((pie.angle_of(*spot) - piece.middle + pi) % tau - pi)
    return 1.5 * max(turn - piece.sweep / 2, 0) + 0.25 * turn + max(dist(spot, pie.centre) / pie.radius - 1.1, 0)


def _figures_in(text: Text) -> Iterator[tuple[Number, str]]:
    """Each number that may be the slice's value, with the words that are left without it."""
    content = text.content
    for match in _FIGURE.finditer(content):
        start, end = match.span()
        if (re.search(r"\d[-–]$", content[:start]) and not match[0].endswith("%")) or re.match(r"[-–+]", content[end:]):
            continue  # part of a range, such as 18-24
        # OCR can lose the space between a name that ends in digits and its share.
        runs_on = text.confidence < 1 and match[0].endswith("%")
        for first in range(start, end - 1 if runs_on else start + 1):
            if (
                (number := parse_number(content[first:end].strip("().,")))
                and number.value > 0
                and (first == start or content[first] in "123456789")
            ):
                yield number, _bare(content[:first] + content[end:])


def _adopt_figures(
    pie: Pie, data: Sequence[Datum], texts: Sequence[Text], leaders: Sequence[Line], legend: Legend | None
) -> dict[Text, str]:
    """Returns the labels that were used, each with its other words.

    Printed figures must be in proportion to the slices. Amounts are preferred to percentages."""
    figures = [(text, *figure) for text in [*texts, *(legend.texts if legend else ())] for figure in _figures_in(text)][
        :200
    ]

    def cost(i: int, text: Text) -> float:
        if legend and text in legend.texts:
            return 0.5 if text.content in (data[i].x or "") else 9
        return _distance(pie, pie.slices[i], text.box, leaders)

    near = [
        (c, i, j)
        for i in range(len(data))
        for j, (text, _, _) in enumerate(figures)
        if (c := cost(i, text) - 0.1 * (figures[j][1].unit == "%")) < 1.2
    ]
    totals = {100.0} | {
        figures[j][1].value / pie.slices[i].share for _, i, j in sorted(near)[:20] if pie.slices[i].share > 0.1
    }

    def matches(total: float) -> list[tuple[int, int]]:
        def fits(number: Number, datum: Datum) -> bool:
            return abs(number.value - datum.end * total) <= (3 * datum.error + 0.3) * total / 100 + number.step

        return cheapest_pairs((c, i, j) for c, i, j in near if fits(figures[j][1], data[i]))

    options = {total: matches(total) for total in totals}
    total = max(
        options,
        key=lambda total: (
            len(options[total])
            + (
                0.6
                if all(figures[j][1].unit != "%" for _, j in options[total])
                and not 90 < total < 110
                and len(options[total]) > 2
                else 0.5 * (total == 100)
            )
        ),
    )
    if len(options[total]) < (1 if total == 100 else max(2, 0.6 * len(data))):
        return {}
    for datum in data:
        datum.measured, datum.error = datum.end * total, datum.error * total / 100
    for i, j in options[total]:
        text, number, rest = figures[j]
        data[i].printed, data[i].label = number, text
        # Shares that were rounded, or that sum to 99, are drawn a little off their labels.
        data[i].error = max(data[i].error, abs(number.value - data[i].measured) / 2.9)
        if data[i].x and legend and text in legend.texts:
            data[i].x = (data[i].x or "").replace(text.content, rest).strip() or data[i].x
    return {figures[j][0]: figures[j][2] for _, j in options[total]}


def _bare(label: str) -> str:
    return re.sub(r"\(?\d[\d.,]* ?%\)?$|\(\)", "", label.strip()).strip(" ,:;–-•·●")


def _name_from_labels(
    pie: Pie, data: Sequence[Datum], texts: Sequence[Text], leaders: Sequence[Line], figures: dict[Text, str]
) -> list[Text]:
    owners = {datum.label: i for i, datum in enumerate(data) if datum.label}
    blocks = [part for block in text_blocks(texts, ragged=True) for part in _one_figure_each(block, owners)]
    names = [" ".join(filter(None, (figures.get(text, _bare(text.content)) for text in block))) for block in blocks]
    costs = [
        (cost, i, j)
        for j, block in enumerate(blocks)
        for i, piece in enumerate(pie.slices)
        if names[j]
        and all(owners.get(text, i) == i for text in block)
        and (
            cost := _distance(pie, piece, Box.around(text.box for text in block), leaders)
            - 2 * any(text in owners for text in block)
            + (len(names[j]) > 40)
        )
        < 1.0
    ]
    pairs = cheapest_pairs(costs)
    for i, j in pairs:
        data[i].x = names[j]
    return [text for _, j in pairs for text in blocks[j]]


def _one_figure_each(block: list[Text], owners: Collection[Text]) -> list[list[Text]]:
    """The labels of thin slices are stacked as closely as the lines of one."""
    if sum(text in owners for text in block) < 2:
        return [block]
    leading = block[0] in owners and block[-1] not in owners
    parts: list[list[Text]] = [[]]
    for text in block:
        if leading and text in owners and parts[-1]:
            parts.append([])
        parts[-1].append(text)
        if not leading and text in owners:
            parts.append([])
    return [part for part in parts if part]
