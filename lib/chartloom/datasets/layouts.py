"""Each benchmark's rows, and a manifest's, as questions."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from chartloom.chart.numbers import format_number
from chartloom.datasets.labels import chart_type_named, is_choice, reasoning_type_of
from chartloom.datasets.question import Image, Layout, Marking, Question
from chartloom.datasets.rows import Row
from chartloom.errors import InputError, SetupError
from chartloom.storage import Location, locate

_IMAGE = ("image", "imgname", "image_path", "image_file", "file_name", "filename", "file", "img", "image_index")
_QUESTION = ("question", "query", "question_string")
_ANSWER = ("answer", "label", "answers")
_CONVERSATION = ("conversation", "conversations")
_MARKS: dict[str, Layout] = {
    "imgname": "ChartQA",
    "human_or_machine": "ChartQA",
    "question_string": "PlotQA",
    "conversation": "ChartBench",
    "is_clear": "EvoChart",
    "paragraph": "ChartQAPro",
}
_PICTURE_FOLDERS = ("png", "images", "files")
_SPLITS = {"validation": "val", "valid": "val", "dev": "val", "val": "val", "test": "test", "train": "train"}
_STATEMENT = "{} Is this statement true? Answer Yes or No."


@dataclass(frozen=True)
class Listing:
    """A file of questions."""

    file: Location
    layout: Layout
    split: str  # of the rows that do not name their own; "" where unknown
    is_benchmark: bool


def has_columns(names: Collection[str]) -> bool:
    def has(aliases: tuple[str, ...]) -> bool:
        return any(name in names for name in aliases)

    return names_picture(names) and (has(_CONVERSATION) or (has(_QUESTION) and has(_ANSWER)))


def listing_of(file: Location, first: Row) -> Listing:
    layout: Layout = next((layout for mark, layout in _MARKS.items() if mark in first), "manifest")
    folder, stem = str(file).lower().split("/")[-2], file.name.lower().rpartition(".")[0]
    split = next((_SPLITS[word] for word in (*re.split("[^a-z]+", stem), folder) if word in _SPLITS), "")
    if layout in ("EvoChart", "ChartQAPro"):  # test sets throughout, though the hub files EvoChart-QA under train
        split = "test"
    is_from_hub = bool(split) and isinstance(first.get("image"), dict | bytes)
    return Listing(file, layout, split, layout != "manifest" or is_from_hub)


def split_named(name: str) -> str:
    return _SPLITS.get(name.lower(), name)


def questions_in(row: Row, listing: Listing) -> Iterator[Question]:
    """Raises InputError for a row that lacks something."""
    image, name = _image(_first(row, _IMAGE), listing)
    kind = row["type"] if isinstance(row.get("type"), dict) else {}  # ChartBench's
    task = _first(row, ("reasoning_type", "template", "attribute", "question_type")) or kind.get("task")
    chart = row.get("chart_type") or kind.get("chart") or (row.get("type") if listing.layout == "PlotQA" else None)
    split = split_named(_text(row.get("split")))
    if listing.is_benchmark and split not in _SPLITS:
        split = listing.split or split
    try:
        pairs = list(_pairs(row, listing.layout, kind))
    except (TypeError, KeyError, ValueError, AttributeError):
        raise InputError(f"not laid out as a {listing.layout} row") from None
    for text, answer in pairs or [("", "")]:
        if not text or not answer:
            raise InputError(f"the {'answer' if text else 'question'} is empty")
    marking = _marking(row, listing, _text(task), together=len(pairs) if kind.get("QA") == "Acc+" else 1)
    for text, answer in pairs:
        reasoning = reasoning_type_of(text.rpartition("\nQuestion: ")[2], _text(task))
        choice = bool(row.get("options") or row.get("choices")) or is_choice(text, answer, _text(task))
        source, chart_type = str(listing.file), chart_type_named(_text(chart))
        yield Question(
            image, name, text, answer, source, split or listing.split, reasoning, chart_type, choice, marking
        )


def picture_in(row: Row, file: Location) -> tuple[Image, str]:
    """The picture of a row that need hold no question, and its name. Raises InputError."""
    return _image(_first(row, _IMAGE), Listing(file, "manifest", "", False))


def names_picture(names: Collection[str]) -> bool:
    return any(name in names for name in _IMAGE)


def _marking(row: Row, listing: Listing, task: str, together: int) -> Marking:
    part, exact = task, [row.get("is_clear")]
    if listing.layout == "ChartQA":
        half = {"0": "human", "1": "augmented"}.get(_text(row.get("human_or_machine")), listing.file.name.lower())
        part = next((name for name in ("human", "augmented") if name in half), "")
    elif listing.layout == "ChartQAPro":
        years = row["year"] if isinstance(row.get("year"), list) else [row.get("year")]
        is_conversation = isinstance(row["question"], list) and len(row["question"]) > 1
        exact = [True] if re.search("choice|fact.?check", task.lower()) else years[-1:] if is_conversation else years
    elif (split := split_named(_text(row.get("split")))) and split not in _SPLITS:
        part = split
    return Marking(listing.layout, part, tuple(_text(flag).lower() in ("true", "yes", "1") for flag in exact), together)


def question_text(row: Row) -> str:
    return _text(_first(row, _QUESTION))


def _pairs(row: Row, layout: Layout, kind: Row) -> Iterator[tuple[str, str]]:
    if layout == "ChartBench":
        for turn in row["conversation"]:
            text = _text(turn["query"])
            is_statement = kind.get("QA") == "Acc+" and "?" not in text
            yield _STATEMENT.format(text) if is_statement else text, _text(turn["label"])
    elif layout == "ChartQAPro" and isinstance(row["question"], list):
        # Only a conversation's last answer counts. The turns before it are its context.
        *earlier, (text, answer) = zip(map(_text, row["question"]), map(_text, row["answer"]), strict=True)
        context = [_text(row["paragraph"]), *(f"Question: {asked}\nAnswer: {said}" for asked, said in earlier)]
        yield "\n".join(filter(None, [*context, f"Question: {text}"])) if any(context) else text, answer
    elif turns := row.get("conversations"):  # as EvoChart's corpus and other instruction sets have them
        for asked, said in zip(turns[::2], turns[1::2], strict=True):
            yield _text(asked["value"]).replace("<image>", "").strip(), _text(said["value"])
    else:
        options = row.get("options") or row.get("choices")
        listed = f"\nOptions: {_text(options)}" if options else ""
        yield question_text(row) and question_text(row) + listed, _text(_first(row, _ANSWER))


def _first(row: Row, aliases: tuple[str, ...]) -> Any:
    return next((row[name] for name in aliases if row.get(name) is not None), None)


def _text(value: object) -> str:
    match value:
        case str():
            return value.strip().replace("\r\n", "\n").encode(errors="replace").decode()
        case None:
            return ""
        case float():
            return "" if value != value else format_number(value)
        case [only]:
            return _text(only)
        case list():
            return f"[{', '.join(map(_text, value))}]" if value else ""
    return str(value)


def _image(value: object, listing: Listing) -> tuple[Image, str]:
    match value:
        case bytes():
            return value, ""
        case {"bytes": bytes() as data, **rest}:
            return data, _text(rest.get("path"))
        case {"path": path} | [path]:
            return _image(path, listing)
    if not (name := _text(value)):
        raise InputError("the image is empty")
    name = f"png/{name}.png" if listing.layout == "PlotQA" and name.isdigit() else name
    return _places(listing.file, name), name


@lru_cache(maxsize=1024)  # a chart's questions usually follow each other
def _places(file: Location, name: str) -> tuple[Location, ...]:
    if "\0" in name:
        raise InputError("the image is not a path")
    try:
        if "://" in name or name.startswith("/"):
            return (locate(name),)
    except SetupError as error:
        raise InputError(str(error)) from None
    scheme, colon, path = file.spelling.rpartition("://")
    folder, name = posixpath.dirname(path), name.replace("\\", "/")
    paths = [name, *(f"{inner}/{name}" for inner in _PICTURE_FOLDERS if "/" not in name)]
    return tuple(locate(scheme + colon + posixpath.normpath(f"{folder}/{path}")) for path in paths)
