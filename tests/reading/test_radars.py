import numpy as np
import pytest

TRAITS = ["Speed", "Power", "Range", "Comfort", "Safety"]
CARS = {"Coupe": [8.6, 7.2, 3.4, 4.5, 6.1], "Estate": [4.1, 5.3, 9.2, 7.7, 8.4]}
POLAR = {"size": (6, 5), "subplot_kw": {"polar": True}}
ANGLES = np.linspace(0, 2 * np.pi, len(TRAITS) + 1)


def radar(axes, lowest=0):
    for name, scores in CARS.items():
        [line] = axes.plot(ANGLES, [*scores, scores[0]], label=name)
        axes.fill(ANGLES, [*scores, scores[0]], color=line.get_color(), alpha=0.2)
    axes.set_xticks(ANGLES[:-1], TRAITS)
    axes.tick_params(axis="x", pad=14)
    axes.set_ylim(lowest, 10)
    axes.figure.legend(loc="outside right upper")


@pytest.mark.parametrize(("form", "lowest"), [("pdf", 0), ("svg", 2), ("png", 0), ("png", 2)])
def test_each_outline_gives_a_value_on_each_spoke(read_drawn, expect, form, lowest):
    [found] = read_drawn(lambda axes: radar(axes, lowest), form, **POLAR)
    expect(found, {name: dict(zip(TRAITS, scores, strict=True)) for name, scores in CARS.items()})
    assert found.kind == "radar"


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_a_series_that_the_legend_leaves_out_is_noticed(read_drawn, form):
    def draw(axes):
        radar(axes)
        axes.plot(ANGLES, [2.5, 9.3, 6.6, 1.4, 3.1, 2.5], color="purple")

    [found] = read_drawn(draw, form, **POLAR)
    assert found.status == "unverified"


def test_a_radar_with_no_scale_is_unreadable(read_drawn):
    def draw(axes):
        radar(axes)
        axes.set_yticklabels([])

    [found] = read_drawn(draw, **POLAR)
    assert (found.kind, found.status) == ("radar", "unreadable")


def test_a_polar_curve_is_not_read_as_a_radar(read_drawn):
    turn = np.linspace(0, 2 * np.pi, 200)
    [found] = read_drawn(lambda axes: axes.plot(turn, 2 + np.sin(5 * turn)), **POLAR)
    assert found.status == "unreadable"
    assert "polar" in found.reason
