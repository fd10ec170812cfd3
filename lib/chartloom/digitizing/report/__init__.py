"""report.html: a run's totals, its failures, and its least sure charts beside their tables."""

from chartloom.digitizing.report.page import write_report
from chartloom.digitizing.report.pictures import Originals, Place
from chartloom.digitizing.report.survey import Survey

__all__ = ["Originals", "Place", "Survey", "write_report"]
