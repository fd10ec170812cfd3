import itertools

import matplotlib
import pytest
from matplotlib.figure import Figure

import chartloom


@pytest.fixture
def read_drawn(tmp_path):
    """Draw with matplotlib, save in a format, and read the file back."""
    names = itertools.count()

    def read(draw, form="pdf", size=(6.4, 4.2), style=None, dpi=120, **subplots):
        with matplotlib.rc_context({"svg.fonttype": "none", **(style or {})}):
            figure = Figure(figsize=size, layout="constrained")
            draw(figure.subplots(**subplots))
            path = tmp_path / f"{next(names)}.{form}"
            figure.savefig(path, dpi=dpi)
        return chartloom.read(path)

    return read


@pytest.fixture(params=["pdf", "svg", "png"])
def form(request):
    return request.param


@pytest.fixture
def expect():
    """Assert that a found chart holds exactly these {series: {x: y}} values, as nearly as its source can show them."""

    def check(found, wanted, status="verified"):
        largest = max(abs(y) for points in wanted.values() for y in points.values())
        slack = largest * (0.012 if found.method == "pixels" else 0.002)
        got = {series.name: {point.x: point.y for point in series.points} for series in found.series}
        assert got.keys() == wanted.keys()
        for name, points in wanted.items():
            assert got[name] == pytest.approx(points, abs=slack), name
        assert sum(len(series.points) for series in found.series) == sum(map(len, wanted.values()))
        if status:
            assert found.status == status, found.reason

    return check
