"""For kernels, the float32 arithmetic of shaders/water/arithmetic.glsl.

numba widens a bare literal to float64, so every number here and in the kernels is a `Float`.
"""

import numpy as np

from tidewright.ecs.world.kernels import inlined

Float = np.float32
ZERO, QUARTER, HALF, ONE, THREE_HALVES, TWO = map(Float, (0, 0.25, 0.5, 1, 1.5, 2))
TINY = Float(1e-12)


@inlined
def reciprocal(x: Float) -> Float:
    seed = np.int32(0x7EF311C7 - Float(x).view(np.int32)).view(Float)
    better = seed * (TWO - x * seed)
    return better * (TWO - x * better)


@inlined
def root(value: Float) -> Float:
    x = max(value, TINY)
    seed, half = np.int32(0x5F3759DF - (Float(x).view(np.int32) >> 1)).view(Float), HALF * x
    better = seed * (THREE_HALVES - half * seed * seed)
    return x * (better * (THREE_HALVES - half * better * better))


@inlined
def flush(x: Float) -> Float:
    return ZERO if abs(x) < TINY else x
