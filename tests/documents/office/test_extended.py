import pytest

from office_files import NORTH, edited, excel, only_chart, pairs

FRUIT = """<cx:strDim type="cat"><cx:f>'Bob''s data'!$A$2:$A$4</cx:f></cx:strDim>
<cx:numDim type="val"><cx:f>'Bob''s data'!$B$2:$B$4</cx:f></cx:numDim>"""


def level(*values):
    return "<cx:lvl>" + "".join(f'<cx:pt idx="{i}">{value}</cx:pt>' for i, value in enumerate(values)) + "</cx:lvl>"


def extended(layout, data=FRUIT, options=""):
    xml = f"""<cx:chartSpace xmlns:cx="http://schemas.microsoft.com/office/drawing/2014/chartex">
    <cx:chartData><cx:data id="0">{data}</cx:data></cx:chartData>
    <cx:chart><cx:title><cx:tx><cx:txData><cx:v>Flow</cx:v></cx:txData></cx:tx></cx:title>
    <cx:plotArea><cx:plotAreaRegion><cx:series layoutId="{layout}"><cx:dataId val="0"/>
    <cx:layoutPr>{options}</cx:layoutPr></cx:series></cx:plotAreaRegion></cx:plotArea></cx:chart></cx:chartSpace>"""
    return only_chart(edited(excel(), "charts/", lambda _: xml.encode()))


def histogram(rule):
    return extended("clusteredColumn", f'<cx:numDim type="val">{level(0, 1, 10, 11, 20, 29)}</cx:numDim>', rule)


@pytest.mark.parametrize("layout", ["waterfall", "funnel", "treemap", "sunburst"])
def test_newer_types_give_their_values_by_category(layout):
    found = extended(layout)
    assert (found.kind, found.title, pairs(found), found.status) == (layout, "Flow", NORTH, "verified")


@pytest.mark.parametrize(
    ("bounds", "bins"),
    [
        ('intervalClosed="r"', [(5, 3), (15, 2), (25, 1)]),
        ('intervalClosed="l"', [(5, 2), (15, 2), (25, 2)]),
        ('intervalClosed="r" underflow="1" overflow="21"', [(-4, 2), (6, 2), (16, 1), (26, 1)]),
    ],
)
def test_a_histogram_counts_its_samples_at_the_centres_of_its_bins(bounds, bins):
    found = histogram(f'<cx:binning {bounds}><cx:binSize val="10"/></cx:binning>')
    assert ([(row.x_value, row.y) for row in found.rows], found.status) == (bins, "verified")


def test_automatic_bins_are_not_verified():
    found = histogram('<cx:binning intervalClosed="r"/>')
    assert (sum(row.y for row in found.rows), found.status) == (6, "unverified")


def test_a_pareto_chart_sums_each_category():
    data = f'<cx:strDim type="cat">{level(*"aba")}</cx:strDim><cx:numDim type="val">{level(1, 2, 4)}</cx:numDim>'
    assert pairs(extended("clusteredColumn", data, "<cx:aggregation/>")) == [("a", 5), ("b", 2)]


def test_a_box_plot_is_reported_as_unreadable():
    found = extended("boxWhisker")
    assert (found.status, found.kind, found.reason) == ("unreadable", "box", "box charts are not read")
