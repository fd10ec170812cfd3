"""What a chart means: its axes, series and values."""

from chartloom.chart.model import Axis, Chart, Kind, Mark, Point, Scale, Series

__all__ = ["Axis", "Chart", "Kind", "Mark", "Point", "Scale", "Series"]
