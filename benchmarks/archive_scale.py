"""`chartloom digitize` at the size of an archive.

Usage: python benchmarks/archive_scale.py [ray] [many] [s3] [--inputs 1000000] [--seconds 300] [--bench ../shared/bench]

ray    the job's rate against the library's in a plain loop, on the same pictures and PDFs
many   tiny inputs: how soon work starts, the driver's memory, the files written, and a second run
s3     requests for each input, against a MinIO that it starts
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import psutil
from reading_speed import BENCH, some_pictures, to_rows

from chartloom.storage.run_folder import LEDGER
from drawn_documents import workbook
from s3_servers import Minio, Relay

WORKERS = len(os.sched_getaffinity(0))
FILES_PER_FOLDER = 10_000


def digitize(source: Path | str, out: Path | str, **variables: str) -> tuple[float, float, float]:
    """Its seconds, those until the first results were saved on disk, and the driver's peak memory in GiB."""
    command = [sys.executable, "-m", "chartloom_jobs", "digitize", source, "--out", out]
    started, first, peak = time.monotonic(), 0.0, 0
    driver = psutil.Popen(command, env=os.environ | {"RAY_ADDRESS": "local"} | variables, stdout=subprocess.DEVNULL)
    while driver.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, driver.memory_info().rss)
        if not first and any(Path(out, LEDGER).glob("*.parquet")):
            first = time.monotonic() - started
        time.sleep(0.1)
    if driver.returncode:
        raise SystemExit(f"the job ended with status {driver.returncode}")
    return time.monotonic() - started, first, peak / 2**30


def ray(folder: Path, given: argparse.Namespace) -> None:
    files = some_pictures(given.bench, 40) + [
        file.read_bytes() for file in (given.bench / "vector_pdf/files").iterdir()
    ]
    to_rows(files[0])
    started = time.monotonic()
    for data in files:
        to_rows(data)
    each_pass = time.monotonic() - started
    copies = round(given.seconds * WORKERS / each_pass)
    (folder / "in").mkdir()
    for number, data in enumerate(files * copies):
        (folder / "in" / f"{number:06}").write_bytes(data)
    seconds = digitize(folder / "in", folder / "out")[0]
    alone, together = len(files) / each_pass, len(files) * copies / seconds
    print(f"In a loop: {alone:.2f} files/s. The job, {WORKERS} workers, {seconds:.0f} s in all: {together:.2f} files/s")
    print(f"That is {together / alone / WORKERS:.1%} of {WORKERS} loops")


def many(folder: Path, given: argparse.Namespace) -> None:
    for number in range(given.inputs):
        own = folder / "in" / str(number // FILES_PER_FOLDER)
        if number % FILES_PER_FOLDER:
            os.link(own / "first.txt", own / f"note-{number}.txt")
        else:
            own.mkdir(parents=True)
            (own / "first.txt").write_text("No chart.")
    seconds, first, peak = digitize(folder / "in", folder / "out")
    written = sum(path.is_file() for path in (folder / "out").rglob("*"))
    print(f"{given.inputs:,} inputs: {seconds:.0f} s, the first saved after {first:.0f} s, driver {peak:.2f} GiB")
    seconds, _, peak = digitize(folder / "in", folder / "out")
    print(f"{written} files written. Run again: {seconds:.0f} s, driver {peak:.2f} GiB")


def s3(folder: Path, given: argparse.Namespace) -> None:
    count, data = 2000, workbook(1, 2, 3)
    with Minio(folder) as store, Relay(store.port) as relay:
        store.client.create_bucket(Bucket="archive")
        for number in range(count):
            store.client.put_object(Bucket="archive", Key=f"in/{number}.xlsx", Body=data)
        for run in ("First run", "Run again"):
            digitize("s3://archive/in", "s3://archive/out", **store.variables | {"AWS_ENDPOINT_URL": relay.url})
            print(f"{run}: {relay.requests.total() / count:.3f} requests for each of {count:,}: {dict(relay.requests)}")
            relay.requests.clear()


def main() -> None:
    parts = {part.__name__: part for part in (ray, many, s3)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--inputs", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--bench", type=Path, default=BENCH)
    given = parser.parse_args()
    for name in given.parts:
        with TemporaryDirectory() as folder:
            parts[name](Path(folder), given)


if __name__ == "__main__":
    main()
