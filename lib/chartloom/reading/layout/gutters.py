"""The narrow gaps between panels, across which a picture's lines are traced as one."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np

from chartloom.reading.grouping import alike
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.raster import Raster, apart, runs_of
from chartloom.scene import Box, Element, Line, Scene

_SHORTEST_PANEL = 6  # text heights
_BLANK = 6  # levels


def with_panels_parted(scene: Scene, em: float) -> Scene:
    rules = [
        s
        for s in scene.shapes
        if isinstance(s, Line) and s.box.width > 2 * _SHORTEST_PANEL * em and straight_dim(s, em) == 0
    ]
    pieces: dict[Element, list[Element]] = {}
    for group in alike(
        rules if scene.pixel else (),
        lambda a, b: abs(a.box.left - b.box.left) + abs(a.box.right - b.box.right) < 2 * em,
    ):
        pieces |= _parted(group, scene, em)
    if not pieces:
        return scene
    return replace(
        scene, elements=tuple(piece for element in scene.elements for piece in pieces.get(element, [element]))
    )


def _parted(rules: list[Line], scene: Scene, em: float) -> dict[Element, list[Element]]:
    """Cut where all of them stop, if that leaves panels of one width."""
    box = Box.around(rule.box for rule in rules).grown(0, em)
    raster = Raster.of(scene, box, em)
    if raster is None:
        return {}
    rows = raster.index(np.array([rule.box.mid(1) for rule in rules])[:, None] + np.arange(-3, 4), 1).ravel()
    is_blank = (apart(raster.pixels[rows], raster.pixels[rows[0]]) <= _BLANK).all(axis=0)
    gaps = [(raster.place(a, 0), raster.place(b, 0)) for a, b in runs_of(np.asarray(is_blank)) if b - a > 1]
    gaps = [gap for gap in gaps if box.left + em < gap[0] and gap[1] < box.right - em]
    spans = [(a[1], b[0]) for a, b in pairwise([(0, box.left), *gaps, (box.right, 0)])]
    widths = [right - left for left, right in spans]
    if not gaps or min(widths) < _SHORTEST_PANEL * em or min(widths) < 0.85 * max(widths):
        return {}
    return {
        rule: [Line(np.array([(x, rule.box.mid(1)) for x in span]), rule.paint) for span in spans] for rule in rules
    }
