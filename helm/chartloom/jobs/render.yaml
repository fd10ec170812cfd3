command: [render]
config:
  source: s3://${CHARTLOOM_BUCKET}/code
  out: s3://${CHARTLOOM_BUCKET}/rendered
