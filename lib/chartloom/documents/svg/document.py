"""Opens an SVG as one page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from chartloom.documents.drawing.matrix import IDENTITY, Matrix, compose, map_box
from chartloom.documents.drawing.tiles import merge_tiles
from chartloom.documents.limits import Limits
from chartloom.documents.page import Page, pixel_size
from chartloom.documents.svg import values
from chartloom.documents.svg.gradients import PlacedGradient
from chartloom.documents.svg.images import PlacedImage
from chartloom.documents.svg.painter import Context, Painter
from chartloom.documents.svg.styles import INITIAL, Cascade
from chartloom.documents.svg.tree import Node, Tree
from chartloom.scene import Box, Element, Scene

SHORTEST, LONGEST = 100, 2000  # pixels given to the longer side of a view box that has no stated size
UNBOUNDED = Box(0, 0, 1e5, 1e5)  # the viewport of an SVG that leaves its size to the web page around it


def open_svg(data: bytes, limits: Limits) -> Page:
    """Coordinates are pixels of the viewport, at 96 to the inch. `data` may be compressed, as in an svgz file."""
    tree = Tree(data, limits)
    content = values.view_box(tree.root.get("viewBox"))
    port = _viewport(tree.root, content)
    matrix = values.fit(content, port, tree.root.get("preserveAspectRatio")) if content else IDENTITY
    cascade = Cascade(tree.root)
    painter = Painter(tree, cascade, limits, port)
    context = Context(cascade.style(tree.root, INITIAL), matrix, port, content or port)
    painter.paint_children(tree.root, context)
    if not painter.canvas and not painter.inserts:
        port = _paint_slides(tree.root, painter, context)
    painted, images = painter.canvas.scene(painter.inserts).elements, painter.images | painter.gradients
    if port.contains(UNBOUNDED):
        port = Box.around([Box(0, 0, 1, 1), *(element.box.grown(2) for element in painted)])
    scene = Scene(port, tuple(element for element in painted if element not in images))
    bitmaps = merge_tiles([(image.visible, image.density) for image in painter.images.values()])
    return Page(scene, bitmaps, partial(_render, painted, images, limits))


def _paint_slides(root: Node, painter: Painter, context: Context) -> Box:
    """An exported presentation hides its slides until a script shows them. They are laid one below another."""
    port = whole = context.clip
    for index, slide in enumerate(root.findall("{*}g/{*}g[@visibility='hidden']")):
        down: Matrix = 1, 0, 0, 1, 0, index * port.height
        painter.paint_children(slide, context._replace(matrix=compose(context.matrix, down), clip=map_box(port, down)))
        whole = Box.around((port, map_box(port, down)))
    return whole


def _viewport(root: Node, content: Box | None) -> Box:
    width, height = values.length(root.get("width")), values.length(root.get("height"))  # a percentage gives 0
    if width > 0 and height > 0:
        return Box(0, 0, width, height)
    if content is None:
        return UNBOUNDED
    longer = max(content.width, content.height)
    scale = max(width / content.width, height / content.height, 0) or min(max(longer, SHORTEST), LONGEST) / longer
    return Box(0, 0, content.width * scale, content.height * scale)


def _render(
    painted: Sequence[Element],
    images: Mapping[Element, PlacedImage | PlacedGradient],
    limits: Limits,
    box: Box,
    scale: float,
) -> NDArray[np.uint8]:
    from chartloom.scene.render import render

    pixel_size(box, scale, limits)
    pixels, start = None, 0
    for index, element in enumerate(painted):
        if element in images:
            below = render(Scene(box, tuple(painted[start:index])), scale, pixels)
            pixels, start = images[element].drawn_over(below, box, scale), index + 1
    return render(Scene(box, tuple(painted[start:])), scale, pixels)
