"""Distillation's stages. A picture's Worksheet passes through them until none of its questions is open."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from chartloom.datasets.corpus import Group
from chartloom.datasets.glance import chart_type_at_a_glance
from chartloom.datasets.pictures import digest_of, for_training, pixels_of
from chartloom.datasets.question import ChartType, Image, read_image
from chartloom.engines import Engine
from chartloom.errors import InputError, SetupError
from chartloom.reasoning.code import Code, code_of, code_of_transcript
from chartloom.reasoning.tables import Worksheet, bad_row_table
from chartloom.reasoning.teaching import Exercise, Teaching, teach
from chartloom_jobs.runner.isolation import ChildLostError, Isolated
from chartloom_jobs.runner.job import Outcome, Status, Step, Task

if TYPE_CHECKING:
    from chartloom.reading.reading import Reading


class OpenPictures:
    """On CPUs. It writes the code itself, or measures the picture so that a model's code can be verified."""

    def __init__(self, writes_code: bool, timeout_seconds: float, memory_gb: float) -> None:
        self._writes_code = writes_code
        self._child = Isolated(timeout_seconds, memory_gb)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Step]:
        return map(self._step, tasks)

    def _step(self, task: Task) -> Step:
        group, earlier = task.value, task.item.earlier
        task = Task(replace(task.item, value=None, earlier=None))  # neither needs to travel on
        if not isinstance(group, Group):
            return Outcome(task, "skipped", tables={"rejected": bad_row_table(task.item.key, group)})
        sheet = Worksheet.of(group)
        if group.held_out:
            sheet.reject_open("exclude", f"the picture is in a test set: it shows the same as {group.held_out}")
            return _outcome(task, sheet)
        sheet.take_over(earlier or {})
        try:
            if group.problem:
                raise InputError(group.problem)
            if sheet.open:
                sheet.image, sheet.seen_type = self._child.call(_fetch, group.image, group.digest)
        except InputError as error:
            sheet.reject_open("image", str(error))
        if sheet.open and not sheet.code:
            self._read(sheet)
        return _onward(task, sheet)

    def _read(self, sheet: Worksheet) -> None:
        try:
            if self._writes_code:
                sheet.code = self._child.call(_read_as_code, sheet.image)
            else:
                sheet.readings = self._child.call(_measure, sheet.image)
        except InputError as error:
            if self._writes_code:  # a model may still read what could not be measured
                sheet.reject_open("code", f"the reader {error}" if isinstance(error, ChildLostError) else str(error))


class WriteCode:
    def __init__(self, engine: Engine, retries: int) -> None:
        from chartloom.chart2code import Coder, validate
        from chartloom.rendering import Renderer

        check_coding()
        self._coder = Coder(engine, partial(validate, renderer=Renderer()), retries)

    def __call__(self, tasks: Sequence[Task]) -> list[Step]:
        from chartloom.chart2code import Subject

        sheets: list[Worksheet] = [task.value for task in tasks if not task.value.code]
        transcripts = self._coder.transcribe([Subject(sheet.image, sheet.readings) for sheet in sheets])
        for sheet, transcript in zip(sheets, transcripts, strict=True):
            sheet.pay("coder", transcript.replies)
            sheet.readings = ()
            try:
                sheet.code = code_of_transcript(transcript)
            except InputError as error:
                sheet.reject_open("code", str(error))
        return [_onward(task, task.value) for task in tasks]


def check_coding() -> None:
    from chartloom.rendering.renderer import check_rendering

    check_rendering()


class AskTeacher:
    def __init__(self, engine: Engine, teaching: Teaching, strict: bool) -> None:
        self._engine, self._teaching, self._strict = engine, teaching, strict

    def __call__(self, tasks: Sequence[Task]) -> list[Outcome]:
        sheets: list[Worksheet] = [task.value for task in tasks]
        exercises: list[Exercise] = []
        for sheet in sheets:
            assert sheet.code
            if self._strict and not sheet.code.is_verified:
                sheet.reject_open("code", f"the code could not be verified: {sheet.code.doubt}")
            exercises += (Exercise(sheet.code.text, each.text, each.answer, each.is_choice) for each in sheet.open)
        lessons = iter(teach(self._engine, exercises, self._teaching))
        for sheet in sheets:
            sheet.enter([next(lessons) for _ in sheet.open])
        return [_outcome(task, task.value) for task in tasks]


def _onward(task: Task, sheet: Worksheet) -> Step:
    return replace(task, value=sheet) if sheet.open else _outcome(task, sheet)


def _outcome(task: Task, sheet: Worksheet) -> Outcome:
    """`--retry-failed` takes up the questions on which the teacher has not been heard."""
    stages = {row["stage"] for row in sheet.rejected}
    status: Status = "failed" if stages & {"image", "code"} else "partial" if "teacher" in stages else "done"
    status = "skipped" if "exclude" in stages else status
    return Outcome(Task(task.item), status, tables=sheet.tables(), calls=sheet.calls, tokens=sheet.tokens)


def _fetch(image: Image, digest: str) -> tuple[bytes, ChartType]:
    try:
        data = read_image(image)
    except InputError as error:  # the driver has just read it
        raise SetupError(f"a worker cannot reach the pictures; put them where every node can: {error}") from None
    if digest_of(data) != digest:
        raise InputError("the picture changed while the job was running")
    pixels = pixels_of(data)
    return for_training(data, pixels), chart_type_at_a_glance(pixels)


def _read_as_code(image: bytes) -> Code:
    from chartloom.reading.figures import read_picture

    return code_of(read_picture(pixels_of(image)))


def _measure(image: bytes) -> Sequence[Reading]:
    from chartloom_jobs.stages.write_code import measure

    return measure(image)
