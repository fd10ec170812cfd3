# One pod of eight A100s.
command: [train]
config:
  recipe: chartadapter
  data: s3://${CHARTLOOM_BUCKET}/summary-corpus
  out: s3://${CHARTLOOM_BUCKET}/trained/chartadapter
  workers: 8
  gpus: 1
workers:
  cpu:
    replicas: 0
  gpu:
    replicas: 1
