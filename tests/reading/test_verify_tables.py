"""`verify` on tables that another reader wrote."""

import math
from dataclasses import replace
from functools import cache

import pytest

from chartloom.chart import Axis, Chart
from chartloom.reading.decode import decode
from chartloom.reading.doubts import REAL, Doubt
from chartloom.reading.verify import verify
from example_charts import series
from rendered_charts import bars, drawn

PLACES = ["North", "South", "East"]
LEGAL, ILLEGAL = "Legal in most cases", "Illegal in most cases"
FIRST, SECOND = (31.4, 54.2, 22.8), (12.1, 73.3, 40.6)
WAVE = [[x / 10, 50 + 30 * math.sin(x / 10)] for x in range(101)]
CLOUD = [[12, 40], [30, 18], [47, 66], [68, 31], [85, 52]]
SOURCES = {
    "grouped": bars(
        labels=PLACES,
        legend={},
        series=[{"type": "bar", "name": n, "data": d} for n, d in ((LEGAL, FIRST), (ILLEGAL, SECOND))],
    ),
    "printed": bars(labels=PLACES, series=[{"type": "bar", "data": FIRST, "label": {"show": True, "position": "top"}}]),
    "narrow": bars(labels=PLACES, yAxis={"min": 98, "max": 102}, series=[{"type": "line", "data": [99, 101, 100]}]),
    "wave": {"xAxis": {}, "yAxis": {}, "series": [{"type": "line", "symbol": "none", "data": WAVE}]},
    "cloud": {"xAxis": {}, "yAxis": {}, "series": [{"type": "scatter", "data": CLOUD}]},
    "pie": {
        "series": [
            {"type": "pie", "data": [{"name": n, "value": v} for n, v in zip(PLACES, (100, 60, 40), strict=True)]}
        ]
    },
}


@cache
def reading(name):
    (found,) = decode(drawn(SOURCES[name]).scene)
    assert verify(found.chart, found).answer == "agrees"
    return found


def table(*members, mark="bar", xs=PLACES):
    return Chart(tuple(series(name, mark, values, xs) for name, values in members))


def placed(mark, pairs):
    return replace(table(("", [y for _, y in pairs]), mark=mark, xs=[x for x, _ in pairs]), x_axis=Axis())


RIGHT = {
    "rounded": ("grouped", table((LEGAL, (31, 54, 23)), (ILLEGAL, (12, 73, 41)))),
    "reordered": ("grouped", table((ILLEGAL, SECOND[::-1]), (LEGAL.upper(), FIRST[::-1]), xs=PLACES[::-1])),
    "unnamed": ("grouped", table(("", SECOND), ("", FIRST))),
    "transposed": ("grouped", table(*zip(PLACES, zip(FIRST, SECOND, strict=True), strict=True), xs=[LEGAL, ILLEGAL])),
    "a series for each bar": ("printed", table(("North", (31.4, None, None)), ("", (None, 54.2, 22.8)))),
    "printed, rounded": ("printed", table(("Sales", (31, 54, 23)))),
    "sampled": ("wave", placed("line", WAVE[::5])),
    "points by eye": ("cloud", placed("scatter", [[x + 1, y - 1] for x, y in CLOUD[::-1]])),
    "values for shares": ("pie", table(("", (100, 60, 40)), mark="pie")),
}
WRONG = {
    "one value": ("grouped", table((LEGAL, (31.4, 57, 22.8)), (ILLEGAL, SECOND)), "South: 57"),
    "names swapped": ("grouped", table((ILLEGAL, FIRST), (LEGAL, SECOND)), "Legal"),
    "a series left out": ("grouped", table((LEGAL, FIRST)), "1 series but 2"),
    "a bar left out": ("printed", table(("", (31.4, None, 22.8))), "missing"),
    "printed, misquoted": ("printed", table(("", (31.4, 54.7, 22.8))), "54.7"),
    "other labels": ("printed", table(("", FIRST), xs=["Cats", "Dogs", "Fish"]), "categories"),
    "another kind": ("printed", table(("", FIRST), mark="pie"), "a pie"),
    "near on a narrow axis": ("narrow", table(("", (99, 100.5, 100)), mark="line"), "100.5"),
    "peaks skipped": ("wave", placed("line", WAVE[::33]), ""),
    "half the curve": ("wave", placed("line", WAVE[:50]), "missing"),
    "a point moved": ("cloud", placed("scatter", [[18, 40], *CLOUD[1:]]), "18: 40"),
    "a point twice": ("cloud", placed("scatter", [CLOUD[1], *CLOUD[1:]]), "30: 18"),
    "other shares": ("pie", table(("", (45, 35, 20)), mark="pie"), "North"),
}


@pytest.mark.parametrize(("source", "chart"), RIGHT.values(), ids=RIGHT)
def test_a_right_table_agrees_however_it_is_written(source, chart):
    verdict = verify(chart, reading(source))
    assert (verdict.answer, verdict.reason) == ("agrees", "")


@pytest.mark.parametrize(("source", "chart", "reason"), WRONG.values(), ids=WRONG)
def test_a_wrong_table_disagrees_and_says_where(source, chart, reason):
    verdict = verify(chart, reading(source))
    assert verdict.answer == "disagrees"
    assert reason in verdict.reason


def test_a_grouping_that_was_not_measured_is_not_vouched_for():
    grouped = table(("Cold", (31.4, None, None)), ("Warm", (None, 54.2, 22.8)))
    assert verify(grouped, reading("printed")).answer == "cannot judge"


def test_a_reading_in_doubt_judges_no_table():
    doubtful = replace(reading("printed"), doubts=[Doubt(REAL, "the axis may be broken")])
    assert {verify(table(("", values)), doubtful).answer for values in (FIRST, SECOND)} == {"cannot judge"}
