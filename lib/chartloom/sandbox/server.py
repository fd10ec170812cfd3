"""A warm interpreter that forks for each script. Only the confined copy reads the script, so none leaves a trace.

It is started with a clean environment, takes one JSON line for each script, and answers with one.
"""

from __future__ import annotations

import json
import os
import resource
import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from chartloom.errors import SetupError
from chartloom.sandbox.caps import Caps
from chartloom.sandbox.confinement import Confinement, prove_confined
from chartloom.sandbox.folders import OUTPUT, remove_folder
from chartloom.sandbox.guests import Guest
from chartloom.sandbox.watch import watch


def serve(language: str, home: Path, caps: Caps) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    try:
        _try_out(Confinement([], Caps()), home)
        if not language:
            print("{}", file=answers)
            return
        guest: Guest = import_module(f"chartloom.sandbox.guests.{language}").start(home)
        confinement = Confinement(guest.readable, caps)
        print("{}", file=answers)
        for line in sys.stdin:
            request = json.loads(line)
            scratch = Path(request["scratch"])
            pid = _fork(confinement, scratch, partial(guest.run, request["describe"]))
            failure, seconds = watch(pid, scratch, caps)
            print(json.dumps({"failure": failure, "seconds": seconds}), file=answers)
    except SetupError as error:
        print(json.dumps({"refusal": str(error)}), file=answers)
    finally:
        remove_folder(home)  # also where the job was killed


def _try_out(confinement: Confinement, home: Path) -> None:
    scratch, outside = home / "trial", home / "outside"
    scratch.mkdir()
    outside.touch()
    failure, _ = watch(_fork(confinement, scratch, partial(prove_confined, outside)), scratch, Caps())
    if failure:
        raise SetupError((scratch / OUTPUT).read_text().strip() or failure)


def _fork(confinement: Confinement, scratch: Path, work: Callable[[], int | None]) -> int:
    if pid := os.fork():
        return pid
    status = 1
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        output = os.open(scratch / OUTPUT, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.closerange(3, resource.getrlimit(resource.RLIMIT_NOFILE)[0])
        confinement.enter(scratch)
        status = work() or 0
    except SetupError as error:
        print(error)
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
        finally:
            os._exit(status)


if __name__ == "__main__":
    serve(sys.argv[1], Path(sys.argv[2]), Caps(*map(float, sys.argv[3:])))
