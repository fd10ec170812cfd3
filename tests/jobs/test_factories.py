"""The factories' jobs on a real Ray and a real browser."""

import json
import shutil
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

import chartloom as library
from chartloom.code.from_echarts import from_echarts
from chartloom.datasets.loading import load_questions
from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom_jobs.corpus_summaries import CorpusSummariesConfig, corpus_summaries_job
from chartloom_jobs.digitize import DigitizeConfig, digitize_job
from chartloom_jobs.harvest import HarvestConfig, harvest_job
from chartloom_jobs.runner.run import run
from chartloom_jobs.synthesize_chart2code import SynthesizeChart2CodeConfig, synthesize_chart2code_job
from chat_server import ChatServer
from question_sets import chart_png
from rendered_charts import bars, fenced, need_rendering
from run_output import rows_of

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _needs(ray_cluster):
    need_rendering()


def chart2code(dest, **settings):
    return run(synthesize_chart2code_job(SynthesizeChart2CodeConfig(out=str(dest), **settings)))


def samples(dest):
    return sorted(rows_of(locate(dest), "samples"), key=lambda row: row["input"])


def test_the_same_seed_gives_the_same_data_whatever_the_workers_the_store_or_the_interruptions(tmp_path, bucket):
    chart2code(tmp_path, count=24, workers=2)
    chart2code(bucket, count=9, workers=1)
    resumed = chart2code(bucket, count=24, workers=1)
    assert (resumed.attempts[-1].worked, resumed.attempts[-1].unchanged) == (15, 9)
    assert len(samples(tmp_path)) == 24 and samples(tmp_path) == samples(bucket)
    for name in ("README.md", "contact-sheet.png"):
        assert (tmp_path / name).read_bytes() == (locate(bucket) / name).read_bytes()
    assert "By subtype (24)" in (tmp_path / "README.md").read_text()
    assert chart2code(tmp_path, count=5).counts["rows"]["samples"] == 5
    with pytest.raises(SetupError, match="seed was 0 and is now 1"):
        chart2code(tmp_path, count=5, seed=1)


def test_a_writer_is_paid_once_for_each_chart_and_its_failures_are_rows(tmp_path):
    replies = iter(["No.", *(fenced(bars([9, 5, 7, last])) for last in (1, 2))])
    with ChatServer(lambda call: next(replies)) as server:
        writer = {"engine": "openai:m", "base_url": server.url, "concurrency": 1}
        for _ in range(2):
            info = chart2code(tmp_path, count=3, writer=writer, subtypes=["column"], attempts=1)
    assert len(server.calls) == 3
    assert (info.counts["rows"], info.counts["tokens"]) == ({"samples": 2, "rejected": 1}, {"total": 300})


def test_the_simvec_command_writes_a_set_that_hugging_face_opens(tmp_path, chartloom, ray_cluster):
    import datasets

    arguments = "--count", 6, "--historical", 0.5, "--workers", 1, "--out", tmp_path / "out"
    assert "samples: 6" in chartloom("synthesize", "simvec", *arguments, RAY_ADDRESS=ray_cluster).stdout
    files = str(tmp_path / "out/samples/*.parquet")
    rows = datasets.Dataset.from_parquet(files, cache_dir=str(tmp_path / "cache"))
    assert {(row["style"], row["image"].format) for row in rows} == {("digital", "PNG"), ("historical", "JPEG")}
    assert [len(row["questions"]) for row in rows] == [3] * 6


def test_harvest_pairs_real_pictures_with_their_code_and_feeds_distill(tmp_path):
    archive = tmp_path / "archive"
    archive.mkdir()
    for name in ("rainfall.svg", "library-loans.xlsx"):
        shutil.copy(EXAMPLES / name, archive)
    shutil.copy(EXAMPLES / "rainfall.svg", archive / "edited.svg")
    run(digitize_job(DigitizeConfig(source=str(archive), out=str(tmp_path / "read"), workers=1)))
    (archive / "edited.svg").write_text("<svg/>")

    info = run(harvest_job(HarvestConfig(digitized=str(tmp_path / "read"), out=str(tmp_path / "out"), workers=1)))

    assert info.counts["rejected"] == {"changed": 1, "no picture": 1}
    (pair,), (found,) = samples(tmp_path / "out"), library.read(archive / "rainfall.svg")
    assert [point.y for point in from_echarts(json.loads(pair["code"])).series[0].points] == [
        row.y for row in found.rows
    ]
    width, height = Image.open(BytesIO(pair["image"]["bytes"])).size
    assert width / height == pytest.approx(found.bbox.width / found.bbox.height, rel=0.01)
    questions = list(load_questions([str(tmp_path / "out")]))
    assert len(questions) == info.counts["rows"]["questions"] >= 4
    assert {question.image for question in questions} == {pair["image"]["bytes"]}
    with pytest.raises(SetupError, match="holds the output of `harvest`"):
        run(harvest_job(HarvestConfig(digitized=str(tmp_path / "out"), out=str(tmp_path / "again"))))


def test_a_test_set_that_is_added_later_takes_its_charts_out_of_the_corpus(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for number in range(3):
        (source / f"{number}.png").write_bytes(chart_png((10 + 20 * number, 50, 70, 30)))
    (source / "train.csv").write_text("image,summary\n0.png,Low.\n1.png,Middling.\n2.png,High.\n")
    config = CorpusSummariesConfig(source=str(source), out=str(tmp_path / "out"), workers=1)
    assert run(corpus_summaries_job(config)).counts["samples"] == {"train": 3}
    (source / "test.csv").write_text("image,summary\n1.png,In between.\n")
    run(corpus_summaries_job(config))
    assert [row["summary"] for row in samples(tmp_path / "out")] == ["Low.", "High."]
