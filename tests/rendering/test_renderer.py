import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from chartloom.errors import SetupError
from chartloom.reading.decode import decode
from chartloom.rendering import Renderer, RenderError, RenderOptions, browser, check_rendering
from chartloom.rendering.quality import pixels_of
from chartloom.scene.render import render as paint
from chartloom.scene.simvec import parse_simvec
from rendered_charts import LABELS, VALUES, bars, drawn, fenced, need_rendering, renderer
from run_output import is_running, wait_until

OPTION = json.dumps(bars())
NEEDS_A_PAGE = "document.body.classList.add('ready');"  # so that the code runs in a frame


def page(script, body='<div id="main" style="width:800px;height:600px"></div>', head=""):
    return f"<!DOCTYPE html><html><head><script src='echarts.min.js'></script>{head}</head><body>{body}<script>{script}</script></body></html>"  # noqa: E501


INIT = f"const chart = echarts.init(document.getElementById('main')); chart.setOption({OPTION});"
FORMS = {
    "fenced": fenced(bars()),
    "unclosed fence": f"```js\noption = {OPTION}",
    "wrapped": json.dumps({"option": bars()}),
    "literal": "// Sales\n{xAxis: {type: 'category', data: ['North','South','East','West',]}, yAxis: {},"
    "series: [{type: 'bar', data: [31, 54, 22, 73], smooth: True}]};",
    "assignment": f"option = {OPTION}",
    "another name": f"const data = [1];\nconst salesOption = {OPTION};",
    "editor": f"var option = {OPTION}; option && myChart.setOption(option);",
    "module": f"import * as echarts from 'echarts';\nexport default {OPTION};",
    "script": f"var echarts = require('echarts'); {INIT} window.addEventListener('resize', () => chart.resize());",
    "in two steps": f"myChart.setOption({json.dumps(bars([]))}); myChart.setOption({{series: [{{data: {VALUES}}}]}})",
    "page": page(INIT),
    "page with prose": f"Sure, save this as a file:\n{page(INIT)}\nOpen it in a browser.",
    "page that waits": page(f"document.addEventListener('DOMContentLoaded', () => setTimeout(() => {{{INIT}}}, 50))"),
    "page with onload": page(f"window.onload = function () {{ {NEEDS_A_PAGE} {INIT} }}"),
    "page with no height": page(INIT, '<div id="main" style="width:800px"></div>'),
}


@pytest.mark.parametrize("code", FORMS.values(), ids=FORMS)
def test_each_form_of_code_draws_the_same_picture(code):
    assert drawn(code).png == drawn(OPTION).png


def test_a_heat_map_that_is_slow_to_paint_is_painted_whole():
    names = list(range(150))
    option = {
        "xAxis": {"type": "category", "data": names},
        "yAxis": {"type": "category", "data": names},
        "visualMap": {"show": False, "min": 0, "max": 1, "inRange": {"color": ["#f00", "#f00"]}},
        "grid": dict.fromkeys(("left", "top", "right", "bottom"), 40),
        "series": [{"type": "heatmap", "data": [[x, y, 1] for x in names for y in names]}],
    }
    assert (pixels_of(drawn(option).png)[45:-45, 45:-45, 1] < 128).all()


def test_the_scene_measures_as_the_values_and_paints_as_the_picture():
    drawing = drawn(OPTION)
    (reading,) = decode(drawing.scene)
    assert [point.x for point in reading.chart.series[0].points] == LABELS
    assert [point.y for point in reading.chart.series[0].points] == pytest.approx(VALUES, abs=0.3)
    assert len(parse_simvec(drawing.simvec).elements) == len(drawing.scene.elements)
    ring = drawn({"series": [{"type": "pie", "radius": ["30%", "70%"], "data": [3, 5, 9], "label": {"show": False}}]})
    differs = abs(paint(ring.scene, 1).astype(int) - pixels_of(ring.png)).max(axis=2) > 60
    assert differs.mean() < 0.005


@pytest.mark.parametrize("prelude", ["", NEEDS_A_PAGE], ids=["bare", "frame"])
def test_callbacks_gradients_and_helpers_work(prelude):
    drawing = drawn(f"""{prelude} option = {OPTION};
        option.yAxis.axisLabel = {{formatter: (value) => echarts.format.addCommas(value * 100) + ' kg'}};
        option.series[0].color = new echarts.graphic.LinearGradient(0, 0, 0, 1, [
            {{offset: 0, color: '#f00'}}, {{offset: 1, color: '#00f'}}]);
        option.series.push({{type: 'custom', data: [[1, 60]], renderItem(params, api) {{
            const [x, y] = api.coord([api.value(0), api.value(1)]);
            return {{type: 'text', style: {{x, y, text: 'peak ' + api.value(1)}}}} }} }})""")
    assert {"8,000 kg", "peak 60"} <= {text.content for text in drawing.scene.texts}
    assert (128, 0, 128) in {shape.paint.fill for shape in drawing.scene.shapes}


def test_a_callback_written_as_json_text_is_called():
    option = bars(yAxis={"axisLabel": {"formatter": "function (v) { return v + '!' }"}})
    assert "80!" in {text.content for text in drawn(option).scene.texts}


def test_a_pages_charts_keep_their_sizes_and_places():
    style = "<style>.row {display: flex} .row div {width: 300px; height: 200px}</style>"
    script = f"document.querySelectorAll('.row div').forEach((div) => echarts.init(div, 'dark').setOption({OPTION}))"
    drawing = drawn(page(script, "<h1>Two</h1><div class=row><div></div><div></div></div>", style))
    pixels = pixels_of(drawing.png)
    assert (pixels.shape, len(drawing.options)) == ((200, 600, 3), 2)
    assert pixels[0, 0].max() < 80


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("option = {series: [", "SyntaxError"),
        ("option = {series: missing}", "missing is not defined"),
        ("", "sets no ECharts option"),
        ("[1, 2]", "sets no ECharts option"),
        (json.dumps(bars(series=[{"type": "column", "data": [1]}])), "no series of type “column”"),
        ('{"series": [{"type": "bar", "data": [1]}]}', "could not draw"),
        ('{"series": [{"type": "map", "map": "world"}]}', "the map “world”"),
        (f"option = {OPTION}; option.yAxis.axisLabel = {{formatter: (v) => v.no.such}}", "TypeError"),
        ("function deeper() { deeper() } deeper()", "RangeError"),
        (page(INIT, '<div id="main" style="width:90000px;height:90000px"></div>'), "past the limit"),
        (page(INIT, "<div id=other></div>"), "no element"),
    ],
)
def test_bad_code_costs_its_own_row_and_says_why(code, reason):
    before, failed, after = renderer().render_all([OPTION, code, OPTION])
    assert isinstance(failed, RenderError)
    assert reason in str(failed)
    assert after.png == before.png


@pytest.mark.parametrize("prelude", ["", NEEDS_A_PAGE], ids=["bare", "frame"])
def test_one_rows_globals_themes_and_timers_do_not_reach_the_next(prelude):
    untidy = f"""{prelude} option = {OPTION}; var leftOver = 1;
        option.yAxis.axisLabel = {{formatter(value) {{ Number.prototype.toFixed = () => 'x'; return value }}}};
        Object.prototype.silent = true; Math.round = Math.max; echarts.registerTheme('default', {{color: ['red']}});
        setInterval(() => {{ while (true); }}, 1); setTimeout(() => {{ while (true); }}, 5000);"""
    curious = f"option = {OPTION}; if (typeof leftOver !== 'undefined' || ({{}}).silent) option.series[0].data = []"
    before, first, *after = renderer().render_all([OPTION, untidy, OPTION, curious, NEEDS_A_PAGE + curious])
    assert not isinstance(first, RenderError)
    assert [drawing.png for drawing in after] == [before.png] * 3


def test_random_code_draws_the_same_each_time():
    code = f"option = {OPTION}; option.series[0].data = [1, 2, 3, 4].map(Math.random)"
    assert drawn(code).png == drawn(code).png


def test_code_reaches_no_server_no_file_and_not_the_page(tmp_path):
    (tmp_path / "data.js").write_text("var fromFile = 1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        markup = f"<div id=main></div><img src={url}><link rel=stylesheet href={url}><iframe src={url}></iframe>"
        markup += f"<style>@import '{url}';</style><script src={url}></script><script src='file://{tmp_path}/data.js'></script>"
        script = f"""document.createElement('img').src = new Image().src = '{url}';
            try {{ navigator.sendBeacon('{url}') }} catch {{}}
            if (typeof fromFile !== 'undefined' || window.parent || window.top) throw 'not alone'; {INIT}"""
        logo = bars(graphic=[{"type": "image", "style": {"image": url, "width": 9, "height": 9}}])
        results = list(renderer().render_all([page(script, markup), json.dumps(logo), f"fetch('{url}')"]))
        assert getattr(results[0], "options", results[0]) == [bars()]
        assert [flaw.rule for flaw in results[1].flaws] == ["missing picture"]
        assert "asked for the network" in str(results[2])
        server.settimeout(0.5)
        with pytest.raises(TimeoutError):
            server.accept()


def test_a_loop_or_a_dead_browser_costs_at_most_one_row(monkeypatch):
    need_rendering()
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "for no browser")
    others = set(psutil.Process().children(recursive=True))
    late_loop = f"option = {OPTION}; (async () => {{ while (true) await 0 }})()"
    with Renderer(RenderOptions(timeout_seconds=3)) as own:
        before, looped, after = own.render_all([OPTION, late_loop, OPTION])
        assert "timed out after 3 s" in str(looped)
        process = own._page._process
        assert "AWS_SECRET_ACCESS_KEY" not in process.environ()
        process.kill()
        assert own.render(OPTION).png == after.png == before.png
        family = set(psutil.Process().children(recursive=True)) - others
    wait_until(lambda: not any(map(is_running, family)), 30)


def test_a_killed_process_leaves_no_browser_and_no_files(tmp_path):
    need_rendering()
    script = "import sys; from chartloom.rendering import Renderer; Renderer().render(sys.argv[1]); input('drawn\\n')"
    with subprocess.Popen(
        [sys.executable, "-c", script, OPTION],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as owner:
        owner.stdout.readline()
        family = psutil.Process(owner.pid).children(recursive=True)
        assert list(tmp_path.iterdir())
        owner.kill()
    wait_until(lambda: not any(map(is_running, family)) and not list(tmp_path.iterdir()), 60)


def test_code_that_takes_all_memory_is_stopped():
    need_rendering()
    with Renderer(RenderOptions(timeout_seconds=60, memory_gb=0.5)) as own, pytest.raises(RenderError, match="memory"):
        own.render("const kept = []; while (true) kept.push(new Uint8Array(1e7).fill(1))")


def test_threads_and_event_loops_may_share_one_renderer():
    async def in_a_notebook():
        return drawn(OPTION)

    with ThreadPoolExecutor(4) as pool:
        options = [bars([number, 2, 3, 4]) for number in range(8)]
        assert [drawing.options[0] for drawing in pool.map(drawn, options)] == options
        assert pool.submit(asyncio.run, in_a_notebook()).result().options == [bars()]


def test_it_draws_as_a_user_who_may_not_create_namespaces():
    need_rendering()
    if os.geteuid() != 0 or not shutil.which("unshare") or subprocess.run(["unshare", "--user", "true"]).returncode:
        pytest.skip("needs root and user namespaces, to set up a user without either")
    # A user with no capability, in a namespace that allows no further one: what an ordinary pod gives.
    inner = """import os, subprocess, sys
from chartloom.rendering import Renderer
assert os.geteuid() == 1000 and subprocess.run(['unshare', '--user', 'true'], stderr=subprocess.DEVNULL).returncode
with Renderer() as renderer:
    print(len(renderer.render(sys.argv[1]).scene.texts))"""
    shell = 'echo 0 > /proc/sys/user/max_user_namespaces && exec setpriv --inh-caps=-all --ambient-caps=-all "$@"'
    with TemporaryDirectory() as home:
        command = ["unshare", "--map-user=1000", "--map-group=1000", "--keep-caps", "sh", "-c", shell, "sh"]
        done = subprocess.run(
            [*command, sys.executable, "-c", inner, OPTION],
            env=os.environ | {"HOME": home},
            capture_output=True,
            text=True,
        )
        assert done.stdout.strip() == str(len(drawn(OPTION).scene.texts)), done.stderr
        assert not list(Path(home).iterdir())


def test_each_missing_part_is_named(monkeypatch, tmp_path):
    need_rendering()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CHARTLOOM_CHROMIUM", raising=False)
    with pytest.raises(SetupError, match="needs Chromium"):
        check_rendering()
    monkeypatch.setattr(browser, "_LIBRARIES", [tmp_path / "echarts.min.js"])
    with pytest.raises(SetupError, match="install npm"):
        check_rendering()
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(SetupError, match="`render` extra"):
        check_rendering()
