"""Seeded patches of charts, with the markers that are in them and everything that might pass for one."""

from __future__ import annotations

import string
from functools import cache

import cv2
import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from chartloom.reading.pixels.marker_network import FORMS

SIDE = 160
_FORM_OF = {
    **dict.fromkeys("ooooooo8hHp", "round"),
    **dict(
        zip(
            "sDd^v<>*+PxX_|",
            [
                "square",
                "diamond",
                "diamond",
                "up",
                "down",
                "left",
                "right",
                "star",
                "plus",
                "plus",
                "cross",
                "cross",
                "dash",
                "bar",
            ],
            strict=True,
        )
    ),
    **dict.fromkeys("1234", "fork"),
    "✳": "star",
}
_SYMBOLS = "oooooooooo8hHpssssDDd^^^vv<>**✳++PxxX___||1234"
_DASHES = [(1, 1.65), (1, 3), (3.7, 1.6), (6, 6), (6.4, 1.6, 1, 1.6), (3, 5, 1, 5), (2, 2)]
_HATCHES = ["/", "//", "\\\\", "x", "xx", "+", "-", "|", ".", "..", "o", "*"]
_LETTERS = string.digits * 6 + string.ascii_letters + "..,--%()=eaonx"
Colour = tuple[float, ...]


@cache
def _words() -> list[Path]:
    random = np.random.default_rng(0)
    families = ("DejaVuSans", "DejaVuSerif", "Liberation", "STIXGeneral", "cmr10", "cmss10")
    fonts = sorted(
        font.fname
        for font in font_manager.fontManager.ttflist
        if any(family in font.fname for family in families) and "Display" not in font.fname
    )
    return [
        TextPath(
            (0, 0),
            "".join(random.choice(list(_LETTERS), random.integers(1, 9)))
            if index % 3
            else f"{random.normal() * 10 ** random.integers(3):.{index % 2}f}",
            size=1,
            prop=font_manager.FontProperties(fname=random.choice(fonts)),
        )
        for index in range(1500)
    ]


def _row(places: np.ndarray, level: float, dim: int) -> np.ndarray:
    return np.column_stack([places, np.full_like(places, level)])[:, :: 1 - 2 * dim]


class Patch:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.renderer = RendererAgg(SIDE, SIDE, 72)
        self.smooth = self.chance(0.9)
        self.unit = self.between(0.6, 2.6)  # pixels to a point
        self.dark = self.chance(0.05)
        self.grey = self.chance(0.22)
        self.markers: list[tuple[float, float, float, float, float]] = []  # x, y, size, hollow, form

    def chance(self, share: float) -> bool:
        return bool(self.random.random() < share)

    def between(self, low: float, high: float) -> float:
        return float(np.exp(self.random.uniform(np.log(low), np.log(high))))

    def ink(self) -> Colour:
        if self.grey or self.chance(0.15):
            level = 0.0 if self.chance(0.6) else self.random.uniform(0, 0.65)
            return (1 - level if self.dark else level,) * 3
        colour = self.random.random(3)
        return tuple(colour if colour.min() < 0.75 else colour * 0.7)

    def paper(self) -> Colour:
        if self.dark:
            return tuple(self.random.uniform(0, 0.2) + self.random.uniform(0, 0.06, 3))
        return (
            (1.0,) * 3 if self.chance(0.55) else tuple(1 - self.between(0.01, 0.25) - self.random.uniform(0, 0.05, 3))
        )

    def pen(self, colour: Colour, width: float, dashes: tuple[float, ...] = ()):
        pen = self.renderer.new_gc()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        pen.set_antialiased(self.smooth)
        if dashes:
            pen.set_dashes(0, [length * max(width, self.unit * 0.8) for length in dashes])
        return pen

    def stroke(self, points: np.ndarray, colour: Colour, width: float, dashes: tuple[float, ...] = ()) -> None:
        self.renderer.draw_path(self.pen(colour, width, dashes), Path(points), Affine2D())

    def segments(
        self, starts: np.ndarray, ends: np.ndarray, colour: Colour, width: float, dashes: tuple[float, ...] = ()
    ) -> None:
        if len(starts):
            path = Path(np.stack([starts, ends], axis=1).reshape(-1, 2), [Path.MOVETO, Path.LINETO] * len(starts))
            self.renderer.draw_path(self.pen(colour, width, dashes), path, Affine2D())

    def fill(self, points: np.ndarray, colour: Colour, edge: float = 0, hatch: str = "") -> None:
        pen = self.pen((0, 0, 0), edge)
        if hatch:
            pen.set_hatch(hatch)
            pen.set_hatch_color((0, 0, 0, 1))
        self.renderer.draw_path(pen, Path([*points, points[0]], closed=True), Affine2D(), colour)

    def block(
        self, left: float, low: float, right: float, high: float, colour: Colour, edge: float = 0, hatch: str = ""
    ) -> None:
        self.fill(np.array([(left, low), (right, low), (right, high), (left, high)]), colour, edge, hatch)

    def dashes(self, share: float) -> tuple[float, ...]:
        return _DASHES[self.random.integers(len(_DASHES))] if self.chance(share) else ()

    def draw_frame(self) -> None:
        random = self.random
        self.block(-5, -5, SIDE + 5, SIDE + 5, self.paper())
        low = np.where(random.random(2) < 0.3, random.uniform(5, 70, 2), -20)
        high = np.where(random.random(2) < 0.25, random.uniform(90, 155, 2), SIDE + 20)
        self.block(*low, *high, self.paper(), self.unit * self.between(0.5, 2.5) * self.chance(0.6))
        shade = (random.uniform(0.5, 1),) * 3 if self.chance(0.5) else self.ink()
        width, dashes, gridded = self.unit * self.between(0.3, 2.5), self.dashes(0.6), self.chance(0.65)
        for dim in (0, 1):
            step = self.between(14, 150)
            places = np.arange(low[dim] + random.uniform(0, 60), high[dim], step)
            sides = [low[1 - dim], high[1 - dim]]
            if gridded and self.chance(0.85):
                self.segments(*(_row(places, side, dim) for side in sides), shade, width, dashes)
            if self.chance(0.1):  # an axis that crosses the plot
                sides.append(random.uniform(0, SIDE))
                self.stroke(_row(np.array([-9.0, SIDE + 9]), sides[-1], dim), (0, 0, 0), self.unit)
            self.draw_ticks(places, sides, dim, 1)
            if len(places) and self.chance(0.4):
                minor = np.arange(places[0], high[dim], max(step / random.choice([2, 4, 5, 10]), 4))
                self.draw_ticks(minor, sides, dim, 0.5)

    def draw_ticks(self, places: np.ndarray, sides: list[float], dim: int, scale: float) -> None:
        reach = scale * self.unit * self.between(1.5, 9) * self.random.choice([(-1, 0), (0, 1), (-0.5, 0.5)])
        width = self.unit * self.between(0.5, 3.5) * scale**0.5
        for side in sides:
            self.segments(*(_row(places, side + end, dim) for end in reach), (0.9 * self.dark,) * 3, width)

    def draw_bundle(self) -> None:
        """Lines that run close and cross, which makes knots."""
        guide = self.curve()
        for _ in range(self.random.integers(2, 5)):
            drift = np.linspace(*self.random.normal(0, 9, (2, 2)), len(guide))
            self.draw_line(guide + drift, self.ink())

    def draw_bars(self) -> None:
        width, colours = self.between(5, 70), [self.ink() for _ in range(3)]
        hatch, edge = self.random.choice(_HATCHES) if self.chance(0.25) else "", self.unit * self.chance(0.4)
        base, step = self.random.uniform(-60, 40), width * self.random.uniform(1, 1.8)
        for index, left in enumerate(np.arange(-self.random.uniform(0, width), SIDE, step)):
            top = base + 2.5 * width + self.random.uniform(0, 120)
            self.block(left, base, left + width, top, colours[index % 3], edge, hatch)
            if edge:
                self.draw_whiskers(np.array([(left + width / 2, top)]), (0, 0, 0), 14)

    def draw_whiskers(self, centres: np.ndarray, colour: Colour, size: float) -> None:
        width, cap = self.unit * self.between(0.5, 1.5), self.random.uniform(1.5, 5) * self.unit * self.chance(0.7)
        for dim in (1, 0)[: 1 + self.chance(0.2)]:
            reach = np.eye(2)[dim] * self.random.uniform(0.6, 3, (len(centres), 1)) * size
            self.segments(centres - reach, centres + reach, colour, width)
            for tips in (centres - reach, centres + reach) if cap else ():
                self.segments(tips - np.eye(2)[1 - dim] * cap, tips + np.eye(2)[1 - dim] * cap, colour, width)

    def curve(self) -> np.ndarray:
        """A smooth path through the patch, at steps of about a pixel."""
        random, along = self.random, np.arange(-130.0, 130)
        away = random.uniform(0, 40) * np.sin(along / self.between(20, 200) + random.uniform(0, 7))
        turn = random.uniform(-1.5, 1.5)
        rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        return np.column_stack([along, away]) @ rotation + random.uniform(30, SIDE - 30, 2)

    def zigzag(self, step: float) -> np.ndarray:
        places = np.arange(-self.random.uniform(0, step), SIDE + step, step)
        heights = np.cumsum(self.random.normal(0, self.between(1, 25), len(places)))
        return np.column_stack([places, heights - heights.mean() + self.random.uniform(20, SIDE - 20)])

    def draw_line(self, points: np.ndarray, colour: Colour, widest: float = 7) -> None:
        if self.chance(0.08):
            spread = (0, self.random.uniform(5, 30))
            self.fill(np.concatenate([points - spread, (points + spread)[::-1]]), (*colour, 0.25))
        self.stroke(points, colour, min(self.unit * self.between(0.4, 3), widest), self.dashes(0.3))

    def draw_markers(self, size: float, guide: np.ndarray) -> None:
        random, colour, layout = self.random, self.ink(), self.random.random()
        if layout < 0.33:
            centres = random.uniform(-5, SIDE + 5, (int(self.between(1, min(70, 9000 / size**2) + 2)), 2))
        elif layout < 0.66:
            centres = guide[random.integers(len(guide), size=int(self.between(3, 420 / size + 4)))]
            centres = centres + random.normal(0, self.between(0.3, 20), centres.shape)
        elif layout < 0.84:
            centres = self.curve()[:: max(4, round(size * self.between(0.35, 4)))]
        else:
            centres = self.zigzag(max(size * self.between(0.8, 8), 5))
        if layout > 0.66 and self.chance(0.7):
            self.draw_line(centres, colour if self.chance(0.85) else self.ink(), 0.33 * size)
        if layout > 0.84 and self.chance(0.3):
            self.draw_whiskers(centres, colour if self.chance(0.6) else (0, 0, 0), size)
        symbol = _SYMBOLS[random.integers(len(_SYMBOLS))]
        style = MarkerStyle((8, 2, 0) if symbol == "✳" else symbol)
        is_filled = style.is_filled() and symbol != "✳"
        hollow = is_filled and size > 5 and self.chance(0.22)
        opacity = random.uniform(0.35, 0.9) if self.chance(0.15) else 1.0
        rim = colour if hollow or not is_filled or self.chance(0.6) else (float(self.chance(0.4)),) * 3
        width = min(self.unit * self.between(0.5 if hollow else 0.2, 1.6), size / 5)
        if not is_filled:
            size = max(size, 5)
        face = (*colour, opacity) if is_filled and not hollow else (1, 1, 1, 1) if hollow and self.chance(0.4) else None
        pen = self.pen((*rim, opacity), width)
        pen.set_snap(snapped := self.chance(0.35))
        pen.set_joinstyle("miter")
        outline = style.get_transform().transform_path(style.get_path())
        extent, form = np.ptp(outline.vertices, axis=0).max(), FORMS.index(_FORM_OF[symbol])
        sizes = size * (random.uniform(0.7, 1.6, len(centres)) if self.chance(0.08) else np.ones(len(centres)))
        for (x, y), own in zip((np.floor(centres) + 0.5 if snapped else centres).tolist(), sizes.tolist(), strict=True):
            self.renderer.draw_path(pen, outline, Affine2D.from_values(own, 0, 0, own, x, y), face)
            self.markers.append((x, SIDE - y, own * extent + width, hollow, form))

    def draw_text(self) -> None:
        size, colour = self.unit * self.between(6, 20), self.ink() if self.chance(0.25) else (0.9 * self.dark,) * 3
        turn = 0 if self.chance(0.7) else self.random.choice([90, -90, 45, 30, -30])
        for _ in range(self.random.integers(1, 5)):
            place = Affine2D().scale(size).rotate_deg(turn).translate(*self.random.uniform(-20, SIDE, 2))
            self.renderer.draw_path(self.pen(colour, 0), _words()[self.random.integers(1500)], place, colour)

    def worn(self) -> np.ndarray:
        """The pixels, as resampling, a scanner or JPEG leaves them."""
        pixels = np.asarray(self.renderer.buffer_rgba())[..., :3].astype(np.float32)
        if self.chance(0.3):
            pixels = cv2.GaussianBlur(pixels, (0, 0), self.random.uniform(0.4, 1.1))
        if self.chance(0.12):
            pixels += self.between(1, 5) * self.random.standard_normal(pixels.shape, np.float32)
        pixels = pixels.clip(0, 255).astype(np.uint8)
        if self.chance(0.3):
            quality = [cv2.IMWRITE_JPEG_QUALITY, int(self.random.integers(45, 96))]
            pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
        return pixels


def draw_marks(patch: Patch) -> None:
    patch.draw_frame()
    if patch.chance(0.08):
        patch.draw_bars()
    elif patch.chance(0.05):
        patch.fill(np.array([*patch.zigzag(patch.between(5, 60)), (SIDE + 70, -9), (-70, -9)]), patch.ink())
    for _ in range(patch.random.integers(1, 4) * patch.chance(0.35)):
        patch.draw_line(patch.curve() if patch.chance(0.5) else patch.zigzag(patch.between(2, 60)), patch.ink())
    if patch.chance(0.12):
        patch.draw_bundle()
    size, guide = min(max(patch.unit * patch.between(3.5, 16), 3.5), 34), patch.curve()
    for _ in range(patch.random.choice([0, 0, 1, 1, 1, 1, 2, 2, 3])):
        patch.draw_markers(size * patch.between(0.85, 1.2), guide)


def draw_scene(seed: int) -> tuple[np.ndarray, np.ndarray]:
    """RGB pixels, and a row for each marker: x, y, size, whether it is hollow, and its index in FORMS."""
    patch = Patch(seed)
    draw_marks(patch)
    if patch.chance(0.55):
        patch.draw_text()
    markers = np.array(patch.markers, np.float32).reshape(-1, 5)
    return patch.worn(), markers[((markers[:, :2] >= 0) & (markers[:, :2] < SIDE - 0.01)).all(axis=1)]
