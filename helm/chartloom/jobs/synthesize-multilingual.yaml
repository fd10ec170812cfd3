command: [synthesize, multilingual]
config:
  count: 100000
  out: s3://${CHARTLOOM_BUCKET}/synthetic/multilingual
image:
  target: languages
