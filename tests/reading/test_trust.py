"""What cannot be read right must not be called verified."""

import numpy as np

TREES = ["Ash", "Elm", "Oak", "Yew"]


def test_a_broken_axis_is_not_verified(read_drawn, form):
    def draw(axes):
        axes.bar(TREES, [12, 25, 55, 18])
        axes.set_yticks(range(0, 70, 10), ["0", "10", "20", "30", "40", "500", "510"])

    [found] = read_drawn(draw, form)
    assert found.status == "unverified"
    assert "axis may be broken" in found.reason


def test_labels_that_contradict_the_bars_are_reported(read_drawn, form):
    [found] = read_drawn(lambda axes: axes.bar_label(axes.bar(TREES, [12, 25, 40, 18]), ["12", "25", "64", "18"]), form)
    assert found.status == "unverified"
    assert "“64”" in found.reason


def test_a_legend_entry_with_no_series_is_reported(read_drawn, form):
    def draw(axes):
        axes.plot([1, 2, 3, 4], [3, 5, 4, 7], "o-", label="Shown")
        axes.plot([], [], "o-", label="Absent")
        axes.legend(loc="upper left")

    [found] = read_drawn(draw, form)
    assert found.status == "unverified"
    assert "“Absent”" in found.reason


def test_two_axes_with_nothing_to_choose_between_them_are_reported(read_drawn, form):
    def draw(axes):
        axes.plot([1, 2, 3, 4], [3, 5, 4, 7], color="C0", label="First")
        axes.twinx().plot([1, 2, 3, 4], [900, 300, 700, 200], color="C1", label="Second")
        axes.figure.legend(loc="outside upper center", ncols=2)

    [found] = read_drawn(draw, form)
    assert found.status == "unverified"
    assert "which of the two value axes" in found.reason


def test_a_curve_with_no_value_axis_gets_no_numbers(read_drawn, form):
    def draw(axes):
        x = np.linspace(400, 700, 200)
        axes.plot(x, np.exp(-(((x - 520) / 20) ** 2)))
        axes.set_yticks([])

    [found] = read_drawn(draw, form)
    assert (found.status, found.rows) == ("unreadable", [])
    assert "no value axis" in found.reason


def heat_map(axes):
    mesh = axes.pcolormesh(np.random.default_rng(0).uniform(0, 10, (5, 6)))
    axes.figure.colorbar(mesh)


def test_a_heat_map_is_recognised_and_not_taken_for_stacked_bars(read_drawn, form):
    [found] = read_drawn(heat_map, form)
    assert (found.kind, found.status) == ("heatmap", "unverified")  # no label lies beside a row or a column


def bars_in_perspective(axes):
    axes.bar3d([0, 1, 2, 3], [0, 0, 0, 0], 0, 0.6, 0.6, [12, 25, 40, 18])


def test_bars_in_perspective_are_never_verified(read_drawn, form):
    charts = read_drawn(bars_in_perspective, form, subplot_kw={"projection": "3d"})
    assert [found for found in charts if found.status == "verified"] == []


def test_a_pie_in_perspective_is_found_but_gets_no_numbers(read_drawn, form):
    def draw(axes):
        axes.pie([50, 30, 20], autopct="%d%%", startangle=20, colors=["gold", "skyblue", "plum"])
        axes.set_aspect(0.45)

    [found] = read_drawn(draw, form)
    assert (found.kind, found.status) == ("pie", "unreadable")
