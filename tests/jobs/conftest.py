import os
import subprocess
import sys

import pytest


class Command:
    """`chartloom` as a user runs it. With no `RAY_ADDRESS` among the variables, it starts a Ray of its own."""

    def __init__(self):
        self.started = []

    def start(self, *arguments, prefix=(), **variables):
        environment = os.environ | {"RAY_ADDRESS": "local"} | variables
        process = subprocess.Popen(
            [*prefix, sys.executable, "-m", "chartloom_jobs", *map(str, arguments)],
            env={name: str(value) for name, value in environment.items() if value is not None},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def __call__(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate()
        assert process.returncode == status, err
        assert "Traceback" not in err
        return subprocess.CompletedProcess(process.args, status, out, err)


@pytest.fixture
def chartloom():
    command = Command()
    yield command
    for process in command.started:
        process.kill()
        process.wait()
