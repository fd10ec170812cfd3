"""The topics, subtypes and themes in data/, as typed values."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, NamedTuple

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict

from chartloom.chart import Mark
from chartloom.chart.style import Color, Feature

Values = Literal["any", "amount", "rate", "percent", "share", "change", "index", "wide"]
_HexColor = Annotated[Color, BeforeValidator(lambda digits: tuple(bytes.fromhex(str(digits))))]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Measure(NamedTuple):
    name: str
    unit: str
    low: float
    high: float


class Dimension(_Entry):
    name: str
    members: tuple[str, ...]
    ordered: bool = False
    by_size: bool = False


class Topic(_Entry):
    name: str
    domain: str
    by: Dimension
    across: tuple[Dimension, ...]
    amount: Measure
    rate: Measure
    price: Measure | None = None
    stages: tuple[str, ...] = ()
    seasonal: bool = False

    def in_currency(self, symbol: str) -> Topic:
        measures = {"amount": self.amount, "rate": self.rate, "price": self.price}
        priced = {key: one._replace(unit=symbol) for key, one in measures.items() if one and one.unit == "$"}
        return self.model_copy(update=priced)


class Subtype(_Entry):
    name: str
    category: str
    about: str
    table: str
    mark: Mark
    weight: int = 1
    series: tuple[int, int] = (1, 1)
    points: tuple[int, int] = (1, 1)
    values: Values = "any"
    horizontal: bool = False
    stacked: bool = False
    ranked: bool = False
    hole: bool = False
    errors: bool = False
    features: frozenset[Feature] = frozenset()

    def suits(self, topic: Topic) -> bool:
        if self.table == "candles":
            return topic.price is not None
        if self.table == "stages":
            return bool(topic.stages)
        return topic.rate.unit == "%" or not (self.table == "reading" or self.values == "percent")


class Font(NamedTuple):
    package: str
    generic: str
    letter_width: float


class Theme(_Entry):
    name: str
    weight: int
    colors: tuple[_HexColor, _HexColor, _HexColor, _HexColor]
    panel: _HexColor | None = None
    fonts: tuple[str, ...]
    palettes: tuple[tuple[_HexColor, ...], ...]
    left: float
    note: float
    framed: float
    printed: float
    grids: tuple[Literal["none", "value", "both", "dashed"], ...]
    legends: tuple[Literal["top", "bottom", "right"], ...]
    boxed: bool = False
    rounded: bool = False


def data_text(name: str) -> str:
    return (files("chartloom.synthesis") / "data" / name).read_text(encoding="utf-8")


@cache
def data_file(name: str) -> Any:
    return yaml.safe_load(data_text(f"{name}.yaml"))


def _dimension(entry: dict[str, Any]) -> Dimension:
    (name, members), *flags = entry.items()
    return Dimension(name=name, members=members, **dict(flags))


@cache
def topics() -> tuple[Topic, ...]:
    shared = {key: _dimension(entry) for key, entry in data_file("dimensions").items()}
    return tuple(
        Topic(
            name=name,
            domain=domain,
            **entry | {"by": _dimension(entry["by"]), "across": map(shared.get, entry["across"])},
        )
        for domain, entries in data_file("topics").items()
        for name, entry in entries.items()
    )


@cache
def subtypes() -> dict[str, Subtype]:
    return {
        name: Subtype(name=name, category=category, **{"mark": category} | entry)
        for category, entries in data_file("subtypes").items()
        for name, entry in entries.items()
    }


@cache
def fonts() -> dict[str, Font]:
    return {name: Font(*entry) for name, entry in data_file("themes")["fonts"].items()}


@cache
def themes() -> tuple[Theme, ...]:
    palettes = data_file("themes")["palettes"]
    return tuple(
        Theme(name=name, **entry | {"palettes": [palettes[key].split() for key in entry["palettes"]]})
        for name, entry in data_file("themes")["themes"].items()
    )
