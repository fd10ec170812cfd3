"""A figure as its plotting library describes it, in the same terms for all three. A script can forge any of it."""

from __future__ import annotations

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

EPOCH = date(1970, 1, 1)


class _Described(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class DrawnAxis(_Described):
    title: str = ""
    log: bool = False
    dates: bool = False  # its units are days since EPOCH
    percent: float = 0  # where its ticks are percentages, how many of them one unit is
    labels: list[tuple[float, str]] = []  # where its ticks are names


class DrawnObject(_Described):
    """One legend entry's marks, in the axes' own units, as they lie on the page."""

    kind: Literal["rectangles", "path", "band", "dots", "wedges", "whiskers"]
    name: str = ""
    colors: list[str] = []  # #rrggbb: one, or one for each row
    # Left, right, bottom, top for rectangles and whiskers; x, y for paths and dots; x, low, high; a wedge's size.
    rows: list[list[float]]
    labels: list[str] = []  # of wedges
    sizes: list[float] = []  # the areas of dots, in any unit
    marker: str = ""  # this and the dash are in the language's own words
    dash: str = ""
    step: bool = False
    secondary: bool = False
    hole: float = 0


class DrawnFigure(_Described):
    problem: str = ""  # why it cannot be aligned
    figures: int = 1
    size: tuple[float, float] = (7, 4.5)
    title: str = ""
    font: str = ""
    legend: str | None = None
    grid: bool = False
    texts: int = 0  # those inside the plot
    x: DrawnAxis = DrawnAxis()
    y: DrawnAxis = DrawnAxis()
    y2: DrawnAxis = DrawnAxis()
    objects: list[DrawnObject] = []
