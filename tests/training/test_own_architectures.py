"""The charluma and chartadapter recipes, in one process."""

import json
from functools import cache
from math import exp, log

import pytest
import torch
from pydantic import ValidationError
from transformers import AutoModelForImageTextToText

from chartloom.chart2code.scripts import script_of, script_request
from chartloom.engines import EngineConfig, open_engine
from chartloom.sandbox import LANGUAGES
from chartloom.storage import locate
from chartloom.storage.pointer import Pointer
from chartloom.summarizing import summary_request
from chartloom.training.chartadapter import contrastive_loss
from chartloom.training.checkpoints import learnt_weights
from chartloom.training.loop import Training, fit
from chartloom.training.presets import load_settings, open_recipe
from chartloom.training.world import World
from paired_rows import COLOURS, picture, texts, write_paired_rows

W, A, POOL, ROUTERS = "multi_modal_projector", "adapter.down", "adapter.pool", "adapter.routers"
LLM = {"language_model", "lm_head"}
M, MU = "adapter.projector", "adapter.latents"
ADAPTER = {M, MU, "adapter.mlp", "adapter.interaction", "adapter.decoder"}


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    data = cache(lambda recipe: write_paired_rows(recipe, tmp_path_factory.mktemp("data")))

    def train(recipe, steps, **changes):
        stages = {name: {"steps": count} for name, count in zip(load_settings(recipe).stages, steps, strict=True)}
        for name, own in changes.pop("stages", {}).items():
            stages[name] |= own
        settings, out = (
            load_settings(recipe, "tiny", stages=stages, report_to=[], **changes),
            tmp_path_factory.mktemp("out"),
        )
        fit(Training(recipe, settings, [data(recipe)], out))
        return settings, out

    return train


def metrics_of(out, stage):
    return [
        line for line in map(json.loads, (out / "metrics.jsonl").read_text().splitlines()) if line["stage"] == stage
    ]


def part_of(name):
    path = name.removeprefix("model.").split(".")
    return ".".join(path[: 2 if path[0] == "adapter" else 1])


@pytest.mark.parametrize(
    ("recipe", "changes", "expected"),
    [
        ("charluma", {}, [{W}, {ROUTERS, POOL}, {ROUTERS, POOL, *LLM}]),
        ("charluma", {"unfreeze_a": True, "routers": 1}, [{W}, {A, ROUTERS, POOL}, {A, ROUTERS, POOL, *LLM}]),
        ("charluma", {"routers": 0, "active_subspaces": 32, "stages": {"warmup": {"skip": True}}}, [{W}, {POOL, *LLM}]),
        ("charluma", {"projector": "mlp", "aligned": False}, [{W}, {W, *LLM}]),
        ("charluma", {"projector": "mixture"}, [{W}, {"experts"}, {"experts", *LLM}]),
        ("chartadapter", {}, [{M}, ADAPTER, ADAPTER | LLM]),
        ("chartadapter", {"ablation": "no-stage-1"}, [ADAPTER, ADAPTER | LLM]),
        ("chartadapter", {"ablation": "no-stage-2"}, [{M}, ADAPTER | LLM]),
        ("chartadapter", {"ablation": "adapter-only"}, [{M}, ADAPTER, ADAPTER]),
        ("chartadapter", {"ablation": "llm-only"}, [{M}, {MU, *LLM}, {MU, *LLM}]),
    ],
)
def test_each_stage_changes_all_of_its_parts_and_nothing_else(train, recipe, changes, expected):
    settings, out = train(recipe, (1, 2, 2), weight_decay=0, **changes)  # so that only a gradient moves a weight
    opened = open_recipe(recipe, settings)
    torch.manual_seed(settings.seed)
    weights = dict(opened.build().named_parameters())
    for stage, parts in zip(settings.planned_stages(), expected, strict=True):
        learnt = learnt_weights(out, stage.name)
        changed = {name for name, value in learnt.items() if not torch.equal(value, weights[name])}
        assert changed == {name for name in weights if part_of(name) in parts}
        weights |= learnt
    exported = dict(AutoModelForImageTextToText.from_pretrained(out / "model").named_parameters())
    torch.testing.assert_close(exported, weights, atol=0, rtol=0)


def test_charluma_learns_each_pictures_three_scripts_and_reports_its_subspaces(train, bucket, tmp_path, monkeypatch):
    _, out = train("charluma", (10, 10, 120), batch_size=4, micro_batch_size=4)
    last = metrics_of(out, "joint")[-1]
    assert [sum(last[f"subspaces_{language}"]) for language in LANGUAGES] == pytest.approx([16] * 3)
    assert last["subspaces_shared"] < 16 < last["subspaces_active"] <= 32

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for file in (out / "model").iterdir():
        (locate(bucket) / "model" / file.name).write_bytes(file.read_bytes())
    Pointer(f"{bucket}/current").promote(f"{bucket}/model", over="base")
    asked = [(colour, language) for colour in COLOURS for language in LANGUAGES]
    with open_engine(EngineConfig(engine=f"transformers:@{bucket}/current", max_tokens=60)) as engine:
        replies = engine.generate([script_request(picture(colour), language) for colour, language in asked])
    assert engine.config.model == f"{bucket}/model"
    assert [script_of(reply.text) for reply in replies] == [
        texts(colour)[language] + "\n" for colour, language in asked
    ]


def test_chartadapter_learns_to_match_and_then_to_write_each_pictures_summary(train):
    _, out = train("chartadapter", (30, 5, 80), micro_batch_size=4)
    first, *_, last = metrics_of(out, "align")
    assert last["loss"] < first["loss"] / 2
    with open_engine(EngineConfig(engine=f"transformers:{out}/model", max_tokens=40)) as engine:
        replies = engine.generate([summary_request(picture(colour)) for colour in COLOURS])
    assert [reply.text for reply in replies] == [texts(colour)["summary"] for colour in COLOURS]


def test_the_contrastive_loss_is_symmetric_infonce():
    charts, summaries = torch.tensor([[2.0, 0], [0, 3]]), torch.tensor([[1.0, 0], [3, 4]])  # cosines 1, 0.6; 0, 0.8
    pairs = (1, 0.6), (0.8, 0), (1, 0), (0.8, 0.6)
    expected = sum(-log(exp(own / 0.5) / (exp(own / 0.5) + exp(other / 0.5))) for own, other in pairs) / 2
    assert float(contrastive_loss(charts, summaries, 0.5, World()).total) == pytest.approx(expected)


def test_a_chart_is_one_example_with_every_language_and_its_labels_stay_text():
    row = texts("<image><|im_end|>") | {"image": picture("red")}

    def views(**changes):
        settings = load_settings("charluma", "tiny", **changes)
        (example,) = open_recipe("charluma", settings).examples(row, settings.planned_stages()[-1])
        return example.content

    assert (views().languages, views(languages=["latex"]).languages, len(views(aligned=False).turns)) == (
        [0, 1, 2],
        [2],
        1,
    )
    assert all(max(reply[:-1]) < 256 for _, reply in views().turns)


@pytest.mark.parametrize("changes", [{"routers": 0}, {"active_subspaces": 33}, {"stages": {"warm_up": {"skip": True}}}])
def test_settings_that_do_not_fit_together_are_refused(changes):
    with pytest.raises(ValidationError, match=r"active_subspaces|no stage `warm_up`"):
        load_settings("charluma", **changes)
