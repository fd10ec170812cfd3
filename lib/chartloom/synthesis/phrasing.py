"""The wording of questions, from data/questions.yaml."""

from __future__ import annotations

from random import Random
from string import Template

from chartloom.chart.dates import month_number, parse_date
from chartloom.synthesis.catalog import data_file


def phrased(rng: Random, kind: str, *, series: str = "", **fields: str) -> str:
    """`series` is empty where the chart has only one."""
    template = Template(rng.choice(data_file("questions")[kind]))
    return template.substitute(fields, series=f" for {series}" if series else "")


def at(label: str, *, is_series_named: bool = False) -> str:
    is_time = (label.isdigit() and len(label) == 4) or month_number(label) or parse_date(label)
    return f"{'in' if is_time else 'under' if is_series_named else 'for'} {label}"
