"""A real kube-apiserver on loopback, with KubeRay's CRDs and no operator."""

import gzip
import json
import os
import subprocess
from contextlib import ExitStack, contextmanager
from secrets import token_hex

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from helm_chart import ROOT, free_ports, lacking, program
from run_output import wait_until

CRDS = ROOT.parent / "shared/kuberay-crds"


class Server:
    def __init__(self, folder, port, token):
        self.url = f"https://127.0.0.1:{port}"
        place = {"server": self.url, "certificate-authority": str(folder / "apiserver.crt")}
        config = {
            "clusters": [{"name": "test", "cluster": place | {"tls-server-name": "127.0.0.1"}}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (folder / "kubeconfig").write_text(json.dumps(config))
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}

    def kubectl(self, *arguments, text=None, check=True):
        command = [program("kubectl"), *arguments]
        result = subprocess.run(command, input=text, env=self.environment, capture_output=True, text=True)
        assert not check or result.returncode == 0, result.stderr
        return result

    def admit_pods(self, release):
        """A CRD checks a pod template's shape only. A Pod also meets the core rules and the restricted standard."""
        pods = [
            pod | {"apiVersion": "v1", "kind": "Pod", "metadata": pod["metadata"] | {"name": name}}
            for name, pod in release.pods.items()
        ]
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": pods})
        return self.kubectl("create", "--dry-run=server", "--validate=strict", "-f", "-", text=text, check=False)


@contextmanager
def api_server(folder, more_flags=""):
    if not CRDS.is_dir():
        lacking(f"KubeRay's CRDs are not in {CRDS}")
    token = token_hex(16)
    store, peer, port = free_ports(3)
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )
    (folder / "key").write_bytes(key)
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    etcd = f"""--listen-client-urls=http://127.0.0.1:{store} --advertise-client-urls=http://127.0.0.1:{store}
        --listen-peer-urls=http://127.0.0.1:{peer} --unsafe-no-fsync"""
    api = f"""--etcd-servers=http://127.0.0.1:{store} --cert-dir=. --bind-address=127.0.0.1 --secure-port={port}
        --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24
        --service-account-issuer=https://localhost --service-account-key-file=key
        --service-account-signing-key-file=key --token-auth-file=tokens --authorization-mode=RBAC
        --disable-admission-plugins=ServiceAccount {more_flags}"""
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for name, flags in (("etcd", etcd), ("kube-apiserver", api)):
            process = subprocess.Popen([program(name), *flags.split()], cwd=folder, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        server = Server(folder, port, token)
        wait_until(lambda: (folder / "apiserver.crt").exists())
        wait_until(lambda: server.kubectl("get", "--raw=/readyz", check=False).returncode == 0)
        for kind in ("rayjobs", "raycronjobs"):
            text = gzip.decompress((CRDS / f"ray.io_{kind}.yaml.gz").read_bytes()).decode()
            server.kubectl("apply", "--server-side", "-f", "-", text=text)
        wait_until(lambda: server.kubectl("get", "rayjobs,raycronjobs", check=False).returncode == 0)
        server.kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
        yield server
