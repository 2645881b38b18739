"""Elementary functions of floats, which give the same bits on every machine.

The platform's differ in their last bit between processors and C libraries. These use only operations whose
results IEEE 754 fixes. A function of `Real` has one body for a float and for an array; `maths.py` offers them
to authors. The coefficients of the sine, cosine and arctangent, and the parts of pi/2 and ln 2, are from
Sun's fdlibm.
"""

from __future__ import annotations

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.kernels import jitable

Floats = NDArray[np.float64]
Real = TypeVar("Real", float, Floats)

_SMALL, _NEAR = 0.785, 1e6  # radians within which `_small_sin_cos` and `_reduce_angle` hold
_ROUNDER = 6755399441055744.0  # 1.5 * 2^52: a sum this large has no fraction
_HEX = (
    "A2F9836E4E441529FC2757D1F534DDC0DB6295993C439041FE5163ABDEBBC561B7246E3A424DD2E006492EEA09D1921CFE1DEB"
    "1CB129A73EE88235F52EBB4484E99C7026B45F7E413991D639835339F49C845F8BBDF9283B1FF897FFDE05980FEF2F118B5A0A"
    "6D1F6D367ECF27CB09B74F463F669E5FEA2D7527BAC7EBE5F17B3D0739F78A5292EA6BFB5FB11F8D5D0856033046FC7B"
)
_TWO_OVER_PI = tuple(float(int(_HEX[at : at + 6], 16)) for at in range(0, len(_HEX), 6))  # digits of 24 bits
_SIN_OF_QUARTERS, _COS_OF_QUARTERS = np.array([-0.0, 1.0, 0.0, -1.0]), np.array([1.0, 0.0, -1.0, 0.0])
_LN2, _LN2_REST = 0.6931471803691238, 1.9082149292705877e-10
_TINY, _HUGE = math.ldexp(1.0, -600), math.ldexp(1.0, 600)
# Coefficients, from the highest power down.
_ATAN = (
    0.016285820115365782, -0.036531572744216916, 0.049768779946159324, -0.058335701337905735,
    0.06661073137387531, -0.0769187620504483, 0.09090887133436507, -0.11111110405462356,
    0.14285714272503466, -0.19999999999876483, 0.3333333333333293,
)  # fmt: skip
_EXP = tuple(1 / math.factorial(n) for n in range(14, 1, -1))
_ATANH = tuple(1 / n for n in range(25, 3, -2))


@jitable
def sin_cos(angle: float) -> tuple[float, float]:
    """The sine and the cosine of an angle in radians."""
    if -_SMALL < angle < _SMALL:
        return _small_sin_cos(angle)
    if -_NEAR < angle < _NEAR:
        quarters, rest = _reduce_angle(angle)
    elif math.isfinite(angle):
        quarters, rest = _reduce_far_angle(angle)
    else:
        return math.nan, math.nan
    sin, cos = _small_sin_cos(rest)
    quadrant = int(quarters) & 3
    if quadrant & 1:
        sin, cos = cos, -sin
    return (-sin, -cos) if quadrant & 2 else (sin, cos)


def sines_and_cosines(angles: Floats) -> tuple[Floats, Floats]:
    """`sin_cos` of each angle in a row."""
    sizes = np.abs(angles)
    if (largest := sizes.max()) < _SMALL:
        return _small_sin_cos(angles)
    quarters, rest = _reduce_angle(angles)
    sin, cos = _small_sin_cos(rest)
    quadrant = quarters.astype(np.int64) & 3
    # The sum of angles, where one term is a zero whose sign keeps that of sin(-0).
    whole_sin, whole_cos = _SIN_OF_QUARTERS.take(quadrant), _COS_OF_QUARTERS.take(quadrant)
    sin, cos = sin * whole_cos + cos * whole_sin, cos * whole_cos - sin * whole_sin
    if not largest < _NEAR:
        for index in np.flatnonzero(~(sizes < _NEAR)):
            sin[index], cos[index] = sin_cos(angles.item(index))
    return sin, cos


@jitable
def _small_sin_cos(x: Real) -> tuple[Real, Real]:
    """Within pi/4 of zero."""
    z = x * x
    s = 2.7557313707070068e-06 + z * (-2.5050760253406863e-08 + z * 1.58969099521155e-10)
    s = -0.16666666666666632 + z * (0.00833333333332249 + z * (-0.0001984126982985795 + z * s))
    c = -2.7557314351390663e-07 + z * (2.087572321298175e-09 + z * -1.1359647557788195e-11)
    c = 0.0416666666666666 + z * (-0.001388888888887411 + z * (2.480158728947673e-05 + z * c))
    return x * (1.0 + z * s), 1.0 + z * (z * c - 0.5)


@jitable
def _reduce_angle(angle: Real) -> tuple[Real, Real]:
    """Whole quarter turns, and the radians left (Cody and Waite: short parts of pi/2 multiply exactly)."""
    quarters = angle * 0.6366197723675814 + _ROUNDER - _ROUNDER
    rest = angle - quarters * 1.5707963267341256 - quarters * 6.077100506303966e-11
    return quarters, rest - quarters * 2.0222662487111665e-21 - quarters * 8.4784276603689e-32


@jitable
def _reduce_far_angle(angle: float) -> tuple[float, float]:
    """Payne and Hanek's method: multiply by only those digits of 2/pi that give more than whole turns."""
    fraction, exponent = math.frexp(angle)
    upper, lower = _halves(fraction)
    first = max(0, (exponent - 55) // 24)
    quarters = rest = error = 0.0
    for place in range(first, first + 9):
        digit = math.ldexp(_TWO_OVER_PI[place], exponent - 24 * (place + 1))
        for term in (upper * digit, lower * digit):
            rest, lost = _exact_sum(rest, term - 4.0 * np.rint(0.25 * term))
            whole = np.rint(rest)
            quarters += whole
            rest, error = _exact_sum(rest - whole, error + lost)
    return float(quarters), float(rest * (0.5 * math.pi))


def atan2(y: Real, x: Real) -> Real:
    """Fold the point into the first eighth of a turn, and unfold its angle."""
    rise, run = abs(y), abs(x)
    steep = rise > run
    rise, run = _where(steep, run, rise), _where(steep, rise, run)
    slope = _where((rise == run) & (run > 0), 1.0, rise / _where(run == 0, 1.0, run))
    high = slope > 0.4375
    slope = _where(high, (slope - 1) / (slope + 1), slope)
    square = slope * slope
    angle = slope - slope * square * _polynomial(square, _ATAN) + high * (math.pi / 4)
    angle = _where(steep, math.pi / 2 - angle, angle)
    angle = _where(_copysign(1.0, x) < 0, math.pi - angle, angle)
    return _copysign(angle, y)


def asin(x: Real) -> Real:
    return atan2(x, _other_side(x))


def acos(x: Real) -> Real:
    return atan2(_other_side(x), x)


def _other_side(x: Real) -> Real:
    """Of a right triangle whose hypotenuse is 1. It is 0 where `x` is too long."""
    side: Real = _library(x).sqrt(_where(abs(x) < 1, (1 - x) * (1 + x), 0.0))
    return side


def hypot(x: Real, y: Real) -> Real:
    size = abs(x) + abs(y)
    scale = _where(size > 1e150, _TINY, _where(size < 1e-140, _HUGE, 1.0))  # so that the squares fit
    across, up = x * scale, y * scale
    length: Real = _library(size).sqrt(across * across + up * up) / scale
    return _where((abs(x) == math.inf) | (abs(y) == math.inf), math.inf, length)


def exp(x: Real, tail: Real | float = 0.0) -> Real:
    """Of x + tail, where the tail holds bits beyond those of x."""
    inside = abs(x) < 750
    twos, first, others = _reduce_exponent(_where(inside, x, 0.0), tail)
    head, lost = _exact_sum(first, 1.0)
    half = twos * 0.5 + _ROUNDER - _ROUNDER  # in two steps, since C libraries round tiny results differently
    result = (head + (lost + others)) * _two_to(half) * _two_to(twos - half)
    return _where(inside, result, _where(x < 0, 0.0, x * math.inf))


def tanh(x: Real) -> Real:
    twos, first, others = _reduce_exponent(2 * _where(abs(x) < 20, abs(x), 20.0), 0.0)
    scale = _two_to(twos)
    grown = (scale - 1) + scale * first + scale * others  # e^2x - 1, with no cancellation near zero
    return _where(x == x, _copysign(grown / (grown + 2), x), x)


def _reduce_exponent(x: Real, tail: Real | float) -> tuple[Real, Real, Real]:
    """Such that e^(x + tail) is 2^twos (1 + first + others), by Taylor's series."""
    twos = x * 1.4426950408889634 + _ROUNDER - _ROUNDER
    first, lost = _exact_sum(x - twos * _LN2, tail - twos * _LN2_REST)
    return twos, first, first * first * _polynomial(first, _EXP) + lost * (1 + first)


def log(x: Real) -> Real:
    return _long_log(x)[0]


def log10(x: float) -> float:
    """Divided in double length, so that a power of ten gives a whole number."""
    head, tail = _long_log(x)
    if not math.isfinite(head):
        return head
    quotient, rest = _long_quotient(head, tail, 2.302585092994046, -2.1707562233822494e-16)  # ln 10
    return quotient + rest


def _long_log(x: Real) -> tuple[Real, Real]:
    """The logarithm and a tail, to about 64 bits: ln m = 2 (s + s^3/3 + ...), where s = (m - 1) / (m + 1)."""
    ordinary = (x > 0) & (x < math.inf)
    m, twos = _library(x).frexp(_where(ordinary, x, 1.0))
    low = m < 0.7071067811865476
    m, twos = m + m * low, twos - 1.0 * low
    s, s_tail = _long_quotient(m - 1, 0.0, *_exact_sum(m, 1.0))
    square, square_tail = _exact_product(s, s)
    cube, cube_tail = _exact_product(square, s)
    third, third_tail = _long_quotient(cube, cube_tail + square_tail * s, 3.0, 0.0)
    series, lost = _exact_sum(s, third)
    tail = lost + third_tail + s_tail / (1 - square) + cube * square * _polynomial(square, _ATANH)
    head, lost = _exact_sum(twos * _LN2, 2 * series)
    head, tail = _exact_sum(head, lost + twos * _LN2_REST + 2 * tail)
    return _where(ordinary, head, _where(x == 0, -math.inf, _where(x > 0, x, math.nan))), tail


def power(base: Real, exponent: Real) -> Real:
    """e^(exponent ln base), in enough bits that a result which a float can hold is exact. Edges are C's."""
    size = abs(base)
    logarithm, tail = _long_log(size)
    product, lost = _exact_product(logarithm, exponent)
    result = exp(product, lost + tail * exponent)
    result = _where((exponent == 0) | (base == 1) | ((size == 1) & (exponent == exponent)), 1.0, result)
    parity = _where(abs(exponent) < 1e16, abs(exponent), 0.0) % 2  # every larger float is even
    result = _where(parity == 1, _copysign(result, base), result)
    no_root = (base < 0) & (size < math.inf) & (parity != 0) & (parity != 1)
    result = _where(exponent == 2, base * base, result)
    return _where(no_root, math.nan, result)


def _where(condition: Any, yes: Real | float, no: Real | float) -> Real:
    chosen: Any = yes if condition is True else no if condition is False else np.where(condition, yes, no)
    return chosen  # type: ignore[no-any-return]


def _library(x: Real) -> Any:
    """Where to find `sqrt`, `frexp` and `copysign`, which are the same everywhere."""
    return math if type(x) is float else np


def _copysign(size: Real | float, sign: Real) -> Real:
    signed: Real = _library(sign).copysign(size, sign)
    return signed


def _two_to(whole: Real) -> Real:
    return math.ldexp(1.0, int(whole)) if isinstance(whole, float) else np.ldexp(1.0, whole.astype(np.intc))


def _polynomial(x: Real, coefficients: tuple[float, ...]) -> Real:
    total = x * coefficients[0] + coefficients[1]
    for coefficient in coefficients[2:]:
        total *= x
        total += coefficient
    return total


def _long_quotient(a: Real, a_tail: Any, b: Any, b_tail: Any) -> tuple[Real, Real]:
    quotient = a / b
    product, lost = _exact_product(quotient, b)
    return quotient, (a - product - lost + a_tail - quotient * b_tail) / b


def _exact_product(a: Real, b: Real) -> tuple[Real, Real]:
    """The rounded product and what rounding lost (Dekker)."""
    (a_upper, a_lower), (b_upper, b_lower), product = _halves(a), _halves(b), a * b
    return product, a_upper * b_upper - product + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower


@jitable
def _exact_sum(a: Real, b: Real | float) -> tuple[Real, Real]:
    """The rounded sum and what rounding lost (Knuth)."""
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


@jitable
def _halves(x: Real) -> tuple[Real, Real]:
    """Two parts of 26 bits each, whose products are exact (Veltkamp)."""
    spread = x * 134217729.0
    upper = spread - (spread - x)
    return upper, x - upper
