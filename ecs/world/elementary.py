"""Elementary functions of floats, which give the same bits on every machine.

The platform's differ in their last bit between processors and C libraries. These use only what IEEE 754 defines
exactly. The polynomials' coefficients and the parts of pi/2 are those of Sun's fdlibm 5.3.
"""

from __future__ import annotations

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.kernels import jitable

Floats = NDArray[np.float64]
Real = TypeVar("Real", float, Floats)

NEAR = 1e6  # radians within which `reduce_angle` holds
_ROUNDER = 6755399441055744.0  # 1.5 * 2^52: a sum this large has no fraction
_TWO_OVER_PI = tuple(  # in digits of 24 bits
    float(int.from_bytes(bytes(digit)))
    for digit in np.frombuffer(
        bytes.fromhex(
            "A2F9836E4E441529FC2757D1F534DDC0DB6295993C439041FE5163ABDEBBC561B7246E3A424DD2"
            "E006492EEA09D1921CFE1DEB1CB129A73EE88235F52EBB4484E99C7026B45F7E413991D6398353"
            "39F49C845F8BBDF9283B1FF897FFDE05980FEF2F118B5A0A6D1F6D367ECF27CB09B74F463F669E"
            "5FEA2D7527BAC7EBE5F17B3D0739F78A5292EA6BFB5FB11F8D5D0856033046FC7B"
        ),
        "V3",
    )
)


@jitable
def sin_cos(angle: float) -> tuple[float, float]:
    """The sine and the cosine of an angle in radians."""
    if -0.785 < angle < 0.785:
        return small_sin_cos(angle)
    if -NEAR < angle < NEAR:
        quarters, rest = reduce_angle(angle)
    elif math.isfinite(angle):
        quarters, rest = _reduce_far_angle(angle)
    else:
        return math.nan, math.nan
    sin, cos = small_sin_cos(rest)
    quadrant = int(quarters) & 3
    if quadrant & 1:
        sin, cos = cos, -sin
    return (-sin, -cos) if quadrant & 2 else (sin, cos)


@jitable
def small_sin_cos(x: Real) -> tuple[Real, Real]:
    """Within pi/4 of zero."""
    z = x * x
    s = 2.7557313707070068e-06 + z * (-2.5050760253406863e-08 + z * 1.58969099521155e-10)
    s = -0.16666666666666632 + z * (0.00833333333332249 + z * (-0.0001984126982985795 + z * s))
    c = -2.7557314351390663e-07 + z * (2.087572321298175e-09 + z * -1.1359647557788195e-11)
    c = 0.0416666666666666 + z * (-0.001388888888887411 + z * (2.480158728947673e-05 + z * c))
    return x * (1.0 + z * s), 1.0 + z * (z * c - 0.5)


@jitable
def reduce_angle(angle: Real) -> tuple[Real, Real]:
    """Whole quarter turns, and the radians left. Cody and Waite's method: short parts of pi/2 multiply exactly."""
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


@jitable
def _exact_sum(a: Real, b: Real) -> tuple[Real, Real]:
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
