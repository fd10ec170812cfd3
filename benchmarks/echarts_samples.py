"""Seeded ECharts code of the kinds and in the forms that language models write."""

import json
import random

WORDS = "Solar Wind Coal Gas Hydro Nuclear Wood Tidal Peat Oil North South East West".split()  # noqa: SIM905
KINDS = ("bar", "line", "pie", "scatter", "area", "stacked", "sideways", "radar")
PAGE = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><script src="echarts.min.js"></script>
<style>body { margin: 0 } #main { width: 800px; height: 600px }</style></head>
<body><div id="main"></div><script>
const chart = echarts.init(document.getElementById('main'));
%s
chart.setOption(option);
window.addEventListener('resize', () => chart.resize());
</script></body></html>"""


def option(seed):
    chance, kind = random.Random(seed), KINDS[seed % len(KINDS)]
    labels, names = chance.sample(WORDS, chance.randint(4, 9)), chance.sample(WORDS, chance.randint(1, 3))
    made = {"title": {"text": f"Output by source, {1950 + seed % 75}"}, "legend": {}, "tooltip": {}}

    def values():
        return [chance.randint(5, 95) for _ in labels]

    if kind == "pie":
        slices = [{"name": name, "value": value} for name, value in zip(labels, values(), strict=True)]
        return made | {"series": [{"type": "pie", "data": slices}]}
    if kind == "radar":
        radar = {"indicator": [{"name": label, "max": 100} for label in labels]}
        return made | {
            "radar": radar,
            "series": [{"type": "radar", "data": [{"name": n, "value": values()} for n in names]}],
        }
    if kind == "scatter":
        clouds = [[[chance.gauss(50, 15), chance.gauss(50, 15)] for _ in range(20)] for _ in names]
        series = [{"type": "scatter", "name": name, "data": cloud} for name, cloud in zip(names, clouds, strict=True)]
        return made | {"xAxis": {}, "yAxis": {}, "series": series}
    style = {
        "line": {"type": "line", "smooth": chance.random() < 0.5},
        "area": {"type": "line", "areaStyle": {}, "stack": "all"},
        "stacked": {"type": "bar", "stack": "all"},
    }.get(kind, {"type": "bar", "label": {"show": True}})
    axes = [{"type": "category", "data": labels}, {"type": "value"}][:: -1 if kind == "sideways" else 1]
    return made | {"xAxis": axes[0], "yAxis": axes[1], "series": [style | {"name": n, "data": values()} for n in names]}


def code(seed, form):
    """`form` is json, javascript or html. The last two have a callback, which runs while the chart is drawn."""
    text = json.dumps(option(seed))
    script = f"const option = {text};\noption.legend.formatter = (name) => name.toUpperCase();"
    return {"json": text, "javascript": script, "html": PAGE % script}[form]
