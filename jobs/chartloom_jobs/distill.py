"""The distill job: questions about charts in; reasoning traces with the true answer, and a data card, out."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from chartloom.engines import EngineConfig
from chartloom.reasoning import prompts
from chartloom.reasoning.card import CARD, PICTURE
from chartloom.reasoning.code import GEOMETRY, CoderSetting
from chartloom.reasoning.tables import SCHEMAS
from chartloom.reasoning.teaching import CodeTalk, Teaching
from chartloom_jobs.runner.config import JobConfig, OneOrMore
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.distilling import AskTeacher, OpenPictures, WriteCode, check_coding
from chartloom_jobs.stages.engine_stage import engine_stage
from chartloom_jobs.stages.question_items import QuestionItems

AnyNumber = Annotated[list[str], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]


class DistillConfig(JobConfig):
    source: OneOrMore = Field(description="Benchmarks or manifests: files, folders, globs or s3:// prefixes.")
    teacher: EngineConfig = Field(description="The model that reasons over the code.")
    coder: CoderSetting = Field(None, description="`geometry`, our own reader, or a model that writes the code.")
    split: AnyNumber = Field([], description="The splits to load, or `all`. Default: a benchmark's train split.")
    exclude: AnyNumber = Field([], description="Test sets or pictures whose charts must stay out.")
    sample: int | None = Field(None, ge=1, description="How many questions to take, evenly over both types.")
    seed: int = Field(0, ge=0, lt=2**31, description="Of the sample, and of the teacher's draws.")
    attempts: int = Field(1, ge=1, description="Tries for each question, except yes/no and multiple-choice ones.")
    force_answer: bool = Field(False, description="Make a local teacher that stops without an answer give one.")
    code_talk: CodeTalk = Field("rewrite", description="What to do with a trace that talks about the code.")
    tolerance: float = Field(0, ge=0, lt=1, description="How far, as a share, a number may be from the true one.")
    verified_only: bool = Field(False, description="Also reject code that could not be judged against its picture.")
    coder_retries: int = Field(0, ge=0, description="Further tries of a coder model, with the error fed back.")
    max_tokens_total: int | None = Field(None, ge=1, description="Stop once the results have cost this many tokens.")
    timeout_seconds: float = Field(120, gt=0, description="For reading one picture.")
    memory_gb: float = Field(4, gt=0, description="For reading one picture.")

    @field_validator("force_answer")
    @classmethod
    def _needs_local_teacher(cls, is_forced: bool, given: ValidationInfo) -> bool:
        if is_forced and "teacher" in given.data and given.data["teacher"].kind == "openai":
            raise ValueError("an endpoint cannot be made to go on; this needs a vllm or transformers teacher")
        return is_forced


def distill_job(config: DistillConfig) -> Job:
    coder, teacher = config.coder, config.teacher
    teaching = Teaching(config.attempts, config.code_talk, config.tolerance, config.seed, config.force_answer)
    models = {"coder": str(coder or GEOMETRY), "teacher": str(teacher)}
    questions = QuestionItems(config.source, config.split, config.exclude, config.sample, config.seed, config.prune)
    stages = [Stage("read", partial(OpenPictures, coder is None, config.timeout_seconds, config.memory_gb))]
    if coder:
        stages += [engine_stage("coder", coder, partial(WriteCode, retries=config.coder_retries), check_coding)]
    stages += [engine_stage("teacher", teacher, partial(AskTeacher, teaching=teaching, strict=config.verified_only))]
    return Job(
        name="distill",
        config=config,
        unit="pictures",
        items=questions.items,
        stages=stages,
        schemas=SCHEMAS,
        settings=_settings(config),
        models=models,
        max_tokens=config.max_tokens_total,
        reuses_rows=True,
        mirrors=True,
        finish=partial(questions.finish, facts=_facts(config, models)),
        extras=[CARD, PICTURE],
    )


def _settings(config: DistillConfig) -> dict[str, Any]:
    own = config.model_dump(include={"seed", "attempts", "force_answer", "code_talk", "tolerance", "verified_only"})
    coder: dict[str, Any] = {"coder": GEOMETRY}
    if config.coder:
        from chartloom.chart2code.coder import prompts_version

        coder = config.coder.settings("coder") | {
            "coder_retries": config.coder_retries,
            "coder_prompts": prompts_version(),
        }
    return own | coder | config.teacher.settings("teacher") | {"teacher_prompts": prompts.fingerprint()}


def _facts(config: DistillConfig, models: dict[str, str]) -> dict[str, str]:
    return {
        "Source": ", ".join(config.source),
        "Excluded": ", ".join(config.exclude) or "nothing",
        "Coder": models["coder"],
        "Teacher": models["teacher"],
        "Sample": f"{config.sample:,}, with seed {config.seed}" if config.sample else "every question",
        "Attempts": f"up to {config.attempts}" + ", with the answer forced" * config.force_answer,
        "Numbers match": f"within {100 * config.tolerance:g}%" if config.tolerance else "exactly",
        "Talk of code": config.code_talk,
    }
