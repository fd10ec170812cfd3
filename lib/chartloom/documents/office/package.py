"""The zip of XML parts that an Office file is, and the relationships that link them."""

from __future__ import annotations

import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, cast
from urllib.parse import unquote
from zipfile import BadZipFile, ZipInfo

from lxml import etree

from chartloom.documents.archives import Archive, Budget
from chartloom.documents.office.markup import Node, find_all
from chartloom.errors import InputError

_PARSER_OPTIONS: dict[str, Any] = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
_CHUNK_BYTES = 65_536
_LONGEST_ELEMENT = 4 * 2**20  # bytes; a row that uses every column takes about a quarter of it


class Link(NamedTuple):
    kind: str  # the last word of the relationship's type: "chart", "image", "theme"
    part: str


class Package:
    def __init__(self, data: bytes, budget: Budget) -> None:
        self.data = data
        self.budget = budget
        # Most of a package is never unpacked, so only what is read counts against the archive that holds it.
        self._archive = Archive(data, Budget(budget.limits))
        self._members = {unquote(name).lstrip("/").lower(): member for name, member in self._archive.members()}
        self._links: dict[str, dict[str, Link]] = {}

    def has(self, part: str) -> bool:
        return part.lower() in self._members

    def read(self, part: str) -> bytes:
        self.budget.spend(self._member(part).file_size, 0)
        return self._archive.read(self._member(part))

    def xml(self, part: str) -> Node:
        limit = self.budget.limits.xml_bytes
        if self._member(part).file_size > limit:
            raise InputError(f"{part} is larger than the limit of {limit:,} bytes of XML")
        chunks = list(self._chunks(part))  # counted first, so that a refusal builds no tree
        parser = etree.XMLParser(**_PARSER_OPTIONS)
        with _parsing(part):
            for chunk in chunks:
                parser.feed(chunk)
            return parser.close()

    def stream(self, part: str, *names: str) -> Iterator[Node]:
        """The named elements of a long part, each valid until the next. Limits count only what is reached."""
        parser = etree.XMLPullParser(tag=[f"{{*}}{name}" for name in names], **_PARSER_OPTIONS)
        pending = 0
        with _parsing(part):
            for chunk in self._chunks(part):
                if (pending := pending + len(chunk)) > _LONGEST_ELEMENT:
                    raise InputError(f"damaged Office file: {part} holds more between its rows than a sheet can")
                parser.feed(chunk)
                for _, node in cast(Iterator[tuple[str, Node]], parser.read_events()):
                    yield node
                    pending = 0
                    node.clear()
                    if (parent := node.getparent()) is not None:
                        del parent[: parent.index(node)]
            parser.close()

    def links(self, part: str) -> dict[str, Link]:
        """What a part refers to inside the package, by id. Links to other files are never followed."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            nodes = find_all(self.xml(listing), "Relationship") if self.has(listing) else []
            self._links[part] = {
                node.get("Id", ""): Link(node.get("Type", "").rpartition("/")[2], _resolve(folder, node))
                for node in nodes
                if node.get("TargetMode") != "External"
            }
        return self._links[part]

    def linked(self, part: str, *kinds: str) -> str | None:
        return next((link.part for link in self.links(part).values() if link.kind in kinds), None)

    def main_part(self) -> str:
        if part := self.linked("", "officeDocument"):
            return part
        raise InputError("damaged Office file: it names no main part")

    def _member(self, part: str) -> ZipInfo:
        if member := self._members.get(part.lower()):
            return member
        raise InputError(f"damaged Office file: {part} is missing")

    def _chunks(self, part: str) -> Iterator[bytes]:
        limits = self.budget.limits
        size = nodes = 0
        with _parsing(part), self._archive.open(self._member(part)) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                if size == 0 and b"<!ENTITY" in chunk:
                    raise InputError(f"{part} declares XML entities, which Office files may not")
                self.budget.spend(len(chunk), 0)
                size += len(chunk)
                nodes += chunk.count(b"<") + chunk.count(b"=")
                if size > limits.xml_bytes:
                    raise InputError(f"{part} is larger than the limit of {limits.xml_bytes:,} bytes of XML")
                if nodes > limits.xml_nodes:
                    raise InputError(f"{part} has more tags and attributes than the limit of {limits.xml_nodes:,}")
                yield chunk


def _resolve(folder: str, relationship: Node) -> str:
    target = unquote(relationship.get("Target", "")).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")


@contextmanager
def _parsing(part: str) -> Iterator[None]:
    try:
        yield
    except (etree.XMLSyntaxError, BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"damaged Office file: {part} cannot be parsed ({error})") from error
