"""Time and memory for very large inputs, each beside one of a tenth its size. Each is read in a process of its own.

Usage: python benchmarks/large_inputs.py [pages] [scan] [scatter] [paths]
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path
from time import process_time

import numpy as np
import pypdfium2
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image
from reading_speed import to_rows

Image.MAX_IMAGE_PIXELS = None


def saved(figure: Figure, form: str = "pdf", dpi: float = 100) -> bytes:
    figure.savefig(stream := BytesIO(), format=form, dpi=dpi)
    return stream.getvalue()


def bars() -> Figure:
    figure = Figure((8, 5))
    figure.subplots().bar(["North", "South", "East", "West"], [12, 31, 24, 17])
    return figure


def pages(count: int) -> bytes:
    document, one = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(saved(bars()))
    for _ in range(count):
        document.import_pages(one)
    document.save(stream := BytesIO())
    return stream.getvalue()


def scan(pixels: int) -> bytes:
    """Tinted, grainy and a little askew."""
    clean = Image.open(BytesIO(saved(bars(), "png", (pixels / 40) ** 0.5))).convert("L")
    levels = np.asarray(clean.rotate(0.7, Image.Resampling.BILINEAR, fillcolor=255)) // 8 * 7
    levels += np.random.default_rng(0).integers(0, 16, levels.shape, np.uint8)
    Image.fromarray(levels).convert("RGB").save(stream := BytesIO(), "JPEG")
    return stream.getvalue()


def scatter(count: int) -> bytes:
    figure = Figure()
    figure.subplots().scatter(*np.random.default_rng(0).normal(50, 10, (2, count)), s=4)
    return saved(figure)


def paths(count: int) -> bytes:
    """A chart beside a street map."""
    figure, random = Figure((12, 5)), np.random.default_rng(0)
    chart, streets = figure.subplots(1, 2)
    chart.bar(["North", "South", "East", "West"], [12, 31, 24, 17])
    streets.add_collection(LineCollection(random.random((count, 1, 2)) + random.normal(0, 0.004, (count, 3, 2))))
    streets.set_axis_off()
    return saved(figure)


def measure(data: bytes, warm_up: bytes) -> str:
    to_rows(warm_up)
    started = process_time()
    tables = to_rows(data)
    seconds = process_time() - started
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    verified = tables["charts"]["status"].to_pylist().count("verified")
    found = f"{len(tables['charts']):,} charts, {verified:,} verified, {len(tables['points']):,} points"
    return f"{seconds:.1f} s, {peak / 2**20:.2f} GiB; {tables['files']['status'][0]}, {found}"


def main() -> None:
    sizes: dict[Callable[[int], bytes], int] = {pages: 2000, scan: 10**8, scatter: 100_000, paths: 200_000}
    for make, full in sizes.items():
        for size in (full // 10, full) if make.__name__ in sys.argv or len(sys.argv) == 1 else ():
            with ProcessPoolExecutor(1, get_context("spawn")) as reader:
                figures = reader.submit(measure, make(size), make(full // 200)).result()
            print(f"{make.__name__} {size:,}: {figures}", flush=True)


if __name__ == "__main__":
    main()
