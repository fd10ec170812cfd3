from datetime import date

import numpy as np
import pytest
from matplotlib.dates import DateFormatter

YEARS = [2016, 2017, 2018, 2019, 2020, 2021, 2022]
RAIN, SNOW = [61, 74, 58, 83, 70, 91, 77], [22, 35, 41, 18, 27, 12, 30]
WEATHER = {name: dict(zip(map(str, YEARS), values, strict=True)) for name, values in (("Rain", RAIN), ("Snow", SNOW))}


@pytest.mark.parametrize("style", ["-", "o-", "s--"])
def test_lines_give_one_point_for_each_year(read_drawn, form, expect, style):
    def draw(axes):
        axes.plot(YEARS, RAIN, style, label="Rain")
        axes.plot(YEARS, SNOW, style, label="Snow")
        axes.grid(True)
        axes.legend(loc="upper left")

    [found] = read_drawn(draw, form)
    expect(found, WEATHER)
    assert found.rows[0].x_value == 2016.0


def test_labels_at_the_ends_of_lines_name_them(read_drawn, form, expect):
    def draw(axes):
        for name, values in (("Rain", RAIN), ("Snow", SNOW)):
            [line] = axes.plot(YEARS, values)
            axes.annotate(
                name, (2022, values[-1]), (5, 0), textcoords="offset points", va="center", color=line.get_color()
            )
        axes.spines[["top", "right"]].set_visible(False)

    [found] = read_drawn(draw, form)
    expect(found, WEATHER)


def test_a_reference_line_is_no_series(read_drawn, form, expect):
    def draw(axes):
        axes.plot(YEARS, RAIN, "o-", label="Rain")
        axes.axhline(65, color="red", linestyle="--", label="Average")
        axes.legend(loc="upper left")

    [found] = read_drawn(draw, form)
    expect(found, {"Rain": WEATHER["Rain"]})


def test_stacked_areas_give_each_layer_its_own_size(read_drawn, form, expect):
    def draw(axes):
        axes.stackplot(YEARS, RAIN, SNOW, labels=["Rain", "Snow"])
        axes.figure.legend(loc="outside upper center", ncols=2)

    [found] = read_drawn(draw, form)
    assert found.kind == "area"
    expect(found, WEATHER)


def test_bars_and_a_line_are_each_read_against_their_own_axis(read_drawn, form):
    def draw(axes):
        axes.bar(YEARS, RAIN, color="skyblue", label="Rainfall")
        axes.set(ylabel="Rainfall (mm)", ylim=(0, 100))
        other = axes.twinx()
        other.plot(YEARS, [9.1, 9.8, 10.4, 9.5, 10.9, 9.3, 11.2], "o-", color="crimson", label="Temperature")
        other.set(ylabel="Temperature (C)", ylim=(8, 12))
        axes.figure.legend(loc="outside upper center", ncols=2)

    [found] = read_drawn(draw, form)
    rain, warmth = found.series
    assert (found.kind, found.status) == ("combo", "verified")
    assert (rain.secondary, warmth.secondary) == (False, True)
    assert [point.y for point in rain.points] == pytest.approx(RAIN, abs=0.6)
    assert [point.y for point in warmth.points] == pytest.approx([9.1, 9.8, 10.4, 9.5, 10.9, 9.3, 11.2], abs=0.03)


def test_logarithmic_axes_are_read_from_their_exponents(read_drawn, form):
    doses, responses = [0.001, 0.02, 0.5, 8, 100], [30000, 4000, 900, 50, 3]
    [found] = read_drawn(lambda axes: axes.loglog(doses, responses, "o"), form)
    assert (found.chart.x_axis.scale, found.chart.y_axis.scale) == ("log", "log")
    assert [row.x_value for row in found.rows] == pytest.approx(doses, rel=0.04)
    assert [row.y for row in found.rows] == pytest.approx(responses, rel=0.04)


@pytest.mark.parametrize("math", [False, True])
def test_an_axis_multiplier_scales_the_values(read_drawn, form, expect, math):
    values = [y * 1e6 for y in RAIN]
    [found] = read_drawn(lambda axes: axes.plot(YEARS, values, "o-"), form, style={"axes.formatter.use_mathtext": math})
    expect(found, {"": dict(zip(map(str, YEARS), values, strict=True))})


def test_an_axis_offset_is_added_to_the_values(read_drawn, form):
    values = [100000 + y / 100 for y in RAIN]
    [found] = read_drawn(lambda axes: axes.plot(YEARS, values, "o-"), form)
    assert [row.y for row in found.rows] == pytest.approx(values, abs=0.01)


@pytest.mark.parametrize(
    ("spell", "scale", "unit"),
    [
        (lambda v: f"{v:,.0f}".replace(",", "."), 1, ""),
        (lambda v: f"{v:,.0f}".replace(",", " "), 1, ""),
        (lambda v: f"${v / 1000:g}k".replace("$", r"\$"), 1, "$"),
        (lambda v: f"{v / 1000:.1f}%".replace(".", ","), 0.001, "%"),
    ],
)
def test_ticks_are_read_as_charts_print_them(read_drawn, form, expect, spell, scale, unit):
    def draw(axes):
        axes.bar(["Ash", "Elm", "Oak"], [1200, 2300, 700])
        axes.set_yticks(range(0, 3000, 500), [spell(v) for v in range(0, 3000, 500)])

    [found] = read_drawn(draw, form)
    expect(found, {"": {"Ash": 1200 * scale, "Elm": 2300 * scale, "Oak": 700 * scale}})
    assert found.chart.y_axis.unit == unit


@pytest.mark.parametrize("form", ["pdf", "svg"])
@pytest.mark.parametrize("spelling", [None, "%b %Y", "%d/%m/%Y"])
def test_a_date_axis_gives_iso_dates_and_fractional_years(read_drawn, form, spelling):
    days = [date(2023, 1, 1), date(2023, 3, 17), date(2023, 7, 2), date(2023, 10, 29), date(2024, 2, 11)]

    def draw(axes):
        axes.plot(days, [4, 9, 6, 12, 8], "o-")
        if spelling:
            axes.xaxis.set_major_formatter(DateFormatter(spelling))

    [found] = read_drawn(draw, form, size=(9, 4))
    assert [row.x for row in found.rows] == [day.isoformat() for day in days]
    assert found.rows[2].x_value == pytest.approx(2023 + 182 / 365)


def test_a_scatter_keeps_its_series_apart(read_drawn, form):
    random = np.random.default_rng(3)
    clouds = {
        name: np.column_stack([random.permutation(20)[:12] + shift, random.uniform(0, 50, 12)])
        for name, shift in (("Field", 0), ("Lab", 0.5))
    }

    def draw(axes):
        for (name, points), marker in zip(clouds.items(), "o^", strict=True):
            axes.scatter(*points.T, marker=marker, label=name)
        axes.figure.legend(loc="outside right")

    [found] = read_drawn(draw, form)
    assert found.kind == "scatter"
    for series in found.series:
        wanted = clouds[series.name][np.argsort(clouds[series.name][:, 0])]
        assert np.array([(point.x_value, point.y) for point in series.points]) == pytest.approx(wanted, abs=0.3)


def test_overlapping_markers_are_each_found_in_a_picture(read_drawn):
    xs = [1, 3, 5, 7, 9, 4, 4.12, 8, 8.1, 8.2]
    ys = [2, 8, 4, 9, 1, 6, 6.08, 5, 5.12, 5]
    [found] = read_drawn(lambda axes: axes.scatter(xs, ys, s=70), "png")
    assert sorted(row.x_value for row in found.rows) == pytest.approx(sorted(xs), abs=0.05)


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_a_band_around_a_line_gives_its_low_and_high_values(read_drawn, form):
    def draw(axes):
        axes.plot(YEARS, RAIN)
        axes.fill_between(YEARS, np.subtract(RAIN, 5), np.add(RAIN, 8), alpha=0.3)

    [found] = read_drawn(draw, form)
    assert [(row.y_low, row.y_high) for row in found.rows] == [pytest.approx((y - 5, y + 8), abs=0.05) for y in RAIN]


def test_measured_values_have_no_more_digits_than_a_picture_shows(read_drawn):
    [found] = read_drawn(lambda axes: axes.bar(["Ash", "Elm", "Oak"], [123456.789, 234567.891, 87654.321]), "png")
    assert [row.y % 100 for row in found.rows] == [0, 0, 0]
    assert found.rows[0].y == pytest.approx(123456.789, rel=0.01)


@pytest.mark.parametrize("where", ["pre", "post", "mid"])
def test_a_step_line_gives_one_point_for_each_step(read_drawn, expect, where):
    [found] = read_drawn(lambda axes: axes.step(YEARS, RAIN, where=where))
    expect(found, {"": WEATHER["Rain"]})


def test_evenly_spaced_quarters_keep_their_names(read_drawn, form, expect):
    quarters = [f"{year} Q{quarter}" for year in (2022, 2023) for quarter in (1, 2, 3, 4)][:7]

    def draw(axes):
        axes.plot(range(7), RAIN, "o-")
        axes.set_xticks(range(0, 7, 2), quarters[::2])

    [found] = read_drawn(draw, form)
    expect(found, {"": dict(zip(quarters, RAIN, strict=True))})
