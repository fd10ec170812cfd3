"""The steps of a retraining. Each finds its earlier result where its inputs have not changed."""

from __future__ import annotations

from chartloom.errors import SetupError
from chartloom.evaluation.results import Results
from chartloom.evaluation.sheets import sheets_of
from chartloom.promotion.overlap import refuse_overlap
from chartloom.storage import locate
from chartloom.storage.provenance import load_run_info
from chartloom.training import layout
from chartloom.training.plan import Training
from chartloom_jobs.evaluate import evaluate_job
from chartloom_jobs.retrain.config import RetrainConfig
from chartloom_jobs.retrain.inputs import key_of
from chartloom_jobs.runner.job import Job, Procedure
from chartloom_jobs.runner.progress import notify
from chartloom_jobs.runner.run import run
from chartloom_jobs.stages.evaluating import sheet_items
from chartloom_jobs.train import train


def build(name: str, job: Job | Procedure) -> None:
    assert isinstance(job, Job)
    info = run(job)
    if info.state != "finished":
        raise SetupError(f"{name} stopped at its token limit; raise its `max_tokens_total`")
    worked = info.attempts[-1].worked
    notify(f"{name}: {f'{worked:,} {job.unit} worked on' if worked else 'unchanged'}")


def held_out_version(config: RetrainConfig, data: str) -> str:
    """Gives the version of the held-out set, once it is known to be apart from the training data."""
    test = config.evaluate
    sheets = list(sheets_of(test.opened().entries(), test.sample, test.seed))
    version = key_of(sorted((item.key, item.version) for item in sheet_items(sheets)))
    if not (cleared := locate(config.out) / "cleared" / key_of(data, version)).entry():
        refuse_overlap(config.training_data(), sheets)
        cleared.write_bytes(b"")
    return version


def trained(config: RetrainConfig) -> str:
    training = config.training(config.out)
    identity = Training(training.recipe, training.recipe_settings(), training.data, config.out).identity()
    folder = locate(config.out) / "candidates" / key_of(identity)
    steps = train(config.training(str(folder))).attempts[-1].worked
    notify(f"train: {f'{steps:,} steps taken' if steps else 'unchanged'}")
    return str(folder / layout.MODEL)


def evaluated(config: RetrainConfig, held_out: str, model: str) -> Results:
    settings = evaluate_job(config.evaluate.of(model, config.out)).settings
    folder = locate(config.out) / "evaluations" / key_of(settings, held_out)
    before = load_run_info(folder)
    is_done = before and before.state == "finished" and not before.counts["inputs"].get("failed")
    if not is_done:
        run(evaluate_job(config.evaluate.of(model, str(folder))))
    notify(f"evaluate: {model} {'unchanged' if is_done else 'scored'}")
    return Results.load(folder)
