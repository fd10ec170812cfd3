"""The data card and the contact sheet that every factory leaves beside its `samples` table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import pyarrow as pa
from jinja2 import Environment, StrictUndefined
from PIL import Image, ImageDraw, ImageFont

from chartloom.storage import Location
from chartloom.storage.tables import open_part, read_batches, table_parts
from chartloom.synthesis.catalog import data_text
from chartloom.synthesis.splits import text_id

CARD, SHEET = "README.md", "contact-sheet.png"
_COLUMNS, _MOST_PICTURES, _LEAST_PICTURES = 6, 72, 24
_WIDTH, _HEIGHT, _GAP, _CAPTION = 400, 280, 12, 20  # pixels
_PAPER, _INK = "#dcdcd8", "#1c1c1c"


@dataclass(frozen=True)
class Card:
    title: str
    about: str  # Markdown
    facets: Sequence[str]  # the columns whose values are counted; the sheet shows each value of the first
    facts: Mapping[str, str] = field(default_factory=dict)


def write_card(dest: Location, card: Card) -> dict[str, dict[str, int]]:
    """Needs the columns `image`, `split` and `input`. Gives the counts for the run's summary.

    The result does not depend on how the rows are spread over parts.
    """
    counts = tally(dest, "samples", ["split", *card.facets])
    has_rejections = bool(parts := table_parts(dest, "rejected")) and "rule" in open_part(parts[0]).schema_arrow.names
    rules = tally(dest, "rejected", ["rule"])["rule"] if has_rejections else Counter()
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["plain"] = _plain
    text = environment.from_string(data_text("card.md.jinja")).render(
        card=card,
        total=counts["split"].total(),
        counts={name: _ranked(values) for name, values in counts.items()},
        rules=_ranked(rules),
        sheet=SHEET,
    )
    (dest / SHEET).write_bytes(contact_sheet(_shown(dest, card.facets[0])))
    (dest / CARD).write_bytes(text.encode())
    return {"samples": dict(_ranked(counts["split"]))} | ({"rejected": dict(_ranked(rules))} if rules else {})


def tally(dest: Location, table: str, columns: Sequence[str]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {name: Counter() for name in columns}
    for batch in read_batches(dest, table, list(counts)):
        for name, values in counts.items():
            values.update(map(str, batch[name].to_pylist()))
    return counts


def _ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", " ".join(str(text).split()))


def _shown(dest: Location, facet: str) -> Iterable[tuple[str, bytes]]:
    """Takes from each group in turn, by a hash of the input. Only the parts that hold a choice are decoded."""
    best: dict[str, dict[str, tuple[Location, int]]] = {}
    for part in table_parts(dest, "samples"):
        for row, values in enumerate(open_part(part).read([facet, "input"], use_threads=False).to_pylist()):
            group = best.setdefault(str(values[facet]), {})
            group.setdefault(text_id(values["input"]), (part, row))
            if len(group) > _LEAST_PICTURES:
                del group[max(group)]
    turns = [(turn, name, group[key]) for name, group in best.items() for turn, key in enumerate(sorted(group))]
    chosen = sorted(turns, key=lambda one: one[:2])[: min(max(len(best), _LEAST_PICTURES), _MOST_PICTURES)]
    pictures: dict[tuple[str, int], bytes] = {}
    for part in {part for _, _, (part, _) in chosen}:
        column: pa.ChunkedArray = open_part(part).read(["image"], use_threads=False)["image"]
        pictures |= {(name, turn): _file(column[row].as_py()) for turn, name, (own, row) in chosen if own == part}
    return [(name, picture) for (name, _), picture in sorted(pictures.items())]


def _file(image: Any) -> bytes:
    return bytes(image["bytes"] if isinstance(image, dict) else image)


def contact_sheet(pictures: Iterable[tuple[str, bytes]], columns: int = _COLUMNS) -> bytes:
    """A PNG of picture files, each above its caption."""
    cells, across, down = list(pictures), _WIDTH + _GAP, _HEIGHT + _CAPTION + _GAP
    sheet = Image.new("RGB", (_GAP + columns * across, _GAP + -(-len(cells) // columns) * down), _PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for index, (caption, data) in enumerate(cells):
        left, top = _GAP + index % columns * across, _GAP + index // columns * down
        picture = Image.open(BytesIO(data)).convert("RGB")
        picture.thumbnail((_WIDTH, _HEIGHT), Image.Resampling.LANCZOS)
        sheet.paste(picture, (left, top))
        pen.text((left, top + picture.height + 2), " ".join(caption.split())[:50], _INK, font)
    sheet.save(file := BytesIO(), "PNG")
    return file.getvalue()
