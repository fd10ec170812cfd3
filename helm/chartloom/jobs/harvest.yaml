command: [harvest]
config:
  digitized: s3://${CHARTLOOM_BUCKET}/digitized
  out: s3://${CHARTLOOM_BUCKET}/harvested
