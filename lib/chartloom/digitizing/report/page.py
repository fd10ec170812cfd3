"""Writes the page. It is one file that loads nothing, and every text from a document is escaped."""

from __future__ import annotations

import base64
import os
from hashlib import sha256
from importlib.resources import files

import jinja2
from markupsafe import Markup

from chartloom.digitizing.report.cards import Card, sampled_charts
from chartloom.digitizing.report.pictures import Originals, pictures_of
from chartloom.digitizing.report.survey import Survey, survey_run
from chartloom.storage import Location, locate
from chartloom.storage.run_folder import REPORT

SAMPLE_SIZE = 150
CHART_STATUSES = ("unreadable", "unverified", "verified")  # the least sure first


def write_report(
    dest: str | os.PathLike[str] | Location, originals: Originals | None = None, sample_size: int = SAMPLE_SIZE
) -> Survey:
    """Writes `dest/report.html` from the tables in `dest`, and returns the totals that it shows.

    `originals` is called once for each input that holds a sampled chart. Without it, charts are redrawn from SimVec.
    """
    run = locate(dest)
    survey = survey_run(run, sample_size)
    sampled = list(sampled_charts(run, survey.sample))
    sampled.sort(key=lambda entry: (entry[0]["confidence"], CHART_STATUSES.index(entry[0]["status"])))
    pictures = pictures_of([chart for chart, _ in sampled], originals)
    cards = [Card(chart, points, pictures.get(chart["chart_id"])) for chart, points in sampled]

    assets = files(__package__)
    script, style = ((assets / name).read_text("utf-8") for name in ("page.js", "page.css"))
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["thousands"] = "{:,}".format
    page = environment.from_string((assets / "page.html").read_text("utf-8")).render(
        run=str(run),
        survey=survey,
        cards=cards,
        statuses=CHART_STATUSES,
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
    (run / REPORT).write_bytes(page.encode())
    return survey
