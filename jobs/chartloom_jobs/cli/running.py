"""What a job's command does with its flags."""

from typer import echo


def run_job(name: str, config: str | None, /, **flags: object) -> None:
    # Imported here, so that --help and `read` do not wait for Ray.
    from chartloom_jobs.catalog import builder_of, config_model_of
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.runner.job import Procedure
    from chartloom_jobs.runner.run import run
    from chartloom_jobs.runner.summary import summary

    job = builder_of(name)(load_config(config_model_of(name), config, **flags))
    echo(job.carry_out() if isinstance(job, Procedure) else summary(job, run(job)))
