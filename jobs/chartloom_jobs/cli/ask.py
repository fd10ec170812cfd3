from typing import Annotated, Literal

from typer import Argument, Option, echo

from chartloom_jobs.cli.one_file import warn
from chartloom_jobs.cli.options import ConfigFile, PasswordEnv


def ask(
    file: Annotated[str, Argument(metavar="FILE", help="A document or picture on this machine.")],
    question: Annotated[str, Argument(metavar="QUESTION")],
    teacher: Annotated[
        str | None,
        Option("--teacher", "--model", metavar="ENGINE", help="vllm:MODEL, transformers:MODEL or openai:MODEL."),
    ] = None,
    show: Annotated[
        Literal["code", "picture"] | None,
        Option(help="What the model is given. [default: the picture for a trained reasoner, else the code]"),
    ] = None,
    coder: Annotated[
        str | None, Option(metavar="geometry|ENGINE", help="What writes the code of a picture. [default: geometry]")
    ] = None,
    page: Annotated[int | None, Option(metavar="N", help="Use only the charts of this page, slide or sheet.")] = None,
    chart: Annotated[int | None, Option(metavar="N", help="Use only this chart of the file or page.")] = None,
    format: Annotated[Literal["text", "json"], Option(help="How to print the answer.")] = "text",
    config: ConfigFile = None,
    password_env: PasswordEnv = None,
) -> None:
    """Answer a question about the charts of one file, from their code or, with a reasoner, their picture."""
    import json

    from chartloom.digitizing.formats import printable
    from chartloom_jobs.ask import AskConfig, answer
    from chartloom_jobs.runner.config import load_config

    flags = {"teacher": teacher, "show": show, "coder": coder, "page": page, "chart": chart}
    code, trace = answer(file, question, load_config(AskConfig, config, password_env=password_env, **flags), warn)
    if format == "json":
        fields = {"answer": trace.answer, "reasoning": trace.reasoning, "code": code and code.text}
        echo(json.dumps(fields | {"code_verified": bool(code and code.is_verified)}))
    else:
        echo(printable(f"{trace.reasoning}\n\nAnswer: {trace.answer}".lstrip()).encode())
