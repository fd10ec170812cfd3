"""Walks the elements of an SVG and paints them on a canvas."""

from __future__ import annotations

from functools import partial
from math import inf, isfinite
from typing import NamedTuple

import numpy as np

from chartloom.documents.drawing.canvas import Canvas
from chartloom.documents.drawing.matrix import IDENTITY, UNIT_SQUARE, Matrix, compose, inverse, magnification, map_box
from chartloom.documents.drawing.subpaths import Subpath, subpath
from chartloom.documents.limits import Limits
from chartloom.documents.svg import values
from chartloom.documents.svg.gradients import PlacedGradient, Stop
from chartloom.documents.svg.images import PlacedImage, embedded_image
from chartloom.documents.svg.shapes import SHAPES, outline
from chartloom.documents.svg.styles import INITIAL, Cascade, Style
from chartloom.documents.svg.text import lay_out
from chartloom.documents.svg.tree import Node, Tree, children, link_of, tag_of
from chartloom.documents.svg.values import length, share
from chartloom.scene import Box, Color, Element, Paint, Rect
from chartloom.scene.texture import ground_of, texture_of

EVERYWHERE = Box(-inf, -inf, inf, inf)
MOST_GRADIENTS = 50  # beyond these, a rendering shows the mean colour too
DRAWN = SHAPES | {"svg", "g", "a", "switch", "use", "text", "image"}


class Context(NamedTuple):
    """What an element inherits from those around it."""

    style: Style
    matrix: Matrix
    clip: Box
    viewport: Box
    opacity: float = 1.0


class Ink(NamedTuple):
    color: Color
    opacity: float
    texture: tuple[float, ...] = ()
    ramp: tuple[Node, tuple[Stop, ...]] | None = None  # an opaque linear gradient, and its stops


class Painter:
    """Each image or gradient leaves a stand-in among `inserts`, to mark its place in the painting order."""

    def __init__(self, tree: Tree, cascade: Cascade, limits: Limits, box: Box) -> None:
        self._tree, self._cascade, self._limits = tree, cascade, limits
        self._served: dict[Node, Ink | None] = {}
        self._clips: dict[tuple[Node, Matrix], Box | None] = {}
        self._in_pattern = False
        self.canvas = Canvas(box)
        self.inserts: list[tuple[int, Element]] = []
        self.images: dict[Element, PlacedImage] = {}
        self.gradients: dict[Element, PlacedGradient] = {}

    def paint_children(self, node: Node, context: Context) -> None:
        for child in children(node):
            self._paint(child, context)

    def _paint(self, node: Node, outer: Context, user: Node | None = None) -> None:
        tag = tag_of(node)
        if tag not in DRAWN and not (tag == "symbol" and user is not None):
            return
        context = self._enter(node, outer)
        if context is None:
            return
        if tag in SHAPES:
            self._shape(node, tag, context)
        elif tag == "text":
            ink = partial(self._text_color, context.opacity)
            texts = lay_out(node, context.style, self._cascade, context.matrix, context.viewport, ink)
            self.inserts += [(len(self.canvas), text) for text in texts if context.clip.holds(*text.box.center)]
        elif tag == "use":
            if (target := self._tree.target(node)) is not None:
                x, y, _, _ = _port(node, context)
                self._paint(target, context._replace(matrix=compose((1, 0, 0, 1, x, y), context.matrix)), node)
        elif tag == "image":
            self._image(node, context)
        elif tag in ("svg", "symbol"):
            self._viewport(node, context, user)
        elif tag == "switch":
            for child in children(node):
                if tag_of(child) in DRAWN and child.get("requiredExtensions") is None:
                    return self._paint(child, context)
        else:
            self.paint_children(node, context)

    def _enter(self, node: Node, outer: Context) -> Context | None:
        """None where the element cannot be seen."""
        style = self._cascade.style(node, outer.style)
        opacity, matrix = outer.opacity * share(style.get("opacity")), outer.matrix
        if "transform" in style:
            matrix = compose(values.transform(style["transform"]), matrix)
        if style.get("display") == "none" or not opacity or not isfinite(sum(matrix)) or not magnification(matrix):
            return None
        clip: Box | None = outer.clip
        link = values.reference(style["clip-path"]) if "clip-path" in style else None
        if link and (clip_path := self._tree.by_id.get(link[0])) is not None:
            if (clip_path, matrix) not in self._clips:
                self._clips[clip_path, matrix] = self._clip_box(clip_path, matrix, outer.viewport)
            box = self._clips[clip_path, matrix]
            clip = box and box.intersection(outer.clip)
        return clip and Context(style, matrix, clip, outer.viewport, opacity)

    def _clip_box(self, clip_path: Node, matrix: Matrix, viewport: Box) -> Box | None:
        if clip_path.get("clipPathUnits") == "objectBoundingBox":
            return EVERYWHERE
        matrix = compose(values.transform(clip_path.get("transform", "")), matrix)
        boxes = []
        for node in children(clip_path):
            context = Context(INITIAL, compose(values.transform(node.get("transform", "")), matrix), viewport, viewport)
            if tag_of(node) == "use" and (target := self._tree.target(node)) is not None:
                inner = compose(values.transform(target.get("transform", "")), (1, 0, 0, 1, *_port(node, context)[:2]))
                node, context = target, context._replace(matrix=compose(inner, context.matrix))
            if tag_of(node) in SHAPES:
                boxes += [path.box for path in _subpaths(node, tag_of(node), context)]
        return Box.around(boxes) if boxes else None

    def _viewport(self, node: Node, context: Context, user: Node | None) -> None:
        port = _port(node, context, context.viewport)
        if user is not None:
            size = _port(user, context, port)
            port = Box(port.left, port.top, port.left + size.width, port.top + size.height)
        content = values.view_box(node.get("viewBox")) or Box(0, 0, port.width, port.height)
        clip: Box | None = context.clip
        if context.style.get("overflow") not in ("visible", "auto"):
            clip = map_box(port, context.matrix).intersection(context.clip)
        if clip and port.width > 0 and port.height > 0:
            matrix = compose(values.fit(content, port, node.get("preserveAspectRatio")), context.matrix)
            self.paint_children(node, Context(context.style, matrix, clip, content, context.opacity))

    def _shape(self, node: Node, tag: str, context: Context) -> None:
        style = context.style
        fill = None if tag == "line" else self._ink(style, "fill")
        scale = 1.0 if style.get("vector-effect") == "non-scaling-stroke" else magnification(context.matrix)
        width = length(style.get("stroke-width"), float(style["font-size"]), default=1.0) * scale
        stroke = self._ink(style, "stroke") if width > 0 else None
        if not (ink := fill or stroke):
            return
        dashes = [round(dash * scale, 3) for dash in values.lengths(style.get("stroke-dasharray"))] if stroke else []
        dashes *= 1 + len(dashes) % 2
        paint = Paint(
            fill.color if fill else None,
            stroke.color if stroke else None,
            round(width, 3) if stroke else 0.0,
            round(ink.opacity * context.opacity, 3),
            tuple(dashes) if any(dashes[1::2]) and min(dashes) >= 0 else (),
            fill.texture if fill else (),
        )
        paths = _subpaths(node, tag, context)
        self.canvas.add_path(paths, paint, context.clip, style.get("fill-rule") == "evenodd")
        if fill and fill.ramp and paint.opacity == 1 and len(paths) == 1 and len(self.gradients) < MOST_GRADIENTS:
            self._lay_gradient(*fill.ramp, paths[0], context)

    def _lay_gradient(self, server: Node, stops: tuple[Stop, ...], path: Subpath, context: Context) -> None:
        is_rectangle = len(path.xs) == 4 and all(len({round(at, 2) for at in own}) == 2 for own in (path.xs, path.ys))
        if not is_rectangle or not (visible := path.box.intersection(context.clip)):
            return
        matrix, whole = context.matrix, context.viewport
        if server.get("gradientUnits") != "userSpaceOnUse":  # the ends are shares of the shape's own box
            own = map_box(path.box, inverse(matrix))
            matrix, whole = compose((own.width, 0, 0, own.height, own.left, own.top), matrix), UNIT_SQUARE
        matrix = compose(values.transform(server.get("gradientTransform", "")), matrix)
        x1, y1, x2, y2 = (
            length(server.get(name, "100%" if name == "x2" else "0"), whole=whole.size(name[0] == "y"))
            for name in ("x1", "y1", "x2", "y2")
        )
        start, end = (map_box(Box.at(*point), matrix).center for point in ((x1, y1), (x2, y2)))
        stand_in = Rect(visible, Paint())
        self.gradients[stand_in] = PlacedGradient(stops, start, end, visible)
        self.inserts.append((len(self.canvas), stand_in))

    def _image(self, node: Node, context: Context) -> None:
        image = embedded_image(link_of(node), self._limits.pixels)
        if image is None or not _is_visible(context.style):
            return
        content = Box(0, 0, *image.size)
        port = _port(node, context, content)
        matrix = compose(values.fit(content, port, node.get("preserveAspectRatio")), context.matrix)
        window = map_box(port, context.matrix).intersection(context.clip)
        if window and (visible := map_box(content, matrix).intersection(window)) and visible.area:
            stand_in = Rect(visible, Paint())
            self.images[stand_in] = PlacedImage(image, matrix, visible)
            self.inserts.append((len(self.canvas), stand_in))

    def _text_color(self, opacity: float, style: Style) -> Color | None:
        ink = self._ink(style, "fill") or self._ink(style, "stroke")
        return ink.color if ink and opacity * share(style.get("opacity")) and float(style["font-size"]) > 0 else None

    def _ink(self, style: Style, role: str) -> Ink | None:
        text = style[role]
        if text == "none" or not _is_visible(style):
            return None
        link = values.reference(text)
        if link and (server := self._tree.by_id.get(link[0])) is not None:
            if server not in self._served:
                self._served[server] = self._pattern(server) if tag_of(server) == "pattern" else self._gradient(server)
            ink = self._served[server]
        else:
            text = link[1] if link else text
            color = values.color(style["color"] if text.lower() == "currentcolor" else text)
            ink = color and Ink(*color)
        opacity = ink.opacity * share(style.get(f"{role}-opacity")) if ink else 0.0
        return ink._replace(opacity=opacity) if ink and opacity else None

    def _content_of(self, server: Node) -> Node:
        """A gradient or a pattern with no children borrows those of the one that it links to."""
        target = None if len(server) else self._tree.target(server)
        return server if target is None else target

    def _gradient(self, server: Node) -> Ink | None:
        styles = {stop: self._cascade.style(stop, INITIAL) for stop in self._content_of(server).iter("{*}stop")}
        stops = tuple(
            (share(stop.get("offset", "0")), *color[0], color[1] * share(style.get("stop-opacity")))
            for stop, style in styles.items()
            if (color := values.color(style.get("stop-color", "black")))
        )
        if not stops:
            return None
        _, red, green, blue, opacity = np.mean(stops, axis=0).tolist()
        ramp = (server, stops) if tag_of(server) == "linearGradient" else None
        return Ink((round(red), round(green), round(blue)), opacity, ramp=ramp)

    def _pattern(self, server: Node) -> Ink | None:
        """Draws one tile, turns it as the pattern is turned, and describes the result."""
        from chartloom.documents.svg.patterns import repeated

        source = self._content_of(server)
        size = [length(server.get(side) or source.get(side), whole=1.0) for side in ("width", "height")]
        content = values.view_box(source.get("viewBox")) or Box(0, 0, *size)
        if self._in_pattern or content.width <= 0 or content.height <= 0:
            return None
        tile = Painter(self._tree, self._cascade, self._limits, content)
        tile._in_pattern = True
        tile.paint_children(source, Context(self._cascade.style(source, INITIAL), IDENTITY, content, content))
        pixels = repeated(tile.canvas.scene(), values.transform(server.get("patternTransform", "")))
        return Ink(ground_of(pixels), 1.0, texture_of(pixels))


def _is_visible(style: Style) -> bool:
    return style.get("visibility") not in ("hidden", "collapse")


def _subpaths(node: Node, tag: str, context: Context) -> list[Subpath]:
    contours = outline(node, tag, float(context.style["font-size"]), context.viewport)
    return [subpath(*contour, context.matrix) for contour in contours]


def _port(node: Node, context: Context, default: Box | None = None) -> Box:
    """The box that `x`, `y`, `width` and `height` describe."""
    em, (across, down) = float(context.style["font-size"]), (context.viewport.width, context.viewport.height)
    x, y = length(node.get("x"), em, across), length(node.get("y"), em, down)
    if default is None:
        return Box.at(x, y)
    width = length(node.get("width"), em, across, default.width)
    return Box(x, y, x + width, y + length(node.get("height"), em, down, default.height))
