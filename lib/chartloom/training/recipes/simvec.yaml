# SimVecVis (section 5.2). The paper's MiniCPM-V needs remote code, so this takes the release that transformers holds.
# The paper gives no rate, batch size or number of epochs.
paper:
  model: openbmb/MiniCPM-V-4.6
  setting: simvec_and_steps
  epochs: 3
  batch_size: 8
  learning_rate: 1.0e-5
  max_length: 8192
  vision_cache_gb: 8
tiny:
  model: tiny/minicpm_v
  steps: 30
  batch_size: 2
  learning_rate: 5.0e-3
  vision_cache_gb: 1
  validation_examples: 4
