from typing import Annotated, Literal

from typer import Argument, Option, echo

from chartloom_jobs.cli.options import ConfigFile, Out, Redo, Workers


def evaluate(
    benchmark: Annotated[
        str | None, Argument(metavar="BENCHMARK", help="A data set's folder, a manifest, or the --out of a factory.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="geometry|ENGINE", help="vllm:MODEL, transformers:MODEL or openai:MODEL.")
    ] = None,
    out: Out = None,
    protocol: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="chartqa, chartqapro, chartbench, evochart, plotqa, questions, code, table, simvec or summaries. "
            "[default: by the benchmark's layout]",
        ),
    ] = None,
    split: Annotated[str | None, Option(metavar="NAME", help="A split, or all. [default: test, or else val]")] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Draw N questions or charts at random.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Of the sample. [default: 0]")] = None,
    language: Annotated[
        list[str] | None, Option(metavar="NAME", help="For code: echarts, python, r or latex. May be repeated.")
    ] = None,
    prompt: Annotated[
        Literal["auto", "trained", "instructed"] | None,
        Option(help="Ask as `chartloom train` does, or say what form the answer takes. [default: auto]"),
    ] = None,
    coder: Annotated[
        Literal["geometry"] | None, Option(help="Give the model our reader's code instead of the picture.")
    ] = None,
    judge: Annotated[str | None, Option(metavar="ENGINE", help="A model that scores drawings from 1 to 10.")] = None,
    dreamsim: Annotated[bool | None, Option("--dreamsim", help="Also score drawings with DreamSim.")] = None,
    workers: Workers = None,
    config: ConfigFile = None,
    retry_failed: Annotated[
        bool | None, Option("--retry-failed", help="Ask again where a server or the judge failed.")
    ] = None,
    redo: Redo = None,
) -> None:
    """Score a model on a benchmark, by that benchmark's own rules.

    A failed item counts as wrong. Run the same command again to go on after an interruption.
    """
    flags = {name: value for name, value in locals().items() if name != "config" and value != []}

    from chartloom.evaluation.results import Results
    from chartloom.evaluation.text import results_text
    from chartloom_jobs.evaluate import EvaluateConfig, evaluate_job
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.runner.run import run
    from chartloom_jobs.runner.summary import summary

    job = evaluate_job(load_config(EvaluateConfig, config, **flags))
    info = run(job)
    echo(f"{results_text(Results.load(job.config.out))}\n\n{summary(job, info)}")
    if unsettled := info.counts["inputs"].get("failed"):
        echo(f"A server or the judge failed on {unsettled:,} charts, which count as wrong; --retry-failed asks again")


def compare(
    first: Annotated[str, Argument(metavar="A", help="The --out of an evaluation.")],
    second: Annotated[str, Argument(metavar="B", help="That of another, on the same benchmark.")],
    out: Annotated[str | None, Option("--out", "-o", metavar="PAGE.html", help="Also write a page.")] = None,
) -> None:
    """Compare two evaluations, item by item."""
    from chartloom.errors import SetupError
    from chartloom.evaluation.comparison import Comparison
    from chartloom.evaluation.page import comparison_page
    from chartloom.evaluation.results import Results
    from chartloom.evaluation.text import comparison_text
    from chartloom.storage import locate

    if out and not out.lower().endswith((".html", ".htm")):
        raise SetupError(f"{out}: --out takes the name of a page, such as comparison.html")
    comparison = Comparison.of(Results.load(first), Results.load(second))
    echo(comparison_text(comparison, ("A", "B")))
    if comparison.left_out:
        echo(f"\nLeft out, as only one run has them: {comparison.left_out:,} items")
    if out:
        locate(out).write_bytes(comparison_page(comparison).encode(errors="replace"))
        echo(f"\nOpen: {locate(out)}")
