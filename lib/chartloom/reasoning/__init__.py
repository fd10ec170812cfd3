"""Reasoning over a chart's code: prompts, traces and the matching of answers."""
