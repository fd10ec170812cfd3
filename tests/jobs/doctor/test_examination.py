import pytest
import yaml

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom_jobs.doctor.examination import examine
from chat_server import ChatServer, Fault
from run_output import names_in

pytestmark = pytest.mark.usefixtures("ray_cluster")


@pytest.fixture
def doctor(tmp_path):
    def findings(job=None, **config):
        (file := tmp_path / "job.yaml").write_text(yaml.safe_dump(config))
        is_well = examine(str(file), job, (lines := []).append)
        failures = [line for line in lines if not line.startswith("ok")]
        assert is_well == (not failures)
        return lines, "\n".join(failures)

    return findings


def test_a_sound_job_passes_and_nothing_is_left_in_its_destination(doctor, folder):
    (folder / "in/a.json").write_bytes(b"{}")
    lines, failures = doctor(source=str(folder / "in"), out=str(folder / "out"), width=400)
    assert not failures
    assert {"ok     config, for `render`", "ok     browser", f"ok     writing {folder / 'out'}"} <= set(lines)
    assert names_in(folder) == ["in/a.json"]


def test_every_fault_is_told_in_one_go(doctor, bucket, tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTLOOM_CHROMIUM", "/no/browser")
    with ChatServer(lambda call: Fault(401, "wrong key")) as server:
        teacher = {"engine": "openai:r1", "base_url": server.url}
        _, failures = doctor(
            source=f"{bucket}/empty", out=f"{bucket}-typo/out", teacher=teacher, coder=f"transformers:{tmp_path}"
        )
    for cause in ("no such file", "there is no bucket", "wrong key", "no config.json", "/no/browser"):
        assert cause in failures


def test_an_endpoint_that_is_cut_off_after_one_token_is_sound(doctor, tmp_path):
    with ChatServer(lambda call: {"content": "Y", "finish_reason": "length"}) as server:
        teacher = {"engine": "openai:r1", "base_url": server.url}
        assert not doctor(source=__file__, out=str(tmp_path / "out"), teacher=teacher)[1]
        assert [call.body["max_tokens"] for call in server.calls] == [1]


def test_gpus_are_held_against_the_request(doctor, tmp_path):
    teacher = {"engine": "vllm:a/b", "tensor_parallel": 2}
    assert "need come to 2, and there are 0" in doctor(source=__file__, out=str(tmp_path / "out"), teacher=teacher)[1]


def test_results_that_the_job_would_refuse_to_touch_are_found(doctor, tmp_path):
    (locate(tmp_path) / "out/report.html").write_bytes(b"mine")
    assert "in the way" in doctor(source=__file__, out=str(tmp_path / "out"))[1]


def test_a_typo_is_explained_by_the_job_that_the_file_is_nearest_to(doctor):
    with pytest.raises(SetupError, match="did you mean `attempts`"):
        doctor(source="in", out="out", teacher="openai:a", atempts=2)


def test_a_forgotten_bucket_is_named(doctor, monkeypatch):
    monkeypatch.delenv("CHARTLOOM_BUCKET", raising=False)
    with pytest.raises(SetupError, match=r"uses \$\{CHARTLOOM_BUCKET\}, which is not set"):
        doctor(source=["s3://${CHARTLOOM_BUCKET}/in"], out="out")
