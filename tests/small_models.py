"""The real models that tests use. `scripts/test` downloads them, since the tests themselves have no network."""

import os

import pytest

TEXT, VISION = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolVLM-256M-Instruct"
FILES = ["*.json", "*.safetensors", "*.txt", "*.jinja"]


def model_folder(name):
    try:
        from huggingface_hub import snapshot_download

        return snapshot_download(name, allow_patterns=FILES, ignore_patterns=["*/*"], local_files_only=True)
    except (ImportError, OSError):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not downloaded; scripts/test does that")


if __name__ == "__main__":
    from huggingface_hub import snapshot_download

    for model in (TEXT, VISION):
        snapshot_download(model, allow_patterns=FILES, ignore_patterns=["*/*"])
