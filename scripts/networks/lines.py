"""Seeded crops as the reader cuts them: lines of text, text at the wrong angle, and marks that are no text."""

from __future__ import annotations

from math import ceil
from random import Random

import cv2
import numpy as np
import phrases
from typefaces import ink_of, rotated, some_face, some_icon

from chartloom.reading.ocr.small_recognizer import ALPHABET, FOREIGN, MARKS, TURNED, UPRIGHT

_ALIKE = str.maketrans("−–’", "--'")
_LONGEST = 20  # characters
_READS_TURNED = set("0689 1lIoOxXsSzZNHnudpbq.,'-+%()/:=*MW")


def _text(random: Random) -> str:
    draw = random.random()
    if draw < 0.42:
        return phrases.number(random)
    if draw < 0.54:
        return phrases.date(random)
    if draw < 0.56:
        return " ".join(phrases.number(random) for _ in range(2))
    return phrases.wording(random, 3)[:_LONGEST].strip()


def some_marks(random: Random, size: float) -> np.ndarray:
    """Markers, dashes and stretches of line."""
    side, count = 48, random.choice([1, 1, 1, 2, 2, 3, 4, 6])
    ink = np.zeros((2 * side, side * (count + 2)), np.uint8)
    corners, hollow, step = random.choice([2, 3, 3, 4, 4, 24, 24, 24]), random.random() < 0.3, random.uniform(0.4, 1.1)
    turns = 2 * np.pi * (np.arange(corners) / corners + random.choice([0, 0.125, 0.25, 0.75]))
    outline, jitter = np.column_stack([np.cos(turns), np.sin(turns)]) * side * 0.4, random.choice([0, 0.1, 0.25])
    centres = np.array([(1 + step * index, 1 + random.gauss(0, jitter)) for index in range(count)]) * side
    for centre in centres:
        points = [(outline + centre).astype(np.int32)]
        cv2.polylines(ink, points, True, 255, random.randint(3, 6))
        if not (hollow and (count > 1 or corners < 5)):  # a lone ring is an `o`
            cv2.fillPoly(ink, points, 255)
    if random.random() < 0.35 or (corners == 2 and count == 1):
        line = np.array([centres[0] - (30, random.gauss(0, 15)), *centres, centres[-1] + (30, random.gauss(0, 15))])
        cv2.polylines(ink, [line.astype(np.int32)], False, 255, random.randint(2, 8))
    return cv2.resize(ink, None, fx=size / side, fy=size / side, interpolation=cv2.INTER_AREA)


def _worn(ink: np.ndarray, random: Random, size: float) -> np.ndarray:
    """Grey levels, as resampling, a scanner or JPEG leaves them."""
    cover = ink.astype(np.float32) / 255
    if random.random() < 0.5:
        cover = cv2.pow(cover, random.uniform(0.55, 1.5))
    if random.random() < 0.35:
        spread = random.uniform(0.3, 0.4 + 0.025 * size)
        cover = cv2.GaussianBlur(cover, (5, 5), spread, sigmaY=spread if random.random() < 0.7 else 0.1)
    ground = 255 if random.random() < 0.6 else random.uniform(170, 255)
    levels = ground - cover * random.uniform(70 if random.random() < 0.3 else 150, ground)
    if random.random() < 0.15:
        levels += np.random.default_rng(random.getrandbits(32)).normal(0, random.uniform(1, 9), levels.shape)
    if size > 14 and random.random() < 0.08:
        levels = np.where(levels < ground - random.uniform(0.3, 0.6) * (ground - levels.min()), 0, 255)
    grey = levels.clip(0, 255).astype(np.uint8)
    if random.random() < 0.25:
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, random.randint(35, 92)])[1], 0)
    return grey


def _cluttered(ink: np.ndarray, random: Random, size: float) -> np.ndarray:
    """A grid line, a curve or the edge of a bar behind the text."""
    rows, columns = ink.shape
    behind, shade = np.zeros_like(ink), round(255 * random.random() ** 2) + 12
    x, y = random.randrange(columns), random.randrange(rows)
    across, down = random.choice([(999, 0), (999, 0), (0, 999), (999, round(random.gauss(0, 600)))])
    width = max(round(size * random.uniform(0.03, 0.14)), 1)
    if random.random() < 0.25:
        shade, width = min(shade, 110), round(3 * size)
        x, y = x + width // 2 * (across == 0), y + width // 2 * (across > 0)
    cv2.line(behind, (x - across, y - down), (x + across, y + down), min(shade, 255), width, cv2.LINE_AA)
    return cv2.max(ink, behind)


def _on_a_fill(grey: np.ndarray, ink: np.ndarray, random: Random) -> np.ndarray:
    """Pale text with a dark outline or shadow, or the reverse, on a ground of any shade."""
    rim = cv2.dilate(ink, np.ones((random.choice([2, 3, 3]),) * 2, np.uint8))
    halo = (cv2.GaussianBlur(rim, (3, 3), random.uniform(0.3, 1.2)) / 170).clip(0, 1)
    levels = halo * grey + (1 - halo) * random.uniform(40, 220)
    return (255 - levels if random.random() < 0.7 else levels).astype(np.uint8)


def _cropped(ink: np.ndarray, random: Random, size: float) -> np.ndarray | None:
    """As `Strip.crop` does it: tight and given a margin or, where the ground is busy, loose."""
    left, top, width, height = cv2.boundingRect((ink > 0.33 * ink.max()).astype(np.uint8))
    if height < 3:
        return None
    loose, room = random.random() < 0.2, ceil(0.6 * height) + 2
    ink = cv2.copyMakeBorder(ink[max(top - 1, 0) :, max(left - 1, 0) :][: height + 2, : width + 2], *[room] * 4, 0)
    grey = _worn(_cluttered(ink, random, size) if random.random() < (0.5 if loose else 0.04) else ink, random, size)
    if random.random() < (0.35 if loose else 0.05):
        grey = _on_a_fill(grey, ink, random)
    zoom = ceil(20 / (height * random.uniform(1.4, 2)))
    grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    if loose:
        trims = [round(zoom * (room + 1 - height * random.uniform(0.03, 0.55))) for _ in range(4)]
        return grey[trims[0] : -trims[1], trims[2] : -trims[3]]
    inner = grey[zoom * room : -zoom * room, zoom * room : -zoom * room]
    down = [max(round(zoom * (height * random.gauss(0.26, 0.025) - 1)), 0) for _ in range(2)]
    across, ground = round(0.35 * zoom * height), int(np.sort(grey[0])[grey.shape[1] // 2])
    return cv2.copyMakeBorder(inner, *down, across, across, cv2.BORDER_CONSTANT, value=ground)


def draw_line(random: Random) -> tuple[np.ndarray, int, str]:
    """A grey crop, its kind, and what it says in the network's alphabet."""
    size, draw = 8 * 4 ** (random.random() ** 1.6), random.random()
    is_chinese = draw > 0.98
    text = phrases.chinese(random) if is_chinese else _text(random)
    kind = MARKS if draw < 0.07 else TURNED if draw < 0.14 and set(text) - _READS_TURNED else UPRIGHT
    if kind == MARKS:
        ink = some_marks(random, size) if draw < 0.03 else np.rot90(some_icon(random, size), random.randrange(4)).copy()
    else:
        ink = ink_of(text, some_face(random, size, is_chinese), random)
    if kind == TURNED:
        ink = rotated(ink, random.choice([180, 180, 90, -90, 90, -90, *[45, -45] * (len(text) > 1)]))
    elif random.random() < 0.1:
        ink = rotated(ink, random.gauss(0, 4 / max(len(text), 3)))
    if kind == UPRIGHT and random.random() < 0.015:  # with a legend's key
        key = some_marks(random, 0.8 * size)
        key = key[:, : cv2.boundingRect(key)[0] + cv2.boundingRect(key)[2] + 1][:, -2 * len(key) :]
        ink, text = np.hstack([cv2.resize(key, (key.shape[1], len(ink))), ink]), FOREIGN + text
    crop = _cropped(ink, random, size)
    if crop is None:
        return draw_line(random)
    return crop, kind, "".join(each if each in ALPHABET else FOREIGN for each in text.translate(_ALIKE))
