"""Seeded patches of charts with text as charts set it: along axes, in legends, on marks and in paragraphs."""

from __future__ import annotations

from collections.abc import Callable
from math import cos, radians, sin
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import phrases
from lines import some_marks
from patches import SIDE, Patch, draw_marks
from typefaces import ink_of, some_face

_CORE = 0.42  # ems: the thickness of the band that stands for a line
_MOST_CLUTTER = 40  # mean levels from the ground, beyond which text gets a box of its own
_FINE = 4  # bits of the fractions of a pixel in which polygons are drawn


class Line(NamedTuple):
    centre: np.ndarray
    length: float
    size: float
    angle: float

    def corners(self, along: float, across: float) -> np.ndarray:
        """Of a box that is `along` ems longer than the ink at each end, and `across` ems thick."""
        c, s = cos(radians(self.angle)), sin(radians(self.angle))
        half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (
            self.length / 2 + along * self.size,
            across * self.size / 2,
        )
        return self.centre + half @ np.array([(c, -s), (s, c)])

    def mask(self, along: float, across: float) -> np.ndarray:
        corners = ((self.corners(along, across) - 0.5) * 2**_FINE).round().astype(np.int32)
        return cv2.fillConvexPoly(np.zeros((SIDE, SIDE), np.uint8), corners, 1, shift=_FINE)

    def core(self) -> np.ndarray:
        return self.mask(max(-1 / self.size, 0.12 - self.length / self.size / 2), _CORE - 1 / self.size)


class _Page:
    def __init__(self, seed: int) -> None:
        self.random, self.patch, self.lines = Random(seed), Patch(seed), list[Line]()
        self.taken = np.zeros((SIDE, SIDE), np.uint8)
        self.zoom = self.random.uniform(1, 1.9) if self.chance(0.6) else 1  # small print is enlarged to be detected
        self.usual = self.random.uniform(11, 22) if self.chance(0.85) else self.random.uniform(22, 36)
        self.draw_ground()
        self.pixels = np.asarray(self.patch.renderer.buffer_rgba())[..., :3]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def draw_ground(self) -> None:
        patch, draw = self.patch, self.random.random()
        if draw < 0.4:
            draw_marks(patch)
        elif draw < 0.6:
            patch.draw_frame()
        else:
            patch.block(-5, -5, SIDE + 5, SIDE + 5, patch.paper())
        if 0.5 < draw < 0.63:
            patch.draw_bars()
        elif 0.63 < draw < 0.72:  # wedges, stacks and pictures
            for _ in range(self.random.randint(1, 5)):
                corners = patch.random.uniform(-60, SIDE + 60, (3, 2))
                patch.fill(corners, patch.ink(), self.chance(0.3))
                patch.block(*corners[0], *corners[0] + patch.random.uniform(5, 90, 2), patch.ink())

    def choose_style(self, size: float = 0) -> None:
        random = self.random
        self.size = size or self.usual * (random.uniform(0.8, 1.25) if self.chance(0.85) else random.uniform(1.2, 2.2))
        self.is_chinese, self.space = self.chance(0.05), random.choice([1, random.uniform(1, 1.5)])
        self.face = some_face(random, max(self.size / self.zoom, 7), self.is_chinese, self.chance(0.2))
        self.colour = (
            np.array(self.patch.ink() if self.chance(0.3) else [random.choice([0, 0, 0.2, 0.4, 0.6])] * 3) * 255
        )
        self.backing = random.choices(["none", "box", "halo"], [8, 2, 1])[0]

    def ink(self, text: str) -> np.ndarray:
        ink = ink_of(text, self.face, self.random, self.space)
        left, top, width, height = cv2.boundingRect((ink > 30).astype(np.uint8))
        ink = ink[top : top + max(height, 1), left : left + max(width, 1)]
        return cv2.resize(ink, None, fx=self.size / self.face.size, fy=self.size / self.face.size)

    def power_of_ten(self) -> np.ndarray:
        base, power = self.ink("10"), cv2.resize(self.ink(str(self.random.randint(-9, 9))), None, fx=0.7, fy=0.7)
        rows = len(base) + len(power) // 2
        return np.hstack(
            [
                np.pad(base, ((rows - len(base), 0), (0, 1))),
                np.pad(power, ((0, max(rows - len(power), 0)), (0, 0)))[:rows],
            ]
        )

    def labels(self) -> tuple[Callable[[], np.ndarray], bool]:
        """A source of labels of one kind, and whether they are figures."""
        random = self.random
        kinds = [
            (5, True, lambda: phrases.number(random)),
            (5, True, lambda: str(random.randint(-2, 12) * random.choice([1, 1, 1, 5, 10]))),
            (2.5, True, lambda: "−" + phrases.number(random).lstrip("-−–+$€£<>")),
            (2, True, lambda: f"{random.random() * random.choice([1, 1, 10]):.{random.choice([1, 2])}f}"),
            (1, True, lambda: str(random.randint(1900, 2030))),
            (1.5, False, lambda: phrases.date(random)),
            (6, False, lambda: phrases.wording(random, 3)[:28]),
            (2, False, lambda: random.choice("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghknpqrstuyz")),
        ]
        _, are_figures, text = random.choices(kinds, [kind[0] for kind in kinds])[0]
        if self.is_chinese:
            return lambda: self.ink(phrases.chinese(random)), False
        return (self.power_of_ten, True) if self.chance(0.03) else (lambda: self.ink(text()), are_figures)

    def paint(self, ink: np.ndarray, centre: np.ndarray, angle: float, colour: np.ndarray, is_text: bool) -> None:
        middle = np.array(ink.shape[::-1]) / 2 - 0.5
        turn = cv2.getRotationMatrix2D(middle.tolist(), angle, 1)
        turn[:, 2] += centre - 0.5 - middle
        turn[:, 2] = turn[:, 2] if angle % 90 else turn[:, 2].round()
        sheet = cv2.warpAffine(ink, turn, (SIDE, SIDE))
        left, top, width, height = cv2.boundingRect(sheet)
        if not width:
            return
        pad = round(0.2 * self.size)
        window = np.s_[max(top - pad, 0) : top + height + pad, max(left - pad, 0) : left + width + pad]
        cover, under = sheet[window], self.pixels[window]
        ground = np.sort(under[::2, ::2].reshape(-1, 3), axis=0)[under[::2, ::2].size // 6]
        if is_text:
            free = self.taken[window] == 0
            clutter = np.abs(under[..., 1][free].astype(int) - ground[1]).sum() / cover.size
            if self.backing == "box" or clutter > _MOST_CLUTTER:
                under[free] = ground
            elif self.backing == "halo":
                under[(cv2.dilate(cover, np.ones((3, 3))) > 60) & free] = 255 * (colour.mean() < 150)
            if abs(colour.mean() - ground.mean()) < 65:
                colour = np.full(3, 255 * (ground.mean() < 165))
        under[:] = under + cover[..., None] * ((colour - under) / 255)

    def put(self, ink: np.ndarray, anchor: np.ndarray, share: float, angle: float = 0) -> bool:
        """With the point `share` of the way along it at `anchor`, unless other text is in the way."""
        along = np.array([cos(radians(angle)), -sin(radians(angle))])
        line = Line(anchor + (0.5 - share) * ink.shape[1] * along, ink.shape[1], self.size, angle)
        room = line.mask(0.2, 0.8)
        if not room.any() or (room & self.taken).any():
            return False
        self.paint(ink, line.centre, angle, self.colour, is_text=True)
        self.taken |= room
        self.lines.append(line)
        return True

    def stroke(self, start: np.ndarray, end: np.ndarray, shade: int, width: int) -> None:
        sheet = cv2.line(np.zeros_like(self.taken), start.astype(int).tolist(), end.astype(int).tolist(), 1, width)
        self.pixels[sheet > self.taken] = shade

    def draw_axis(self, anchors: list[np.ndarray], towards: np.ndarray, clear: float) -> None:
        """Ticks that start `clear` ems from each anchor, and the line that they stand on."""
        random = self.random
        near = towards * self.size * (clear + random.uniform(0.15 + 0.15 * (towards[0] < 0), 0.7))
        far, shade, width = (
            near + towards * random.uniform(2, 10),
            random.choice([0, 0, 90, 190]),
            random.choice([1, 1, 2]),
        )
        end = far + towards * SIDE * self.chance(0.2)
        for anchor in anchors:
            self.stroke(anchor + near, anchor + end, shade, width)
        if anchors and self.chance(0.8):
            self.stroke(anchors[0] + far, anchors[-1] + far, shade, width)

    def keys(self) -> Callable[[np.ndarray], None]:
        """Draws a legend's key that ends short of a place."""
        random = self.random
        rows, columns = round(self.size * random.choice([0.15, 0.6, 0.9])), round(self.size * random.uniform(0.6, 2))
        is_block, gap = self.chance(0.5), self.size * random.uniform(0.2, 0.8)

        def draw(place: np.ndarray) -> None:
            key = np.full((max(rows, 1), columns), 255, np.uint8) if is_block else some_marks(random, 0.8 * self.size)
            left, top, width, height = cv2.boundingRect(key)
            key = key[top : top + height, left : left + width][:, -round(2 * self.size) :]
            self.paint(key, place - (gap + key.shape[1] / 2, 0), 0, 255 * np.array(self.patch.ink()), is_text=False)

        return draw

    def somewhere(self) -> np.ndarray:
        return self.patch.random.uniform(10, SIDE - 10, 2)

    def set_column(self) -> None:
        random, (label, _), key = self.random, self.labels(), self.keys()
        share, has_keys, (x, y) = random.choice([1, 1, 0, 0, 0.5]), self.chance(0.6), self.somewhere()
        pitch = self.size * random.choice([random.uniform(0.95, 1.5), random.uniform(1.5, 4)])
        anchors = [np.array([x, row]) for row in np.arange(y % pitch, SIDE, pitch)]
        inks, tilt = [label() for _ in anchors], self.chance(0.15) * random.uniform(-45, 45)
        for anchor, ink in zip(anchors, inks, strict=True):
            if self.put(ink, anchor, share, tilt) and share == 0 and has_keys:
                key(anchor)
        if share == 1 or (share == 0 and not has_keys):
            self.draw_axis(anchors * self.chance(0.7), np.array([2 * share - 1, 0]), 0)
        if share == 1 and inks and self.chance(0.6):  # the axis' title
            beyond = max(ink.shape[1] for ink in inks) + self.size * random.uniform(0.55, 1.1)
            self.choose_style(self.size)
            self.put(self.ink(self.sentence()), np.array([x - beyond, y]), 0.5, 90)

    def set_row(self) -> None:
        random, (label, are_figures), key = self.random, self.labels(), self.keys()
        has_keys = not are_figures and self.chance(0.3)
        least = 3.2 if has_keys else 0.5 if are_figures else 0.85
        gap, place, anchors = self.size * least * 5 ** (random.random() ** 2), self.somewhere() * (-0.2, 1), []
        while place[0] < SIDE:
            ink = label()
            if self.put(ink, place, 0) and has_keys:
                key(place)
            anchors.append(np.add(place, (ink.shape[1] / 2, 0)))
            place = np.add(place, (ink.shape[1] + gap, 0))
        self.draw_axis(anchors * (not has_keys and self.chance(0.6)), np.array([0, -1]), 0.4)

    def set_turned_row(self) -> None:
        random, (label, _), (x, y) = self.random, self.labels(), self.somewhere()
        angle = random.choice(
            [45, 45, 45, 90, 90, 90, -90, -45, 30, 60, random.uniform(8, 75), random.uniform(-75, -8)]
        )
        pitch = self.size * 0.98 * 3 ** (random.random() ** 2) / abs(sin(radians(angle)))
        anchors = [np.array([column, 0.7 * y]) for column in np.arange(x % pitch - pitch, SIDE + pitch, pitch)]
        share = 0.5 if self.chance(0.15) else float(angle > 0)
        for anchor in anchors:
            self.put(label(), anchor, share, angle)
        self.draw_axis(anchors * (share != 0.5 and self.chance(0.6)), np.array([0, -1]), 0.3 * (angle % 90 != 0))

    def set_paragraph(self) -> None:
        random, place = self.random, self.somewhere()
        angle, share = random.choices([0, 90, -90, 180], [10, 8, 1.5, 0.3])[0], random.choice([0, 0.5, 0.5, 1])
        down = np.array([sin(radians(angle)), cos(radians(angle))]) * self.size * random.uniform(1, 1.5)
        for row in range(random.choice([1, 1, 1, 2, 3, 6])):
            self.put(self.ink(self.sentence()), place + row * down, share, angle)

    def sentence(self) -> str:
        if self.is_chinese:
            return "".join(phrases.chinese(self.random) for _ in range(self.random.randint(1, 3)))
        return " ".join(phrases.wording(self.random, 2) for _ in range(self.random.randint(1, 3)))[:36]

    def set_scattered(self) -> None:
        label, _ = self.labels()
        spin = self.chance(0.08)
        for _ in range(self.random.randint(1, 6)):
            self.put(label(), self.somewhere(), 0.5, spin * self.random.uniform(-90, 90))

    def scanned(self, pixels: np.ndarray) -> np.ndarray:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) + self.patch.random.normal(
            0, self.random.uniform(2, 22), (SIDE, SIDE)
        )
        grey = (
            np.where(grey < self.random.uniform(150, 205), 0, 255) if self.chance(0.5) and grey.mean() > 190 else grey
        )
        return cv2.cvtColor(cv2.GaussianBlur(grey.clip(0, 255).astype(np.uint8), (3, 3), 0.6), cv2.COLOR_GRAY2RGB)


def draw_page(seed: int) -> tuple[np.ndarray, list[Line]]:
    """RGB pixels, and the lines of text in them."""
    page = _Page(seed)
    layouts = [page.set_column, page.set_row, page.set_turned_row, page.set_paragraph, page.set_scattered]
    for layout in page.random.choices(layouts, [5, 4.5, 4.5, 5, 3], k=page.random.choice([0, 1, 1, 1, 2, 2, 3])):
        page.choose_style()
        layout()
    pixels = page.patch.worn()
    return page.scanned(pixels) if page.chance(0.1) else pixels, page.lines
