"""The items and the stage of harvest: each file of a digitize run is opened again for its charts' pictures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from chartloom.digitizing.contents import ReadOptions
from chartloom.errors import InputError, SetupError
from chartloom.storage import Location, locate
from chartloom.storage.ledger import recorded_inputs
from chartloom.synthesis.dataset import Made, RejectedError
from chartloom.synthesis.harvest import SCHEMAS, harvest
from chartloom.synthesis.harvest.digitized import Verified, verified_charts
from chartloom.synthesis.splits import text_id
from chartloom_jobs.runner.file_items import digest_of, file_of
from chartloom_jobs.runner.isolation import Isolated
from chartloom_jobs.runner.job import Item, Outcome, Task
from chartloom_jobs.stages.synthesizing import outcome_of


def digitized_items(digitized: str, dest: Location) -> Iterator[Item]:
    run, digests = locate(digitized), None
    for name, charts in verified_charts(run):
        digests = digests or {key: record.digest for key, record in recorded_inputs(run).items()}
        digest = digests.get(name, "")
        size = sum(len(chart.code) for chart in charts)
        yield Item(name, text_id(f"{digest} {charts}"), (digest, charts), size)
    if digests is None:
        raise SetupError(f"{run}: it has no verified chart; its report.html says why")


class HarvestFiles:
    def __init__(self, options: ReadOptions, seed: int, seconds: float, memory_gb: float) -> None:
        self._options, self._seed, self._child = options, seed, Isolated(seconds, memory_gb)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        for task in tasks:
            digest, charts = task.item.value
            try:
                made = self._child.call(_harvest_file, task.item.key, digest, charts, self._options, self._seed)
            except InputError as error:
                made, fault = Made(), error if isinstance(error, RejectedError) else RejectedError("source", str(error))
                for chart in charts:
                    made.reject(fault, chart.chart_id)
            is_native = all(chart.method == "office" for chart in charts)
            yield outcome_of(task, made, SCHEMAS, "skipped" if is_native else None)


def _harvest_file(name: str, digest: str, charts: list[Verified], options: ReadOptions, seed: int) -> Made:
    try:
        data = file_of(name).read_bytes()
    except OSError as error:
        raise RejectedError("source", f"{name}: {error.strerror}") from None
    if digest_of(data) != digest:  # its pictures would be paired with another file's numbers
        raise RejectedError("changed", f"{name} is not the file that was digitized; run digitize again")
    return harvest(data, charts, options, seed)
