command: [align]
config:
  source: s3://${CHARTLOOM_BUCKET}/scripts
  out: s3://${CHARTLOOM_BUCKET}/aligned
image:
  target: languages
