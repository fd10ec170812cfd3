import numpy as np
import pytest

from chartloom.scene import Box, Line, Paint, Rect, Scene, Text
from chartloom.scene.render import render

FRAME = Box(100, 200, 150, 240)


def ink(*elements):
    return 1 - render(Scene(FRAME, elements), 2)[..., 1] / 255


def test_the_picture_covers_the_scene_box_and_later_shapes_lie_on_top():
    red, blue = Rect(FRAME, Paint(fill=(255, 0, 0))), Rect(Box(125, 0, 999, 999), Paint(fill=(0, 0, 255), opacity=0.5))
    pixels = render(Scene(FRAME, (red, blue)), 2)
    assert pixels.shape == (80, 100, 3)
    assert pixels[40, 10].tolist() == [255, 0, 0]
    assert pixels[40, 90].tolist() == pytest.approx([128, 0, 128], abs=1)


def test_an_edge_between_pixels_covers_part_of_one():
    assert ink(Rect(Box(110, 210, 120.25, 220), Paint(fill=(0, 0, 0))))[30, 39:42] == pytest.approx(
        [1, 0.5, 0], abs=0.26
    )


def test_a_dashed_line_has_gaps():
    line = Line(np.array([(100.0, 220), (150, 220)]), Paint(stroke=(0, 0, 0), width=1, dashes=(10, 10)))
    assert ink(line)[40, 10::20].round().tolist() == [1, 0, 1, 0, 1]


def test_turned_text_fills_its_box_and_reads_upwards():
    drawn = ink(Text("M....", Box(110, 205, 118, 235), 10, angle=90))
    rows, columns = np.nonzero(drawn)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (20, 10, 35, 69)
    assert drawn[40:].sum() > 2 * drawn[:40].sum()


def test_a_white_bar_with_a_hatch_still_shows():
    hatch = (0.7, 0, 1, -1, 0, -0.17, -0.17, -0.17)
    assert 0.05 < ink(Rect(FRAME, Paint(fill=(255, 255, 255), texture=hatch))).mean() < 0.3
