import json
import re
import subprocess

import pytest
import yaml
from typer.main import get_command

from chartloom.training.presets import RECIPES
from chartloom_jobs.catalog import JOBS, builder_of, config_model_of
from chartloom_jobs.cli import app
from chartloom_jobs.runner.config import load_config
from helm_chart import CHART, JOB_FILES, MANIFESTS, PRESETS, ROOT, Release, helm, program


def job_commands(group=None, words=()):
    """Every command that takes a config and writes a run."""
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from job_commands(command, (*words, name))
        elif {"config", "out"} <= {parameter.name for parameter in command.params}:
            yield [*words, name]


def _needs_gpus(file):
    return yaml.safe_load(file.read_text()).get("workers", {}).get("cpu", {}).get("replicas") == 0


@pytest.fixture(scope="module")
def releases():
    """Every manifest, every job on a cluster of CPUs and on one with GPUs, and the features that change the spec."""
    found = {file.name: Release(file.read_text()) for file in MANIFESTS}
    for file in JOB_FILES:
        if not _needs_gpus(file):
            found[f"{file.stem} on CPUs"] = Release.of(job=file.stem, presets=["cpu-only"])
    found["digitize with GPUs"] = Release.of(job="digitize", values={"workers": {"gpu": {"replicas": 1}}})
    found["autoscaling"] = Release.of(presets=["a100", "spot"], values={"autoscaling": True})
    found["kueue"] = Release.of(values={"queue": "batch"})
    return found


def test_every_job_has_its_values_its_manifest_and_its_place_in_the_catalog():
    commands = {"-".join(words): words for words in job_commands()}
    values = {file.stem: yaml.safe_load(file.read_text()) for file in JOB_FILES}
    expected = {name: words for name, words in commands.items() if name != "train"}
    assert {name: each["command"] for name, each in values.items()} == expected | {
        f"train-{recipe}": ["train"] for recipe in RECIPES
    }
    assert all(values[f"train-{recipe}"]["config"]["recipe"] == recipe for recipe in RECIPES)
    assert {file.name for file in MANIFESTS} >= {f"rayjob-{name}.yaml" for name in values}
    assert JOBS.keys() == commands.keys()


def test_the_manifests_are_what_the_chart_gives(tmp_path):
    program("helm")
    subprocess.run([ROOT / "scripts/manifests", tmp_path], check=True)
    fresh = {file.name: Release(file.read_text()).objects for file in tmp_path.iterdir()}
    assert fresh == {file.name: Release(file.read_text()).objects for file in MANIFESTS}, "run scripts/manifests"


@pytest.mark.parametrize("preset", [file.stem for file in PRESETS])
def test_helm_finds_nothing_to_lint(preset):
    result = helm("lint", "--strict", CHART, presets=[preset])
    assert result.returncode == 0, result.stdout


def test_each_config_makes_its_job_and_keeps_all_state_in_the_bucket(releases, tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTLOOM_BUCKET", "ours/charts")
    for release in releases.values():
        (file := tmp_path / "config.yaml").write_text(release.files["config.yaml"])
        model = config_model_of(release.job_name)
        assert load_config(model, str(file)).out.startswith("s3://ours/charts/")
        assert builder_of(release.job_name)(load_config(model, release.local_config(tmp_path))).stages


def test_a_training_job_has_a_worker_for_each_a100(releases):
    for recipe in RECIPES:
        release = releases[f"rayjob-train-{recipe}.yaml"]
        config, (group,) = yaml.safe_load(release.files["config.yaml"]), release.groups
        assert config["workers"] == group["maxReplicas"] * int(group["rayStartParams"]["num-gpus"])
        assert "A100" in str(release.pods["gpu"]["spec"]["affinity"])


def test_the_operator_would_accept_each_job(releases):
    """The rules of KubeRay's own validation and pod builder, which its CRDs do not hold."""
    for release in releases.values():
        spec, cluster, name = release.spec, release.cluster, release.job["metadata"]["name"]
        assert re.fullmatch("[a-z]([-a-z0-9]*[a-z0-9])?", name)
        assert len(name) <= (47 if release.job["kind"] == "RayJob" else 36)
        assert re.fullmatch(r"chartloom [-a-z0-9 ]+ --config [a-z/.]+", spec["entrypoint"])  # bash gets it unquoted
        assert spec["submissionMode"] == "K8sJobMode"
        assert spec["shutdownAfterJobFinishes"]  # which `suspend` and the TTL need
        assert not {"deletionStrategy", "clusterSelector", "runtimeEnvYAML"} & spec.keys()
        assert min(spec["activeDeadlineSeconds"], spec["preRunningDeadlineSeconds"], spec["backoffLimit"]) > 0
        assert tuple(map(int, cluster["rayVersion"].split("."))) >= (2, 52)
        assert "networkPolicy" not in cluster  # behind a feature gate
        for group in release.groups:
            assert 0 <= group["minReplicas"] <= group["replicas"] <= group["maxReplicas"]
        for group in (release.head, *release.groups):
            assert "resources" not in group
            assert "labels" not in group["rayStartParams"]
        assert all(pod["spec"]["restartPolicy"] == "Never" for pod in release.pods.values())
        mounts = {mount["mountPath"] for mount in release.container("head")["volumeMounts"]}
        assert spec["entrypoint"].split()[-1].removesuffix("/config.yaml") in mounts


def test_other_pods_can_submit_no_code_and_ours_hold_no_token_they_do_not_need(releases):
    for name, release in releases.items():
        assert release.cluster["authOptions"] == {"mode": "token"}
        policy = release.objects["NetworkPolicy"]["spec"]
        ours = policy["podSelector"]["matchLabels"]
        assert all(ours.items() <= pod["metadata"]["labels"].items() for pod in release.pods.values())
        assert [rule["from"] for rule in policy["ingress"] if "ports" not in rule] == [
            [{"podSelector": {"matchLabels": ours}}]
        ]
        with_token = [role for role, pod in release.pods.items() if pod["spec"]["automountServiceAccountToken"]]
        assert with_token == (["head"] if name == "autoscaling" else [])
        assert "envFrom" not in release.container("submitter")


def test_the_head_is_told_the_true_size_of_its_cluster(releases):
    for release in releases.values():
        told = json.loads(release.variables("head", {"CHARTLOOM_BUCKET": "b"})["CHARTLOOM_NODES"])
        for node, group in zip(told, release.groups, strict=True):
            gpus = release.container(group["groupName"])["resources"]["limits"].get("nvidia.com/gpu", 0)
            cpus = int(group["rayStartParams"]["num-cpus"])
            assert node == {"count": group["maxReplicas"], "cpus": cpus, "gpus": int(gpus), "labels": group["labels"]}
    assert [group["replicas"] for group in releases["autoscaling"].groups] == [0, 0]


def test_spot_and_a100_combine_and_the_head_stays_off_spot_nodes(releases):
    pods = {name: pod["spec"] for name, pod in releases["autoscaling"].pods.items()}
    assert {"nvidia.com/gpu", "cloud.google.com/gke-spot"} <= {each["key"] for each in pods["gpu"]["tolerations"]}
    assert "A100" in str(pods["gpu"]["affinity"])
    for name in ("head", "submitter"):
        assert "tolerations" not in pods[name]
        (term,) = pods[name]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"].values()
        assert {each["operator"] for each in term[0]["matchExpressions"]} == {"NotIn"}


def test_the_users_image_and_account_reach_every_pod():
    image = {"repository": "ours/chartloom", "tag": "v2", "pullSecrets": ["pull"]}
    release = Release.of(values={"image": image, "serviceAccount": {"name": "s3-writer"}, "bucket": "ours"})
    for name, pod in release.pods.items():
        assert release.container(name)["image"] == f"ours/chartloom:v2-{'cuda' if name == 'gpu' else 'cpu'}"
        assert (pod["spec"]["imagePullSecrets"], pod["spec"]["serviceAccountName"]) == ([{"name": "pull"}], "s3-writer")
    assert "ServiceAccount" not in release.objects
    assert release.variables("cpu", {})["CHARTLOOM_BUCKET"] == "ours"


def test_a_model_in_the_config_replaces_the_jobs_own_whole():
    config = yaml.safe_load(Release.of(values={"config": {"teacher": {"engine": "openai:r1"}}}).files["config.yaml"])
    assert (config["teacher"], config["coder"]["replicas"]) == ({"engine": "openai:r1"}, 4)


def test_a_large_number_stays_a_whole_number():
    release = Release.of(job="synthesize-simvec", values={"config": {"count": 25_000_000}, "env": {"SIZE": 30_000_000}})
    assert "count: 25000000\n" in release.files["config.yaml"]
    assert release.variables("cpu", {"CHARTLOOM_BUCKET": "b"})["SIZE"] == "30000000"


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("run", {"command": []}, "no job is chosen"),
        ("run", {"command": ["distill; id"]}, "command"),
        ("run", {"worker": {}}, "worker"),
        ("run", {"workers": {"cpu": {"memory": "24"}}}, "memory"),
        ("run", {"workers": {"cpu": {"replicas": 0}, "gpu": {"replicas": 0}}}, "there are no workers"),
        ("run", {"workers": {"cpu": {"minReplicas": 3}}}, "minReplicas is above replicas"),
        ("run", {"bucket": "s3://ours"}, "bucket"),
        ("run", {"rayVersion": "2.51.0"}, "rayVersion"),
        ("run", {"schedule": "nightly"}, "schedule"),
        ("run", {"queue": "batch", "autoscaling": True}, "Kueue"),
        ("run", {"config": {"teacher": {"engine": "openai:a", "api_key": "k"}}}, "seems to hold a secret"),
        ("run", {"env": {"AWS_SECRET_ACCESS_KEY": "k"}}, "move it from `env` to the Secret"),
        ("run", {"workers": {"gpu": {"env": {"HF_TOKEN": "k"}}}}, "move it from `env` to the Secret"),
        ("r" * 48, {}, "at most 47"),
        ("r" * 37, {"schedule": "@daily"}, "at most 36"),
        ("2024", {}, "a letter first"),
    ],
)
def test_values_that_could_not_work_or_would_leak_are_refused(name, values, message):
    result = helm("template", name, CHART, values=values)
    assert result.returncode != 0
    assert message in result.stderr


def test_the_chart_the_images_and_the_package_agree_on_versions():
    ray = yaml.safe_load((CHART / "values.yaml").read_text())["rayVersion"]
    for file in ("constraints.txt", "docker/constraints-cuda.txt"):
        assert f"\nray=={ray}\n" in (ROOT / file).read_text()
    version = yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"]
    assert f'\nversion = "{version}"\n' in (ROOT / "pyproject.toml").read_text()
    assert re.search('PACKAGE = "(.*)"', (ROOT / "hatch_build.py").read_text())[1] in (ROOT / "Dockerfile").read_text()


def test_the_image_has_every_font_that_the_factories_draw_with():
    from chartloom.rendering.historical.lettering import HANDS
    from chartloom.synthesis.catalog import fonts

    installed = set((ROOT / "docker/install.sh").read_text().split())
    assert {font.package for font in fonts().values()} | set(HANDS.values()) <= installed
