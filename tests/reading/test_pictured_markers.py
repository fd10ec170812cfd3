"""Markers in pictures that tracing alone cannot tell apart."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment


def share_found(found, points):
    """F1 of points matched one to one within 1.5% of a range of 100."""
    read = np.array([(row.x_value, row.y) for row in found.rows])
    near = np.abs(points.T[:, None] - read[None]).max(axis=2) < 1.5
    return 2 * near[linear_sum_assignment(near, maximize=True)].sum() / (len(read) + points.shape[1])


def scatter(points, **style):
    def draw(axes):
        axes.scatter(*points, **style)
        axes.set(xlim=(0, 100), ylim=(0, 100))

    return draw


@pytest.mark.parametrize(
    "style",
    [
        {"marker": "x", "s": 90, "linewidths": 0.6},
        {"marker": "1", "s": 120, "linewidths": 0.6},
        {"marker": "o", "s": 110, "facecolors": "none", "edgecolors": "black"},
        {"marker": "s", "s": 90},
        {"marker": "_", "linewidths": 0.6},
    ],
    ids=["thin crosses", "forks", "rings", "squares", "hairlines"],
)
def test_thin_and_overlapping_markers_are_each_found_once(read_drawn, style):
    random = np.random.default_rng(5)
    lone = random.uniform(8, 92, (2, 22))
    points = np.hstack([lone, lone[:, :8] + [[1.3], [1.6]]])
    [found] = read_drawn(scatter(points, **style), "png")
    assert found.kind == "scatter"
    assert len(found.series) == 1
    assert share_found(found, points) > 0.93


def test_a_dashed_grid_and_thick_minor_ticks_are_no_markers(read_drawn):
    points = np.random.default_rng(1).uniform(8, 92, (2, 25))

    def draw(axes):
        scatter(points, marker="D")(axes)
        axes.minorticks_on()
        axes.tick_params(which="both", direction="in", width=2)
        axes.grid(color="green", linestyle="-.", linewidth=1.2)

    [found] = read_drawn(draw, "png")
    assert share_found(found, points) == 1


def test_a_pile_of_markers_is_not_verified(read_drawn):
    along = np.random.default_rng(2).uniform(10, 90, 150)
    [found] = read_drawn(scatter(np.array([along, along]), s=120), "png")
    assert found.status == "unverified"
    assert "hidden" in found.reason


def test_see_through_markers_that_lie_on_one_another_are_reported(read_drawn):
    points = np.array([[10, 25, 40, 55, 70, 85, 40, 40, 85], [15, 65, 35, 85, 25, 55, 35, 35, 55]])
    [found] = read_drawn(scatter(points, alpha=0.4, s=70), "png")
    assert found.status == "unverified"
    assert "darker" in found.reason


def test_a_covered_dot_of_a_dot_plot_is_reported(read_drawn):
    def draw(axes):
        towns = ["Alder", "Birch", "Cedar", "Dover", "Elgin"]
        axes.scatter([12, 25, 31, 18, 40], towns, s=60, label="Before")
        axes.scatter([20, 33, 31, 27, 48], towns, s=60, label="After")
        axes.legend(loc="lower right")

    [found] = read_drawn(draw, "png")
    assert found.status == "unverified"
    assert "fewer marks" in found.reason


def test_thick_lines_are_not_chains_of_markers(read_drawn, expect):
    years = range(2015, 2021)
    wanted = {"North": [10, 25, 22, 40, 46, 58], "South": [5, 9, 14, 12, 20, 31]}

    def draw(axes):
        for (name, values), look in zip(wanted.items(), ("o-", "s--"), strict=True):
            axes.plot(years, values, look, linewidth=2.5, markersize=8, label=name)
        axes.legend()

    [found] = read_drawn(draw, "png")
    expect(found, {name: dict(zip(map(str, years), values, strict=True)) for name, values in wanted.items()})


def test_the_markers_of_a_stacked_area_are_its_points(read_drawn, expect):
    years, lower, upper = [2000, 2010, 2015, 2018], np.array([20, 45, 52, 70]), np.array([30, 50, 66, 60])

    def draw(axes):
        axes.stackplot(years, lower, upper, labels=["Rail", "Road"], colors=["#9ecae1", "#fdd0a2"])
        axes.scatter(years, lower + upper, color="#a63603", s=45, clip_on=False)
        axes.set_xticks(range(2000, 2019, 2))
        axes.legend(loc="upper left")

    [found] = read_drawn(draw, "png")
    names = list(map(str, years))
    expect(found, {"Rail": dict(zip(names, lower, strict=True)), "Road": dict(zip(names, upper, strict=True))})
