import json
from math import exp
from statistics import fmean

import pytest
import torch

from chartloom.training.grpo import Completion, grpo_loss
from chartloom.training.presets import load_settings, open_recipe
from training_rows import column, row, trained, write_rows


def pie(value):
    return json.dumps({"series": {"type": "pie", "data": [{"name": "a", "value": value}]}}, separators=",:")


def test_the_loss_is_the_papers():
    chances = torch.tensor([-1.0, -2.0], requires_grad=True)
    loss, distance = grpo_loss(chances, torch.tensor([-1.5, -1.0]), advantage=2, kl_weight=0.1)
    assert distance.item() == pytest.approx((exp(-0.5) + 0.5 - 1 + exp(1) - 1 - 1) / 2)
    loss.backward()
    assert chances.grad.tolist() == pytest.approx([(-2 + 0.1 * (1 - exp(gap))) / 2 for gap in (-0.5, 1)])


def test_the_reasoners_reward_rises(tmp_path):
    """It is taught to guess among four answers, and then rewarded for one."""
    guesses = [row("red", reasoning="a b c", answer=answer) for answer in "1234"]
    stages = {
        "sft": {"steps": 70, "batch_size": 4, "learning_rate": 1e-2, "data": [write_rows(tmp_path / "a", guesses)]}
    }
    stages["grpo"] = {"steps": 40, "learning_rate": 5e-4}
    changes = {"stages": stages, "batch_size": 1, "max_completion_tokens": 48}
    metrics = trained("reasoner-grpo", write_rows(tmp_path / "b", guesses[:1]), tmp_path / "out", **changes)
    rewards, accuracy = column(metrics, "reward"), column(metrics, "reward_accuracy")
    assert fmean(rewards[-8:]) > fmean(rewards[:3]) + 0.4
    assert fmean(accuracy[-8:]) > 0.7  # a guess gets 0.25
    assert column(metrics, "kl")[0] == pytest.approx(0, abs=1e-6)
    assert column(metrics, "kl")[-1] > 1e-3
    assert metrics[-1]["vision_cache_hits"] == 39 / 40  # one pass of the tower, for 320 completions


def test_the_coders_reward_rises(tmp_path):
    guesses = [row("red", code=pie(value)) for value in (3, 5, 7, 9)]
    stages = {
        "sft": {"steps": 90, "batch_size": 2, "learning_rate": 1e-2, "data": [write_rows(tmp_path / "a", guesses)]}
    }
    stages["grpo"] = {"steps": 24}
    changes = {"stages": stages, "batch_size": 1, "max_completion_tokens": 80, "kl_weight": 0}
    metrics = trained("chart2code-grpo", write_rows(tmp_path / "b", guesses[:1]), tmp_path / "out", **changes)
    rewards = column(metrics, "reward")
    assert fmean(rewards[-5:]) > fmean(rewards[:3]) + 0.25
    assert fmean(column(metrics, "reward_agreement")[-5:]) > 0.7


def test_code_is_judged_by_the_table_and_by_the_picture_only_where_there_is_none():
    def bars(values):
        axes = {"xAxis": {"data": ["North", "South", "East"]}, "yAxis": {}, "backgroundColor": "#fff"}
        return json.dumps(axes | {"series": [{"type": "bar", "data": values}]})

    recipe = open_recipe("chart2code-grpo", load_settings("chart2code-grpo", "tiny"))
    codes = [bars([30, 50, 20]), bars([30, 50, 45]), "{series: [", bars([]), None]
    completions = [Completion(code, 10) for code in codes]
    try:
        image = recipe._renderer.render(codes[0]).png
        table = [{"series": "", "x": x, "y": y} for x, y in (("North", 30), ("South", 50), ("East", 45))]
        known, unknown = (recipe.judge({"image": image, "table": each}, completions) for each in (table, None))
    finally:
        recipe.close()
    assert [terms["execution"] for terms in known] == [terms["execution"] for terms in unknown] == [1, 1, 0, 0, 0]
    assert [terms["agreement"] for terms in known] == pytest.approx([2 / 3, 1, 0, 0, 0])
    assert [terms["agreement"] for terms in unknown] == [1, 0, 0, 0, 0]


def test_an_answer_that_was_measured_from_a_picture_has_a_tolerance():
    recipe = open_recipe("reasoner-grpo", load_settings("reasoner-grpo", "tiny"))
    near = [Completion("<think>It ends near there</think><answer>41</answer>", 9)]
    judged = [recipe.judge({"answer": "40", "exact": exact}, near)[0]["accuracy"] for exact in (True, None, False)]
    assert judged == [0, 0, 1]
