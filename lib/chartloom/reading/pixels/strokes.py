"""Lines and markers from the mask of one ink."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.patches import patches_in
from chartloom.reading.pixels.blobs import Blob, as_marker, centre_of, holes_closed, is_compact
from chartloom.reading.pixels.clumps import is_even_stroke, is_larger_marker, split_clump, typical_marker
from chartloom.reading.pixels.dashes import bridge_dashes
from chartloom.reading.pixels.straight import Ink
from chartloom.scene import Color, Line, Paint, Polygon, Shape

_MOST_BLOBS = 6000


def trace_ink(mask: Image, ink: Ink, color: Color, em: float) -> list[Shape]:
    mask, bridges = bridge_dashes(mask, em)
    labels, stats = patches_in(mask)
    blobs = []
    for index in (np.argsort(-stats[:, 4])[:_MOST_BLOBS] + 1).tolist():
        left, top, width, height, area = stats[index - 1].tolist()
        if area >= 3:
            own = np.pad(labels[top : top + height, left : left + width] == index, 1).view(np.uint8)
            filled = holes_closed(own, em) if min(width, height) > 3 else own
            weight = np.pad(ink.contrast[top : top + height, left : left + width], 1) * own
            blobs.append(Blob(left - 1, top - 1, own, filled, weight, cv2.distanceTransform(filled, cv2.DIST_L2, 5)))
            blobs[-1].dashes = _dashes(own, np.pad(bridges[top : top + height, left : left + width], 1) & own)
    compact = [blob for blob in blobs if is_compact(blob, em)]
    model = typical_marker(compact)
    shapes: list[Shape] = []
    for blob in blobs:
        if (
            model is not None
            and blob.area > 1.3 * model.area
            and not is_larger_marker(blob, model, em)
            and not is_even_stroke(blob, model)
            and (spots := split_clump(blob, model))
        ):
            shapes += [as_marker(model, color, x, y) for x, y in spots]
        elif is_compact(blob, em):
            shapes.append(as_marker(blob, color))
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
    stats = patches_in(cv2.subtract(mask, bridges))[1]
    dash = float(np.median(np.hypot(stats[:, 2], stats[:, 3])))
    return (dash,) if len(stats) > 2 or dash < 0.6 * max(mask.shape) else ()


def _stroke(blob: Blob, color: Color, em: float) -> Iterator[Shape]:
    height, width = (size - 2 for size in blob.mask.shape)
    left, top = blob.left + 1, blob.top + 1
    if min(height, width) <= max(3, 0.3 * em) and blob.mask.sum() > 0.7 * height * width:
        dim = int(height > width)
        profile = blob.weight.sum(axis=1 - dim)[1:-1] + 1e-6
        at = (left if dim else top) + 0.5 + float(profile @ np.arange(len(profile)) / profile.sum())
        ends = [(at, top), (at, top + height)] if dim else [(left, at), (left + width, at)]
        yield Line(
            np.array(ends, float), Paint(stroke=color, width=float(profile.sum() / profile.max()), dashes=blob.dashes)
        )
        return
    ridge = (blob.depth >= cv2.dilate(blob.depth, np.ones((3, 3), np.uint8))) & (blob.depth > 0)
    runs = (
        np.abs(np.diff(blob.mask.view(np.int8), axis=0)).sum() + np.abs(np.diff(blob.mask.view(np.int8), axis=1)).sum()
    )
    half = min(float(np.quantile(blob.depth[ridge], 0.4)), 0.5 + 1.3 * float(blob.mask.sum()) / runs)
    markers = list(_swellings(blob, half, color, em))
    for points in _follow(blob, half):
        yield Line(np.add(points, (blob.left, blob.top)), Paint(stroke=color, width=2 * half - 1, dashes=blob.dashes))
    yield from markers


def _swellings(blob: Blob, half: float, color: Color, em: float) -> Iterator[Polygon]:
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
            x, y = (
                left + float((weight * columns).sum() / weight.sum()),
                top + float((weight * rows).sum() / weight.sum()),
            )
            depth[away <= 1.7 * radius] = 0
            yield _swelling(blob, x, y, radius, half, color)


def _swelling(blob: Blob, x: float, y: float, radius: float, half: float, color: Color) -> Polygon:
    reach = round(2 * radius)
    top, left = max(round(y) - reach, 0), max(round(x) - reach, 0)
    window = slice(top, round(y) + reach + 1), slice(left, round(x) + reach + 1)
    size = max(2 * round(half) + 1, round(0.9 * radius) | 1)
    body = cv2.morphologyEx(
        np.pad(blob.filled[window], 1), cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
    )
    across, down, width, height = cv2.boundingRect(body)
    if not body.any() or max(width, height) > 1.35 * min(width, height) + 1:  # it runs into its neighbours
        turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        return Polygon(
            np.column_stack([np.cos(turn), np.sin(turn)]) * radius + (blob.left + x + 0.5, blob.top + y + 0.5),
            Paint(fill=color),
        )
    crop = slice(down - 1, down + height + 1), slice(across - 1, across + width + 1)
    marker = Blob(
        blob.left + left + across - 2,
        blob.top + top + down - 2,
        (np.pad(blob.mask[window], 1) & body)[crop],
        body[crop],
        body,
        body,
    )
    centre = centre_of(marker)
    # A triangle is placed by the middle of its box, which is not its thickest spot.
    upper, lower = (part.sum() for part in np.array_split(marker.filled, 2))
    triangular = abs(int(upper) - int(lower)) > 0.27 * marker.area and marker.area < 0.7 * width * height
    exact = blob.left + x + 0.5, blob.top + y + 0.5
    return as_marker(marker, color, exact[0], centre[1] if triangular else exact[1])


def _follow(blob: Blob, half: float) -> Iterator[Image]:
    """The centre line, column by column, in pieces that end wherever strokes fork or meet."""
    steps = np.diff(blob.filled.T.astype(np.int8), axis=1)
    columns, tops = np.nonzero(steps == 1)
    bottoms = np.nonzero(steps == -1)[1] + 1
    tops = tops + 1
    weight = np.maximum(blob.weight, blob.filled).astype(np.float64)
    mass, moment = (np.cumsum(values, axis=0) for values in (weight, weight * (np.arange(len(weight))[:, None] + 0.5)))
    centres = (moment[bottoms - 1, columns] - moment[tops - 1, columns]) / (
        mass[bottoms - 1, columns] - mass[tops - 1, columns]
    )
    starts = np.searchsorted(columns, np.arange(blob.mask.shape[1] + 2)).tolist()
    top, bottom = tops.tolist(), bottoms.tolist()
    nexts = [
        [j for j in range(starts[x + 1], starts[x + 2]) if top[j] <= bottom[i] and bottom[j] >= top[i]]
        for i, x in enumerate(columns.tolist())
    ]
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
            yield np.column_stack(
                [columns[chain] + 0.5, _with_peaks(centres[chain], tops[chain], bottoms[chain], half)]
            )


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
