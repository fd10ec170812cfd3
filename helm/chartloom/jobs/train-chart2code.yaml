# One pod of eight A100s.
command: [train]
config:
  recipe: chart2code
  data: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
  out: s3://${CHARTLOOM_BUCKET}/trained/chart2code
  workers: 8
  gpus: 1
workers:
  cpu:
    replicas: 0
  gpu:
    replicas: 1
