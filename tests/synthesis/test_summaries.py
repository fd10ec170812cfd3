import json
import os
from collections import Counter
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from chartloom.errors import SetupError
from chartloom.synthesis.summaries import Placer, holdings_of, screened
from chartloom.synthesis.summaries.layouts import entries_of
from question_sets import chart_png

FORMATS = Path(__file__).parents[3] / "shared/bench/formats"


def put(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())


def picture(number):
    return chart_png((10 + number % 8 * 9, 15 + number // 8 * 9, 70, 30))


def resaved(data):
    image = Image.open(BytesIO(data)).convert("RGB")
    image.resize((image.width * 4 // 5, image.height * 4 // 5), Image.Resampling.LANCZOS).save(
        file := BytesIO(), "JPEG"
    )
    return file.getvalue()


def merged(*sources, validation=0):
    sources = list(map(str, sources))
    holdings = holdings_of(entries_of(sources), validation, 0)
    placer = Placer(holdings)
    made = [placer.place(*judged) for judged in screened(entries_of(sources), holdings)]
    return [row for one in made for row in one.samples], Counter(row["rule"] for one in made for row in one.rejected)


def chart_to_text(root):
    for number, (folder, name) in enumerate([("", 1), ("", 2), ("multiColumn/", 1), ("", 3)]):
        put(root / f"dataset/{folder}imgs/{name}.png", picture(number))
        put(root / f"dataset/{folder}captions/{name}.txt", f"Sales rose by {number} % .\n")
        put(root / f"dataset/{folder}titles/{name}.txt", "Sales\n")
    put(root / "dataset_split/train_index_mapping.csv", "File_No\ntwo_col-1.txt\ntwo_col-2.txt\n")
    put(root / "dataset_split/test_index_mapping.csv", "File_No\nmulti_col-1.txt\n")


def test_four_layouts_merge_without_repeats_and_with_no_trace_of_a_test_chart(tmp_path):
    chart_to_text(tmp_path / "c2t/pew_dataset")
    asked = ["Why?", "Because.", "So."]
    cqa = {"1": ["1.png", "T", "sales rose by 0%.", *asked], "2": ["2.png", "T", "A test chart, retold.", *asked]}
    put(tmp_path / "cqa/etc/data/train.json", json.dumps(cqa | {"3": ["3.png", "T", "Trust fell.", *asked]}))
    for name, data in enumerate([picture(0), resaved(picture(2)), picture(5)], 1):
        put(tmp_path / f"cqa/chart_images/{name}.png", data)
    texts = {"a.png": "Sales rose by 2%", "b.png": "Costs held.", "gone.png": "Lost."}
    put(
        tmp_path / "summ/train_s.json",
        json.dumps([{"x_label": "", "image": k, "summary": v} for k, v in texts.items()]),
    )
    put(tmp_path / "summ/chart_images/a.png", picture(6))
    put(tmp_path / "summ/chart_images/b.png", picture(7))
    captions = [
        {"img_id": 9, "caption_L1": "A bar chart.", "caption_L2L3": text} for text in ("It climbs.", "It peaks.")
    ]
    put(tmp_path / "vis/data/data_train.json", json.dumps(captions))
    put(tmp_path / "vis/data/images/9.png", picture(9))

    samples, rules = merged(*(tmp_path / name for name in ("c2t", "cqa", "summ", "vis")))

    assert [(row["dataset"], row["summary"]) for row in samples] == [
        ("Chart-to-Text", "Sales rose by 0 % ."),
        ("Chart-to-Text", "Sales rose by 1 % ."),
        ("OpenCQA", "Trust fell."),
        ("ChartSumm", "Costs held."),
        ("VisText", "A bar chart. It climbs."),
        ("VisText", "A bar chart. It peaks."),
    ]
    assert rules == dict.fromkeys(["test split", "no split", "duplicate", "test picture", "test summary", "picture"], 1)


def test_all_summaries_of_one_chart_share_a_split(tmp_path):
    for number in range(15):
        put(tmp_path / f"{number}.png", picture(number))
        put(tmp_path / f"{number}.jpg", resaved(picture(number)))
    lines = [f"{number}.{kind};Chart {number} as {kind}" for number in range(15) for kind in ("png", "jpg")]
    put(tmp_path / "list.csv", "\n".join(["My charts", "Image;Summary", *lines]))
    samples, _ = merged(tmp_path, validation=2)
    held = Counter(row["summary"].split()[1] for row in samples if row["split"] == "validation")
    assert len(samples) == 30 and held and set(held.values()) == {2}


def test_a_test_set_that_cannot_be_read_stops_the_merge(tmp_path):
    put(tmp_path / "test_k.json", json.dumps([{"image": "gone.png", "summary": "Gone."}]))
    with pytest.raises(SetupError, match="cannot be held out"):
        merged(tmp_path)
    put(tmp_path / "test_k.json", '[{"image": "a.png", "summ')
    with pytest.raises(SetupError, match=r"test_k\.json: damaged"):
        merged(tmp_path)
    put(tmp_path / "other/test.parquet", b"PAR1")
    with pytest.raises(SetupError, match=r"test\.parquet: damaged"):
        merged(tmp_path / "other")


def test_a_folder_of_something_else_is_refused(tmp_path):
    put(tmp_path / "prices.csv", "item,price\ntea,2\n")
    with pytest.raises(SetupError, match="holds none of Chart-to-Text"):
        merged(tmp_path)


def test_the_published_layouts_are_read():
    if not FORMATS.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared is absent")
    entries = list(entries_of([str(FORMATS)]))
    tests = [entry for entry in entries if entry.split == "test"]
    assert Counter(entry.dataset for entry in tests) == {"Chart-to-Text": 6, "OpenCQA": 4}
    assert all(len(entry.summary) > 80 and any(place.entry() for place in entry.image) for entry in tests)
