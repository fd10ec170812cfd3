"""The names in a training run's folder."""

from chartloom.storage.run_folder import STATE

MODEL = "model"
METRICS = "metrics.jsonl"
TENSORBOARD = "tensorboard"
CHECKPOINTS = "checkpoints"
CHECKPOINT_INDEX = f"{CHECKPOINTS}/checkpoint.json"
CENSUSES = f"{STATE}/census"
ABOUT = "training.json"  # in the model's folder
