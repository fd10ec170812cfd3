from collections import Counter
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from chartloom.datasets.corpus import Corpus
from chartloom.datasets.exclusion import HeldOut
from chartloom.datasets.loading import load_questions
from chartloom.datasets.sampling import quotas
from chartloom.errors import SetupError
from chartloom.storage import locate
from question_sets import chart_png, write_manifest


@pytest.fixture
def here(tmp_path):
    return locate(tmp_path)


def groups(here, rows, count=None, seed=0, held_out=None):
    corpus = Corpus(load_questions([write_manifest(here, rows)]), seed)
    corpus.choose(count, held_out)
    found = list(corpus.groups())
    assert sum(len(group.questions) for group in found) + corpus.not_sampled == len(rows)
    return found


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.integers(0, 27), st.integers(1, 40)), st.integers(0, 400))
def test_quotas_are_even_complete_and_only_grow(sizes, total):
    shares, larger = quotas(sizes, total, 0), quotas(sizes, total + 1, 0)
    assert sum(shares.values()) == min(total, sum(sizes.values()))
    for stratum, share in shares.items():
        assert share <= larger[stratum] <= sizes[stratum]
        assert share == sizes[stratum] or share >= max(shares.values()) - 1


def test_the_sample_is_even_over_both_types_and_depends_on_the_seed_alone(here):
    rows = []
    for kind, count in (("bar", 200), ("pie", 6)):
        (here / f"{kind}.png").write_bytes(chart_png(kind=kind))
        rows += [
            (f"{kind}.png", f"What is {word} {n}?", kind) for word in ("value", "the sum of") for n in range(count)
        ]

    def sample(rows, count, seed=0):
        return {question for group in groups(here, rows, count, seed) for question in group.questions}

    chosen = sample(rows, 20)
    assert list(Counter((each.answer, each.reasoning_type) for each in chosen).values()) == [5] * 4
    assert sample(rows[::-1], 20) == chosen != sample(rows, 20, seed=1)
    assert chosen < sample(rows, 50)


def test_one_picture_under_two_names_is_one_group(here):
    for name, data in {"a.png": chart_png(), "b.png": chart_png(kind="pie"), "copy.png": chart_png()}.items():
        (here / name).write_bytes(data)
    found = groups(here, [(name, f"{name}?", "1") for name in ("a.png", "b.png", "gone.png", "copy.png")])
    names = {tuple(each.image_name for each in group.questions): "no such" in group.problem for group in found}
    assert names == {("a.png", "copy.png"): False, ("b.png",): False, ("gone.png",): True}


def test_a_test_picture_is_known_when_saved_again_and_its_lookalikes_are_not(here):
    test = chart_png((10, 50, 70, 30), "plot", "Sales 2019")
    Image.open(BytesIO(test)).convert("RGB").resize((350, 224)).save(small := BytesIO(), "JPEG", quality=60)
    pictures = {
        "same.png": test,
        "small.jpg": small.getvalue(),
        "one value.png": chart_png((10, 52, 70, 30), "plot", "Sales 2019"),
        "one digit.png": chart_png((10, 50, 70, 30), "plot", "Sales 2018"),
    }
    for name, data in pictures.items():
        (here / name).write_bytes(data)
    for split, data in (("test", test), ("train", pictures["one digit.png"])):
        (here / f"bench/{split}/png/1.png").write_bytes(data)
        (here / f"bench/{split}/{split}_human.json").write_bytes(b'[{"imgname": "1.png", "query": "?", "label": "1"}]')
    for source in ("bench", "bench/test/png"):
        found = groups(here, [(name, "Q?", "1") for name in pictures], held_out=HeldOut([str(here / source)]))
        assert {group.questions[0].image_name for group in found if group.held_out} == {"same.png", "small.jpg"}


def test_a_test_set_that_cannot_be_opened_is_not_passed_over(here):
    with pytest.raises(SetupError, match=r"gone\.png.* cannot be held out"):
        HeldOut([write_manifest(here, [("gone.png", "Q?", "1")])])
