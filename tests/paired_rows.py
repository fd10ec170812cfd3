"""Rows for CharLuMA and ChartAdapter in their factories' own schemas. Only the picture tells which text is right."""

from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from chartloom.synthesis.multilingual.quadruplet import SCHEMAS
from chartloom.synthesis.summaries import SAMPLES

COLOURS = ("red", "blue", "green", "yellow")


def picture(colour):
    Image.new("RGB", (56 + 14 * len(colour), 56), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def texts(colour):
    scripts = {"python": f"plt.bar('{colour}')", "r": f"geom_col('{colour}')", "latex": f"\\addplot[{colour}];"}
    return scripts | {"chart": f'{{"color":"{colour}"}}', "summary": f"All is {colour}."}


def write_paired_rows(recipe, folder):
    """`recipe` is charluma or chartadapter. Two of the rows are for validation."""
    splits = [(colour, "train") for colour in COLOURS] + [(colour, "validation") for colour in COLOURS[:2]]
    rows = [texts(colour) | {"image": {"bytes": picture(colour)}, "split": split} for colour, split in splits]
    (folder / "samples").mkdir(parents=True)
    schema = SCHEMAS["samples"] if recipe == "charluma" else SAMPLES
    pq.write_table(pa.Table.from_pylist(rows, schema), folder / "samples/part.parquet")
    return str(folder)
