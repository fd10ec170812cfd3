"""The questions that files, folders, globs or S3 prefixes hold, as a stream."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice

from chartloom.datasets.layouts import Listing, has_columns, listing_of, question_text, questions_in, split_named
from chartloom.datasets.question import BadRow, Question
from chartloom.datasets.rows import Numbered, read_rows
from chartloom.errors import InputError, SetupError
from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files

Wanted = Callable[[Listing, str], bool]  # given a split

ALL_SPLITS = "all"
# Benchmarks keep a table and an annotation beside each picture, so deep in a folder only these names count.
_NESTED = re.compile(r".*\.(parquet|jsonl)|(.*_(human|augmented)|qa_pairs.*|evochart.*|train|val|test)\.json")
_AT_TOP = re.compile(r".*\.(csv|tsv|json)")
_ROWS_TO_TELL = 20


class NoQuestionsError(SetupError):
    """A source holds no file of questions."""


def load_questions(
    sources: Sequence[str], splits: Sequence[str] = (), dest: Location | None = None
) -> Iterator[Question | BadRow]:
    """With no `splits`, a benchmark gives its train split and a manifest all its rows. `dest` is not searched."""
    asked = {split_named(split) for split in splits}

    def is_wanted(listing: Listing, split: str) -> bool:
        if asked:
            return ALL_SPLITS in asked or split in asked
        return not listing.is_benchmark or split not in ("test", "val")

    seen: set[Location] = set()
    for source in sources:
        passed_over: set[str] = set()
        rows = questions_of(source, is_wanted, dest, passed_over, seen)
        if (first := next(rows, None)) is not None:
            yield from chain([first], rows)
        elif passed_over:
            others = ", ".join(sorted(split or "unnamed" for split in passed_over))
            raise SetupError(
                f"{source}: it has no {' or '.join(sorted(asked)) or 'train'} split, only {others}; choose with "
                "--split, and do not score a model on what it was trained on"
            )


def questions_of(
    source: str, is_wanted: Wanted, dest: Location | None, passed_over: set[str], seen: set[Location]
) -> Iterator[Question | BadRow]:
    """Adds the splits that were not wanted to `passed_over`, and the files that were read to `seen`."""
    root, found, problems = locate(source), False, []
    for file in (entry.location for entry in list_files([source], dest)):
        inside = file.relative_to(root)
        name = file.name.lower()
        is_candidate = _NESTED.fullmatch(name) or (_AT_TOP.fullmatch(name) and "/" not in (inside or ""))
        if file != root and (not is_candidate or name.startswith((".", "~$"))):
            continue
        try:
            with closing(read_rows(file, has_columns)) as rows:
                head = list(islice(rows, _ROWS_TO_TELL))
                if (listing := _listing(file, head)) is None:
                    problems.append(f"{file}: {_lack(head)}")
                    continue
                found = True
                if listing.is_benchmark and listing.split and not is_wanted(listing, listing.split):
                    passed_over.add(listing.split)
                elif file not in seen:
                    seen.add(file)
                    yield from _questions(chain(head, rows), listing, is_wanted, passed_over)
        except InputError as error:
            if file in seen or _NESTED.fullmatch(name):  # part of a data set must not go missing unnoticed
                raise SetupError(f"{file}: {error}") from None
            problems.append(f"{file}: {error}")
    if not found:
        raise NoQuestionsError(problems[0] if problems else f"{source}: it holds no manifest and no known benchmark")


def _listing(file: Location, head: list[Numbered]) -> Listing | None:
    first = next((row for _, row in head if not isinstance(row, InputError) and has_columns(row)), None)
    return listing_of(file, first) if first else None


def _lack(head: list[Numbered]) -> str:
    if not head:
        return "it has no rows"
    place, row = head[0]
    if isinstance(row, InputError):
        return f"{place}: {row}"
    return f"the columns `image`, `question` and `answer` are needed, and it has {', '.join(map(repr, row))[:200]}"


def _questions(
    rows: Iterator[Numbered], listing: Listing, is_wanted: Wanted, passed_over: set[str]
) -> Iterator[Question | BadRow]:
    for place, row in rows:
        try:
            if isinstance(row, InputError):
                raise row
            for question in questions_in(row, listing):
                if is_wanted(listing, question.split):
                    yield question
                else:
                    passed_over.add(question.split)
        except InputError as error:
            text = "" if isinstance(row, InputError) else question_text(row)
            yield BadRow(str(listing.file), text, f"{place}: {error}")
