"""ECharts code to pictures, and the tests that tell good pictures from bad.

with Renderer() as renderer:
    drawing = renderer.render('{"series": [{"type": "pie", "data": [1, 2]}]}')
"""

from chartloom.rendering.drawing import Drawing
from chartloom.rendering.flaws import Flaw
from chartloom.rendering.renderer import Renderer, RenderError, RenderOptions, check_rendering

__all__ = ["Drawing", "Flaw", "RenderError", "RenderOptions", "Renderer", "check_rendering"]
