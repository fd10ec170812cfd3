import io

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal

from chartloom.documents.limits import Limits
from chartloom.documents.pdf import open_pdf
from chartloom.documents.svg import open_svg
from chartloom.reading.outlines import letter_outlines
from chartloom.scene import Scene


def signed_bars(axes):
    axes.bar(["North America", "EU-27", "Q1", "Italy"], [-1.5, 2.25, 3, 11.5], color="black", label="Oil & gas, 2019")
    axes.set(ylabel="Growth (%)", title="Two lines\nof title", yticks=[-2.5, 0, 2.5, 10])
    axes.tick_params("x", rotation=45)
    axes.legend()


def black_markers(axes):
    random = np.random.default_rng(0)
    for marker, name in zip("o*PXs", ["Control", "low dose", "A", "B2", "Illinois"], strict=True):
        axes.scatter(random.random(40) * 9, 10 ** random.uniform(-4, 4, 40), marker=marker, c="k", label=name, lw=0)
    axes.set(yscale="log", xlabel="Area (m$^2$)")
    axes.legend()


def crowded_digits(axes):
    axes.bar_label(axes.bar([str(n) for n in range(5, 13)], np.arange(8) + 0.5), fmt="%.1f%%", size=6)
    axes.set_yticks(range(10))
    axes.tick_params("x", rotation=90)
    axes.figure.set_figheight(2.2)


def scene_of(draw, fonts):
    figure, saved = Figure(layout="tight"), io.BytesIO()
    draw(figure.subplots())
    with rc_context({"svg.fonttype": fonts}):
        figure.savefig(saved, format="svg")
    return open_svg(saved.getvalue(), Limits()).scene


@pytest.mark.parametrize("draw", [signed_bars, black_markers, crowded_digits])
def test_outlines_read_as_the_text_that_they_were_made_from(draw):
    real, lettered = scene_of(draw, "none"), letter_outlines(scene_of(draw, "path"))
    assert [(text.content, text.angle) for text in lettered.texts] == [(t.content, t.angle) for t in real.texts]
    assert [text.size for text in lettered.texts] == pytest.approx([text.size for text in real.texts], rel=0.12)
    assert len(lettered.shapes) == len(real.shapes)


def test_a_pdf_with_each_label_as_one_compound_path_is_read():
    figure, saved = Figure(layout="tight"), io.BytesIO()
    with rc_context({"path.effects": [Normal()]}):
        signed_bars(figure.subplots())
        figure.savefig(saved, format="pdf")
    scene = open_pdf(saved.getvalue(), Limits()).page(0).scene
    assert scene.texts == []
    assert [t.content for t in letter_outlines(scene).texts] == [t.content for t in scene_of(signed_bars, "none").texts]


def test_real_text_is_kept_beside_outlined_text():
    outlined, (real, *_) = scene_of(signed_bars, "path"), scene_of(black_markers, "none").texts
    texts = letter_outlines(Scene(outlined.box, (real, *outlined.elements))).texts
    assert texts[0] is real
    assert "Growth (%)" in [text.content for text in texts]


def test_a_scene_of_markers_comes_back_as_it_is():
    def markers(axes):
        black_markers(axes)
        for index, marker in enumerate(["$\\clubsuit$", "$\\heartsuit$", "$\\alpha$"]):
            axes.scatter(range(6), [10**index] * 6, marker=marker, c="k", lw=0)

    scene = scene_of(markers, "none")
    assert letter_outlines(scene) is scene
