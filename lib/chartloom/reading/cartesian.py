"""Reads a plot that has axes, or printed values in their place."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from chartloom.chart.numbers import DecimalMark, parse_number
from chartloom.reading import checks
from chartloom.reading.assembly import assemble
from chartloom.reading.doubts import REAL, SLIGHT, Doubt, quoted
from chartloom.reading.hidden import add_unseen_bars, widen_hidden_edges
from chartloom.reading.layout.keys import LegendEntry
from chartloom.reading.layout.legends import Legend, is_unmistakable
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.scales import Scale
from chartloom.reading.layout.titles import axis_title, wording
from chartloom.reading.marks.inventory import Marks, find_marks
from chartloom.reading.marks.sampling import extend_hidden_ends
from chartloom.reading.marks.stems import with_stems_sorted
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.naming import name_from_labels, name_from_legend, regroup_unnamed
from chartloom.reading.placing import Placement, place_marks
from chartloom.reading.precision import position_error
from chartloom.reading.reading import Reading
from chartloom.reading.second_axis import assign_rulers
from chartloom.reading.steps import find_steps
from chartloom.reading.values import Printed, adopt_printed, implied_scale, measure, measure_lengths, nearby_numbers
from chartloom.scene import Box, Scene, Shape, Text

_SURROUNDINGS = 30  # text heights around a plot within which its labels lie
_IMPLIED_ERROR = 0.04  # text heights: printed values are rounded, and so is a scale made from them


def read_plot(
    scene: Scene, plot: Plot, legends: Sequence[Legend], own: Sequence[Legend], taken: Collection[Text | Shape]
) -> Reading | None:
    """`legends` are those that may name its series, nearest first, and `own` those that belong to no other plot."""
    steps = find_steps(scene, plot, taken)
    marks, doubts = steps or (find_marks(with_stems_sorted(scene, plot, taken), plot, taken), [])
    if not marks.traces:
        return checks.unreadable(plot, marks, scene.pixel, "no bars, lines or markers could be told apart")
    reader = _PlotReader(scene, plot, marks, taken)
    if marks.traces[0].mark != "box":
        reader.match_legend(legends, own)
    if not reader.find_scale():
        return checks.unreadable(
            plot, marks, scene.pixel, "it has no value axis, and no printed values that fit its marks"
        )
    placement = reader.place()
    if not reader.traces:
        return checks.unreadable(plot, marks, scene.pixel, "its marks do not line up with any labels")
    reading = reader.finish(placement)
    reading.doubts += doubts
    if reader.legend is not None and reader.legend in own:
        reading.box = Box.around([reading.box, reader.legend.box])
    elif reader.legend is None and checks.has_unread_legend(scene, plot, marks, taken):
        reading.doubts.append(Doubt(REAL, "there seems to be a legend that could not be read"))
    return reading


class _PlotReader:
    """Each step claims the texts that it explains, so that no later step takes them for something else."""

    def __init__(self, scene: Scene, plot: Plot, marks: Marks, taken: Collection[Text | Shape]) -> None:
        self.scene, self.plot, self.marks, self.pixel = scene, plot, marks, scene.pixel
        self.dim = marks.value_dim
        self.rulers = plot.along(self.dim)
        self.decimal: DecimalMark = self.rulers[0].decimal if self.rulers else "."
        self.traces = marks.traces
        self.legend: Legend | None = None
        self.unmatched: list[LegendEntry] = []
        self.implied: Scale | None = None
        zone = plot.reach.grown(_SURROUNDINGS * plot.em)
        ticks = {text for ruler in self.rulers for text in ruler.texts if text not in ruler.strays}
        self.nearby = [
            text for text in scene.texts if zone.holds(*text.box.center) and text not in taken and text not in ticks
        ]
        self.claimed = set(plot.texts)

    @property
    def free(self) -> list[Text]:
        return [text for text in self.nearby if text not in self.claimed]

    @property
    def data(self) -> list[Datum]:
        return [datum for trace in self.traces for datum in trace.data]

    def claim(self, texts: list[Text]) -> list[Text]:
        self.claimed.update(texts)
        return texts

    def match_legend(self, legends: Sequence[Legend], own: Sequence[Legend]) -> None:
        """A plot's own legends act as one. A panel with several series may share its neighbour's."""
        for option in [list(own), *([legend] for legend in legends if legend not in own)]:
            entries = [entry for legend in option for entry in legend.entries]
            named, unmatched = name_from_legend(self.traces, entries, self.pixel)
            if len(unmatched) < len(entries) and (
                option[0] in own or (len(named) > 1 and all(trace.name for trace in named))
            ):
                matched = [legend for legend in option if any(entry not in unmatched for entry in legend.entries)]
                self.legend, self.traces = matched[0], named
                self.unmatched = [
                    entry for legend in matched if legend in own for entry in legend.entries if entry in unmatched
                ]
                return
        self.unmatched = [entry for legend in own if is_unmistakable(legend) for entry in legend.entries]

    def find_scale(self) -> bool:
        if not self.rulers:
            baseline = self.marks.bars.baseline if self.marks.bars else None
            candidates = nearby_numbers(self.data, self.free, self.dim, self.decimal)
            self.implied = implied_scale(candidates, baseline, self.dim, max(2 * self.pixel, 0.1 * self.plot.em))
        return bool(self.rulers or self.implied)

    def place(self) -> Placement:
        # Values printed outside their bars would pass for category labels, so they are found first.
        self._measure()
        bars = [datum for trace in self.traces if trace.mark == "bar" for datum in trace.data]
        figures = [
            t for t in self.free if parse_number(t.content) and (not self.rulers or self.plot.box.holds(*t.box.center))
        ]
        adopt_printed(nearby_numbers(bars, figures, self.dim, self.decimal))
        values = {datum.label for datum in bars}
        placement = place_marks(
            self.traces, self.plot, 1 - self.dim, [text for text in self.nearby if text not in values], self.scene
        )
        if self.dim == 1:
            extend_hidden_ends([trace for trace in self.traces if trace.gridded], self.pixel)
        self.traces = regroup_unnamed([trace for trace in self.traces if trace.data], bool(self.pixel))
        return placement

    def finish(self, placement: Placement) -> Reading:
        plot, dim, em = self.plot, self.dim, self.plot.em
        labels = self.claim([part for label in placement.labels for part in label.parts])
        if labels and any(panel.distance(labels[0].box) < plot.box.distance(labels[0].box) for panel in plot.in_line):
            self.claimed -= set(labels)  # they are printed on another panel
            labels = []
        own_rulers = [ruler for ruler in self.rulers if ruler not in plot.borrowed]
        titles = {ruler: self.claim(axis_title(self.free, plot.box, ruler.box, dim, em)) for ruler in own_rulers}
        x_title = (
            self.claim(axis_title(self.free, plot.box, Box.around(text.box for text in labels), 1 - dim, em))
            if labels
            else []
        )
        if self.legend is None:
            values = {datum.label for datum in self.data}
            self.claim(
                name_from_labels(self.traces, [text for text in self.free if text not in values], plot.box, em, dim)
            )
        doubts = assign_rulers(self.traces, self.rulers, titles, self.free, dim, em, self.pixel) + placement.doubts
        conflicts = self._take_values(placement)
        self.claim([datum.label for datum in self.data if datum.label])

        present = {datum.x for datum in self.data}
        if placement.scale == "category" and (
            empty := [label.text for label in placement.labels if label.text not in present]
        ):
            doubts.append(Doubt(REAL if self.pixel else SLIGHT, f"no mark was found for {quoted(empty)}"))
        rulers = [*self.rulers, *filter(None, [placement.ruler])]
        doubts += checks.all_doubts(
            plot, self.marks, self.traces, rulers, self.unmatched, conflicts, bool(self.legend), self.pixel
        )
        chart = assemble(
            self.traces,
            dim,
            placement.ruler,
            self.rulers,
            self.implied,
            {r: wording(t) for r, t in titles.items()},
            wording(x_title),
        )
        box = Box.around([plot.box, *(part.box for part in (*self.claimed, *self.marks.shapes))])
        parts: set[Text | Shape] = {*self.claimed, *self.marks.shapes, *self.marks.guides}
        return Reading(chart.kind, plot.box, box, em, self.pixel, chart, self.traces, doubts, parts)

    def _take_values(self, placement: Placement) -> list[Printed]:
        """Returns the printed values that contradict their marks."""
        self._measure()
        for datum in self.data:
            datum.printed = datum.label = None
        unseen: list[Datum] = []
        if self.pixel and self.marks.bars and not placement.ruler:
            if self.legend and all(trace.mark == "bar" and trace.name for trace in self.traces):
                order = [entry.name for entry in self.legend.entries]
                self.traces += [Trace("bar", entry.look, [], entry.name) for entry in self.unmatched if entry.patch]
                self.traces.sort(key=lambda trace: order.index(trace.name) if trace.name in order else len(order))
            scale = self.rulers[0].scale if self.rulers else self.implied
            unseen = add_unseen_bars(self.traces, self.marks.bars, placement.labels, scale, self.pixel)
            widen_hidden_edges(self.traces, self.free, self.dim, self.pixel)
        conflicts = adopt_printed(nearby_numbers(self.data, self.free, self.dim, self.decimal))
        unclaimed = {
            datum for datum in unseen if not datum.printed
        }  # a bar too small to see counts only where its value is printed
        for trace in self.traces:
            trace.data = [datum for datum in trace.data if datum not in unclaimed]
        self.traces = [trace for trace in self.traces if trace.data]
        self.unmatched = [entry for entry in self.unmatched if all(entry.name != trace.name for trace in self.traces)]
        return [conflict for conflict in conflicts if conflict.datum not in unclaimed]

    def _measure(self) -> None:
        em, bars = self.plot.em, self.marks.bars
        for trace in self.traces:
            ruler = trace.ruler or next(iter(self.rulers), None)
            error = position_error(ruler, em, self.pixel)
            baseline = bars.baseline if bars and trace.mark in ("bar", "histogram") else None
            if ruler is not None:
                at_zero = (
                    baseline is not None
                    and ruler.scale.kind == "linear"
                    and abs(baseline - ruler.scale.origin) < 0.8 * em
                )
                surer = at_zero and not (self.pixel and ruler.snapped)
                measure(trace, ruler.scale, error, baseline if surer else None, ruler.mirrored)
            elif self.implied is not None and baseline is not None:
                measure_lengths(trace, self.implied, max(error, _IMPLIED_ERROR * em), baseline)
            elif self.implied is not None:
                measure(trace, self.implied, max(error, _IMPLIED_ERROR * em), None)
