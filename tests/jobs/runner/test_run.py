"""The promises, for a two-stage job whose items are not files, on a real Ray."""

import json
from dataclasses import replace

import pyarrow as pa
import pytest

import faults
from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.provenance import load_run_info
from chartloom.storage.tables import table_parts
from chartloom_jobs.runner.config import JobConfig
from chartloom_jobs.runner.job import Item, Job, Stage
from chartloom_jobs.runner.run import run
from run_output import names_in, rows_of


def merge(outcomes):
    return replace(outcomes[0], tables={"numbers": pa.concat_tables(outcome.tables["numbers"] for outcome in outcomes)})


@pytest.fixture
def dest(tmp_path):
    return locate(tmp_path / "out")


@pytest.fixture
def count_job(ray_cluster, tmp_path, dest):
    def count_job(values, base=10, **config):
        return Job(
            name="count",
            config=JobConfig(out=str(dest), **config),
            unit="seeds",
            items=lambda dest: (Item(key, "1", value) for key, value in values.items()),
            stages=[Stage("expand", faults.Expand(tmp_path).start), Stage("tabulate", faults.start_tabulating)],
            schemas={"numbers": faults.NUMBERS},
            settings={"base": base},
            merge=merge,
        )

    return count_job


def numbers(dest):
    found = {}
    for row in rows_of(dest, "numbers"):
        found.setdefault(row["input"], []).append(row["number"])
    return found


def test_each_item_ends_once_through_splits_failures_and_a_killed_actor(count_job, dest, tmp_path):
    plain = {f"seed {number}": number for number in range(5_000)}
    values = plain | {"long": range(20), "bad": "fail", "deadly": "kill the actor once"}
    info = run(count_job(values))
    assert (tmp_path / "killed").exists()
    expected = {key: [number] for key, number in plain.items()} | {"long": list(range(20)), "deadly": [-1]}
    assert numbers(dest) == expected
    assert info.counts == {"inputs": {"done": 5_002, "failed": 1}, "rows": {"numbers": 5_021}}
    assert len(table_parts(dest, "numbers")) <= 8
    assert load_run_info(dest) == info

    assert run(count_job(values, workers=7)).attempts[-1].worked == 0
    assert run(count_job(values | {"bad": 7}, retry_failed=True)).attempts[-1].worked == 1
    assert numbers(dest) == expected | {"bad": [7]}


def test_changed_settings_never_mix_with_old_results(count_job, dest):
    run(count_job({"a": 1, "b": 2}))
    with pytest.raises(SetupError, match=r"base was 10 and is now 16.*--redo"):
        run(count_job({"a": 3}, base=16))
    assert numbers(dest) == {"a": [1], "b": [2]}
    with pytest.raises(SetupError, match="such as b, still have rows made with the old settings"):
        run(count_job({"a": 3}, base=16, redo=True))
    assert load_run_info(dest).state == "stopped"
    assert run(count_job({"a": 3}, base=16, prune=True)).state == "finished"
    assert numbers(dest) == {"a": [3]}


@pytest.mark.parametrize(("fault", "message"), [("dead endpoint", "does not answer"), ("unreachable", "open none")])
def test_a_fault_of_the_set_up_stops_the_job_and_fails_no_item(count_job, dest, fault, message):
    with pytest.raises(SetupError, match=message):
        run(count_job({str(number): fault for number in range(20_000)}))
    info = load_run_info(dest)
    assert (info.state, info.counts["inputs"]) == ("stopped", {})
    assert info.attempts[-1].workers > 0
    assert run(count_job({}, base=16)).settings == {"base": 16}  # with no results, the settings are free to change


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("run.json", '{"experiment": 3}', "not Chartloom's"),
        ("run.json", json.dumps({"format_version": 99}), "later Chartloom"),
        ("summary.html", "mine", "in the way"),
        ("numbers/part-0.parquet", "mine", "in the way"),
    ],
)
def test_a_destination_with_other_peoples_output_is_left_untouched(count_job, dest, name, content, message):
    (dest / name).write_bytes(content.encode())
    with pytest.raises(SetupError, match=message):
        run(replace(count_job({"a": 1}), extras=["summary.html"]))
    assert (names_in(dest), (dest / name).read_bytes()) == ([name], content.encode())
