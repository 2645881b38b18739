"""Float32 arithmetic that gives the same bits as shaders/water/arithmetic.glsl.

GLSL rounds addition, subtraction and multiplication correctly, but not division or square roots, and may
treat denormal numbers as zero. So both sides build the rest from those three, in the same order.
"""

import numpy as np

from tidewright.systems.water.solver.grid import F32


def constant(value: float) -> F32:
    """A float32 without dimensions, which numpy combines with an array faster than it does a scalar."""
    return np.array(value, np.float32)


ZERO, QUARTER, HALF, ONE, THREE_HALVES, TWO = map(constant, (0, 0.25, 0.5, 1, 1.5, 2))
_TINY, _THIRD, _FOUR = map(constant, (1e-12, 1 / 3, 4))
_CUBE_SEED = np.array(0x54A2FA8C, np.int32)
_RECIPROCAL_SEED, _ROOT_SEED, _ONE_BIT = (np.array(bits, np.int32) for bits in (0x7EF311C7, 0x5F3759DF, 1))


def reciprocal(x: F32) -> F32:
    """1 / x within 7 parts in a million, for x > 0."""
    guess = (_RECIPROCAL_SEED - x.view(np.int32)).view(np.float32)
    guess *= TWO - x * guess
    guess *= TWO - x * guess
    return guess


def root(x: F32) -> F32:
    """The square root within 5 parts in a million, for x >= 0."""
    x = np.maximum(x, _TINY)
    guess = (_ROOT_SEED - (x.view(np.int32) >> _ONE_BIT)).view(np.float32)
    half = HALF * x
    guess *= THREE_HALVES - half * guess * guess
    guess *= THREE_HALVES - half * guess * guess
    return x * guess


def per_cube_root(x: F32) -> F32:
    """x to the power of -1/3 within 2 parts in 100,000, for x > 0."""
    guess: F32 = (_CUBE_SEED - x.view(np.int32) // 3).view(np.float32)
    for _ in range(2):
        guess *= _FOUR - x * guess * guess * guess
        guess *= _THIRD
    return guess


def flush(x: F32) -> F32:
    """Round tiny values to +0, long before they become denormal."""
    return np.where(np.abs(x) < _TINY, ZERO, x)


def clamp(x: F32, low: F32, high: F32) -> F32:
    return np.minimum(np.maximum(x, low), high)


def half_slope(values: F32, stride: int) -> F32:
    """The limited change from each cell's centre to its far face, for values[..., stride:-stride].

    This is the monotonised central limiter: it makes no new highs or lows.
    """
    change = values[..., stride:] - values[..., :-stride]
    behind, ahead = change[..., :-stride], change[..., stride:]
    low = np.minimum(np.maximum(behind, ahead), ZERO)
    high = np.maximum(np.minimum(behind, ahead), ZERO)
    return clamp(QUARTER * (behind + ahead), low, high)
