import pytest

from chartloom.errors import SetupError
from chartloom_jobs.distill import DistillConfig, distill_job
from chartloom_jobs.runner.cluster import Cluster
from chartloom_jobs.runner.config import load_config
from chartloom_jobs.runner.nodes import Node
from chartloom_jobs.runner.placement import fit_stages, workers_that_fit


def fitted(cluster, **settings):
    job = distill_job(DistillConfig(source="in", out="out", **settings))
    return fit_stages(job.stages, cluster)


def test_coder_and_teacher_share_eight_gpus_and_leave_every_cpu_to_the_readers():
    coder, teacher = {"engine": "vllm:a", "replicas": 4}, {"engine": "vllm:b", "tensor_parallel": 2, "replicas": 2}
    stages = fitted(Cluster(96, gpus=8), coder=coder, teacher=teacher)
    assert [(stage.workers, stage.gpus, stage.cpus) for stage in stages] == [(None, 0, 1), (4, 1, 0), (2, 2, 0)]
    assert workers_that_fit(stages, 96) == 96


def test_missing_gpus_stop_a_private_ray_and_are_awaited_on_a_cluster():
    with pytest.raises(SetupError, match="`teacher` need come to 1, and there are 0"):
        fitted(Cluster(2, is_private=True, limit=[Node(2)]), teacher="vllm:a")
    assert fitted(Cluster(2), teacher="vllm:a")[-1].gpus == 1


@pytest.mark.parametrize(
    ("teacher", "message"),
    [
        ({"tensor_parallel": 8}, "each `teacher` worker needs 8 GPU on one node"),
        ({"tensor_parallel": 3, "replicas": 3}, "each `teacher` worker needs 3 GPU on one node"),
        ({"nodes": {"pool": "h100"}}, "needs 1 GPU and the label pool=h100"),
        ({"cpus": 9}, "needs 1 GPU and 9 CPU"),
    ],
)
def test_what_no_promised_node_could_hold_is_refused_though_the_totals_would_do(teacher, message):
    cluster = Cluster(16, gpus=10, limit=[Node(8, 5, {"pool": "a100"}, count=2)])
    with pytest.raises(SetupError, match=message):
        fitted(cluster, teacher={"engine": "vllm:a"} | teacher)
    fitted(cluster, teacher={"engine": "vllm:a", "tensor_parallel": 2, "replicas": 4, "nodes": {"pool": "a100"}})


def test_transformers_take_a_gpu_only_where_one_is_spare():
    stages = fitted(Cluster(8, gpus=1), coder="transformers:a", teacher="transformers:b")
    assert [(stage.gpus, stage.cpus) for stage in stages[1:]] == [(1, 0), (0, 1)]


def test_three_stages_fit_on_one_core():
    assert sum(stage.cpus for stage in fitted(Cluster(1), coder="transformers:a", teacher="transformers:b")) <= 1


def test_a_flag_names_the_model_and_keeps_the_files_other_settings_for_it(tmp_path):
    file = tmp_path / "job.yaml"
    file.write_text("{source: in, out: out, coder: {engine: 'vllm:a'}, teacher: {engine: 'vllm:b', max_tokens: 9}}")
    config = load_config(DistillConfig, str(file), coder="geometry", teacher="openai:c")
    assert (config.coder, config.teacher.engine, config.teacher.max_tokens) == (None, "openai:c", 9)
    file.write_text("{source: in, out: out, teacher: {engine: 'vllm:b', max_token: 9}}")
    with pytest.raises(SetupError, match=r"did you mean `teacher\.max_tokens`"):
        load_config(DistillConfig, str(file))
