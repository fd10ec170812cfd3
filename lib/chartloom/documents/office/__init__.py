"""PowerPoint, Excel and Word files: the charts that they store and the pictures that they hold."""

from chartloom.documents.office.document import OfficeDocument
from chartloom.documents.office.placements import Placement

__all__ = ["OfficeDocument", "Placement"]
