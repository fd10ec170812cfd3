import shutil
from pathlib import Path

import pyarrow.parquet as pq

from chat_server import ChatServer
from sandboxes import sandbox

SCRIPT = Path(__file__).parents[1] / "synthesis" / "multilingual" / "scripts" / "grouped.py.txt"


def test_the_factory_writes_checked_rows_and_a_card(chartloom, ray_cluster, tmp_path):
    sandbox("r"), sandbox("latex")
    options = "--count", 2, "--subtype", "column", "--workers", 1, "--out", tmp_path
    chartloom("synthesize", "multilingual", *options, RAY_ADDRESS=ray_cluster)
    rows = pq.read_table(tmp_path / "samples").to_pylist()
    assert len(rows) == 2 and all("geom_col" in row["r"] and r"\addplot" in row["latex"] for row in rows)
    assert "100.0% executed" in (tmp_path / "README.md").read_text()


def test_align_accounts_for_every_file(chartloom, ray_cluster, tmp_path):
    sandbox("r"), sandbox("latex")
    (source := tmp_path / "scripts").mkdir()
    shutil.copy(SCRIPT, source / "good.py")
    (source / "bad.py").write_text("1 / 0")
    (source / "notes.txt").write_text("no script")
    result = chartloom("align", source, "--workers", 1, "--out", tmp_path / "out", RAY_ADDRESS=ray_cluster)
    (row,) = pq.read_table(tmp_path / "out" / "samples").to_pylist()
    assert (row["python"], row["subtype"]) == (SCRIPT.read_text(), "grouped column")
    assert "1 failed" in result.stdout and "1 skipped" in result.stdout


def test_a_repair_is_checked_again_and_marked(chartloom, ray_cluster, tmp_path):
    sandbox("r"), sandbox("latex")
    right = 'import matplotlib.pyplot as plt\nplt.bar(["Tea", "Milk", "Juice"], [3, 9, 5])\n'
    (script := tmp_path / "clipped.py").write_text(right + "plt.ylim(0, 6)\n")
    replies = iter(f"```python\n{code}```" for code in (right.replace("9", "6"), right))
    with ChatServer(lambda call: next(replies)) as server:
        (config := tmp_path / "job.yaml").write_text(f"repair: {{engine: 'openai:m', base_url: '{server.url}'}}")
        options = "--config", config, "--workers", 1, "--out", tmp_path / "out"
        chartloom("align", script, *options, RAY_ADDRESS=ray_cluster)
    (row,) = pq.read_table(tmp_path / "out" / "samples").to_pylist()
    assert (row["python"], row["repaired"], len(server.calls)) == (right, ["python"], 2)
