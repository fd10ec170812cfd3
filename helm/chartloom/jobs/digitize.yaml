command: [digitize]
config:
  source: s3://${CHARTLOOM_BUCKET}/archive
  out: s3://${CHARTLOOM_BUCKET}/digitized
models:
  # With workers.gpu.replicas at 1, a model reads what the CPU readers cannot verify.
  gpu:
    model: {engine: "vllm:Qwen/Qwen3-VL-8B-Instruct", replicas: 8, context_tokens: 16384, concurrency: 32}
