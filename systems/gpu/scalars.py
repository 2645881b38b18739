"""For kernels, the float32 arithmetic of shaders/water/arithmetic.glsl.

numba widens a bare literal to float64, so every number here and in the kernels is a `Float`.
"""

import numpy as np

from tidewright.ecs.world.kernels import inlined

Float = np.float32
ZERO, QUARTER, HALF, ONE, THREE_HALVES, TWO = map(Float, (0, 0.25, 0.5, 1, 1.5, 2))
THIRD, FOUR, TINY = map(Float, (1 / 3, 4, 1e-12))


@inlined
def unsigned(index: int) -> int:
    """A signed index might count from the end, and the test for that keeps a loop from being vectorised."""
    return np.uint64(index)  # type: ignore[return-value]


@inlined
def reciprocal(x: Float) -> Float:
    seed = np.int32(0x7EF311C7 - Float(x).view(np.int32)).view(Float)
    better = seed * (TWO - x * seed)
    return better * (TWO - x * better)


@inlined
def per(x: Float) -> Float:
    """1 / x to the last bit or two, for x > 0."""
    guess = reciprocal(x)
    return guess + guess * (ONE - x * guess)


@inlined
def root(value: Float) -> Float:
    x = greater(value, TINY)
    seed, half = np.int32(0x5F3759DF - (Float(x).view(np.int32) >> 1)).view(Float), HALF * x
    better = seed * (THREE_HALVES - half * seed * seed)
    return x * (better * (THREE_HALVES - half * better * better))


@inlined
def flush(x: Float) -> Float:
    return ZERO if abs(x) < TINY else x


@inlined
def lesser(a: Float, b: Float) -> Float:
    """As `min`, in one vector instruction, since there is no NaN to look for."""
    return a if a < b else b


@inlined
def greater(a: Float, b: Float) -> Float:
    return a if a > b else b


@inlined
def bounded(x: Float, low: Float, high: Float) -> Float:
    return lesser(greater(x, low), high)


@inlined
def half_slope(before: Float, here: Float, after: Float) -> Float:
    behind, ahead = here - before, after - here
    low, high = lesser(greater(behind, ahead), ZERO), greater(lesser(behind, ahead), ZERO)
    return bounded(QUARTER * (behind + ahead), low, high)


@inlined
def per_cube_root(x: Float) -> Float:
    seed = np.int32(0x54A2FA8C - np.uint32(Float(x).view(np.uint32) // np.uint32(3))).view(Float)
    better = seed * (FOUR - x * seed * seed * seed) * THIRD
    return better * (FOUR - x * better * better * better) * THIRD
