import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartloom.scene import Box, Line, Paint, Polygon, Rect, Scene, Text
from chartloom.scene.render import render
from chartloom.scene.simvec import SimVecError, parse_simvec, to_simvec

seeded = settings(derandomize=True, deadline=None, max_examples=80)
FRAME = Box(100, 50, 600, 300)
colors = st.tuples(*[st.integers(0, 255)] * 3)
places = st.tuples(st.floats(0, 700), st.floats(0, 400))
boxes = st.builds(lambda one, other: Box.around([Box.at(*one), Box.at(*other)]), places, places)
paths = st.lists(places, min_size=3, max_size=8).map(np.array)
elements = st.one_of(
    st.builds(Text, st.text(st.characters(exclude_categories=())), boxes, st.just(9), colors),
    st.builds(Rect, boxes, st.builds(Paint, fill=colors)),
    st.builds(Line, paths, st.builds(Paint, stroke=colors)),
    st.builds(Polygon, paths, st.builds(Paint, fill=colors)),
)

PAPER = """{text "Title" [100, 50, 200, 30] hsl (0, 0, 18)}
{rect [100, 100, 50, 150] hsl (10, 15, 12)}
{line [(0, 0), (100, 100)] hsl (0, 0, 5)}
{polygon [(0, 0), (50, 50), (100, 0)] hsl (5, 10, 15)}"""


def test_the_examples_of_the_paper_print_as_they_parse():
    assert to_simvec(parse_simvec(PAPER)) == PAPER


def test_white_space_between_tokens_is_free():
    assert to_simvec(parse_simvec("\n" + PAPER.replace(", ", ",").replace("\n", " ") + "\n")) == PAPER


@seeded
@given(st.lists(elements, max_size=6))
def test_a_round_trip_keeps_any_text_and_rounds_the_rest(drawn):
    back = parse_simvec(to_simvec(Scene(FRAME, tuple(drawn)))).elements
    for before, after in zip(drawn, back, strict=True):
        assert type(after) is type(before)
        assert after.box == pytest.approx((np.array(before.box) - (100, 50, 100, 50)) * 2, abs=0.501)
        if isinstance(before, Text):
            assert after.content == before.content
        else:
            assert after.paint.color == pytest.approx(before.paint.color, abs=55)


@seeded
@given(st.integers(0, len(PAPER)), st.integers(0, 5), st.text('{}[](),"\\-.09 a', max_size=3))
def test_damaged_text_parses_or_names_its_line(start, length, patch):
    try:
        assert len(parse_simvec(PAPER[:start] + patch + PAPER[start + length :]).elements) == 4
    except SimVecError as error:
        assert str(error).startswith("SimVec, line ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PAPER + "\n{circle [1, 2]}", "line 5: expected text, rect, line or polygon, but found 'circle"),
        (PAPER[:-1], "line 4: expected }, but found the end"),
        ("{rect [1, 2, 3] hsl (0, 0, 0)}", r"expected \[left, top, width, height\]"),
        ("{rect [1, 2, -3, 4] hsl (0, 0, 0)}", "negative"),
        ("{rect [1, 2, 3, 4] hsl (0, 0, 50)}", "from 0 to 20"),
    ],
)
def test_an_error_says_what_was_expected(text, cause):
    with pytest.raises(SimVecError, match=cause):
        parse_simvec(text)


def test_frames_and_holes_stay_open():
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    ring = Polygon(square * 80 + 10, Paint(fill=(0, 0, 0)), holes=(square * 40 + 30,))
    frame = Rect(Box(0, 0, 100, 100), Paint(stroke=(0, 0, 0), width=1))
    pixels = render(parse_simvec(to_simvec(Scene(frame.box, (ring, frame)))), 0.1)
    assert [pixels[50, x, 0] for x in (5, 20, 50)] == [255, 0, 255]
