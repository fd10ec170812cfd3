"""The one runner, which keeps every job's promises. `job` says what a job is, and `run` carries one out."""
