"""The servers that tests share: one MinIO and one Ray, both on loopback."""

import os
import shutil
from pathlib import Path
from secrets import token_hex

import pytest

from chartloom.storage import locate
from s3_servers import Minio

# No test may use the developer's own cloud account or cluster, or ask a metadata service for one.
for name in [name for name in os.environ if name.startswith("AWS_") or name == "RAY_ADDRESS"]:
    del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_OFFLINE="1",
    OMP_NUM_THREADS="1",  # tests run side by side, and torch's threads wait for one another
    RAY_worker_niceness="0",  # or a busy test would starve the job of another
    # Ray's workers import the stages that tests define.
    PYTHONPATH=os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])),
)


def pytest_addoption(parser):
    parser.addoption("--every-fault", action="store_true", help="run all of the interruptions, not only the quick few")
    parser.addoption("--fault-seed", type=int, default=0, help="decides when each interruption strikes")


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    """Starts MinIO and points the AWS variables at it. Gives None where it is not installed."""
    if not shutil.which("minio"):
        yield None
        return
    with Minio(tmp_path_factory.mktemp("minio")) as server:
        os.environ.update(server.variables)
        yield server.client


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
