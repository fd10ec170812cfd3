"""What `scripts/fuzz.py` has found, and a few seeded changes to each parser's sample."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers import SAMPLES, office, pdf, svg

HUGE = "9" * 400


@pytest.mark.parametrize(("parser", "values"), [(svg, [8, 5]), (pdf, [8, 5]), (office, [3, 5])])
def test_the_samples_reach_a_table(parser, values):
    assert parser(SAMPLES[parser])[:2] == pytest.approx(values, abs=0.1)


@pytest.mark.parametrize(
    "element",
    [
        f'<text x="{HUGE}" y="9">far</text>',
        f'<rect x="390" width="5" height="5" fill="rgb(1,2,{HUGE})"/>',
        f'<path d="M390 9a4 4 {HUGE} 1 1 8 0" stroke="red"/>',
        f'<path d="M390 9a{HUGE} {HUGE} 0 1 1 8 0" stroke="red"/>',
    ],
    ids=["place", "colour", "tilt", "radius"],
)
def test_a_number_beyond_all_bounds_does_not_cost_an_svg_its_chart(element):
    assert svg(SAMPLES[svg] + element) == svg(SAMPLES[svg])


@pytest.mark.parametrize("parser", SAMPLES, ids=lambda parser: parser.__name__)
@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.floats(0, 1), st.integers(0, 6), st.sampled_from(["", "0", "-", "1e99", HUGE, "²", "[", '"', "\0"]))
def test_a_damaged_sample_is_read_or_refused(parser, place, length, patch):
    sample = SAMPLES[parser]
    start = int(place * len(sample))
    parser(sample[:start] + patch + sample[start + length :])
