"""The transformers engine beside the library's own `generate`, on prompts of mixed length, in CPU-seconds.

OMP_NUM_THREADS=1 python benchmarks/engine_batching.py [MODEL]
"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import transformers

from chartloom.engines import EngineConfig, Request, open_engine

MODEL = sys.argv[1] if sys.argv[1:] else "HuggingFaceTB/SmolLM2-135M-Instruct"
BATCH, TOKENS = 8, 32
PROMPTS = [
    f"Describe at length this data: {json.dumps(list(range(size)))}" for size in (3, 60, 8, 5, 90, 12, 4, 70) * 2
]


def timed(name: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{name}: {time.process_time() - started:.1f} CPU-seconds")


def main() -> None:
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    model: Any = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")

    def generate(size: int) -> None:
        for start in range(0, len(PROMPTS), size):
            chats = [[{"role": "user", "content": prompt}] for prompt in PROMPTS[start : start + size]]
            inputs = tokenizer.apply_chat_template(chats, add_generation_prompt=True, padding=True, return_tensors="pt")
            model.generate(**inputs, max_new_tokens=TOKENS)

    timed("generate, one at a time", lambda: generate(1))
    timed(f"generate, {BATCH} at a time", lambda: generate(BATCH))
    with open_engine(EngineConfig(engine=f"transformers:{MODEL}", max_tokens=TOKENS, concurrency=BATCH)) as engine:
        timed("the engine", lambda: engine.generate([Request.of(prompt) for prompt in PROMPTS]))


if __name__ == "__main__":
    main()
