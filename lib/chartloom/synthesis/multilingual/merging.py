"""Joins the objects that a script draws apart and a reader sees as one series."""

from __future__ import annotations

from chartloom.synthesis.multilingual.objects import DrawnObject


def merged(objects: list[DrawnObject]) -> list[DrawnObject]:
    kept: list[DrawnObject] = []
    for each in objects:
        for place, earlier in enumerate(kept):
            if each.secondary == earlier.secondary and (both := _joined(earlier, each) or _joined(each, earlier)):
                kept[place] = both.model_copy(update={"name": earlier.name or each.name})
                break
        else:
            kept.append(each)
    return kept


def _joined(main: DrawnObject, other: DrawnObject) -> DrawnObject | None:
    if main.name and other.name and main.name != other.name:
        return None
    if main.kind == other.kind == "rectangles" and not main.name + other.name:
        return _one_row_of_bars(main, other)
    if (main.kind, other.kind) not in (("path", "dots"), ("band", "path"), ("band", "dots")):
        return None
    if len(main.rows) != len(other.rows) or _tops(main) != _tops(other):
        return None
    return main.model_copy(update={"marker": other.marker or main.marker})  # a line's markers, or an area's outline


def _tops(drawn: DrawnObject) -> list[str]:
    return sorted(f"{row[0]:.7g} {row[-1]:.7g}" for row in drawn.rows)


def _one_row_of_bars(main: DrawnObject, other: DrawnObject) -> DrawnObject | None:
    """Bars that were drawn one by one, each on a whole number of its own."""
    rows = main.rows + other.rows
    for at in (0, 2):
        places = [round((row[at] + row[at + 1]) / 2, 6) for row in rows]
        are_level = all(0 in row[2 - at : 4 - at] for row in rows)
        if are_level and len(set(places)) == len(places) and all(place % 1 == 0 for place in places):
            colors = [color for each in (main, other) for color in (each.colors * len(each.rows))[: len(each.rows)]]
            return main.model_copy(update={"rows": rows, "colors": colors})
    return None
