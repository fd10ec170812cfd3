# One pod of eight A100s.
command: [train]
config:
  recipe: charluma
  data: s3://${CHARTLOOM_BUCKET}/synthetic/multilingual
  out: s3://${CHARTLOOM_BUCKET}/trained/charluma
  workers: 8
  gpus: 1
workers:
  cpu:
    replicas: 0
  gpu:
    replicas: 1
