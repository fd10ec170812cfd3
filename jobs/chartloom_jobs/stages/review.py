"""The last step of digitize: the totals and the review page."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from chartloom.digitizing.files import ReadOptions
from chartloom.errors import SetupError
from chartloom.storage import Location
from chartloom_jobs.runner.file_items import file_of
from chartloom_jobs.runner.isolation import Isolated
from chartloom_jobs.runner.job import Counts

if TYPE_CHECKING:
    from chartloom.digitizing.originals import Original
    from chartloom.digitizing.report import Place

_SECONDS_PER_INPUT = 60  # past this, its charts are redrawn from what was stored


def review(dest: Location, options: ReadOptions, memory_gb: float) -> Counts:
    from chartloom.digitizing.report import write_report  # a rerun with nothing to do never needs it

    with closing(Isolated(_SECONDS_PER_INPUT, memory_gb)) as child:
        survey = write_report(dest, lambda places: child.call(_originals, places, options))
    return {"files": dict(survey.files.most_common()), "charts": dict(survey.charts.most_common())}


def _originals(places: Sequence[Place], options: ReadOptions) -> list[Original | None]:
    from chartloom.digitizing.originals import originals

    try:
        return originals(file_of(places[0].input).read_bytes(), places, options)
    except (OSError, SetupError):  # the rows of an earlier source may outlive the access to it
        return [None] * len(places)
