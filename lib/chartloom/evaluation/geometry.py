"""Our own reader as a contestant: what it measures, in the words that a model would reply with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from chartloom.code.scripts import to_script
from chartloom.datasets.pictures import pixels_of
from chartloom.evaluation.cases import Case
from chartloom.evaluation.grids import as_markdown
from chartloom.metrics.tables import cells_of
from chartloom.reading.figures import read_picture
from chartloom.reading.pixels.scans import prepare
from chartloom.reasoning.code import code_of
from chartloom.scene import Box, Scene
from chartloom.scene.simvec import to_simvec


def measured_code(image: bytes) -> str:
    """Raises InputError where no chart could be read."""
    return code_of(read_picture(pixels_of(image))).text


def measured_replies(image: bytes, cases: Sequence[Case]) -> list[str]:
    """One for each case. Raises InputError where no chart could be read."""
    found = read_picture(pixels := pixels_of(image))
    code_of(found)
    first = next(each for each in found if each.chart)
    assert first.chart
    replies = []
    for case in cases:
        if case.kind == "simvec":
            view = prepare(pixels)  # a scene is traced in the picture as it was resized
            height, width = (view.pixels if view else pixels).shape[:2]
            whole = Box(0, 0, width, height)
            replies.append(to_simvec(replace(first.scene, box=whole) if first.scene else Scene(whole, ())))
        elif case.kind == "table":
            replies.append(as_markdown([cell for each in found if each.chart for cell in cells_of(each.chart)]))
        else:
            replies.append(code_of([first]).text if case.part == "echarts" else to_script(first.chart, case.part))
    return replies
