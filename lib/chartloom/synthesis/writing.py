"""A language model writes the charts, from a template and a topic, as in the ChartReasoner paper."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from string import Template
from typing import Any

from chartloom.code.echarts import Option, option_json
from chartloom.code.echarts_data import objects
from chartloom.code.from_echarts import OptionError, from_echarts
from chartloom.engines import Engine, Message, Request
from chartloom.rendering import Renderer, RenderError
from chartloom.rendering.renderer import Sized
from chartloom.synthesis.catalog import data_text
from chartloom.synthesis.dataset import Made, RejectedError, Row, image_cell, table_cell
from chartloom.synthesis.drawing import code_of, filtered
from chartloom.synthesis.sampler import Sampler
from chartloom.synthesis.splits import numbers_id, split_of, table_id, text_id

_UNSEEN = frozenset(
    {"tooltip", "toolbox", "axisPointer", "aria", "emphasis", "blur", "select", "roam", "silent", "cursor", "nodeClick"}
)
_DATA = ("data", "links", "source", "dataset", "series", "value", "children")
_PROMPTS = ("writer_prompt.txt", "writer_retry.txt")


def prompts_version() -> str:
    return text_id("".join(map(data_text, _PROMPTS)))


class Writer:
    """Safe to call from several threads."""

    def __init__(self, engine: Engine, renderer: Renderer, sampler: Sampler, attempts: int) -> None:
        self._engine, self._renderer, self._sampler, self._attempts = engine, renderer, sampler, attempts
        self._prompt, self._retry = (Template(data_text(name)) for name in _PROMPTS)

    def write(self, index: int) -> Made:
        """A chart that is rejected goes back to the model, with the reason."""
        subtype, topic = self._sampler.assignment(index)
        rng = Random(f"writer {self._sampler.seed} {index}")
        examples = Sampler(rng.getrandbits(63), [subtype.name], self._sampler.missing_fonts)
        template = code_of(examples.sample(0))
        labels = {"category": subtype.category, "subtype": subtype.name, "domain": topic.domain, "topic": topic.name}
        size = {"width": template.width, "height": template.height}
        question = Message("user", self._prompt.substitute(labels | size, about=subtype.about, template=template.code))
        made, messages = Made(), [question]
        for _ in range(self._attempts):
            (reply,) = self._engine.generate([Request(messages, seed=rng.getrandbits(31))])
            made.calls, made.tokens = made.calls + 1, made.tokens + reply.tokens
            try:
                if reply.failure:
                    raise RejectedError("no reply", reply.reason)
                made.samples.append(self._row(template._replace(code=reply.text), template) | labels | {"index": index})
                break
            except RejectedError as error:
                made.reject(error, subtype.name, reply.text)
                retry = [Message("assistant", reply.text), Message("user", self._retry.substitute(problem=error))]
                messages = [question] if reply.failure else [question, *retry]
        return made

    def _row(self, written: Sized, template: Sized) -> Row:
        """The picture is drawn from the compact code, so the two agree whatever was left out of it."""
        (first,) = self._renderer.render_all([written])
        if isinstance(first, RenderError):
            raise RejectedError("render", str(first))
        option, wanted = _still(first.options[0]), json.loads(template.code)
        if (types := _types(option)) != _types(wanted):
            raise RejectedError("other type", f"its series are {types}, where {_types(wanted)} was asked for")
        identity = numbers_id(_numbers(option))
        if identity == numbers_id(_numbers(wanted)):
            raise RejectedError("copied", "its values are those of the template")
        code, table = written._replace(code=option_json(option)), None
        drawing = filtered(next(self._renderer.render_all([code])))
        with suppress(OptionError):
            chart = from_echarts(option)
            identity, table = table_id(chart), table_cell(chart)
        row = {"image": image_cell(drawing.png), "table": table, "table_id": identity, "split": split_of(identity)}
        return row | code._asdict()


def _still(value: Any) -> Any:
    """Without what only a pointer or the passing of time would show."""
    if isinstance(value, list):
        return list(map(_still, value))
    if not isinstance(value, dict):
        return value
    kept = (key for key in value if key not in _UNSEEN and not key.startswith("animation"))
    return {key: value[key] if key == "dataset" else _still(value[key]) for key in kept}


def _types(option: Option) -> str:
    return " and ".join(sorted({str(series.get("type")) for series in objects(option.get("series"))}))


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, list | dict):
        for inner in value if isinstance(value, list) else map(value.get, _DATA):
            yield from _numbers(inner)
    elif isinstance(value, int | float):
        yield value
