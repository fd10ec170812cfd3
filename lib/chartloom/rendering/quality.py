"""The ChartReasoner paper's tests for blank, sparse and noisy pictures, on saturation and brightness."""

from __future__ import annotations

from typing import get_args

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.documents.limits import Limits
from chartloom.documents.pictures import Picture, Pixels
from chartloom.rendering.drawing import Drawing
from chartloom.rendering.flaws import Flaw, Rule

SIDE = 128  # cells along the longer side of the downsampled picture
# In levels of 255.
_VISIBLE = 4
_INK = 12  # by which a cell differs from the ground; a gridline stays below it
_SPECK = 12  # by which a pixel stands out from all four neighbours
# Shares of the picture.
_LEAST_INK = 0.006
_MARGIN = 0.15  # of the inked box on each side, where axes, titles and legends lie
_MOST_SPECKS = 0.06  # small print has up to half as many
_MOST_LONE_SPECKS = 0.003  # on a flat ground, where print has hardly any
_DOTTED = 0.1  # of a row or column, from which its specks are a dotted gridline
_MOST_CHANGES = 0.3
_TILES = 6  # each way


def flaws_of(drawing: Drawing) -> list[Flaw]:
    """Every reason to drop a drawing on its own, the gravest first."""
    return gravest_first([*pixel_flaws(pixels_of(drawing.png)), *drawing.flaws])


def gravest_first(flaws: list[Flaw]) -> list[Flaw]:
    return sorted(flaws, key=lambda flaw: get_args(Rule).index(flaw.rule))


def pixels_of(picture_file: bytes) -> Pixels:
    return Picture(picture_file, Limits()).pixels()


def downsampled(pixels: Pixels, width: int, height: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def pixel_flaws(pixels: Pixels) -> list[Flaw]:
    """`pixels` is RGB. The ground is whatever colour is commonest, so a dark theme is judged as a light one is."""
    step = max(1, round(max(pixels.shape[:2]) / SIDE))
    rows, columns = (max(size // step, 1) for size in pixels.shape[:2])
    cells = _saturation_and_brightness(downsampled(pixels[: rows * step, : columns * step], columns, rows))
    ground = divmod(int(np.bincount((cells[0] * 256 + cells[1]).ravel()).argmax()), 256)
    contrast = np.maximum(abs(cells[0] - ground[0]), abs(cells[1] - ground[1]))
    specks, lone_specks = _speck_shares(pixels, step)
    if specks > _MOST_SPECKS or lone_specks > _MOST_LONE_SPECKS:
        return [Flaw("noisy", f"{specks:.1%} of its pixels are specks")]
    if (changes := _change_share(cells)) > _MOST_CHANGES:
        return [Flaw("noisy", f"it is mottled all over, on {changes:.0%} of even its quieter parts")]
    if contrast.max() <= _VISIBLE:
        return [Flaw("blank", "it is one flat colour")]
    ink = contrast > _INK
    if ink.mean() < _LEAST_INK:
        return [Flaw("sparse", f"only {ink.mean():.2%} of it is drawn on")]
    if not _middle(ink).any():
        return [Flaw("sparse", "nothing is drawn between its edges")]
    return []


def _saturation_and_brightness(pixels: Pixels) -> NDArray[np.int32]:
    """Saturation is weighted by brightness, since it means nothing in a near-black pixel."""
    _, saturation, brightness = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV).astype(np.int32).transpose(2, 0, 1)
    return np.stack([saturation * brightness // 255, brightness])


def _speck_shares(pixels: Pixels, step: int) -> tuple[float, float]:
    """Averaging would hide noise, so this downsamples by picking pixels, each with its real neighbours."""
    height, width = pixels.shape[:2]
    if min(height, width) < 3:
        return 0.0, 0.0
    centre, *around = (
        _saturation_and_brightness(pixels[1 + down : height - 1 + down : step, 1 + across : width - 1 + across : step])
        for down, across in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
    )
    highest, lowest = np.maximum.reduce(around), np.minimum.reduce(around)
    specks = ((centre > highest + _SPECK) | (centre < lowest - _SPECK)).any(axis=0)
    lone = specks & (highest - lowest <= _VISIBLE).all(axis=0)
    is_ruled = (lone.mean(axis=0, keepdims=True) > _DOTTED) | (lone.mean(axis=1, keepdims=True) > _DOTTED)
    return float(specks.mean()), float((lone & ~is_ruled).mean())


def _change_share(cells: NDArray[np.int32]) -> float:
    """Of cells that differ from both neighbours, in the quieter parts: a chart has calm ones, and noise has none."""
    if min(cells.shape[1:]) <= 2 * _TILES:
        return 0.0
    own = cells[:, :-1, :-1]
    across, down = (abs(own - other).max(axis=0) > _VISIBLE for other in (cells[:, :-1, 1:], cells[:, 1:, :-1]))
    tiles = cv2.resize((across & down).astype(np.float32), (_TILES, _TILES), interpolation=cv2.INTER_AREA)
    return float(np.quantile(tiles.astype(float), 0.25))


def _middle(ink: NDArray[np.bool_]) -> NDArray[np.bool_]:
    spans = []
    for places in np.nonzero(ink):
        margin = int(_MARGIN * np.ptp(places))
        spans.append(slice(places.min() + margin, places.max() + 1 - margin))
    return ink[spans[0], spans[1]]
