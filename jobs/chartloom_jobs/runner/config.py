"""A job's settings: one described model, filled from a YAML file with flags on top."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping
from difflib import get_close_matches
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from chartloom.errors import SetupError
from chartloom.storage import locate

_BUCKET = "${CHARTLOOM_BUCKET}"


def _all_positive(numbers: Any) -> Any:
    for name, value in dataclasses.asdict(numbers).items():
        if value <= 0:
            raise ValueError(f"{name} must be above 0")
    return numbers


Numbers = TypeVar("Numbers")
PositiveFields = Annotated[Numbers, AfterValidator(_all_positive)]
OneOrMore = Annotated[
    list[str], Field(min_length=1), BeforeValidator(lambda given: given if isinstance(given, list) else [given])
]


class RunConfig(BaseModel):
    """Of any job, with or without a list of inputs."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    out: str = Field(min_length=1, description="The folder or s3:// prefix to write.")


class JobConfig(RunConfig):
    workers: int | None = Field(None, ge=1, description="How many inputs to work on at once. Default: one per CPU.")
    prune: bool = Field(False, description="Remove the rows of inputs that no longer exist.")
    retry_failed: bool = Field(False, description="Work again on the inputs that failed, wholly or in part.")
    redo: bool = Field(False, description="Work again on what other settings or another version of Chartloom made.")


Config = TypeVar("Config", bound=BaseModel)


def load_config(model: type[Config], file: str | None, /, **flags: object) -> Config:
    """A flag that is None was not given."""
    values = read_yaml(file) if file else {}
    for name, value in flags.items():
        is_engine = isinstance(value, str) and isinstance(values.get(name), dict) and f"{name}.engine" in _keys(model)
        if value is not None:  # an engine's flag names the model, and leaves the file's other settings for it
            values[name] = values[name] | {"engine": value} if is_engine else value
    return checked(model, values, file)


def checked(model: type[Config], values: Mapping[str, Any], origin: str | None) -> Config:
    """`origin` names where the values came from."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = (_explain(problem, model, origin) for problem in error.errors())
        raise SetupError("\n".join(problems)) from None


def read_yaml(file: str) -> dict[Any, Any]:
    try:
        values = _with_bucket(yaml.safe_load(locate(file).read_bytes()), file)
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise SetupError(f"{file}: not valid YAML: {error}") from None
    if not isinstance(values, dict | None):
        raise SetupError(f"{file}: expected lines of `key: value`")
    return values or {}


def _with_bucket(value: Any, file: str) -> Any:
    """Only this one variable is filled in: a config goes into run.json, where no secret may end up."""
    if isinstance(value, dict):
        return {key: _with_bucket(inner, file) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_bucket(inner, file) for inner in value]
    if not isinstance(value, str) or _BUCKET not in value:
        return value
    if not (bucket := os.environ.get("CHARTLOOM_BUCKET", "").strip().removeprefix("s3://").strip("/")):
        raise SetupError(f"{file}: it uses {_BUCKET}, which is not set; set it to your bucket's name")
    return value.replace(_BUCKET, bucket)


def _explain(problem: ErrorDetails, model: type[BaseModel], file: str | None) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"`{key}` is missing; give it on the command line or in the --config file"
    if not key:  # the values do not go together
        return problem["msg"].removeprefix("Value error, ")
    if problem["type"] not in ("extra_forbidden", "unexpected_keyword_argument"):
        return f"`{key}`: {problem['msg'].removeprefix('Value error, ')} (got {problem['input']!r})"
    # By the last name alone, so that a key at the wrong level is found too.
    names = sorted(_keys(model), key=lambda name: name.rpartition(".")[0] == key.rpartition(".")[0])
    known = {name.rpartition(".")[2]: name for name in names}
    close = get_close_matches(str(problem["loc"][-1]).lower(), known, n=1)
    hint = (
        f"did you mean `{known[close[0]]}`?"
        if close
        else f"the keys are {', '.join(model.model_fields if '.' not in key else known.values())}"
    )
    return f"{file}: unknown key `{key}`; {hint}"


def _keys(kind: object) -> list[str]:
    if isinstance(kind, UnionType):
        return [key for member in get_args(kind) for key in _keys(member)]
    fields: Mapping[str, object] = {}
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = {name: field.annotation for name, field in kind.model_fields.items()}
    elif dataclasses.is_dataclass(kind):
        fields = {field.name: field.type for field in dataclasses.fields(kind)}
    return [key for name, inner in fields.items() for key in (name, *(f"{name}.{key}" for key in _keys(inner)))]
