from io import BytesIO

import pytest
from PIL import Image

from chartloom.errors import SetupError
from chartloom.evaluation.cases import Sheet
from chartloom.promotion.overlap import refuse_overlap
from chartloom.synthesis.dataset import image_cell
from evaluations import write_samples
from question_sets import chart_png

HELD_OUT = [Sheet("", chart_png(), "held.png", "bar", [], table_id="t1"), Sheet("", b"", "gone.png", "", [])]
OTHER = chart_png((10, 50, 40, 30))


def saved_again(png):
    Image.open(BytesIO(png)).convert("RGB").resize((400, 256), Image.Resampling.LANCZOS).save(file := BytesIO(), "JPEG")
    return file.getvalue()


def data(folder, *rows):
    return [str(write_samples(folder, [{"image": image_cell(i), "table_id": t, "split": s} for i, t, s in rows]))]


def test_a_copy_of_a_picture_or_of_its_values_is_refused(tmp_path):
    rows = (OTHER, "t2", "train"), (saved_again(chart_png()), "t3", "train"), (OTHER, "t1", "train")
    with pytest.raises(SetupError, match=r"in 2 of its rows: row 2 of .* shows the same as held\.png"):
        refuse_overlap(data(tmp_path, *rows), HELD_OUT)


def test_only_rows_that_are_trained_on_count(tmp_path):
    rows = (OTHER, "t2", "train"), (b"damaged", "t3", "train"), (chart_png(), "t1", "test")
    assert refuse_overlap(data(tmp_path, *rows), HELD_OUT) is None
