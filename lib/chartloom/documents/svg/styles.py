"""The cascade: presentation attributes, style sheets, the style attribute and inheritance."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from chartloom.documents.svg.tree import Node
from chartloom.documents.svg.values import length

Style = dict[str, str]

INHERITED = frozenset(
    {"fill", "fill-opacity", "fill-rule", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "color"}
    | {"font-size", "font-family", "font-weight", "letter-spacing", "text-anchor", "dominant-baseline", "visibility"}
)
NOT_INHERITED = frozenset(
    {"opacity", "display", "clip-path", "transform", "overflow", "vector-effect", "stop-color", "stop-opacity"}
    | {"alignment-baseline", "baseline-shift"}
)
INITIAL: Style = {"fill": "black", "stroke": "none", "color": "black", "font-size": "16"}
FONT_SIZES = {"x-small": "10", "small": "13", "medium": "16", "large": "18", "smaller": "83%", "larger": "120%"}

_PROPERTIES = INHERITED | NOT_INHERITED
_FONT = re.compile(r"(?:^|\s)([\d.]+(?:px|pt|r?em|%))(?:/\S+)?\s*(.*)")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")


class Cascade:
    def __init__(self, root: Node) -> None:
        sheet = "\n".join("".join(map(str, node.itertext())) for node in root.iter("{*}style"))
        self._matched = dict(_match_rules(root, sheet)) if sheet.strip() else {}

    def style(self, node: Node, parent: Style) -> Style:
        """The computed style. Its `font-size` is a plain number of user units."""
        own = {str(name): str(value) for name, value in node.items() if name in _PROPERTIES}
        normal, important = _declarations(node.get("style", ""))
        if node in self._matched:
            own |= self._matched[node][0]
            important = self._matched[node][1] | important
        own |= normal
        own |= important
        style = parent.copy()
        for name in NOT_INHERITED.intersection(parent):
            del style[name]
        for name, value in own.items():
            if "var(" in value:
                value = _VARIABLE.sub(lambda use: own.get(use[1]) or parent.get(use[1]) or use[2] or "", value).strip()
            if value and value != "inherit":
                style[name] = value
        if "font-size" in own:
            em = float(parent["font-size"])
            style["font-size"] = str(length(FONT_SIZES.get(style["font-size"], style["font-size"]), em, em, em))
        return style


@lru_cache(maxsize=1024)
def _declarations(block: str) -> tuple[Style, Style]:
    """The normal declarations and the important ones."""
    normal: Style = {}
    important: Style = {}
    for declaration in block.split(";"):
        name, _, value = declaration.partition(":")
        value, forced, _ = value.partition("!")
        name, into = name.strip(), important if forced else normal
        if name == "font" and (font := _FONT.search(value)):
            into["font-size"], into["font-family"] = font[1], font[2]
        elif name in _PROPERTIES or name.startswith("--"):
            into[name] = value.strip()
    return normal, important


def _match_rules(root: Node, sheet: str) -> Iterator[tuple[Node, tuple[Style, Style]]]:
    import cssselect2
    import tinycss2

    matcher, relevant = cssselect2.Matcher(), False
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule":
            continue
        declarations = _declarations(tinycss2.serialize(rule.content))
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude) if any(declarations) else []
        except cssselect2.SelectorError:
            continue  # as a browser does
        for selector in selectors:
            if selector.pseudo_element is None:
                matcher.add_selector(selector, declarations)
                relevant = True
    if not relevant:
        return
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        normal: Style = {}
        important: Style = {}
        for *_, declarations in matcher.match(wrapper):
            normal |= declarations[0]
            important |= declarations[1]
        if normal or important:
            yield wrapper.etree_element, (normal, important)
