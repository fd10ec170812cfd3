"""The steps of workflows/retrain.yaml. Usage: retrain.py due|sign-in|targets|submit|wait|summary

Its settings are the variables in that file's `env`. kubectl and helm call it too, as `retrain.py token`.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import time
from base64 import b64encode, urlsafe_b64decode
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

CHART = Path(__file__).resolve().parent.parent / "helm/chartloom"
CREDENTIAL = "client.authentication.k8s.io/v1"
ENDED = ("Complete", "Failed", "ValidationFailed")  # of KubeRay's states; after "Retrying" it goes on
MISSED_POLLS = 20  # in a row, before the cluster counts as lost


def setting(name: str) -> str:
    return os.environ.get(name) or sys.exit(f"{name} is not set; see docs/retrain.md")


def release() -> str:
    """KubeRay does not run a name a second time, so each attempt has its own."""
    return f"retrain-{setting('GITHUB_RUN_ID')}-{setting('GITHUB_RUN_ATTEMPT')}"


def helm(*arguments: str) -> str:
    # Helm's own record goes in a ConfigMap, so that the workflow needs no access to Secrets.
    environment = os.environ | {"HELM_DRIVER": "configmap"}
    done = subprocess.run(["helm", *arguments], env=environment, stdout=subprocess.PIPE, text=True)
    return sys.exit(f"helm {arguments[0]} failed") if done.returncode else done.stdout


def chart_arguments() -> list[str]:
    files = [CHART / "jobs/retrain.yaml", *os.environ.get("CHARTLOOM_VALUES", "").split()]
    values = {
        "image.repository": setting("CHARTLOOM_IMAGE"),
        "image.tag": setting("GITHUB_SHA"),
        "bucket": setting("CHARTLOOM_BUCKET"),
        "config.name": release(),
    }
    flags = [*(f"--values={file}" for file in files), *(f"--set-literal={key}={text}" for key, text in values.items())]
    return [release(), str(CHART), *flags]


def config_file() -> str:
    """The config that the job would get."""
    import yaml

    rendered = helm("template", *chart_arguments(), "--show-only=templates/config.yaml")
    (file := Path(setting("RUNNER_TEMP"), "retrain.yaml")).write_text(yaml.safe_load(rendered)["data"]["config.yaml"])
    return str(file)


def append(variable: str, text: str) -> None:
    with Path(setting(variable)).open("a", encoding="utf-8") as file:
        file.write(text + "\n")


def due() -> None:
    """Nothing is built or started for settings and data that a run has already been through, unless by hand."""
    command = [sys.executable, "-m", "chartloom_jobs", "retrain", "--check", "--config", config_file()]
    if (done := subprocess.run(command, stdout=subprocess.PIPE, text=True)).returncode:
        sys.exit(done.returncode)
    is_due = done.stdout.strip() == "due" or setting("GITHUB_EVENT_NAME") == "workflow_dispatch"
    append("GITHUB_OUTPUT", f"due={json.dumps(is_due)}")
    if not is_due:
        append("GITHUB_STEP_SUMMARY", "No new data and no change of recipe, so nothing was started.")


def sign_in() -> None:
    """A token lasts minutes and a training hours, so the file holds no token, but the way to get one."""
    authority = b64encode(os.environ.get("CHARTLOOM_CLUSTER_CA", "").encode()).decode()
    ask = {"command": sys.executable, "args": [str(Path(__file__).resolve()), "token"], "interactiveMode": "Never"}
    cluster = {"server": setting("CHARTLOOM_CLUSTER_URL"), "certificate-authority-data": authority}
    context = {"cluster": "ci", "user": "ci", "namespace": setting("CHARTLOOM_NAMESPACE")}
    config = {
        "clusters": [{"name": "ci", "cluster": cluster}],
        "users": [{"name": "ci", "user": {"exec": {"apiVersion": CREDENTIAL} | ask}}],
        "contexts": [{"name": "ci", "context": context}],
        "current-context": "ci",
    }
    (file := Path(setting("RUNNER_TEMP"), "kubeconfig")).write_text(json.dumps(config))
    file.chmod(0o600)
    append("GITHUB_ENV", f"KUBECONFIG={file}")
    if subprocess.run(["kubectl", f"--kubeconfig={file}", "auth", "can-i", "create", "rayjobs.ray.io"]).returncode:
        sys.exit("the cluster does not let this workflow create a RayJob; see docs/retrain.md")


def token() -> None:
    url = f"{setting('ACTIONS_ID_TOKEN_REQUEST_URL')}&{urlencode({'audience': 'chartloom'})}"
    headers = {"Authorization": f"Bearer {setting('ACTIONS_ID_TOKEN_REQUEST_TOKEN')}"}
    with urlopen(Request(url, headers=headers), timeout=30) as answer:
        identity = json.load(answer)["value"]
    ends = datetime.fromtimestamp(json.loads(urlsafe_b64decode(identity.split(".")[1] + "=="))["exp"], UTC)
    status = {"token": identity, "expirationTimestamp": f"{ends:%Y-%m-%dT%H:%M:%SZ}"}
    print(json.dumps({"apiVersion": CREDENTIAL, "kind": "ExecCredential", "status": status}))


def targets() -> None:
    """Those of the Dockerfile that the job's pods run."""
    print(*sorted(set(re.findall(rf":{setting('GITHUB_SHA')}-(\w+)", helm("template", *chart_arguments())))))


def submit() -> None:
    print(helm("install", *chart_arguments()))


def wait() -> None:
    """If this step is cancelled or runs out of time, the RayJob goes on."""
    status = ended_status()
    subprocess.run(["kubectl", "logs", f"job/{release()}", "--tail=200", "--request-timeout=60s"])
    print(helm("uninstall", release()))
    if (status["jobDeploymentStatus"], status.get("jobStatus")) != ("Complete", "SUCCEEDED"):
        state = status.get("reason") or status.get("jobStatus") or status["jobDeploymentStatus"]
        problem = f"{state}: {status.get('message', '')}"
        append(
            "GITHUB_STEP_SUMMARY", "## The job failed\n\n" + "\n".join(f"    {line}" for line in problem.splitlines())
        )
        sys.exit(f"{release()} failed. {problem}")


def ended_status() -> dict[str, str]:
    command = ["kubectl", "get", "rayjob", release(), "--output=json", "--ignore-not-found", "--request-timeout=60s"]
    missed, said = 0, ""
    while missed < MISSED_POLLS:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        missed = missed + 1 if done.returncode else 0
        if not missed:
            status: dict[str, str] = json.loads(done.stdout or sys.exit(f"{release()} was deleted")).get("status", {})
            if (state := status.get("jobDeploymentStatus", "New")) in ENDED:
                return status
            if state != said:
                print(f"{release()}: {(said := state)}", flush=True)
        time.sleep(float(os.environ.get("CHARTLOOM_POLL_SECONDS", 30)))
    sys.exit(f"the cluster does not answer; {release()} may still be running")


def summary() -> None:
    from chartloom.promotion.contest import PAGE, SUMMARY
    from chartloom.storage import locate
    from chartloom_jobs.retrain import RUNS
    from chartloom_jobs.runner.config import read_yaml

    record = locate(read_yaml(config_file())["out"]) / RUNS / release()
    # The page stays in the bucket, since it shows held-out charts.
    where = f"\nItem by item: `{record / PAGE}`" if (record / PAGE).entry() else ""
    append("GITHUB_STEP_SUMMARY", (record / SUMMARY).read_bytes().decode() + where)


if __name__ == "__main__":
    steps = {step.__name__.replace("_", "-"): step for step in (due, sign_in, token, targets, submit, wait, summary)}
    steps.get(" ".join(sys.argv[1:]), lambda: sys.exit(__doc__))()
