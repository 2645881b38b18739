"""Colour maps whose lightness changes evenly, made by blending in Björn Ottosson's Oklab space."""

import numpy as np
from numpy.typing import NDArray

STEPS = 256
_LAB_TO_CONES = np.array(
    [[1, 0.3963377774, 0.2158037573], [1, -0.1055613458, -0.0638541728], [1, -0.0894841775, -1.2914855480]]
)
_CONES_TO_RGB = np.array(
    [
        [4.0767416621, -3.3077115913, 0.2309699292],
        [-1.2684380046, 2.6097574011, -0.3413193965],
        [-0.0041960863, -0.7034186147, 1.7076147010],
    ]
)


def _ramp(*stops: tuple[float, float, float]) -> NDArray[np.float32]:
    """RGBA rows through evenly spaced stops of (lightness, chroma, hue in degrees)."""
    lightness, chroma, hue = np.array(stops).T
    places, known = np.linspace(0, 1, STEPS), np.linspace(0, 1, len(stops))
    axes = (lightness, chroma * np.cos(np.radians(hue)), chroma * np.sin(np.radians(hue)))
    lab = np.stack([np.interp(places, known, axis) for axis in axes], axis=1)
    linear = np.clip((lab @ _LAB_TO_CONES.T) ** 3 @ _CONES_TO_RGB.T, 0, 1)
    rgb = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.hstack((rgb, np.ones((STEPS, 1))), dtype=np.float32)


SEQUENTIAL = _ramp(
    (0.26, 0.09, 290), (0.43, 0.1, 255), (0.6, 0.095, 200), (0.77, 0.15, 145), (0.94, 0.16, 102)
)
DIVERGING = _ramp((0.4, 0.13, 262), (0.68, 0.11, 240), (0.96, 0.01, 90), (0.68, 0.15, 48), (0.4, 0.14, 22))


def colorize(
    values: NDArray[np.floating], low: float, high: float, colors: NDArray[np.float32]
) -> NDArray[np.float32]:
    steps = np.clip((values - low) * ((STEPS - 1) / (high - low)) + 0.5, 0, STEPS - 1)
    return colors.take(steps.astype(np.intp), axis=0)
