"""Which of a file's charts go to a model, and what becomes of its answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Literal

import numpy as np
from PIL import Image

from chartloom.chart2code import Subject, Transcript
from chartloom.digitizing.files import FileResult, ReadOptions
from chartloom.digitizing.originals import originals
from chartloom.digitizing.second_opinion import better_supported, evidence_of, noted
from chartloom.documents.file_types import promised_by
from chartloom.documents.pictures import Pixels
from chartloom.found import FoundChart

Reader = Literal["auto", "model"]

_MARGIN = 0.04  # of a chart's box, which may have missed the end of a label
_LONGER_SIDE = 1400  # pixels
_FLAT = 0.5  # the share of pixels that equal their neighbour in a drawing, and do not in a photograph
_LEAST_SIDE = 100  # pixels; a smaller picture is an icon


@dataclass(frozen=True)
class Referral:
    index: int | None  # among the file's charts; None for a picture in which none was found
    subject: Subject


def is_referred(method: str, status: str, reader: Reader) -> bool:
    """A native Office chart has no picture, and its values are stored."""
    return method != "office" and (reader == "model" or status != "verified")


def is_lone_picture(source: str, status: str, pages: int | None) -> bool:
    promised = promised_by(source.rpartition(".")[2].lower())
    return status == "done" and pages is None and promised is not None and promised.reader == "picture"


def referrals(result: FileResult, options: ReadOptions, reader: Reader) -> list[Referral] | None:
    """None where the file has nothing for a model. A picture with one chart or none is shown whole."""
    data, is_picture = result.data, is_lone_picture(result.source, result.status, result.pages)
    indices = [index for index, found in enumerate(result.charts) if is_referred(found.method, found.status, reader)]
    if is_picture and not result.charts:
        (whole,) = originals(data, [_no_chart(result)], options, _LONGER_SIDE)
        is_wanted = whole is not None and (reader == "model" or _is_drawing(whole.pixels))
        return [Referral(None, Subject(_png(whole.pixels)))] if whole and is_wanted else []
    if not indices:
        return None
    places = [_framed(result.charts[index], is_picture and len(result.charts) == 1) for index in indices]
    return [
        Referral(index, Subject(_png(original.pixels), evidence_of(result.charts[index])))
        for index, original in zip(indices, originals(data, places, options, _LONGER_SIDE), strict=True)
        if original
    ]


def with_answers(result: FileResult, answers: Sequence[tuple[Referral, Transcript]], reader: Reader) -> FileResult:
    """A file that the model's server failed on is partial, so that it can be tried again."""
    charts, notes = list(result.charts), [result.reason]
    for referral, transcript in answers:
        proposed, why = transcript.validation.chart, f"the model gave no table: {transcript.validation.reason}"
        if referral.index is None and proposed:
            charts.append(better_supported(_no_chart(result), proposed))
        elif referral.index is not None:
            found = charts[referral.index]
            charts[referral.index] = (
                better_supported(found, proposed, reader == "model") if proposed else noted(found, why)
            )
        if transcript.may_pass or (referral.index is None and not proposed):
            notes.append(why)
    status = "partial" if any(transcript.may_pass for _, transcript in answers) else result.status
    return replace(result, charts=tuple(charts), status=status, reason="; ".join(dict.fromkeys(filter(None, notes))))


def _no_chart(result: FileResult) -> FoundChart:
    return FoundChart(None, "pixels", "unreadable", 0.0, source=result.source)


def _framed(found: FoundChart, is_whole: bool) -> FoundChart:
    box = (
        None
        if is_whole or not found.bbox
        else found.bbox.grown(_MARGIN * found.bbox.width, _MARGIN * found.bbox.height)
    )
    return replace(found, bbox=box)


def _is_drawing(pixels: Pixels) -> bool:
    steps = np.abs(np.diff(pixels[::4].astype(np.int16), axis=1)).max(axis=2)
    return min(pixels.shape[:2]) >= _LEAST_SIDE and bool(_FLAT < (steps <= 2).mean() < 0.998)


def _png(pixels: Pixels) -> bytes:
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=3)
    return file.getvalue()
