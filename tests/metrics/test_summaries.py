import numpy as np
import pytest
import sacrebleu

from chartloom.metrics.summaries import bleu_counts, corpus_bleu, rouge


def test_summed_counts_give_sacrebleus_corpus_score_even_with_an_empty_summary():
    references = ["Sales rose to 70 in the East, and fell in the West.", "Most adults agree.", "Wind power doubled."]
    summaries = ["Sales rose to 70 in the West, and then fell.", "", "Wind power"]
    sums = np.sum([bleu_counts(*pair) for pair in zip(summaries, references, strict=True)], axis=0)
    assert 0 < corpus_bleu(sums.tolist()) == pytest.approx(sacrebleu.corpus_bleu(summaries, [references]).score)


def test_rouge_by_hand():
    scores = rouge("prices rising fast", "Fast prices rise")
    assert scores == pytest.approx({"rouge1": 1, "rouge2": 0.5, "rouge_l": 2 / 3})
