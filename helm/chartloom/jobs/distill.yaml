command: [distill]
config:
  source: s3://${CHARTLOOM_BUCKET}/questions
  out: s3://${CHARTLOOM_BUCKET}/distilled
models:
  # One pod of eight GPUs, 40 GB each or more: four copies of the coder, and the teacher split over the other four.
  gpu:
    coder: {engine: "vllm:Qwen/Qwen3-VL-8B-Instruct", replicas: 4, context_tokens: 16384, concurrency: 32}
    teacher:
      engine: vllm:deepseek-ai/DeepSeek-R1-Distill-Qwen-32B
      tensor_parallel: 4
      context_tokens: 16384
      max_tokens: 8192
  cpu:
    coder: geometry
    teacher: {engine: "openai:deepseek-ai/DeepSeek-R1", max_tokens: 8192}
workers:
  gpu:
    replicas: 1
