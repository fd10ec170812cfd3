"""The Helm chart and its manifests, as the objects that a cluster would get."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
CHART = ROOT / "helm/chartloom"
MANIFESTS = sorted((ROOT / "k8s").glob("*.yaml"))
JOB_FILES = sorted((CHART / "jobs").glob("*.yaml"))
PRESETS = sorted((CHART / "presets").glob("*.yaml"))


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or lacking(f"{name} is not on PATH; scripts/test installs it")


def free_ports(count):
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def helm(*arguments, job="distill", presets=(), values=None, **options):
    files = [*([CHART / f"jobs/{job}.yaml"] if job else []), *(CHART / f"presets/{name}.yaml" for name in presets)]
    command = [program("helm"), *arguments, *(f"--values={file}" for file in files), "--values=-"]
    return subprocess.run(command, input=yaml.safe_dump(values or {}), capture_output=True, text=True, **options)


class Release:
    def __init__(self, text):
        self.objects = {found["kind"]: found for found in yaml.load_all(text, yaml.CSafeLoader) if found}
        self.job = self.objects.get("RayJob") or self.objects["RayCronJob"]
        self.spec = self.job["spec"].get("jobTemplate", self.job["spec"])
        self.cluster = self.spec["rayClusterSpec"]
        self.head, self.groups = self.cluster["headGroupSpec"], self.cluster["workerGroupSpecs"]
        self.pods = {"submitter": self.spec["submitterPodTemplate"], "head": self.head["template"]}
        self.pods |= {group["groupName"]: group["template"] for group in self.groups}
        self.files = self.objects["ConfigMap"]["data"]
        self.job_name = "-".join(self.spec["entrypoint"].partition(" --")[0].split()[1:])

    @classmethod
    def of(cls, **choices):
        result = helm("template", "run", CHART, **choices)
        assert result.returncode == 0, result.stderr
        return cls(result.stdout)

    def local_config(self, folder):
        """The config as a file, with `folder` for the bucket. One job reads its source to plan its stages."""
        (folder / "summaries").mkdir(parents=True, exist_ok=True)
        (folder / "summaries/a.png").write_bytes((ROOT / "examples/recycling.png").read_bytes())
        (folder / "summaries/rows.jsonl").write_text('{"image": "a.png", "summary": "Glass leads."}')
        (folder / "config.yaml").write_text(self.files["config.yaml"].replace("s3://${CHARTLOOM_BUCKET}", str(folder)))
        return str(folder / "config.yaml")

    def container(self, pod):
        return self.pods[pod]["spec"]["containers"][0]

    def variables(self, pod, secret):
        """As the kubelet fills them in, from the content of the Secret."""
        container = self.container(pod)
        own = {
            each["name"]: each["value"] if "value" in each else secret[each["valueFrom"]["secretKeyRef"]["key"]]
            for each in container["env"]
        }
        return (secret if container["envFrom"] else {}) | own
