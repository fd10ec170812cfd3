"""One chart's three scripts on their way to a row: run, read back, and repaired where they fail."""

from __future__ import annotations

import atexit
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.resources import files

import pyarrow as pa

from chartloom.chart import Chart
from chartloom.chart.style import Style
from chartloom.code.extraction import extract_code
from chartloom.code.scripts import to_script
from chartloom.engines import Engine, Request
from chartloom.sandbox import LANGUAGES, Language, Run, Sandbox
from chartloom.synthesis.dataset import TEXT, Row, image_cell, picture_schema
from chartloom.synthesis.multilingual.readback import misdrawn, picture_of
from chartloom.synthesis.splits import split_of, table_id

_TEXTS = (*LANGUAGES, "chart", "subtype", "category", "domain", "topic", "picture_from")
_CHECK = {"language": TEXT, "subtype": TEXT, "author": TEXT, "executed": pa.bool_(), "agrees": pa.bool_()}
SCHEMAS = {
    "samples": picture_schema(dict.fromkeys(_TEXTS, TEXT) | {"repaired": pa.list_(TEXT)}),
    "checks": pa.schema(_CHECK | {"fault": TEXT, "script": TEXT, "input": TEXT}),
    "outcomes": pa.schema({"status": TEXT, "reason": TEXT, "input": TEXT}),
}
REPAIR_PROMPT = files(__package__).joinpath("repair.txt").read_text()
_LIBRARIES = {"python": "Python (matplotlib)", "r": "R (ggplot2)", "latex": "LaTeX (pgfplots)"}


@cache
def sandbox_for(language: Language) -> Sandbox:
    """One for each process, kept warm."""
    sandbox = Sandbox(language)
    atexit.register(sandbox.close)
    return sandbox


@dataclass
class Quadruplet:
    chart: Chart
    style: Style
    labels: dict[str, str]  # subtype, category, domain, topic
    picture_from: Language
    scripts: dict[Language, str] = field(default_factory=dict)
    faults: dict[Language, str] = field(default_factory=dict)  # "" once a script has run and agreed
    checks: list[Row] = field(default_factory=list)  # of every script that was tried
    repaired: list[Language] = field(default_factory=list)
    picture: bytes = b""

    @property
    def fault(self) -> str:
        faults = ((language, self.faults.get(language, "was not run")) for language in LANGUAGES)
        return "; ".join(f"{language}: {fault}" for language, fault in faults if fault)

    def complete(self) -> None:
        """Writes and checks the scripts that it lacks."""
        for language in LANGUAGES:
            if language not in self.scripts:
                script = to_script(self.chart, language, self.style)
                self.record(language, script, sandbox_for(language).run(script), "emitter")

    def record(self, language: Language, script: str, run: Run, author: str) -> None:
        fault = run.failure or misdrawn(run.pdf, self.chart, self.style)
        self.scripts[language], self.faults[language] = script, fault
        verdict = {
            "executed": not run.failure,
            "agrees": not fault,
            "fault": fault,
            "script": script if fault else None,
        }
        self.checks.append({"language": language, "subtype": self.labels["subtype"], "author": author} | verdict)
        if not fault and author == "repair":
            self.repaired.append(language)
        if not fault and language == self.picture_from:
            self.picture = picture_of(run.pdf)

    def samples(self) -> list[Row]:
        """No row unless all three scripts agree with the chart."""
        if self.fault:
            return []
        row: Row = {"image": image_cell(self.picture), "chart": chart_json(self.chart), "repaired": self.repaired}
        row |= {"picture_from": self.picture_from, "split": split_of(table_id(self.chart))}
        return [row | self.labels | {str(language): script for language, script in self.scripts.items()}]


def chart_json(chart: Chart) -> str:
    """Without what is empty or false, and without the reader's own notes."""

    def kept(pairs: list[tuple[str, object]]) -> dict[str, object]:
        given = {key: value for key, value in pairs if key not in ("printed", "at")}
        return {key: value for key, value in given.items() if value or (value == 0 and key.startswith(("x", "y")))}

    return json.dumps(asdict(chart, dict_factory=kept), ensure_ascii=False, separators=(",", ":"))


def check_repair(quadruplet: Quadruplet, language: Language, script: str) -> Quadruplet:
    quadruplet.record(language, script, sandbox_for(language).run(script), "repair")
    return quadruplet


def repair(
    quadruplet: Quadruplet,
    engine: Engine,
    attempts: int,
    check: Callable[[Quadruplet, Language, str], Quadruplet] = check_repair,
) -> tuple[Quadruplet, int, int]:
    """Also gives the calls and the tokens that it cost. It gives up at the first script that stays broken."""
    calls = tokens = 0
    for language in LANGUAGES:
        for attempt in range(attempts):
            if not (fault := quadruplet.faults[language]):
                break
            facts = {"script": quadruplet.scripts[language], "chart": chart_json(quadruplet.chart), "fault": fault}
            prompt = REPAIR_PROMPT.format(language=_LIBRARIES[language], **facts)
            (reply,) = engine.generate([Request.of(prompt, seed=attempt)])
            calls, tokens = calls + 1, tokens + reply.tokens
            if reply.failure:
                quadruplet.faults[language] = f"{fault} (no repair: {reply.reason})"
            else:
                quadruplet = check(quadruplet, language, extract_code(reply.text) + "\n")
        if quadruplet.faults[language]:
            break
    return quadruplet, calls, tokens
