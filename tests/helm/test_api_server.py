"""Against a real kube-apiserver with KubeRay's CRDs. No operator runs, so nothing is scheduled."""

import gzip
import json
import os
import subprocess
from contextlib import ExitStack
from secrets import token_hex

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from helm_chart import CHART, MANIFESTS, PRESETS, ROOT, Release, free_ports, helm, lacking, program
from run_output import wait_until

CRDS = ROOT.parent / "shared/kuberay-crds"
EVERYTHING = {
    "autoscaling": True,
    "bucket": "ours",
    "image": {"pullSecrets": ["pull"]},
    "modelCache": {"size": "500Gi", "storageClassName": "shared"},
    "serviceAccount": {"annotations": {"eks.amazonaws.com/role-arn": "role"}},
    "networkPolicy": {"operatorNamespace": "kuberay"},
    "podLabels": {"team": "archive"},
    "head": {"nodeSelector": {"pool": "steady"}},
    "workers": {"large": {"replicas": 1, "cpus": 30, "memory": "100Gi", "resources": {"ephemeral-storage": "50Gi"}}},
}


class Server:
    def __init__(self, folder, port, token):
        place = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(folder / "apiserver.crt")}
        config = {
            "clusters": [{"name": "test", "cluster": place | {"tls-server-name": "127.0.0.1"}}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (folder / "kubeconfig").write_text(json.dumps(config))
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}

    def kubectl(self, *arguments, text=None, check=True):
        command = [program("kubectl"), *arguments]
        result = subprocess.run(command, input=text, env=self.environment, capture_output=True, text=True)
        assert not check or result.returncode == 0, result.stderr
        return result

    def admit_pods(self, release):
        """A CRD checks a pod template's shape only. A Pod also meets the core rules and the restricted standard."""
        pods = [
            pod | {"apiVersion": "v1", "kind": "Pod", "metadata": pod["metadata"] | {"name": name}}
            for name, pod in release.pods.items()
        ]
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": pods})
        return self.kubectl("create", "--dry-run=server", "--validate=strict", "-f", "-", text=text, check=False)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not CRDS.is_dir():
        lacking(f"KubeRay's CRDs are not in {CRDS}")
    folder, token = tmp_path_factory.mktemp("kubernetes"), token_hex(16)
    store, peer, port = free_ports(3)
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )
    (folder / "key").write_bytes(key)
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    etcd = f"""--listen-client-urls=http://127.0.0.1:{store} --advertise-client-urls=http://127.0.0.1:{store}
        --listen-peer-urls=http://127.0.0.1:{peer} --unsafe-no-fsync"""
    api = f"""--etcd-servers=http://127.0.0.1:{store} --cert-dir=. --bind-address=127.0.0.1 --secure-port={port}
        --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24
        --service-account-issuer=https://localhost --service-account-key-file=key
        --service-account-signing-key-file=key --token-auth-file=tokens --authorization-mode=RBAC
        --disable-admission-plugins=ServiceAccount"""
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for name, flags in (("etcd", etcd), ("kube-apiserver", api)):
            process = subprocess.Popen([program(name), *flags.split()], cwd=folder, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        server = Server(folder, port, token)
        wait_until(lambda: (folder / "apiserver.crt").exists())
        wait_until(lambda: server.kubectl("get", "--raw=/readyz", check=False).returncode == 0)
        for kind in ("rayjobs", "raycronjobs"):
            text = gzip.decompress((CRDS / f"ray.io_{kind}.yaml.gz").read_bytes()).decode()
            server.kubectl("apply", "--server-side", "-f", "-", text=text)
        wait_until(lambda: server.kubectl("get", "rayjobs,raycronjobs", check=False).returncode == 0)
        server.kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
        yield server


def test_every_manifest_applies_as_it_is_and_its_pods_are_admitted(server):
    server.kubectl("apply", "--validate=strict", "-f", ROOT / "k8s")
    assert len(server.kubectl("get", "rayjobs,raycronjobs", "-o", "name").stdout.split()) >= len(MANIFESTS)
    for file in MANIFESTS:
        result = server.admit_pods(Release(file.read_text()))
        assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "presets", "values"),
    [
        *((file.stem, [file.stem], {}) for file in PRESETS),
        ("kueue", [], {"queue": "batch"}),
        ("doctor", [], {"doctor": True}),
        ("everything", ["a100", "spot"], EVERYTHING),
    ],
)
def test_every_preset_installs_and_says_how_to_watch(server, name, presets, values):
    result = helm("install", name, CHART, presets=presets, values=values, env=server.environment)
    assert result.returncode == 0, result.stderr
    assert "kubectl -n default logs -f job/" in result.stdout
    text = helm("template", name, CHART, presets=presets, values=values).stdout
    server.kubectl("apply", "--dry-run=server", "--validate=strict", "-f", "-", text=text)
    result = server.admit_pods(Release(text))
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [("maxReplicas:", "maxReplica:", "maxReplica"), ("memory: 8Gi", "memory: 8 GB", "memory")],
)
def test_a_broken_manifest_is_rejected(server, right, wrong, message):
    text = (ROOT / "k8s/rayjob-distill.yaml").read_text().replace(right, wrong)
    result = server.kubectl("apply", "--dry-run=server", "--validate=strict", "-f", "-", text=text, check=False)
    assert result.returncode != 0
    assert message in result.stderr


def test_a_pod_that_may_gain_privileges_is_not_admitted(server):
    text = (ROOT / "k8s/rayjob-distill.yaml").read_text().replace("Escalation: false", "Escalation: true")
    assert "violates PodSecurity" in server.admit_pods(Release(text)).stderr
