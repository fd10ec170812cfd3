"""The data factories: one sampler of charts, and what each data set makes of them."""
