# A whole retraining on one machine: chartloom retrain --config docs/retrain.yaml
out: out/retrain
pointer: out/models/chart2code
build:
  - job: synthesize-chart2code
    count: 600
    subtypes: [pie]
    out: out/pies
train:
  recipe: chart2code
  model: HuggingFaceTB/SmolVLM-256M-Instruct
  data: out/pies
  ray: false
  settings: {epochs: 1, batch_size: 4, learning_rate: 1.0e-4}
evaluate:
  benchmark: out/pies  # its test split, which training leaves alone
  engine: {engine: transformers, max_tokens: 1024, options: {do_image_splitting: false}}
gate:
  figure: execution
  margin: 5
  guards: {table_f1: 0}
