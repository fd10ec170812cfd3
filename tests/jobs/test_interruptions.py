"""Whatever breaks, the output is that of an unbroken run. `--every-fault` runs all of these."""

from contextlib import ExitStack
from functools import cache
from random import Random

import pytest

from interruptions import FAULTS, JOBS, Trial

QUICK = {"digitize-ctrl_c", "digitize-s3_503", "factory-killed_browser"}
CASES = {f"{job}-{fault.__name__}": (job, fault) for job, faults in FAULTS.items() for fault in faults}


def pytest_generate_tests(metafunc):
    metafunc.parametrize("case", [case for case in CASES if metafunc.config.option.every_fault or case in QUICK])


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    @cache
    def run(job):
        arguments = JOBS[job](tmp_path_factory.mktemp(job))
        with ExitStack() as stack:
            trial = Trial(arguments, tmp_path_factory.mktemp("unbroken"), Random(0), stack)
            trial.run_again()
            return arguments, trial.output()

    return run


def test_the_output_is_that_of_an_unbroken_run_and_no_process_is_left(case, unbroken, bucket, tmp_path, pytestconfig):
    job, fault = CASES[case]
    arguments, expected = unbroken(job)
    with ExitStack() as stack:
        trial = Trial(arguments, tmp_path, Random(f"{pytestconfig.option.fault_seed} {case}"), stack)
        fault(trial)
        output = trial.output()
        differing = [(a, b) for name in expected for a, b in zip(output[name], expected[name], strict=True) if a != b]
        assert not differing, [name for name, value in differing[0][0].items() if value != differing[0][1][name]]
        assert sum(map(len, output.values())) > 60
        assert trial.left_behind() == []
