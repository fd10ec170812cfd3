"""Whether anything that a retraining reads has changed since one last ran to its end."""

from __future__ import annotations

import json
from collections.abc import Iterator
from hashlib import sha256

from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files
from chartloom.storage.run_folder import REPORT, RUN_FILE, STATE
from chartloom_jobs.retrain.config import RetrainConfig

_INPUT_KEYS = ("source", "exclude", "digitized")  # of the jobs that make data


def key_of(*facts: object) -> str:
    return sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def receipt_for(config: RetrainConfig) -> Location:
    """The file that a finished run leaves for these settings and inputs. It only lists files, and reads none."""
    recipe = config.training(config.out).recipe_settings().affecting_results()
    files = sha256()
    for source in _outside_sources(config):
        for name, version in sorted((str(entry.location), entry.version) for entry in list_files([source])):
            if f"/{STATE}/" not in name and not name.endswith((f"/{RUN_FILE}", f"/{REPORT}")):  # any rerun writes these
                files.update(ascii((name, version)).encode())
    return (
        locate(config.out)
        / "receipts"
        / key_of(config.model_dump(mode="json", exclude={"name"}), recipe, files.hexdigest())
    )


def _outside_sources(config: RetrainConfig) -> Iterator[str]:
    builds = [step for _, step in config.builds()]
    made = [locate(step.out) for step in builds]
    read = (source for step in builds for key in _INPUT_KEYS for source in _listed(getattr(step, key, [])))
    for source in sorted({*read, *config.training_data(), config.evaluate.benchmark}):
        if not any(locate(source) == out or locate(source).relative_to(out) for out in made):
            yield source


def _listed(given: str | list[str]) -> list[str]:
    return [given] if isinstance(given, str) else given
