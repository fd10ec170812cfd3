import base64
import gzip
import io
import math

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from chartloom.documents.limits import Limits
from chartloom.documents.pdf import open_pdf
from chartloom.documents.svg import open_svg
from chartloom.errors import InputError
from chartloom.scene import Box, Rect

SIZE = 'width="400" height="300"'
SQUARE = '<rect width="10" height="10"/>'
RED, BLUE = (255, 0, 0), (0, 0, 255)


def svg(body, size=SIZE):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>'.encode()


def scene(body, size=SIZE):
    return open_svg(svg(body, size), Limits()).scene


@pytest.mark.parametrize(
    "body",
    [
        '<rect x="10" y="20" width="30" height="40" rx="2"/>',
        '<rect x="2.5%" y="15pt" width="30px" height="2.5em"/>',
        '<path d="m10,20h30v40h-30z"/>',
        '<path d="M10 20 40 20 4e1 60 10 60"/>',
        '<path d="M12 20H38a2 2 0 012 2V60H10V22A2 2 0 0 1 12 20Z"/>',
        '<polygon points="10,20 40,20 40,60 10,60"/>',
        f'<g transform="translate(10 20) scale(3,4)">{SQUARE}</g>',
        '<rect width="40" height="30" style="transform: translate(40px, 20px) rotate(90deg)"/>',
        '<defs><rect id="a" width="30" height="40"/></defs><use href="#a" x="10" y="20"/>',
        f'<symbol id="a" viewBox="0 0 10 10" preserveAspectRatio="none">{SQUARE}</symbol>'
        '<use href="#a" x="10" y="20" width="30" height="40"/>',
        '<svg x="10" y="20" width="30" height="40" viewBox="0 0 3 4"><rect width="3" height="50"/></svg>',
        '<clipPath id="c"><rect width="99" height="60"/></clipPath>'
        '<rect clip-path="url(#c)" x="10" y="20" width="30" height="200"/>',
    ],
)
def test_an_upright_rectangle_is_a_rect_however_it_was_drawn(body):
    (shape,) = scene(body).elements
    assert isinstance(shape, Rect)
    assert shape.box == pytest.approx((10, 20, 40, 60))


@pytest.mark.parametrize(
    ("size", "width", "side"),
    [
        ('width="200" height="100" viewBox="0 0 20 10"', 200, 100),
        ('width="75pt" height="75pt" viewBox="0 0 50 50"', 100, 20),
        ('width="100%" viewBox="0 0 500 300"', 500, 10),
        ("", 14, 10),
    ],
)
def test_coordinates_are_pixels_of_the_viewport(size, width, side):
    drawn = scene(SQUARE, size)
    assert (drawn.box.width, drawn.elements[0].box.width) == pytest.approx((width, side))


def test_an_arc_follows_its_circle():
    (wedge,) = scene('<path d="M100 50A50 50 0 1 1 50 100L100 100Z"/>').elements
    assert np.hypot(*(wedge.points[:-1] - 100).T) == pytest.approx(50, abs=0.05)
    assert wedge.box == pytest.approx((50, 50, 150, 150))


def test_smooth_curves_reflect_the_last_handle():
    quadratic, cubic = scene(
        '<path fill="none" stroke="red" d="M0 99q50-80 100 0t100 0M0 99c0-40 50-40 50 0s50 40 50 0"/>'
    ).elements
    assert (quadratic.box, cubic.box) == (pytest.approx((0, 59, 200, 139)), pytest.approx((0, 69, 100, 129)))


@pytest.mark.parametrize(
    ("sheet", "attributes", "fill"),
    [
        ("", "", BLUE),
        (".bar{fill:red}", 'fill="green"', RED),
        ("g > .bar{fill:#f00} .bar{fill:green} .bar:hover{fill:green}", "", RED),
        (".bar{fill:green}", 'style="fill: rgb(100%, 0%, 0%)"', RED),
        (".bar{fill:red !important}", 'style="fill:green"', RED),
        (":root{--a:hsl(0,100%,50%)}", 'style="fill:var(--a, green)"', RED),
        ("g{color:red}", 'fill="currentColor"', RED),
        ("", 'style="fill:color-mix(in srgb, red, blue)"', (0, 0, 0)),
    ],
)
def test_styles_cascade(sheet, attributes, fill):
    body = f'<style>{sheet}</style><g fill="blue"><rect class="bar" width="9" height="9" {attributes}/></g>'
    assert scene(body).elements[0].paint.fill == fill


@pytest.mark.parametrize(
    "hiding", ['display="none"', 'opacity="0"', 'visibility="hidden"', 'fill="transparent"', 'fill="rgba(9,9,9,0)"']
)
def test_what_cannot_be_seen_is_dropped(hiding):
    assert len(scene(f'{SQUARE}<g {hiding}>{SQUARE}<text y="20">a</text></g>').elements) == 1


def test_the_slides_of_an_exported_presentation_are_laid_one_below_another():
    slides = scene("<g>" + f'<g visibility="hidden">{SQUARE}</g>' * 2 + "</g>")
    assert (slides.box.height, [element.box.top for element in slides.elements]) == (600, [0, 300])


def test_text_is_placed_by_its_anchor_and_baseline():
    start, middle, end = scene(
        '<g font-size="10" transform="translate(100,100)"><text dy=".71em">2020</text>'
        '<text text-anchor="middle" dominant-baseline="central">2020</text>'
        '<text style="text-anchor:end; font: 20px Arial" transform="rotate(-90)">2020</text></g>'
    ).texts
    assert start.box == pytest.approx((100, 100, 122, 107), abs=0.6)
    assert middle.box.center == pytest.approx((100, 100), abs=0.3)
    assert (end.angle, end.size, end.box.top) == (90, 20, pytest.approx(100, abs=1))


@pytest.mark.parametrize(
    ("spans", "runs"),
    [
        ('\n  Net <tspan fill="red">sales</tspan>\n', ["Net sales"]),
        ('<tspan x="50">One</tspan><tspan x="50" dy="1.2em">Two</tspan>', ["One", "Two"]),
        ('10<tspan font-size="70%" dy="-0.6em">−3</tspan>', ["10⁻³"]),
        ('m<tspan font-size="70%" baseline-shift="super">2</tspan>', ["m²"]),
        ('<tspan stroke="white">41<tspan x="50" dy="0">\u200b</tspan></tspan>41', ["41"]),
        ("<title>A tooltip</title>7", ["7"]),
    ],
)
def test_spans_are_gathered_into_runs(spans, runs):
    assert [text.content for text in scene(f'<text x="50" y="50">{spans}</text>').texts] == runs


def test_a_chart_gives_the_same_scene_as_svg_and_as_pdf():
    figure = Figure(layout="tight")
    axes = figure.subplots()
    axes.bar([-2, 0, 2], [1e-2, 30, 500], log=True, label="Net flow")
    axes.plot([-3, 3], [1, 9], "o--")
    axes.set_xlabel("Area (m$^2$)")
    axes.legend()
    as_svg, as_pdf = io.BytesIO(), io.BytesIO()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(as_svg, format="svg")
        figure.savefig(as_pdf, format="pdf")
    ours, theirs = open_svg(as_svg.getvalue(), Limits()).scene, open_pdf(as_pdf.getvalue(), Limits()).page(0).scene
    assert [text.content for text in ours.texts] == [text.content for text in theirs.texts]
    assert [(type(s), s.paint.color) for s in ours.shapes] == [(type(s), s.paint.color) for s in theirs.shapes]
    boxes = [np.array([element.box for element in (*one.shapes, *one.texts)]) for one in (ours, theirs)]
    assert boxes[0] * 72 / 96 == pytest.approx(boxes[1], abs=3)


def test_patterns_differ_by_their_turn_and_a_gradient_has_its_mean_colour():
    left, right, blend = scene(
        '<pattern id="a" width="8" height="8" patternTransform="rotate(45)"><path d="M4 0V8" stroke="red"/></pattern>'
        '<pattern id="b" href="#a" patternTransform="rotate(-45)"/>'
        '<linearGradient id="c"><stop stop-color="#000"/><stop style="stop-color:#0000c8"/></linearGradient>'
        + "".join(f'<rect width="9" height="9" fill="url(#{name})"/>' for name in "abc")
    ).shapes
    assert math.dist(left.paint.texture, right.paint.texture) > 1
    assert (left.paint.fill, blend.paint.fill) == ((255, 255, 255), (0, 0, 100))


def test_an_embedded_bitmap_is_listed_and_rendered_in_painting_order():
    png = io.BytesIO()
    Image.new("RGB", (200, 100), RED).save(png, "PNG")
    link = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    image = f'<image y="-25" width="100" height="100" href="{link}"/>'
    body = f'<rect width="400" height="300"/>{image}<g fill="blue">{SQUARE}</g>'
    page = open_svg(svg(body), Limits())
    assert page.bitmaps == [((0, 0, 100, 50), 2)]
    pixels = page.render(Box(0, 0, 200, 100), 2)
    assert [tuple(pixels[at, at]) for at in (5, 50, 150)] == [BLUE, RED, (0, 0, 0)]
    with pytest.raises(InputError, match="200 × 100 pixels"):
        open_svg(svg(body), Limits(pixels=100))


def test_other_files_are_never_read(tmp_path):
    (tmp_path / "words.txt").write_text("outside")
    (tmp_path / "types.dtd").write_text("not a DTD <")
    Image.new("RGB", (9, 9)).save(tmp_path / "a.png")
    doctype = f'<!DOCTYPE svg SYSTEM "{tmp_path}/types.dtd" [<!ENTITY a SYSTEM "{tmp_path}/words.txt"><!ENTITY b "b">]>'
    page = open_svg(doctype.encode() + svg(f'<text y="20">x&a;&b;</text><image href="{tmp_path}/a.png"/>'), Limits())
    assert ([text.content for text in page.scene.texts], page.bitmaps) == (["x"], [])


def test_a_compressed_svg_is_read_up_to_the_limit():
    packed = gzip.compress(svg(SQUARE + " " * 5000))
    assert len(open_svg(packed, Limits()).scene.elements) == 1
    with pytest.raises(InputError, match="larger than the limit"):
        open_svg(packed, Limits(xml_bytes=4000))


DOUBLINGS = "".join(f'<g id="g{n}"><use href="#g{n + 1}"/><use href="#g{n + 1}"/></g>' for n in range(40))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (svg(SQUARE)[:-9], "truncated"),
        (gzip.compress(svg(SQUARE))[:-20], "truncated"),
        (b"<html/>", "not an SVG"),
        (svg('<g id="a"><use href="#a"/></g>'), "uses itself"),
        (svg("<g>" * 300 + "</g>" * 300), "nests more than"),
        (svg(DOUBLINGS), "more than 1,000,000 paths"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        open_svg(data, Limits())
