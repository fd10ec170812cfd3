"""The small networks, and when the large recogniser is asked instead."""

from io import BytesIO
from itertools import groupby, product

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

import chartloom
from chartloom.reading.ocr import large_recognizer
from chartloom.reading.ocr.ctc import chance_of
from chartloom.reading.ocr.recognizer import recognise
from chartloom.reading.ocr.texts import find_text


def printed(text, size=16, ink="black", paper="white", margin=4):
    font = ImageFont.truetype(str(findfont("STIXGeneral")), size)  # a typeface that the networks were not trained on
    left, top, right, bottom = font.getbbox(text)
    picture = Image.new("RGB", (right - left + 2 * margin, bottom - top + 2 * margin), paper)
    ImageDraw.Draw(picture).text((margin - left, margin - top), text, ink, font)
    return picture


@pytest.fixture
def asked(monkeypatch):
    """The crops that went to the large recogniser."""
    crops, read_line = [], large_recognizer.read_line
    monkeypatch.setattr(large_recognizer, "read_line", lambda crop: crops.append(crop) or read_line(crop))
    return crops


@pytest.mark.parametrize("classes", [(), (1,), (1, 1), (2, 1), (1, 2, 2)])
def test_the_chance_of_a_line_is_that_of_all_the_ways_to_spell_it(classes):
    chances = np.random.default_rng(0).dirichlet(np.ones(3), 5)
    ways = [way for way in product(range(3), repeat=5) if tuple(each for each, _ in groupby(way) if each) == classes]
    assert chance_of(np.array(classes, int), chances) == pytest.approx(sum(chances[range(5), w].prod() for w in ways))


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("white", "#24508f"), ("#777", "#eee")])
def test_plain_print_needs_only_the_small_recogniser(asked, ink, paper):
    texts = ["45.2%", "452%", "12,500", "-3.75", "2019", "1 200", "share"]
    assert [read.text for read in recognise([np.asarray(printed(text, 18, ink, paper)) for text in texts])] == texts
    assert not asked


@pytest.mark.parametrize("text", ["Zürich", "São Paulo", "Côte", "España"])
def test_letters_that_the_small_recogniser_does_not_know_go_to_the_large_one(asked, text):
    assert recognise([np.asarray(printed(text, 18))])[0].text == text
    assert len(asked) == 1


def test_text_at_the_wrong_angle_reads_as_nothing_at_no_cost(asked):
    crops = [np.asarray(printed("Revenue 2024").rotate(angle, expand=True)) for angle in (90, 180, 270)]
    assert [read.text for read in recognise(crops, least_upright=0.1)] == ["", "", ""]
    assert not asked


@pytest.mark.parametrize("angle", [0, 30, -45, 90])
def test_a_line_is_found_whole_with_its_angle(angle):
    line = printed("Annual rainfall", 20, margin=40).rotate(angle, Image.BICUBIC, expand=True, fillcolor="white")
    [word] = find_text(np.asarray(line))
    assert (word.text.content, word.text.angle) == ("Annual rainfall", pytest.approx(angle, abs=4))


@pytest.mark.parametrize("text", ["25–34", "North – South", "−400"])
def test_a_dash_stays_with_its_label(text):
    [word] = find_text(np.asarray(printed(text, 18, margin=40)))
    assert word.text.content.replace("–", "-").replace("−", "-") == text.replace("–", "-").replace("−", "-")


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_picture_is_read_whichever_way_up(tmp_path, expect, angle):
    wanted, figure = {"Apples": 12, "Pears": 31, "Cherries": 22, "Figs": 17}, Figure(figsize=(6, 4))
    figure.subplots().bar(list(wanted), wanted.values())
    figure.savefig(drawn := BytesIO(), dpi=120)
    Image.open(drawn).rotate(angle, expand=True).save(tmp_path / "turned.png")
    [found] = chartloom.read(tmp_path / "turned.png")
    expect(found, {"": wanted})
