"""CharLuMA: SigLIP, a shared projector with subspaces that are routed by language, and a code LLM."""

from chartloom.models.charluma.config import LANGUAGE_NAMES, CharLuMAConfig
from chartloom.models.charluma.model import CharLuMAForConditionalGeneration
from chartloom.models.charluma.processor import CharLuMAProcessor

__all__ = ["LANGUAGE_NAMES", "CharLuMAConfig", "CharLuMAForConditionalGeneration", "CharLuMAProcessor"]
