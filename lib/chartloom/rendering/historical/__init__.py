"""A Scene as if it had been drawn by hand long ago. Every element stays where the Scene has it."""

from __future__ import annotations

from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image

from chartloom.rendering.historical.lettering import Hand, letter
from chartloom.rendering.historical.paper import aged_paper, worn
from chartloom.rendering.historical.pen import inked
from chartloom.scene import Scene
from chartloom.scene.render import render
from chartloom.scene.simvec import SIDE

_JPEG_QUALITY = 85


def historical_picture(scene: Scene, hand: Hand, seed: int) -> bytes:
    """A JPEG, as scans are, with one pixel to a SimVec unit."""
    rng, scale = np.random.default_rng(seed), SIDE / max(scene.box.width, scene.box.height)
    paper = aged_paper(rng, round(scene.box.width * scale), round(scene.box.height * scale))
    strokes = tuple(stroke for shape in scene.shapes for stroke in inked(rng, shape, 1 / scale))
    picture = Image.fromarray(render(replace(scene, elements=strokes), scale, paper))
    for text in scene.texts:
        letter(rng, picture, text, hand, scale)
    Image.fromarray(worn(rng, np.asarray(picture), paper)).save(file := BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return file.getvalue()
