import json
import re
from importlib.metadata import version

from drawn_documents import archive, workbook


def imported(stderr):
    return set(re.findall(r"\| +(\w+)$", stderr, re.MULTILINE))


def test_help_names_the_commands_and_imports_nothing_heavy(chartloom):
    result = chartloom("--help", PYTHONPROFILEIMPORTTIME=1)
    assert {"digitize", "read", "export"} <= set(result.stdout.split())
    assert imported(result.stderr) & {"typer", "ray", "numpy", "pyarrow", "pydantic", "boto3"} == {"typer"}


def test_version_is_that_of_the_package(chartloom):
    assert chartloom("--version").stdout == f"chartloom {version('chartloom')}\n"


def test_read_prints_a_files_values_without_ray(chartloom, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(3, 4))
    result = chartloom("read", tmp_path / "a.xlsx", "--format", "json", PYTHONPROFILEIMPORTTIME=1)
    assert [point["y"] for point in json.loads(result.stdout)[0]["points"]] == [3, 4]
    assert "ray" not in imported(result.stderr)


def test_read_says_what_it_could_not_read(chartloom, tmp_path):
    (tmp_path / "a.zip").write_bytes(archive({"a.xlsx": workbook(3, 4), "empty.pdf": b""}))
    result = chartloom("read", tmp_path / "a.zip")
    assert "item 1" in result.stdout
    assert "empty.pdf" in result.stderr
    assert "No such file" in chartloom("read", tmp_path / "missing.pdf", status=1).stderr


def test_export_of_a_folder_that_is_no_run_says_so(chartloom, tmp_path):
    assert "give the --out of a run" in chartloom("export", tmp_path, "--to", tmp_path / "a.csv", status=1).stderr
