from typing import Annotated, Literal

from typer import Argument, Option, echo

from chartloom_jobs.cli.options import ConfigFile, PasswordEnv


def ask(
    file: Annotated[str, Argument(metavar="FILE", help="A document or picture on this machine.")],
    question: Annotated[str, Argument(metavar="QUESTION")],
    teacher: Annotated[
        str | None,
        Option("--teacher", "--model", metavar="ENGINE", help="vllm:MODEL, transformers:MODEL or openai:MODEL."),
    ] = None,
    coder: Annotated[
        str | None, Option(metavar="geometry|ENGINE", help="What writes the code of a picture. [default: geometry]")
    ] = None,
    page: Annotated[int | None, Option(metavar="N", help="Use only the charts of this page, slide or sheet.")] = None,
    format: Annotated[Literal["text", "json"], Option(help="How to print the answer.")] = "text",
    config: ConfigFile = None,
    password_env: PasswordEnv = None,
) -> None:
    """Answer a question about the charts of one file: read them, then reason over their code."""
    import json

    from chartloom.digitizing.formats import printable
    from chartloom_jobs.ask import AskConfig, answer
    from chartloom_jobs.runner.config import load_config

    settings = load_config(AskConfig, config, teacher=teacher, coder=coder, page=page, password_env=password_env)
    code, trace = answer(file, question, settings, lambda note: echo(printable(f"chartloom: {note}"), err=True))
    if format == "json":
        fields = {"answer": trace.answer, "reasoning": trace.reasoning, "code": code.text}
        echo(json.dumps(fields | {"code_verified": code.is_verified}))
    else:
        echo(printable(f"{trace.reasoning}\n\nAnswer: {trace.answer}".lstrip()).encode())
