"""Samples per second and peak memory of the data factories, through the command line, Ray's start included.

python benchmarks/factories.py --counts 1000 10000 [--factories chart2code simvec summaries harvest multilingual]
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from chartloom.digitizing.tables import SCHEMAS
from chartloom.storage import locate
from chartloom.storage.ledger import Ledger, recorded_inputs

EXAMPLES = Path(__file__).parent.parent / "examples"
COMMAND = [sys.executable, "-m", "chartloom_jobs"]


def measure(arguments: list[str], out: Path) -> str:
    """Memory is the proportional set size of all its processes, so pages that they share count once."""
    started, cpu, peak = time.monotonic(), {}, 0
    process = psutil.Popen([*COMMAND, *arguments, "--out", out], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        memory = 0
        with suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    times = member.cpu_times()
                    cpu[member.pid] = member.ppid(), sum(times[:2]), sum(times[2:4])
                    memory += member.memory_full_info().pss
        peak = max(peak, memory)
        time.sleep(1)
    if process.returncode:
        raise SystemExit(f"`chartloom {' '.join(arguments)}` ended with status {process.returncode}")
    seconds, rows = time.monotonic() - started, json.loads((out / "run.json").read_text())["counts"]["rows"]
    kept = rows["samples"]
    return (
        f"{kept:,} samples, {rows.get('rejected', 0):,} rejected: {kept / seconds:.1f}/s, "
        f"{kept / cpu_seconds(cpu):.1f} per CPU second, {peak / 2**30:.2f} GiB, load {os.getloadavg()[1]:.0f}"
    )


def cpu_seconds(seen: dict[int, tuple[int, float, float]]) -> float:
    """From each process's parent, own time and ended children's time. Scripts end too soon to be seen themselves."""
    unseen = {pid: ended for pid, (_, _, ended) in seen.items()}
    for parent, own, ended in seen.values():
        unseen[parent] = unseen.get(parent, 0) - own - ended
    return sum(own + max(unseen[pid], 0) for pid, (_, own, _) in seen.items())


def summaries_source(pairs: Path, count: int, folder: Path) -> Path:
    """A manifest of Chart2Code's pictures, used again where there are too few, whose test split is held out."""
    folder.mkdir()
    splits = []
    for batch in ds.dataset(pairs / "samples").to_batches(columns=["image", "split"], batch_size=64):
        for row in batch.to_pylist():
            (folder / f"{len(splits)}.png").write_bytes(row["image"]["bytes"])
            splits.append(row["split"])
    with (folder / "summaries.jsonl").open("w") as manifest:
        for index in range(count):
            own = index % len(splits)
            print(
                json.dumps({"image": f"{own}.png", "summary": f"Chart {index}.", "split": splits[own]}), file=manifest
            )
    return folder / "summaries.jsonl"


def digitized_source(count: int, folder: Path) -> Path:
    """A digitize run of copies of the example report, of which only the first is really read."""
    folder.mkdir()
    report, run = Path(shutil.copy(EXAMPLES / "energy-report.pdf", folder)), folder / "run"
    subprocess.run([*COMMAND, "digitize", report, "--out", run], check=True, capture_output=True)
    (record,) = recorded_inputs(locate(run)).values()
    ledger = Ledger(locate(run), SCHEMAS)
    tables = ledger.rows_of(str(report))
    each = len(tables["charts"].filter(pc.field("status") == "verified"))
    names = [shutil.copy(report, str(folder / f"{index}.pdf")) for index in range(count // each - 1)]
    copies = {table: [_renamed(rows, name) for name in names] for table, rows in tables.items()}
    ledger.commit(dict.fromkeys(names, record), copies)
    return run


def _renamed(rows: pa.Table, name: str) -> pa.Table:
    fresh = [
        row | {"input": name, "source": name, "chart_id": f"{name}{row.get('chart_id')}"} for row in rows.to_pylist()
    ]
    return pa.Table.from_pylist(fresh, rows.schema)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--factories", nargs="+", default=["chart2code", "simvec", "summaries", "harvest"])
    parser.add_argument("--workers", default=str(os.cpu_count()))
    given = parser.parse_args()
    for count in given.counts:
        with TemporaryDirectory() as scratch:
            for factory in given.factories:
                source, pairs = Path(scratch, f"{factory}-source"), Path(scratch, "chart2code")
                arguments = ["synthesize", factory, "--count", str(count)]
                if factory == "summaries":
                    if not pairs.exists():
                        measure(["synthesize", "chart2code", "--count", "500"], pairs)
                    arguments = ["corpus", "summaries", str(summaries_source(pairs, count, source))]
                elif factory == "harvest":
                    arguments = ["harvest", str(digitized_source(count, source))]
                result = measure([*arguments, "--workers", given.workers], Path(scratch, factory))
                print(f"{factory:<11} {result}", flush=True)


if __name__ == "__main__":
    main()
