"""Evaluations through the job's own stages, in this process."""

import json

import pyarrow as pa

from chartloom.evaluation.results import Results
from chartloom.storage import locate
from chartloom.storage.provenance import FORMAT, RunInfo
from chartloom.storage.tables import read_batches, write_part
from chartloom_jobs.evaluate import EvaluateConfig, evaluate_job
from chartloom_jobs.runner.job import Outcome, Task
from chat_server import ChatServer


def evaluated(benchmark, out, script=None, judge=None, **settings):
    """`script` and `judge` are those of endpoints. With no script, `geometry` is the model."""
    with ChatServer(script) as server, ChatServer(judge) as judging:
        model = {"engine": "openai:scripted", "base_url": server.url, "retries": 0} if script else "geometry"
        settings |= {"judge": {"engine": "openai:judge", "base_url": judging.url}} if judge else {}
        job = evaluate_job(EvaluateConfig(benchmark=str(benchmark), out=str(out), model=model, **settings))
        dest = locate(out)
        tasks, outcomes = [Task(item, value=item.value) for item in job.items(dest)], []
        for stage in job.stages:
            stage.check()
            steps = stage.start()(tasks)
            outcomes += (step for step in steps if isinstance(step, Outcome))
            tasks = [step for step in steps if isinstance(step, Task)]
    for table in job.schemas:
        write_part(dest / table / "all.parquet", pa.concat_tables(outcome.tables[table] for outcome in outcomes))
    facts = {"job": job.name, "state": "finished", "code_version": "", "config": {}}
    RunInfo(format_version=FORMAT, settings=job.settings, models=job.models, **facts).save(dest)
    job.finish(dest)
    return Results.load(dest)


def figures(results):
    return {name: round(found.value, 1) for name, found in results.estimates.items()}


def rows(results):
    return [row for batch in read_batches(results.dest, "results") for row in batch.to_pylist()]


def saying(replies):
    """A script that answers by the first key that the prompt holds."""
    return lambda call: next(reply for key, reply in replies.items() if key in call.prompt)


def write_json(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join(map(json.dumps, content)) if file.suffix == ".jsonl" else json.dumps(content))
    return file


def write_samples(folder, samples):
    """As a factory leaves them."""
    write_part(locate(folder) / "samples/part.parquet", pa.Table.from_pylist(samples))
    return folder
