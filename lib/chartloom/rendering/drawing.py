"""What the browser made of one row: pixels, the Scene that they show, and the options that drew them."""

from __future__ import annotations

import json
from base64 import b64decode
from dataclasses import dataclass, field
from typing import Any

from chartloom.documents.drawing.canvas import Canvas
from chartloom.documents.drawing.matrix import IDENTITY
from chartloom.documents.drawing.subpaths import subpath
from chartloom.rendering.flaws import Flaw
from chartloom.rendering.layout_flaws import Label, label_flaws, series_flaws
from chartloom.scene import Box, Color, Element, Paint, Scene, Text
from chartloom.scene.simvec import to_simvec


@dataclass(frozen=True)
class Drawing:
    png: bytes = field(repr=False)
    scene: Scene  # in CSS pixels, whatever the scale
    options: list[dict[str, Any]] = field(repr=False)  # one for each chart of the page, as data without functions
    flaws: list[Flaw]  # those that show in the layout; `quality.flaws_of` adds those that show in the pixels

    @property
    def simvec(self) -> str:
        return to_simvec(self.scene)


def drawing_of(answer: dict[str, Any]) -> Drawing:
    """`answer` is what page/draw.js gives."""
    canvas = Canvas(Box(0, 0, answer["width"], answer["height"]))
    texts: list[tuple[int, Element]] = []
    labels: list[Label] = []
    lacks_picture = False
    for kind, *parts in answer["shapes"]:
        if kind == "path":
            outlines, fill, stroke, width, clip = parts
            paths = [subpath(controls, bytes(verbs), closed, IDENTITY) for controls, verbs, closed in outlines]
            paint = Paint(_color(fill), _color(stroke), width if stroke else 0.0, (fill or stroke)[3])
            canvas.add_path(paths, paint, Box(*clip))
        elif kind == "text":
            content, corners, size, angle, ink, clip, room = parts
            xs, ys = corners[::2], corners[1::2]
            text = Text(
                content, Box(min(xs), min(ys), max(xs), max(ys)), size, (ink[0], ink[1], ink[2]), round(angle, 1)
            )
            is_visible = text.box.shared_area(Box(*clip)) > 0
            if is_visible:
                texts.append((len(canvas), text))
            if is_visible or clip == room:  # the other pages of a scrolling legend are hidden on purpose
                labels.append(Label(text, list(zip(xs, ys, strict=True)), Box(*room)))
        else:
            lacks_picture = True
    flaws = [*series_flaws(answer["series"]), *label_flaws(labels)]
    if lacks_picture:
        flaws.append(Flaw("missing picture", "the code places a picture, and none is loaded"))
    return Drawing(b64decode(answer["png"]), canvas.scene(texts), [json.loads(one) for one in answer["options"]], flaws)


def _color(ink: list[int] | None) -> Color | None:
    return (ink[0], ink[1], ink[2]) if ink else None
