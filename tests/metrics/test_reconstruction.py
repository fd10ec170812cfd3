from dataclasses import asdict

import pytest

from chartloom.metrics.reconstruction import Reconstruction, reconstruction
from chartloom.scene.simvec import parse_simvec

TRUE = parse_simvec("""{text "Sales" [100, 50, 200, 30] hsl (0, 0, 0)}
{text "0" [10, 900, 10, 10] hsl (0, 0, 0)} {text "0" [990, 900, 10, 10] hsl (0, 0, 0)}
{text "North" [400, 950, 50, 10] hsl (0, 0, 0)}
{rect [100, 100, 50, 150] hsl (19, 15, 12)} {line [(0, 0), (500, 500), (900, 0)] hsl (0, 0, 5)}""")


def test_each_figure_by_hand():
    drawn = parse_simvec("""{line [(900, 0), (500, 500), (0, 0)] hsl (0, 0, 5)}
    {rect [106, 108, 50, 150] hsl (2, 15, 8)} {text "Sale5" [109, 62, 200, 30] hsl (0, 0, 0)}
    {text "0" [990, 900, 10, 10] hsl (0, 0, 0)} {text "0" [10, 900, 10, 10] hsl (0, 0, 0)}
    {text "West" [400, 950, 50, 10] hsl (0, 0, 0)}""")
    by_hand = Reconstruction(3 / 4, (0.8 + 1 + 1) / 3, 15 / 3, 1, 5 / 2, 10 / 2)
    assert asdict(reconstruction(drawn, TRUE)) == pytest.approx(asdict(by_hand))


def test_leaving_shapes_out_shows_and_drawing_nothing_is_worst():
    assert reconstruction(parse_simvec("{rect [100, 100, 50, 150] hsl (19, 15, 12)}"), TRUE).shape_hit_rate == 0.5
    assert reconstruction(parse_simvec(""), TRUE) == Reconstruction(0, 0, 1000, 0, 30, 1000)
