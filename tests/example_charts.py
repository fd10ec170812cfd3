"""Charts for tests: one that is full of awkward text, and a strategy for any."""

from hypothesis import strategies as st

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.found import FoundChart

AWKWARD = "=1+1</script>\x1b[2J\x9b\u202e{b}"


def series(name="a", mark="bar", values=(3, 5, 2), xs="ABC", error=0, **options):
    points = tuple(
        Point(str(x), y, None if isinstance(x, str) else x, *((y - error, y + error) if error else ()))
        for x, y in zip(xs, values, strict=True)
        if y is not None
    )
    return Series(name, mark, points, **options)


def chart(*members, **options):
    return Chart(members or (series(),), **options)


def found(drawn=None, **options):
    return FoundChart(drawn or chart(), "office", "verified", 1.0, **options)


def awkward_chart():
    return chart(series(AWKWARD, xs=[AWKWARD, "-3", "@C"]), title=AWKWARD, y_axis=Axis(title=AWKWARD, unit="{value}"))


@st.composite
def any_chart(draw):
    numbers = st.floats(-1e200, 1e200) | st.integers(-3, 3)
    marks = st.sampled_from(
        ["bar", "line", "area", "scatter", "pie", "histogram", "radar", "bubble", "stock", "surface"]
    )
    maybe = st.none() | numbers
    points = st.lists(
        st.builds(Point, st.text(max_size=4), numbers, draw(st.sampled_from([maybe, numbers])), maybe, maybe),
        min_size=1,
        max_size=5,
    )
    member = st.builds(Series, st.text(max_size=90), marks, points.map(tuple), st.none(), st.booleans(), st.booleans())
    limits = st.none() | st.tuples(numbers, numbers)
    value_axis = st.builds(Axis, st.sampled_from(["linear", "log"]), st.text(max_size=9), st.just(""), limits)
    x_axis = value_axis | st.builds(Axis, st.sampled_from(["category", "date"]))
    members = tuple(draw(st.lists(member, min_size=1, max_size=4)))
    return Chart(members, "", draw(x_axis), draw(value_axis), draw(value_axis), draw(st.booleans()))
