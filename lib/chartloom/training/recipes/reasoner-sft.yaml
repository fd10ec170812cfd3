# ChartReasoner's supervised stage (section 3.3 and appendix A). The paper gives no schedule or warm-up.
paper:
  model: Qwen/Qwen2.5-VL-7B-Instruct
  image_pixels: 262144  # 512 × 512, in the picture's own proportions
  epochs: 4
  batch_size: 8
  learning_rate: 1.0e-5
  max_length: 4096
  vision_cache_gb: 32
tiny:
  model: tiny/qwen2_5_vl
  image_pixels: 12544
  steps: 100
  learning_rate: 5.0e-3
  micro_batch_size: 4
  vision_cache_gb: 1
  validation_examples: 32
