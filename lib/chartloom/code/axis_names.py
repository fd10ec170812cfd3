"""How a unit is shown beside a name."""

from chartloom.chart import Axis


def axis_name(axis: Axis) -> str:
    """The title, with the unit where the title does not give it."""
    if not axis.title or not axis.unit:
        return axis.title or axis.unit
    stated = f"({axis.unit})" in axis.title or axis.unit in axis.title.split()
    return axis.title if stated else f"{axis.title} ({axis.unit})"
