"""An item is one sprite, glyph or shape: 20 floats, in the order that shaders/render/quad.vert.glsl reads."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    Single = float  # kernels may store any number in one
else:
    Single = np.float32

Items = NDArray[np.float32]
ITEM_SIZE = 20
ITEM_BYTES = 4 * ITEM_SIZE
X, Y, HALF_X, HALF_Y, ROTATION, KIND, RADIUS, STROKE, SOFTNESS = range(9)
FIRST_CORNER, FIRST_REGION, FIRST_TOP, FIRST_BOTTOM = 6, 8, 12, 16
"""A triangle has three corners where a shape has its radius. The top and the bottom each have a colour."""
ADDITIVE, REGION, TOP, BOTTOM = RADIUS, slice(8, 12), slice(12, 16), slice(16, 20)
SOURCE = STROKE
"""An image has no stroke. In its place is twice its large image's number, plus 1 for nearest filtering."""
IMAGE, GLYPH, BOX, ARC, TRIANGLE = range(5)
