"""Against a real kube-apiserver with KubeRay's CRDs. No operator runs, so nothing is scheduled."""

import pytest

from helm_chart import CHART, MANIFESTS, PRESETS, ROOT, Release, helm
from kube_api import api_server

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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as server:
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
