import re
from collections import Counter
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from chartloom.errors import SetupError
from chartloom.rendering.fonts import has_font
from chartloom.rendering.historical.lettering import HANDS
from chartloom.scene import Rect
from chartloom.scene.simvec import parse_simvec
from chartloom.synthesis.simvec import simvec_samples
from chartloom.synthesis.simvec.charts import SimVecSampler
from chartloom.synthesis.simvec.tokens import token_counter
from rendered_charts import renderer
from small_models import TEXT, model_folder

_NUMBER = r"(-?[\d,]*\.?\d+)"
FORMULA = re.compile(rf"value is (?:{_NUMBER} \+ )?(\d+) / (\d+) × {_NUMBER} ≈ {_NUMBER}")


@cache
def made():
    return simvec_samples(
        range(60), renderer(), SimVecSampler(3, historical=0.3), [hand for hand in HANDS if has_font(hand.family)]
    )


def rows():
    return [one.samples[0] for one in made()]


def test_bars_lines_and_areas_take_turns_and_few_are_rejected():
    assert Counter(row["category"] for row in rows()) == {"bar": 20, "line": 20, "area": 20}
    assert sum(len(one.rejected) for one in made()) <= 3


def test_the_steps_quote_the_simvec_and_their_arithmetic_gives_the_answer():
    for row in rows():
        for question in row["questions"]:
            steps = question["steps"]
            quoted = re.findall(r"\[\d+, \d+, \d+, \d+]|\(\d+, \d+\)", steps)
            assert quoted and all(numbers in row["simvec"] for numbers in quoted)
            for axis, place in re.findall(r"at ([xy]) = (\d+)", steps):
                assert re.search(rf"line \[\({place}, " if axis == "x" else rf"line \[\(\d+, {place}\)", row["simvec"])
            base, length, units, span, shown = (
                float((n or "0").replace(",", "")) for n in FORMULA.search(steps).groups()
            )
            assert base + length / units * span == pytest.approx(shown, abs=span / 500)
            assert shown == pytest.approx(float(question["answer"]), abs=span / 60)


def test_answers_are_those_of_the_table():
    for row in rows():
        names = {cell["series"] for cell in row["table"]}
        for question in row["questions"]:
            text = question["question"]
            name = max((name for name in names if f"for {name}" in text), key=len) if len(names) > 1 else min(names)
            values = {cell["x"]: cell["y"] for cell in row["table"] if cell["series"] == name}
            if question["kind"] == "value":
                label = max((label for label in values if text[:-1].endswith(f" {label}")), key=len)
                assert question["value"] == values[label]
                assert f'"{label}"' in row["simvec"]
            else:
                assert question["value"] == (max if question["kind"] == "maximum" else min)(values.values())


def test_each_training_setting_adds_to_the_one_before():
    row = rows()[0]
    question = row["questions"][0]
    assert question["answer_only"] == question["answer"]
    assert question["with_steps"] == f"{question['steps']}\nAnswer: {question['answer']}"
    assert question["simvec_and_steps"] == f"{row['simvec']}\n{question['with_steps']}"


def test_a_historical_picture_has_its_bars_and_words_where_the_simvec_says():
    old = [row for row in rows() if row["style"] == "historical" and row["category"] == "bar"]
    assert len(old) >= 3
    for row in old:
        pixels = np.asarray(Image.open(BytesIO(row["image"]["bytes"]))).astype(int)
        red, _, blue = np.median(pixels[:8], axis=(0, 1))
        assert red - blue > 25  # yellowed
        scene = parse_simvec(row["simvec"])
        for bar in (
            shape for shape in scene.shapes if isinstance(shape, Rect) and min(shape.box.width, shape.box.height) > 12
        ):
            left, top, right, bottom = map(round, bar.box)
            inside = pixels[top + 4 : bottom - 3, left + 4 : right - 3]
            assert abs(np.median(inside, axis=(0, 1)) - bar.paint.fill).max() < 40
            brightness = pixels[top - 4 : top + 5, left + 2 : right - 1].sum(axis=2).mean(axis=1)
            assert abs(brightness.argmin() - 4) <= 2  # the pen's outline
        for text in scene.texts:
            left, top, right, bottom = map(round, text.box)
            assert pixels[top:bottom, left:right].mean(axis=2).min() < 140


def test_a_real_tokenizer_finds_the_simvec_far_shorter_than_the_svg():
    count = token_counter(model_folder(TEXT))
    assert count([row["simvec"] for row in rows()]) < 0.5 * count([row["svg"] for row in rows()])


def test_a_tokenizer_that_cannot_be_loaded_is_an_error(tmp_path):
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(SetupError, match="cannot be loaded"):
        token_counter(str(tmp_path))
