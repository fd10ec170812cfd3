"""Asks a teacher about a chart's code, and keeps the traces that end in the true answer."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Literal

from chartloom.engines import Engine, Reply, Request
from chartloom.reasoning.answers import answers_match
from chartloom.reasoning.code_talk import code_talk_in, with_chart_for_code
from chartloom.reasoning.prompts import question_prompt, rewrite_prompt
from chartloom.reasoning.traces import ANSWER_TAGS, MalformedTraceError, Trace, check_reasoning, parse_trace

CodeTalk = Literal["rewrite", "drop", "keep"]
LessonStage = Literal["teacher", "trace", "answer", "code_talk"]


@dataclass(frozen=True)
class Teaching:
    attempts: int = 1
    code_talk: CodeTalk = "rewrite"
    tolerance: float = 0.0
    seed: int = 0
    force_answer: bool = False


@dataclass(frozen=True, slots=True)
class Exercise:
    code: str
    question: str
    answer: str  # only ever compared with the teacher's
    is_choice: bool = False


@dataclass(frozen=True, slots=True)
class Rejection:
    stage: LessonStage
    reason: str
    is_final: bool = False  # asking again now would not help
    may_pass: bool = False  # the server was at fault
    answer: str = ""  # the teacher's, where it gave one


@dataclass
class Lesson:
    result: Trace | Rejection = Rejection("teacher", "not asked")
    attempts: int = 0
    is_rewritten: bool = False
    replies: list[Reply] = field(default_factory=list)  # all that it cost


def teach(engine: Engine, exercises: Sequence[Exercise], teaching: Teaching) -> list[Lesson]:
    """The first requests go out in the given order, and each further one as soon as its own reply is in."""
    lessons = [Lesson() for _ in exercises]
    dialogues = [
        _dialogue(exercise, lesson, teaching, engine.config.retry_temperature)
        for exercise, lesson in zip(exercises, lessons, strict=True)
    ]
    answered: SimpleQueue[tuple[int, Future[Reply]]] = SimpleQueue()

    def watch(index: int, future: Future[Reply]) -> None:
        future.add_done_callback(lambda done: answered.put((index, done)))

    for index, future in enumerate(engine.submit([next(dialogue) for dialogue in dialogues])):
        watch(index, future)
    open_dialogues = len(dialogues)
    while open_dialogues:
        index, future = answered.get()
        lessons[index].replies.append(reply := future.result())
        try:
            watch(index, *engine.submit([dialogues[index].send(reply)]))
        except StopIteration:
            open_dialogues -= 1
    return lessons


def _dialogue(
    exercise: Exercise, lesson: Lesson, teaching: Teaching, retry_temperature: float | None
) -> Generator[Request, Reply]:
    prompt = question_prompt(exercise.code, exercise.question)
    tags = ANSWER_TAGS if teaching.force_answer else None
    # With few possible answers, asking again would only keep lucky guesses.
    for attempt in range(1 if exercise.is_choice else teaching.attempts):
        lesson.attempts += 1
        seed = teaching.seed + attempt
        reply = yield Request.of(prompt, seed=seed, temperature=retry_temperature if attempt else None, final_tags=tags)
        lesson.result = first = _graded(reply, exercise, teaching)
        if isinstance(first, Trace) and teaching.code_talk != "keep":
            lesson.result = yield from _for_the_student(first, exercise, teaching)
        if isinstance(lesson.result, Trace):
            lesson.is_rewritten = lesson.result != first
            return
        if lesson.result.is_final:
            return


def _graded(reply: Reply, exercise: Exercise, teaching: Teaching) -> Trace | Rejection:
    if reply.failure in ("cut_off", "looping", "empty"):
        return Rejection("trace", reply.reason)
    if reply.failure:
        return Rejection("teacher", reply.reason, is_final=True, may_pass=reply.may_pass)
    try:
        check_reasoning(trace := parse_trace(reply))
    except MalformedTraceError as error:
        return Rejection("trace", str(error))
    if not answers_match(trace.answer, exercise.answer, teaching.tolerance):
        return Rejection("answer", f"wrong answer: the teacher said {trace.answer[:200]!r}", answer=trace.answer)
    return trace


def _for_the_student(
    trace: Trace, exercise: Exercise, teaching: Teaching
) -> Generator[Request, Reply, Trace | Rejection]:
    def talk_in(trace: Trace) -> str:
        return code_talk_in(trace.reasoning, exercise.question, exercise.code)

    if not (talk := talk_in(trace)):
        return trace
    rejection = Rejection("code_talk", f"the trace talks about the code: {talk!r}", answer=trace.answer)
    if teaching.code_talk == "drop":
        return rejection
    reworded = Trace(with_chart_for_code(trace.reasoning, exercise.question, exercise.code), trace.answer)
    if not talk_in(reworded):
        return reworded
    reply = yield Request.of(rewrite_prompt(exercise.question, trace.reasoning, trace.answer), seed=teaching.seed)
    # A reasoning model's thoughts are now about the rewriting, and are no part of the trace.
    rewritten = _graded(Reply(reply.text, failure=reply.failure, reason=reply.reason), exercise, teaching)
    if isinstance(rewritten, Trace):
        return rejection if talk_in(rewritten) else rewritten
    return rewritten if rewritten.may_pass else rejection
