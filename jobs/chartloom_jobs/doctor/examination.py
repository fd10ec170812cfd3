"""Which probes a machine or a job needs, and where each must run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from tempfile import TemporaryDirectory

from chartloom.engines import EngineConfig
from chartloom.engines.credentials import variables_of
from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom_jobs.catalog import JOBS, builder_of, config_model_of
from chartloom_jobs.doctor import probes
from chartloom_jobs.runner.cluster import connect
from chartloom_jobs.runner.config import RunConfig, load_config, read_yaml
from chartloom_jobs.runner.job import Job, Procedure, Stage, Tool
from chartloom_jobs.runner.nodes import live_nodes
from chartloom_jobs.runner.placement import fit_stages, unplaced
from chartloom_jobs.runner.progress import output_to
from chartloom_jobs.runner.run import check_destination

Probe = Callable[[], None]
_TOOLS: dict[Tool, Probe] = {"reader": probes.use_reader, "browser": probes.use_browser, "sandbox": probes.use_sandbox}
_CODERS = ("coder", "model", "writer")  # engines whose replies are drawn


@dataclass(frozen=True)
class Finding:
    subject: str
    problem: str = ""
    is_needed: bool = True


def examine(file: str | None, name: str | None, tell: Callable[[str], None]) -> bool:
    """Tells each finding as it is made. Whether all that is needed works."""
    is_well = True
    for finding in _examine_job(file, name) if file else _examine_machine():
        verdict = "ok" if not finding.problem else "FAILED" if finding.is_needed else "absent"
        is_well &= verdict != "FAILED"
        tell(f"{verdict:7}{finding.subject}" + (f": {finding.problem}" if finding.problem else ""))
    return is_well


def _attempt(subject: str, probe: Callable[[], object], is_needed: bool = True) -> Finding:
    try:
        probe()
    except Exception as error:  # whatever breaks, the other findings are still wanted
        return Finding(subject, str(error), is_needed)
    return Finding(subject)


def _examine_machine() -> Iterator[Finding]:
    """Only what `digitize` cannot do without is needed."""
    yield _attempt("picture reader", probes.use_reader)
    yield _attempt("browser", probes.use_browser, is_needed=False)
    for language in ("python", "r", "latex"):
        yield _attempt(f"sandbox for {language}", partial(probes.use_sandbox, [language]), is_needed=False)
    yield _attempt("GPU", probes.use_gpus, is_needed=False)
    yield from _on_cluster([], [])


def _examine_job(file: str, name: str | None) -> Iterator[Finding]:
    name = name or _job_of(file)
    job = builder_of(name)(load_config(config_model_of(name), file))
    yield Finding(f"config, for `{job.name}`")
    dest = locate(job.config.out)
    sources = [*getattr(job.config, "source", ()), *getattr(job.config, "exclude", ())]
    for source in sources:
        yield _attempt(f"reading {source}", partial(probes.read_source, source))
    yield (written := _attempt(f"writing {dest}", partial(probes.write_destination, dest)))
    if isinstance(job, Procedure):
        yield from (_attempt(subject, check) for subject, check in job.checks.items())
    elif not written.problem:
        yield _attempt("earlier results", partial(check_destination, job, dest))
    yield from _on_cluster(job.stages, list(_probes_of(job, JOBS[name])))


def _job_of(file: str) -> str:
    """The first job that takes the file, or else the one that knows most of its keys, to say what is wrong."""
    keys = read_yaml(file).keys()
    for name in JOBS:
        with suppress(SetupError):
            load_config(config_model_of(name), file)
            return name
    return max(JOBS, key=lambda name: len(keys & config_model_of(name).model_fields.keys()))


def _probes_of(job: Job | Procedure, tools: Sequence[Tool]) -> Iterator[tuple[str, str, Probe]]:
    """Each with its subject, and the stage on whose node it runs."""
    first, names = job.stages[0].name, [stage.name for stage in job.stages]
    for tool in tools:
        yield tool, first, _TOOLS[tool]
    for role, engine in _engines_of(job.config).items():
        stage = role if role in names else first
        variables = {name: os.environ[name] for name in variables_of(engine) if name in os.environ}
        yield f"{role} {engine}", stage, partial(_reach_model, engine, variables)
        if engine.gpus_each:
            yield f"GPUs of the {role}", stage, partial(probes.use_gpus, engine.gpus_each)
        if role in _CODERS:
            yield f"browser of the {role}", stage, probes.use_browser
    if isinstance(job, Procedure):
        yield from ((tool, first, _TOOLS[tool]) for tool in job.tools)
        yield from ((f"model {model}", first, partial(probes.find_file, model, "config.json")) for model in job.models)
    for each in job.stages:
        yield f"stage `{each.name}`", each.name, each.check


def _engines_of(config: RunConfig) -> dict[str, EngineConfig]:
    return {role: value for role, value in config if isinstance(value, EngineConfig)}


def _reach_model(engine: EngineConfig, variables: dict[str, str]) -> None:
    os.environ.update(variables)
    probes.reach_model(engine)


def _on_cluster(stages: Sequence[Stage], placed: Sequence[tuple[str, str, Probe]]) -> list[Finding]:
    """All at the end, since what is printed while Ray runs goes to its log."""
    findings = []
    with ExitStack() as stack:
        log = locate(stack.enter_context(TemporaryDirectory(prefix="chartloom-"))) / "ray.log"
        notify = partial(print, file=stack.enter_context(output_to(log)), flush=True)
        try:
            cluster = stack.enter_context(connect())
        except SetupError as error:
            return [Finding("Ray", str(error))]
        from chartloom_jobs.runner.preflight import await_nodes, check_on_nodes

        kind = "Ray on this machine" if cluster.is_private else "Ray cluster"
        size = f"{kind}, with {cluster.cpus} CPUs and {cluster.gpus:g} GPUs"
        try:
            stages = fit_stages(stages, cluster)
            if cluster.limit:  # promised nodes are worth waiting for
                await_nodes(stages, notify, lambda: None)
            findings.append(Finding(size, unplaced(stages, list(live_nodes().values()))))
        except SetupError as error:
            findings.append(Finding(size, str(error)))
        if findings[0].problem and not cluster.is_private:
            return findings
        by_name = {stage.name: stage for stage in stages}
        for subject, name, probe in placed:
            findings.append(_attempt(subject, partial(check_on_nodes, [replace(by_name[name], check=probe)])))
    return findings
