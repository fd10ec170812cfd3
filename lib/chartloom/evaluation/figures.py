"""Every figure that an evaluation can report."""

from __future__ import annotations

from dataclasses import dataclass

from chartloom.metrics.reconstruction import FARTHEST, FARTHEST_COLOR


@dataclass(frozen=True, slots=True)
class Figure:
    title: str
    worst: float = 0.0  # which a failed item gets
    best: float = 100.0

    @property
    def sign(self) -> int:
        """Times a change, it gives the gain."""
        return 1 if self.best > self.worst else -1


BLEU = "bleu4"  # the one figure that is no mean over items
# The first that a run has is its main figure.
FIGURES = {
    "accuracy": Figure("Accuracy"),
    "acc_plus": Figure("Acc+"),
    "table_f1": Figure("Table RMS-F1"),
    "execution": Figure("Execution rate"),
    "dreamsim": Figure("DreamSim similarity"),
    "judge": Figure("Judge's score", 1, 10),
    "within_5": Figure("Answers within 5%"),
    "within_10": Figure("Answers within 10%"),
    "within_20": Figure("Answers within 20%"),
    "text_hit_rate": Figure("Text hit rate"),
    "text_similarity": Figure("Text similarity"),
    "text_distance": Figure("Text centre distance", FARTHEST, 0),
    "shape_hit_rate": Figure("Shape hit rate"),
    "color_distance": Figure("Colour distance", FARTHEST_COLOR, 0),
    "position_distance": Figure("Position distance", FARTHEST, 0),
    BLEU: Figure("BLEU-4"),
    "rouge1": Figure("ROUGE-1"),
    "rouge2": Figure("ROUGE-2"),
    "rouge_l": Figure("ROUGE-L"),
}
