import json

import pytest

from chartloom.engines.loops import ends_in_loop, is_stuck


@pytest.mark.parametrize("cut", [0, 7, 20])
def test_repeated_prose_is_given_up_early_wherever_it_is_cut(cut):
    text = "The bars differ. " + "The value of the first bar is 5. The value of the first bar is 6. " * 6
    assert is_stuck(text[: len(text) - cut])


def test_data_that_repeats_is_given_up_only_when_no_chart_is_that_long():
    assert not is_stuck('{"data": [' + "null, " * 300)
    assert not is_stuck('{"data": [' + '{"name": "those who said it did not apply", "value": 0}, ' * 12)
    assert is_stuck('{"data": [' + "null, " * 900)
    assert ends_in_loop('{"data": [' + "null, " * 300)


@pytest.mark.parametrize(
    "text", ["", "a", json.dumps([{"name": "the same long label", "value": n} for n in range(99)])]
)
def test_text_that_moves_on_is_no_loop(text):
    assert not ends_in_loop(text)
