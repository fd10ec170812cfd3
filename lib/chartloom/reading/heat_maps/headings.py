"""The names of a heat map's rows and columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from chartloom.chart.numbers import format_number, round_to
from chartloom.reading.doubts import GRAVE, REAL, Doubt, quoted
from chartloom.reading.heat_maps.cells import Grid
from chartloom.reading.layout.categories import find_labels
from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.layout.sequences import fill_in
from chartloom.scene import Text

_OFF_CENTRE = 0.3  # of a cell, by which its label may miss it
_UNSURE_TEXT = 0.8


class Headings(NamedTuple):
    names: list[str]
    texts: list[Text]
    doubts: list[Doubt]


def find_headings(grid: Grid, dim: int, texts: Sequence[Text], em: float) -> Headings:
    """Where some are not printed and cannot be filled in, the cells are numbered."""
    centres, pitch, what = grid.centres(dim).tolist(), grid.pitch(dim), ("columns", "rows")[dim]
    labels = find_labels(texts, grid.box, dim, em, centres, pitch)
    parts = [part for label in labels for part in label.parts]
    known = {
        slot: label
        for label in labels
        if 0 <= (slot := grid.slot(label.at, dim)) < len(centres)
        and abs(label.at - centres[slot]) <= max(_OFF_CENTRE * pitch, 0.3 * em)
    }
    printed = {slot: label.text for slot, label in known.items()}
    unsure = {slot for slot, label in known.items() if label.parts[0].confidence < _UNSURE_TEXT}
    specks = [label for label in labels if len(label.text) == 1 and label.parts[0].confidence < 1]
    if all(label in known.values() or label in specks for label in labels):
        names = fill_in(printed, len(centres), unsure) if len(known) > 2 else None
        if names or len(known) == len(centres):
            names = names or [printed[slot] for slot in range(len(centres))]
            doubted = [names[slot] for slot in unsure if names[slot] == printed[slot]]
            doubts = [Doubt(REAL, f"the label {quoted(doubted)} may be misread")] if doubted else []
            if len(set(names)) < len(names):
                doubts.append(Doubt(REAL, f"two {what} have the same name"))
            return Headings(names, parts, doubts)
    for ruler in find_rulers(parts):  # an axis that measures, so that each cell is a bin
        if ruler.dim == dim and ruler.is_regular and len(ruler.ticks) == len(parts) and ruler.scale.kind != "date":
            scale = ruler.scale
            values = [round_to(scale.value_at(at), scale.worth(at, pitch) / 4) for at in centres]
            doubt = Doubt(REAL, f"the {what} are named by where their middles lie on the axis")
            return Headings([format_number(value) for value in values], parts, [doubt])
    names = [printed.get(slot, str(slot + 1)) for slot in range(len(centres))]
    return Headings(names, parts, [Doubt(GRAVE, f"its {len(names)} {what} do not line up with {len(labels)} labels")])
