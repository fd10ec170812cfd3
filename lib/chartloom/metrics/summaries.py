"""BLEU-4 by sacrebleu, and ROUGE by Google's rouge-score. Both come with the `evaluate` extra."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from chartloom.errors import SetupError

BLEU_COUNTS = 10  # two lengths, then the matched and all n-grams of each order
ROUGES = {"rouge1": "rouge1", "rouge2": "rouge2", "rouge_l": "rougeL"}


def check_summary_scorers() -> None:
    if not (find_spec("sacrebleu") and find_spec("rouge_score")):
        raise SetupError("BLEU and ROUGE need the `evaluate` extra: pip install '.[evaluate]'")


def bleu_counts(summary: str, reference: str) -> list[int]:
    """Corpus BLEU is no mean: it is computed from the sums of these."""
    from sacrebleu.metrics.bleu import BLEU

    score = BLEU(effective_order=True).sentence_score(summary, [reference])
    return [score.sys_len, score.ref_len, *score.counts, *score.totals]


def corpus_bleu(sums: Sequence[int]) -> float:
    """From 0 to 100, with sacrebleu's defaults: case counts, 13a tokens, exponential smoothing."""
    from sacrebleu.metrics.bleu import BLEU

    return BLEU.compute_bleu(list(sums[2:6]), list(sums[6:]), sums[0], sums[1], smooth_method="exp").score


def rouge(summary: str, reference: str) -> dict[str, float]:
    """F1 from 0 to 1, on stemmed words."""
    scores = _rouge_scorer().score(reference, summary)
    return {name: float(scores[theirs].fmeasure) for name, theirs in ROUGES.items()}


@cache
def _rouge_scorer() -> Any:
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenizers import DefaultTokenizer

    return RougeScorer(list(ROUGES.values()), tokenizer=DefaultTokenizer(use_stemmer=True))
