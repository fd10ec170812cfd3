# One pod of eight A100s of 80 GB. Each worker's vLLM shares its GPU.
command: [train]
config:
  recipe: reasoner-grpo
  data: s3://${CHARTLOOM_BUCKET}/distilled
  out: s3://${CHARTLOOM_BUCKET}/trained/reasoner-grpo
  model: s3://${CHARTLOOM_BUCKET}/trained/reasoner-sft/model
  workers: 8
  gpus: 1
workers:
  cpu:
    replicas: 0
  gpu:
    replicas: 1
