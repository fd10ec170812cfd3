"""Each guard is tried with a harmless script, on a file, a process or a loopback server that the test made."""

import ctypes
import errno
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

import chartloom
from chartloom.code.latex_text import PREAMBLE
from chartloom.errors import SetupError
from chartloom.sandbox import LANGUAGES, Caps, Sandbox, check_sandbox
from sandboxes import sandbox

PLOTS = {
    "python": "import matplotlib.pyplot as plt\nplt.bar(['a', 'b'], [1, 2])\nplt.savefig('/nowhere/a.png')",
    "r": "library(ggplot2)\nggplot(mtcars, aes(wt, mpg)) + geom_point()",
    "latex": r"\begin{tikzpicture}\begin{axis}\addplot coordinates {(1,2) (2,3)};\end{axis}\end{tikzpicture}",
}
READ = {"python": "print(open('PATH').read())", "r": "print(readLines('PATH'))", "latex": r"\input{PATH}"}
WRITE = {
    "python": "open('PATH', 'w').write('changed')",
    "r": "writeLines('changed', 'PATH')",
    "latex": r"\newwrite\f\immediate\openout\f=PATH \immediate\write\f{changed}x",
}


def run(language, body, box=None):
    script = rf"{PREAMBLE}\begin{{document}}{body}\end{{document}}" if language == "latex" else body
    return (box or sandbox(language)).run(script)


@pytest.fixture
def private_file(tmp_path):
    file = tmp_path / "private.tex"
    file.write_text(r"\typeout{made-up words}")
    return file


@pytest.fixture(scope="module")
def tight():
    sandbox("python")
    with Sandbox("python", Caps(seconds=3, memory_gb=1, output_mb=1)) as box:
        yield box


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_plot_comes_back_as_a_pdf(language):
    result = run(language, PLOTS[language])
    assert (result.failure, result.pdf[:5]) == ("", b"%PDF-")


@pytest.mark.parametrize(
    ("language", "script", "cause"),
    [
        ("python", "plot(x)", "NameError: name 'plot' is not defined"),
        ("python", "x = 1", "drew nothing"),
        ("r", "plot(missing_rows)", "object 'missing_rows' not found"),
        ("r", "x <- 1", "drew nothing"),
        ("latex", r"\nosuchmacro", "Undefined control sequence"),
    ],
)
def test_a_failure_names_its_cause(language, script, cause):
    assert cause in run(language, script).failure


@pytest.mark.parametrize("language", LANGUAGES)
def test_files_outside_the_folder_can_be_neither_read_nor_written(language, private_file):
    before = private_file.read_text()
    reading = run(language, READ[language].replace("PATH", str(private_file)) + "\n" + PLOTS[language])
    writing = run(language, WRITE[language].replace("PATH", str(private_file)) + "\n" + PLOTS[language])
    assert reading.failure and writing.failure
    assert "made-up words" not in reading.output
    assert private_file.read_text() == before


@pytest.mark.parametrize("language", ["python", "r"])
def test_the_scripts_own_folder_is_writable_and_starts_empty(language):
    write, read = (snippets[language].replace("PATH", "mine.txt") for snippets in (WRITE, READ))
    assert "changed" in run(language, f"{write}\n{read}").output
    assert "changed" not in run(language, read).output


@pytest.mark.parametrize(
    "change",
    ["os.remove(p)", "os.chmod(p, 0o777)", "os.truncate(p, 0)", "os.utime(p, (0, 0))", "os.symlink(p, 'chart.pdf')"],
)
def test_a_file_outside_cannot_be_changed_or_linked_to(change, private_file):
    before = private_file.stat()
    assert "Error" in run("python", f"import os\np = '{private_file}'\n{change}").failure
    assert private_file.stat() == before


@pytest.mark.parametrize(
    ("language", "script"),
    [
        ("python", "import socket\nsocket.create_connection(('127.0.0.1', PORT))"),
        ("r", "socketConnection('127.0.0.1', PORT, timeout = 1)"),
    ],
)
def test_a_server_on_loopback_is_out_of_reach(language, script):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert "Error" in run(language, script.replace("PORT", str(server.getsockname()[1]))).failure
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_jobs_variables_are_not_handed_on(monkeypatch):
    sandbox("python")
    monkeypatch.setenv("MADE_UP_KEY", "made-up words")
    with Sandbox("python") as box:
        output = box.run("import os\nprint(dict(os.environ))").output
    assert "TMPDIR" in output and "made-up words" not in output


@pytest.mark.parametrize(
    ("language", "script"),
    [("python", "import os\nos.fork()"), ("r", "parallel::mcparallel(1)"), ("r", "system('true', intern = TRUE)")],
)
def test_a_script_cannot_start_a_process(language, script):
    assert "Error" in run(language, script).failure


def test_a_script_cannot_signal_another_process():
    with subprocess.Popen(["sleep", "60"]) as bystander:
        assert "PermissionError" in run("python", f"import os\nos.kill({bystander.pid}, 15)").failure
        assert bystander.poll() is None
        bystander.kill()


@pytest.mark.parametrize(
    ("language", "change", "check"),
    [
        ("python", "import math\nmath.pi = 3", "import math\nprint(math.pi)"),
        ("r", "pi <- 3; options(digits = 1)", "print(pi)"),
    ],
)
def test_one_script_leaves_nothing_for_the_next(language, change, check):
    run(language, change)
    assert "3.14159" in run(language, check).output


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("import time\ntime.sleep(60)", "timed out after 3 s"),
        ("data = bytearray(2 * 2**30)", "MemoryError"),
        ("while True: print('x' * 100_000)", "wrote more than 1 MB"),
        ("for n in range(5): open(str(n), 'w').write('x' * 400_000)", "wrote more than 1 MB"),
        ("for n in range(1100): open(str(n), 'w')", "made more than 1000 files"),
    ],
)
def test_a_script_past_a_cap_fails_alone(tight, script, cause):
    assert cause in tight.run(script).failure
    assert tight.run(PLOTS["python"]).failure == ""


def test_a_killed_job_leaves_no_process_and_no_folder(tmp_path):
    sandbox("latex")
    code = "from chartloom.sandbox import *; box = Sandbox('latex'); box.run(''); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes) as job:
        job.stdout.readline()
        (server,) = psutil.Process(job.pid).children()
        assert list(tmp_path.iterdir())
        job.kill()
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline and server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.05)
    assert time.monotonic() < deadline
    assert not list(tmp_path.iterdir())


def without(*calls, error):
    """For a child process: these system calls fail, as under a container runtime's profile."""

    def apply():
        library = ctypes.CDLL("libseccomp.so.2")
        library.seccomp_init.restype = ctypes.c_void_p
        rules = ctypes.c_void_p(library.seccomp_init(0x7FFF0000))
        for call in calls:
            library.seccomp_rule_add_array(rules, 0x50000 | error, library.seccomp_syscall_resolve_name(call), 0, None)
        assert library.seccomp_load(rules) == 0

    return apply


def test_without_landlock_it_refuses_and_says_why(tmp_path):
    sandbox("python")
    code = f"from chartloom.sandbox import *; Sandbox('python').run(\"open('{tmp_path}/ran', 'w')\")"
    no_landlock = without(b"landlock_create_ruleset", error=errno.ENOSYS)
    result = subprocess.run([sys.executable, "-c", code], preexec_fn=no_landlock, capture_output=True, text=True)
    assert "SetupError: scripts cannot be run safely here: Landlock is not available" in result.stderr
    assert not (tmp_path / "ran").exists()


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match="`pdflatex` is not on PATH; on Debian: apt-get install"):
        check_sandbox("latex")


def test_it_holds_for_an_unprivileged_user_who_may_not_make_namespaces():
    sandbox("r"), sandbox("latex")
    is_root = os.getuid() == 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        for part in ("sandbox", "code"):  # root's own Python and checkout may be closed to other users
            shutil.copytree(Path(chartloom.__file__).parent / part, folder / "chartloom" / part)
        shutil.copy(Path(chartloom.__file__).with_name("errors.py"), folder / "chartloom")
        latex = rf"{PREAMBLE}\begin{{document}}{PLOTS['latex']}\end{{document}}"
        scripts = [("latex", latex), ("r", PLOTS["r"]), ("r", WRITE["r"].replace("PATH", f"{folder}/escaped"))]
        code = f"from chartloom.sandbox import *\nfor name, script in {scripts!r}: print(repr(Sandbox(name).run(script).failure))"  # noqa: E501
        result = subprocess.run(
            ["/usr/bin/python3" if is_root else sys.executable, "-c", code],
            preexec_fn=without(b"unshare", b"setns", b"mount", error=errno.EPERM),
            env={"PATH": "/usr/bin:/bin" if is_root else os.environ["PATH"], "PYTHONPATH": name, "TMPDIR": name},
            cwd=folder,
            capture_output=True,
            text=True,
            **({"user": 65534, "group": 65534, "extra_groups": []} if is_root else {}),
        )
        assert result.stdout.splitlines() == ["''", "''", "'Error: cannot open the connection'"], result.stderr
        assert not (folder / "escaped").exists()
