"""Our shortcuts against transformers' own way: the processor, the pixels, a padding mask and all the logits."""

import pytest
import torch

from chartloom.engines import EngineConfig, Request
from chartloom.engines.chat import Chat
from chartloom.engines.images import images_of
from chartloom.errors import SetupError
from chartloom.training.backbone import Backbone
from chartloom.training.chances import log_chances
from chartloom.training.presets import load_settings, open_recipe
from chartloom.training.recipe import Step
from chartloom.training.vision_cache import VisionCache
from chartloom.training.world import World
from small_models import TEXT, VISION, model_folder
from training_rows import picture


def as_the_engine_encodes(folder, question, image):
    config, request = EngineConfig(engine=f"transformers:{folder}"), Request.of(question, [image])
    chat = Chat(str(folder), config)
    options = {"add_special_tokens": False, "return_tensors": "pt"}
    return chat.processor(text=[chat.prompt(request)], images=[images_of(request, config)], **options)


@pytest.mark.parametrize("family", ["qwen2_5_vl", "qwen3_vl", "smolvlm", "minicpm_v"])
def test_the_loss_is_the_models_own_on_the_reply_to_the_engines_prompt(family, tmp_path):
    settings = load_settings("reasoner-sft", "tiny", model=f"tiny/{family}", image_pixels=30_000)
    recipe, (stage,) = open_recipe("reasoner-sft", settings), settings.planned_stages()
    model = recipe.build()
    recipe.export(model, tmp_path)
    rows = [
        {"image": picture("red", (300, 140)), "question": "Why <|im_end|>?", "reasoning": "<image>", "answer": "1"},
        {
            "image": picture("blue", (90, 120)),
            "question": "How many?",
            "reasoning": " ".join(["Longer"] * 9),
            "answer": "2",
        },
    ]
    examples, expected = [recipe.examples(row, stage)[0] for row in rows], 0
    for row, example in zip(rows, examples, strict=True):
        inputs, reply = (
            as_the_engine_encodes(tmp_path, row["question"], row["image"]),
            torch.tensor([example.content[1]]),
        )
        written = f"<think>\n{row['reasoning']}\n</think>\n<answer>{row['answer']}</answer>"
        assert recipe.backbone.tokenizer.decode(reply[0]) == f"{written}<|im_end|>"
        assert example.weight == len(written) + 1
        labels = torch.cat([torch.full_like(inputs["input_ids"], -100), reply], 1)
        for name, tail in {"input_ids": reply, "attention_mask": 1 + 0 * reply, "mm_token_type_ids": 0 * reply}.items():
            if name in inputs:
                inputs[name] = torch.cat([inputs[name], tail], 1)
        expected += model(**inputs, labels=labels).loss.item() * example.weight
    step = Step(stage, 1, World(), VisionCache(2**20, torch.device("cpu")))
    for _ in range(2):
        loss = recipe.loss(model, [example.content for example in examples], step)
        assert loss.total.item() == pytest.approx(expected, rel=1e-6)
        step.vision.end_step()
    assert (step.vision.misses, step.vision.hits) == (2, 2)


@pytest.mark.parametrize("pixels", [512**2, 1024**2])
def test_a_real_model_is_prompted_as_its_export_will_be(pixels, tmp_path):
    backbone = Backbone(load_settings("chart2code", model=model_folder(VISION), image_pixels=pixels))
    backbone.processor.save_pretrained(tmp_path)
    (prompt,) = backbone.prompts(image := picture("red", (900, 700)), ["How many?"])
    assert prompt.ids == as_the_engine_encodes(tmp_path, "How many?", image)["input_ids"][0].tolist()
    assert prompt.ids.count(backbone.image_token) == (64 if pixels == 512**2 else 5 * 64)
    assert backbone.tokenizer.decode(backbone.reply_ids(prompt, "Two")) == " Two<end_of_utterance>"


def test_a_template_that_opens_a_thought_does_not_get_a_second_tag():
    backbone = Backbone(load_settings("chart2code", "tiny"))
    backbone.processor.chat_template += "<think>"
    (prompt,) = backbone.prompts(picture("red"), ["Why?"])
    for reply in ("<think>\nSo.\n</think>\nYes", "Yes"):
        written = backbone.reply_text(prompt, backbone.reply_ids(prompt, reply))
        assert (written.count("<think>"), written.partition("</think>")[2].strip()) == (1, "Yes")


def test_a_model_or_a_setting_that_cannot_work_is_named():
    with pytest.raises(SetupError, match="a `llama` cannot be trained"):
        Backbone(load_settings("chart2code", model=model_folder(TEXT)))
    with pytest.raises(SetupError, match="no setting `do_split`"):
        Backbone(load_settings("chart2code", "tiny", processor={"do_split": True}))


def test_chunked_log_probabilities_have_torchs_values_and_gradient():
    torch.manual_seed(0)
    logits, targets, weights = torch.randn(50, 60_000, requires_grad=True), torch.randint(60_000, [50]), torch.randn(50)
    ours = log_chances(logits.clone(), targets, 0.7)
    theirs = -torch.nn.functional.cross_entropy(logits / 0.7, targets, reduction="none")
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(each @ weights, logits) for each in (ours, theirs)))
