"""The stage of chart2code that has a model write Python, R or LaTeX, and runs each script in the sandbox."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import LifoQueue

from chartloom.chart2code.script_checks import check_script
from chartloom.chart2code.scripts import Checked, Script, write_script
from chartloom.engines import Engine
from chartloom.errors import InputError
from chartloom.reading.reading import Reading
from chartloom.sandbox import Language
from chartloom.synthesis.multilingual.quadruplet import sandbox_for
from chartloom_jobs.runner.isolation import Isolated
from chartloom_jobs.runner.job import Outcome, Task
from chartloom_jobs.stages.write_code import written_outcome

_CHECKS_AT_ONCE = 4  # beside each replica; a child starts only once the others are all busy


class WriteScripts:
    """A script decides what its PDF holds, so that is read in a child process, where a crash costs one try."""

    def __init__(self, language: Language, retries: int, seconds: float, memory_gb: float, engine: Engine) -> None:
        self._engine, self._language, self._retries = engine, language, retries
        self._children: LifoQueue[Isolated] = LifoQueue()
        for _ in range(_CHECKS_AT_ONCE):
            self._children.put(Isolated(seconds, memory_gb))

    def __call__(self, tasks: Sequence[Task]) -> list[Outcome]:
        with ThreadPoolExecutor(self._engine.config.capacity) as threads:
            return list(threads.map(self._outcome, tasks))

    def write(self, image: bytes, readings: Sequence[Reading]) -> Script:
        return write_script(self._engine, image, self._language, partial(self._check, readings), self._retries)

    def _outcome(self, task: Task) -> Outcome:
        script = self.write(task.value.row.image, task.value.readings)
        return written_outcome(task, script.code, script.checked, script.replies)

    def _check(self, readings: Sequence[Reading], script: str) -> Checked:
        child = self._children.get()
        try:
            return child.call(checked, script, readings, self._language)
        except InputError as error:
            return Checked("run", f"reading its drawing {error}")
        finally:
            self._children.put(child)


def checked(script: str, readings: Sequence[Reading], language: Language) -> Checked:
    return check_script(script, readings, sandbox_for(language))
