"""Looks into Office XML by local names, so that the strict and transitional namespaces read alike."""

from __future__ import annotations

import re
from math import isfinite
from typing import TypeAlias

from lxml import etree

Node: TypeAlias = etree._Element

_ANY_NAMESPACE = {"": "*"}


def find(node: Node | None, path: str) -> Node | None:
    return None if node is None else node.find(path, _ANY_NAMESPACE)


def find_all(node: Node | None, path: str) -> list[Node]:
    return [] if node is None else node.findall(path, _ANY_NAMESPACE)


def name_of(node: Node) -> str:
    return str(node.tag).rpartition("}")[2]


def setting(node: Node | None, path: str, default: str = "", attribute: str = "val") -> str:
    found = find(node, path)
    return default if found is None else found.get(attribute, default)


def flag(node: Node | None, path: str, attribute: str = "val") -> bool:
    """A chart's switch, which is on when it stands there without a value."""
    found = find(node, path)
    return found is not None and is_true(found.get(attribute, "1"))


def is_true(text: str | None) -> bool:
    return text in ("1", "true")


def number(text: str | None) -> float | None:
    """None for a blank, for `#N/A` and for any other text."""
    try:
        value = float(text or "")
    except ValueError:
        return None
    return value if isfinite(value) else None


def relationship_id(node: Node, name: str = "id") -> str:
    return next((str(value) for key, value in node.items() if str(key).endswith("relationships}" + name)), "")


def plain(text: str | None) -> str:
    """Stored text on one line. Office spells characters that XML cannot hold as `_x000D_`."""
    return " ".join(re.sub(r"_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text or "").split())


def rich_text(node: Node | None) -> str:
    """The words of formatted paragraphs."""
    parts = () if node is None else node.iter("{*}t", "{*}p", "{*}br", "{*}tab")
    return plain("".join((part.text or "") if name_of(part) == "t" else " " for part in parts))
