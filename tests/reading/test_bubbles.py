import numpy as np
import pytest

# The last two overlap.
FIRMS = np.array([(12, 30, 90), (25, 72, 20), (41, 45, 55), (55, 18, 35), (70, 60, 100), (74, 66, 45)], float)


def bubbles(keys=(20, 50, 100), area=lambda value: 12 * value, labels=None):
    def draw(axes):
        axes.scatter(FIRMS[:, 0], FIRMS[:, 1], area(FIRMS[:, 2]), alpha=0.6)
        axes.set(xlim=(0, 90), ylim=(0, 90))
        if keys:
            discs = [axes.scatter([], [], area(key), "grey", alpha=0.6) for key in keys]
            spacing = {"labelspacing": 2.6, "borderpad": 1.4, "handletextpad": 1.6}
            axes.figure.legend(discs, labels or keys, title="Staff", loc="outside right upper", **spacing)

    return draw


@pytest.mark.parametrize(
    ("form", "area"),
    [("pdf", lambda value: 12 * value), ("svg", lambda value: (0.35 * value) ** 2), ("png", lambda value: 12 * value)],
)
def test_sizes_follow_the_size_legend_by_area_or_by_width(read_drawn, form, area):
    [found] = read_drawn(bubbles(area=area), form)
    assert np.array([(row.x_value, row.y, row.size) for row in found.rows]) == pytest.approx(FIRMS, abs=1.5)
    assert (found.kind, found.status) == ("bubble", "verified"), found.reason


def test_a_bubble_too_small_for_a_rim_is_kept(read_drawn):
    def draw(axes):
        bubbles()(axes)
        axes.scatter(30, 10, 6, "C0", alpha=0.6, linewidths=0)

    [found] = read_drawn(draw, "png")
    assert len(found.rows) == len(FIRMS) + 1


def test_without_a_size_legend_no_size_is_made_up(read_drawn):
    [found] = read_drawn(bubbles(keys=()))
    assert found.kind == "bubble"
    assert [row.size for row in found.rows] == [None] * len(FIRMS)


def test_a_size_legend_that_follows_no_law_is_not_verified(read_drawn):
    [found] = read_drawn(bubbles(labels=[1, 10, 1000]))
    assert found.status == "unverified"
    assert "size legend" in found.reason
