"""The data ink of a chart: bars, curves, markers, areas, slices and whiskers."""
