# One pod of eight A100s.
command: [train]
config:
  recipe: reasoner-sft
  data: s3://${CHARTLOOM_BUCKET}/distilled
  out: s3://${CHARTLOOM_BUCKET}/trained/reasoner-sft
  workers: 8
  gpus: 1
workers:
  cpu:
    replicas: 0
  gpu:
    replicas: 1
