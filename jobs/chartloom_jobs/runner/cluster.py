"""Joins the Ray cluster that the job runs in, or starts a private Ray that stays on this machine."""

from __future__ import annotations

import os
import shutil
import site
import socket
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from operator import ge
from pathlib import Path
from secrets import token_hex
from subprocess import DEVNULL, PIPE, Popen
from tempfile import mkdtemp
from urllib.parse import urlsplit

import psutil

from chartloom.errors import SetupError
from chartloom_jobs.runner.nodes import Node, live_nodes, promised_nodes

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name: on every system, Ray then listens on loopback and does not look for its public address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Ray would end a whole worker when memory is short. Its child process, with the one input at fault, goes instead.
    "RAY_memory_monitor_refresh_ms": "0",
    # Otherwise, under `uv run`, Ray packs the working folder, which may be the archive, and sends it to the workers.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
_OBJECT_STORE_BYTES_PER_CPU = 256 * 2**20
_CONNECT_SECONDS = 10
_UNDERTAKER = 'read line; scratch=$1; shift; kill -s KILL "$@"; sleep 5; rm -rf -- "$scratch"'


@dataclass(frozen=True)
class Cluster:
    cpus: int
    environment: Mapping[str, str] = field(default_factory=dict)  # what each worker must set for itself
    gpus: float = 0
    is_private: bool = False
    limit: Sequence[Node] = ()  # the most that it will ever have, where that is known


@contextmanager
def connect(cpus: int | None = None, check_machine: Callable[[], None] = lambda: None) -> Iterator[Cluster]:
    """`cpus` sizes a private Ray, and is the machine's by default. A Ray that the caller started is left running.

    `check_machine` is called before a private Ray starts.
    """
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        yield _joined_cluster()
    elif address := _surrounding_cluster():
        import ray

        try:
            ray.init(address)
            yield _joined_cluster()
        except (ConnectionError, ray.exceptions.AuthenticationError) as error:
            raise SetupError(f"the Ray cluster at {address} cannot be joined: {error}") from None
        finally:
            ray.shutdown()
    else:
        check_machine()
        with private_ray(cpus) as cluster:
            yield cluster


@contextmanager
def private_ray(cpus: int | None = None) -> Iterator[Cluster]:
    # Not under TMPDIR, which may be too long for the path of a socket.
    scratch = Path(mkdtemp(prefix="chartloom-", dir=os.environ.get("RAY_TMPDIR", "/tmp")))
    # Even with statistics off, Ray asks the clouds' metadata addresses where it runs, unless its home has this file.
    (scratch / "ray_bootstrap_config.yaml").write_text("{}")
    scratch_home = {"HOME": str(scratch), "PYTHONUSERBASE": site.getuserbase()}
    home = {"HOME": str(Path.home())} if "HOME" in os.environ else {}
    with _environment(_QUIET | {"RAY_AUTH_TOKEN": token_hex(32)}):
        import ray
        from ray._private import ray_constants
        from ray._private.utils import get_num_cpus
        from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

        AuthenticationTokenLoader.instance().reset_cache()  # of any Ray that this process used before
        ray_constants.ENABLE_RAY_CLUSTER = False  # it was read on import, which may have come earlier
        cpus = cpus or max(1, min(int(get_num_cpus()), _allowed_cpus()))
        older = set(psutil.Process().children(recursive=True))
        try:
            with _environment(scratch_home), _starting():
                ray.init(
                    "local",
                    num_cpus=cpus,
                    object_store_memory=_OBJECT_STORE_BYTES_PER_CPU * min(cpus, 8),
                    include_dashboard=False,
                    _temp_dir=str(scratch),
                )
            with _undertaker(scratch, older):
                nodes = list(live_nodes().values())
                yield Cluster(cpus, home, nodes[0].gpus, is_private=True, limit=nodes)
        finally:
            ray.shutdown()
            AuthenticationTokenLoader.instance().reset_cache()
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Ray's time-outs have no type of their own
        cause = str(error).strip().partition("\n")[0]
        raise SetupError(f"Ray did not start, perhaps because this machine is too busy; try again: {cause}") from error


@contextmanager
def _undertaker(scratch: Path, older: set[psutil.Process]) -> Iterator[None]:
    """Clears up if this process is killed. Most of Ray ends with it, but the agents and the scratch folder do not."""
    agents = []
    for process in set(psutil.Process().children(recursive=True)) - older:
        with suppress(psutil.Error):
            if any(word.endswith(("Agent", "agent.py", "agent/main.py")) for word in process.cmdline()[:3]):
                agents.append(str(process.pid))
    command = ["/bin/sh", "-c", _UNDERTAKER, "sh", str(scratch), *agents]
    with Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True) as shell:
        try:
            yield
        finally:
            shell.kill()


def _allowed_cpus() -> int:
    """Ray heeds a container's quota, but not the cores that `taskset` or a batch scheduler gave."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _joined_cluster() -> Cluster:
    """At the size that was promised, since workers may still be starting, unless it has outgrown that."""
    live, promised = list(live_nodes().values()), promised_nodes()
    nodes = promised if all(map(ge, _totals(promised), _totals(live))) else live
    cpus, gpus = _totals(nodes)
    return Cluster(max(1, int(cpus)), gpus=gpus, limit=promised if nodes is promised else ())


def _totals(nodes: Sequence[Node]) -> tuple[float, float]:
    return sum(node.count * node.cpus for node in nodes), sum(node.count * node.gpus for node in nodes)


def _surrounding_cluster() -> str | None:
    """The address in RAY_ADDRESS, or else that of a live `ray start` on this machine."""
    if address := os.environ.get("RAY_ADDRESS"):
        if address == "local":
            return None
        if "://" in address:
            raise SetupError(f"RAY_ADDRESS is {address}; run the command in the cluster, as `ray job submit` does")
        if address != "auto" and not _answers(address):  # Ray itself would keep trying for many minutes
            raise SetupError(f"no Ray cluster answers at {address}; correct RAY_ADDRESS, or unset it to run locally")
        return address
    note = Path(os.environ.get("RAY_TMPDIR") or os.environ.get("TMPDIR") or "/tmp", "ray", "ray_current_cluster")
    try:
        address = note.read_text().strip()
    except OSError:
        return None
    return address if _answers(address) else None


def _answers(address: str) -> bool:
    try:
        parts = urlsplit(f"//{address}")
        socket.create_connection((parts.hostname, parts.port or 0), _CONNECT_SECONDS).close()
    except (OSError, ValueError):
        return False
    return True


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
