import math

import numpy as np

from chartloom.scene.texture import ground_of, texture_of


def stripes(degrees, period, side=60):
    rows, columns = np.mgrid[:side, :side]
    phase = (columns * np.cos(np.radians(degrees)) + rows * np.sin(np.radians(degrees))) % period
    ink = np.clip(period / 8 + 0.5 - np.abs(phase - period / 2), 0, 1)
    return ((1 - ink[..., None]) * (250, 200, 100)).astype(np.uint8)


def test_a_hatch_is_near_itself_at_another_scale_and_far_from_other_directions():
    for direction in (0, 45, 90, 135):
        for other in (0, 45, 90, 135):
            distance = math.dist(texture_of(stripes(direction, 8, side=20)), texture_of(stripes(other, 20)))
            assert distance < 0.3 if other == direction else distance > 1


def test_noise_and_gradients_are_flat():
    noise = np.random.default_rng(0).integers(120, 130, (40, 40, 3), np.uint8)
    gradient = np.broadcast_to(np.linspace(50, 200, 40).astype(np.uint8)[:, None, None], (40, 40, 3))
    assert texture_of(noise) == texture_of(gradient) == ()


def test_the_ground_is_the_colour_between_the_lines():
    assert ground_of(stripes(45, 12)) == (250, 200, 100)
