"""Loads the networks. RapidOCR supplies the files; it is never imported, so it never tries a download."""

from __future__ import annotations

import os
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DETECTOR, RECOGNIZER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"


@cache
def open_network(path: Path, keep_memory: bool = False) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))  # 0 means every core
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = keep_memory  # the arena would keep the largest page's memory for good
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@cache
def session(name: str) -> Any:
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{name}")
    return open_network(Path(str(path)), keep_memory=name == RECOGNIZER)


def run(name: str, batch: NDArray[Any]) -> NDArray[np.float32]:
    """`batch` is (n, height, width, RGB); the networks take BGR planes from -1 to 1."""
    planes = np.ascontiguousarray(batch[..., ::-1].transpose(0, 3, 1, 2), dtype=np.float32)
    output: NDArray[np.float32] = session(name).run(None, {"x": planes / 127.5 - 1})[0]
    return output
