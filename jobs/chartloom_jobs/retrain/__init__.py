"""`chartloom retrain`: build data, train, evaluate, gate, promote.

A candidate and an evaluation each lie in a folder named by all that it depends on. So a step whose inputs did not
change finds its result, and no model that a pointer ever named is overwritten.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache, partial
from secrets import token_hex

from chartloom.errors import SetupError
from chartloom.evaluation.results import Results
from chartloom.evaluation.sheets import sheets_of
from chartloom.promotion.contest import PAGE, Decision, contest
from chartloom.promotion.overlap import refuse_overlap
from chartloom.storage import Location, locate
from chartloom.storage.lease import BusyError, Lease
from chartloom.storage.pointer import Pointer, resolve_model
from chartloom.storage.provenance import load_run_info
from chartloom.training import layout
from chartloom.training.backbone_settings import TINY
from chartloom.training.data import data_fingerprint
from chartloom.training.plan import Training
from chartloom_jobs.catalog import builder_of
from chartloom_jobs.evaluate import evaluate_job
from chartloom_jobs.retrain.config import RetrainConfig
from chartloom_jobs.retrain.inputs import key_of, receipt_for
from chartloom_jobs.runner.job import Job, Procedure
from chartloom_jobs.runner.progress import notify
from chartloom_jobs.runner.run import run
from chartloom_jobs.stages.evaluating import sheet_items
from chartloom_jobs.train import train, train_job

RUNS = "runs"


def retrain_job(config: RetrainConfig) -> Procedure:
    training = train_job(config.training(config.out))
    checks: dict[str, Callable[[], object]] = {
        "the inputs": partial(receipt_for, config),
        "the pointer": Pointer(config.pointer).history,
    }
    return Procedure(
        "retrain", config, training.stages, partial(_summary, config), checks, training.models, training.tools
    )


def retrain(config: RetrainConfig) -> tuple[Decision, Location]:
    """Gives the decision, and the folder of its record."""
    out, pointer = locate(config.out), Pointer(config.pointer)
    with _turn(out):
        receipt, base = receipt_for(config), _base(config, pointer)
        for name, step in config.builds():
            _build(name, builder_of(name)(step))
        data = data_fingerprint(config.training_data())
        evaluate = cache(partial(_evaluated, config, _held_out(config, data)))
        # Before the training, so that a fault of the benchmark or the gate does not wait for it.
        config.gate.check_names(evaluate(current.model if (current := pointer.current()) else base))
        candidate = _trained(config)
        if data != data_fingerprint(config.training_data()):
            raise SetupError("the training data changed after it was checked against the held-out set; run again")
        decision = contest(candidate, base, pointer, config.gate, evaluate)
        decision.save(record := out / RUNS / (config.name or f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{token_hex(2)}"))
        receipt.write_bytes(f"{record}\n".encode())
    return decision, record


@contextmanager
def _turn(out: Location) -> Iterator[None]:
    """Runs that share a folder share their data and evaluations too, so the later one waits and then reuses them."""
    with ExitStack() as stack:
        is_told = False
        while True:
            try:
                stack.enter_context(Lease(out))
                break
            except BusyError:
                if not is_told:
                    notify(f"Waiting for another retraining in {out} to end")
                is_told = True
        yield


def _base(config: RetrainConfig, pointer: Pointer) -> str:
    models = config.training(config.out).recipe_settings().models()
    # CharLuMA joins a vision model to a language model, which alone sees nothing.
    base = resolve_model(config.baseline or "") or ("" if "vision" in models else models["model"])
    if (not base or base.startswith(TINY)) and not pointer.current():
        raise SetupError("this recipe starts from no model that could be scored; name the one to beat in `baseline`")
    return str(locate(base)) if base and any(locate(base).walk()) else base  # a pointer is read from other folders


def _build(name: str, job: Job | Procedure) -> None:
    assert isinstance(job, Job)
    info = run(job)
    if info.state != "finished":
        raise SetupError(f"{name} stopped at its token limit; raise its `max_tokens_total`")
    worked = info.attempts[-1].worked
    notify(f"{name}: {f'{worked:,} {job.unit} worked on' if worked else 'unchanged'}")


def _held_out(config: RetrainConfig, data: str) -> str:
    """Gives the version of the held-out set, once it is known to be apart from the training data."""
    test = config.evaluate
    sheets = list(sheets_of(test.opened().entries(), test.sample, test.seed))
    version = key_of(sorted((item.key, item.version) for item in sheet_items(sheets)))
    if not (cleared := locate(config.out) / "cleared" / key_of(data, version)).entry():
        refuse_overlap(config.training_data(), sheets)
        cleared.write_bytes(b"")
    return version


def _trained(config: RetrainConfig) -> str:
    training = config.training(config.out)
    identity = Training(training.recipe, training.recipe_settings(), training.data, config.out).identity()
    folder = locate(config.out) / "candidates" / key_of(identity)
    steps = train(config.training(str(folder))).attempts[-1].worked
    notify(f"train: {f'{steps:,} steps taken' if steps else 'unchanged'}")
    return str(folder / layout.MODEL)


def _evaluated(config: RetrainConfig, held_out: str, model: str) -> Results:
    settings = evaluate_job(config.evaluate.of(model, config.out)).settings
    folder = locate(config.out) / "evaluations" / key_of(settings, held_out)
    before = load_run_info(folder)
    is_done = before and before.state == "finished" and not before.counts["inputs"].get("failed")
    if not is_done:
        run(evaluate_job(config.evaluate.of(model, str(folder))))
    notify(f"evaluate: {model} {'unchanged' if is_done else 'scored'}")
    return Results.load(folder)


def _summary(config: RetrainConfig) -> str:
    decision, record = retrain(config)
    return decision.summary() + f"\nRecord: {record}" + f"\nOpen: {record / PAGE}" * bool(decision.comparison)
