import pytest

from chartloom.chart2code.validation import Validation
from chartloom.reading.verify import Verdict
from chartloom.training.backbone_settings import ReasonerRewards
from chartloom.training.rewards import advantages, code_terms, reasoning_terms, totals

REASONING = "The two bars are 500 and 700, which add up to 1,200."
HONEST = f"<think>\n{REASONING}\n</think>\n<answer>1,200</answer>"


def reward(reply, tokens=None):
    terms = reasoning_terms(reply, tokens or len(reply), "1200", 0, concise=100, limit=1000)
    return totals([terms], ReasonerRewards().model_dump())[0]


def test_a_right_answer_earns_all_and_a_wrong_one_only_for_its_form():
    assert (reward(HONEST), reward(HONEST.replace(">1,200", ">1300"))) == (1.75, 0.5)


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>{REASONING}</think><answer>1300</answer><answer>1200</answer>",
        f"<think>{REASONING}</think><answer>1200</answer><ANSWER>1300</ANSWER>",
        f"<think>{REASONING} <answer>1300</answer></think><answer>1200</answer>",
        f"<think>{REASONING}</think><answer>1200</answer> Or perhaps 1300.",
        f"<think>{REASONING}</think><answer>1200",
        f"<think>{REASONING}</think><answer> </answer>",
        "<answer>1200</answer>",
        "<think></think><answer>1200</answer>",
        "<think> \n. . .</think><answer>1200</answer>",
        "<think>Answer: 1200</think><answer>1200</answer>",
        "<think>so so so so so so</think><answer>1200</answer>",
        f"<think>{'Let me check that again. ' * 6}</think><answer>1200</answer>",
    ],
)
def test_several_answers_and_empty_or_looping_reasoning_earn_nothing(reply):
    assert reward(reply) == 0


@pytest.mark.parametrize("answers", ["1200 or 1300", "1200, 1300", "[1200, 1300]", "1200/1300", "1200\n1300"])
def test_two_answers_in_one_tag_are_wrong(answers):
    assert reward(HONEST.replace(">1,200", f">{answers}")) == 0.5


def test_padding_never_pays_and_neither_does_giving_up_early():
    padded = [reward(HONEST.replace("\n<", f"{' ' * spaces}\n<")) for spaces in range(0, 600, 5)]
    assert padded == sorted(padded, reverse=True)
    assert padded[0] > padded[-1] == 1.5
    wrong = HONEST.replace(">1,200", ">1300")
    assert reward(wrong, tokens=10) == reward(wrong, tokens=900)


def test_a_picture_that_cannot_be_judged_neither_rewards_nor_punishes():
    checks = [("agrees", None), ("disagrees", "verify"), ("cannot judge", None)]
    group = [code_terms(Validation("{}", failed, verdict=Verdict(answer, 0.5)), []) for answer, failed in checks]
    assert advantages(totals(group, {"execution": 0.5, "agreement": 1})) == pytest.approx(
        [1.2244, -1.2244, 0], abs=1e-3
    )
    assert advantages(totals(group[2:] * 3, {"execution": 0.5, "agreement": 1})) == [0, 0, 0]
