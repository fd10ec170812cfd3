"""Tables, maps and diagrams that read as if they were charts."""

from __future__ import annotations

from chartloom.reading.layout.plot import Plot
from chartloom.reading.placing import NO_LABELS
from chartloom.reading.reading import Reading
from chartloom.scene import Scene

_WORDY = 0.22  # of a plot's area under text, from which it is a table


def is_lookalike(reading: Reading, plot: Plot | None, scene: Scene) -> bool:
    """A table's shaded cells and column of years can pass for bars and an axis, but its text explains nothing."""
    if plot is None:
        return False
    loose = [text for text in scene.texts if text not in reading.parts and reading.plot.holds(*text.box.center)]
    data = [datum for trace in reading.traces for datum in trace.data]
    printed = sum(datum.printed is not None for datum in data)
    if not plot.rulers:
        return (printed < max(3, 0.6 * len(data)) and printed < len(data)) or len(loose) > 2 * printed + 4
    if printed >= max(3, 0.6 * len(data)) and len(loose) < printed:
        return False
    if not any(ruler.snapped or ruler.is_regular for ruler in plot.rulers):
        return True
    if not plot.ruled and len(plot.rulers) == 1 and reading.chart and NO_LABELS in reading.doubts:
        return True  # the scale bar of a map or a micrograph
    ruler = plot.rulers[0]
    rows = [
        sum(abs(text.box.mid(ruler.dim) - tick.text.box.mid(ruler.dim)) < 0.25 * ruler.em for text in loose)
        for tick in ruler.ticks
    ]
    if not ruler.snapped and sum(map(bool, rows)) > 0.7 * len(rows) and sum(rows) > 0.5 * len(loose):
        return True
    wordy = sum(text.box.area for text in loose if text.angle % 90 == 0) / (reading.plot.area or 1)
    return wordy > (_WORDY if any(ruler.snapped for ruler in plot.rulers) else _WORDY / 2.5)
