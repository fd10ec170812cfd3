"""The recipes by name, and their settings: a preset of `recipes/NAME.yaml`, with the user's on top."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Literal

import yaml

from chartloom.errors import SetupError
from chartloom.training.settings import RecipeSettings

if TYPE_CHECKING:
    from chartloom.training.recipe import Recipe

Preset = Literal["paper", "tiny"]

# Each one's settings, which import no torch, and its method: `module.Class` in this package.
RECIPES = {
    "chart2code": ("backbone_settings.BackboneSettings", "supervised.Chart2Code"),
    "reasoner-sft": ("backbone_settings.BackboneSettings", "supervised.Reasoner"),
    "reasoner-grpo": ("backbone_settings.ReasonerGrpoSettings", "grpo.ReasonerGrpo"),
    "chart2code-grpo": ("backbone_settings.Chart2CodeGrpoSettings", "grpo.Chart2CodeGrpo"),
    "simvec": ("backbone_settings.SimVecSettings", "supervised.SimVec"),
    "charluma": ("charluma_settings.CharLuMASettings", "charluma.CharLuMARecipe"),
    "chartadapter": ("chartadapter_settings.ChartAdapterSettings", "chartadapter.ChartAdapterRecipe"),
}


def settings_class(recipe: str) -> type[RecipeSettings]:
    if recipe not in RECIPES:
        raise SetupError(f"there is no recipe `{recipe}`; the recipes are {', '.join(RECIPES)}")
    found: type[RecipeSettings] = _imported(RECIPES[recipe][0])
    return found


def preset_values(recipe: str, preset: Preset, changes: Mapping[str, Any]) -> dict[str, Any]:
    """`tiny` states only where it differs from `paper`."""
    presets = yaml.safe_load((files(__package__) / "recipes" / f"{recipe}.yaml").read_text("utf-8"))
    return merged(merged(presets["paper"], presets[preset]), changes)


def load_settings(recipe: str, preset: Preset = "paper", **changes: Any) -> RecipeSettings:
    return settings_class(recipe).model_validate(preset_values(recipe, preset, changes))


def open_recipe(recipe: str, settings: RecipeSettings) -> Recipe[Any, Any]:
    opened: Recipe[Any, Any] = _imported(RECIPES[recipe][1])(settings)
    return opened


def merged(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(values)
    for key, change in changes.items():
        are_sections = isinstance(result.get(key), Mapping) and isinstance(change, Mapping)
        result[key] = merged(result[key], change) if are_sections else change
    return result


def _imported(path: str) -> Any:
    module, name = path.split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)
