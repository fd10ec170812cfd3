"""The servers that tests share: one MinIO and one Ray, both on loopback."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from secrets import token_hex

import pytest

from chartloom.storage import locate

# No test may use the developer's own cloud account or cluster, or ask a metadata service for one.
for name in [name for name in os.environ if name.startswith("AWS_") or name == "RAY_ADDRESS"]:
    del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_OFFLINE="1",
    PYTHONPATH=str(Path(__file__).parent),  # Ray's workers import the stages that tests define
)


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    """Starts MinIO and points the AWS variables at it. Gives None where it is not installed."""
    program = shutil.which("minio")
    if not program:
        yield None
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder, user, password = tmp_path_factory.mktemp("minio"), "chartloom", token_hex(16)
    settings = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password}
    server = subprocess.Popen(
        [program, "server", folder / "data", "--address", f"127.0.0.1:{port}", "--certs-dir", folder / "certs"],
        env=os.environ | settings,
        stdout=subprocess.DEVNULL,
    )
    endpoint = f"http://127.0.0.1:{port}"
    os.environ.update(AWS_ENDPOINT_URL=endpoint, AWS_ACCESS_KEY_ID=user, AWS_SECRET_ACCESS_KEY=password)
    try:
        yield _client_when_ready()
    finally:
        server.kill()
        server.wait()


def _client_when_ready():
    import boto3
    from botocore.exceptions import BotoCoreError, ClientError

    client, deadline = boto3.Session().client("s3"), time.monotonic() + 60
    while True:
        try:
            client.list_buckets()
            return client
        except (BotoCoreError, ClientError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


@pytest.fixture
def bucket(minio):
    """The s3:// URL of a new, empty bucket."""
    if minio is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("minio is not on PATH; scripts/test installs it")
    name = f"test-{token_hex(6)}"
    minio.create_bucket(Bucket=name)
    return f"s3://{name}"


@pytest.fixture(params=["local", "s3"])
def folder(request, tmp_path):
    """An empty Location, once on disk and once in S3."""
    return locate(tmp_path if request.param == "local" else request.getfixturevalue("bucket")) / "folder"


@pytest.fixture(scope="session")
def ray_cluster(minio):
    """The address of a two-CPU Ray that this process has joined. It starts after MinIO, to inherit its variables."""
    from chartloom_jobs.runner.cluster import private_ray

    with private_ray(cpus=2):
        import ray

        yield ray.get_runtime_context().gcs_address
