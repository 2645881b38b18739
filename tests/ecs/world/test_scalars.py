from math import inf, isnan, nan, pi

import numpy as np
import pytest

import tidewright as tw

CASES = {
    tw.clamp: [((42, 1, 20), 20), ((-1.5, 0.5, 2.0), 0.5), ((0.25,), 0.25), ((7,), 1), ((5, 9, 1), 1)],
    tw.sign: [((-6.5,), -1), ((0.0,), 0), ((6,), 1), ((nan,), 0)],
    tw.lerp: [((0, 4, 0.75), 3), ((2, 4, -1), 0), ((2, 4, 2), 6)],
    tw.inverse_lerp: [((20, 30, 27.5), 0.75), ((30, 20, 40), -1), ((1, 1, 2), inf), ((1, 1, 0), -inf)],
    tw.remap: [((75, 0, 100, -1, 1), 0.5), ((200, 0, 100, 10, 0), -10)],
    tw.smoothstep: [
        *[((0, 2, -5), 0), ((0, 2, 0.5), 0.15625), ((0, 2, 9), 1), ((2, 0, 0.5), 0.84375)],
        *[((1, 1, 1), 0), ((1, 1, 1.1), 1), ((1 + 1e-9, 1, 0), 1), ((1 + 1e-9, 1, 2), 0)],
    ],
    tw.move_toward: [
        ((5, 10, 4), 9),
        ((10, 5, 4), 6),
        ((5, 10, 9), 10),
        ((10, 5, -1.5), 11.5),
        ((5, 5, -1), 5),
    ],
    tw.angle_difference: [
        ((0.1, 2 * pi - 0.1), -0.2),
        ((0, 9 * pi / 2), pi / 2),
        ((0, pi), -pi),
        ((pi, 0), pi),
    ],
    tw.lerp_angle: [((0.1, 2 * pi - 0.3, 0.5), -0.1), ((0, pi, 0.5), -pi / 2)],
    tw.rotate_toward: [
        ((0, 1, 0.3), 0.3),
        ((0, 2 * pi - 1, 5), -1),
        ((0, 1, -0.5), -0.5),
        ((0, 1, -9), 1 - pi),
    ],
    tw.wrap: [
        ((-1, 0, 3), 2),
        ((10, 5, 10), 5),
        ((4, 2, 2), 2),
        ((10.5, 5, 10), 5.5),
        ((10**20 + 1, 0, 10), 1),
    ],
    tw.wrapf: [
        ((-0.5, 0, 2), 1.5),
        ((2, 0, 2), 0),
        ((2 - 1e-7, 0, 2), 0),
        ((-1e-20, 0, 2), 0),
        ((7, 3, 3), 3),
    ],
    tw.pingpong: [((-2, 3), 2), ((0, 3), 0), ((3, 3), 3), ((4, 3), 2), ((7, 3), 1), ((5, 0), 0)],
    tw.snapped: [((3.14159, 0.01), 3.14), ((2.5, 1), 3), ((-2.5, 1), -2), ((1.7, 0), 1.7), ((inf, 1), inf)],
    tw.is_equal_approx: [
        ((1, 1 + 9e-6), True),
        ((0, 2e-5), False),
        ((1e6, 1e6 + 9), True),
        ((inf, inf), True),
    ],
    tw.is_zero_approx: [((-9e-6,), True), ((2e-5,), False), ((nan,), False)],
}


@pytest.mark.parametrize("function", CASES, ids=lambda function: function.__name__)
def test_results_are_godots(function):
    for arguments, expected in CASES[function]:
        assert function(*arguments) == pytest.approx(expected), arguments


def test_integers_stay_whole_and_floats_stay_floats():
    assert {type(one) for one in (tw.clamp(5, 0, 3), tw.sign(-4), tw.wrap(7, 0, 3), tw.snapped(27.3, 8))} == {
        int
    }
    assert {type(one) for one in (tw.sign(-4.0), tw.wrap(3.0, 0, 3), tw.wrapf(7, 0, 3))} == {float}


def test_a_wrapped_numpy_integer_is_still_an_index():
    assert "abc"[tw.wrap(np.int64(7), 0, 3)] == "b"


def test_nan_passes_through():
    assert all(map(isnan, (tw.clamp(nan), tw.inverse_lerp(1, 1, 1), tw.wrapf(inf, 0, 1), tw.snapped(nan, 1))))
