"""The reader against the usual alternatives, side by side on one core, and its cost as drawings grow.

Usage: python benchmarks/reading_speed.py [BENCH]     Needs pdfplumber and matplotlib. Times are CPU seconds.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in a worker

import cv2
import numpy as np
import pdfplumber
from matplotlib.figure import Figure
from rapidocr import RapidOCR

import chartloom

PICTURES = 30


def seconds(work: Callable[[Path], object], files: Sequence[Path]) -> float:
    started = time.process_time()
    for file in files:
        work(file)
    return time.process_time() - started


def compare(title: str, files: Sequence[Path], rival: str, work: Callable[[Path], object]) -> None:
    for warm in (work, chartloom.read):
        warm(files[0])
    theirs, ours = seconds(work, files) / len(files), seconds(chartloom.read, files) / len(files)
    print(f"{title}: Chartloom {ours:.3f} s a file, {rival} {theirs:.3f} s: {theirs / ours:.1f}×")


def list_objects(file: Path) -> None:
    with pdfplumber.open(file) as document:
        for page in document.pages:
            len(page.objects)


def growth(folder: Path) -> None:
    random = np.random.default_rng(0)
    for kind in ("scatter", "plot"):
        for count in (1000, 10_000, 100_000):
            figure = Figure()
            getattr(figure.subplots(), kind)(np.sort(random.uniform(0, 100, count)), random.normal(0, 10, count))
            figure.savefig(file := folder / f"{kind}{count}.pdf")
            started = time.process_time()
            points = sum(len(found.rows) for found in chartloom.read(file))
            print(f"{kind} of {count:,}: {points:,} points in {time.process_time() - started:.2f} s")


def main(bench: Path) -> None:
    cv2.setNumThreads(1)
    pictures = sorted((bench / "chartqa" / "files").iterdir())
    ocr = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    compare("Pictures", pictures[:: len(pictures) // PICTURES], "RapidOCR, text only,", lambda file: ocr(str(file)))
    compare(
        "Vector PDFs", sorted((bench / "vector_pdf" / "files").iterdir()), "pdfplumber, listing only,", list_objects
    )
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2] / "shared" / "bench")
