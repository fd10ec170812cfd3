import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

import faults
from chartloom.errors import InputError, SetupError
from chartloom_jobs.runner.isolation import ChildLostError, Isolated
from run_output import is_running, wait_until


@pytest.fixture(scope="module")
def child():
    with closing(Isolated(seconds=60, memory_gb=0.4)) as isolated:
        yield isolated


def test_the_child_stays_warm_through_errors_and_has_one_thread(child):
    first = child.call(os.getpid)
    with pytest.raises(InputError, match="ValueError"):
        child.call(int, "x")
    assert child.call(os.getpid) == first != os.getpid()
    assert child.call(os.getenv, "OMP_NUM_THREADS") == "1"


@pytest.mark.parametrize(("fault", "cause"), [(faults.crash, "Segmentation fault"), (faults.hoard, "0.4 GB")])
def test_a_crash_or_a_runaway_allocation_costs_one_call(child, fault, cause):
    with pytest.raises(ChildLostError, match=cause):
        child.call(fault)
    assert child.call(abs, -1) == 1


@pytest.mark.parametrize("error", [SetupError("no credentials"), ImportError("libGL is missing")])
def test_a_fault_of_the_set_up_is_not_blamed_on_the_input(child, error):
    with pytest.raises(SetupError, match=str(error)):
        child.call(faults.throw, error)


def test_the_deadline_is_for_each_result_and_ends_what_the_child_started(tmp_path):
    with closing(Isolated(seconds=4, memory_gb=1)) as child:
        assert len(list(child.stream(faults.drip, 10, 0.5))) == 10
        with pytest.raises(ChildLostError, match="timed out after 4 s"):
            child.call(faults.hang, tmp_path / "pids")
    pids = {int(pid) for pid in (tmp_path / "pids").read_text().split()}
    wait_until(lambda: not any(process.pid in pids and is_running(process) for process in psutil.process_iter()), 10)


def test_a_hung_child_does_not_outlive_a_killed_parent(tmp_path):
    note, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    code = f"import faults, {Isolated.__module__} as i; i.Isolated(600, 1).call(faults.hang, {str(note)!r})"
    with subprocess.Popen([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(scratch)}) as parent:
        wait_until(note.exists)
        descendants = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(descendants) >= 2
    wait_until(lambda: not any(map(is_running, descendants)), 10)
    assert not any(scratch.iterdir())
