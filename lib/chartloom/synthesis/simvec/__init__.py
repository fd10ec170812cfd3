"""SimVecVis: charts with their SimVec, and questions whose worked answers do the axis arithmetic on it."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from random import Random

import pyarrow as pa
from PIL import Image

from chartloom.rendering import Drawing, Renderer
from chartloom.rendering.historical import historical_picture
from chartloom.rendering.historical.lettering import ITALIC, Hand
from chartloom.rendering.renderer import Sized
from chartloom.synthesis.dataset import TEXT, Made, Row, image_cell, picture_schema
from chartloom.synthesis.drawing import COLUMNS, draw_samples
from chartloom.synthesis.sampler import Sample
from chartloom.synthesis.simvec.charts import HISTORICAL, SimVecSampler
from chartloom.synthesis.simvec.questions import SETTINGS, worked_questions

_QUESTION = dict.fromkeys(("kind", "question", "answer", "steps", *SETTINGS), TEXT) | {"value": pa.float64()}
SAMPLES = picture_schema(
    {"simvec": TEXT, "questions": pa.list_(pa.struct(_QUESTION)), "style": TEXT, "svg": TEXT} | COLUMNS
)


def simvec_samples(
    indices: Sequence[int], renderer: Renderer, sampler: SimVecSampler, hands: Sequence[Hand] = ()
) -> list[Made]:
    def columns(sample: Sample, code: Sized, drawing: Drawing) -> Row:
        rng = Random(f"questions {sampler.seed} {sample.index}")
        row: Row = {"simvec": drawing.simvec, "questions": worked_questions(rng, sample, drawing.scene)}
        row |= {"svg": renderer.svg(code), "style": "digital"}
        if sample.theme != HISTORICAL:
            return row
        picture = historical_picture(drawing.scene, rng.choice(hands or [ITALIC]), rng.getrandbits(63))
        row["width"], row["height"] = Image.open(BytesIO(picture)).size
        return row | {"image": image_cell(picture), "style": HISTORICAL, "code": None}  # no code draws this picture

    return draw_samples(indices, renderer, sampler.sample, columns)
