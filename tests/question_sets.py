"""Small charts, and manifests of questions about them."""

import json
from functools import cache
from io import BytesIO

from matplotlib.figure import Figure

NAMES = ["North", "South", "East", "West"]


@cache
def chart_png(values=(10, 50, 70, 30), kind="bar", title="Sales"):
    figure = Figure((5, 3.2))
    axes = figure.subplots()
    axes.set_title(title)
    if kind == "pie":
        axes.pie(values, labels=NAMES)
    else:
        drawn = getattr(axes, kind)(NAMES, values)
        axes.set_ylim(0, 100)
        if kind == "bar":
            axes.bar_label(drawn)
    figure.savefig(file := BytesIO(), format="png")
    return file.getvalue()


def write_manifest(folder, rows, name="questions.jsonl"):
    """Each row is an image, a question and an answer, or else a dict. `folder` is a Location."""
    objects = (
        row if isinstance(row, dict) else dict(zip(("image", "question", "answer"), row, strict=True)) for row in rows
    )
    (folder / name).write_bytes("".join(json.dumps(row) + "\n" for row in objects).encode())
    return str(folder / name)
