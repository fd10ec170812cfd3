"""Draws the documents in examples/. The town of Exampleton and all its figures are invented.

Run `python scripts/draw_examples.py`. It needs matplotlib, python-pptx and openpyxl.
"""

from __future__ import annotations

import textwrap
from pathlib import Path

import matplotlib
import openpyxl
import pptx
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from openpyxl.chart import LineChart, Reference
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION
from pptx.util import Inches

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
NOTICE = "Invented data, for trying out Chartloom."
A4 = (8.27, 11.69)
BLUE, AMBER, GREEN, GREY = "#2f6690", "#e09f3e", "#4f9d69", "#8d99ae"

YEARS = ["2019", "2020", "2021", "2022", "2023", "2024"]
GENERATION = {"Wind": [42, 48, 55, 61, 70, 76], "Solar": [12, 17, 25, 34, 46, 59], "Hydro": [31, 29, 33, 27, 30, 32]}
DISTRICTS = {"Old Town": (8_400, 3_150), "Harbour": (5_900, 3_620), "Hillside": (7_250, 4_080)}
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
PEAK_DEMAND = {
    "2023": [58, 56, 51, 45, 41, 43, 47, 46, 43, 47, 53, 59],
    "2024": [55, 52, 47, 42, 39, 45, 51, 50, 41, 44, 49, 56],
}
USE_BY_SECTOR = {"Homes": 38, "Industry": 27, "Shops": 21, "Transport": 14}
HEAT_PUMPS = [120, 180, 310, 520, 690, 840]
JOURNEYS = {"Bus": [410, 435, 390, 460], "Tram": [220, 260, 275, 310], "Ferry": [40, 85, 130, 55]}
LOANS = {"Print": [92, 61, 70, 78, 81, 83], "Digital": [14, 38, 41, 45, 52, 60]}
RAINFALL = [78, 61, 55, 48, 52, 44, 39, 47, 63, 84, 91, 86]
RECYCLING = {"Glass": 82, "Paper": 74, "Metal": 63, "Food": 48, "Plastic": 35}


def plot_area(figure: Figure, place: tuple[float, float, float, float], title: str, y_title: str = "") -> Axes:
    axes = figure.add_axes(place)
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
    axes.set_ylabel(y_title)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def report_page(number: int) -> Figure:
    page = Figure(figsize=A4)
    page.text(0.1, 0.04, NOTICE, fontsize=8, color="dimgray")
    page.text(0.9, 0.04, str(number), fontsize=8, color="dimgray", ha="right")
    return page


def paragraph(page: Figure, top: float, text: str) -> None:
    page.text(0.1, top, textwrap.fill(text, 92), va="top", linespacing=1.5)


def supply_page() -> Figure:
    page = report_page(1)
    page.text(0.1, 0.92, "Exampleton energy report 2024", fontsize=20, fontweight="bold")
    paragraph(
        page,
        0.89,
        "Exampleton is an invented town, and so is every number in this report. Its own plants made nearly twice as "
        "much electricity in 2024 as five years before. Wind is still the largest source, but solar power grew "
        "fastest, and passed hydro power in 2022.",
    )
    axes = plot_area(page, (0.16, 0.5, 0.72, 0.26), "Electricity generated in the town", "Generation (GWh)")
    for offset, (name, values), color in zip((-0.27, 0, 0.27), GENERATION.items(), (BLUE, AMBER, GREEN), strict=True):
        axes.bar([index + offset for index in range(len(YEARS))], values, 0.25, label=name, color=color)
    axes.set_xticks(range(len(YEARS)), YEARS)
    axes.legend(frameon=False, loc="upper left")
    page.text(0.1, 0.45, "Figure 1. Generation by source, 2019 to 2024.", fontsize=9, style="italic")
    paragraph(page, 0.4, "Households on the hillside use the most, since more of them heat with electricity.")
    page.text(0.1, 0.34, "Table 1. Households and their use of electricity in 2024.", fontsize=9, style="italic")
    table_area = page.add_axes((0.1, 0.21, 0.8, 0.12))
    table_area.set_axis_off()
    table_area.table(
        [[name, f"{homes:,}", f"{use:,}"] for name, (homes, use) in DISTRICTS.items()],
        colLabels=["District", "Households", "Mean use (kWh)"],
        loc="center",
    ).scale(1, 1.5)
    return page


def demand_page() -> Figure:
    page = report_page(2)
    page.text(0.1, 0.92, "Demand", fontsize=15, fontweight="bold")
    paragraph(page, 0.9, "A mild winter lowered the peaks of 2024, while a hot summer raised them from June to August.")
    axes = plot_area(page, (0.16, 0.58, 0.72, 0.24), "Peak demand by month", "Peak demand (MW)")
    for (name, values), color in zip(PEAK_DEMAND.items(), (GREY, BLUE), strict=True):
        axes.plot(MONTHS, values, marker="o", markersize=4, label=name, color=color)
    axes.set_ylim(30, 70)
    axes.legend(frameon=False, ncols=2)
    page.text(0.1, 0.53, "Figure 2. The highest demand of each month.", fontsize=9, style="italic")
    paragraph(page, 0.48, "Homes are the largest users, and more of them install a heat pump each year.")
    axes = plot_area(page, (0.12, 0.2, 0.3, 0.2), "(a) Use by sector")
    axes.pie(
        list(USE_BY_SECTOR.values()),
        labels=list(USE_BY_SECTOR),
        autopct="%.0f%%",
        colors=(GREY, AMBER, GREEN, "#9cc5e0"),
    )
    plot_area(page, (0.56, 0.2, 0.34, 0.2), "(b) Heat pumps", "Installed").bar(YEARS, HEAT_PUMPS, color=BLUE)
    page.text(0.1, 0.15, "Figure 3. Use in 2024, and heat pumps installed each year.", fontsize=9, style="italic")
    return page


def draw_report(path: Path) -> None:
    with PdfPages(path, metadata={"Title": "Exampleton energy report 2024", "CreationDate": None}) as document:
        for page in (supply_page(), demand_page()):
            document.savefig(page)


def draw_slides(path: Path) -> None:
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only"))
    slide.shapes.title.text = "Public transport in Exampleton"
    slide.shapes.add_textbox(Inches(0.7), Inches(6.8), Inches(8), Inches(0.4)).text_frame.text = NOTICE
    data = CategoryChartData()  # type: ignore[no-untyped-call]
    data.categories = ["Q1", "Q2", "Q3", "Q4"]
    for name, values in JOURNEYS.items():
        data.add_series(name, values)  # type: ignore[no-untyped-call]
    place = Inches(0.7), Inches(1.5), Inches(8.6), Inches(5.2)
    chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_STACKED, *place, data).chart
    chart.chart_title.text_frame.text = "Journeys in 2024"
    chart.value_axis.axis_title.text_frame.text = "Thousands"
    chart.has_legend = True
    chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    deck.core_properties.last_modified_by = deck.core_properties.comments = ""
    deck.save(str(path))


def draw_workbook(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Loans"
    for row in (["Year", *LOANS], *zip(YEARS, *LOANS.values(), strict=True), [], [NOTICE]):
        sheet.append(row)
    chart = LineChart()
    chart.title, chart.y_axis.title = "Loans from Exampleton library", "Thousands"
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.add_data(Reference(sheet, 2, 1, 1 + len(LOANS), 1 + len(YEARS)), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 1 + len(YEARS)))
    sheet.add_chart(chart, "E2")
    book.save(path)


def lone_chart(title: str, y_title: str = "") -> tuple[Figure, Axes]:
    figure = Figure(figsize=(6.4, 4))
    figure.text(0.02, 0.02, NOTICE, fontsize=8, color="dimgray")
    return figure, plot_area(figure, (0.13, 0.18, 0.82, 0.7), title, y_title)


def draw_svg(path: Path) -> None:
    figure, axes = lone_chart("Rainfall in Exampleton, 2024", "Rainfall (mm)")
    axes.bar(MONTHS, RAINFALL, color=BLUE)
    figure.savefig(path, metadata={"Date": None})


def draw_picture(path: Path) -> None:
    figure, axes = lone_chart("Waste recycled in Exampleton, 2024")
    axes.bar_label(axes.barh(list(RECYCLING), list(RECYCLING.values()), color=GREEN), fmt="%d%%", padding=4)
    axes.invert_yaxis()
    axes.set_xlim(0, 100)
    axes.xaxis.set_major_formatter("{x:.0f}%")
    figure.savefig(path, dpi=120)


def main() -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "examples"})
    EXAMPLES.mkdir(exist_ok=True)
    draw_report(EXAMPLES / "energy-report.pdf")
    draw_slides(EXAMPLES / "transport.pptx")
    draw_workbook(EXAMPLES / "library-loans.xlsx")
    draw_svg(EXAMPLES / "rainfall.svg")
    draw_picture(EXAMPLES / "recycling.png")


if __name__ == "__main__":
    main()
