"""The slices of pies and doughnuts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import cos, pi, sin, tau

import numpy as np

from chartloom.reading.geometry import Floats, area_and_centroid, fit_circle
from chartloom.reading.grouping import touching
from chartloom.reading.looks import WHITE, Look
from chartloom.reading.quantiles import quantile_of
from chartloom.scene import Box, Paint, Polygon, Shape

_SMALLEST = 1.8  # text heights of radius
_MOST_SEEDS = 40


@dataclass(eq=False)
class Slice:
    shape: Polygon
    start: float  # radians clockwise from twelve o'clock
    sweep: float
    share: float = 0.0
    unseen: bool = False

    @property
    def look(self) -> Look:
        return Look(self.shape.paint)

    @property
    def middle(self) -> float:
        return (self.start + self.sweep / 2) % tau


@dataclass
class Pie:
    centre: tuple[float, float]
    radius: float
    hole: float
    slices: list[Slice]
    closure: float  # the share of the ring that its slices fill

    @property
    def box(self) -> Box:
        return Box.around(piece.shape.box for piece in self.slices)

    def angle_of(self, x: float, y: float) -> float:
        return float(np.arctan2(x - self.centre[0], self.centre[1] - y) % tau)

    def spot(self, piece: Slice) -> tuple[float, float]:
        reach = self.radius * (0.6 + 0.4 * self.hole)
        return self.centre[0] + reach * sin(piece.middle), self.centre[1] - reach * cos(piece.middle)


def find_pies(shapes: Sequence[Shape], em: float, pixel: float) -> list[Pie]:
    filled = [
        s for s in shapes if isinstance(s, Polygon) and s.paint.fill and max(s.box.width, s.box.height) > 0.5 * em
    ]
    seeds = [s for s in filled if len(s.points) >= 7 and max(s.box.width, s.box.height) > _SMALLEST * em]
    pies: list[Pie] = []
    for seed in sorted(seeds, key=lambda shape: -shape.box.area)[:_MOST_SEEDS]:
        if any(pie.box.contains(seed.box) for pie in pies):
            continue
        for circle in _circles(seed, filled, pixel):
            if circle[1] > _SMALLEST * em and (pie := _pie_around(*circle, filled, pixel)):
                pies.append(pie)
                break
    return pies


def _circles(seed: Polygon, shapes: Sequence[Polygon], pixel: float) -> Iterator[tuple[Floats, float]]:
    """In a picture the whole disc fixes the circle better than one slice's arc does."""
    if pixel:
        large = [shape for shape in shapes if shape is seed or shape.box.area > 0.01 * seed.box.area]
        disc = next(
            group for group in touching(large, [shape.box.grown(3 * pixel) for shape in large]) if seed in group
        )
        box = Box.around(shape.box for shape in disc)
        if abs(box.width / box.height - 1) < 0.06:
            yield np.array(box.center), (box.width + box.height) / 4
    if arc := _outer_arc(seed.points, pixel):
        yield arc


def _outer_arc(points: np.ndarray, pixel: float) -> tuple[Floats, float] | None:
    """The circle that bounds an outline and that the most of it follows."""
    count = len(points)
    steps = np.hypot(*(points - np.roll(points, 1, axis=0)).T)
    size = float(np.ptp(points, axis=0).max())
    best, best_length = None, 0.0
    tried: set[bytes] = set()
    for stride in {max(count // 5, 1), max(count // 10, 1), max(count // 24, 1)}:
        for first in range(0, count, max(count // 16, 1)):
            centre, radius = fit_circle(points[(first + stride * np.arange(3)) % count])
            slack = max(1.5 * pixel, (0.015 if pixel else 0.004) * min(radius, size))
            on = np.abs(np.hypot(*(points - centre).T) - radius) <= slack
            if on.sum() < 4 or on.tobytes() in tried:
                continue
            tried.add(on.tobytes())
            for _ in range(2):
                if on.sum() >= 4:
                    centre, radius = fit_circle(points[on])
                away = np.hypot(*(points - centre).T) - radius
                on = np.abs(away) <= slack
            followed = float(steps[on & np.roll(on, 1) & (steps < 0.6 * radius)].sum())
            if (
                followed > max(best_length, 0.4 * radius)
                and on.sum() >= 4
                and quantile_of(away, 0.96 if pixel else 1) <= 2 * slack
                and radius < 3 * size
            ):
                best, best_length = (centre, radius), followed
    return best


def _pie_around(centre: Floats, radius: float, shapes: Sequence[Polygon], pixel: float) -> Pie | None:
    bounds = Box.at(*centre).grown(1.45 * radius)
    near = [shape for shape in shapes if bounds.contains(shape.box)]
    slack = max(2.5 * pixel, (0.025 if pixel else 0.01) * radius)
    if len(near) < 2:
        return None
    if pixel:  # one slice's arc fixes the centre only roughly
        for width in (0.06 * radius, slack):
            points = np.concatenate([shape.points for shape in near])
            rim = points[np.abs(np.hypot(*(points - centre).T) - radius) <= width]
            centre, radius = fit_circle(rim) if len(rim) > 8 else (centre, radius)
    slices, inner, exploded = [], [], False
    for shape in near:
        own = centre
        reach = np.hypot(*(shape.points - centre).T)
        if (
            pixel and 0 < (reach > radius + slack).mean() < 0.15 and (np.abs(reach - radius) < slack).sum() > 4
        ):  # a leader line sticks out
            shape, reach = Polygon(shape.points[reach <= radius + slack], shape.paint), reach[reach <= radius + slack]
        if abs(reach.max() - radius) > 1.5 * slack or (reach > radius - slack).sum() < 2:
            arc = _outer_arc(shape.points, pixel) if reach.max() > 0.6 * radius else None
            own = arc[0] if arc and abs(arc[1] / radius - 1) < 0.06 else shape.points[reach.argmin()]
            reach = np.hypot(*(shape.points - own).T)
            if abs(reach.max() / radius - 1) > 0.06 or np.hypot(*(own - centre)) > 0.4 * radius:
                continue
        rim = shape.points[reach > reach.max() - slack]
        angles = np.sort(np.arctan2(rim[:, 0] - own[0], own[1] - rim[:, 1]) % tau)
        gaps = np.diff(angles, append=angles[0] + tau)
        whole = gaps.max() < 0.3 and reach.min() > 0.9 * radius
        rounded = gaps[gaps < 0.45].sum() > 0.8 * (tau - gaps.max())
        if len(angles) < 2 or whole or not rounded or reach.min() > 0.93 * radius:
            continue
        exploded |= own is not centre
        slices.append(Slice(shape, float(angles[(gaps.argmax() + 1) % len(angles)]), float(tau - gaps.max())))
        inner.append(float(reach.min()))
    hub = inner[max(range(len(slices)), key=lambda i: slices[i].sweep)] if slices else 0
    slices = _uncovered(
        [
            piece
            for piece, own in zip(slices, inner, strict=True)
            if own < hub + (0.75 if pixel else 0.3) * (radius - hub)
        ]
    )
    if len(slices) < 2:
        return None
    swept = sum(piece.sweep for piece in slices)
    half = abs(swept - pi) < 0.05 * pi
    if not half and not 0.85 * tau < swept < 1.05 * tau:
        return None
    slices.sort(key=lambda piece: (piece.start + 0.02) % tau)
    if pixel and not half and not exploded:  # a slice too thin to trace shows as a gap
        blanks = [
            (after.start - piece.start - piece.sweep + pi) % tau - pi
            for piece, after in zip(slices, [*slices[1:], slices[0]], strict=True)
        ]
        usual = min(float(np.median(blanks)), 4 * pixel / radius)
        for piece, gap in zip(list(slices), blanks, strict=True):
            if gap - usual > max(3.5 * pixel / radius, 0.025):
                start = piece.start + piece.sweep + usual
                slices.insert(
                    slices.index(piece) + 1,
                    Slice(
                        Polygon(piece.shape.points[:3], Paint(fill=WHITE)), start % tau, gap - 2 * usual, unseen=True
                    ),
                )
        swept = sum(piece.sweep for piece in slices)
    seam = 0 if half or tau - swept > len(slices) * max(4 * pixel / radius, 0.05) else (tau - swept) / len(slices)
    sizes = [piece.sweep + seam for piece in slices]
    if pixel and exploded:
        sizes = [area_and_centroid(piece.shape.points)[0] for piece in slices]
    for piece, size in zip(slices, sizes, strict=True):
        piece.share = size / sum(sizes)
    hole = min(inner) / radius if min(inner) > 0.2 * radius else _covered_middle(near, centre, radius)
    return Pie((float(centre[0]), float(centre[1])), radius, hole, slices, 1.0 if half or seam else swept / tau)


def _uncovered(slices: list[Slice]) -> list[Slice]:
    """Drop the shadows and outlines that lie under a later slice."""

    def covers(upper: Slice, lower: Slice) -> bool:
        return (
            abs((upper.middle - lower.middle + pi) % tau - pi) < 0.25 * lower.sweep
            and abs(upper.sweep - lower.sweep) < 0.1 * lower.sweep
        )

    return [piece for i, piece in enumerate(slices) if not any(covers(later, piece) for later in slices[i + 1 :])]


def _covered_middle(shapes: Sequence[Polygon], centre: Floats, radius: float) -> float:
    """A doughnut is often a pie under a blank disc."""
    discs = [
        s.box.width / 2
        for s in shapes
        if np.hypot(*(np.array(s.box.center) - centre)) < 0.02 * radius
        and abs(s.box.width - s.box.height) < 0.02 * radius
    ]
    return max((size / radius for size in discs if 0.2 * radius < size < 0.95 * radius), default=0.0)
