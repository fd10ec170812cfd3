"""The retrain workflow's steps, against a real API server that trusts a stand-in for GitHub's token issuer."""

import datetime
import ipaddress
import json
import os
import ssl
import subprocess
import sys
import threading
import time
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from chartloom.promotion.contest import Decision
from chartloom.storage import locate
from chartloom_jobs.retrain.config import RetrainConfig
from chartloom_jobs.retrain.inputs import receipt_for
from chartloom_jobs.runner.config import load_config
from helm_chart import ROOT, program
from kube_api import api_server
from run_output import wait_until

MAIN = "repo:OWNER/REPOSITORY:ref:refs/heads/main"


def encoded(data):
    return urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).decode().rstrip("=")


class Issuer(ThreadingHTTPServer):
    """It issues a token to whichever subject the request's own token names."""

    def __init__(self, pem):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.key = f"https://127.0.0.1:{self.server_port}", rsa.generate_private_key(65537, 2048)
        name, now = x509.Name.from_rfc4514_string("CN=issuer"), datetime.datetime.now(datetime.UTC)
        certificate = (
            x509.CertificateBuilder(name, name, self.key.public_key(), 1, now, now + datetime.timedelta(1))
            .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
            .sign(self.key, hashes.SHA256())
        )
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        pem.write_bytes(certificate.public_bytes(form[0]) + self.key.private_bytes(*form))
        (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(pem)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, path, subject):
        if path == "/keys":
            modulus = self.key.public_key().public_numbers().n.to_bytes(256)
            return {"keys": [{"kty": "RSA", "n": encoded(modulus), "e": "AQAB"}]}
        if not path.startswith("/token"):
            return {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
        claims = {
            "iss": self.url,
            "aud": path.partition("&audience=")[2],
            "sub": subject,
            "exp": int(time.time()) + 300,
        }
        signed = f"{encoded({'alg': 'RS256'})}.{encoded(claims)}"
        return {"value": f"{signed}.{encoded(self.key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256()))}"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.answer(self.path, self.headers.get("Authorization", "").removeprefix("Bearer "))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The server, and the variables that reach it."""
    folder = tmp_path_factory.mktemp("cluster")
    with Issuer(pem := folder / "issuer.pem") as issuer:
        flags = f"--oidc-issuer-url={issuer.url} --oidc-ca-file={pem} --oidc-client-id=chartloom"
        with api_server(folder, f"{flags} --oidc-username-prefix=github:") as server:
            server.kubectl("apply", "-f", ROOT / "docs/retrain-role.yaml")
            variables = {
                "ACTIONS_ID_TOKEN_REQUEST_URL": f"{issuer.url}/token?api-version=2.0",
                "ACTIONS_ID_TOKEN_REQUEST_TOKEN": MAIN,
                "CHARTLOOM_CLUSTER_URL": server.url,
                "CHARTLOOM_CLUSTER_CA": (folder / "apiserver.crt").read_text(),
                "SSL_CERT_FILE": str(pem),
            }
            yield server, variables
        issuer.shutdown()


@pytest.fixture
def step(tmp_path):
    """Starts a step as a runner does, with what earlier steps wrote to GITHUB_ENV."""
    program("helm")
    files = {name: tmp_path / name for name in ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    own = {"GITHUB_RUN_ID": "18446744073", "GITHUB_RUN_ATTEMPT": "1", "GITHUB_SHA": "1234567e" * 5}
    own |= {
        "CHARTLOOM_IMAGE": "registry.example/chartloom",
        "CHARTLOOM_BUCKET": "ours",
        "CHARTLOOM_POLL_SECONDS": "0.2",
    }
    own |= {"CHARTLOOM_NAMESPACE": "default", "RUNNER_TEMP": tmp_path, "HOME": tmp_path, "KUBECONFIG": os.devnull}
    files["GITHUB_ENV"].touch()

    def start(name, **variables):
        earlier = dict(line.split("=", 1) for line in files["GITHUB_ENV"].read_text().splitlines())
        environment = os.environ | files | own | earlier | variables
        return subprocess.Popen([sys.executable, ROOT / ".github/retrain.py", name], env=environment)

    return start


def test_actionlint_and_shellcheck_find_nothing():
    command = [program("actionlint"), "-shellcheck", program("shellcheck"), ROOT / ".github/workflows/retrain.yaml"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_images_to_build_are_those_that_the_pods_run(step, capfd):
    assert (step("targets").wait(), capfd.readouterr().out) == (0, "cpu cuda\n")


def test_each_attempt_signs_in_submits_its_own_job_and_ends_as_the_job_does(cluster, step, tmp_path):
    server, variables = cluster
    wait_until(lambda: step("sign-in", **variables).wait() == 0)  # the server takes a moment to fetch the keys
    assert step("sign-in", **variables | {"ACTIONS_ID_TOKEN_REQUEST_TOKEN": MAIN.replace("main", "other")}).wait() == 1
    endings = {"1": ("Failed", "FAILED", 1), "2": ("Complete", "SUCCEEDED", 0)}
    for attempt, (state, result, exit_status) in endings.items():
        name, given = f"retrain-18446744073-{attempt}", variables | {"GITHUB_RUN_ATTEMPT": attempt}
        assert step("submit", **given).wait() == 0
        job = server.kubectl("get", "rayjob", name, "-o", "json").stdout
        assert f"registry.example/chartloom:{'1234567e' * 5}-cuda" in job
        waiting = step("wait", **given)
        for status in ({"jobDeploymentStatus": "Retrying"}, {"jobDeploymentStatus": state, "jobStatus": result}):
            with pytest.raises(subprocess.TimeoutExpired):
                waiting.wait(0.7)
            patch = json.dumps({"status": status | {"message": "no S3 credentials"}})
            server.kubectl("patch", "rayjob", name, "--subresource=status", "--type=merge", "-p", patch)
        assert waiting.wait() == exit_status
        assert not server.kubectl("get", "rayjobs", "-o", "name").stdout
    assert (tmp_path / "GITHUB_STEP_SUMMARY").read_text() == "## The job failed\n\n    FAILED: no S3 credentials\n"


def test_a_schedule_starts_only_for_new_data_and_the_summary_is_the_jobs(step, bucket, tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTLOOM_BUCKET", name := bucket.removeprefix("s3://"))
    variables = {"CHARTLOOM_BUCKET": name, "GITHUB_EVENT_NAME": "schedule"}
    (locate(bucket) / "digitized/charts/1.parquet").write_bytes(b"charts")
    assert step("due", **variables).wait() == 0
    config = load_config(RetrainConfig, str(tmp_path / "retrain.yaml"))
    receipt_for(config).write_bytes(b"")
    Decision("promoted", "new", "old").save(locate(config.out) / "runs" / config.name)
    assert step("summary", **variables).wait() == 0
    (locate(bucket) / "digitized/run.json").write_bytes(b"a rerun that found nothing")
    assert step("due", **variables, GITHUB_RUN_ID="2").wait() == 0
    assert (tmp_path / "GITHUB_OUTPUT").read_text() == "due=true\ndue=false\n"
    assert (tmp_path / "GITHUB_STEP_SUMMARY").read_text().startswith("## Promoted")
    (locate(bucket) / "digitized/charts/2.parquet").write_bytes(b"more")
    assert not receipt_for(config).entry()
