"""render, filter, chart2code and digitize --model from the outside, on a real Ray and a real Chromium."""

import json
from base64 import b64decode

import pytest

from chartloom.rendering.quality import pixels_of
from chat_server import ChatServer
from rendered_charts import LABELS, VALUES, bars, drawn, fenced, need_rendering
from run_output import rows_of
from small_models import VISION, model_folder

OTHER = [12, 40, 66, 25]
UNNAMED = bars(series=[{"type": "bar", "data": VALUES}, {"type": "bar", "data": OTHER}])
RADAR = {
    "radar": {"indicator": [{"name": label, "max": 80} for label in LABELS]},
    "series": [{"type": "radar", "data": [VALUES]}],
}


@pytest.fixture
def command(chartloom, ray_cluster):
    need_rendering()
    return lambda *arguments, **options: chartloom(*arguments, RAY_ADDRESS=ray_cluster, **options)


def by_id(dest, table):
    return {row["id"]: row for row in rows_of(dest, table)}


def write_pictures(folder, **options):
    folder.mkdir()
    for name, option in options.items():
        (folder / f"{name}.png").write_bytes(drawn(option).png)
    return {pixels_of(file.read_bytes()).tobytes(): file.stem for file in folder.iterdir()}


def picture_in(call, names):
    url = call.body["messages"][0]["content"][0]["image_url"]["url"]
    return names[pixels_of(b64decode(url.partition(",")[2])).tobytes()]


def test_render_then_filter_accounts_for_every_row_in_s3(command, tmp_path, bucket):
    rows = [
        {"id": "bars", "code": fenced(bars())},
        bars(OTHER),
        {"id": "empty", "option": bars([])},
        {"id": "bad", "code": "a b"},
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)) + "\n{cut")
    (tmp_path / "copy.js").write_text(f"option = {json.dumps(bars())}")
    (tmp_path / "sheet.csv").write_text("Charts\nID;Code\npie;\"{series: [{type: 'pie', data: [1, 2]}]}\"\n")
    command("render", tmp_path, "--out", f"{bucket}/drawn", "--workers", 1)
    images = by_id(f"{bucket}/drawn", "images")
    assert images.keys() == {"bars", "line 2", "empty", "copy.js", "pie"}
    assert (images["bars"]["image"]["bytes"], images["bars"]["simvec"]) == (drawn(bars()).png, drawn(bars()).simvec)
    assert {row["id"]: row["stage"] for row in rows_of(f"{bucket}/drawn", "rejected")} == {
        "bad": "render",
        "line 5": "read",
    }
    assert "0 worked on, 7 unchanged" in command("render", tmp_path, "--out", f"{bucket}/drawn").stdout

    command("filter", f"{bucket}/drawn", "--out", tmp_path / "kept", "--workers", 1)
    assert sorted(row["rule"] for row in rows_of(tmp_path / "kept", "rejected")) == ["empty series", "near duplicate"]
    assert len(by_id(tmp_path / "kept", "images").keys() & {"bars", "copy.js"}) == 1
    assert pixels_of((tmp_path / "kept/contact_sheet.png").read_bytes()).shape[0] > 3 * 240


def test_a_renamed_chart_is_not_lost_as_a_duplicate_of_itself(command, tmp_path):
    source, out = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    (source / "old.json").write_text(json.dumps(bars()))
    command("render", source, "--out", out, "--filter")
    (source / "old.json").rename(source / "new.json")
    command("render", source, "--out", out, "--filter", "--prune")
    assert (list(by_id(out, "images")), rows_of(out, "rejected")) == (["new.json"], [])


def test_chart2code_keeps_what_passes_and_pays_once(command, tmp_path):
    names = write_pictures(tmp_path / "in", right=bars(), mended=bars(OTHER), wrong=bars([50, 10, 30, 70]))
    (tmp_path / "in/broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")

    def script(call):
        return fenced(bars(OTHER if picture_in(call, names) == "mended" and len(call.body["messages"]) > 1 else VALUES))

    with ChatServer(script) as server:
        for _ in range(2):
            arguments = tmp_path / "in", "--out", tmp_path / "out", "--coder", "openai:m", "--retries", 1
            command("chart2code", *arguments, "--workers", 1, OPENAI_BASE_URL=server.url)
    code, rejected = by_id(tmp_path / "out", "code"), by_id(tmp_path / "out", "rejected")
    assert {name: (row["verdict"], row["attempts"]) for name, row in code.items()} == {
        "right.png": ("agrees", 1),
        "mended.png": ("agrees", 2),
    }
    assert {name: row["stage"] for name, row in rejected.items()} == {"wrong.png": "verify", "broken.png": "read"}
    assert len(server.calls) == 5


def test_a_model_added_to_a_finished_run_sees_only_what_was_not_verified(command, tmp_path):
    names = write_pictures(tmp_path / "in", plain=bars(), unnamed=UNNAMED, radar=RADAR)
    estimates = [
        {"type": "bar", "name": "Men", "data": [30, 55, 20, 70]},
        {"type": "bar", "name": "Women", "data": [10, 40, 65, 25]},
    ]
    replies = {
        "plain": fenced(bars([30, 55, 20, 70])),
        "unnamed": fenced(bars(series=estimates)),
        "radar": fenced(RADAR),
    }
    arguments = "digitize", tmp_path / "in", "--out", tmp_path / "out", "--workers", 1

    def results():
        charts = {row["source"].rpartition("/")[2]: row for row in rows_of(tmp_path / "out", "charts")}
        return {name: (row["method"], row["status"]) for name, row in charts.items()}

    def values(name):
        return [row["y"] for row in rows_of(tmp_path / "out", "points") if row["input"].endswith(name)]

    command(*arguments)
    with ChatServer(lambda call: replies[picture_in(call, names)]) as server:
        command(*arguments, "--model", "openai:m", OPENAI_BASE_URL=server.url)
        assert "0 worked on" in command(*arguments, "--model", "openai:m", OPENAI_BASE_URL=server.url).stdout
        assert sorted(picture_in(call, names) for call in server.calls) == ["radar", "unnamed"]
        assert results() == {
            "plain.png": ("pixels", "verified"),
            "unnamed.png": ("model", "unverified"),
            "radar.png": ("model", "unverified"),
        }
        assert values("unnamed.png") == pytest.approx(VALUES + OTHER, abs=0.5)

        everything = *arguments, "--model", "openai:m", "--reader", "model"
        assert "--redo" in command(*everything, status=1, OPENAI_BASE_URL=server.url).stderr
        command(*everything, "--redo", OPENAI_BASE_URL=server.url)
        assert (len(server.calls), results()["plain.png"]) == (5, ("model", "verified"))
        assert values("plain.png") == pytest.approx(VALUES, abs=0.5)


def test_a_real_small_model_cannot_spoil_what_was_measured(command, tmp_path):
    write_pictures(tmp_path / "in", plain=bars())
    model = {
        "engine": f"transformers:{model_folder(VISION)}",
        "max_tokens": 40,
        "options": {"do_image_splitting": False},
    }
    (tmp_path / "job.yaml").write_text(json.dumps({"model": model, "reader": "model"}))
    command("digitize", tmp_path / "in", "--out", tmp_path / "out", "--config", tmp_path / "job.yaml")
    assert rows_of(tmp_path / "out", "files")[0]["model_tokens"] > 64
    assert [row["y"] for row in rows_of(tmp_path / "out", "points")] == pytest.approx(VALUES, abs=0.5)
