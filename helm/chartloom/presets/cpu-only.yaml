# A cluster with no GPUs. The job takes its `models.cpu`: endpoints, at the OPENAI_BASE_URL in the Secret.
workers:
  gpu:
    replicas: 0
