"""One question about one picture, as every layout is turned into."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from chartloom.errors import InputError
from chartloom.storage import Location

ReasoningType = Literal["retrieval", "comparison", "arithmetic", "multi_step"]
ChartType = Literal["bar", "line", "pie", "scatter", "area", "box", "other"]
Layout = Literal["ChartQA", "PlotQA", "ChartBench", "EvoChart", "ChartQAPro", "manifest"]
Image = bytes | tuple[Location, ...]  # the file itself, or the places where it may be, likeliest first

_MAX_IMAGE_BYTES = 64 * 2**20


@dataclass(frozen=True, slots=True)
class Marking:
    """What a benchmark says about how a question is scored."""

    layout: Layout = "manifest"
    part: str = ""  # reported apart, such as ChartQA's human half
    exact: tuple[bool, ...] = ()  # for each member of the answer, or one for all: no tolerance applies
    together: int = 1  # how many questions in a row, this among them, count only if all are right


@dataclass(frozen=True, slots=True)
class Question:
    image: Image
    image_name: str
    text: str
    answer: str
    source: str  # the file that lists it
    split: str
    reasoning_type: ReasoningType
    chart_type: ChartType | None  # None where the data set does not say
    is_choice: bool  # yes or no, or one of a few options: a guess is often right
    marking: Marking = Marking()


@dataclass(frozen=True, slots=True)
class BadRow:
    source: str
    text: str  # the question, where the row has one
    reason: str


def read_image(image: Image) -> bytes:
    """Raises InputError."""
    if isinstance(image, bytes):
        return image
    for place in image:
        try:
            if entry := place.entry():
                if entry.size > _MAX_IMAGE_BYTES:
                    raise InputError(f"{place}: larger than the limit of {_MAX_IMAGE_BYTES:,} bytes")
                return place.read_bytes()
        except OSError as error:
            raise InputError(f"{place}: {error.strerror}") from None
    raise InputError(f"{image[0]}: there is no such picture")
