"""A distillation's data card: a page in the form that the Hugging Face Hub shows, and its picture."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from io import BytesIO
from typing import get_args

from jinja2 import Environment, StrictUndefined
from PIL import Image, ImageDraw, ImageFont

from chartloom.datasets.question import ChartType, ReasoningType
from chartloom.reasoning.funnel import Funnel
from chartloom.storage import Location

CARD, PICTURE = "README.md", "distribution.png"

_STEPS = {
    "load": "The row is incomplete",
    "not_sampled": "Not sampled",
    "waiting": "Not yet worked on",
    "duplicate": "Listed twice",
    "image": "The picture cannot be opened",
    "exclude": "The picture is in a test set",
    "code": "No valid code",
    "teacher": "No reply from the teacher",
    "trace": "Looping, cut off or malformed",
    "answer": "Wrong answer",
    "code_talk": "Talks about the code",
}
_CELL, _LABEL_WIDTH, _TOP = (110, 56), 130, 84  # pixels
_INK, _FULL = (34, 34, 34), (31, 84, 133)


def write_card(dest: Location, funnel: Funnel, facts: Mapping[str, str]) -> None:
    environment = Environment(trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined)
    environment.filters |= {"number": "{:,}".format, "plain": _plain}
    template = environment.from_string(files(__package__).joinpath("card.md.jinja").read_text(encoding="utf-8"))
    (dest / PICTURE).write_bytes(_distribution(funnel))
    page = template.render(funnel=funnel, facts=facts, steps=_steps(funnel), picture=PICTURE)
    (dest / CARD).write_bytes(page.encode())


def _steps(funnel: Funnel) -> Iterator[tuple[str, int, int, list[tuple[str, int]]]]:
    dropped = {"not_sampled": funnel.not_sampled, "waiting": funnel.waiting, **funnel.rejected}
    left = funnel.loaded
    for step, name in _STEPS.items():
        left -= dropped.get(step, 0)
        if step != "waiting" or funnel.waiting:
            yield name, dropped.get(step, 0), left, funnel.causes[step].most_common(4)


def _plain(text: str) -> str:
    """Users' text stays text."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _distribution(funnel: Funnel) -> bytes:
    rows, columns, (width, height) = get_args(ReasoningType), get_args(ChartType), _CELL
    image = Image.new("RGB", (_LABEL_WIDTH + (len(columns) + 1) * width, _TOP + (len(rows) + 1) * height), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(17)
    draw.text((12, 12), "Kept samples by reasoning type and chart type", _INK, ImageFont.load_default(21))
    most = max(funnel.kept.values(), default=1)
    for down, row in enumerate([*rows, "all"]):
        top = _TOP + down * height
        draw.text((_LABEL_WIDTH - 12, top + height / 2), row.replace("_", "-"), _INK, font, "rm")
        for across, column in enumerate([*columns, "all"]):
            left = _LABEL_WIDTH + across * width
            if not down:
                draw.text((left + width / 2, _TOP - 10), column, _INK, font, "ms")
            count = sum(
                n for (one, other), n in funnel.kept.items() if row in (one, "all") and column in (other, "all")
            )
            share = 0 if "all" in (row, column) else 0.06 + 0.94 * count / most
            fill = tuple(round(255 + share * (channel - 255)) for channel in _FULL)
            draw.rectangle((left + 1, top + 1, left + width - 2, top + height - 2), fill)
            draw.text((left + width / 2, top + height / 2), f"{count:,}", "white" if share > 0.6 else _INK, font, "mm")
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
