"""The XML of an SVG, parsed within limits, with its links resolved inside the file alone."""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from chartloom.documents.limits import Limits
from chartloom.errors import InputError

Node: TypeAlias = etree._Element
MOST_NESTING = 200  # groups and uses inside one another


def tag_of(node: Node) -> str:
    return str(node.tag).rpartition("}")[2]


def children(node: Node) -> Iterator[Node]:
    return node.iterchildren(etree.Element)


def link_of(node: Node) -> str:
    return (node.get("href") or node.get("{http://www.w3.org/1999/xlink}href") or "").strip()


class Tree:
    def __init__(self, data: bytes, limits: Limits) -> None:
        if data.startswith(b"\x1f\x8b"):
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.xml_bytes + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(f"truncated or damaged compressed SVG: {error}") from error
        if len(data) > limits.xml_bytes:
            raise InputError(f"the SVG is larger than the limit of {limits.xml_bytes:,} bytes")
        parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True)
        try:
            self.root = etree.fromstring(data.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise InputError(f"truncated or damaged SVG: {error.msg}") from error
        if tag_of(self.root) != "svg":
            raise InputError(f"not an SVG: its outermost element is <{tag_of(self.root)}>")
        named = [(node.get("id"), node) for node in self.root.iter(etree.Element) if node.get("id")]
        self.by_id = dict(reversed(named))
        if self._drawn_count(self.root, {}, 0) > limits.paths_per_page:
            raise InputError(f"the SVG has more than {limits.paths_per_page:,} paths, which is the limit")

    def target(self, node: Node) -> Node | None:
        link = link_of(node)
        return self.by_id.get(link[1:]) if link.startswith("#") else None

    def _drawn_count(self, node: Node, known: dict[Node, int], depth: int) -> int:
        """Counts what `use` would multiply, without expanding it."""
        if depth > MOST_NESTING:
            raise InputError(f"the SVG uses itself, or nests more than {MOST_NESTING} elements deep")
        if len(node):
            return max(sum(self._drawn_count(child, known, depth + 1) for child in children(node)), 1)
        target = self.target(node) if tag_of(node) == "use" else None
        if target is None:
            return 1
        if target not in known:
            known[target] = self._drawn_count(target, known, depth + 1)
        return known[target]
