"""Pictures of charts to ECharts code through a model, checked against the picture.

with open_engine("openai:my-model") as engine, Renderer() as renderer:
    (transcript,) = Coder(engine, partial(validate, renderer=renderer), retries=1).transcribe([Subject.of(png)])
"""

from chartloom.chart2code.coder import Coder, Subject, Transcript
from chartloom.chart2code.validation import Validation, validate

__all__ = ["Coder", "Subject", "Transcript", "Validation", "validate"]
