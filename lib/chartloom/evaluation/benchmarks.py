"""A benchmark's entries: from a public data set in its own layout, a manifest, or the run of a factory."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, cast

from chartloom.datasets.layouts import has_columns, names_picture, picture_in, split_named
from chartloom.datasets.loading import ALL_SPLITS, NoQuestionsError, questions_of
from chartloom.datasets.pictures import PICTURE_NAME
from chartloom.datasets.question import BadRow, Image, Question
from chartloom.datasets.rows import Row, read_rows
from chartloom.errors import InputError, SetupError
from chartloom.evaluation.cases import KINDS, Case, Entry, Language, Protocol
from chartloom.evaluation.grids import cells_in_csv
from chartloom.metrics.tables import Cell, cells_of
from chartloom.sandbox import LANGUAGES
from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files
from chartloom.synthesis.summaries.layouts import entries_of as summaries_of

IsWanted = Callable[[str], bool]  # given a split

_PROTOCOL_OF_COLUMN: dict[str, Protocol] = {
    "simvec": "simvec",
    **dict.fromkeys(("code", *LANGUAGES), "code"),
    **dict.fromkeys(("table", "points"), "table"),
    "summary": "summaries",
}
_PARQUET = re.compile(r"[^./][^/]*\.parquet")


@dataclass(frozen=True)
class Benchmark:
    source: str
    protocol: Protocol
    split: str | None = None  # by default what is neither train nor val, or else val
    languages: tuple[Language, ...] = ()  # of the code protocol

    @classmethod
    def at(
        cls, source: str, protocol: Protocol | None = None, split: str | None = None, languages: Sequence[Language] = ()
    ) -> Benchmark:
        """What is not given follows from the source's layout."""
        columns = _columns(source)
        protocol = protocol or ("code" if languages else _protocol_of(source, columns))
        if languages and protocol != "code":
            raise SetupError(f"--language is for the code protocol, not for {protocol}")
        if protocol == "code":
            languages = languages or [language for language in LANGUAGES if language in columns] or ["echarts"]
        return cls(source, protocol, split, tuple(dict.fromkeys(languages)))

    def entries(self) -> Iterator[Entry]:
        """Raises SetupError where there is none."""
        asked = split_named(self.split or "")
        choices: list[IsWanted] = [lambda split: split not in ("train", "val", "unknown"), "val".__eq__]
        for is_wanted in [lambda split: asked in (ALL_SPLITS, split)] if asked else choices:
            entries, flawed = self._entries(is_wanted), list[Entry]()
            for entry in entries:
                if not entry.problem:
                    return chain(flawed, [entry], entries)
                flawed.append(entry)
        if flawed:
            raise SetupError(f"none of its rows can be scored by the {self.protocol} protocol; {flawed[0].problem}")
        raise SetupError(
            f"{self.source}: it has no {asked or 'test or validation'} split; choose one with --split, and do not "
            "score a model on what it was trained on"
        )

    def _entries(self, is_wanted: IsWanted) -> Iterator[Entry]:
        if self.protocol not in KINDS:
            return _asked(self.source, is_wanted)
        if self.protocol == "summaries":
            return _summarised(self.source, is_wanted)
        columns = _columns(self.source)
        return self._listed(is_wanted) if columns and not has_columns(columns) else self._pictured(is_wanted)

    def _listed(self, is_wanted: IsWanted) -> Iterator[Entry]:
        for file in _manifests(self.source):
            for place, row in _rows(file):
                try:
                    if isinstance(row, InputError):
                        raise row
                    if is_wanted(split_named(str(row.get("split") or "").strip())):
                        image, name = picture_in(row, file)
                        kind = str(row.get("chart_type") or row.get("category") or row.get("kind") or "")
                        name = name or str(row.get("input") or place)
                        yield Entry(image, name, self._cases(row), kind, str(row.get("table_id") or ""))
                except InputError as error:
                    yield self._flawed(place, f"{file}: {place}: {error}")

    def _pictured(self, is_wanted: IsWanted) -> Iterator[Entry]:
        """The pictures of a set of questions, or else of a folder. ChartQA keeps their tables beside them."""
        seen: set[object] = set()
        for entry in _pictures(self.source, is_wanted):
            if (key := hash(entry.image)) not in seen and not entry.problem:
                seen.add(key)
                try:
                    cases = self._cases({}, _table_beside(entry.image))
                    yield Entry(entry.image, entry.name, cases, entry.chart_type)
                except InputError as error:
                    yield self._flawed(entry.name, f"{entry.name}: {error}")

    def _cases(self, row: Row, beside: Sequence[Cell] = ()) -> tuple[Case, ...]:
        try:
            if self.protocol == "simvec":
                asked = [Case("value", (each["question"],), (each["answer"],)) for each in row.get("questions") or ()]
                return (*asked, Case("simvec", asked[0].questions if asked else (), (row["simvec"].strip(),)))
            table = _shown(beside or _table_in(row))
        except (KeyError, TypeError, ValueError, AttributeError):
            needed = "`simvec`" if self.protocol == "simvec" else "`table` of `series`, `x` and `y`"
            raise InputError(f"it has no {needed}") from None
        if self.protocol == "code":
            return tuple(Case("code", part=language, table=table) for language in self.languages)
        if not table:
            raise InputError("it has no table")
        return (Case("table", table=table),)

    def _flawed(self, name: str, problem: str) -> Entry:
        cases = tuple(Case(KINDS[self.protocol][0], part=language) for language in self.languages or [""])
        return Entry((), name, cases, problem=problem)


def _manifests(source: str) -> list[Location]:
    """The file itself, or the Parquet files of a run's samples or of a folder."""
    if (root := locate(source)).entry():
        return [] if PICTURE_NAME.fullmatch(root.name) else [root]
    for folder in (root / "samples", root):
        files = (entry.location for entry in folder.walk(lambda inner: False))
        if parts := [file for file in files if _PARQUET.fullmatch(file.relative_to(folder) or "")]:
            return sorted(parts, key=str)
    return []


def _rows(file: Location) -> Iterator[tuple[str, Row | InputError]]:
    try:
        with closing(read_rows(file, names_picture)) as rows:
            yield from rows
    except InputError as error:  # part of a benchmark must not go missing unnoticed
        raise SetupError(f"{file}: {error}") from None


def _columns(source: str) -> set[str]:
    """None where the source is no manifest. If it is damaged, whoever reads it says so."""
    for file in _manifests(source)[:1]:
        with suppress(InputError), closing(read_rows(file, names_picture)) as rows:
            return next((set(row) for _, row in rows if not isinstance(row, InputError)), set())
    return set()


def _protocol_of(source: str, columns: set[str]) -> Protocol:
    named = next((protocol for column, protocol in _PROTOCOL_OF_COLUMN.items() if column in columns), None)
    if named and not has_columns(columns):
        return named
    try:
        rows = questions_of(source, lambda listing, split: True, None, set(), set())
        layout = next((row.marking.layout for row in rows if isinstance(row, Question)), "manifest")
        return "questions" if layout == "manifest" else cast(Protocol, layout.lower())
    except NoQuestionsError as error:
        with suppress(SetupError):
            next(summaries_of([source]))
            return "summaries"
        raise SetupError(f"{error}; for pictures alone, pass --protocol code") from None


def _asked(source: str, is_wanted: IsWanted) -> Iterator[Entry]:
    rows = questions_of(source, lambda listing, split: is_wanted(split), None, set(), set())
    for first in rows:
        if isinstance(first, BadRow):
            yield Entry((), "", (Case("answer", (first.text,)),), problem=f"{first.source}: {first.reason}")
            continue
        marking = first.marking
        group = [first, *cast(Iterator[Question], islice(rows, marking.together - 1))]
        texts, answers = zip(*((each.text, each.answer) for each in group), strict=True)
        case = Case("answer", texts, answers, marking.part, marking.exact)
        yield Entry(first.image, first.image_name, (case,), first.chart_type or "")


def _summarised(source: str, is_wanted: IsWanted) -> Iterator[Entry]:
    for each in summaries_of([source]):
        if is_wanted(each.split):
            problem = each.problem or ("" if each.summary else "it has no summary")
            name = each.image[0].name if isinstance(each.image, tuple) and each.image else each.name.rpartition("/")[2]
            case = Case("summary", truths=(each.summary,), part="" if each.dataset == "manifest" else each.dataset)
            yield Entry(each.image, name, (case,), problem=problem and f"{each.name}: {problem}")


def _pictures(source: str, is_wanted: IsWanted) -> Iterator[Entry]:
    try:
        yield from _asked(source, is_wanted)
    except NoQuestionsError:
        files = [entry.location for entry in list_files([source]) if PICTURE_NAME.fullmatch(entry.location.name)]
        if not files:
            raise
        yield from (Entry((file,), file.name, ()) for file in files if is_wanted(""))


def _table_in(row: Row) -> list[Cell]:
    if chart := row.get("chart"):
        series = json.loads(chart)["series"]
        return cells_of({"series": each.get("name")} | point for each in series for point in each["points"])
    table: Any = row.get("table") or row.get("points") or ()
    return cells_of(json.loads(table) if isinstance(table, str) else table)


def _table_beside(image: Image) -> list[Cell]:
    for place in () if isinstance(image, bytes) else image:
        folder, is_there, name = place.spelling.rpartition("/png/")
        if is_there and (file := locate(f"{folder}/tables/{name.rpartition('.')[0]}.csv")).entry():
            return cells_in_csv(file.read_bytes().decode("utf-8-sig", "replace"))
    return []


def _shown(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """A lone series has no legend, so nobody could read its name."""
    is_alone = len({cell.series for cell in cells}) == 1
    return tuple(cell._replace(series="") if is_alone else cell for cell in cells)
