command: [summarize]
config:
  source: s3://${CHARTLOOM_BUCKET}/archive
  out: s3://${CHARTLOOM_BUCKET}/summarized
models:
  gpu:
    model:
      engine: transformers:s3://${CHARTLOOM_BUCKET}/trained/chartadapter/model
      replicas: 8
      gpus: 1
      concurrency: 32
      max_tokens: 512
  cpu:
    model: openai:Qwen/Qwen3-VL-8B-Instruct
workers:
  gpu:
    replicas: 1
