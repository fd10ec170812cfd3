"""Each cell's value: its colour on the bar, and the number printed in it where the two agree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from chartloom.chart.numbers import Number, format_number, parse_number, round_to
from chartloom.reading.doubts import GRAVE, REAL, Doubt, quoted
from chartloom.reading.geometry import Floats
from chartloom.reading.heat_maps.cells import ON_BAR, Grid
from chartloom.reading.heat_maps.color_bars import ColorBar
from chartloom.reading.marks.traces import Datum
from chartloom.reading.raster import Raster, apart
from chartloom.reading.values import AGREEMENT
from chartloom.scene import Box, Text

Cell = tuple[int, int]  # row and column
_COARSEST = 0.01  # of the largest value
_MOST_UNLABELLED = 1.25  # tick spacings at an end of the bar
_MOST_MENDED = 0.15  # of the printed values
_NATURAL_ENDS = (0, 1, -1, 100)  # which many cells may reach without being cut off


def figures_in(grid: Grid, texts: Sequence[Text]) -> dict[Cell, list[Text]]:
    figures = defaultdict(list)
    for text in texts:
        if grid.box.holds(*text.box.center):
            figures[grid.slot(text.box.mid(1), 1), grid.slot(text.box.mid(0), 0)].append(text)
    return figures


def _datum(grid: Grid, cell: Cell) -> Datum:
    x, y = (grid.box.low(dim) + (cell[1 - dim] + 0.5) * grid.pitch(dim) for dim in (0, 1))
    return Datum(x, y, Box.at(x, y).grown(grid.pitch(0) / 2, grid.pitch(1) / 2))


def printed_values(grid: Grid, figures: dict[Cell, list[Text]]) -> dict[Cell, Datum]:
    data = {}
    for cell, texts in figures.items():
        if number := next(filter(None, (parse_number(text.content) for text in texts)), None):
            data[cell] = datum = _datum(grid, cell)
            datum.printed, datum.measured = number, number.value
    return data


def colored_values(
    grid: Grid, figures: dict[Cell, list[Text]], raster: Raster, bar: ColorBar, paper: Floats
) -> tuple[dict[Cell, Datum], list[Doubt]]:
    colors, evenness = grid.colors(raster)
    places, errors, misses = (part.reshape(evenness.shape) for part in bar.locate(colors.reshape(-1, 3)))
    margin = grid.box.grown(2.5 / raster.scale)
    ground = raster.color_in(margin.spanning(1, margin.top, margin.top))  # shows where a value is missing
    is_blank = (apart(colors, paper) <= 1) | (apart(colors, ground) <= 1)
    is_annotated = len(figures) > 0.5 * (~is_blank).sum()
    scale, data, strange = bar.ruler.scale, {}, 0
    for row, column in np.ndindex(evenness.shape):
        cell = row, column
        if cell not in figures and is_blank[cell] and (is_annotated or misses[cell] > 2.5):
            continue
        if misses[cell] > ON_BAR:
            strange += 1
            continue
        data[cell] = datum = _datum(grid, cell)
        place = float(places[cell])
        datum.measured, datum.error = scale.value_at(place), scale.worth(place, float(errors[cell]))
    ends = sorted(scale.value_at(end) for end in (bar.box.low(bar.ruler.dim), bar.box.high(bar.ruler.dim)))
    conflicts = _adopt_figures(data, figures, bar, ends)
    doubts = [*_precision_doubts(data, bar, ends)]
    if len(conflicts) > len(figures) / 2 > 1:
        return printed_values(grid, figures), [Doubt(REAL, "the printed values are not those of the colour bar")]
    if conflicts:
        text, datum = conflicts[0]
        measured = format_number(round_to(datum.measured, datum.error))
        doubts.append(Doubt(REAL, f"the label {quoted([text.content])} is on a cell whose colour means {measured}"))
    if strange:
        doubts.append(Doubt(GRAVE, f"{strange} cells have a colour that is not on the bar, and are left out"))
    if sum(bool(is_blank[cell]) and not datum.printed for cell, datum in data.items()) > 1:
        doubts.append(Doubt(REAL, "some cells have the colour of the paper: they may have no value"))
    if any(evenness[cell] < 0.55 and not datum.printed for cell, datum in data.items()):
        doubts.append(Doubt(REAL, "some cells are not of one colour"))
    return data, doubts


def _adopt_figures(
    data: dict[Cell, Datum], figures: dict[Cell, list[Text]], bar: ColorBar, ends: Sequence[float]
) -> list[tuple[Text, Datum]]:
    """Returns the figures that contradict their colours."""
    conflicts, mended = [], []
    for cell, datum in data.items():
        options = [(text, number) for text in figures.get(cell, ()) for number in _readings(text, bar)]
        for text, number in options:
            # A value past the end of the bar has the end's colour. Only exact text is believed there.
            shown = min(max(number.value, ends[0]), ends[1]) if text.confidence == 1 else number.value
            if abs(shown - datum.measured) <= AGREEMENT * datum.error + number.step / 2:
                datum.printed, datum.label = number, text
                datum.measured += number.value - shown
                mended += [(text, datum)] * (number != next(_readings(text, bar)))
                break
        else:
            conflicts += [(text, datum) for text, _ in options[:1]]
    if len(mended) > _MOST_MENDED * len(figures):  # then it is the bar that was misread
        return conflicts + mended
    return conflicts


def _readings(text: Text, bar: ColorBar) -> Iterator[Number]:
    """OCR drops minus signs and decimal points, which the colour can supply."""
    if number := parse_number(text.content.rstrip("*"), bar.ruler.decimal):
        yield number
        if text.confidence < 1:
            yield number._replace(value=-number.value)
            for power in (10, 100) if number.step == 1 and abs(number.value) >= 10 else ():
                yield Number(number.value / power, number.unit, 1 / power)


def _precision_doubts(data: dict[Cell, Datum], bar: ColorBar, ends: Sequence[float]) -> Iterator[Doubt]:
    measured = [datum for datum in data.values() if not datum.printed]
    largest = max((abs(datum.value) for datum in data.values()), default=0.0)
    if any(datum.error > max(_COARSEST * largest, 0.02 * abs(datum.value)) for datum in measured):
        yield Doubt(REAL, "the colours cannot be told apart within 1% of the largest value")
    if not measured:
        return
    for end in ends:
        at_end = [datum for datum in measured if abs(datum.measured - end) <= 1.5 * datum.error]
        is_natural = any(abs(end - value) < 0.01 * (ends[1] - ends[0]) for value in _NATURAL_ENDS)
        if len(at_end) > 1 + len(data) / 25 and not is_natural:
            yield Doubt(REAL, f"{len(at_end)} cells have the last colour of the bar, so their values may lie beyond it")
    ruler, is_confirmed = bar.ruler, len(data) - len(measured) >= 3
    if not is_confirmed and len(ruler.ticks) < 3 and min(tick.text.confidence for tick in ruler.ticks) < 0.97:
        yield Doubt(REAL, "the colour bar has only two labels, so its scale is unchecked")
    unlabelled = max(ruler.span[0] - bar.box.low(ruler.dim), bar.box.high(ruler.dim) - ruler.span[1])
    if unlabelled > _MOST_UNLABELLED * ruler.step and not all(
        ruler.span[0] <= ruler.scale.position_of(d.measured) <= ruler.span[1] for d in measured
    ):
        yield Doubt(REAL, "one scale fits the labels on only part of the colour bar")
    is_backwards = (ruler.scale.slope > 0) == bool(ruler.dim)
    if not is_confirmed and (is_backwards or ruler.mirrored) and ruler.ticks[0].text.confidence < 1:
        yield Doubt(REAL, "the colour bar does not count upwards: check the signs")
    if not is_confirmed and (
        strays := [text.content for text in ruler.strays if bar.box.distance(text.box) < 2 * ruler.em]
    ):
        yield Doubt(REAL, f"the label {quoted(strays)} does not fit the scale of the colour bar")
