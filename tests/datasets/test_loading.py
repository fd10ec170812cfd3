import json
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from chartloom.datasets.loading import load_questions
from chartloom.datasets.question import BadRow, read_image
from chartloom.errors import SetupError
from chartloom.storage import locate
from question_sets import write_manifest

FORMATS = Path(__file__).parents[3] / "shared/bench/formats"


def load(source, *splits):
    return list(load_questions([str(source)], splits))


@pytest.fixture
def formats():
    if not FORMATS.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared/bench is absent")
    return FORMATS


def write_parquet(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path)


def test_real_chartqa_loads_only_when_its_held_out_splits_are_asked_for(formats):
    with pytest.raises(SetupError, match="no train split, only test, val; choose with --split"):
        load(formats / "ChartQA")
    questions = load(formats / "ChartQA", "validation")
    assert sorted((each.answer, each.split) for each in questions) == [("2020", "val"), ("376.1", "val")]
    assert all(read_image(each.image).startswith(b"\x89PNG") for each in load(formats / "ChartQA", "all"))


def test_real_plotqa_and_chartbench_give_their_own_labels(formats):
    (plot,) = load(formats / "PlotQA", "val")
    assert (plot.answer, plot.reasoning_type, plot.chart_type) == ("548650000", "arithmetic", "scatter")
    assert read_image(plot.image) == (formats / "PlotQA/val/png/4212.png").read_bytes()
    *statements, number = load(formats / "ChartBench", "test")
    assert [(each.answer, each.is_choice) for each in statements] == [("Yes", True), ("No", True)] * 4
    assert (number.answer, number.is_choice, number.chart_type) == ("78.0", False, "area")
    assert str(number.image[0]) == str(formats.resolve() / "ChartBench/data/test/area/area/chart_0/image.png")


def test_only_the_train_split_of_a_benchmark_is_loaded_on_disk_or_in_s3(folder):
    for split in ("train", "val", "test"):
        rows = [{"image_index": 7, "question_string": f"{split}?", "answer": 2.50, "type": "hbar_categorical"}]
        (folder / split / "qa_pairs_V1.json").write_bytes(json.dumps({"qa_pairs": rows}).encode())
        (folder / split / "png/7.png").write_bytes(split.encode())
    (only,) = load(folder)
    assert (only.text, only.answer, only.split, only.chart_type) == ("train?", "2.5", "train", "bar")
    assert read_image(only.image) == b"train"


def test_hub_parquet_carries_its_pictures_and_names_its_split(tmp_path):
    for split in ("train", "test"):
        row = {"image": {"bytes": b"png", "path": None}, "query": "How many?", "label": ["4"], "human_or_machine": 0}
        write_parquet(tmp_path / f"data/{split}-00000-of-00001-1a2b.parquet", [row])
    (only,) = load(tmp_path)
    assert (only.image, only.answer, only.split) == (b"png", "4", "train")


def test_a_chartqapro_conversation_is_its_last_question_with_the_rest_as_context(tmp_path):
    row = {"Question": ["Who leads?", "By how much?"], "Answer": ["Peru", "17"], "Question Type": "Conversational"}
    write_parquet(tmp_path / "pro.parquet", [row | {"image": b"jpg", "Year": ["NO", "NO"], "Paragraph": "A poll."}])
    (only,) = load(tmp_path, "test")
    assert (only.text, only.answer) == ("A poll.\nQuestion: Who leads?\nAnswer: Peru\nQuestion: By how much?", "17")


def test_evochart_qa_is_a_test_set_whatever_its_file_is_called_and_its_corpus_is_not(tmp_path):
    row = {"image": "a.png", "question": "Q?", "answer": 3, "is_clear": True, "attribute": "Complex Retrieval"}
    write_parquet(tmp_path / "train.parquet", [row | {"chart_type": "piechart"}])
    turns = [{"from": "human", "value": "<image>\nTop?"}, {"from": "gpt", "value": "B"}]
    write_manifest(locate(tmp_path), [{"image": "b.png", "conversations": turns}])
    assert [(each.text, each.answer) for each in load(tmp_path)] == [("Top?", "B")]
    assert [(each.reasoning_type, each.chart_type) for each in load(tmp_path, "test")] == [("multi_step", "pie")]


CLEAN = 'image,question,answer\ncharts/a.png,"Café, or tea?",007\n'


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        ("Image\tQuestion\tAnswer\r\ncharts\\a.png\tCafé, or tea?\t007\r\n", "utf-16"),
        (
            "sep=;\nOur questions;;\n;;\n ANSWER ;Question;Image Path;\n;;;\n007;Café, or tea?; ./charts/a.png;\n",
            "utf-8",
        ),
    ],
)
def test_a_manifest_reads_the_same_however_a_spreadsheet_saved_it(tmp_path, text, encoding):
    (tmp_path / "Q.CSV").write_bytes(text.encode(encoding))
    (only,) = load(tmp_path / "Q.CSV")
    assert (only.text, only.answer, only.image[0]) == ("Café, or tea?", "007", locate(tmp_path / "charts/a.png"))


def test_a_bad_row_is_told_with_its_line_and_costs_no_other(tmp_path):
    (tmp_path / "q.csv").write_text("image,question,answer\na.png,Sum of 1, 2?,3\na.png,Blank?,\na.png,Zero?,0\n")
    (tmp_path / "q.jsonl").write_text('{"image": "a.png", "que\n\n{"image": "a.png", "question": "Zero?", "answer": 0}')
    found = [each.reason[:27] if isinstance(each, BadRow) else each.answer for each in load(tmp_path)]
    assert found == ["line 2: more cells than the", "line 3: the answer is empty", "0", "line 1: not valid JSON", "0"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "picture,prompt\na,b\n", "no header names the columns"),
        ("q.csv", 'image,question,answer\na,"Open?,1\nb,Next?,2\n', "line 2.*a quote may be left open"),
        ("q.jsonl", '{"image": "a", "question": "b"}', "it has 'image', 'question'"),
        ("q.json", '[{"image": "a", "question": "b", "answer": "c"}, {"ima', "damaged or cut short"),
        ("q.parquet", "text", "damaged or cut short"),
        ("q.xlsx", "", "not a .csv"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_named_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(SetupError, match=f"{name}: .*{message}"):
        load(tmp_path / name)
