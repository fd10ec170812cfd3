"""The furniture of a chart: axes, plot areas, legends, labels and titles."""
