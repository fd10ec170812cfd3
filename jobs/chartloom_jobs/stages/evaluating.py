"""Evaluation's items and stages. A picture's Sheet passes through them until no attempt is open, or all are scored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from chartloom.datasets.pictures import digest_of
from chartloom.engines import Engine
from chartloom.errors import InputError
from chartloom.evaluation.asking import Wording, ask
from chartloom.evaluation.cases import PASSING_FAILURES, Sheet
from chartloom.evaluation.likeness import DreamSim, judge
from chartloom.evaluation.tables import Scoring, case_id
from chartloom_jobs.runner.isolation import Isolated
from chartloom_jobs.runner.job import Item, Outcome, Step, Task, Worker

Work = Callable[[Sequence[Sheet]], None]


def sheet_items(sheets: Iterable[Sheet]) -> Iterator[Item]:
    """A benchmark may list the same thing twice, and its official score then counts it twice."""
    seen: Counter[str] = Counter()
    for sheet in sheets:
        content = digest_of(" ".join(case_id(sheet, attempt.case) for attempt in sheet.attempts).encode())
        seen[content] += 1
        version = digest_of(ascii((sheet.name, sheet.chart_type)).encode())
        yield Item(f"{content}-{seen[content]}", version, sheet, len(sheet.image))


@dataclass(frozen=True)
class SheetStage:
    """Called with what `start` takes, it gives a stage's Worker."""

    start: Callable[..., Work]
    scoring: Scoring
    is_last: bool

    def __call__(self, *given: Engine) -> Worker:
        return partial(self._steps, self.start(*given))

    def _steps(self, work: Work, tasks: Sequence[Task]) -> list[Step]:
        work([task.value for task in tasks if task.value.open])
        tasks = [Task(replace(task.item, value=None), value=task.value) for task in tasks]
        return [task if task.value.open and not self.is_last else self._outcome(task) for task in tasks]

    def _outcome(self, task: Task) -> Outcome:
        """`--retry-failed` takes up only what says nothing of the model: asking again must not buy a second guess."""
        sheet: Sheet = task.value
        tables = self.scoring.tables(sheet, task.item.key)
        reason = next((each.reason for each in sheet.attempts if each.failure in PASSING_FAILURES), "")
        tokens = sum(attempt.tokens for attempt in sheet.attempts)
        return Outcome(
            Task(task.item), "failed" if reason else "done", reason, tables, calls=sheet.calls, tokens=tokens
        )


def reading(is_contestant: bool, timeout_seconds: float, memory_gb: float) -> Work:
    """Our reader gives the replies itself, or the code that a model answers from."""
    from chartloom.evaluation.geometry import measured_code, measured_replies

    child = Isolated(timeout_seconds, memory_gb)

    def read(sheets: Sequence[Sheet]) -> None:
        for sheet in sheets:
            try:
                if is_contestant:
                    replies = child.call(measured_replies, sheet.image, [attempt.case for attempt in sheet.open])
                    for attempt, reply in zip(sheet.open, replies, strict=True):
                        attempt.replies = [reply]
                else:
                    sheet.code = child.call(measured_code, sheet.image)
            except InputError as error:
                sheet.fail("reader", str(error))

    return read


def asking(wording: Wording, engine: Engine) -> Work:
    return partial(ask, engine, wording)


def drawing(with_dreamsim: bool, timeout_seconds: float, memory_gb: float) -> Work:
    from chartloom.evaluation.drawing import Drawer, drawn_in

    dreamsim = DreamSim() if with_dreamsim else None
    child = Isolated(timeout_seconds, memory_gb)
    drawer = Drawer(lambda pdf: child.call(drawn_in, pdf))

    def draw(sheets: Sequence[Sheet]) -> None:
        for sheet in sheets:
            for attempt in sheet.open:
                drawer.draw(attempt)
            if dreamsim:
                dreamsim.score(sheet)

    return draw


def judging(engine: Engine) -> Work:
    return partial(judge, engine)
