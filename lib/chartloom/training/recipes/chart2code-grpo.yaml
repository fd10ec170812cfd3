# No paper has this recipe. Its full size is that of reasoner-grpo, on the `model` that chart2code made.
paper:
  stages: {sft: {skip: true}, grpo: {}}
  epochs: 1
  batch_size: 8
  completions: 8
  learning_rate: 1.0e-6
  schedule: constant
  kl_weight: 0.04
  max_length: 4096
  max_completion_tokens: 3072
  rollouts: vllm
  zero: 3
  vision_cache_gb: 0  # no picture comes twice in one epoch
  validation_examples: 64
tiny:
  # A random model never writes code that draws, so it is taught that first.
  model: tiny/qwen2_5_vl
  stages: {sft: {skip: false, steps: 300, learning_rate: 5.0e-3, batch_size: 4}, grpo: {steps: 6}}
  batch_size: 2
  learning_rate: 3.0e-4
  temperature: 0.5
  max_completion_tokens: 1024
  rollouts: transformers
  zero: 2
  micro_batch_size: 4
  vision_cache_gb: 1
  validation_examples: 2
