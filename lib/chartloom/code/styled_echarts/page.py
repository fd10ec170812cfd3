"""What surrounds the plot: ground, heading, legend and note."""

from __future__ import annotations

from typing import NamedTuple

from chartloom.chart import Chart
from chartloom.chart.style import Color, Style
from chartloom.code.echarts import Option

MARGIN = 16  # pixels
WHITE = (255, 255, 255)
_USUAL_FONT_SIZE = 12


class Room(NamedTuple):
    """What is left for the plot, as distances from the picture's edges."""

    left: int
    top: int
    right: int
    bottom: int

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> Room:
        """In whole fives of pixels, since a picture tells no finer."""
        return Room(*(5 * round((own + more) / 5) for own, more in zip(self, (left, top, right, bottom), strict=True)))

    def size(self, style: Style) -> tuple[int, int]:
        return style.width - self.left - self.right, style.height - self.top - self.bottom

    def centre(self, style: Style, lowered: float = 0) -> list[str]:
        width, height = self.size(style)
        across, down = (self.left + width / 2) / style.width, (self.top + height / 2 + lowered) / style.height
        return [f"{across:.0%}", f"{down:.0%}"]


def hex_of(color: Color) -> str:
    digits = bytes(color).hex()
    return "#" + (digits[::2] if digits[::2] == digits[1::2] else digits)


def lettering(style: Style, color: Color | None = None) -> Option:
    size = {"fontSize": style.font_size} if style.font_size != _USUAL_FONT_SIZE else {}
    return {"color": hex_of(color or style.muted_ink)} | size


def with_unit(field: str, unit: str, abbreviation: str = "") -> str:
    return f"{unit}{field}{abbreviation}" if unit in ("$", "€", "£") else f"{field}{abbreviation}{unit}"


def page_of(chart: Chart, style: Style) -> tuple[Option, Room]:
    option: Option = {"backgroundColor": hex_of(style.background)} if style.background != WHITE else {}
    option["textStyle"] = {"fontFamily": style.font}
    top, right, bottom = MARGIN, MARGIN + 8, MARGIN
    titles = []
    if chart.title or style.subtitle:
        titles.append(_heading(chart, style))
        top += 12 + style.title_size + (style.font_size + 10) * bool(style.subtitle)
    if style.note:
        small = {"color": hex_of(style.muted_ink), "fontSize": style.font_size - 1}
        titles.append({"subtext": style.note, "left": 10, "bottom": 6, "subtextStyle": small})
        bottom += style.font_size + 10
    if titles:
        option["title"] = titles if len(titles) > 1 else titles[0]
    if style.legend == "top":
        option["legend"] = {"top": top - 6} | ({"left": 10} if style.title_left else {})
        top += style.font_size + 18
    elif style.legend == "bottom":
        option["legend"] = {"bottom": bottom - 8}
        bottom += style.font_size + 18
    elif style.legend == "right":
        names = [point.x for point in chart.series[0].points] if chart.kind == "pie" else [s.name for s in chart.series]
        option["legend"] = {"orient": "vertical", "right": 10, "top": "middle"}
        right += round(max(map(style.width_of, names))) + 42
    if style.legend != "none":
        option["legend"] |= {"textStyle": lettering(style, style.ink)} | _swatches(chart, style)
    return option, Room(MARGIN, top, right, bottom)


def _heading(chart: Chart, style: Style) -> Option:
    letters: Option = {"color": hex_of(style.ink), "fontSize": style.title_size}
    heading: Option = {"text": chart.title, "top": 10} | ({"left": 10} if style.title_left else {})
    heading["textStyle"] = letters | ({} if style.title_bold else {"fontWeight": "normal"})
    return heading | ({"subtext": style.subtitle, "subtextStyle": lettering(style)} if style.subtitle else {})


def _swatches(chart: Chart, style: Style) -> Option:
    if chart.kind == "line" and style.marker == "none" and "dashes" not in style.features:
        return {"icon": "rect", "itemHeight": 3}
    if chart.kind in ("bar", "area", "histogram", "pie", "radar"):
        return {"icon": "circle" if "rounded" in style.features else "rect", "itemWidth": 14}
    return {}
