# A whole retraining on one machine: chartloom retrain --config docs/retrain.yaml
out: out/retrain
pointer: out/models/chart2code
build:
  - {job: synthesize-chart2code, count: 240, subtypes: [pie], out: out/pies}
  - {job: synthesize-chart2code, count: 24, subtypes: [pie], seed: 1, out: out/unseen-pies}
train:
  recipe: chart2code
  model: HuggingFaceTB/SmolVLM-256M-Instruct
  data: out/pies
  ray: false
  settings: {epochs: 1, batch_size: 2, learning_rate: 2.0e-4, validation_steps: 40, validation_examples: 4}
evaluate:
  benchmark: out/unseen-pies
  split: all
  engine: {engine: transformers, max_tokens: 640, concurrency: 24, options: {do_image_splitting: false}}
gate:
  figure: execution
  margin: 5
  guards: {table_f1: 0}
