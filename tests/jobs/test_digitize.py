"""The digitize command from the outside, on a real Ray and a real MinIO."""

import json
import os
import re
import shutil
import signal
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import psutil
import pytest

from chartloom.storage import locate
from chartloom.storage.provenance import load_run_info
from chartloom.storage.run_folder import LEDGER
from chartloom.storage.tables import table_parts
from drawn_documents import archive, report, workbook
from run_output import is_running, names_in, rows_of, wait_until


def values_by_file(dest):
    sources = {chart["chart_id"]: chart["source"].rpartition("/")[2] for chart in rows_of(dest, "charts")}
    values = {}
    for point in rows_of(dest, "points"):
        values.setdefault(sources[point["chart_id"]], []).append(point["y"])
    return values


def files_by_name(dest):
    rows = rows_of(dest, "files")
    assert len(rows) == len({row["source"] for row in rows})
    return {row["source"].rpartition("/")[2]: row for row in rows}


def assert_tables_open_elsewhere(dest, cache):
    import duckdb
    import pandas

    import datasets

    for table, length in load_run_info(locate(dest)).counts["rows"].items():
        frame, pattern = pandas.read_parquet(dest / table), f"{dest / table}/*.parquet"
        assert (len(frame), "input" in frame) == (length, True)
        assert duckdb.read_parquet(pattern).shape == frame.shape
        # `datasets` holds no split without rows, so an empty table opens only as a stream.
        stream = datasets.IterableDataset.from_parquet(pattern, cache_dir=str(cache))
        assert (len(list(stream)), stream.column_names) == (length, list(frame))
        if length:
            assert datasets.Dataset.from_parquet(pattern, cache_dir=str(cache)).shape == frame.shape


def test_only_what_changed_is_read_again(chartloom, ray_cluster, tmp_path):
    source, dest = tmp_path / "archive", tmp_path / "archive/out"
    digitize = partial(chartloom, "digitize", source, "--out", dest, RAY_ADDRESS=ray_cluster)
    inputs = {
        "kept.xlsx": workbook(1, 2),
        "replaced.xlsx": workbook(3, 4),
        "deleted.xlsx": workbook(5, 6),
        "bundle.zip": archive({"inner.xlsx": workbook(7, 8)}),
        "long.pdf": report(40),
        "empty.pdf": b"",
        "notes.txt": b"no chart",
        os.fsdecode(b"caf\xe9.xlsx"): workbook(9, 10),
    }
    for name, data in inputs.items():
        (locate(source) / name).write_bytes(data)
    (source / "dangling.pdf").symlink_to("nowhere")
    (locate(dest) / "charts/mine.txt").write_bytes(b"not Chartloom's")
    assert "9 worked on, 0 unchanged" in digitize().stdout
    files = files_by_name(dest)
    not_done = {name: row["status"] for name, row in files.items() if row["status"] != "done"}
    assert not_done == {"empty.pdf": "failed", "dangling.pdf": "failed", "notes.txt": "skipped"}
    assert (len(files), files["long.pdf"]["pages"]) == (10, 40)
    values = values_by_file(dest)
    assert (values["bundle.zip!inner.xlsx"], values["caf\\xe9.xlsx"], len(values)) == ([7, 8], [9, 10], 5)

    (source / "kept.xlsx").touch()
    assert "0 worked on, 9 unchanged" in digitize().stdout

    (source / "added.xlsx").write_bytes(workbook(11, 12))
    (source / "replaced.xlsx").write_bytes(workbook(13, 14))
    (source / "bundle.zip").write_bytes(archive({"other.xlsx": workbook(15, 16)}))
    (source / "deleted.xlsx").unlink()
    assert "3 worked on, 6 unchanged" in digitize().stdout
    del values["bundle.zip!inner.xlsx"]
    values |= {"added.xlsx": [11, 12], "replaced.xlsx": [13, 14], "bundle.zip!other.xlsx": [15, 16]}
    assert values_by_file(dest) == values

    # Files that this narrower source does not list, but that still exist, are spared.
    assert "0 worked on, 1 unchanged, 1 removed" in chartloom("digitize", source / "k*", "-o", dest, "--prune").stdout
    del values["deleted.xlsx"]
    assert values_by_file(dest) == values
    page = (dest / "report.html").read_text()
    assert "added.xlsx" in page
    assert "deleted.xlsx" not in page

    assert "Wrote 10 rows" in chartloom("export", dest, "--to", tmp_path / "all.csv").stdout
    (dest / "charts/mine.txt").unlink()
    assert_tables_open_elsewhere(dest, tmp_path / "cache")


def test_after_a_kill_a_stop_and_a_rival_each_file_is_in_s3_exactly_once(chartloom, ray_cluster, bucket, tmp_path):
    source, dest = locate(f"{bucket}/in"), locate(f"{bucket}/out")
    expected = {f"{number}.xlsx": [number, 1] for number in range(400)}
    for name, values in expected.items():
        (source / name).write_bytes(workbook(*values))
    arguments = "digitize", source, "--out", dest

    first = chartloom.start(*arguments, "--workers", 1)
    wait_until(lambda: load_run_info(dest))
    assert "another run is writing" in chartloom(*arguments, status=1).stderr
    wait_until(lambda: table_parts(dest, LEDGER))
    descendants = psutil.Process(first.pid).children(recursive=True)
    commands = " ".join(word for child in psutil.Process(first.pid).children() for word in child.cmdline())
    scratch = Path(re.search(r"--log_dir=(\S+)/session_", commands)[1])
    first.kill()
    first.wait()
    wait_until(lambda: not any(map(is_running, descendants)), 30)
    assert not scratch.exists()
    assert "was killed" in chartloom("export", dest, "--to", tmp_path / "all.csv", status=1).stderr

    saved = len(table_parts(dest, LEDGER))
    second = chartloom.start(*arguments, "--workers", 1, RAY_ADDRESS=ray_cluster)
    wait_until(lambda: len(table_parts(dest, LEDGER)) > saved)
    second.terminate()
    assert "the same command goes on" in second.communicate()[1]
    assert (second.returncode, load_run_info(dest).state) == (128 + signal.SIGTERM, "stopped")

    chartloom(*arguments, "--workers", 2, RAY_ADDRESS=ray_cluster)
    last = load_run_info(dest).attempts[-1]
    assert last.worked > 0 < last.unchanged
    assert last.worked + last.unchanged == len(expected)
    assert Counter(row["status"] for row in files_by_name(dest).values()) == {"done": len(expected)}
    assert values_by_file(dest) == expected
    assert (dest / "report.html").entry()


@pytest.mark.skipif(sys.platform != "linux", reason="strace and taskset are Linux's")
def test_a_private_ray_on_one_core_is_quiet_and_leaves_nothing(chartloom, tmp_path):
    if not shutil.which("strace") and not os.environ.get("CI"):
        pytest.skip("strace is not installed")
    source, dest, home, trace = (tmp_path / name for name in ("blank.pdf", "out", "home", "trace"))
    source.write_bytes(report(1))
    home.mkdir()
    one_core = "taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))
    traced = "strace", "--follow-forks", "--seccomp-bpf", "--trace=connect,bind,sendto", f"--output={trace}"
    inherited = dict.fromkeys(name for name in os.environ if name.startswith("RAY_") and name != "RAY_ADDRESS")
    # strace ends only when every process that the command started has.
    result = chartloom("digitize", source, "--out", dest, prefix=(*one_core, *traced), HOME=home, **inherited)
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace.read_text()))
    assert addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert not any(home.iterdir())
    assert all(" of 1 files" in line for line in result.stderr.splitlines())
    assert "Started a local Ray" in (dest / "_chartloom/ray.log").read_text()
    assert json.loads((dest / "run.json").read_text())["counts"]["rows"] == {"charts": 0, "points": 0, "files": 1}
    assert_tables_open_elsewhere(dest, tmp_path / "cache")


@pytest.mark.parametrize(
    ("dest", "variables", "message"),
    [
        ("{bucket}/out", {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}, "no S3 credentials"),
        ("{bucket}/out", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "check the S3 credentials"),
        ("{bucket}-missing/out", {}, "there is no bucket"),
    ],
)
def test_a_fault_of_s3_stops_the_job_before_it_writes(chartloom, bucket, tmp_path, dest, variables, message):
    (tmp_path / "a.txt").touch()
    assert message in chartloom("digitize", tmp_path, "-o", dest.format(bucket=bucket), status=1, **variables).stderr
    assert names_in(locate(bucket)) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "no such file"),
        (["a.txt", "--password-env", "NOT_SET"], "is not set"),
        (["a.txt", "--config", "typo.yaml"], "did you mean `workers`"),
    ],
)
def test_a_mistake_in_the_command_is_told_before_anything_is_made(chartloom, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").touch()
    (tmp_path / "typo.yaml").write_text("worker: 2")
    assert message in chartloom("digitize", *arguments, "--out", "out", status=1).stderr
    assert not (tmp_path / "out").exists()
