"""Labels in pictures that OCR runs together, parts or misplaces, and paper that is not white."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image

import chartloom
from chartloom.reading.layout.sequences import fill_in


def test_negative_labels_that_run_together_are_parted(read_drawn):
    x, y = [-68000, -51000, -33000, -12000], [3, 9, 5, 7]

    def draw(axes):
        axes.scatter(x, y)
        axes.set_xticks(range(-70000, 0, 10000))

    [found] = read_drawn(draw, "png", size=(4.3, 4))
    assert sorted(row.x_value for row in found.rows) == pytest.approx(x, abs=500)


def test_a_space_in_a_typewriter_face_does_not_part_a_label(read_drawn, expect):
    wanted = {"Mobile wallet": 12, "Bank transfer": 31, "Direct debit": 22}
    [found] = read_drawn(
        lambda axes: axes.bar(list(wanted), wanted.values()), "png", style={"font.family": "monospace"}
    )
    expect(found, {"": wanted})


def test_slanted_years_without_tick_marks_stay_with_their_bars(read_drawn, expect):
    wanted = dict(
        zip(map(str, range(2012, 2026)), [70, 65, 68, 70, 71, 70, 71, 65, 63, 59, 55, 51, 48, 45], strict=True)
    )

    def draw(axes):
        axes.bar(range(14), wanted.values(), zorder=2)
        axes.set_xticks(range(14), wanted, rotation=45, ha="right")
        axes.tick_params(axis="x", length=0)
        axes.grid(axis="y")

    [found] = read_drawn(draw, "png")
    expect(found, {"": wanted})


def test_a_line_that_bends_only_at_its_labels_gets_no_points_between_them(read_drawn, expect):
    wanted = dict(zip(map(str, range(2008, 2023, 2)), [30, 52, 41, 66, 48, 59, 35, 70], strict=True))
    [found] = read_drawn(lambda axes: axes.plot(list(map(int, wanted)), wanted.values()), "png")
    expect(found, {"": wanted})


def test_bins_too_low_to_see_are_reported(read_drawn):
    def draw(axes):
        axes.bar(range(5, 80, 10), [4000, 600, 90, 0.2, 0.1, 0.1, 0.1, 0.2], width=10, snap=False)

    [found] = read_drawn(draw, "png")
    assert found.status == "unverified"
    assert "sinks into the axis" in found.reason


@pytest.mark.parametrize("darkening", [0, 0.25], ids=["even paper", "darker towards the edges"])
def test_a_compressed_scan_is_read_like_a_rendering(tmp_path, expect, darkening):
    towns = ["Alder", "Birch", "Cedar"]
    wanted = {"Spring": [35, 30, 25], "Autumn": [28, 21, 33]}
    figure = Figure(figsize=(7, 4.5))
    axes = figure.subplots()
    for shift, (name, values) in zip((-0.2, 0.2), wanted.items(), strict=True):
        axes.bar(np.arange(3) + shift, values, 0.4, label=name)
    axes.set(xticks=range(3), xticklabels=towns, ylim=(0, 45))
    axes.legend(ncols=2)
    figure.savefig(file := BytesIO(), dpi=170)
    pixels = np.asarray(Image.open(file).convert("RGB")) * (0.96, 0.94, 0.88)
    pixels *= 1 - darkening * np.linspace(-1, 1, pixels.shape[1])[None, :, None] ** 2
    pixels += np.random.default_rng(0).normal(0, 4, pixels.shape)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(tmp_path / "scan.jpg", quality=60)
    [found] = chartloom.read(tmp_path / "scan.jpg")
    expect(found, {name: dict(zip(towns, values, strict=True)) for name, values in wanted.items()})


def test_a_dark_key_close_to_its_name_is_not_taken_for_part_of_it(read_drawn, expect):
    wanted = {"Conifer": [10, 14, 19, 22], "Broadleaf": [30, 28, 35, 41], "Mixed": [50, 57, 52, 60]}
    seasons = ["Spring", "Summer", "Autumn", "Winter"]

    def draw(axes):
        for (name, values), color in zip(wanted.items(), ("teal", "#222233", "orange"), strict=True):
            axes.plot(seasons, values, color=color, linewidth=2.2, label=name)
        axes.figure.legend(loc="outside upper left", ncols=3, frameon=False, handletextpad=0.4, columnspacing=0.8)

    [found] = read_drawn(draw, "png")
    expect(found, {name: dict(zip(seasons, values, strict=True)) for name, values in wanted.items()}, status=None)


def test_touching_square_keys_named_by_years_are_a_legend(read_drawn, expect, form):
    towns, wanted = ["Alder", "Birch", "Cedar"], {"2022": [35, 30, 25], "2023": [28, 21, 33]}

    def draw(axes):
        for shift, (name, values) in zip((-0.2, 0.2), wanted.items(), strict=True):
            axes.bar(np.arange(3) + shift, values, 0.4, label=name)
        axes.set(xticks=range(3), xticklabels=towns)
        keys = {"handlelength": 1.5, "handleheight": 1.85, "labelspacing": 0.05}
        axes.figure.legend(loc="outside right center", frameon=False, **keys)

    [found] = read_drawn(draw, form)
    expect(found, {name: dict(zip(towns, values, strict=True)) for name, values in wanted.items()})


def test_a_grey_plot_beside_a_grey_legend_is_no_bar(read_drawn, expect):
    towns, wanted = ["Alder", "Birch", "Cedar"], {"Sown": [80, 35, 81], "Reaped": [40, 67, 14]}

    def draw(axes):
        for shift, (name, values) in zip((-0.2, 0.2), wanted.items(), strict=True):
            axes.bar(np.arange(3) + shift, values, 0.4, label=name)
        axes.set(xticks=range(3), xticklabels=towns)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1.08))

    [found] = read_drawn(draw, "png", style=style.library["ggplot"])
    expect(found, {name: dict(zip(towns, values, strict=True)) for name, values in wanted.items()})


def test_bars_are_not_verified_under_other_numbers_than_their_labels(read_drawn):
    def draw(axes):
        axes.bar(range(5), [13, 16, 18, 15, 12], width=0.9)
        axes.set_xticks(range(5), ["3", "4", "", "6", "8"])

    [found] = read_drawn(draw, "png", size=(1.4, 3.4), dpi=100)
    assert found.status != "verified" or {"3", "4", "6", "8"} <= {row.x for row in found.rows}


def test_an_open_ended_range_is_not_made_to_follow_the_sequence():
    labels = ["15-24", "25-34", "35-44", "45-54", "55-64", "65+"]
    assert fill_in(dict(enumerate(labels)), 6, unsure={5}) == labels
