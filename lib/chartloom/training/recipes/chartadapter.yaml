# The paper names its backbone, BERT and the stages. It gives no rates, batch sizes or lengths, so these are ours.
paper:
  model: Qwen/Qwen2-VL-2B-Instruct
  bert: google-bert/bert-base-uncased
  image_pixels: 802816  # 1,024 tokens
  batch_size: 128
  max_length: 2048
  weight_decay: 0.05
  micro_batch_size: 4
  stages:
    align:
      trainable: [model.adapter.projector.*]
      learning_rate: 1.0e-3
      batch_size: 256
      whole_batch: true
    adapter:
      trainable: [model.adapter.*]
      learning_rate: 1.0e-4
    joint:
      trainable: [model.adapter.*, model.language_model.*, lm_head.*]
      learning_rate: 1.0e-5

tiny:
  model: tiny/qwen2_vl
  bert: tiny/bert
  queries: 8
  image_pixels: 12544
  batch_size: 4
  max_length: 4096  # its tokens are bytes
  validation_examples: 8
  stages:
    align: {learning_rate: 3.0e-3, batch_size: 4, steps: 20}
    adapter: {learning_rate: 1.0e-3, steps: 20}
    joint: {learning_rate: 3.0e-3, steps: 160}
