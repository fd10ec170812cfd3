"""What one picture costs a distillation: CPU-seconds to read it, and the tokens of its code and the teacher's prompt.

Usage: python benchmarks/cluster_sizing.py FOLDER_OF_PNGS [TOKENIZER]
"""

import os
import sys
import time
from pathlib import Path
from statistics import mean

os.environ["OMP_NUM_THREADS"] = "1"  # as in a worker

import cv2
from tokenizers import Tokenizer

from chartloom.errors import InputError
from chartloom.reasoning.prompts import question_prompt
from chartloom_jobs.stages.distilling import _read_as_code

PICTURES = 40
QUESTION = "By how much does the largest value exceed the smallest?"


def main(folder: str, tokenizer: str = "HuggingFaceTB/SmolLM2-135M-Instruct") -> None:
    cv2.setNumThreads(1)
    encode = Tokenizer.from_pretrained(tokenizer).encode
    files = sorted(Path(folder).glob("*.png"))
    seconds, codes = [], []
    for file in [files[0], *files[:: max(1, len(files) // PICTURES)]]:  # the first warms up
        started = time.process_time()
        try:
            codes.append(_read_as_code(file.read_bytes()).text)
        except InputError as error:
            print(f"{file.name}: {error}")
        seconds.append(time.process_time() - started)
    print(f"{len(seconds) - 1} pictures: {mean(seconds[1:]):.2f} CPU-seconds each")
    print(f"code: {mean(len(encode(code)) for code in codes):.0f} tokens")
    print(f"teacher's prompt: {mean(len(encode(question_prompt(code, QUESTION))) for code in codes):.0f} tokens")


if __name__ == "__main__":
    main(*sys.argv[1:])
