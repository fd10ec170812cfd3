"""The architecture against the paper's equations, computed by hand."""

import pytest
import torch
import transformers
from PIL import Image
from torch.nn.functional import gelu, layer_norm, relu

from chartloom.training.presets import load_settings, open_recipe


@pytest.fixture
def recipe():
    torch.manual_seed(0)
    return open_recipe("chartadapter", load_settings("chartadapter", "tiny"))


@pytest.fixture
def model(recipe):
    model = recipe.build().eval()
    for parameter in model.model.adapter.parameters():
        parameter.data.normal_(std=0.3)
    return model


def attention(layers, queries, context):
    for weights in (layer.state_dict() for layer in layers):

        def linear(name, x, weights=weights):
            return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

        def norm(name, x, weights=weights):
            return layer_norm(x, x.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"], 1e-12)

        q, k, v = (
            linear(f"attention.self.{n}", x) for n, x in (("query", queries), ("key", context), ("value", context))
        )
        heads = zip(q.chunk(2, 1), k.chunk(2, 1), v.chunk(2, 1), strict=True)
        mixed = torch.cat([(q @ k.T / q.shape[1] ** 0.5).softmax(1) @ v for q, k, v in heads], 1)
        attended = norm("attention.output.LayerNorm", queries + linear("attention.output.dense", mixed))
        fed = linear("output.dense", gelu(linear("intermediate.dense", attended)))
        queries = norm("output.LayerNorm", attended + fed)
    return queries


def test_the_adapter_is_equations_1_to_5_whatever_else_is_in_the_batch(model):
    adapter = model.model.adapter
    m, mu, (w2, b2, w1, b1) = adapter.projector.weight, adapter.latents.weight, adapter.mlp.parameters()
    pictures = [torch.randn(tokens, m.shape[1]) for tokens in (3, 7)]
    for x, r in zip(pictures, adapter(pictures), strict=True):
        g = x @ m.T
        sigma = relu(relu(mu @ w2.T + b2) @ w1.T + b1)
        h = attention(adapter.interaction, g, sigma)
        e = attention(adapter.decoder, mu, h)
        torch.testing.assert_close(r, e @ m, atol=1e-4, rtol=1e-4)


def test_both_attention_stacks_start_as_copies_of_bert(recipe):
    adapter, bert = recipe.build().model.adapter, recipe.bert.encoder.layer
    for stack in adapter.interaction, adapter.decoder:
        torch.testing.assert_close(stack.state_dict(), bert.state_dict(), atol=0, rtol=0)
    stores = [
        parameter.data_ptr()
        for stack in (adapter.interaction, adapter.decoder, bert)
        for parameter in stack.parameters()
    ]
    assert len(set(stores)) == len(stores)


def inputs_of(processor, *sizes):
    turn = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "Sum up."}]}]
    text = [processor.apply_chat_template(turn, add_generation_prompt=True)] * len(sizes)
    images = [Image.effect_mandelbrot(size, (-2, -1, 1, 1), 50).convert("RGB") for size in sizes]
    return processor(text=text, images=images, padding=True, padding_side="left", return_tensors="pt")


def test_the_llm_is_given_the_prompt_then_r_then_the_visual_tokens(recipe, model):
    inputs, given = inputs_of(recipe.backbone.processor, (120, 60)), {}
    model.model.language_model.register_forward_pre_hook(lambda _, a, named: given.update(named), with_kwargs=True)
    model(**inputs)
    (x,) = model.get_image_features(inputs["pixel_values"], inputs["image_grid_thw"]).pooler_output
    ids, r = inputs["input_ids"][0], model.model.adapter([x])[0]
    start, words = ids.tolist().index(model.config.query_token_id), model.get_input_embeddings()(ids)
    expected = torch.cat([words[:start], r, x, words[start + len(r) + len(x) :]])
    torch.testing.assert_close(given["inputs_embeds"][0], expected)


def test_a_saved_model_generates_in_a_batch_with_its_cache_what_a_whole_pass_gives_alone(recipe, model, tmp_path):
    recipe.export(model, tmp_path)
    loaded = transformers.AutoModelForImageTextToText.from_pretrained(tmp_path)
    processor = transformers.AutoProcessor.from_pretrained(tmp_path)
    options = {"max_new_tokens": 4, "output_logits": True, "return_dict_in_generate": True}
    options["suppress_tokens"] = processor.tokenizer.all_special_ids
    written = loaded.generate(**inputs_of(processor, (112, 56), (900, 900)), **options)
    alone, reply = inputs_of(recipe.backbone.processor, (112, 56)), written.sequences[:1, -4:-1]
    for name, more in ("input_ids", reply), ("attention_mask", 1 + 0 * reply), ("mm_token_type_ids", 0 * reply):
        alone[name] = torch.cat([alone[name], more], 1)
    torch.testing.assert_close(torch.stack(written.logits, 1)[0], model(**alone).logits[0, -4:], atol=1e-4, rtol=1e-4)
