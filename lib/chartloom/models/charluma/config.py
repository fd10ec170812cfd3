"""CharLuMA's settings: LLaVA's, and those of the adapter."""

from __future__ import annotations

from transformers import LlavaConfig

# A language's id is its place here. Saved routers are in this order.
LANGUAGE_NAMES = {"python": "Python", "r": "R", "latex": "LaTeX"}
NO_LANGUAGE = -1


class CharLuMAConfig(LlavaConfig):  # type: ignore[no-untyped-call]
    model_type = "charluma"

    format_version: int = 1
    projector: str = "subspace"  # or `mlp`, or `mixture`
    subspaces: int = 32  # N, the size of the pool
    active_subspaces: int = 16  # r, the rank
    routers: int = len(LANGUAGE_NAMES)  # or 1 for all languages, or 0
