# One pod of eight A100s of 80 GB. Each worker's vLLM shares its GPU.
command: [train]
config:
  recipe: chart2code-grpo
  data: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
  out: s3://${CHARTLOOM_BUCKET}/trained/chart2code-grpo
  model: s3://${CHARTLOOM_BUCKET}/trained/chart2code/model
  workers: 8
  gpus: 1
workers:
  cpu:
    replicas: 0
  gpu:
    replicas: 1
