command: [chart2code]
config:
  source: s3://${CHARTLOOM_BUCKET}/pictures
  out: s3://${CHARTLOOM_BUCKET}/coded
models:
  gpu:
    coder: {engine: "vllm:Qwen/Qwen3-VL-8B-Instruct", replicas: 8, context_tokens: 16384, concurrency: 32}
  cpu:
    coder: openai:Qwen/Qwen3-VL-8B-Instruct
workers:
  gpu:
    replicas: 1
