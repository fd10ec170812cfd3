"""ChartAdapter: Qwen2-VL, with learned queries that read each picture and join its tokens."""

from chartloom.models.chartadapter.model import ChartAdapterConfig, ChartAdapterForConditionalGeneration
from chartloom.models.chartadapter.processor import ChartAdapterProcessor

__all__ = ["ChartAdapterConfig", "ChartAdapterForConditionalGeneration", "ChartAdapterProcessor"]
