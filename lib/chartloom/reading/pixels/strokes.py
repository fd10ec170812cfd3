"""Lines and markers from the mask of one ink."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.dashes import bridge_dashes
from chartloom.reading.pixels.straight import Ink
from chartloom.scene import Box, Color, Line, Paint, Polygon, Rect, Shape

_LARGEST_MARKER = 2.2  # text heights
_MOST_BLOBS = 6000


@dataclass
class _Blob:
    left: int
    top: int
    mask: Image
    filled: Image  # with its small holes closed
    weight: Image
    depth: Image
    dashes: tuple[float, ...] = ()

    @property
    def area(self) -> int:
        return int(self.filled.sum())


def trace_ink(mask: Image, ink: Ink, color: Color, em: float) -> list[Shape]:
    mask, bridges = bridge_dashes(mask, em)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    blobs = []
    for index in (np.argsort(-stats[1:, 4])[:_MOST_BLOBS] + 1).tolist():
        left, top, width, height, area = stats[index].tolist()
        if area >= 3:
            own = np.pad(labels[top : top + height, left : left + width] == index, 1).view(np.uint8)
            filled = _holes_closed(own, em) if min(width, height) > 3 else own
            weight = np.pad(ink.contrast[top : top + height, left : left + width], 1) * own
            blobs.append(_Blob(left - 1, top - 1, own, filled, weight, cv2.distanceTransform(filled, cv2.DIST_L2, 5)))
            blobs[-1].dashes = _dashes(own, np.pad(bridges[top : top + height, left : left + width], 1) & own)
    compact = [blob for blob in blobs if _is_compact(blob, em)]
    model = _typical(compact)
    shapes: list[Shape] = []
    for blob in blobs:
        if model is not None and blob.area > 1.3 * model.area and not _is_larger_marker(blob, model, em) and (spots := _clump(blob, model)):
            shapes += [_marker(model, color, x, y) for x, y in spots]
        elif _is_compact(blob, em):
            shapes.append(_marker(blob, color))
        else:
            shapes += _stroke(blob, color, em)
    return [_in_own_color(shape, ink) for shape in shapes]


def _in_own_color(shape: Shape, ink: Ink) -> Shape:
    """The middle of a solid marker is unblended, and tells close shades apart."""
    if not isinstance(shape, Polygon) or not shape.paint.fill or min(shape.box.width, shape.box.height) < 5:
        return shape
    x, y = (int(place) for place in shape.points.mean(axis=0))
    middle = ink.pixels[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].reshape(-1, 3)
    if not len(middle) or np.ptp(middle, axis=0).max() > 24 or not ink.contrast[y, x]:
        return shape
    red, green, blue = np.median(middle, axis=0).astype(int).tolist()
    return Polygon(shape.points, Paint(fill=(red, green, blue)))


def _dashes(mask: Image, bridges: Image) -> tuple[float, ...]:
    """The usual length of a dash, where the stroke had gaps."""
    if not bridges.any():
        return ()
    stats = cv2.connectedComponentsWithStats(mask & ~bridges)[2][1:]
    dash = float(np.median(np.hypot(stats[:, 2], stats[:, 3])))
    return (dash,) if len(stats) > 2 or dash < 0.6 * max(mask.shape) else ()


def _holes_closed(mask: Image, em: float) -> Image:
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [c for c, (*_, parent) in zip(contours, hierarchy[0], strict=True) if parent >= 0 and max(cv2.boundingRect(c)[2:]) <= 1.2 * em]
    return cv2.drawContours(mask.copy(), holes, -1, 1, cv2.FILLED) if holes else mask


def _is_compact(blob: _Blob, em: float) -> bool:
    height, width = (size - 2 for size in blob.mask.shape)
    if max(height, width) > _LARGEST_MARKER * em or max(height, width) > 2 * min(height, width):
        return False
    moments = cv2.moments(blob.filled, True)
    spread = np.linalg.eigvalsh([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / moments["m00"] + 1 / 12
    return bool(spread[1] < 4.2 * spread[0])


def _typical(markers: list[_Blob]) -> _Blob | None:
    """The marker whose size the most others share."""
    areas = np.array([blob.area for blob in markers[:400]], float)
    if len(areas) < 3:
        return None
    votes = (np.abs(areas[:, None] / areas - 1) < 0.18).sum(axis=1) * (areas >= 10)
    return markers[int(votes.argmax())] if votes.max() >= max(3, 0.25 * len(areas)) else None


def _is_larger_marker(blob: _Blob, model: _Blob, em: float) -> bool:
    if not _is_compact(blob, em):
        return False
    hull = cv2.contourArea(cv2.convexHull(cv2.findNonZero(blob.filled))) + sum(blob.mask.shape) - 4
    return bool(blob.area > 5 * model.area or (blob.depth.max() > 1.3 * model.depth.max() and blob.area > 0.88 * hull))


def _centre(blob: _Blob) -> tuple[float, float]:
    height, width = blob.mask.shape
    return blob.left + width / 2, blob.top + height / 2


def _marker(blob: _Blob, color: Color, x: float | None = None, y: float | None = None) -> Polygon:
    doubled = blob.filled.repeat(4, axis=0).repeat(4, axis=1)
    contour = max(cv2.findContours(doubled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)[:, 0]
    points = (contour + 0.5) / 4 + (blob.left, blob.top)
    if x is not None and y is not None:
        points += np.subtract((x, y), _centre(blob))
    hollow = blob.mask.sum() < 0.88 * blob.area
    return Polygon(points, Paint(stroke=color, width=1) if hollow else Paint(fill=color))


def _clump(blob: _Blob, model: _Blob) -> list[tuple[float, float]]:
    """The centres of overlapping markers, by laying copies of `model` over the blob until it is covered."""
    stamp = model.mask[1:-1, 1:-1].astype(np.float32)
    rows, columns = stamp.shape
    whole = np.pad(blob.mask, 2).astype(np.float32)
    if whole.shape[0] < rows or whole.shape[1] < columns or blob.area > 400 * model.area:
        return []
    size = float(stamp.sum())
    fit = cv2.matchTemplate(whole, stamp, cv2.TM_CCORR) / size
    left = whole.copy()
    spots = []
    while True:
        gain = cv2.matchTemplate(left, stamp, cv2.TM_CCORR) / size
        merit = np.where(fit > 0.78, gain + 2 * fit, 0)
        # Markers on the rim of a clump are the surest, and have the least of it around them.
        merit -= 0.6 * cv2.blur(gain, (columns | 1, rows | 1)) * (merit > 0)
        row, column = np.unravel_index(int(np.where(gain > 0.22, merit, 0).argmax()), merit.shape)
        if merit[row, column] <= 0 or gain[row, column] <= 0.22:
            break
        left[row : row + rows, column : column + columns] *= 1 - stamp
        spots.append((blob.left - 2 + float(column) + columns / 2, blob.top - 2 + float(row) + rows / 2))
    stray = cv2.erode(left, np.ones((1, 2), np.uint8)).sum() + cv2.erode(left, np.ones((2, 1), np.uint8)).sum()
    return spots if len(spots) > 1 and stray < 0.2 * whole.sum() and blob.depth.max() >= 0.7 * model.depth.max() else []


def _stroke(blob: _Blob, color: Color, em: float) -> Iterator[Shape]:
    height, width = (size - 2 for size in blob.mask.shape)
    left, top = blob.left + 1, blob.top + 1
    if min(height, width) <= max(3, 0.3 * em) and blob.mask.sum() > 0.7 * height * width:
        dim = int(height > width)
        profile = blob.weight.sum(axis=1 - dim)[1:-1] + 1e-6
        at = (left if dim else top) + 0.5 + float(profile @ np.arange(len(profile)) / profile.sum())
        ends = [(at, top), (at, top + height)] if dim else [(left, at), (left + width, at)]
        yield Line(np.array(ends, float), Paint(stroke=color, width=float(profile.sum() / profile.max()), dashes=blob.dashes))
        return
    ridge = (blob.depth >= cv2.dilate(blob.depth, np.ones((3, 3), np.uint8))) & (blob.depth > 0)
    runs = np.abs(np.diff(blob.mask.view(np.int8), axis=0)).sum() + np.abs(np.diff(blob.mask.view(np.int8), axis=1)).sum()
    half = min(float(np.quantile(blob.depth[ridge], 0.4)), 0.5 + 1.3 * float(blob.mask.sum()) / runs)
    markers = list(_swellings(blob, half, color, em))
    for points in _follow(blob, half):
        yield Line(points + (blob.left, blob.top), Paint(stroke=color, width=2 * half - 1, dashes=blob.dashes))
    yield from markers


def _swellings(blob: _Blob, half: float, color: Color, em: float) -> Iterator[Polygon]:
    """Markers on a line, where it is clearly thicker."""
    least = max(half + 1.15, 1.45 * half, 0.76 * min(float(blob.depth.max()), 0.5 * em))
    if blob.depth.max() < least:
        return
    count, labels, stats, _ = cv2.connectedComponentsWithStats((blob.depth >= least).view(np.uint8))
    for index in range(1, count):
        left, top, width, height, _ = stats[index].tolist()
        window = slice(top, top + height), slice(left, left + width)
        depth = blob.depth[window] * (labels[window] == index)
        radius = float(depth.max())
        while depth.max() >= max(least, 0.85 * radius):
            row, column = np.unravel_index(int(depth.argmax()), depth.shape)
            rows, columns = np.indices(depth.shape)
            away = np.hypot(rows - row, columns - column)
            weight = np.maximum(depth - 0.6 * radius, 0) * (away <= radius)
            x, y = left + float((weight * columns).sum() / weight.sum()), top + float((weight * rows).sum() / weight.sum())
            depth[away <= 1.7 * radius] = 0
            yield _swelling(blob, x, y, radius, half, color)


def _swelling(blob: _Blob, x: float, y: float, radius: float, half: float, color: Color) -> Polygon:
    reach = round(2 * radius)
    top, left = max(round(y) - reach, 0), max(round(x) - reach, 0)
    window = slice(top, round(y) + reach + 1), slice(left, round(x) + reach + 1)
    size = 2 * round(half) + 1
    body = cv2.morphologyEx(np.pad(blob.filled[window], 1), cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size)))
    across, down, width, height = cv2.boundingRect(body)
    if not body.any() or max(width, height) > 1.35 * min(width, height) + 1:  # it runs into its neighbours
        turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        return Polygon(np.column_stack([np.cos(turn), np.sin(turn)]) * radius + (blob.left + x + 0.5, blob.top + y + 0.5), Paint(fill=color))
    crop = slice(down - 1, down + height + 1), slice(across - 1, across + width + 1)
    marker = _Blob(blob.left + left + across - 2, blob.top + top + down - 2, (np.pad(blob.mask[window], 1) & body)[crop], body[crop], body, body)
    centre = _centre(marker)
    exact = blob.left + x + 0.5, blob.top + y + 0.5
    return _marker(marker, color, exact[0], exact[1] if abs(exact[1] - centre[1]) < 1 else centre[1])


def _follow(blob: _Blob, half: float) -> Iterator[Image]:
    """The centre line, column by column, in pieces that end wherever strokes fork or meet."""
    steps = np.diff(blob.filled.T.astype(np.int8), axis=1)
    columns, tops = np.nonzero(steps == 1)
    bottoms = np.nonzero(steps == -1)[1] + 1
    tops = tops + 1
    weight = np.maximum(blob.weight, blob.filled).astype(np.float64)
    mass, moment = (np.cumsum(values, axis=0) for values in (weight, weight * (np.arange(len(weight))[:, None] + 0.5)))
    centres = (moment[bottoms - 1, columns] - moment[tops - 1, columns]) / (mass[bottoms - 1, columns] - mass[tops - 1, columns])
    starts = np.searchsorted(columns, np.arange(blob.mask.shape[1] + 2)).tolist()
    top, bottom = tops.tolist(), bottoms.tolist()
    nexts = [[j for j in range(starts[x + 1], starts[x + 2]) if top[j] <= bottom[i] and bottom[j] >= top[i]] for i, x in enumerate(columns.tolist())]
    arrivals = np.bincount([j for following in nexts for j in following], minlength=len(nexts))
    visited = set()
    for first in range(len(nexts)):
        if first in visited:
            continue
        chain = [first]
        while len(nexts[chain[-1]]) == 1 and arrivals[nexts[chain[-1]][0]] == 1:
            chain.append(nexts[chain[-1]][0])
        visited.update(chain)
        if len(chain) > 1:
            yield np.column_stack([columns[chain] + 0.5, _with_peaks(centres[chain], tops[chain], bottoms[chain], half)])


def _with_peaks(centres: Image, tops: Image, bottoms: Image, half: float) -> Image:
    """At a sharp turn the two arms share columns, so the middle of the ink falls short of the vertex."""
    reach = 2 + round(half)
    if len(centres) <= 2 * reach:
        return centres
    centres = centres.copy()
    for sign, ends in ((1, tops + half - 0.3), (-1, bottoms - half + 0.3)):
        windows = np.lib.stride_tricks.sliding_window_view(sign * ends, 2 * reach + 1)
        middle = windows[:, reach]
        sharp = (middle <= windows.min(axis=1)) & (np.minimum(windows[:, 0], windows[:, -1]) - middle > 0.8 * reach)
        inner = np.lib.stride_tricks.sliding_window_view(sign * centres, 2 * reach + 1)
        sharp &= np.minimum(inner[:, 0], inner[:, -1]) - inner[:, reach] > 0.5 * reach
        centres[reach:-reach][sharp] = ends[reach:-reach][sharp]
    return centres
