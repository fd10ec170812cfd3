"""Paints text out of a picture, carrying the bars and lines that it covered on through it."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.ocr.words import Word
from chartloom.reading.quantiles import median_of
from chartloom.reading.raster import apart

_SAME = 22  # levels between two samples of one colour


def erase(pixels: Image, words: Sequence[Word]) -> Image:
    clean = pixels.copy()
    commonness = np.bincount(_bins(pixels[::3, ::3]).ravel(), minlength=4096)
    rows, columns = pixels.shape[:2]
    palette = _fill_colors(pixels, commonness)
    # Plain ones go first, so that their ink is not carried into their neighbours.
    for word in sorted(words, key=lambda word: not word.strip.glyphs):
        strip, text = word.strip, word.text
        if text.angle % 90:
            corners = (strip.corners() - 0.5).round().astype(np.int32)
            cv2.fillConvexPoly(clean, corners, strip.ground)
            cv2.polylines(clean, [corners], True, strip.ground, 2)
            continue
        margin = max(1.6, 0.12 * text.size) if strip.glyphs else 0.2 * text.size
        left, top, right, bottom = (round(edge) for edge in text.box.grown(margin))
        left, top, right, bottom = max(left, 1), max(top, 1), min(right, columns - 1), min(bottom, rows - 1)
        if right > left and bottom > top:
            window = clean[top - 1 : bottom + 1, left - 1 : right + 1]
            window[1:-1, 1:-1] = _filled(window, np.array(text.color), commonness, palette)
    return clean


def _fill_colors(pixels: Image, commonness: Image) -> Image:
    """The colours that cover much of the picture, the paper first."""
    samples = pixels[::3, ::3].reshape(-1, 3)
    bins = _bins(samples)
    common = [key for key in np.argsort(-commonness)[:12] if commonness[key] > 0.001 * len(samples)]
    colors = np.array([median_of(samples[bins == key][:500]) for key in common], np.int16)
    rim = np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
    return colors[np.argsort(apart(colors, rim) > 32, kind="stable")]


def _bins(pixels: Image) -> Image:
    coarse = pixels.astype(np.int32) >> 4
    return coarse[..., 0] << 8 | coarse[..., 1] << 4 | coarse[..., 2]


def _filled(window: Image, ink: Image, commonness: Image, palette: Image) -> Image:
    """The inside of `window` as its one-pixel border suggests."""
    window = window.astype(np.int16)
    inside = window[1:-1, 1:-1]
    above, below, before, after = window[:1, 1:-1], window[-1:, 1:-1], window[1:-1, :1], window[1:-1, -1:]
    border = np.concatenate([side.reshape(-1, 3) for side in (above, below, before, after)])
    if np.ptp(border, axis=0).max() <= _SAME / 2:
        return median_of(border)
    down, across = apart(above, below) <= _SAME, apart(before, after) <= _SAME
    sides = np.stack(np.broadcast_arrays(above, below, before, after))
    nearest = np.take_along_axis(sides, apart(sides, inside).argmin(axis=0)[None, ..., None], axis=0)[0]
    # Where both directions offer a colour, the rarer is the mark and the other is the ground.
    rarer_down = commonness[_bins(above)] <= commonness[_bins(before)]
    seen_across = (apart(inside, before) <= _SAME).mean(axis=1, keepdims=True) > 0.1
    seen_down = (apart(inside, above) <= _SAME).mean(axis=0, keepdims=True) > 0.1
    use_down = down & (
        ~across | np.where(rarer_down, seen_down | ~seen_across | (inside.shape[0] < inside.shape[1]), ~seen_across)
    )
    guess = np.where(use_down[..., None], above, np.where(across[..., None], before, nearest))
    paper = palette[0]
    fills = palette[(apart(palette, paper) > 2 * _SAME) & (apart(palette, ink) > _SAME)]
    if len(fills):
        bare = apart(guess, paper) <= _SAME
        _lay_bands(guess, inside, above[0], below[0], ~down & (~across | bare), fills, paper)
        turned = (~across & down & bare).T
        _lay_bands(guess.swapaxes(0, 1), inside.swapaxes(0, 1), before[:, 0], after[:, 0], turned, fills, paper)
    # A slanted line keeps its own pixels.
    colors = border[np.unique(_bins(border), return_index=True)[1]]
    common = commonness[_bins(colors)] > 0.2 * commonness.sum()
    colors = colors[~common & (apart(colors, ink) > 2 * _SAME) & (np.ptp(colors - ink, axis=1) > _SAME)]
    if len(colors):
        keep = apart(inside[:, :, None], colors).min(axis=2) <= _SAME
        guess = np.where(keep[..., None], inside, guess)
    return guess


def _lay_bands(
    guess: Image, inside: Image, above: Image, below: Image, open_: Image, fills: Image, paper: Image
) -> None:
    """Where a label covers the ends of stacked segments, give each row the fill that shows between its glyphs."""
    ends = [
        np.where(apart(side[:, None], fills).min(axis=1) <= _SAME, apart(side[:, None], fills).argmin(axis=1), -1)
        for side in (above, below)
    ]
    on_bar = (np.maximum(*ends) >= 0) & open_.any(axis=0)
    edges = np.flatnonzero(np.diff(on_bar, prepend=False, append=False))
    colors = np.vstack([fills, paper])
    for start, stop in zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True):
        if stop - start < 6:
            continue
        votes = (apart(inside[:, start:stop, None], fills) <= _SAME / 2).mean(axis=1)
        first, last = (int(np.median(end[start:stop])) for end in ends)
        # Glyph edges blend into greys, so a grey fill needs more votes than a coloured one.
        dull = np.ptp(fills, axis=1) < 3 * _SAME
        votes[:, dull] -= 0.42 if -1 in (first, last) else 0.15
        votes[:, dull & ~np.isin(np.arange(len(fills)), (first, last))] -= 0.15
        rows = np.concatenate([[first], np.where(votes.max(axis=1) > 0.04, votes.argmax(axis=1), -2), [last]])
        if first == -1 or last == -1:  # unless shown otherwise, the label is clear of the bar
            shown = np.flatnonzero(rows >= 0)
            stretches = np.split(shown, np.flatnonzero(np.diff(shown) > 4 + 0.3 * min(len(rows), 14)) + 1)
            shown = stretches[-1] if first == -1 else stretches[0]
            rows[: shown[0] if len(shown) else None] = rows[shown[-1] + 1 if len(shown) else 0 :] = -1
        known = np.flatnonzero(rows > -2)
        rows = rows[known[np.abs(np.arange(1, len(rows) - 1)[:, None] - known).argmin(axis=1)]]
        place = open_[:, start:stop]
        guess[:, start:stop][place] = np.broadcast_to(colors[rows][:, None], (*place.shape, 3))[place]
