# ChartReasoner's second stage (section 3.3 and appendix A), on the `model` that reasoner-sft made.
# The paper gives the epochs and the completions. The rate and the KL weight are those of GRPO's own paper.
paper:
  stages: {sft: {skip: true}, grpo: {}}
  epochs: 2
  batch_size: 8
  completions: 8
  learning_rate: 1.0e-6
  schedule: constant
  kl_weight: 0.04
  max_length: 4096
  max_completion_tokens: 2048
  rollouts: vllm
  zero: 3
  vision_cache_gb: 32
  validation_examples: 64
tiny:
  # A random model never writes the form that earns a reward, so it is taught that first.
  model: tiny/qwen2_5_vl
  stages: {sft: {skip: false, steps: 120, learning_rate: 5.0e-3, batch_size: 8}, grpo: {steps: 20}}
  batch_size: 4
  learning_rate: 3.0e-4
  temperature: 0.7
  max_completion_tokens: 256
  concise_tokens: 128
  rollouts: transformers
  zero: 2
  micro_batch_size: 8
  vision_cache_gb: 1
  validation_examples: 8
