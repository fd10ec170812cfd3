import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from PIL import Image, ImageFilter

import chartloom

TREES = {"Ash": 14, "Elm": 31, "Oak": 22, "Yew": 8}


def bars(axes, factor=1):
    axes.bar(list(TREES), [factor * count for count in TREES.values()])


@pytest.mark.parametrize("shared", [False, True])
def test_panels_are_split_even_where_they_share_an_axis(read_drawn, form, expect, shared):
    def draw(grid):
        for factor, axes in enumerate(grid.flat, 1):
            bars(axes, factor)
            axes.set_title(f"Plot {'ABCD'[factor - 1]} counts")

    charts = read_drawn(draw, form, size=(8, 6), nrows=2, ncols=2, sharey=shared)
    assert [found.title for found in charts] == [f"Plot {letter} counts" for letter in "ABCD"]
    for factor, found in enumerate(charts, 1):
        assert {row.x: row.y for row in found.rows} == pytest.approx(
            {tree: factor * n for tree, n in TREES.items()}, abs=1
        )


def test_stacked_panels_share_the_labels_under_the_lowest(read_drawn, form, expect):
    def draw(column):
        bars(column[0])
        bars(column[1], 10)

    upper, lower = read_drawn(draw, form, size=(6, 6), nrows=2, sharex=True)
    expect(upper, {"": TREES})
    expect(lower, {"": {tree: 10 * count for tree, count in TREES.items()}})


def test_panels_share_one_legend(read_drawn, form):
    def draw(row):
        for axes in row:
            axes.plot([1, 2, 3, 4], [3, 5, 4, 7], "o-", label="Treated")
            axes.plot([1, 2, 3, 4], [1, 2, 1, 3], "o-", label="Control")
        row[0].figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)

    charts = read_drawn(draw, form, size=(9, 4), ncols=2)
    assert [[series.name for series in found.series] for found in charts] == [["Treated", "Control"]] * 2


def test_the_caption_is_kept(read_drawn, form):
    def draw(axes):
        bars(axes)
        axes.figure.supxlabel("Figure 3. Trees counted along the river.", fontsize=10)

    [found] = read_drawn(draw, form)
    assert found.caption == "Figure 3. Trees counted along the river."


def test_text_drawn_as_outlines_is_read(read_drawn, expect):
    [found] = read_drawn(bars, "svg", style={"svg.fonttype": "path"})
    expect(found, {"": TREES})
    assert found.method == "vector"


def test_a_shaded_table_of_years_is_no_chart(read_drawn, form):
    def draw(axes):
        rows = [[str(2015 + i), f"{10 * (i + 1)}", f"{3.7 * i + 11 % (i + 2):.1f}", f"{90 - 7 * i}%"] for i in range(7)]
        shades = [["lightsteelblue" if i % 2 else "white"] * 4 for i in range(7)]
        axes.table(rows, cellColours=shades, colLabels=["Year", "Sites", "Mean", "Share"], bbox=(0, 0, 1, 1))
        axes.axis("off")

    assert read_drawn(draw, form) == []


def test_a_diagram_of_numbered_boxes_is_no_chart(read_drawn, form):
    def draw(axes):
        for step, name in enumerate(["Collect", "Clean", "Review", "Publish"]):
            axes.add_patch(FancyBboxPatch((step * 2.5, 1), 1.6, 1, boxstyle="round,pad=0.1", color="lightblue"))
            axes.text(step * 2.5 + 0.8, 1.5, name, ha="center")
            axes.text(step * 2.5 + 0.8, 0.5, str(step + 1), ha="center")
            axes.annotate("", (step * 2.5 + 2.4, 1.5), (step * 2.5 + 1.8, 1.5), arrowprops={"arrowstyle": "->"})
        axes.set(xlim=(-0.5, 10), ylim=(0, 3))
        axes.axis("off")

    assert read_drawn(draw, form) == []


def test_a_photograph_is_no_chart(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (30, 40, 3), dtype=np.uint8)
    Image.fromarray(noise).resize((800, 600), Image.Resampling.BICUBIC).save(tmp_path / "photo.jpg")
    assert chartloom.read(tmp_path / "photo.jpg") == []


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_a_skewed_tinted_scan_is_read_whichever_way_up(tmp_path, expect, turn):
    figure = Figure(figsize=(6, 4))
    bars(figure.subplots())
    figure.savefig(drawn := io.BytesIO(), dpi=200)
    page = Image.new("RGB", (1654, 2339), "white")
    page.paste(Image.open(drawn), (200, 500))
    page = page.rotate(1.3, Image.Resampling.BICUBIC, fillcolor="white").filter(ImageFilter.GaussianBlur(0.7))
    aged = np.asarray(page) * (0.96, 0.93, 0.87) + np.random.default_rng(1).normal(0, 4, (2339, 1654, 3))
    scan = Image.fromarray(aged.clip(0, 255).astype(np.uint8)).rotate(turn, expand=True)
    scan.save(tmp_path / "scan.pdf", resolution=200, quality=70)

    [found] = chartloom.read(tmp_path / "scan.pdf")
    expect(found, {"": TREES})
    # Each point is placed on the page as it was scanned: at the end of its blue bar.
    for point in found.series[0].points:
        x, y = (round(place * 200 / 72) for place in point.at)
        red = np.asarray(scan)[y - 10 : y + 10, x - 10 : x + 10, 0]
        assert 0.3 < (red < 120).mean() < 0.7


def test_a_lone_series_takes_no_name_from_another_chart_of_its_colour(read_drawn):
    def draw(row):
        row[0].plot([1, 2, 3], [3, 5, 4], label="Treated")
        row[0].plot([1, 2, 3], [1, 2, 1], label="Control")
        row[0].legend(loc="upper left")
        bars(row[1])

    charts = read_drawn(draw, size=(9, 4), ncols=2)
    assert [[series.name for series in found.series] for found in charts] == [["Treated", "Control"], [""]]


def test_the_end_of_a_subtitle_is_no_axis_title(read_drawn):
    def draw(axes):
        bars(axes)
        axes.text(
            -0.05,
            1.02,
            "Trees were counted on both banks of the river, in each year since the\nsurvey.",
            transform=axes.transAxes,
        )

    [found] = read_drawn(draw)
    assert found.chart.y_axis.title == ""
