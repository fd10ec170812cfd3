"""Ray Train's backend for torch's process group.

Ray's own would need torch on the head, and its store listens on every interface even where all workers share a machine.
"""

from __future__ import annotations

import os
import socket
from datetime import timedelta
from pathlib import Path
from secrets import token_hex
from tempfile import gettempdir
from typing import Any

import ray
from ray.train.backend import Backend, BackendConfig

_PEER_SECONDS = 3600  # for the slowest worker to load a model, or to write its share of a checkpoint


class ProcessGroup(BackendConfig):
    @property
    def backend_cls(self) -> type[Backend]:
        return _Backend


class _Backend(Backend):
    share_cuda_visible_devices = True  # NCCL needs to see the other GPUs of its machine

    def on_start(self, worker_group: Any, backend_config: BackendConfig) -> None:
        is_one_machine = len(set(worker_group.execute(node_id))) == 1
        worker_group.execute(_join, worker_group.execute_single(0, _meeting_place, is_one_machine))


def node_id() -> str:
    return str(ray.get_runtime_context().get_node_id())


def _meeting_place(is_one_machine: bool) -> str:
    if is_one_machine:
        return Path(gettempdir(), f"chartloom-{token_hex(8)}").as_uri()
    host = ray.util.get_node_ip_address()  # type: ignore[no-untyped-call]
    with socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        return f"tcp://{f'[{host}]' if ':' in host else host}:{probe.getsockname()[1]}"


def _join(place: str) -> None:
    context, gpus = ray.train.get_context(), ray.get_gpu_ids()
    rank, size, local_rank = context.get_world_rank(), context.get_world_size(), context.get_local_rank()
    if gpus:  # DeepSpeed and vLLM each take the visible GPU of this number
        local_rank = os.environ["CUDA_VISIBLE_DEVICES"].split(",").index(str(gpus[0]))
    else:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(local_rank), WORLD_SIZE=str(size))
    if place.startswith("file:"):
        loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
        os.environ.update(GLOO_SOCKET_IFNAME=loopback, NCCL_SOCKET_IFNAME=loopback)
    import torch

    if has_gpu := torch.cuda.is_available():
        torch.cuda.set_device(local_rank)
    torch.distributed.init_process_group(
        "nccl" if has_gpu else "gloo", place, timedelta(seconds=_PEER_SECONDS), size, rank
    )
