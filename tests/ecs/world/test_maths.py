"""The engine's own functions, against the platform's, which are within an ulp of the truth."""

import itertools
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import tidewright as tw
from tidewright.ecs.world import elementary
from tidewright.ecs.world.kernels import kernel

RANDOM = np.random.default_rng(17)


def even(low, high):
    return RANDOM.uniform(low, high, 1000)


def wide(low, high, signs=(-1, 1)):
    """Between these powers of two."""
    return np.ldexp(even(1, 2), RANDOM.integers(low, high, 1000).astype(np.intc)) * RANDOM.choice(signs, 1000)


ANGLES = np.concatenate([even(-0.7, 0.7), even(-7, 7), wide(-60, 1023), np.arange(1, 9e5, 977) * math.pi / 2])
SINES = np.concatenate([even(-1, 1), wide(-60, -1), 1 - wide(-50, -1, [1])])
BASES = np.concatenate([even(0.5, 2), wide(-40, 40, [1]), 1 + wide(-40, -2)])
CASES = {
    "sin": (3, ANGLES),
    "cos": (3, ANGLES),
    "tan": (5, ANGLES),
    "asin": (3, SINES),
    "acos": (3, SINES),
    "atan": (2, np.concatenate([even(-3, 3), wide(-1000, 1000)])),
    "atan2": (2, np.concatenate([even(-1, 1), wide(-99, 99)]), np.concatenate([even(-1, 1), wide(-99, 99)])),
    "exp": (1, np.concatenate([even(-2, 2), even(-745, 709.7), wide(-60, 0)])),
    "log": (1, np.concatenate([BASES, wide(-1074, 1023, [1])])),
    "pow": (1, BASES, RANDOM.uniform(-700, 700, len(BASES)) / np.log(BASES)),
    "tanh": (3, np.concatenate([even(-2, 2), wide(-1000, 10)])),
    "hypot": (1, *[np.concatenate([even(-1, 1), wide(-1070, -500), wide(500, 1020)]) for _ in "xy"]),
}
EDGES = [0.0, 5e-324, 1e-300, 0.5, 1.0, 2.0, 3.0, 750.0, 2.0**53 - 1, 1e300, sys.float_info.max, math.inf]
EDGES += [-edge for edge in EDGES] + [math.nan]


def one_by_one(function, arguments):
    return np.array(list(map(function, *[argument.tolist() for argument in arguments])))


@pytest.mark.parametrize("name", CASES)
def test_it_is_within_a_few_ulps(name):
    ulps, *arguments = CASES[name]
    expected = one_by_one(getattr(math, name), arguments)
    assert (np.abs(getattr(tw, name)(*arguments) - expected) / np.spacing(np.abs(expected))).max() <= ulps


@pytest.mark.parametrize("name", CASES)
def test_numbers_and_arrays_of_any_length_get_the_same_bits(name):
    function, (_, *arguments) = getattr(tw, name), CASES[name]
    edges = np.array(list(itertools.product(EDGES, repeat=len(arguments)))).T
    arguments = [np.concatenate(parts) for parts in zip(arguments, edges, strict=True)]
    expected = one_by_one(function, arguments)
    for part in (slice(0), slice(1), slice(500), slice(-7, None), slice(None, None, -3)):
        assert function(*[argument[part] for argument in arguments]).tobytes() == expected[part].tobytes()
    found = function(*[np.tile(argument, (5, 1)).T for argument in arguments])
    assert found.tobytes() == np.tile(expected, (5, 1)).T.tobytes()


@pytest.mark.parametrize("name", CASES)
def test_the_edges_are_those_of_c(name):
    for arguments in itertools.product(EDGES, repeat=len(CASES[name]) - 1):
        found = getattr(tw, name)(*arguments)
        clamped = np.clip(arguments, -1, 1) if name in ("asin", "acos") else arguments
        try:
            expected = getattr(math, name)(*clamped)
        except (ValueError, OverflowError):
            with np.errstate(all="ignore"):
                expected = float(getattr(np, name)(*clamped))
        assert type(found) is float
        if expected in (0, 1, -1) or not math.isfinite(expected):
            assert repr(found) == repr(expected), arguments
        else:
            assert abs(found - expected) <= CASES[name][0] * math.ulp(expected), arguments


def test_the_angle_nearest_to_a_quarter_turn_keeps_its_digits():
    assert tw.cos(math.ldexp(6381956970095103, 797)) == pytest.approx(
        -4.687165924254628e-19, rel=1e-15, abs=0
    )


def test_a_power_that_a_float_can_hold_is_exact():
    for base, exponent in itertools.product([*range(-30, 0), *range(1, 31), 0.5, 1.5, -0.75], range(-40, 41)):
        if (exact := Fraction(base) ** exponent) == float(exact):
            assert tw.pow(base, exponent) == exact
    assert [tw.pow(root * root, 0.5) for root in range(300)] == list(range(300))
    assert tw.hypot(3, 4) == 5
    assert [elementary.log10(float(f"1e{n}")) for n in range(-300, 300)] == list(range(-300, 300))


def test_a_kernel_gets_the_same_sine_and_cosine():
    @kernel
    def either(angle: float, cosine: bool) -> float:
        sin, cos = elementary.sin_cos(angle)
        return cos if cosine else sin

    angles = [*ANGLES.tolist(), *EDGES]
    found = np.array([[either(angle, cosine) for angle in angles] for cosine in (False, True)])
    assert found.tobytes() == np.array(tw.sin_cos(angles)).tobytes()


def test_it_takes_any_real_numbers_and_broadcasts():
    assert tw.sin(np.float32(0.5)) == tw.sin(np.array(0.5)) == tw.sin([0.5])[0] == tw.sin(0.5)
    assert type(tw.exp(np.int64(1))) is type(tw.exp(np.float64(1))) is float
    assert tw.pow([[1], [2]], np.arange(3)).tolist() == [[1, 1, 1], [1, 2, 4]]
    assert tw.pow(2, np.arange(40, dtype=np.float32)).tolist() == [1 << n for n in range(40)]
    for bad in ("1", None, 1j, [1j]):
        for function in (tw.sin, tw.exp):
            with pytest.raises(tw.InvalidValueError, match="needs a real number"):
                function(bad)


def test_interp_is_numpys():
    knots, values = (-1, 0, 0, 2.5, 4), (3, 1, 2, -1, 0.5)
    places = np.concatenate([even(-2, 5), knots, [math.inf, -math.inf, math.nan]])
    np.testing.assert_allclose(tw.interp(places, knots, values), np.interp(places, knots, values), atol=1e-15)
    assert (tw.interp(0.5, (0, 1), (2, 4)), tw.interp(9, [1], [7])) == (3, 7)
    with pytest.raises(tw.InvalidValueError, match="knots that rise"):
        tw.interp(0, (1, 0), (1, 2))
    with pytest.raises(tw.InvalidValueError, match="a value for each knot"):
        tw.interp(0, (0, 1), (1, 2, 3))


def test_they_do_not_load_numba():
    code = "import sys, tidewright as tw; tw.sin(1e30), tw.pow(range(99), 0.3); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
