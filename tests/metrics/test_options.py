import json

import pytest

from chartloom.metrics.options import cells_in_option
from chartloom.metrics.tables import cells_of, table_score
from chartloom.synthesis.drawing import code_of
from chartloom.synthesis.sampler import Sampler


def test_the_true_code_of_every_subtype_earns_the_full_score():
    samples = map(Sampler(seed=1).sample, range(72))
    scores = {
        sample.subtype: table_score(cells_in_option(json.loads(code_of(sample).code)), cells_of(sample.chart))
        for sample in samples
    }
    # A waterfall's code draws a fall as a positive bar, and only its label has the sign.
    assert [name for name, score in scores.items() if score < 0.99] == ["waterfall"]


@pytest.mark.parametrize("kind", ["funnel", "sankey", "heatmap", "boxplot", "graph", ["bar"]])
@pytest.mark.parametrize("data", [None, "x", [None, [], [{}, 9], {"children": 3}, {"value": "many"}]])
def test_a_diagram_with_no_sound_values_has_no_cells(kind, data):
    cells = cells_in_option({"xAxis": data, "series": {"type": kind, "data": data, "links": data}})
    assert [cell.y for cell in cells] == [9] * (kind == "boxplot" and isinstance(data, list))
