"""Charts per second of the renderer, beside a warm page with one screenshot per chart, in the same Chromium.

    python benchmarks/render_speed.py [CHARTS]

Both draw the same charts at 800 × 600. Ours also isolates each row, and makes its SimVec and its layout checks.
They take turns in rounds, and CPU seconds include every child process, so a busy machine spoils neither.
"""

import sys
import time
from collections import defaultdict
from contextlib import suppress

import psutil
from echarts_samples import code
from playwright.sync_api import sync_playwright

from chartloom.rendering import Renderer
from chartloom.rendering.browser import ECHARTS, find_chromium

ROUNDS = 4
DRAW = """(text) => {
    globalThis.chart ??= echarts.init(document.getElementById("main"));
    chart.setOption({...JSON.parse(text), animation: false}, true);
}"""


def cpu_seconds():
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def main(count):
    with Renderer() as renderer, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        page = browser.new_page(viewport={"width": 800, "height": 600})
        page.set_content('<body style="margin:0"><div id="main" style="width:800px;height:600px"></div>')
        page.add_script_tag(path=ECHARTS)

        def screenshots(seeds):
            for seed in seeds:
                page.evaluate(DRAW, code(seed, "json"))
                page.screenshot()

        def ours(form):
            return lambda seeds: [drawing.simvec for drawing in renderer.render_all(code(s, form) for s in seeds)]

        ways = {"screenshots": screenshots} | {f"ours, {form}": ours(form) for form in ("json", "javascript", "html")}
        wall, cpu, each = defaultdict(float), defaultdict(float), count // ROUNDS
        for turn in range(ROUNDS + 1):  # the first warms both up
            for name, way in ways.items():
                started, spent = time.perf_counter(), cpu_seconds()
                way(range(turn * each, (turn + 1) * each))
                wall[name] += (time.perf_counter() - started) * (turn > 0)
                cpu[name] += (cpu_seconds() - spent) * (turn > 0)
    for name in ways:
        print(
            f"{name:18} {each * ROUNDS / wall[name]:6.1f} charts/s ({wall['screenshots'] / wall[name]:.1f}×)"
            f"   {1000 * cpu[name] / each / ROUNDS:6.1f} CPU ms a chart ({cpu['screenshots'] / cpu[name]:.1f}×)"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
