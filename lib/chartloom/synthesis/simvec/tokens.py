"""How many tokens SimVec saves against the SVG of the same chart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from chartloom.errors import SetupError
from chartloom.storage import Location
from chartloom.storage.tables import read_batches


@cache
def token_counter(name: str) -> Callable[[Sequence[str]], int]:
    """`name` is a model on the Hugging Face hub, its folder or its tokenizer.json."""
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise SetupError("--tokenizer needs the `models` extra: pip install 'chartloom[models]'") from None
    file = Path(name, "tokenizer.json") if Path(name).is_dir() else Path(name)
    try:
        tokenizer = Tokenizer.from_file(str(file)) if file.is_file() else Tokenizer.from_pretrained(name)
    except Exception as error:  # the library raises nothing narrower
        raise SetupError(f"the tokenizer {name} cannot be loaded: {error}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda texts: sum(map(len, tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)))


def token_saving(dest: Location, tokenizer: str) -> str:
    count, svg, simvec, charts = token_counter(tokenizer), 0, 0, 0
    for batch in read_batches(dest, "samples", ["svg", "simvec"], batch_size=64):
        svg, simvec = svg + count(batch["svg"].to_pylist()), simvec + count(batch["simvec"].to_pylist())
        charts += len(batch)
    if not charts:
        return "no samples"
    return f"{1 - simvec / svg:.1%}: {simvec / charts:,.0f} a chart against {svg / charts:,.0f} as SVG, by {tokenizer}"
