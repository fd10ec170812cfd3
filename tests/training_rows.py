"""A few training rows with short replies, for every recipe of a stock backbone. Only the picture tells the reply."""

import json
from dataclasses import replace
from io import BytesIO
from itertools import cycle, islice

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from chartloom.storage import locate
from chartloom.training.loop import fit
from chartloom.training.plan import Training
from chartloom.training.presets import load_settings

COLOURS = ("red", "blue", "green", "yellow")
QUESTION = "Which colour?"
BRIEF_GRPO = {"stages": {"sft": {"steps": 2, "batch_size": 2}, "grpo": {"steps": 3}}, "batch_size": 2}
BRIEF_GRPO |= {"completions": 2, "max_completion_tokens": 6}


def picture(colour, size=None):
    Image.new("RGB", size or (56 + 14 * len(colour), 56), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def row(colour, **changes):
    steps = f"It is {colour}.\nAnswer: {colour}"
    replies = {"answer_only": colour, "with_steps": steps, "simvec_and_steps": f"{{rect}}\n{steps}"}
    return {
        "image": {"bytes": picture(colour), "path": None},
        "code": f'{{"color":"{colour}"}}',
        "table": [{"series": "", "x": "a", "y": float(len(colour))}],
        "question": QUESTION,
        "reasoning": f"I see {colour}",
        "answer": colour,
        "questions": [{"question": QUESTION} | replies],
        "split": "train",
    } | changes


def write_rows(folder, rows=None, name="samples/part.parquet", **options):
    rows = rows or [*map(row, COLOURS), *(row(colour, split="validation") for colour in COLOURS[:2])]
    with (locate(folder) / name).writing() as file:
        pq.write_table(pa.Table.from_pylist(rows), file, **options)
    return str(folder)


def training(recipe, data, out, **changes):
    return Training(recipe, load_settings(recipe, "tiny", **{"report_to": []} | changes), [str(data)], str(out))


def trained(recipe, data, out, **changes):
    """The run's metrics."""
    assert fit(training(recipe, data, out, **changes)).is_finished
    return metrics_of(out)


def metrics_of(out):
    return [json.loads(line) for line in (locate(out) / "metrics.jsonl").read_bytes().splitlines()]


def column(metrics, name, stage=None):
    return [record[name] for record in metrics if name in record and stage in (None, record["stage"])]


def fit_with_stops(stopped, unbroken, tell):
    """For Ray's workers, which import this module."""
    for number, run in enumerate(stopped):
        for zero in islice(cycle([2, 3]), number % 2, None):
            sharded = replace(run, settings=run.settings.model_copy(update={"zero": zero}))
            if fit(sharded, lambda progress: progress.step % 2 == 0).is_finished:
                break
    for run in unbroken:
        fit(run)
