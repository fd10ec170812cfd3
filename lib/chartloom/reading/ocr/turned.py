"""Rows of slanted or sideways labels, which the detector parts well only once they are turned level."""

from __future__ import annotations

from itertools import combinations
from math import copysign

import cv2
import numpy as np

from chartloom.reading.grouping import linked
from chartloom.reading.ocr.detector import Image, Region, detect, glyph_boxes
from chartloom.reading.ocr.mending import whole_words
from chartloom.reading.ocr.recognizer import recognise
from chartloom.reading.ocr.strips import cut
from chartloom.scene import Box

_ONE_ANGLE = 14.0  # degrees between labels of one row, as detected
_REACH = 7  # line heights beyond a row, within which the rest of it is sought
_MOST_ROWS = 12  # that get a second look
_CUSTOMARY = 15.0  # degrees: authors mostly choose a multiple of this


def landmarks(region: Region) -> Image:
    """The x and y of a region's ends and middle."""
    turn = np.radians(region.angle)
    return np.asarray((region.x, region.y) + np.outer((-0.5, 0, 0.5), (np.cos(turn), -np.sin(turn))) * region.length)


def _box(region: Region) -> Box:
    ends = landmarks(region)
    return Box(*ends.min(axis=0), *ends.max(axis=0)).grown(0.4 * region.height)


def _aligned(regions: list[Region], dim: int) -> list[list[Region]]:
    """Regions at one angle whose like ends or middles share their x (`dim` 0) or their y."""
    marks = [landmarks(region)[:, dim] for region in regions]
    pairs = combinations(enumerate(regions), 2)
    return linked(
        regions,
        (
            (i, j)
            for (i, a), (j, b) in pairs
            if abs(a.angle - b.angle) < _ONE_ANGLE and np.abs(marks[i] - marks[j]).min() < 0.5 * min(a.height, b.height)
        ),
    )


def straightened(pixels: Image, regions: list[Region], small_print: float) -> list[Region]:
    """Detect each row of turned labels afresh. A short region that leans a little, with no such row, is level."""
    turned = [region for region in regions if abs(region.angle) > 8][:400]
    rows = _aligned(turned, 1)
    rows = (
        [row for row in rows if len(row) > 1]
        + _aligned([row[0] for row in rows if len(row) == 1 and row[0].angle % 90], 0)
        + [row for row in rows if len(row) == 1 and not row[0].angle % 90]
    )
    kept = [region._replace(angle=0.0) for region in regions if abs(region.angle) <= 8]
    bands: list[tuple[Box, list[Region]]] = []
    loose: list[list[Region]] = []
    for row in sorted(rows, key=len, reverse=True):
        longest = sorted(row, key=lambda region: region.length / region.height)[len(row) // 2 :]
        angle = float(np.median([region.angle for region in longest]))
        custom = round(angle / _CUSTOMARY) * _CUSTOMARY
        angle = custom if abs(angle - custom) < 3.5 else angle
        if longest[-1].length < 3 * longest[-1].height and abs(abs(angle) - 45) < 10:  # too short to tell exactly
            angle = copysign(45, angle)
        band = Box.around(map(_box, row))
        crowded = len(row) > 3 and band.width < 3.2 * len(row) * np.median([region.height for region in row])
        if (
            crowded
            and band.height < min(0.5 * len(pixels), 1.2 * max(region.length + region.height for region in row))
            and not any(other.shared_area(band) > 0.5 * band.area for other, _ in bands)
        ):
            band = band.grown(2 * row[0].height, 0)
            bands.append((band, detect_level(pixels, band, angle, small_print)))
        elif len(row) > 2 or abs(angle) > 80 or len(row) == len(turned) == 2:
            loose.append([region._replace(angle=angle) for region in row])
        else:
            kept += [
                region._replace(angle=0.0) if abs(region.angle) < 25 and region.length <= 5 * region.height else region
                for region in row
            ]
    for index, row in enumerate(loose):
        kept = _with_row(pixels, kept, row, small_print) if index < _MOST_ROWS else kept + row
    for band, found in bands:
        titles = [
            r for r in kept if band.holds(r.x, r.y) and r.angle == 0 and r.length > 3 * r.height and r.y > band.mid(1)
        ]
        kept = [r for r in kept if r in titles or not band.holds(r.x, r.y) or _is_plain(pixels, r)]
        kept += [region for region in found if not any(_box(title).holds(region.x, region.y) for title in titles)]
    return kept


def _is_plain(pixels: Image, region: Region) -> bool:
    """Whether it reads as it stands, as a label does on hatching that passes for turned lines."""
    strips = cut(pixels, region, whole=True) if region.length > 1.5 * region.height else []
    return any(
        len(read.text) > 2 and read.confidence > 0.9 for read in recognise([strip.crop() for strip in strips], 0.5)
    )


def _with_row(pixels: Image, kept: list[Region], row: list[Region], small_print: float) -> list[Region]:
    """The network finds level text best, so a second look completes turned labels and finds their neighbours."""
    angle, height = row[0].angle, max(region.height for region in row)
    band = Box.around(map(_box, row))
    band = band.grown(0.5 * height, _REACH * height) if angle % 90 == 0 else band.grown(_REACH * height, height)
    found = detect_level(pixels, band, angle, small_print)
    whole = [line for line in found if any(_covers(line, piece) for piece in row)]
    missed = [line for line in found if angle % 90 and not any(_covers(line, other) for other in (*kept, *row))]
    pieces = [region for region in kept if region.angle or region.length < 1.3 * region.height] + row
    gone = [
        piece for piece in pieces if any(_covers(line, piece) and line.length > 0.85 * piece.length for line in whole)
    ]
    whole = [line for line in whole if any(_covers(line, piece) for piece in gone)]
    return [region for region in (*kept, *row) if region not in gone] + whole + missed


def _covers(line: Region, piece: Region) -> bool:
    along, across = line.offset_of(piece)
    return abs(along) < line.length / 2 and abs(across) < 0.35 * line.height


def detect_level(pixels: Image, band: Box, angle: float, small_print: float) -> list[Region]:
    left, top = max(round(band.left), 0), max(round(band.top), 0)
    crop = pixels[top : round(band.bottom), left : round(band.right)]
    rows, columns = crop.shape[:2]
    forth = cv2.getRotationMatrix2D((0, 0), -angle, 1)
    corners = np.array([(0, 0), (columns, 0), (0, rows), (columns, rows)]) @ forth[:, :2].T
    forth[:, 2] = -corners.min(axis=0)
    size = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
    level = cv2.warpAffine(
        crop, forth, size, flags=cv2.INTER_CUBIC, borderValue=np.median(crop[::3, ::3].reshape(-1, 3), axis=0).tolist()
    )
    back = cv2.invertAffineTransform(forth)
    found = []
    for region in whole_words(detect(level, small_print), glyph_boxes(level)):
        x, y = back @ (region.x - 0.5, region.y - 0.5, 1) + (left + 0.5, top + 0.5)
        if abs(region.angle) < 10:
            found.append(Region(x, y, region.length, region.height, angle))
    return found
