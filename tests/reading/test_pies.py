import pytest

FUELS = {"Gas": 42, "Wind": 27, "Nuclear": 18, "Solar": 9, "Other": 4}


@pytest.mark.parametrize(
    "shape", [{}, {"wedgeprops": {"width": 0.4}}, {"explode": [0, 0.1, 0, 0, 0]}], ids=["pie", "doughnut", "exploded"]
)
def test_slices_with_no_figures_give_their_percentages(read_drawn, form, expect, shape):
    [found] = read_drawn(lambda axes: axes.pie([3 * v for v in FUELS.values()], labels=list(FUELS), **shape), form)
    expect(found, {"": FUELS})
    assert found.kind == "pie"
    assert found.chart.hole == pytest.approx(0.6 * ("wedgeprops" in shape), abs=0.03)


def test_a_legend_names_slices_and_printed_shares_are_kept(read_drawn, form):
    def draw(axes):
        axes.pie([41.5, 33.2, 25.3], autopct="%.1f%%", colors=["gold", "skyblue", "plum"])
        axes.figure.legend(["Rent", "Food", "Travel"], loc="outside right")

    [found] = read_drawn(draw, form)
    assert {row.x: row.y for row in found.rows} == {"Rent": 41.5, "Food": 33.2, "Travel": 25.3}


def test_printed_amounts_are_preferred_to_shares(read_drawn, form):
    amounts = {"18-24": 1200, "25-34": 860, "35-44": 440}
    [found] = read_drawn(
        lambda axes: axes.pie(list(amounts.values()), labels=[f"{age}: {n:,}" for age, n in amounts.items()]), form
    )
    assert {row.x: row.y for row in found.rows} == amounts


def test_a_round_logo_is_no_chart(read_drawn, form):
    def draw(axes):
        axes.pie([1, 1, 1])
        axes.set_title("Three Rivers Water Company", y=-0.6)

    assert read_drawn(draw, form) == []


@pytest.mark.parametrize(("form", "has_legend"), [("pdf", False), ("png", True)])
def test_a_pie_in_perspective_gives_its_printed_shares(read_drawn, expect, form, has_legend):
    shares = {"Rent": 46.0, "Food": 31.4, "Travel": 22.6}

    def draw(axes):
        names = None if has_legend else list(shares)
        axes.pie(
            list(shares.values()), labels=names, autopct="%.1f%%", colors=["gold", "skyblue", "plum"], startangle=200
        )
        axes.set_aspect(0.5)
        if has_legend:
            axes.figure.legend(list(shares), loc="outside right")

    [found] = read_drawn(draw, form)
    expect(found, {"": shares}, "unverified")
