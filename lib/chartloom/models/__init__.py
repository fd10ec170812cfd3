"""The two architectures. Importing this package makes them known to the `Auto` classes of transformers.

import chartloom.models
model = AutoModelForImageTextToText.from_pretrained("out/charluma/model")
"""

from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor

from chartloom.models.charluma import CharLuMAConfig, CharLuMAForConditionalGeneration, CharLuMAProcessor
from chartloom.models.chartadapter import (
    ChartAdapterConfig,
    ChartAdapterForConditionalGeneration,
    ChartAdapterProcessor,
)

for _config, _model, _processor in (
    (CharLuMAConfig, CharLuMAForConditionalGeneration, CharLuMAProcessor),
    (ChartAdapterConfig, ChartAdapterForConditionalGeneration, ChartAdapterProcessor),
):
    AutoConfig.register(_config.model_type, _config)
    AutoModelForImageTextToText.register(_config, _model)
    AutoProcessor.register(_config, _processor)  # type: ignore[no-untyped-call]
