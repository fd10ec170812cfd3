"""What a candidate must show to be promoted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from chartloom.errors import SetupError
from chartloom.evaluation.comparison import Comparison
from chartloom.evaluation.figures import FIGURES
from chartloom.evaluation.results import Results

_ROUNDING = 1e-9

Guards = Annotated[
    dict[str, Annotated[float, Field(ge=0)]],
    BeforeValidator(lambda given: dict.fromkeys(map(str, given), 0) if isinstance(given, list) else given),
]


@dataclass(frozen=True, slots=True)
class Check:
    passed: bool
    finding: str


class Gate(BaseModel):
    """A figure is named as `evaluate` prints it: `execution`, or `execution/r` for one part or chart type."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    figure: str | None = Field(default=None, description="What must improve. Default: the benchmark's main figure.")
    margin: float = Field(default=1, ge=0, description="The least gain, in the figure's own points.")
    alpha: float = Field(default=0.05, ge=0.001, le=0.5, description="The largest p-value of the paired test.")
    guards: Guards | None = Field(default=None, description="How far each may fall. Default: every other figure, by 0.")

    @field_validator("figure", "guards")
    @classmethod
    def _names_figures(cls, given: str | dict[str, float] | None) -> str | dict[str, float] | None:
        for name in [given] if isinstance(given, str) else given or ():
            if name.partition("/")[0] not in FIGURES:
                raise ValueError(f"there is no figure `{name}`; there are {', '.join(FIGURES)}")
        return given

    def check_names(self, results: Results) -> None:
        """Raises SetupError for a figure that the benchmark does not give, which would guard nothing."""
        for name in filter(None, (self.figure, *(self.guards or ()))):
            _narrowed(Comparison(results, results), name)

    def checks(self, comparison: Comparison) -> list[Check]:
        """The comparison's second run is the candidate's."""
        main = self.figure or comparison.figures[0]
        part, figure = _narrowed(comparison, main)
        gain, p_value = part.gain(figure), part.p_value(figure)
        is_enough = gain > _ROUNDING and gain >= self.margin - _ROUNDING
        checks = [
            Check(is_enough, f"{main} {_moved(gain)}, and must gain {self.margin:g}"),
            Check(p_value <= self.alpha, f"the paired test gives p = {p_value:.2g}, and allows {self.alpha:g}"),
        ]
        others = dict.fromkeys((name for name in comparison.figures if name != main), 0.0)
        for name, allowed in (others if self.guards is None else self.guards).items():
            part, figure = _narrowed(comparison, name)
            gain = part.gain(figure)
            checks.append(Check(gain >= -allowed - _ROUNDING, f"{name} {_moved(gain)}, and may lose {allowed:g}"))
        return checks


def _moved(gain: float) -> str:
    return f"{'loses' if gain < -_ROUNDING else 'gains'} {abs(gain):.2f}"


def _narrowed(comparison: Comparison, name: str) -> tuple[Comparison, str]:
    figure, _, group = name.partition("/")
    groups = {"": comparison} | {label: each for named in comparison.groups.values() for label, each in named.items()}
    if group not in groups or figure not in groups[group].figures:
        raise SetupError(
            f"the gate names `{name}`, which this benchmark does not give; its figures are "
            f"{', '.join(comparison.figures)}, and after a slash may come {', '.join(filter(None, groups))}"
        )
    return groups[group], figure
