"""The colour of a series, through the document's theme."""

from __future__ import annotations

import colorsys
import re

from chartloom.documents.office.markup import Node, find, find_all, name_of, number, setting
from chartloom.scene import Color

_ROLES = {"tx1": "dk1", "tx2": "dk2", "bg1": "lt1", "bg2": "lt2"}
_ACCENTS = 6


class Theme:
    def __init__(self, root: Node | None) -> None:
        self._colors = {name_of(slot): _stated(slot[0]) for slot in find_all(root, ".//clrScheme/*") if len(slot)}

    def series_color(self, series: Node, index: int, paths: tuple[str, ...]) -> Color | None:
        """The first fill under `paths` or else, for the first six series, the accent that Office gives them."""
        for path in paths:
            for fill in ("solidFill/*", "gradFill/gsLst/gs/*", "pattFill/fgClr/*"):
                if (color := find(series, f"{path}/{fill}")) is not None:
                    return self._resolved(color)
        return self._colors.get(f"accent{index + 1}") if index < _ACCENTS else None

    def _resolved(self, node: Node) -> Color | None:
        role = node.get("val", "")
        base = self._colors.get(_ROLES.get(role, role)) if name_of(node) == "schemeClr" else _stated(node)
        if base is None:
            return None
        hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in base))
        light = light * _share(node, "lumMod", 1) * _share(node, "shade", 1) + _share(node, "lumOff", 0)
        light = 1 - (1 - light) * _share(node, "tint", 1)
        red, green, blue = colorsys.hls_to_rgb(hue, min(max(light, 0), 1), saturation)
        return round(red * 255), round(green * 255), round(blue * 255)


def _stated(node: Node) -> Color | None:
    digits = node.get("lastClr") or node.get("val", "")
    if not re.fullmatch("[0-9A-Fa-f]{6}", digits):
        return None
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def _share(node: Node, name: str, default: float) -> float:
    """Strict files write `75%`, and the others 75000."""
    text = setting(node, name)
    amount = number(text.removesuffix("%"))
    return default if amount is None else amount / (100 if text.endswith("%") else 100_000)
