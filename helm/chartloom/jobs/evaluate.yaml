command: [evaluate]
config:
  benchmark: s3://${CHARTLOOM_BUCKET}/questions
  protocol: chartqa
  out: s3://${CHARTLOOM_BUCKET}/evaluated
models:
  gpu:
    model: {engine: "vllm:Qwen/Qwen3-VL-8B-Instruct", replicas: 8, context_tokens: 16384, concurrency: 32}
  cpu:
    model: openai:Qwen/Qwen3-VL-8B-Instruct
workers:
  gpu:
    replicas: 1
