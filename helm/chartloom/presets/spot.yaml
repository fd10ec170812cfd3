# Workers on spot nodes. The head stays off them: losing a worker costs its batches, losing the head a retry.
workers:
  cpu:
    spot: true
  gpu:
    spot: true
retries: 10
