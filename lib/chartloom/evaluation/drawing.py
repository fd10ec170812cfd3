"""Runs a model's code, and scores what it draws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import cast

from PIL import Image

from chartloom.chart2code import validate
from chartloom.chart2code.scripts import script_of
from chartloom.documents.limits import Limits
from chartloom.documents.pdf import open_pdf
from chartloom.errors import InputError
from chartloom.evaluation.cases import Attempt
from chartloom.metrics.options import cells_in_option
from chartloom.metrics.tables import Cell, cells_of, table_score
from chartloom.reading.figures import read_page
from chartloom.rendering import Renderer
from chartloom.rendering.quality import pixel_flaws
from chartloom.sandbox import Language, Sandbox

_PIXELS = 900  # along the longer side of a script's drawing


@dataclass(frozen=True)
class Drawn:
    png: bytes
    cells: list[Cell]
    are_shares: bool = False  # a drawn pie shows nothing more


def drawn_in(pdf: bytes) -> Drawn:
    """A script's table is what our vector reader measures in its PDF. Raises InputError where that is blank."""
    with open_pdf(pdf, Limits()) as document, document.page(0) as page:
        box = page.scene.box
        pixels = page.render(box, _PIXELS / max(box.width, box.height))
        if blank := [flaw for flaw in pixel_flaws(pixels) if flaw.rule == "blank"]:
            raise InputError(str(blank[0]))
        charts = [found.chart for found in read_page(page.scene, [], page.render) if found.chart]
    Image.fromarray(pixels).save(file := BytesIO(), "PNG")
    return Drawn(file.getvalue(), cells_of(charts[0] if charts else ()), bool(charts) and charts[0].kind == "pie")


class Drawer:
    """For one thread. `open_drawing` may run `drawn_in` apart, since a model's script wrote the PDF."""

    def __init__(self, open_drawing: Callable[[bytes], Drawn] = drawn_in) -> None:
        self._open_drawing = open_drawing
        self._renderer = Renderer()
        self._sandboxes: dict[str, Sandbox] = {}

    def draw(self, attempt: Attempt) -> None:
        case, attempt.prediction = attempt.case, script_of(attempt.replies[0]).strip()
        try:
            drawn = self._echarts(attempt.prediction) if case.part == "echarts" else self._script(attempt)
        except InputError as error:
            return attempt.fail("run", str(error))
        attempt.drawing, attempt.scores = drawn.png, {"execution": 100}
        if case.table:
            cells = _with_total(drawn.cells, sum(cell.y for cell in case.table)) if drawn.are_shares else drawn.cells
            attempt.scores["table_f1"] = 100 * table_score(cells, case.table)

    def close(self) -> None:
        self._renderer.close()
        for sandbox in self._sandboxes.values():
            sandbox.close()

    def _echarts(self, code: str) -> Drawn:
        checked = validate(code, (), self._renderer)
        if not checked.passed or not checked.drawing:
            raise InputError(checked.reason)
        return Drawn(checked.drawing.png, cells_in_option(checked.drawing.options[0]))

    def _script(self, attempt: Attempt) -> Drawn:
        if (language := attempt.case.part) not in self._sandboxes:
            self._sandboxes[language] = Sandbox(cast(Language, language))
        run = self._sandboxes[language].run(attempt.prediction + "\n")
        if run.failure:
            raise InputError(run.failure)
        return self._open_drawing(run.pdf)


def _with_total(cells: list[Cell], total: float) -> list[Cell]:
    scale = total / (sum(cell.y for cell in cells) or 1)
    return [cell._replace(y=cell.y * scale) for cell in cells]
