import json
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.lease import Lease
from chartloom.storage.run_folder import LEASES


def abandon(folder):
    (folder / LEASES / "7.json").write_bytes(json.dumps({"host": "lost-pod", "pid": 1, "renewed": 9e99}).encode())


def test_a_live_holder_keeps_others_out_and_a_finished_one_does_not(folder):
    with Lease(folder, seconds=2), pytest.raises(SetupError, match="another run is writing"), Lease(folder, seconds=2):
        pass
    with Lease(folder, notify=pytest.fail) as lease:
        lease.check()


def test_the_lease_of_a_lost_machine_is_waited_out_whatever_its_clock_said(folder):
    abandon(folder)
    messages, started = [], time.monotonic()
    with Lease(folder, messages.append, seconds=0.5):
        assert time.monotonic() - started >= 0.5
    assert "lost-pod" in messages[0]


def test_of_several_runs_that_wait_out_a_lease_one_gets_it(folder):
    abandon(folder)
    all_answered = threading.Barrier(4)

    def contend(_):
        try:
            with Lease(folder, seconds=2):
                all_answered.wait(30)
                return True
        except SetupError:
            all_answered.wait(30)
            return False

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(contend, range(4))) == 1


def test_a_holder_that_stood_still_learns_that_it_was_replaced(folder):
    with Lease(folder, seconds=3_600) as slow, Lease(folder, seconds=0.2) as successor:
        successor.check()
        with pytest.raises(SetupError, match="taken over"):
            slow.check()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says which processes share their ids")
def test_the_lease_of_a_dead_process_on_this_machine_passes_at_once(tmp_path):
    code = "import sys; from chartloom.storage import lease, locate; lease.Lease(locate(sys.argv[1])).__enter__()"
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    assert not json.loads((tmp_path / LEASES / "1.json").read_text())["released"]
    with Lease(locate(tmp_path), notify=pytest.fail) as lease:
        lease.check()


def test_a_copy_for_another_process_can_check_the_lease(folder):
    with Lease(folder) as lease:
        copy = pickle.loads(pickle.dumps(lease))
        copy.check()
    with Lease(folder), pytest.raises(SetupError, match="taken over"):
        copy.check()
