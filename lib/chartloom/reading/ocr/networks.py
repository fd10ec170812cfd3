"""Loads the networks. RapidOCR supplies the files; it is never imported, so it never tries a download."""

from __future__ import annotations

import os
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FULL_HEIGHT, QUICK_HEIGHT = 48, 32  # pixels of a line: the recogniser is shipped for the first
_USUAL_PIXELS = 1_000_000  # of a picture, up to which a network may keep the memory that it took
_ROWS_PER_FEATURE = 16


class Recognizer(NamedTuple):
    sessions: dict[int, Any]  # by the height of a line; each gives features, (lines, steps, features)
    weights: NDArray[np.float32]  # (features + 1, characters): the last layer, with its bias as the last row
    alphabet: list[str]  # the blank comes first


def _session(model: bytes, keep_memory: bool) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))  # 0 means every core
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = keep_memory  # it saves a fifth of the time, and keeps the largest call's memory
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@cache
def _opened(path: Path, keep_memory: bool) -> Any:
    return _session(path.read_bytes(), keep_memory)


def open_network(path: Path, pixels: int) -> Any:
    """For a picture of so many pixels."""
    return _opened(path, pixels < _USUAL_PIXELS)


@cache
def _shipped(name: str) -> Path:
    return Path(str(distribution("rapidocr").locate_file(f"rapidocr/models/{name}")))


def detector(pixels: int) -> Any:
    return open_network(_shipped("PP-OCRv6_det_small.onnx"), pixels)


@cache
def recognizer() -> Recognizer:
    """For either height, and without its last layer, of whose 18,000 outputs a step needs only the best."""
    import onnx

    model = onnx.load(_shipped("PP-OCRv6_rec_small.onnx"))
    graph = model.graph
    last = max(index for index, node in enumerate(graph.node) if node.op_type == "MatMul")
    product, total = graph.node[last : last + 2]
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    weights = np.vstack([onnx.numpy_helper.to_array(tensors[node.input[1]]) for node in (product, total)])
    graph.output[0].CopyFrom(onnx.helper.make_tensor_value_info(product.input[0], onnx.TensorProto.FLOAT, None))
    del graph.node[last:], graph.value_info[:]
    characters = next(entry.value for entry in model.metadata_props if entry.key == "character")
    alphabet = ["", *characters.removesuffix("\n").split("\n"), " "]
    (pool,) = (node for node in graph.node if node.op_type == "AveragePool")
    sessions = {}
    for height in (FULL_HEIGHT, QUICK_HEIGHT):
        graph.input[0].type.tensor_type.shape.dim[2].dim_value = height
        for attribute in pool.attribute:
            if attribute.name in ("kernel_shape", "strides"):
                attribute.ints[0] = height // _ROWS_PER_FEATURE
        sessions[height] = _session(model.SerializeToString(), keep_memory=True)
    return Recognizer(sessions, weights, alphabet)


def run(session: Any, batch: NDArray[Any]) -> NDArray[np.float32]:
    """`batch` is (n, height, width, RGB); the networks take BGR planes from -1 to 1."""
    planes = np.ascontiguousarray(batch[..., ::-1].transpose(0, 3, 1, 2), dtype=np.float32)
    output: NDArray[np.float32] = session.run(None, {"x": planes / 127.5 - 1})[0]
    return output
