"""The cells of a heat map: from the colours of its bar, or from equal rectangles where it has none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from chartloom.reading.geometry import Floats
from chartloom.reading.grouping import chains, touching
from chartloom.reading.heat_maps.color_bars import ColorBar
from chartloom.reading.raster import Raster, apart
from chartloom.scene import Box, Rect, Scene, Text

ON_BAR = 12.0  # levels within which a colour is one of the bar's
_FEWEST_CELLS, _FEWEST_COLORS = 9, 7
_MOST_CELLS = 5000  # that are compared with one another
_FILLED = 0.6  # of the map in cells of one size: in a picture, neighbours of nearly one colour run together
_LEAST_PAINTED = 0.3  # of a map: a correlation matrix leaves half of it blank
_SMALLEST_CELL = 5  # pixels
_RINGING = 0.15  # of the sharpest change, which JPEG echoes beside it
_OFF_GRID = 0.12  # of the changes of colour, which may lie elsewhere than between cells


@dataclass(frozen=True)
class Grid:
    box: Box
    counts: tuple[int, int]  # columns and rows

    def pitch(self, dim: int) -> float:
        return self.box.size(dim) / self.counts[dim]

    def centres(self, dim: int) -> Floats:
        return self.box.low(dim) + (np.arange(self.counts[dim]) + 0.5) * self.pitch(dim)

    def slot(self, place: float, dim: int) -> int:
        return int((place - self.box.low(dim)) // self.pitch(dim))

    def colors(self, raster: Raster) -> tuple[Floats, Floats]:
        """By row and column: each cell's colour, and the share of it that has that colour."""
        offsets = np.linspace(-0.33, 0.33, 6)
        x, y = (self.centres(dim)[:, None] + offsets * self.pitch(dim) for dim in (0, 1))
        samples = raster.at(x[None, :, None, :], y[:, None, :, None]).reshape(len(y), len(x), -1, 3)
        colors = np.median(samples, axis=2)
        return colors, (apart(samples, colors[:, :, None]) <= ON_BAR).mean(axis=2)


def tiled_grids(scene: Scene, em: float) -> Iterator[Grid]:
    """Equal rectangles in many colours, which would otherwise pass for stacked bars."""
    slack = max(2 * scene.pixel, 0.02 * em)
    rects = [s for s in scene.shapes if isinstance(s, Rect) and s.paint.fill and s.box.area > 0.05 * em**2]
    for column in chains(rects, lambda rect: rect.box.width, slack / 2) if len(rects) >= _FEWEST_CELLS else ():
        for equal in chains(column, lambda rect: rect.box.height, slack / 2):
            if len(equal) < _FEWEST_CELLS or equal[-1].box.height - equal[0].box.height > 2 * slack:
                continue
            cell = equal[0].box
            reach = [rect.box.grown(0.2 * cell.width, 0.2 * cell.height) for rect in equal]
            for cells in touching(equal, reach) if len(equal) <= _MOST_CELLS else [equal]:
                box = Box.around(rect.box for rect in cells)
                is_wide = all(box.size(dim) > 2.5 * cell.size(dim) for dim in (0, 1))
                is_varied = len({rect.paint.fill for rect in cells}) >= _FEWEST_COLORS
                if is_wide and is_varied and len(cells) * cell.area > _FILLED * box.area:
                    yield Grid(box, (_lines_of(cells, 0), _lines_of(cells, 1)))


def _lines_of(cells: Sequence[Rect], dim: int) -> int:
    return len(chains(cells, lambda cell: cell.box.mid(dim), cells[0].box.size(dim) / 2))


def painted_areas(raster: Raster, bar: ColorBar, paper: Floats) -> Iterator[tuple[Box, float]]:
    """The patches that are painted in the bar's colours, each with the share of its box that it fills."""
    import cv2

    em = bar.ruler.em * raster.scale
    smooth = cv2.medianBlur(raster.pixels, 5)
    keys = (smooth.astype(np.int32) >> 2) @ np.array((4096, 64, 1), np.int32)
    present = np.flatnonzero(np.bincount(keys.ravel()))
    colors = np.column_stack([present >> 12, present >> 6 & 63, present & 63]) * 4 + 1.5
    is_on_bar = np.zeros(1 << 18, bool)
    is_on_bar[present] = np.min([apart(colors, color) for color in bar.colors[::3]], axis=0) <= ON_BAR / 1.5
    mask = (is_on_bar[keys] & (apart(smooth, paper) > 2)).view(np.uint8)
    mask[raster.window(bar.box.grown(0.4 * bar.ruler.em))] = 0
    rim = int(em)  # or a map near the edge would be closed up to it
    mask = np.pad(mask, rim)
    for operation, size in ((cv2.MORPH_OPEN, 0.3), (cv2.MORPH_CLOSE, 0.7), (cv2.MORPH_OPEN, 0.7)):
        mask = np.asarray(cv2.morphologyEx(mask, operation, np.ones((int(size * em) | 1,) * 2, np.uint8)))
    for left, top, width, height, area in cv2.connectedComponentsWithStats(mask[rim:-rim, rim:-rim])[2][1:].tolist():
        if min(width, height) > 2 * em and width * height > 25 * em**2 and area > _LEAST_PAINTED * width * height:
            corners = (left, 0), (top, 1), (left + width, 0), (top + height, 1)
            yield Box(*(raster.place(*corner) for corner in corners)), area / (width * height)


def fit_grid(raster: Raster, box: Box, texts: Sequence[Text]) -> Grid | None:
    """The fewest equal cells between which all the changes of colour lie."""
    import cv2

    window = raster.window(box.grown(-0.5 / raster.scale))
    smooth = cv2.medianBlur(np.ascontiguousarray(raster.pixels[window]), 5)
    clear = np.ones(raster.pixels.shape[:2], bool)
    for text in texts:
        if box.holds(*text.box.center):
            clear[raster.window(text.box.grown(0.15 * text.size))] = False
    clear = clear[window]
    columns, rows = _count_cells(smooth, clear), _count_cells(smooth.swapaxes(0, 1), clear.T)
    if not (columns and rows):
        return None
    # Grid lines through the middles of the cells make each look like two.
    colors = Grid(box, (columns, rows)).colors(raster)[0]
    columns //= 2 if columns % 2 == 0 < columns - 2 and apart(colors[:, ::2], colors[:, 1::2]).max() < 6 else 1
    rows //= 2 if rows % 2 == 0 < rows - 2 and apart(colors[::2], colors[1::2]).max() < 6 else 1
    return Grid(box, (columns, rows))


def _count_cells(pixels: np.ndarray, clear: np.ndarray) -> int | None:
    stride = 1 + len(pixels) // 150
    pixels, clear, width = pixels[::stride], clear[::stride], pixels.shape[1]
    changes = (apart(pixels[:, 1:], pixels[:, :-1]).clip(0, 20) * (clear[:, 1:] & clear[:, :-1])).mean(axis=0)
    changes = (changes - max(2 * np.median(changes), _RINGING * changes.max())).clip(0) ** 2
    changes[:_SMALLEST_CELL] = changes[-_SMALLEST_CELL:] = 0  # the frame
    if changes.max() < 1:
        return None
    places = np.arange(1, width)
    for count in range(2, width // _SMALLEST_CELL + 1):
        pitch = width / count
        is_off = np.abs(places - (places / pitch).round() * pitch) > min(2 + 0.04 * pitch, 0.22 * pitch)
        if changes[is_off].sum() <= _OFF_GRID**2 * changes.sum():
            return count
    return None
