from functools import partial

from chartloom.engines import Reply
from chartloom.synthesis.multilingual.sampled import ATTEMPTS, unchecked_quadruplet
from chartloom.synthesis.sampler import Sampler
from chartloom_jobs.runner.job import Item, Task
from chartloom_jobs.stages.check_scripts import RepairScripts, sample_item
from sandboxes import sandbox


class Unhelpful:
    def generate(self, requests):
        return [Reply("```python\n1 / 0\n```", completion_tokens=3)]


def test_a_chart_that_the_model_cannot_repair_gives_way_to_another():
    sandbox("r"), sandbox("latex")
    sampler = Sampler(0, ["column"])
    broken = unchecked_quadruplet(sampler, 0)
    broken.scripts["python"], broken.faults["python"] = "plt.bar(", "SyntaxError"
    stage = RepairScripts(Unhelpful(), 1, partial(sample_item, sampler, ATTEMPTS[1:]))
    (outcome,) = stage([Task(Item("0", "", 0), value=broken)])
    assert (outcome.status, outcome.calls) == ("done", 1)
    assert outcome.tables["samples"]["repaired"].to_pylist() == [[]]
    assert outcome.tables["checks"]["author"].to_pylist() == ["repair", "emitter", "emitter", "emitter"]
