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
from chartloom.promotion.contest import PAGE, Decision, contest
from chartloom.storage import Location, locate
from chartloom.storage.lease import BusyError, Lease
from chartloom.storage.pointer import Pointer, resolve_model
from chartloom.training.backbone_settings import TINY
from chartloom.training.data import data_fingerprint
from chartloom_jobs.catalog import builder_of
from chartloom_jobs.retrain.config import RetrainConfig
from chartloom_jobs.retrain.inputs import receipt_for
from chartloom_jobs.retrain.steps import build, evaluated, held_out_version, trained
from chartloom_jobs.runner.job import Procedure
from chartloom_jobs.runner.progress import notify
from chartloom_jobs.train import train_job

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
            build(name, builder_of(name)(step))
        data = data_fingerprint(config.training_data())
        evaluate = cache(partial(evaluated, config, held_out_version(config, data)))
        # Before the training, so that a fault of the benchmark or the gate does not wait for it.
        config.gate.check_names(evaluate(current.model if (current := pointer.current()) else base))
        candidate = trained(config)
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


def _summary(config: RetrainConfig) -> str:
    decision, record = retrain(config)
    return decision.summary() + f"\nRecord: {record}" + f"\nOpen: {record / PAGE}" * bool(decision.comparison)
