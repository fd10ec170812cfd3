"""Fuzzes the parsers in tests/parsers.py, and prints the shortest input for each kind of fault that it finds.

Usage: python scripts/fuzz.py PARSER [-max_total_time=60]     It needs `pip install atheris`.

Add what it finds to tests/test_parsers.py.
"""

import re
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

with atheris.instrument_imports(include=["chartloom"]):
    from parsers import SAMPLES

SLOW_SECONDS = 1.0
EXTREMES = ["0", "-1", "1e99", "1e-99", "99999999999", "9" * 400, "NaN", "inf", "null", '""', "[]", "²"]
_NUMBER = re.compile(rb"\d+")


def mutate(data: bytes, most: int, seed: int) -> bytes:
    """Changed bytes seldom leave a document that parses, so every other change is to one of its numbers."""
    if seed % 2 and (numbers := list(_NUMBER.finditer(data))):
        number, extreme = numbers[seed // 2 % len(numbers)], EXTREMES[seed // 1024 % len(EXTREMES)]
        return (data[: number.start()] + extreme.encode() + data[number.end() :])[:most]
    return atheris.Mutate(data, most)


def main() -> None:
    parser = next(parser for parser in SAMPLES if parser.__name__ == sys.argv[1])
    parser(SAMPLES[parser])
    shortest: dict[str, int] = {}

    def attempt(data: bytes) -> None:
        text, started = data.decode(errors="ignore"), time.process_time()
        try:
            parser(text)
            fault = "slow" if time.process_time() - started > SLOW_SECONDS else ""
        except Exception as error:
            fault = f"{traceback.extract_tb(error.__traceback__)[-1].name}: {re.sub('[0-9]', '', repr(error))[:110]}"
        if fault and len(text) < shortest.get(fault, sys.maxsize):
            shortest[fault] = len(text)
            print(f"{fault}\t{text!r}", flush=True)

    with TemporaryDirectory() as corpus:
        Path(corpus, "sample").write_text(SAMPLES[parser])
        options = ["-seed=1", "-max_len=3000", "-timeout=20", "-max_total_time=60", *sys.argv[2:]]
        atheris.Setup([sys.argv[0], corpus, *options], attempt, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
