import pytest

from chartloom.errors import SetupError
from chartloom_jobs.digitize import DigitizeConfig
from chartloom_jobs.runner.config import load_config


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **flags):
        (tmp_path / "job.yaml").write_text(text, encoding)
        return load_config(DigitizeConfig, str(tmp_path / "job.yaml"), **flags)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_win_over_the_file_and_absent_flags_do_not(load, encoding):
    config = load("source: 2024\r\nout: é\nworkers: 3\nprune: yes\nlimits: {pages: 9}", encoding, workers=5, prune=None)
    assert (config.source, config.out, config.workers, config.prune, config.limits.pages) == (["2024"], "é", 5, True, 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wrokers: 2", "unknown key `wrokers`; did you mean `workers`"),
        ("retry-failed: true", "did you mean `retry_failed`"),
        ("limits: {pixles: 5}", "unknown key `limits.pixles`; did you mean `limits.pixels`"),
        ("pages: 5", "did you mean `limits.pages`"),
        ("zzz: 5", "the keys are out, workers"),
        ("workers: 0", "`workers`: Input should be greater than or equal to 1"),
        ("limits: {pages: 0}", "pages must be above 0"),
        ("- a list", "expected lines of `key: value`"),
        ("workers: [", "not valid YAML"),
    ],
)
def test_a_mistake_is_named_with_the_way_out(load, text, message):
    with pytest.raises(SetupError, match=message):
        load(text, source=["in"], out="out")


def test_a_password_in_the_file_is_refused_without_being_repeated(load):
    with pytest.raises(SetupError, match="did you mean `password_env`") as caught:
        load("password: hunter2", source=["in"], out="out")
    assert "hunter2" not in str(caught.value)


def test_a_missing_setting_is_named():
    with pytest.raises(SetupError, match="`out` is missing"):
        load_config(DigitizeConfig, None, source=["in"])
