"""An SVG as a scene, by its geometry alone. Nothing that it links to is fetched."""

from chartloom.documents.svg.document import open_svg

__all__ = ["open_svg"]
