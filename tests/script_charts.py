"""One chart of each shape that the script writers know, with a style."""

from dataclasses import replace
from functools import partial

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.bubble import Bubble
from chartloom.chart.dates import position_of
from chartloom.chart.style import SeriesStyle
from chartloom.code.scripts import PLAIN
from example_charts import series

LABELS = ["50% off", "a_b & c", 'say "hi"', "it's {x}", r"C:\new", "$5 to $9", "#1 ~ ^", "Zürich é", "a--b <c>"]
REGIONS = ["North", "South", "East", "West"]
YEARS = [2018, 2019, 2020, 2021, 2022]
DAYS = ["2023-01-15", "2023-03-01", "2023-05-20", "2023-08-02", "2023-11-30"]
NUMBERS = Axis("linear", "Year")
plain = partial(replace, PLAIN)


def bars(name, values, **options):
    return series(name, "bar", values, REGIONS, **options)


def over_years(name, mark, values, **options):
    return series(name, mark, values, YEARS, **options)


PAIR = bars("Tea", (1200, 3400, 2150, 900)), bars("Coffee", (2200, 1500, 2900, 1700))
STACK = tuple(replace(each, stacked=True) for each in PAIR)
LINES = over_years("Wind", "line", (4.2, 4.8, 5.5, 6.1, 7)), over_years("Solar", "line", (1.2, 1.7, 2.5, 3.4, 4.6))
PIE = series("", "pie", (42000, 27000, 19000, 12000), REGIONS)
SHARE = series("Share", "line", (31, 44, 38, 52), REGIONS, secondary=True)
DASHED = SeriesStyle("circle"), SeriesStyle("square", "dashed")

CHARTS = {
    "column": (Chart((bars("", (3, 5.5, -2, 4)),), "Change", y_axis=Axis(unit="%")), plain(value_labels=True)),
    "grouped column": (Chart(PAIR, "Sales", y_axis=Axis(title="Tonnes")), plain(legend="top", title_left=True)),
    "grouped bar": (
        Chart(PAIR, "Sales", horizontal=True),
        plain(legend="bottom", generic_font="serif", value_labels=True),
    ),
    "stacked column": (Chart(STACK, "Sales"), plain(value_labels=True, panel=(235, 235, 235), grid="both")),
    "stacked bar": (
        Chart((STACK[0], bars("Coffee", (800, -1500, 700, -400), stacked=True)), horizontal=True),
        plain(boxed=True),
    ),
    "multiple lines": (Chart(LINES, "Power", NUMBERS), plain(legend="upper left", series=DASHED)),
    "step line": (Chart(LINES[:1], x_axis=NUMBERS), plain(series=(SeriesStyle(step=True),), generic_font="monospace")),
    "log line": (Chart((over_years("", "line", (3, 40, 220, 3100, 52000)),), "", NUMBERS, Axis("log")), PLAIN),
    "dated line": (
        Chart(
            (Series("", "line", tuple(Point(d, 10 + n * n, position_of(d)) for n, d in enumerate(DAYS))),),
            "",
            Axis("date"),
        ),
        PLAIN,
    ),
    "stacked area": (Chart(tuple(replace(s, mark="area", stacked=True) for s in LINES), x_axis=NUMBERS), PLAIN),
    "area": (Chart((series("", "area", (3, 5, 4, 6), REGIONS),)), PLAIN),
    "grouped scatter": (
        Chart(
            (series("Old", "scatter", (3, 5, 4.2), (1.5, 2.2, 4)), series("New", "scatter", (6, 2, 7), (1, 3.1, 5))),
            x_axis=Axis(title="Dose"),
        ),
        plain(series=(SeriesStyle("triangle"), SeriesStyle("diamond"))),
    ),
    "bubble": (
        Chart((Series("", "bubble", tuple(Bubble(str(n), n * n, n, size=10 * n) for n in (1, 2, 4))),), x_axis=Axis()),
        PLAIN,
    ),
    "column with error bars": (Chart(tuple(bars(s.name, [p.y for p in s.points], error=250) for s in PAIR)), PLAIN),
    "column and line": (Chart((PAIR[0], SHARE), "Tea", y2_axis=Axis(unit="%")), plain(legend="top")),
    "stack and line": (Chart((*STACK, replace(bars("Aim", (3600, 5200, 5400, 3000)), mark="line"))), PLAIN),
    "histogram": (Chart((series("", "histogram", (2, 9, 14, 7, 3), (5, 15, 25, 35, 45)),), x_axis=Axis()), PLAIN),
    "pie": (Chart((PIE,), "Visitors"), plain(value_labels=True)),
    "doughnut": (Chart((PIE,), hole=0.5), PLAIN),
    "radar": (Chart(tuple(replace(each, mark="radar") for each in PAIR), "Sales"), PLAIN),
    "candlestick": (
        Chart(tuple(series(str(n), "stock", v) for n, v in enumerate([(4, 6, 5), (7, 8, 9), (3, 4, 4), (6, 5, 8)]))),
        PLAIN,
    ),
    "awkward text": (
        Chart(
            (
                series("_x & 100%", "bar", range(1, 10), LABELS),
                series(r"\input{a} $b$", "bar", range(11, 2, -1), LABELS),
            ),
            r"""R&D: 5% of "costs", it's \n {a}_b #2 in €""",
            y_axis=Axis(title="CO₂ ≥ 5 µg"),
            horizontal=True,
        ),
        plain(height=500),
    ),
}
