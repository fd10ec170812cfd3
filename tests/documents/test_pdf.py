import io
import math

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from chartloom.documents.limits import Limits
from chartloom.documents.pdf import open_pdf
from chartloom.errors import InputError
from chartloom.scene import Box, Line, Polygon, Rect, Text
from raw_pdf import page_of, raw_pdf

BAR = "0 0 5 5 re f "
CLIP = "50 50 200 200 re W n "
CIRCLE = "4 0 m 4 2.2 2.2 4 0 4 c -2.2 4 -4 2.2 -4 0 c -4 -2.2 -2.2 -4 0 -4 c 2.2 -4 4 -2.2 4 0 c f"


def shapes(content, **parts):
    return page_of(content, **parts).scene.shapes


def words(content):
    return [text.content for text in page_of(BAR + content).scene.texts]


def scene_of(figure):
    saved = io.BytesIO()
    figure.savefig(saved, format="pdf")
    return open_pdf(saved.getvalue(), Limits()).page(0).scene


@pytest.mark.parametrize(
    "drawing",
    [
        "10 20 30 40 re f",
        "40 60 -30 -40 re f",
        "10 20 m 10 60 l 40 60 l 40 20 l f",
        "10 20 m 25 20 l 40 20 l 40 60 l 10 60 l 10 20 l S",
        "10 20 m 40 20 l 40 60 l f 10 20 m 40 60 l 10 60 l f",
        "0 1 -1 0 0 0 cm 20 -40 40 30 re f",
    ],
)
def test_an_upright_rectangle_is_a_rect_however_it_was_drawn(drawing):
    (shape,) = shapes(drawing)
    assert isinstance(shape, Rect)
    assert shape.box == pytest.approx((10, 240, 40, 280))


def test_one_path_of_many_bars_gives_each_bar_even_one_of_no_height():
    assert [shape.box.height for shape in shapes("10 0 5 20 re 20 0 5 0 re 30 0 5 7 re f")] == [20, 0, 7]


def test_a_fill_and_then_a_stroke_of_one_outline_are_one_shape():
    (shape,) = shapes("1 0 0 rg 0 0 1 RG 2 w 10 20 30 40 re f 10 20 m 40 20 l 40 60 l 10 60 l h S")
    assert (shape.paint.fill, shape.paint.stroke, shape.paint.width) == ((255, 0, 0), (0, 0, 255), 2)


def test_an_inner_outline_is_a_hole_only_where_the_fill_rule_says_so():
    (frame,) = shapes("10 10 100 100 re 20 20 50 50 re f*")
    assert len(frame.holes) == 1
    assert len(shapes("10 10 100 100 re 20 20 50 50 re f")) == 2


def test_a_curve_is_flattened_and_keeps_the_points_that_were_placed():
    (line,) = shapes("0 100 m 0 200 100 200 100 100 c 150 150 l S")
    assert line.points[list(line.anchors)].tolist() == [[0, 200], [100, 200], [150, 150]]
    assert line.box.top == pytest.approx(125)


def test_segments_that_meet_are_one_line_but_two_axes_stay_apart():
    (line,) = shapes("0 0 m 10 10 l S 10 10 m 20 10 l S 20 10 m 30 5 l S")
    assert len(line.points) == 4
    assert len(shapes("10 100 m 10 10 l S 10 10 m 100 10 l S")) == 2


def test_a_form_takes_the_transform_and_paint_of_its_user():
    (line,) = shapes("0 1 0 RG /Half gs [2 1] 0 d 2 0 0 2 100 100 cm /Form Do", form="0 0 m 10 20 l S")
    assert line.points.tolist() == [[100, 200], [120, 160]]
    assert (line.paint.stroke, line.paint.width, line.paint.dashes) == ((0, 255, 0), 2, (4, 2))
    assert line.paint.opacity == pytest.approx(0.5, abs=0.01)


def test_a_bar_is_cut_at_the_clip():
    assert shapes(CLIP + "60 -500 20 600 re f")[0].box == (60, 200, 80, 250)


def test_a_line_that_leaves_the_clip_is_cut_and_its_cut_ends_are_not_anchors():
    rising, falling = shapes(CLIP + "100 150 m 120 350 l 140 150 l S")
    assert (rising.points.tolist(), rising.anchors) == ([[100, 150], [110, 50]], (0,))
    assert (falling.points.tolist(), falling.anchors) == ([[130, 50], [140, 150]], (1,))


def test_an_area_is_cut_at_the_clip():
    (area,) = shapes(CLIP + "100 0 m 100 100 l 150 200 l 200 100 l 200 0 l f")
    assert area.box == (100, 100, 200, 250)
    assert len(area.anchors) == 3


def test_a_marker_on_the_edge_is_kept_or_dropped_whole_by_its_centre():
    (marker,) = shapes(CLIP + "q 1 0 0 1 50 99 cm /Form Do Q 1 0 0 1 47 150 cm /Form Do", form=CIRCLE)
    assert isinstance(marker, Polygon)
    assert marker.box == pytest.approx((46, 197, 54, 205))


@pytest.mark.parametrize(
    "hidden",
    [
        "/Clear gs 9 9 9 9 re B",
        CLIP + "300 9 9 9 re f",
        "BT /F 9 Tf 3 Tr 9 9 Td (OCR layer) Tj ET",
        CLIP + "BT /F 9 Tf 9 9 Td (clipped) Tj ET",
        "BT /F 9 Tf 900 9 Td (off the page) Tj ET",
    ],
)
def test_what_cannot_be_seen_is_dropped(hidden):
    assert len(page_of(BAR + hidden).scene.elements) == 1


def test_painting_order_is_kept():
    elements = page_of(BAR + "BT /F 9 Tf 9 9 Td (a) Tj ET 0 0 m 9 9 l S").scene.elements
    assert list(map(type, elements)) == [Rect, Text, Line]


def test_a_page_of_ruled_prose_has_an_empty_scene():
    assert page_of("10 280 m 390 280 l S BT /F 9 Tf 9 9 Td (Prose) Tj ET").scene.elements == ()


@pytest.mark.parametrize(
    ("upright", "is_read"),
    [
        ("200 100 m 200 150 l S 200 150 m 200 200 l S", False),  # between a table's columns
        ("200 100 m 200 96 l S", True),  # a tick mark
        ("200 100 m 200 160 l S 220 100 m 220 160 l S 200 160 m 220 160 l S", True),  # a bar, side by side
    ],
)
def test_a_ruled_table_is_passed_over_and_a_chart_of_rules_is_not(upright, is_read):
    frame = "10 100 m 390 100 l S 10 200 m 390 200 l S 10 100 m 10 200 l S BT /F 9 Tf 20 120 Td (12) Tj ET"
    assert bool(page_of(f"{frame} {upright}").scene.elements) == is_read


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_scene_and_pixels_agree_on_a_turned_and_cropped_page(rotation):
    page = page_of(
        "1 0 0 rg 100 60 40 20 re f 1 g BT /F 9 Tf 200 200 Td (Up) Tj ET",
        page=f"/Rotate {rotation} /CropBox [20 30 380 290]",
    )
    rows, columns = np.nonzero((page.render(page.scene.box, 1) == (255, 0, 0)).all(axis=2))
    (bar,), (text,) = page.scene.shapes, page.scene.texts
    assert bar.box == (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    assert (page.render(bar.box, 2) == (255, 0, 0)).all()
    assert (text.angle + rotation) % 360 == 0


def test_text_has_its_true_size_and_the_box_of_its_ink():
    page = page_of(BAR + "2 0 0 2 0 0 cm BT /F 1 Tf 12 0 0 12 30 40 Tm (Light) Tj ET")
    (text,) = page.scene.texts
    rows, columns = np.nonzero(page.render(Box(0, 0, 400, 280), 1)[..., 0] < 200)
    assert text.size == 24
    assert text.box == pytest.approx((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), abs=1)


@pytest.mark.parametrize(
    ("operators", "runs"),
    [
        ("(Two  words) Tj", ["Two words"]),
        ("[(Kerned) -330 (words) -1500 (apart)] TJ", ["Kerned words", "apart"]),
        ("(Drawn) Tj 32 0 Td (apart) Tj", ["Drawn apart"]),
        ("(2019) Tj 25 0 Td (2020) Tj", ["2019", "2020"]),
        ("(Jan 19) Tj 33 0 Td (Jul 19) Tj", ["Jan 19", "Jul 19"]),
        ("[(10) -400 (20)] TJ", ["10", "20"]),
        ("[(1) -200 (200)] TJ", ["1 200"]),
        ("(Mar) Tj 20.8 0 Td (Apr) Tj 18.3 0 Td (May) Tj", ["Mar", "Apr", "May"]),
        ("(1) Tj 5.56 0 Td (9) Tj 5.56 0 Td (8) Tj 5.56 0 Td (4) Tj", ["1984"]),
        ("(CO) Tj /F 7 Tf 15 -2 Td (2) Tj", ["CO2"]),
        ("(10) Tj /F 7 Tf 11.2 4 Td (-3) Tj", ["10⁻³"]),
        ("(\\256ve) Tj", ["five"]),
    ],
)
def test_text_is_gathered_into_the_runs_that_a_reader_sees(operators, runs):
    assert words(f"BT /F 10 Tf 50 50 Td {operators} ET") == runs


def test_a_minus_stamped_as_a_form_joins_its_number():
    scene = page_of(
        BAR + "q 1 0 0 1 50 50 cm /Form Do Q BT /F 10 Tf 58 50 Td (20) Tj ET", form="1 2.7 6 0.8 re f"
    ).scene
    assert ([text.content for text in scene.texts], len(scene.shapes)) == (["−20"], 1)


@pytest.mark.parametrize("font_type", [3, 42])
def test_a_plotted_chart_keeps_its_signs_powers_and_angles(font_type):
    with rc_context({"pdf.fonttype": font_type}):
        figure = Figure(layout="tight")
        axes = figure.subplots()
        axes.semilogy([-20, 20], [1e-3, 1e4])
        axes.set_ylabel("Net flow")
        axes.tick_params("x", rotation=45)
        angles = {text.content: text.angle for text in scene_of(figure).texts}
    assert (angles["−10"], angles["10⁻³"], angles["10⁴"], angles["Net flow"]) == (45, 0, 0, 90)


def test_each_hatched_bar_is_nearest_to_its_own_legend_swatch():
    hatches = ["//", "\\\\", "xx", "..", "--", "||"]
    figure = Figure()
    axes = figure.subplots()
    for index, hatch in enumerate(hatches):
        axes.bar(index, 1 + index, hatch=hatch, facecolor="gold", label=str(index))
    axes.legend()
    paints = [shape.paint for shape in scene_of(figure).shapes if shape.paint.texture]
    assert {paint.fill for paint in paints} == {(255, 215, 0)}
    distances = [[math.dist(bar.texture, swatch.texture) for swatch in paints[6:]] for bar in paints[:6]]
    assert ((np.array(distances) < 0.3) == np.eye(6)).all()


@pytest.mark.parametrize("drawing", ["/Pattern cs /Blues scn 10 50 30 200 re B", "10 50 30 200 re W n /Blues sh"])
def test_a_gradient_bar_has_its_middle_colour_and_a_white_one_stays_white(drawing):
    white, bar = shapes("1 g 1 0 0 RG 12 60 4 4 re B " + drawing)
    assert white.paint.fill == (255, 255, 255)
    assert (bar.box, bar.paint.fill) == ((10, 50, 40, 250), pytest.approx((0, 0, 204), abs=6))


def test_tiles_of_one_picture_are_one_bitmap_even_inside_a_form():
    tiles = "".join(f"q 40 0 0 20 {x} {y} cm /Image Do Q " for x in (0, 40) for y in (0, 20, 40))
    page = page_of("q 1 0 0 1 100 100 cm /Form Do Q 0 0 5 10 re W n 10 0 0 5 0 0 cm /Image Do", form=tiles)
    assert page.bitmaps == [((100, 140, 180, 200), 0.5), ((0, 295, 5, 300), 2)]


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(Limits(pages=0), "1 pages"), (Limits(paths_per_page=2), "more than 2 paths"), (Limits(pixels=199), "20 × 10")],
)
def test_a_file_past_a_limit_is_refused(limits, cause):
    with pytest.raises(InputError, match=cause):
        open_pdf(raw_pdf("/Form Do /Form Do /Image Do", form=BAR * 2), limits).page(0)


def test_a_truncated_file_says_so():
    with pytest.raises(InputError, match="truncated"):
        open_pdf(raw_pdf(BAR)[:100], Limits())


def test_an_encrypted_file_says_how_to_open_it():
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /Root"
    locked = raw_pdf(BAR).replace(b"/Root", lock.encode())
    with pytest.raises(InputError, match="encrypted; pass --password-env NAME"):
        open_pdf(locked, Limits())
    with pytest.raises(InputError, match="password given does not open it"):
        open_pdf(locked, Limits(), "wrong")
