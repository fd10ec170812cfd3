"""Samples per second of the chart2code recipe on SmolVLM-256M, beside TRL's SFTTrainer.

    python benchmarks/train_speed.py PAIRS [--samples N] [--precision bfloat16] [--trainers chartloom stock tuned]

PAIRS is the output of `chartloom synthesize chart2code`. Each trainer gets the same samples and processor, 4 epochs,
batches of 8, one precision and the same rates, and trains the language model alone. `stock` leaves the rest at TRL's
defaults. `tuned` has no padding and no gradient checkpointing. One function gives every model's validation loss.
"""

import argparse
import json
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
import torch
from trl import SFTConfig, SFTTrainer

from chartloom.storage import locate
from chartloom.storage.tables import read_batches
from chartloom.training.loop import fit
from chartloom.training.plan import Training
from chartloom.training.presets import load_settings, open_recipe
from chartloom.training.recipe import Step
from chartloom.training.vision_cache import VisionCache
from chartloom.training.world import World
from datasets import Dataset, Image

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
SETTINGS = {"learning_rate": 1e-4, "warmup": 0, "report_to": []}
TUNED = {"per_device_train_batch_size": 1, "gradient_accumulation_steps": 8, "gradient_checkpointing": False}


def rows_of(pairs, split, count):
    rows = (row for batch in read_batches(locate(pairs), "samples", batch_size=64) for row in batch.to_pylist())
    return [
        {"image": r["image"]["bytes"], "code": r["code"]}
        for r in islice(filter(lambda r: r["split"] == split, rows), count)
    ]


def chartloom(rows, settings, folder):
    pq.write_table(pa.Table.from_pylist(rows), folder / "rows.parquet")
    fit(Training("chart2code", settings, [str(folder / "rows.parquet")], str(folder)))
    return sum(json.loads(line)["seconds"] for line in (folder / "metrics.jsonl").read_text().splitlines())


def trl(rows, settings, folder, **options):
    recipe = open_recipe("chart2code", settings)
    model = recipe.build().float()
    for path in recipe.frozen_tower(model):
        model.get_submodule(path).requires_grad_(False)
    turns = [
        {
            "image": row["image"],
            "prompt": [{"role": "user", "content": asked}],
            "completion": [{"role": "assistant", "content": reply}],
        }
        for row in rows
        for asked, reply in recipe.exchanges(row)
    ]
    config = SFTConfig(
        str(folder),
        num_train_epochs=settings.epochs,
        learning_rate=settings.learning_rate,
        lr_scheduler_type=settings.schedule,
        max_length=None,
        bf16=settings.precision == "bfloat16",
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        report_to=[],
        disable_tqdm=True,
        **options,
    )
    dataset = Dataset.from_list(turns).cast_column("image", Image())
    trainer = SFTTrainer(model, config, train_dataset=dataset, processing_class=recipe.backbone.processor)
    seconds = trainer.train().metrics["train_runtime"]
    trainer.save_model(str(folder / "model"))
    return seconds


def validation_loss(model_name, rows, step):
    recipe = open_recipe("chart2code", load_settings("chart2code", model=str(model_name)))
    model = recipe.build().float().to(step.world.device).eval()
    examples = [example for row in rows for example in recipe.examples(row, step.stage)]
    with torch.no_grad():
        total = sum(recipe.loss(model, [example.content], step).total.item() for example in examples)
    return total / sum(example.weight for example in examples)


def main():
    trainers = {"chartloom": chartloom, "stock": trl, "tuned": lambda *given: trl(*given, **TUNED)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--trainers", nargs="+", choices=trainers, default=list(trainers))
    parser.add_argument("--precision", choices=["float32", "bfloat16"], default="float32")
    arguments = parser.parse_args()
    rows, held_out = rows_of(arguments.pairs, "train", arguments.samples), rows_of(arguments.pairs, "validation", 8)
    settings = load_settings("chart2code", model=MODEL, precision=arguments.precision, **SETTINGS)
    world = World.here()
    step = Step(settings.planned_stages()[0], 0, world, VisionCache(2**30, world.device))
    print(f"{len(rows)} samples, {settings.epochs} epochs, {torch.get_num_threads()} threads")
    for name in arguments.trainers:
        with TemporaryDirectory() as folder:
            started, cpu = time.monotonic(), time.process_time()
            seconds = trainers[name](rows, settings, Path(folder))
            whole, cpu = time.monotonic() - started, time.process_time() - cpu
            print(
                f"{name:10}{len(rows) * settings.epochs / seconds:.3f} samples/s; in all {whole:.0f} s "
                f"and {cpu:.0f} CPU-s; validation loss {validation_loss(Path(folder, 'model'), held_out, step):.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
