"""The manifests on real Ray nodes that are shaped like their worker groups, with GPUs that are only counted."""

import json
import sys
import time

import pytest

from helm_chart import MANIFESTS, ROOT, Release
from ray_nodes import RayNodes, finished
from run_output import rows_of, wait_until

DRIVER = sys.executable, "-m", "cluster_drivers"
SECRET = {"CHARTLOOM_BUCKET": "ours"}
RELEASES = [Release(file.read_text()) for file in MANIFESTS]
DISTILL = Release((ROOT / "k8s/rayjob-distill.yaml").read_text())


def nodes_of(release):
    return {f"{group['groupName']}-{n}": group for group in release.groups for n in range(group["maxReplicas"])}


@pytest.fixture(scope="module")
def cluster():
    """Has the nodes of every manifest."""
    groups = {}
    for release in RELEASES:
        for name, group in nodes_of(release).items():
            assert groups.setdefault(name, group)["rayStartParams"] == group["rayStartParams"]
    with RayNodes() as nodes:
        nodes.start_head(DISTILL.head)
        nodes.start_workers(groups)
        yield nodes


def test_the_actors_of_each_manifest_all_find_a_place_and_leave_nothing_idle(cluster, tmp_path):
    cases = [
        {
            "job": release.job_name,
            "config": release.local_config(tmp_path / str(number)),
            "variables": release.variables("head", SECRET),
            "nodes": list(nodes_of(release)),
        }
        for number, release in enumerate(RELEASES)
    ]
    lines = cluster.run(*DRIVER, "place", json.dumps(cases)).splitlines()

    def total(release, resource):
        return sum(int(group["rayStartParams"][resource]) for group in nodes_of(release).values())

    def cpus(release):
        """Some CPU pods wait for code to draw or for data to build, which the stages placed here do not do."""
        return 0 if release.job_name in ("evaluate", "retrain") else total(release, "num-cpus")

    assert [json.loads(line.removeprefix("placed")) for line in lines if line.startswith("placed")] == [
        [release.job_name, True, cpus(release), total(release, "num-gpus")] for release in RELEASES
    ]


def test_coder_and_teacher_each_get_gpus_of_their_own(cluster, tmp_path):
    config = DISTILL.local_config(tmp_path)
    cluster.run(*DRIVER, "rehearse", "distill", config, tmp_path, **DISTILL.variables("head", SECRET))
    coders, (teacher,) = ([file.read_text() for file in tmp_path.glob(f"{name}-*")] for name in ("coder", "teacher"))
    assert (len(coders), sorted([*coders, *teacher.split(",")])) == (4, list("01234567"))


def test_each_grpo_workers_vllm_takes_that_workers_gpu_and_no_other_is_reserved(cluster, tmp_path):
    grpo = Release((ROOT / "k8s/rayjob-train-reasoner-grpo.yaml").read_text())
    output = cluster.run(*DRIVER, "seat_grpo", grpo.local_config(tmp_path), **grpo.variables("head", SECRET))
    (seats,) = (json.loads(line.removeprefix("seats")) for line in output.splitlines() if line.startswith("seats"))
    assert len({seat["own"] for seat in seats}) == 2
    assert all((seat["vllm"], seat["free"]) == (seat["own"], 6) for seat in seats)


def test_a_stage_is_checked_on_its_own_node(cluster, tmp_path):
    output = cluster.run(*DRIVER, "fail_a_check", tmp_path, status=1, **DISTILL.variables("head", SECRET))
    assert "on a node for `draw`: there is no browser" in output


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (DISTILL.variables("head", SECRET) | {"CHARTLOOM_WAIT_SECONDS": "1"}, "there are 8; choose another engine"),
        (SECRET | {"CHARTLOOM_WAIT_SECONDS": "1"}, "after 1 s, the GPUs that `coder` and `teacher` need come to 20"),
    ],
)
def test_a_request_that_no_node_meets_fails(cluster, tmp_path, variables, message):
    (config := tmp_path / "config.yaml").write_text(DISTILL.files["config.yaml"].replace("parallel: 4", "parallel: 16"))
    assert message in cluster.run(*DRIVER, "rehearse", "distill", config, tmp_path, status=1, **variables)


def test_batches_that_lay_on_a_lost_node_are_worked_on_again(cluster, tmp_path):
    group = {"rayStartParams": {"num-cpus": 1}}
    cluster.start_workers({"doomed": group})
    driver = cluster.start(*DRIVER, "carry_large_batches", tmp_path)
    try:
        wait_until(lambda: len(list(tmp_path.glob("*.swollen"))) >= 3, 200)
        time.sleep(1)
        cluster.kill("doomed")
        cluster.start_workers({"spare": group})
    finally:
        (tmp_path / "go").touch()
    finished(driver)  # Ray rebuilds the batches or the runner starts again, by the timing of the kill
    assert sorted(row["input"] for row in rows_of(tmp_path / "out", "rows")) == list("012345")
