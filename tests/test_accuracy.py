"""Floors under the scores on other people's charts. benchmarks/accuracy.py gives the figures themselves."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from chartloom.digitizing.files import ReadOptions, read_file
from chartloom.digitizing.tables import to_tables

BENCH = Path(__file__).resolve().parents[2] / "shared" / "bench"


@pytest.mark.parametrize(
    ("name", "every", "floors"),
    [
        ("office", 1, {"score": 99}),
        ("vector_pdf", 1, {"score": 97, "verified_right": 95}),
        ("vector_svg", 1, {"score": 97, "verified_right": 95}),
        ("documents", 1, {"found_recall": 85, "found_precision": 85}),
        ("chartqa", 5, {"score": 92, "verified_right": 95}),
    ],
)
def test_scores_stay_above_their_floors(tmp_path, name, every, floors):
    if not BENCH.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the benchmark sets are not at {BENCH}")
    files = sorted((BENCH / name / "files").iterdir())[::every]
    results = [result for file in files for result in read_file(file.read_bytes(), str(file), ReadOptions())]
    for table, rows in to_tables(results).items():
        (tmp_path / table).mkdir()
        pq.write_table(rows, tmp_path / table / "all.parquet")
    chosen = {file.name for file in files}
    for answers in (BENCH / name).glob("*.jsonl"):
        lines = [line for line in answers.read_text().splitlines() if json.loads(line).get("file") in chosen]
        (tmp_path / answers.name).write_text("\n".join(lines))

    scored = subprocess.run(
        [sys.executable, BENCH / "score.py", tmp_path, tmp_path, "--json"], capture_output=True, check=True
    )
    figures = json.loads(scored.stdout)
    assert {key: figures[key] for key, floor in floors.items() if figures[key] < floor} == {}
