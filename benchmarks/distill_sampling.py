"""Time and memory to load a corpus in PlotQA's layout and take a stratified sample of it.

    python benchmarks/distill_sampling.py [QUESTIONS...]

Each size runs in a process of its own.
"""

from __future__ import annotations

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from chartloom.datasets.corpus import Corpus
from chartloom.datasets.loading import load_questions

SAMPLE, PER_PICTURE = 10_000, 100
TEMPLATES = ("data_retrieval", "comparison", "arithmetic", "compound", "min_max")
TYPES = ("vbar_categorical", "hbar_categorical", "line", "dot_line")


def write_corpus(folder: Path, questions: int) -> None:
    (folder / "png").mkdir(parents=True)
    with (folder / "qa_pairs.json").open("w") as file:
        file.write('{"qa_pairs": [')
        for number in range(questions):
            picture = number // PER_PICTURE
            if not number % PER_PICTURE:  # the rows name the chart type, so sampling only hashes the pictures
                (folder / f"png/{picture}.png").write_text(str(picture))
            row = {"image_index": picture, "question_string": f"What is the amount of exports in the year {number} ?"}
            row |= {"answer": number / 8, "template": TEMPLATES[number % 5], "type": TYPES[picture % 4]}
            file.write("," * bool(number) + json.dumps(row))
        file.write("]}")


def measure(questions: int) -> None:
    with TemporaryDirectory() as scratch:
        write_corpus(Path(scratch, "train"), questions)
        started = time.process_time()
        corpus = Corpus(load_questions([scratch]), seed=0)
        corpus.choose(SAMPLE)
        sampled = sum(len(group.questions) for group in corpus.groups())
        seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{sampled:,} of {questions:,} questions: {seconds:.1f} CPU-seconds, {megabytes:.0f} MB at the peak")


if __name__ == "__main__":
    if len(sizes := sys.argv[1:] or ["100000", "1000000"]) == 1:
        measure(int(sizes[0]))
    else:
        for size in sizes:
            subprocess.run([sys.executable, __file__, size], check=True)
