"""The reader beside the usual alternatives, in turn on each file and on one core.

Usage: python benchmarks/reading_speed.py [--bench ../shared/bench] [pictures] [deplot] [pdfs] [start]

It needs `pip install pdfplumber`, and downloads google/deplot. Times are CPU seconds, with those of child processes.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median

os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"))

import pyarrow as pa
import pypdfium2
from accuracy import BENCH

from chartloom.digitizing.files import ReadOptions, read_file
from chartloom.digitizing.tables import to_tables

PICTURE_SETS = ["chartqa", "unlabelled", "vega_png", "scatter", "curves"]
Work = Callable[[bytes], object]


def to_rows(data: bytes) -> dict[str, pa.Table]:
    return to_tables(read_file(data, "file", ReadOptions()))


def cpu_seconds() -> float:
    return time.process_time() + sum(getrusage(RUSAGE_CHILDREN)[:2])


def compare(title: str, files: Sequence[bytes], rival: str, work: Work, units: int = 0) -> None:
    totals = {to_rows: 0.0, work: 0.0}
    to_rows(files[0])
    for data in files:
        for each in totals:
            started = cpu_seconds()
            each(data)
            totals[each] += cpu_seconds() - started
    units = units or len(files)
    ours, theirs = (total / units for total in totals.values())
    print(f"{title} ({units}): {ours:.4f} s each; {rival} {theirs:.4f} s: {theirs / ours:.1f}×", flush=True)


def some_pictures(bench: Path, count: int) -> list[bytes]:
    files = [file for name in PICTURE_SETS for file in sorted((bench / name / "files").iterdir())]
    step = len(files) // count
    return [file.read_bytes() for file in files[step // 2 :: step][:count]]


def pictures(bench: Path) -> None:
    from rapidocr import RapidOCR

    ocr = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    files = some_pictures(bench, 48)
    ocr(files[0])
    compare("Pictures", files, "RapidOCR, text only,", ocr)


def deplot(bench: Path) -> None:
    from matplotlib.font_manager import findfont
    from PIL import Image
    from transformers import AutoProcessor, Pix2StructForConditionalGeneration
    from transformers.models.pix2struct import image_processing_pix2struct

    processor = AutoProcessor.from_pretrained("google/deplot")
    model = Pix2StructForConditionalGeneration.from_pretrained("google/deplot")
    prompt = "Generate underlying data table of the figure below:"
    # The processor would fetch Arial to print the prompt, and does not pass on another font.
    font, render = findfont("Liberation Sans").path, image_processing_pix2struct.render_text
    image_processing_pix2struct.render_text = lambda text, **_: render(text, font_path=font)

    def to_table(data: bytes) -> object:
        picture = Image.open(BytesIO(data)).convert("RGB")
        inputs = processor(images=picture, text=prompt, return_tensors="pt")
        return model.generate(**inputs, max_new_tokens=512, use_cache=True)

    compare("Pictures", some_pictures(bench, 6), "DePlot", to_table)


def pdfs(bench: Path) -> None:
    import pdfplumber

    def list_objects(data: bytes) -> None:
        with pdfplumber.open(BytesIO(data)) as document:
            for page in document.pages:
                len(page.objects)

    def is_drawn(page: pypdfium2.PdfPage) -> bool:
        return not any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))

    def alone(document: pypdfium2.PdfDocument, pages: list[int]) -> bytes:
        (part := pypdfium2.PdfDocument.new()).import_pages(document, pages)
        part.save(stream := BytesIO())
        return stream.getvalue()

    rival = "pdfplumber, listing only,"
    kinds: dict[str, list[bytes]] = {"all": [], "with a chart": [], "with none": []}
    for file in sorted((bench / "documents" / "files").glob("*.pdf")):
        document = pypdfium2.PdfDocument(file)
        drawn = [index for index, page in enumerate(document) if is_drawn(page)]
        charted = {found.page for result in read_file(file.read_bytes(), "", ReadOptions()) for found in result.charts}
        with_chart = [index for index in drawn if index + 1 in charted]
        for kind, pages in zip(kinds, (drawn, with_chart, sorted(set(drawn) - set(with_chart))), strict=True):
            kinds[kind] += [alone(document, pages)] if pages else []
    for kind, files in kinds.items():
        pages_in_all = sum(len(pypdfium2.PdfDocument(data)) for data in files)
        compare(f"Reports' pages without bitmaps, {kind}", files, rival, list_objects, pages_in_all)
    figures = [file.read_bytes() for file in sorted((bench / "vector_pdf" / "files").iterdir())]
    compare("PDFs of one figure", figures, rival, list_objects)


def start(bench: Path) -> None:
    """By the clock."""
    for arguments in (["--help"], ["read", str(min((bench / "vector_pdf" / "files").iterdir()))]):
        times = []
        for _ in range(9):
            started = time.perf_counter()
            subprocess.run([Path(sys.executable).with_name("chartloom"), *arguments], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        print(f"chartloom {arguments[0]}: {median(times):.2f} s")


def main() -> None:
    parts = {part.__name__: part for part in (pictures, deplot, pdfs, start)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--bench", type=Path, default=BENCH)
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.bench)


if __name__ == "__main__":
    main()
