"""Chartloom turns charts into data."""
