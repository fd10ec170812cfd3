# CharLuMA-1.3B. For the larger one: model: deepseek-ai/deepseek-coder-6.7b-instruct
paper:
  model: deepseek-ai/deepseek-coder-1.3b-instruct
  vision: google/siglip-so400m-patch14-384
  batch_size: 40  # charts, each in three languages: the nearest to the paper's 128 scripts that 8 GPUs can share
  max_length: 2048
  weight_decay: 0.05
  micro_batch_size: 1
  stages:
    align:
      trainable: [model.multi_modal_projector.*]
      learning_rate: 2.0e-4
      batch_size: 128
    warmup:
      trainable: [model.adapter.routers.*, model.adapter.pool.*, model.experts.*]
      learning_rate: 2.0e-4
      steps: 274
    joint:
      trainable: [model.adapter.routers.*, model.adapter.pool.*, model.experts.*, model.language_model.*, lm_head.*]
      learning_rate: 2.0e-5

tiny:
  model: tiny/llama
  vision: tiny/siglip
  batch_size: 2
  max_length: 8192  # its tokens are bytes
  validation_examples: 8
  stages:
    align: {learning_rate: 3.0e-3, batch_size: 2, steps: 10}
    warmup: {learning_rate: 3.0e-3, steps: 10}
    joint: {learning_rate: 5.0e-3, steps: 80}
