"""The stage that draws each row's code, in one warm browser for each worker."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chartloom.errors import InputError, UnsupportedInputError
from chartloom.rendering import Renderer, RenderError, RenderOptions
from chartloom_jobs.runner.file_items import digest_of
from chartloom_jobs.runner.job import Outcome, Task
from chartloom_jobs.stages.filter_rows import Screening, screened
from chartloom_jobs.stages.picture_tables import failure_of, outcome
from chartloom_jobs.stages.row_items import Row

_CODE_FILES = ("json", "json5", "js", "mjs", "html", "htm", "md", "txt")


class RenderRows:
    def __init__(self, options: RenderOptions, screening: Screening | None) -> None:
        self._renderer, self._screening = Renderer(options), screening

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Task | Outcome]:
        opened = []
        for task in tasks:
            try:
                opened.append((task, *_with_code(task.value)))
            except (InputError, OSError) as error:
                status, reason = failure_of(error)
                failed = outcome(task, task.value, "rejected", "", status, stage="read", reason=reason)
                yield replace(failed, unreachable=isinstance(error, OSError))
        drawings = self._renderer.render_all(row.code or "" for _, row, _ in opened)
        for (task, row, digest), drawing in zip(opened, drawings, strict=True):
            if isinstance(drawing, RenderError):
                yield outcome(task, row, "rejected", digest, "failed", stage="render", reason=str(drawing))
                continue
            row = replace(row, image=drawing.png, simvec=drawing.simvec, flaws=tuple(drawing.flaws))
            if self._screening:
                yield screened(task, row, digest, self._screening)
            else:
                yield outcome(task, row, "images", digest, flaws=list(map(str, row.flaws)))


def _with_code(row: Row) -> tuple[Row, str]:
    if row.file and row.file.name.lower().rpartition(".")[2] not in _CODE_FILES:
        raise UnsupportedInputError(f"not code: its name does not end in .{', .'.join(_CODE_FILES)}")
    data = row.content()
    if row.file is None:
        return row, ""
    try:
        return replace(row, code=data.decode("utf-8-sig")), digest_of(data)
    except UnicodeDecodeError:
        raise InputError("its text is not UTF-8; save it as UTF-8") from None
