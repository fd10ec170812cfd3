# CPU pods draw the charts, and one pod of eight A100s trains and then serves the models.
command: [retrain]
config:
  out: s3://${CHARTLOOM_BUCKET}/retrained/chart2code
  pointer: s3://${CHARTLOOM_BUCKET}/models/chart2code
  build:
    - job: synthesize-chart2code
      count: 100000
      out: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
    # The verified charts of your own archive, which is where new data comes from.
    - job: harvest
      digitized: s3://${CHARTLOOM_BUCKET}/digitized
      out: s3://${CHARTLOOM_BUCKET}/harvested
  train:
    recipe: chart2code
    data:
      - s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
      - s3://${CHARTLOOM_BUCKET}/harvested
    workers: 8
    gpus: 1
  evaluate:
    benchmark: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
    sample: 2000
    engine: {engine: vllm, replicas: 8, context_tokens: 16384, concurrency: 32}
  gate:
    figure: table_f1
    margin: 1
    guards: {execution: 0.5}
workers:
  gpu:
    replicas: 1
