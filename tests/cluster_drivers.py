"""Programs for a cluster of ray_nodes.py, which the tests' own process cannot join: it has a Ray already."""

import json
import os
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa

from chartloom.errors import SetupError
from chartloom_jobs.catalog import builder_of, config_model_of
from chartloom_jobs.runner.cluster import connect
from chartloom_jobs.runner.config import JobConfig, load_config
from chartloom_jobs.runner.job import Item, Job, Outcome, Stage, Task
from chartloom_jobs.runner.placement import fit_stages, workers_that_fit
from chartloom_jobs.runner.run import run

SCHEMAS = {"rows": pa.schema({"input": pa.string()})}


def place(cases):
    """Has Ray's scheduler reserve a place for every actor of each job, on the nodes that the case names."""
    import ray

    with connect():
        for case in json.loads(cases):
            os.environ.update(case["variables"])
            # As when the job begins, before any worker is up.
            with patch("chartloom_jobs.runner.cluster.live_nodes", dict), connect() as cluster:
                stages = fit_stages(_job(case["job"], case["config"]).stages, cluster)
            workers = workers_that_fit(stages, cluster.cpus)
            actors = [stage for stage in stages if stage.cpus or stage.gpus for _ in range(stage.workers or workers)]
            group = ray.util.placement_group(
                [{"CPU": stage.cpus, "GPU": stage.gpus} for stage in actors],
                bundle_label_selector=[{"node": f"in({','.join(case['nodes'])})", **stage.nodes} for stage in actors],
            )
            asked = [sum(stage.cpus for stage in actors), sum(stage.gpus for stage in actors)]
            print("placed", json.dumps([case["job"], group.wait(30), *asked]))
            ray.util.remove_placement_group(group)


def rehearse(name, config, folder):
    """The job's own pools, whose actors only note the GPUs that they got."""
    stages = _job(name, config).stages
    stages = [replace(each, start=partial(_note_gpus, each.name, folder), check=_is_a_worker) for each in stages]
    expected = sum(stage.workers or 1 for stage in stages)
    stages[-1] = replace(stages[-1], start=partial(_end_when_all_are_up, stages[-1].start, folder, expected))
    _run(f"{folder}/out", 1, stages)


def seat_grpo(config):
    """Two of the manifest's workers, which only note their GPU and the one that vLLM would take."""
    with connect() as cluster:
        from chartloom_jobs.runner.gang import run_gang

        (stage,) = _job("train", config).stages
        seats = run_gang(_seats, replace(stage, workers=2), cluster, print, print, lambda: None)
        print("seats", json.dumps(seats))


def _seats(tell):
    import ray

    from chartloom.training.world import World

    world = World.here()
    by_local_rank = os.environ["CUDA_VISIBLE_DEVICES"].split(",")  # as vLLM's external launcher picks
    seat = {"own": str(ray.get_gpu_ids()[0]), "vllm": by_local_rank[world.local_rank]}
    return world.collect(seat | {"free": ray.available_resources()["GPU"]})


def fail_a_check(folder):
    _run(f"{folder}/out", 1, [Stage("draw", lambda: _end, check=_lacks_a_browser)])


def carry_large_batches(folder):
    """Batches too large to travel through the driver pile up on one node, in front of a stage that stands still."""
    first = Stage("first", partial(_swell, folder), workers=1, nodes={"node": "in(doomed,spare)"})
    _run(f"{folder}/out", 6, [first, Stage("last", partial(_end_when_told, folder), 1, nodes={"node": "cpu-0"})])


def _job(name, config):
    return builder_of(name)(load_config(config_model_of(name), config))


def _run(out, count, stages):
    items = [Item(str(number), "") for number in range(count)]
    run(Job("test", JobConfig(out=out, workers=1), "items", lambda dest: items, stages, SCHEMAS))


def _is_a_worker():
    assert "CHARTLOOM_NODES" not in os.environ


def _lacks_a_browser():
    if "CHARTLOOM_NODES" not in os.environ:
        raise SetupError("there is no browser")


def _end(tasks):
    return [Outcome(task, "done", tables={"rows": pa.table({"input": [task.item.key]})}) for task in tasks]


def _note_gpus(stage, folder):
    Path(folder, f"{stage}-{os.getpid()}.gpus").write_text(os.environ.get("CUDA_VISIBLE_DEVICES", ""))
    return list


def _end_when_all_are_up(start, folder, expected):
    start()
    while len(list(Path(folder).glob("*.gpus"))) < expected:
        time.sleep(0.1)
    return _end


def _swell(folder):
    def work(tasks):
        for task in tasks:
            Path(folder, f"{task.item.key}.swollen").touch()
        return [Task(task.item, value=os.urandom(500_000)) for task in tasks]

    return work


def _end_when_told(folder):
    def work(tasks):
        while not Path(folder, "go").exists():
            time.sleep(0.1)
        return _end(tasks)

    return work


if __name__ == "__main__":
    import cluster_drivers  # under the name by which workers import it

    try:
        getattr(cluster_drivers, sys.argv[1])(*sys.argv[2:])
    except SetupError as error:
        sys.exit(str(error))
