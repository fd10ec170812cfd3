from chartloom.digitizing.files import ReadOptions
from chartloom.engines import EngineConfig, open_engine
from chartloom.storage import locate
from chartloom_jobs.runner.job import Item, Task
from chartloom_jobs.stages.ask_model import Asking, AskModel
from chartloom_jobs.stages.read_files import ReadFiles
from chat_server import ChatServer, Fault
from drawn_documents import archive, report, workbook


def test_a_server_error_leaves_an_archive_partial_with_its_measured_charts(tmp_path):
    (tmp_path / "a.zip").write_bytes(archive({"a.pdf": report(1, [1]), "b.xlsx": workbook(1, 2)}))
    file = locate(tmp_path / "a.zip")
    (task,) = ReadFiles(ReadOptions(), 120, 4, "model")([Task(Item(str(file), "1"), value=file)])
    with ChatServer(lambda call: Fault(500) if "ECharts" in call.prompt else "Yes") as server:
        config = EngineConfig(engine="openai:m", base_url=server.url, retries=0)
        with open_engine(config) as engine:
            (outcome,) = AskModel(Asking(config, "model", 0), engine)([task])
    assert (outcome.status, outcome.calls) == ("partial", 1)
    assert outcome.tables["files"]["status"].to_pylist() == ["partial", "done", "done"]
    assert outcome.tables["charts"]["method"].to_pylist() == ["vector", "office"]
