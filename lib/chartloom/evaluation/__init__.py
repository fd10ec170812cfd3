"""Benchmarks as cases, a model's attempts at them, and the figures and comparisons that follow."""
