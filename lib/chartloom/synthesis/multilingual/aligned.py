"""Quadruplets of scripts that exist in one language."""

from __future__ import annotations

from chartloom.errors import InputError
from chartloom.sandbox import Language
from chartloom.synthesis.multilingual.objects import DrawnFigure
from chartloom.synthesis.multilingual.pgfplots_report import figure_of
from chartloom.synthesis.multilingual.quadruplet import Quadruplet, sandbox_for
from chartloom.synthesis.multilingual.recognition import recognise, subtype_of

SUFFIXES: dict[str, Language] = {".py": "python", ".r": "r", ".tex": "latex"}


def aligned_quadruplet(script: str, language: Language) -> Quadruplet:
    """The script stays as it is, and gives the picture. Raises InputError where it fails or is not understood."""
    run = sandbox_for(language).run(script, describe=True)
    if run.failure or not run.description:
        raise InputError(run.failure or "it draws with something other than matplotlib, ggplot2 or pgfplots")
    try:
        figure = figure_of(run.description) if language == "latex" else DrawnFigure.model_validate_json(run.description)
        chart, style = recognise(figure, language)
    except (ValueError, LookupError, ArithmeticError) as error:
        raise InputError(f"its figure is not understood ({' '.join(str(error).split())[:200]})") from None
    subtype, category = subtype_of(chart, style)
    quadruplet = Quadruplet(chart, style, {"subtype": subtype, "category": category}, language)
    quadruplet.record(language, script, run, "source")
    quadruplet.complete()
    return quadruplet
