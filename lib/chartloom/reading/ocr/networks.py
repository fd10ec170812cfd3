"""Opens the networks that read pictures."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any

_USUAL_PIXELS = 1_000_000  # of a picture, up to which a network may keep the memory that it took


@cache
def _opened(path: Path, keep_memory: bool) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))  # 0 means every core
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = keep_memory  # it saves a fifth of the time, and keeps the largest call's memory
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def open_network(path: Path, pixels: int = 0) -> Any:
    """For a picture of so many pixels."""
    return _opened(path, pixels < _USUAL_PIXELS)
