"""A real MinIO on loopback, and a relay before it that counts requests and can refuse them."""

import os
import re
import select
import socket
import subprocess
import threading
import time
from collections import Counter
from contextlib import suppress
from secrets import token_hex
from socketserver import BaseRequestHandler, ThreadingTCPServer

from helm_chart import free_ports

_REQUEST = re.compile(rb"(GET|PUT|POST|HEAD|DELETE) (/\S*) HTTP/1\.1\r\n")
_SLOW_DOWN = b"<Error><Code>SlowDown</Code><Message>Please reduce your request rate.</Message></Error>"


class Minio:
    def __init__(self, folder):
        (self.port,) = free_ports(1)
        self._folder, self._password = folder, token_hex(16)
        self.variables = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "chartloom",
            "AWS_SECRET_ACCESS_KEY": self._password,
        }

    def __enter__(self):
        import boto3

        self.client = boto3.Session("chartloom", self._password).client(
            "s3", endpoint_url=self.variables["AWS_ENDPOINT_URL"]
        )
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        from botocore.exceptions import BotoCoreError, ClientError

        settings = {"UPDATE": "off", "BROWSER": "off", "ROOT_USER": "chartloom", "ROOT_PASSWORD": self._password}
        address, certificates = f"127.0.0.1:{self.port}", self._folder / "certs"
        self._server = subprocess.Popen(
            ["minio", "server", self._folder / "data", "--address", address, "--certs-dir", certificates],
            env=os.environ | {f"MINIO_{name}": value for name, value in settings.items()},
            stdout=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            with suppress(BotoCoreError, ClientError):
                self.client.list_buckets()
                return
            time.sleep(0.2)
        self.kill()
        raise TimeoutError("MinIO did not start")

    def kill(self):
        self._server.kill()
        self._server.wait()


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Passage)
        self.behind, self.url = ("127.0.0.1", port), f"http://127.0.0.1:{self.server_address[1]}"
        self.requests, self.refused, self.is_refusing = Counter(), 0, False
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Passage(BaseRequestHandler):
    def handle(self):
        client, relay = self.request, self.server
        with suppress(OSError), socket.create_connection(relay.behind) as store:
            for end in (client, store):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (sender := select.select([client, store], [], [])[0][0]).recv(2**16):
                if sender is client and (request := _REQUEST.match(data)):
                    relay.requests["LIST" if b"list-type=" in request[2] else request[1].decode()] += 1
                    if relay.is_refusing:
                        relay.refused += 1
                        head = f"HTTP/1.1 503 Slow Down\r\nConnection: close\r\nContent-Length: {len(_SLOW_DOWN)}"
                        client.sendall(f"{head}\r\n\r\n".encode() + _SLOW_DOWN)
                        return
                (store if sender is client else client).sendall(data)
