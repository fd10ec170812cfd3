"""A chat endpoint on loopback that says what a test tells it to, for faults that a real server has only by chance."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Fault:
    status: int
    message: str = "no"
    headers: dict = field(default_factory=dict)
    details: dict = field(default_factory=dict)


@dataclass
class Call:
    body: dict
    key: str
    started: float
    ended: float = 0.0

    @property
    def prompt(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else content[-1]["text"]


class ChatServer(ThreadingHTTPServer):
    """`script` takes a Call. It gives a text, a message with an optional `finish_reason`, raw bytes or a Fault."""

    request_queue_size = 1024

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.calls = script, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Clients are killed on purpose."""

    def most_at_once(self):
        return max(sum(other.started <= call.started < other.ended for other in self.calls) for call in self.calls)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(body, self.headers["Authorization"].removeprefix("Bearer "), time.monotonic())
        self.server.calls.append(call)
        said, status, headers = self.server.script(call), 200, {}
        if isinstance(said, Fault):
            status, headers, said = said.status, said.headers, {"error": {"message": said.message} | said.details}
        elif not isinstance(said, bytes):
            message = {"content": said} if isinstance(said, str) else dict(said)
            choice = {"finish_reason": message.pop("finish_reason", "stop"), "message": message}
            said = {"choices": [choice], "usage": {"prompt_tokens": 80, "completion_tokens": 20}}
        data = said if isinstance(said, bytes) else json.dumps(said).encode()
        call.ended = time.monotonic()
        with suppress(OSError):
            self.send_response(status)
            for name, value in ({"Content-Type": "application/json", "Content-Length": len(data)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
