"""Every command by the clock, start-up included, on a few made-up charts and on more.

Usage: python benchmarks/commands.py [--counts 8 80] [--keep FOLDER]

It runs the `chartloom` that is on PATH. The model is a tiny one that it trains, so the times are those of our own code.
"""

import argparse
import json
import shlex
import subprocess
import time
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

MODEL = "transformers:coder/model"
# In order: later ones read what earlier ones wrote.
COMMANDS = {
    "synthesize chart2code": "--count {count} --seed 9 --out pairs --subtype 'grouped bar' --subtype pie",
    "synthesize simvec": "--count {count} --seed 9 --out simvec",
    "synthesize multilingual": "--count {count} --seed 9 --out multilingual",
    "render": "code --out drawn",
    "filter": "drawn --out kept",
    "align": "scripts --out aligned",
    "digitize": "pictures --out digitized",
    "read": "pictures/0.png",
    "export": "digitized --to points.xlsx",
    "harvest": "digitized --out harvested",
    "corpus summaries": "summaries.jsonl --out corpus",
    "train": "chart2code --preset tiny --data pairs --out coder --config train.yaml",
    "chart2code": f"pictures --out coded --coder {MODEL} --config coder.yaml",
    "summarize": f"pictures --out summaries --model {MODEL} --config model.yaml",
    "distill": f"questions.jsonl --out distilled --teacher {MODEL} --config teacher.yaml",
    "ask": f"pictures/0.png 'Which is largest?' --teacher {MODEL} --config teacher.yaml",
    "evaluate": "pairs --split all --protocol table --model geometry --out scored",
    "compare": "scored scored --out comparison.html",
    "doctor": "",
}


def unpack(folder: Path) -> None:
    """The factories' rows as the files that users would have."""
    pairs, scripts = (pq.read_table(folder / name / "samples").to_pylist() for name in ("pairs", "multilingual"))
    for name in ("pictures", "code", "scripts"):
        (folder / name).mkdir()
    for index, row in enumerate(pairs):
        (folder / f"pictures/{index}.png").write_bytes(row["image"]["bytes"])
        (folder / f"code/{index}.js").write_text(row["code"])
    for index, row in enumerate(scripts):
        (folder / f"scripts/{index}.py").write_text(row["python"])
    texts = {"summaries": {"summary": "Chart {} rises."}, "questions": {"question": "Which is largest?", "answer": "A"}}
    for name, fields in texts.items():
        rows = (
            {"image": f"pictures/{index}.png", **{key: text.format(index) for key, text in fields.items()}}
            for index in range(len(pairs))
        )
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for role in ("coder", "model", "teacher"):
        (folder / f"{role}.yaml").write_text(f"{role}: {{max_tokens: 16}}\n")
    (folder / "train.yaml").write_text(f"settings: {{steps: {len(pairs) // 4}}}\n")


def seconds_of(name: str, count: int, folder: Path) -> str:
    if name == "render":
        unpack(folder)
    started = time.perf_counter()
    command = ["chartloom", *name.split(), *shlex.split(COMMANDS[name].format(count=count))]
    with (folder / "output.log").open("a") as log:
        status = subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=False).returncode
    return f"{time.perf_counter() - started:.1f} s" + f" (exit {status})" * bool(status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--counts", type=int, nargs="+", default=[8, 80])
    parser.add_argument("--keep", type=Path, help="a new folder for the inputs and results")
    arguments = parser.parse_args()
    with nullcontext(arguments.keep) if arguments.keep else TemporaryDirectory() as root:
        folders = {count: Path(root) / str(count) for count in arguments.counts}
        for folder in folders.values():
            folder.mkdir(parents=True)
        for name in COMMANDS:
            print(name, *(seconds_of(name, count, folder) for count, folder in folders.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
