"""Scores the replies that need not be run."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict

from chartloom.code.echarts_data import objects
from chartloom.code.extraction import extract_code
from chartloom.evaluation.cases import Attempt, Case, Protocol
from chartloom.evaluation.figures import FIGURES
from chartloom.evaluation.grids import as_markdown, cells_in_markdown
from chartloom.metrics import answers
from chartloom.metrics.options import cells_in_option
from chartloom.metrics.reconstruction import reconstruction
from chartloom.metrics.summaries import rouge
from chartloom.metrics.tables import table_score
from chartloom.reasoning.answers import answers_match
from chartloom.scene import Element, Scene
from chartloom.scene.simvec import SimVecError, parse_simvec, to_simvec

WITHIN = {"within_5": 0.05, "within_10": 0.1, "within_20": 0.2}


def mark(attempt: Attempt, protocol: Protocol) -> None:
    """Code is scored as it is drawn, and not here."""
    case, reply = attempt.case, attempt.replies[0]
    match case.kind:
        case "answer":
            given = [answers.final_answer(reply) for reply in attempt.replies]
            score = 100 * min(_answer_score(*pair, case, protocol) for pair in zip(given, case.truths, strict=True))
            attempt.prediction, attempt.scores = "\n".join(given), {"accuracy": score, "acc_plus": score}
        case "value":
            attempt.prediction = answers.final_answer(reply)
            value, true = answers.number_in(attempt.prediction), answers.number_in(case.truths[0])
            attempt.scores = {name: 100.0 * answers.is_within(value, true, share) for name, share in WITHIN.items()}
        case "summary":
            attempt.prediction = reply
            attempt.scores = {name: 100 * share for name, share in rouge(reply, case.truths[0]).items()}
        case "table":
            _mark_table(attempt, reply)
        case "simvec":
            _mark_simvec(attempt, reply)


def _answer_score(given: str, true: str, case: Case, protocol: Protocol) -> float:
    match protocol:
        case "chartqa":
            return float(answers.chartqa(given, true))
        case "chartqapro":
            return answers.chartqapro(given, true, case.exact)
        case "chartbench":
            return float(answers.chartbench(given, true))
        case "evochart":
            return float(answers.evochart(given, true, any(case.exact)))
        case "plotqa":
            return float(answers.plotqa(given, true))
    return float(answers_match(given, true, answers.TOLERANCE))


def _mark_table(attempt: Attempt, reply: str) -> None:
    try:
        cells = [cell for option in objects(json.loads(extract_code(reply))) for cell in cells_in_option(option)]
    except (ValueError, RecursionError):
        cells = cells_in_markdown(reply)
    if not cells:
        return attempt.fail("parse", "the reply holds neither a table of numbers nor an ECharts option as JSON")
    attempt.prediction, attempt.scores = as_markdown(cells), {"table_f1": 100 * table_score(cells, attempt.case.table)}


def _mark_simvec(attempt: Attempt, reply: str) -> None:
    """Lines that are no SimVec, such as the reasoning after it, are passed over."""
    try:
        true = parse_simvec(attempt.case.truths[0])
    except SimVecError as error:
        return attempt.fail("load", f"the benchmark's own {error}")
    elements: list[Element] = []
    for line in reply.splitlines():
        with suppress(SimVecError):
            elements += parse_simvec(line).elements
    if not elements:
        return attempt.fail("parse", "the reply holds no SimVec")
    drawn = Scene(true.box, tuple(elements))
    attempt.prediction = to_simvec(drawn)
    figures = asdict(reconstruction(drawn, true))
    attempt.scores = {name: value * (100 if FIGURES[name].sign > 0 else 1) for name, value in figures.items()}
