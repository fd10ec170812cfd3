"""Reads text that was drawn as outlines."""

from chartloom.reading.outlines.lettering import letter_outlines

__all__ = ["letter_outlines"]
