"""Puts back together a picture that was stored as strips or tiles."""

from chartloom.documents.page import Bitmap
from chartloom.scene import Box

SEAM = 0.75  # scene units that tiles may be out of line or apart


def merge_tiles(bitmaps: list[Bitmap]) -> list[Bitmap]:
    for along in (0, 1, 0):
        bitmaps = _merge_along(bitmaps, along)
    return sorted(bitmaps, key=lambda bitmap: (bitmap[0].top, bitmap[0].left))


def _merge_along(bitmaps: list[Bitmap], along: int) -> list[Bitmap]:
    across = 1 - along

    def row_then_place(bitmap: Bitmap) -> tuple[int, int, float]:
        return round(bitmap[0].low(across) / SEAM), round(bitmap[0].high(across) / SEAM), bitmap[0].low(along)

    merged: list[Bitmap] = []
    for box, density in sorted(bitmaps, key=row_then_place):
        if merged:
            last, last_density = merged[-1]
            in_line = max(abs(last.low(across) - box.low(across)), abs(last.high(across) - box.high(across))) <= SEAM
            if in_line and last.overlap(box, along) >= -SEAM:
                merged[-1] = Box.around((last, box)), max(density, last_density)
                continue
        merged.append((box, density))
    return merged
