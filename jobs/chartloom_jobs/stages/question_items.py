"""The sampled questions as a job's items, one for each distinct picture, and the account of them at the end."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from itertools import count, islice

from chartloom.datasets.corpus import Corpus
from chartloom.datasets.exclusion import HeldOut
from chartloom.datasets.loading import load_questions
from chartloom.datasets.pictures import digest_of
from chartloom.errors import SetupError
from chartloom.reasoning.card import write_card
from chartloom.reasoning.funnel import count_funnel, kept_ids
from chartloom.storage import Location
from chartloom.storage.provenance import load_run_info
from chartloom_jobs.runner.job import Counts, Item

_BAD_ROWS_PER_ITEM = 1_000


@dataclass
class QuestionItems:
    sources: Sequence[str]
    splits: Sequence[str]
    exclude: Sequence[str]
    sample: int | None
    seed: int
    may_prune: bool
    _loaded: int = 0
    _not_sampled: int = 0

    def items(self, dest: Location) -> Iterator[Item]:
        with closing(HeldOut(self.exclude)) if self.exclude else nullcontext() as held_out:
            corpus = Corpus(load_questions(self.sources, self.splits, dest), self.seed)
            corpus.choose(self.sample, held_out)
        self._loaded, self._not_sampled = corpus.size, corpus.not_sampled
        self._check(corpus, dest)
        bad_rows = corpus.bad_rows()
        for number in count(1):
            if not (rows := tuple(islice(bad_rows, _BAD_ROWS_PER_ITEM))):
                break
            yield Item(f"incomplete rows {number}", _version(rows), rows)
        for group in corpus.groups():
            size = len(group.image) if isinstance(group.image, bytes) else 0
            yield Item(group.digest, _version((group.questions, group.problem, group.held_out)), group, size)

    def finish(self, dest: Location, facts: Mapping[str, str]) -> Counts:
        funnel = count_funnel(dest, self._loaded, self._not_sampled)
        write_card(dest, funnel, facts)
        return funnel.counts()

    def _check(self, corpus: Corpus, dest: Location) -> None:
        if problem := corpus.problem():
            raise SetupError(problem)
        before = load_run_info(dest)
        is_guarded = before and before.job == "distill" and not self.may_prune
        if is_guarded and (lost := sum(not corpus.has(question) for question in kept_ids(dest))):
            raise SetupError(
                f"{dest}: {lost:,} of its samples are not among the questions of this run, since the source, "
                "--split or --sample differs; pass --prune to delete them, or change --out"
            )


def _version(content: object) -> str:
    return digest_of(repr(content).encode())
