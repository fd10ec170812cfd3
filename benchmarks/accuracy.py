"""Digitizes each benchmark set with the real command, and prints its scores with pages and charts per second.

Usage: python benchmarks/accuracy.py [--bench ../shared/bench] [--out out/accuracy] [SET...]

Rates are end to end, with Ray's start-up and the review page. The output of each set stays in --out, for
`score.py --worst`.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq

SETS = ["office", "vector_pdf", "vector_svg", "documents", "chartqa", "unlabelled", "vega_png", "scatter", "curves"]
DERIVED = ["figures", "scans"]  # pictures made from vector_pdf
OWN = ["echarts", "matplotlib", "ggplot2", "pgfplots", "historical"]  # drawn by own_charts.py
HELD_OUT_SEED = 2718  # no one looks at these charts, or tunes to them
BENCH = Path(__file__).resolve().parents[2] / "shared" / "bench"
FIGURES = ["charts", "score", "right", "verified", "verified_right"]


def python(*arguments: str | Path) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def folder_of(name: str, bench: Path, out: Path) -> Path:
    """A set that is drawn is drawn at first use."""
    if name in SETS:
        return bench / name
    folder = out / "sets" / name
    if not (folder / "gold.jsonl").exists():
        if name in DERIVED:
            python(bench / "derive.py", name, bench / "vector_pdf", folder)
        else:
            python(Path(__file__).with_name("own_charts.py"), folder.parent, f"--seed={HELD_OUT_SEED}")
    return folder


def measure(name: str, bench: Path, out: Path) -> dict[str, float]:
    folder = folder_of(name, bench, out)
    shutil.rmtree(out / name, ignore_errors=True)
    started = time.perf_counter()
    python("-m", "chartloom_jobs", "digitize", folder / "files", "--out", out / name)
    seconds = time.perf_counter() - started
    files = pq.read_table(out / name / "files").to_pylist()
    figures: dict[str, float] = json.loads(python(bench / "score.py", folder, out / name, "--json"))
    figures["pages/s"] = sum(file["pages"] or 1 for file in files) / seconds
    figures["charts/s"] = sum(file["charts"] for file in files) / seconds
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=SETS + DERIVED + OWN, metavar="SET")
    parser.add_argument("--bench", type=Path, default=BENCH)
    parser.add_argument("--out", type=Path, default=Path("out/accuracy"))
    arguments = parser.parse_args()
    columns = [*FIGURES, "pages/s", "charts/s"]
    print("| Set | " + " | ".join(columns) + " |\n" + "| --- " * (len(columns) + 1) + "|")
    results = {}
    for name in arguments.sets:
        results[name] = measure(name, arguments.bench, arguments.out)
        print(
            f"| {name} | " + " | ".join(f"{round(results[name][column], 1):g}" for column in columns) + " |", flush=True
        )
    for name, figures in results.items():
        if "found_recall" in figures:
            recall, precision = figures["found_recall"], figures["found_precision"]
            print(f"\n{name}: found_recall {recall:.1f}, found_precision {precision:.1f}")
    measured = [figures for name, figures in results.items() if name not in ("office", *OWN)]
    if claimed := sum(figures["claimed"] for figures in measured):
        verified = sum(f["verified"] * f["charts"] for f in measured) / sum(f["charts"] for f in measured)
        right = sum(f["verified_right"] * f["claimed"] for f in measured) / claimed
        print(f"\nPublic sets but office: {verified:.1f}% of charts are verified, and {right:.1f}% of those are right.")


if __name__ == "__main__":
    main()
