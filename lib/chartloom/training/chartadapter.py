"""ChartAdapter: align the projector with BERT's space, train the adapter, then train it with the LLM."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from chartloom.engines.chat import loading
from chartloom.engines.weights import fetched
from chartloom.errors import SetupError
from chartloom.models.assembly import assemble_chartadapter
from chartloom.models.chartadapter.processor import QUERY_TOKEN, ChartAdapterProcessor
from chartloom.summarizing import summary_prompt
from chartloom.training.chartadapter_settings import ALIGN, ChartAdapterSettings
from chartloom.training.recipe import Example, Loss, Mean, Row, Step
from chartloom.training.settings import Stage
from chartloom.training.supervised import Supervised, text_in
from chartloom.training.tiny import tiny_tokenizer
from chartloom.training.world import World

_TINY_BERT = "tiny/bert"
_TINY_BERT_SHAPE = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
_hf: Any = transformers


def contrastive_loss(charts: Tensor, texts: Tensor, temperature: float, world: World) -> Loss:
    """Symmetric InfoNCE, summed over this worker's pairs. All other pairs of the step, on any worker, are negatives."""
    with torch.autocast(charts.device.type, enabled=False):  # the temperature would magnify bfloat16's rounding
        charts, texts = normalize(charts.float()), normalize(texts.float())
        to_texts, to_charts = charts @ world.concatenate(texts).T, texts @ world.concatenate(charts).T
    own = torch.arange(len(charts), device=charts.device) + world.rank * len(charts)
    first, second = (cross_entropy(scores / temperature, own, reduction="sum") for scores in (to_texts, to_charts))
    return Loss((first + second) / 2, {"matched": Mean(int((to_texts.argmax(1) == own).sum()), len(own))})


class ChartAdapterRecipe(Supervised[ChartAdapterSettings]):
    def __init__(self, settings: ChartAdapterSettings) -> None:
        super().__init__(settings)
        given = self.backbone.processor
        if type(given) is not transformers.Qwen2VLProcessor:
            raise SetupError(f"{settings.model}: ChartAdapter starts from a stock Qwen2-VL model, and this is none")
        given.tokenizer.add_tokens([QUERY_TOKEN], special_tokens=True)
        parts = given.image_processor, given.tokenizer, given.video_processor, str(given.chat_template)
        self.backbone.processor = ChartAdapterProcessor(*parts, queries=settings.queries)
        with loading(settings.bert):  # it is no part of the model, so it is neither sharded nor saved
            self.bert, self._bert_tokenizer = _bert(settings.bert)

    def columns(self, stage: Stage) -> Sequence[str]:
        return ["image", "summary"]

    def exchanges(self, row: Row) -> Sequence[tuple[str, str]]:
        return [(summary_prompt(), text_in(row, "summary"))]

    def examples(self, row: Row, stage: Stage) -> Sequence[Example[Any]]:
        (example,) = super().examples(row, stage)
        # One length for all, or the negatives would be only the summaries that are about as long.
        return [Example((example.content[0], text_in(row, "summary")), 1, 1) if stage.name == ALIGN else example]

    def build(self) -> nn.Module:
        backbone, tokenizer = self.backbone.load(), self.backbone.tokenizer
        if len(tokenizer) > backbone.config.get_text_config().vocab_size:
            backbone.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        query_token = tokenizer.convert_tokens_to_ids(QUERY_TOKEN)
        return assemble_chartadapter(backbone, self.bert, queries=self.settings.queries, query_token_id=query_token)

    def loss(self, model: Any, batch: Sequence[Any], step: Step) -> Loss:
        if step.stage.name != ALIGN:
            self.bert.cpu()
            return super().loss(model, batch, step)
        seen = self.backbone.inputs(model, [(prompt, ()) for prompt, _ in batch], step)["mm_encoder_outputs"]["image"]
        # The projector is linear, so the mean of g is the projection of the mean.
        charts = model.model.adapter.projector(torch.stack([tokens.mean(0) for tokens in seen.pooler_output]))
        texts = self._embedded([summary for _, summary in batch], step.world.device)
        return contrastive_loss(charts, texts, self.settings.temperature, step.world)

    @torch.no_grad()
    def _embedded(self, summaries: list[str], device: torch.device) -> Tensor:
        """The mean of BERT's last layer."""
        limits = {"padding": True, "truncation": True, "max_length": self.bert.config.max_position_embeddings}
        inputs = self._bert_tokenizer(summaries, return_tensors="pt", **limits).to(device)
        mask = inputs["attention_mask"][..., None]
        means: Tensor = (self.bert.to(device)(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)
        return means


def _bert(name: str) -> tuple[Any, Any]:
    if name == _TINY_BERT:
        tokenizer = tiny_tokenizer()
        torch.manual_seed(0)
        return _hf.BertModel(_hf.BertConfig(vocab_size=len(tokenizer), **_TINY_BERT_SHAPE)).eval(), tokenizer
    if (kind := _hf.AutoConfig.from_pretrained(source := fetched(name)).model_type) != "bert":
        raise SetupError(f"{name}: `bert` must name a BERT, and this is a `{kind}`")
    return _hf.BertModel.from_pretrained(source), _hf.AutoTokenizer.from_pretrained(source)
