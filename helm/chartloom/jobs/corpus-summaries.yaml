command: [corpus, summaries]
config:
  source: s3://${CHARTLOOM_BUCKET}/summaries
  out: s3://${CHARTLOOM_BUCKET}/summary-corpus
