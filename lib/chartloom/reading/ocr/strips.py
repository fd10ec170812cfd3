"""A region of text turned upright, trimmed to its ink and parted at wide gaps."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import cos, radians, sin

import cv2
import numpy as np

from chartloom.reading.channels import levels_from
from chartloom.reading.ocr.detector import Image, Region
from chartloom.reading.quantiles import median_of, quantile_of
from chartloom.scene import Box, Color

_WIDE_GAP = 1.5  # line heights: wider than any space between words
_END_MARGIN = 0.15  # of a region's height, between its end and its ink
_SOLID = 0.27  # line heights of inscribed radius, which no letter's stroke reaches
_SMALLEST_HEIGHT = 20  # pixels: smaller strips are enlarged, to part their glyphs


@dataclass(frozen=True)
class Strip:
    pixels: Image  # the upright surroundings
    to_source: Image  # the affine map from `pixels` to the picture
    angle: float
    box: Box  # of the text, in `pixels`
    glyphs: tuple[Box, ...]  # from left to right; none where the ground is too busy to find them
    color: Color
    ground: Color
    zoom: float

    def crop(self) -> Image:
        """With a margin of plain ground, so that ticks and neighbours are not read too."""
        left, top, right, bottom = (round(edge) for edge in self.box)
        if not self.glyphs:
            return self.pixels[top:bottom, left:right]
        rim = max(round(self.zoom), 1)
        ink = self.pixels[max(top - rim, 0) : bottom + rim, max(left - rim, 0) : right + rim]
        down, across = max(round(0.26 * self.box.height) - rim, 0), round(0.35 * self.box.height)
        return cv2.copyMakeBorder(ink, down, down, across, across, cv2.BORDER_CONSTANT, value=self.ground)

    def corners(self) -> Image:
        left, top, right, bottom = self.box
        return np.asarray(
            np.array([(left, top, 1), (right, top, 1), (right, bottom, 1), (left, bottom, 1)]) @ self.to_source.T
        )

    def part(self, left: float, right: float) -> Strip:
        glyphs = tuple(glyph for glyph in self.glyphs if left <= glyph.mid(0) <= right)
        return replace(self, glyphs=glyphs, box=Box.around(glyphs) if glyphs else self.box.spanning(0, left, right))

    def region(self, turn: float) -> Region:
        """The same ink, to be read at another angle."""
        x, y = self.corners().mean(axis=0)
        length, height = self.box.width / self.zoom, self.box.height / self.zoom
        length, height = (height, length) if turn % 180 else (length, height)
        return Region(x, y, length + 0.4 * height + 2, 1.4 * height + 2, (self.angle + turn + 180) % 360 - 180)


def cut(pixels: Image, region: Region, whole: bool = False) -> list[Strip]:
    zoom = float(np.ceil(_SMALLEST_HEIGHT / region.height))
    spare = 0.3 * region.height
    width, height = max(round((region.length + 2 * spare) * zoom), 4), max(round((region.height + spare) * zoom), 4)
    c, s = cos(radians(region.angle)) / zoom, sin(radians(region.angle)) / zoom
    origin = np.array([region.x - c * width / 2 - s * height / 2, region.y + s * width / 2 - c * height / 2])
    to_source = np.column_stack([[c, -s], [s, c], origin.round() if region.angle % 90 == 0 else origin])
    sampling = to_source.copy()
    sampling[:, 2] += to_source[:, :2] @ (0.5, 0.5) - 0.5  # OpenCV counts from pixel centres
    paper = median_of(pixels[:: 1 + len(pixels) // 12, :: 1 + pixels.shape[1] // 12].reshape(-1, 3)).tolist()
    upright = cv2.warpAffine(
        pixels, sampling, (width, height), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, borderValue=paper
    )
    core = Box(spare * zoom, spare * zoom / 2, width - spare * zoom, height - spare * zoom / 2)
    inner = upright[round(core.top) : round(core.bottom), round(core.left) : round(core.right)]
    rim = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])
    ground = median_of(rim)
    contrast = levels_from(upright, ground)
    middle = contrast[round(0.3 * height) : round(0.7 * height) + 1, round(core.left) : round(core.right)]
    strong = max(float(quantile_of(middle.ravel(), 0.93)), 30.0)
    strip = Strip(
        upright,
        to_source,
        region.angle,
        core,
        (),
        _color(upright[contrast >= min(strong, contrast.max())]),
        _color(ground[None]),
        zoom,
    )
    count, labels, stats, _ = cv2.connectedComponentsWithStats((contrast > 0.36 * strong).astype(np.uint8))
    boxes = {i: Box(left, top, left + w, top + h) for i, (left, top, w, h, _) in enumerate(stats.tolist()) if i}
    band = core.grown(0.05 * core.height, -0.1 * core.height)
    own = {
        i: box
        for i, box in boxes.items()
        if band.holds(*box.center) and box.top > 0 and box.bottom < height and box.left > 0 and box.right < width
    }
    central = labels[
        round(0.35 * height) : round(0.65 * height) + 1,
        round(core.left + 0.3 * core.height) : max(
            round(core.right - 0.3 * core.height), round(core.left + 0.3 * core.height) + 1
        ),
    ]
    inked = np.bincount(central.ravel(), minlength=count)
    if not own or inked[list(own)].sum() < 0.8 * inked[1:].sum():
        return [replace(strip, box=core.grown(0, -0.09 * core.height))]
    own = _without_keys(own, labels, upright, contrast)
    line_height = max(box.height for box in own.values())
    runs: list[list[int]] = []
    reach = -np.inf
    for i in sorted(own, key=lambda i: own[i].left):
        if own[i].left - reach > _WIDE_GAP * line_height and not (whole and runs):
            runs.append([])
        runs[-1].append(i)
        reach = max(reach, own[i].right)
    strips = []
    for run in runs:
        glyphs = tuple(own[i] for i in run)
        ink = np.bincount(run, minlength=count).astype(bool)[np.asarray(labels, np.int32)]
        if Box.around(glyphs).height > 0.4 * line_height:
            strips.append(
                replace(
                    strip,
                    box=Box.around(glyphs),
                    glyphs=glyphs,
                    color=_color(upright[ink & (contrast >= 0.8 * contrast[ink].max())]),
                )
            )
    if strips and region.angle % 90:
        strips[-1] = _with_held_end(strips[-1], core, (labels > 0) & ~np.isin(labels, list(own)))
    return strips


def _with_held_end(strip: Strip, core: Box, other_ink: Image) -> Strip:
    """The last letter of a slanted label may touch the axis, and so be no patch of its own."""
    left, top, right, bottom = strip.box
    end = core.right - _END_MARGIN * core.height
    beyond = other_ink[round(top) : round(bottom), round(right) : round(end)]
    if end - right < 0.2 * core.height or beyond.any(axis=0).mean() < 0.5 or beyond.any(axis=1).mean() < 0.7:
        return strip
    return replace(strip, box=Box(left, top, end, bottom), glyphs=(*strip.glyphs, Box(right + 1, top, end, bottom)))


def _color(samples: Image) -> Color:
    red, green, blue = (round(total / len(samples)) for total in samples.sum(axis=0).tolist())
    return red, green, blue


def _without_keys(glyphs: dict[int, Box], labels: Image, pixels: Image, contrast: Image) -> dict[int, Box]:
    """The detector often takes in a legend's key, or a marker, with the words beside it."""
    if len(glyphs) < 2:
        return glyphs
    depth = cv2.distanceTransform((labels > 0).astype(np.uint8), cv2.DIST_L2, 3)
    height = float(quantile_of([box.height for box in glyphs.values()], 0.7))
    order = sorted(glyphs, key=lambda i: glyphs[i].left)
    radii, colors = {}, {}
    for i, (left, top, right, bottom) in glyphs.items():
        window = slice(int(top), int(bottom)), slice(int(left), int(right))
        ink = labels[window] == i
        radii[i] = float(depth[window][ink].max())
        colors[i] = _color(pixels[window][ink & (contrast[window] >= 0.8 * contrast[window][ink].max())])
    usual, stroke = _color(median_of(list(colors.values()))[None]), float(median_of(list(radii.values())))
    kept = {}
    for rank, i in enumerate(order):
        box = glyphs[i]
        apart = all(box.overlap(glyphs[j], 0) < -0.15 * height for j in order[max(rank - 1, 0) : rank + 2] if j != i)
        solid = radii[i] > max(_SOLID * height, 1.7 * stroke)
        dash = box.width > 1.5 * height and box.height < 0.45 * height
        shifts = [own - other for own, other in zip(colors[i], usual, strict=True)]
        tinted = len(glyphs) > 2 and max(shifts) - min(shifts) > 70
        if not (tinted or (apart and (solid or dash))):
            kept[i] = box
    return kept or glyphs
