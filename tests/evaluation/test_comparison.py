import pytest

from chartloom.errors import SetupError
from chartloom.evaluation.comparison import Comparison
from chartloom.evaluation.page import comparison_page
from chartloom.evaluation.text import comparison_text
from evaluations import evaluated, write_json
from question_sets import chart_png

MARKUP = "<img src=x> | [a](b)"


@pytest.fixture
def run(tmp_path):
    """Gives the results of a model that is right on the first so many of 12 charts."""
    rows = [{"image": f"{n}.png", "question": f"{n} {MARKUP}", "answer": n} for n in range(12)]
    for n, row in enumerate(rows):
        (tmp_path / row["image"]).write_bytes(chart_png() + bytes(n))
        row["split"] = MARKUP if n % 2 else "plain"
    manifest = write_json(tmp_path / "questions.jsonl", rows)

    def run(right, **settings):
        def script(call):
            return number if int(number := call.prompt.split()[0]) < right else MARKUP

        return evaluated(manifest, tmp_path / f"{right} {settings}", script, **settings)

    return run


def test_a_gain_is_told_from_noise_and_the_benchmarks_text_stays_text(run):
    comparison = Comparison.of(run(2), run(11))
    assert (comparison.gain("accuracy"), comparison.verdict("accuracy")) == (pytest.approx(75), "better")
    assert comparison.p_value("accuracy") == pytest.approx(2**-9, abs=0.002)
    assert Comparison.of(comparison.first, run(3)).verdict("accuracy") == "unclear"
    page, text = comparison_page(comparison), comparison_text(comparison)
    assert page.count("<article>") == 9 and "Better in B" in page and "Worse in B" not in page
    assert "<img src=x>" not in page and r"accuracy/\<img src=x\> \| \[a\](b)" in text


def test_runs_are_compared_on_what_they_share_and_by_one_protocol(run):
    comparison = Comparison.of(run(6), run(6, sample=5))
    assert (len(comparison.first.rows), comparison.left_out, comparison.gain("accuracy")) == (5, 7, 0)
    with pytest.raises(SetupError, match="different protocols"):
        Comparison.of(comparison.first, run(6, protocol="chartqa"))
