"""Recognises pies that cannot be measured, such as those in perspective, by the shares printed on them."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from chartloom.chart.numbers import parse_number
from chartloom.reading.doubts import Doubt
from chartloom.reading.grouping import touching
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Rect, Scene, Shape, Text

_MOST_SHARES = 60
_LABEL_REACH = 9.0  # text heights: half the widest gap between the labels of one pie
_ROUNDING = 2.5  # percentage points by which shares may miss 100


def find_odd_pies(scene: Scene, taken: Collection[Text | Shape]) -> Iterator[Reading]:
    shares = {
        text: number.value
        for text in scene.texts
        if text not in taken and (number := parse_number(text.content)) and number.unit == "%"
    }
    labels = list(shares) if len(shares) <= _MOST_SHARES else []
    for group in touching(labels, [text.box.grown(_LABEL_REACH * text.size) for text in labels]):
        box, em = Box.around(text.box for text in group), group[0].size
        in_a_table = box.height < 1.5 * em or box.width < 1.3 * max(text.box.width for text in group)
        if len(group) < 2 or in_a_table or abs(sum(shares[text] for text in group) - 100) > _ROUNDING:
            continue
        curved = [
            s.box
            for s in scene.shapes
            if s not in taken
            and not isinstance(s, Rect)
            and len(s.points) > 12
            and s.box.area > 12 * em**2
            and s.box.shared_area(box)
        ]
        if curved:
            whole = Box.around([box, *curved])
            doubt = Doubt(1.0, "it is a pie whose slices could not be measured: it may be in perspective, or patterned")
            yield Reading("pie", whole, whole, em, scene.pixel, doubts=[doubt], parts=set(group))
