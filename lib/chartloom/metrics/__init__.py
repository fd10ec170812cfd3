"""Scores, as pure functions of a prediction and the truth, and the statistics over many of them."""
