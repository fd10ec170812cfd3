import numpy as np
import pytest
from matplotlib.patches import Polygon

CITIES = ["Oslo", "Lima", "Cairo", "Delhi"]


def named(values, names=CITIES):
    return dict(zip(names, values, strict=True))


@pytest.mark.parametrize("where", ["post", "pre", "mid"])
def test_a_step_line_in_a_picture_gives_one_point_for_each_step(read_drawn, expect, where):
    rates = {"2015": 3.1, "2016": 4.6, "2017": 4.6, "2018": 2.2, "2019": 5.3, "2020": 1.4, "2021": 3.8}
    [found] = read_drawn(lambda axes: axes.step(list(map(int, rates)), list(rates.values()), where=where), "png")
    expect(found, {"": rates})


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_a_broken_axis_is_one_chart_and_is_not_verified(read_drawn, expect, form):
    values = [12, 205, 27, 18]

    def draw(parts):
        for axes, limits in zip(parts, [(180, 220), (0, 32)], strict=True):
            axes.bar(CITIES, values)
            axes.set_ylim(limits)

    [found] = read_drawn(draw, form, nrows=2, sharex=True)
    expect(found, {"": named(values)}, "unverified")
    assert "broken" in found.reason


def test_the_connectors_of_a_waterfall_are_no_series(read_drawn, expect):
    def draw(axes):
        axes.bar(CITIES, [100, 25, -40, 85], 0.6, bottom=[0, 100, 125, 0])
        axes.hlines([100, 125, 85], np.arange(3) + 0.3, np.arange(3) + 0.7, color="black")
        axes.set_ylim(0, 140)

    [found] = read_drawn(draw)
    expect(found, {"": named([100, 25, -40, 85])})


def test_whiskers_that_lie_on_grid_lines_are_measured(read_drawn, expect):
    levels = np.array([[8, 14, 5, 21], [22, 27, 18, 33], [35, 38, 26, 44], [47, 56, 37, 53], [66, 73, 52, 68]])

    def draw(axes):
        keys = ["whislo", "q1", "med", "q3", "whishi"]
        boxes = [named(own, keys) | {"label": city, "fliers": []} for city, own in named(levels.T).items()]
        axes.bxp(boxes, patch_artist=True, showcaps=False)
        axes.grid(color="0.8")

    [found] = read_drawn(draw, "png")
    names = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]
    expect(found, named(map(named, levels), names))


@pytest.mark.parametrize(
    "style",
    [{}, {"axes.facecolor": "0.9", "axes.linewidth": 0, "axes.grid": True, "grid.color": "white"}],
    ids=["framed", "shaded"],
)
def test_panels_in_a_picture_share_an_axis_and_a_legend(read_drawn, expect, style):
    sites = [
        {"North": [31, 58, 44, 76], "South": [67, 23, 85, 52]},
        {"North": [72, 35, 61, 18], "South": [26, 81, 43, 57]},
    ]

    def draw(panels):
        for axes, site in zip(panels, sites, strict=True):
            for shift, (name, values) in zip((-0.2, 0.2), site.items(), strict=True):
                axes.bar(np.arange(4) + shift, values, 0.4, label=name)
            axes.set_xticks(range(4), CITIES)
        panels[0].figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center")

    found = read_drawn(draw, "png", (8, 4), style | {"axes.axisbelow": True}, ncols=2, sharey=True)
    for panel, site in zip(found, sites, strict=True):
        expect(panel, {name: named(values) for name, values in site.items()}, status=None)


def test_bars_in_three_dimensions_are_not_verified(read_drawn, form):
    def draw(axes):
        axes.bar(CITIES, [35, 62, 48, 80], 0.5)
        for x, top in zip(np.arange(4) + 0.25, [35, 62, 48, 80], strict=True):
            axes.add_patch(Polygon([(x - 0.5, top), (x, top), (x + 0.15, top + 5), (x - 0.35, top + 5)], fc="skyblue"))
            axes.add_patch(Polygon([(x, 0), (x, top), (x + 0.15, top + 5), (x + 0.15, 5)], fc="navy"))
        axes.set_ylim(0, 100)

    [found] = read_drawn(draw, form)
    assert found.status == "unverified"
    assert "3-D" in found.reason
