# One pod of eight A100s.
command: [train]
config:
  recipe: simvec
  data: s3://${CHARTLOOM_BUCKET}/synthetic/simvec
  out: s3://${CHARTLOOM_BUCKET}/trained/simvec
  workers: 8
  gpus: 1
workers:
  cpu:
    replicas: 0
  gpu:
    replicas: 1
