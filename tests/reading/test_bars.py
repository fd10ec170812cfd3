import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

REGIONS = ["North", "East", "South", "West"]
WHEAT, BARLEY = [42, 31, 57, 18], [23, 36, 12, 29]
HARVEST = {"Wheat": dict(zip(REGIONS, WHEAT, strict=True)), "Barley": dict(zip(REGIONS, BARLEY, strict=True))}


def grouped(axes, **styles):
    places = np.arange(4)
    axes.bar(places - 0.2, WHEAT, 0.4, label="Wheat", **{key: pair[0] for key, pair in styles.items()})
    axes.bar(places + 0.2, BARLEY, 0.4, label="Barley", **{key: pair[1] for key, pair in styles.items()})
    axes.set_xticks(places, REGIONS)
    axes.legend(loc="upper right")


def test_grouped_bars_are_named_by_their_legend_and_keep_their_titles(read_drawn, form, expect):
    def draw(axes):
        grouped(axes)
        axes.set(title="Harvest by region", xlabel="Region", ylabel="Tonnes")

    [found] = read_drawn(draw, form)
    expect(found, HARVEST)
    assert (found.kind, found.title) == ("bar", "Harvest by region")
    assert (found.chart.x_axis.title, found.chart.y_axis.title) == ("Region", "Tonnes")


@pytest.mark.parametrize("horizontal", [False, True])
def test_a_stacked_segment_has_its_own_size(read_drawn, form, expect, horizontal):
    def draw(axes):
        bar = axes.barh if horizontal else axes.bar
        bar(REGIONS, WHEAT, 0.7, label="Wheat")
        bar(REGIONS, BARLEY, 0.7, WHEAT, label="Barley")
        axes.figure.legend(loc="outside upper center", ncols=2)

    [found] = read_drawn(draw, form)
    expect(found, HARVEST)
    assert found.chart.horizontal == horizontal
    assert all(series.stacked for series in found.series)


def test_bars_below_zero_are_negative(read_drawn, form, expect):
    [found] = read_drawn(lambda axes: axes.bar(REGIONS, [12, -7, 4, -15]), form)
    expect(found, {"": {"North": 12, "East": -7, "South": 4, "West": -15}})


def test_bars_on_an_axis_that_starts_above_zero_keep_their_whole_value(read_drawn, form, expect):
    def draw(axes):
        axes.bar(REGIONS, [92, 95.5, 91, 98])
        axes.set_ylim(90, 100)

    [found] = read_drawn(draw, form)
    assert [row.y for row in found.rows] == pytest.approx([92, 95.5, 91, 98], abs=0.06)


def test_printed_values_replace_measured_ones(read_drawn, form):
    def draw(axes):
        axes.bar_label(axes.bar(REGIONS, [41.53, 30.07, 18.26, 10.14]), fmt="%.2f%%")

    [found] = read_drawn(draw, form)
    assert [(point.y, point.printed) for point in found.series[0].points] == [
        (y, True) for y in (41.53, 30.07, 18.26, 10.14)
    ]
    assert found.chart.y_axis.unit == "%"


def test_bars_with_no_axis_are_read_from_their_labels(read_drawn, form, expect):
    def draw(axes):
        axes.bar_label(axes.barh(REGIONS, WHEAT), padding=3)
        axes.set_xticks([])
        axes.spines[:].set_visible(False)

    [found] = read_drawn(draw, form)
    expect(found, {"": HARVEST["Wheat"]})


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_hatching_alone_tells_series_apart(read_drawn, form, expect):
    [found] = read_drawn(lambda axes: grouped(axes, hatch=["///", "\\\\\\"], facecolor="ww", edgecolor="kk"), form)
    expect(found, HARVEST)


def test_error_bars_give_the_low_and_high_values(read_drawn, form):
    [found] = read_drawn(
        lambda axes: axes.bar(REGIONS, WHEAT, yerr=[[4, 5, 6, 5], [6, 5, 8, 7]], capsize=5, color="tan"), form
    )
    assert [row.y_low for row in found.rows] == pytest.approx([38, 26, 51, 13], abs=0.5)
    assert [row.y_high for row in found.rows] == pytest.approx([48, 36, 65, 25], abs=0.5)


@pytest.mark.parametrize("style", ["bar", "stepfilled"])
def test_a_histogram_bin_is_at_its_centre(read_drawn, form, style):
    counts = [3, 9, 17, 24, 14, 6]
    samples = np.repeat(np.arange(6) * 10 + 5, counts)
    [found] = read_drawn(lambda axes: axes.hist(samples, bins=np.arange(7) * 10, histtype=style), form)
    assert found.kind == "histogram"
    assert [row.x_value for row in found.rows] == pytest.approx([5, 15, 25, 35, 45, 55], abs=0.2)
    assert [row.y for row in found.rows] == pytest.approx(counts, abs=0.2)


def test_categories_that_the_axis_leaves_out_are_filled_in(read_drawn, form, expect):
    quarters = [f"Q{quarter} {year}" for year in (2021, 2022, 2023) for quarter in (1, 2, 3, 4)]
    values = [10 + (7 * i) % 11 for i in range(12)]

    def draw(axes):
        axes.bar(range(12), values)
        axes.set_xticks(range(0, 12, 3), quarters[::3])

    [found] = read_drawn(draw, form)
    expect(found, {"": dict(zip(quarters, values, strict=True))})


@pytest.mark.parametrize(("angle", "anchor"), [(45, "right"), (45, "center"), (90, "center")])
def test_turned_labels_stay_with_their_bars(read_drawn, form, expect, angle, anchor):
    names = ["Oak", "Silver birch", "Ash", "Horse chestnut", "Willow", "Scots pine"]

    def draw(axes):
        axes.bar(names, [5, 9, 3, 12, 7, 10])
        axes.set_xticks(range(6), names, rotation=angle, ha=anchor)

    [found] = read_drawn(draw, form)
    expect(found, {"": dict(zip(names, [5, 9, 3, 12, 7, 10], strict=True))})


def test_wrapped_labels_are_joined_and_the_axis_title_is_not(read_drawn, form, expect):
    def draw(axes):
        axes.bar(["Rail\nfreight", "Road", "Inland\nwaterways"], [30, 55, 15])
        axes.set_xlabel("Mode of transport")

    [found] = read_drawn(draw, form)
    expect(found, {"": {"Rail freight": 30, "Road": 55, "Inland waterways": 15}})


def test_a_waterfall_gives_each_step_with_its_sign(read_drawn, form, expect):
    def draw(axes):
        axes.bar(
            ["Opening", "Sales", "Costs", "Tax", "Closing"],
            [50, 30, -25, -10, 45],
            bottom=[0, 50, 80, 55, 0],
            color=["C0", "C2", "C3", "C3", "C0"],
        )

    [found] = read_drawn(draw, form)
    expect(found, {"": {"Opening": 50, "Sales": 30, "Costs": -25, "Tax": -10, "Closing": 45}})


@pytest.mark.parametrize("filled", [False, True])
def test_a_box_plot_gives_its_five_statistics(read_drawn, form, expect, filled):
    names = ("Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum")
    boxes = {"Clay": (2, 10, 16, 25, 38), "Loam": (8, 20, 31, 37, 50), "Sand": (1, 7, 12, 21, 30)}
    stats = [
        dict(zip(("whislo", "q1", "med", "q3", "whishi"), five, strict=True), label=soil)
        for soil, five in boxes.items()
    ]
    [found] = read_drawn(lambda axes: axes.bxp(stats, showfliers=False, patch_artist=filled), form)
    assert found.kind == "box"
    expect(found, {name: {soil: five[i] for soil, five in boxes.items()} for i, name in enumerate(names)})


def test_a_key_on_a_pale_tile_has_the_colour_of_its_swatch(read_drawn, form, expect):
    def draw(axes):
        grouped(axes)
        keys = [
            (Patch(facecolor="0.95"), Line2D([], [], marker="s", markersize=6, linestyle="", color=color))
            for color in ("C0", "C1")
        ]
        axes.legend(keys, ["Wheat", "Barley"], loc="upper right", handleheight=1.6, frameon=False)

    [found] = read_drawn(draw, form)
    expect(found, HARVEST)


@pytest.mark.parametrize("horizontal", [False, True])
def test_labels_may_stand_at_zero_inside_the_plot(read_drawn, expect, horizontal):
    def draw(axes):
        (axes.barh if horizontal else axes.bar)(REGIONS, [12, -7, 4, -15], color="tan")
        axes.spines["left" if horizontal else "bottom"].set_position("zero")
        axes.spines[["top", "right"]].set_visible(False)

    [found] = read_drawn(draw)
    expect(found, {"": {"North": 12, "East": -7, "South": 4, "West": -15}})
