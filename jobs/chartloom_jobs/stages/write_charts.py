"""The stage in which a language model writes the charts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from chartloom.engines import Engine
from chartloom.rendering import Renderer
from chartloom.synthesis.sampler import Sampler
from chartloom.synthesis.writing import Writer
from chartloom_jobs.runner.job import Outcome, Task
from chartloom_jobs.stages.synthesizing import Schemas, outcome_of


class WriteCharts:
    def __init__(self, engine: Engine, sampler: Sampler, attempts: int, schemas: Schemas) -> None:
        self._writer, self._schemas = Writer(engine, Renderer(), sampler, attempts), schemas

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        return (outcome_of(task, self._writer.write(task.item.value), self._schemas) for task in tasks)
