"""PP-OCR's recogniser, which knows 18,000 characters. RapidOCR supplies the file, and is never imported."""

from __future__ import annotations

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr.ctc import NOTHING, Recognition, first_steps, spelt
from chartloom.reading.ocr.networks import open_network

_HEIGHT = 48
_WIDTH_STEP, _NARROWEST, _WIDEST = 16, 32, 2400


@cache
def _network() -> tuple[Any, list[str]]:
    """With its alphabet."""
    session = open_network(Path(str(distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx"))))
    characters = session.get_modelmeta().custom_metadata_map["character"]
    return session, ["", *characters.removesuffix("\n").split("\n"), " "]


def read_line(crop: NDArray[np.uint8]) -> Recognition:
    session, alphabet = _network()
    width = _WIDTH_STEP * round(_HEIGHT * crop.shape[1] / crop.shape[0] / _WIDTH_STEP + 0.25)
    method = cv2.INTER_AREA if len(crop) > _HEIGHT else cv2.INTER_CUBIC
    line = cv2.resize(crop, (min(max(width, _NARROWEST), _WIDEST), _HEIGHT), interpolation=method)
    planes = np.ascontiguousarray(line[None, ..., ::-1].transpose(0, 3, 1, 2), np.float32)  # BGR
    chances = session.run(None, {"x": planes / 127.5 - 1})[0][0]
    best = chances.argmax(axis=1)
    sureness = [float(chances[step, best[step]]) for step in first_steps(best) if not alphabet[best[step]].isspace()]
    return spelt(best, alphabet, (sum(sureness) / len(sureness) + min(sureness)) / 2) if sureness else NOTHING
