from functools import cache

import pytest

from chartloom.errors import SetupError
from chartloom.promotion.contest import contest
from chartloom.promotion.gate import Gate
from chartloom.storage.pointer import Pointer
from chat_server import Fault
from evaluations import evaluated, write_json
from question_sets import chart_png

RIGHT_ON = {"base": range(4), "lucky": range(6), "lopsided": range(1, 20), "unlucky": range(20)}


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    """Scripted models on 20 charts, of which the first is a pie."""
    folder = tmp_path_factory.mktemp("contest")
    rows = [
        {"image": f"{n}.png", "question": n, "answer": "Yes", "chart_type": "bar" if n else "pie"} for n in range(20)
    ]
    for n, row in enumerate(rows):
        (folder / row["image"]).write_bytes(chart_png() + bytes(n))
    manifest = write_json(folder / "questions.jsonl", rows)

    @cache
    def evaluate(model):
        def script(call):
            number = call.prompt.split()[0]
            if (model, number) == ("unlucky", "7"):
                return Fault(500)
            return "Yes" if number.isdecimal() and int(number) in RIGHT_ON[model] else "No"

        return evaluated(manifest, folder / model, script)

    return evaluate


@pytest.mark.parametrize(
    ("candidate", "gate", "failed"),
    [
        ("lopsided", {}, []),
        ("lopsided", {"margin": 75}, []),
        ("lopsided", {"margin": 76}, ["accuracy gains 75.00, and must gain 76"]),
        ("lopsided", {"guards": ["accuracy/pie"]}, ["accuracy/pie loses 100.00, and may lose 0"]),
        ("lopsided", {"guards": {"accuracy/pie": 100}}, []),
        ("lucky", {}, ["the paired test gives p = 0.25, and allows 0.05"]),
    ],
)
def test_a_candidate_must_pass_the_margin_the_paired_test_and_every_guard(evaluate, tmp_path, candidate, gate, failed):
    pointer = Pointer(str(tmp_path))
    decision = contest(candidate, "base", pointer, Gate(**gate), evaluate)
    assert [check.finding for check in decision.checks if not check.passed] == failed
    assert [revision.model for revision in pointer.history()] == ([] if failed else [candidate])


def test_nobody_wins_by_a_servers_failure(evaluate, tmp_path):
    with pytest.raises(SetupError, match="failed on 1 items"):
        contest("lopsided", "unlucky", Pointer(str(tmp_path)), Gate(), evaluate)


def test_a_guard_that_the_benchmark_cannot_give_is_refused(evaluate):
    for name in ("execution", "accuracy/radar"):
        with pytest.raises(SetupError, match="does not give"):
            Gate(guards=[name]).check_names(evaluate("base"))
