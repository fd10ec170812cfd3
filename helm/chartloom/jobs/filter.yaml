command: [filter]
config:
  source: s3://${CHARTLOOM_BUCKET}/rendered
  out: s3://${CHARTLOOM_BUCKET}/filtered
