import numpy as np
import pytest
from matplotlib.colors import TwoSlopeNorm

import chartloom

ROWS, COLUMNS = ["Oslo", "Lima", "Cairo"], ["Wheat", "Rice", "Maize", "Oats"]
YIELDS = np.array([[12, 55, 78, 31], [90, 23, 47, 66], [38, 71, 5, 84]], float)


def table(values):
    return {
        row: {column: value for column, value in zip(COLUMNS, own, strict=True) if not np.isnan(value)}
        for row, own in zip(ROWS, values, strict=True)
    }


def heat_map(values=YIELDS, printed=None, bar="vertical", **options):
    def draw(axes):
        cells = axes.pcolormesh(values, **options)
        axes.set_xticks(np.arange(4) + 0.5, COLUMNS)
        axes.set_yticks(np.arange(3) + 0.5, ROWS)
        for (row, column), value in np.ndenumerate(printed if printed is not None else np.zeros((0, 0))):
            axes.text(column + 0.5, row + 0.5, f"{value:g}", ha="center", va="center")
        if bar:
            axes.figure.colorbar(cells, orientation=bar, label="Harvest")

    return draw


def close(found, wanted):
    got = {series.name: {point.x: point.y for point in series.points} for series in found.series}
    return got == {row: pytest.approx(own, abs=0.8) for row, own in wanted.items()}


def test_cells_take_their_values_from_the_colour_bar(read_drawn, form):
    [found] = read_drawn(heat_map(), form)
    assert close(found, table(YIELDS))
    assert (found.kind, found.status, found.chart.y_axis.title) == ("heatmap", "verified", "Harvest")


def test_grid_lines_through_the_cells_do_not_part_them(read_drawn):
    def draw(axes):
        heat_map()(axes)
        axes.grid(color="white", linewidth=3)

    [found] = read_drawn(draw)
    assert close(found, table(YIELDS))


def test_a_missing_cell_has_no_row(read_drawn):
    values = np.where(YIELDS == 47, np.nan, YIELDS)
    [found] = read_drawn(heat_map(values, bar="horizontal", cmap="magma"))
    assert close(found, table(values))


def test_printed_values_keep_their_signs_beside_tick_marks(read_drawn, expect):
    values = (YIELDS - 50) / 50
    [found] = read_drawn(heat_map(values, values, cmap="coolwarm"), "png")
    expect(found, table(values))
    assert all(point.printed for series in found.series for point in series.points)


def test_a_printed_value_that_its_colour_contradicts_is_not_verified(read_drawn):
    [found] = read_drawn(heat_map(printed=np.where(YIELDS == 23, 32, YIELDS)))
    assert found.status == "unverified"
    assert "“32”" in found.reason


def test_cells_cut_off_by_the_end_of_the_bar_are_not_verified(read_drawn):
    [found] = read_drawn(heat_map(vmax=70))
    assert found.status == "unverified"
    assert "beyond" in found.reason


def test_a_bar_with_two_slopes_is_not_verified(read_drawn):
    [found] = read_drawn(heat_map(norm=TwoSlopeNorm(20, 0, 100), cmap="coolwarm"))
    assert found.status == "unverified"


def test_without_a_bar_only_printed_values_are_given(read_drawn, expect):
    [found] = read_drawn(heat_map(printed=YIELDS, bar=None))
    expect(found, table(YIELDS), "unverified")


def test_a_smooth_field_is_unreadable(read_drawn):
    [found] = read_drawn(lambda axes: axes.figure.colorbar(axes.imshow(YIELDS, interpolation="bicubic")))
    assert (found.kind, found.status) == ("heatmap", "unreadable")


def test_a_gradient_with_a_number_at_each_end_is_a_colour_bar(tmp_path):
    cells = [
        f'<rect x="{80 + 70 * j}" y="{20 + 60 * i}" width="70" height="60" '
        f'fill="rgb({240 - 2 * v:g},{240 - v:g},250)"/>'
        for (i, j), v in np.ndenumerate(YIELDS)
    ]
    words = [(115 + 70 * j, 218, name) for j, name in enumerate(COLUMNS)] + [(410, 28, "100"), (410, 200, "0")]
    words += [(55, 54 + 60 * i, name) for i, name in enumerate(ROWS)]
    path = tmp_path / "map.svg"
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="460" height="240" font-size="12" text-anchor="middle">'
        '<linearGradient id="ramp" x2="0" y2="1"><stop offset="0" stop-color="rgb(40,140,250)"/>'
        '<stop offset="1" stop-color="rgb(240,240,250)"/></linearGradient>'
        '<rect x="402" y="35" width="16" height="150" fill="url(#ramp)"/>'
        + "".join(cells + [f'<text x="{x}" y="{y}">{text}</text>' for x, y, text in words])
        + "</svg>"
    )
    [found] = chartloom.read(path)
    assert close(found, table(YIELDS))
