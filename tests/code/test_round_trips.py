"""Any table of plain values comes back from what is emitted for it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartloom.code.drawing import draw
from chartloom.code.echarts import to_echarts
from chartloom.code.from_echarts import from_echarts
from chartloom.reading.decode import decode
from example_charts import chart, series

NAMES, COLORS = ["North", "South", "East", "West", "Centre", "Islands"], [(200, 30, 30), (30, 90, 200), (20, 150, 60)]
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@st.composite
def tables(draw):
    count, unit = draw(st.integers(3, len(NAMES))), draw(st.sampled_from([0.01, 1, 250]))
    mark, is_stacked, is_horizontal = draw(
        st.sampled_from([("line", False, False)] + [("bar", a, b) for a in (False, True) for b in (False, True)])
    )
    column = st.lists(st.integers(5, 100), min_size=count, max_size=count, unique=True)
    members = [
        series(name, mark, [unit * value for value in draw(column)], NAMES[:count], color=color, stacked=is_stacked)
        for name, color in zip(["Oats", "Rye", "Wheat"], COLORS[: draw(st.integers(2, 3))], strict=False)
    ]
    return chart(*members, horizontal=is_horizontal)


def cells(table):
    return {(each.name, point.x): point.y for each in table.series for point in each.points}


@seeded
@given(tables())
def test_from_an_echarts_option(table):
    assert cells(from_echarts(to_echarts(table))) == pytest.approx(cells(table))


@seeded
@given(tables())
def test_from_a_drawing(table):
    (reading,) = decode(draw(table))
    assert cells(reading.chart) == pytest.approx(cells(table), abs=0.002 * max(cells(table).values()))
