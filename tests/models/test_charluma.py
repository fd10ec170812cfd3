"""The architecture against the paper's equations, computed by hand."""

import pytest
import torch
import transformers

from chartloom.chart2code.scripts import script_prompt
from chartloom.models.assembly import assemble_charluma
from chartloom.models.charluma.processor import language_id

SHAPE = {"intermediate_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
IMAGE = 9


def model_with(is_trained=True, **settings):
    torch.manual_seed(0)
    vision = transformers.SiglipVisionConfig(hidden_size=12, image_size=8, patch_size=4, **SHAPE)
    llm = transformers.LlamaForCausalLM(transformers.LlamaConfig(hidden_size=8, vocab_size=40, **SHAPE))
    settings = {"subspaces": 6, "active_subspaces": 3, "image_token_index": IMAGE} | settings
    model = assemble_charluma(transformers.SiglipVisionModel(vision), llm, **settings).eval()
    for name, parameter in model.named_parameters():
        if is_trained and "vision_tower" not in name and "norm" not in name:
            parameter.data.normal_(std=0.5)
    return model


def projected(model, z, languages):
    return torch.stack(model.model.project(z, torch.tensor(languages)).pooler_output)


def mlp(z, w1, b1, w2, b2):
    return torch.nn.functional.gelu(z @ w1.T + b1) @ w2.T + b2


@pytest.mark.parametrize("routers", [3, 1, 0])
def test_tokens_are_the_shared_projection_plus_the_routed_subspaces(routers):
    rank = 3 if routers else 6
    model, z = model_with(routers=routers, active_subspaces=rank), torch.randn(3, 4, 12)
    adapter = model.model.adapter
    for language, tokens in enumerate(projected(model, z, [0, 1, 2])):
        expected = mlp(z[language], *model.model.multi_modal_projector.parameters())
        chances = torch.ones(6)
        if routers:
            chances = (adapter.routers[language % routers].weight @ z[language].mean(0)).softmax(0)
        chosen = sorted(range(6), key=lambda index: -chances[index])[:rank]
        for k, index in enumerate(chosen):
            weight = chances[index] / chances[chosen].sum()
            expected += weight * torch.outer(z[language] @ adapter.down.weight[k], adapter.pool.weight[:, index])
        torch.testing.assert_close(tokens, expected)


def test_a_mixture_averages_the_shared_mlp_and_the_languages_own():
    model, z = model_with(projector="mixture"), torch.randn(1, 4, 12)
    shared, experts = list(model.model.multi_modal_projector.parameters()), model.model.experts
    own = [
        a + b for a, b in zip(shared, [*experts.first[2].parameters(), *experts.second[2].parameters()], strict=True)
    ]
    torch.testing.assert_close(projected(model, z, [2]), (mlp(z, *shared) + mlp(z, *own)) / 2)


@pytest.mark.parametrize("projector", ["subspace", "mixture", "mlp"])
def test_a_new_model_and_a_prompt_with_no_language_get_the_shared_projector(projector):
    z = torch.randn(1, 4, 12)
    for model, language in (model_with(False, projector=projector), 1), (model_with(projector=projector), -1):
        torch.testing.assert_close(projected(model, z, [language]), model.model.multi_modal_projector(z))


def test_only_the_routers_of_the_batchs_languages_get_gradient():
    model = model_with()
    projected(model, torch.randn(2, 4, 12), [0, 2]).square().sum().backward()
    assert [bool(router.weight.grad.any()) for router in model.model.adapter.routers] == [True, False, True]


def test_the_tower_is_read_at_its_second_last_layer():
    model, pixels = model_with(), torch.randn(1, 3, 8, 8)
    tower = model.model.vision_tower
    expected = tower.embeddings(pixels)
    for layer in tower.encoder.layers[:-1]:
        expected = layer(expected, None)
    torch.testing.assert_close(model.model.see(pixels), expected)


def test_a_prompt_is_routed_by_the_first_language_that_it_names():
    prompts = [*map(script_prompt, ("python", "r", "latex")), "Redraw it in latex, not Python", "Write it as JSON"]
    assert list(map(language_id, prompts)) == [0, 1, 2, 2, -1]


@pytest.mark.parametrize("projector", ["subspace", "mixture"])
def test_a_saved_model_generates_with_its_cache_what_whole_passes_give(tmp_path, projector):
    model = model_with(projector=projector)
    model.save_pretrained(tmp_path)
    loaded = transformers.AutoModelForImageTextToText.from_pretrained(tmp_path)
    ids = torch.tensor([[1, *[IMAGE] * 4, 5]] * 2)
    inputs = {"pixel_values": torch.randn(1, 3, 8, 8).expand(2, -1, -1, -1), "language_ids": torch.tensor([0, 2])}
    options = {
        "max_new_tokens": 4,
        "output_logits": True,
        "return_dict_in_generate": True,
        "suppress_tokens": [2, IMAGE],
    }
    written = loaded.generate(input_ids=ids, **inputs, **options)
    whole = model(input_ids=written.sequences[:, :-1], **inputs).logits[:, -4:]
    torch.testing.assert_close(torch.stack(written.logits, 1), whole, atol=1e-4, rtol=1e-4)
    assert not torch.allclose(whole[0, 0], whole[1, 0], atol=1e-3)
