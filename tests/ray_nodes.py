"""A Ray cluster of several nodes on loopback, with the resources and labels that KubeRay would give them.

The nodes come from `ray.cluster_utils`, in a process of their own. `ray start` adds a worker only where Ray may look
for its own address, which it does by opening a socket toward a public one.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from tempfile import mkdtemp

import psutil

from helm_chart import free_ports


class RayNodes:
    def __init__(self):
        self.folder = Path(mkdtemp(prefix="nodes-", dir="/tmp"))  # short enough for the path of a socket
        self.port, self.dashboard_port, self.metrics_port = free_ports(3)
        self.nodes = {}
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "AWS_"))}
        self.environment = inherited | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "HOME": str(self.folder),
            "RAY_TMPDIR": str(self.folder),
            "RAY_ADDRESS": f"127.0.0.1:{self.port}",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": token_hex(32),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_enable_worker_prestart": "0",  # or a node would start a Python for each of its logical CPUs
            "RAY_worker_niceness": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "none",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def __enter__(self):
        with (self.folder / "log").open("w") as log:
            self._host = subprocess.Popen(
                [sys.executable, "-m", "ray_nodes"],
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        return self

    def __exit__(self, *error):
        _kill(_family(self._host.pid))
        self._host.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start_head(self, group, variables=None, dashboard=False):
        ports = {"dashboard_port": self.dashboard_port, "metrics_export_port": self.metrics_port}
        self._start("head", group, variables, ports | {"gcs_server_port": self.port, "include_dashboard": dashboard})

    def start_workers(self, groups, variables=None):
        """`groups` gives each new node's name and its worker group. A node has its name as the label `node`."""
        for name, group in groups.items():
            self._start(name, group, variables, {"labels": group.get("labels", {}) | {"node": name}})

    def _start(self, name, group, variables, own):
        resources = {key.replace("-", "_"): int(value) for key, value in group["rayStartParams"].items()}
        print(json.dumps([variables or {}, resources | own]), file=self._host.stdin, flush=True)
        answer = self._host.stdout.readline()
        assert answer, (self.folder / "log").read_text()
        self.nodes[name] = int(answer)

    def processes(self, name):
        return _family(self.nodes[name])

    def kill(self, name):
        """As a lost machine goes: all at once, with no farewell."""
        _kill(self.processes(name))

    def start(self, *command, **variables):
        """A command on the head, with all that it prints in `stdout`."""
        return subprocess.Popen(
            list(map(str, command)),
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *command, status=0, **variables):
        return finished(self.start(*command, **variables), status)


def finished(process, status=0):
    try:
        output = process.communicate()[0]
    finally:
        process.kill()
    assert process.returncode == status, output
    return output


def _family(pid):
    with suppress(psutil.Error):
        return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return []


def _kill(processes):
    for end in (psutil.Process.suspend, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.Error):
                end(process)


def _host_nodes():
    """Starts a node for each line of input, and answers with its raylet's process id."""
    from unittest.mock import patch

    from ray.cluster_utils import Cluster

    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    cluster = Cluster()
    for line in sys.stdin:
        variables, settings = json.loads(line)
        with patch.dict(os.environ, variables):
            node = cluster.add_node(dashboard_agent_listen_port=0, **settings)
        print(node.all_processes["raylet"][0].process.pid, file=answers, flush=True)


if __name__ == "__main__":
    _host_nodes()
