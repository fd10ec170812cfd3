"""Where a slide, sheet or document shows its charts and pictures."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from chartloom.documents.office.markup import Node, find, find_all, name_of, number, relationship_id, rich_text, setting
from chartloom.documents.office.package import Package
from chartloom.documents.office.sheets import Sheet
from chartloom.errors import InputError
from chartloom.scene import Box

_EMU_PER_POINT = 12_700
_LONGEST_RUN = 400  # paragraphs; even, so that a longer run has its captions below
_FIGURES = ("{*}chart", "{*}blip", "{*}imagedata")
_FIGURE_LINKS = ("chart", "chartEx", "image")


@dataclass(frozen=True)
class Placement:
    kind: Literal["chart", "picture"]
    part: str
    owner: str  # the slide, drawing or body that shows it
    bbox: Box | None = None  # in points; None in a Word file, which stores no positions
    caption: str = ""


def on_slide(package: Package, slide: str) -> Iterator[Placement]:
    for node, kind, part in _figures(package, slide):
        root = node.getroottree().getroot()
        titles = (shape for shape in find_all(root, ".//sp") if _placeholder(shape) in ("title", "ctrTitle"))
        yield Placement(kind, part, slide, _frame(node), rich_text(find(next(titles, None), "txBody")))


def on_sheet(package: Package, part: str, sheet: Sheet) -> Iterator[Placement]:
    if drawing := package.linked(part, "drawing"):
        for node, kind, figure in _figures(package, drawing):
            yield Placement(kind, figure, drawing, _anchor(node, sheet) if kind == "chart" else None)


def in_text(package: Package, body: str) -> Iterator[Placement]:
    for node, kind, part in _figures(package, body):
        yield Placement(kind, part, body, caption=_caption(node))


def _figures(package: Package, owner: str) -> Iterator[tuple[Node, Literal["chart", "picture"], str]]:
    links = package.links(owner)
    if not any(link.kind in _FIGURE_LINKS for link in links.values()):
        return
    seen = set()
    for node in package.xml(owner).iter(*_FIGURES):
        drawn = find(node, ".//svgBlip")  # the bitmap beside it is only for older programs
        key = relationship_id(node) or relationship_id(node if drawn is None else drawn, "embed")
        link = links.get(key)
        if link and link.kind in _FIGURE_LINKS and link.part not in seen and not _is_stand_in(node):
            seen.add(link.part)
            yield node, "picture" if link.kind == "image" else "chart", link.part


def _is_stand_in(node: Node) -> bool:
    """Whether it is the picture that older programs show in place of a newer chart or drawing."""
    return any(
        next(choice.iter(*_FIGURES), None) is not None
        for fallback in node.iterancestors("{*}Fallback")
        for choice in fallback.itersiblings("{*}Choice", preceding=True)
    )


def _placeholder(shape: Node) -> str:
    return setting(shape, "nvSpPr/nvPr/ph", attribute="type")


def _pair(node: Node | None, path: str, across: str, down: str) -> tuple[float, float]:
    x, y = (number(setting(node, path, attribute=name)) or 0.0 for name in (across, down))
    return x / _EMU_PER_POINT, y / _EMU_PER_POINT


def _placed(transform: Node | None, offset: str = "off", extent: str = "ext") -> Box | None:
    (left, top), (width, height) = _pair(transform, offset, "x", "y"), _pair(transform, extent, "cx", "cy")
    return Box(left, top, left + width, top + height) if width > 0 and height > 0 else None


def _frame(node: Node) -> Box | None:
    """A shape in a group is placed in the group's own coordinates."""
    box = _placed(find(next(node.iterancestors("{*}graphicFrame"), None), "xfrm"))
    for group in node.iterancestors("{*}grpSp"):
        transform = find(group, "grpSpPr/xfrm")
        outer, inner = _placed(transform), _placed(transform, "chOff", "chExt")
        if box and outer and inner:
            box = Box(
                *(
                    outer.low(i % 2) + (edge - inner.low(i % 2)) * outer.size(i % 2) / inner.size(i % 2)
                    for i, edge in enumerate(box)
                )
            )
    return box


def _anchor(node: Node, sheet: Sheet) -> Box | None:
    if next(node.iterancestors("{*}grpSp"), None) is not None:
        return _frame(node)
    anchor = next((above for above in node.iterancestors() if name_of(above).endswith("Anchor")), None)
    if (start := find(anchor, "from")) is None:
        return _placed(anchor, "pos")
    try:
        left, top = _corner(start, sheet)
        if (end := find(anchor, "to")) is not None:
            return Box(left, top, *_corner(end, sheet))
    except InputError:  # a chart that stores its values needs nothing else from its sheet
        return None
    width, height = _pair(anchor, "ext", "cx", "cy")
    return Box(left, top, left + width, top + height)


def _corner(marker: Node, sheet: Sheet) -> tuple[float, float]:
    given = {name_of(child): number(child.text) or 0.0 for child in marker}
    x, y = sheet.corner(int(given.get("row", 0)) + 1, int(given.get("col", 0)) + 1)
    return x + given.get("colOff", 0) / _EMU_PER_POINT, y + given.get("rowOff", 0) / _EMU_PER_POINT


def _caption(node: Node) -> str:
    """The caption in the figure's own paragraph, or the one beside it that belongs to no other figure."""
    paragraph = next(node.iterancestors("{*}p"), None)
    if paragraph is None:
        return ""
    beside = paragraph.getprevious() if _captions_lead(paragraph) else paragraph.getnext()
    return next((rich_text(each) for each in (paragraph, beside) if _is_caption(each) and rich_text(each)), "")


def _captions_lead(paragraph: Node) -> bool:
    """Walks up a run of alternating figures and captions, to see which of the two began it."""
    leads = False
    for earlier in islice(paragraph.itersiblings(preceding=True), _LONGEST_RUN):
        if not (next(earlier.iter(*_FIGURES), None) is not None if leads else _is_caption(earlier)):
            break
        leads = not leads
    return leads


def _is_caption(paragraph: Node | None) -> bool:
    """By Word's caption style or, since style names are translated, by its numbering field."""
    if paragraph is None or name_of(paragraph) != "p":
        return False
    styles = (value for style in find_all(paragraph, "pPr/pStyle") for value in style.values())
    fields = [str(value) for field in find_all(paragraph, "fldSimple") for value in field.values()]
    fields += [field.text or "" for field in find_all(paragraph, "r/instrText")]
    return any("caption" in str(style).lower() for style in styles) or any("SEQ " in field for field in fields)
