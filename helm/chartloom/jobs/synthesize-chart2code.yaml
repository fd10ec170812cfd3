command: [synthesize, chart2code]
config:
  count: 100000
  out: s3://${CHARTLOOM_BUCKET}/synthetic/chart2code
