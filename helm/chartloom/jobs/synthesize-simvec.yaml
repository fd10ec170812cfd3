command: [synthesize, simvec]
config:
  count: 100000
  out: s3://${CHARTLOOM_BUCKET}/synthetic/simvec
