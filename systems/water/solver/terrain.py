"""Reads a bed from a picture."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.grid import F64


def bed_from_image(path: str | Path, low: float, high: float, shape: tuple[int, int] | None = None) -> F64:
    """Bed heights from an 8 or 16 bit greyscale image, in which black is `low` and white is `high` (m).

    The top of the picture is the last row, since y points up. There is a cell for each pixel, unless
    `shape` (rows, columns) asks for the picture to be resampled. Colours count by their brightness.
    """
    low = checks.number("low", low, -MAX_HEIGHT, MAX_HEIGHT, "m")
    high = checks.number("high", high, -MAX_HEIGHT, MAX_HEIGHT, "m")
    if shape is not None:
        shape = checks.grid_shape("The bed", tuple(map(int, checks.field("shape", shape, (2,), 0))))
    shades = shades_of(path, resampled=shape is not None)
    return low + (high - low) * (shades if shape is None else resample(shades, shape))[::-1]


def shades_of(path: str | Path, *, resampled: bool = True) -> F64:
    """From 0 to 1, with the top row first. Unless it is to be `resampled`, it must fit a grid."""
    try:
        with Path(path).open("rb") as file, Image.open(file) as image:
            ImageOps.exif_transpose(image, in_place=True)
            if not resampled:
                checks.grid_shape(str(path), (image.height, image.width))
            if image.mode == "F":
                raise InvalidValueError(f"{path} holds floats, not 8 or 16 bit greys. Pass them as an array.")
            deep = image.mode.startswith("I")
            return np.asarray(image if deep else image.convert("L"), np.float64) / (65535 if deep else 255)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InvalidValueError(f"{path} cannot be read as an image: {error}") from None


def resample(
    values: F64, shape: tuple[int, int], box: tuple[float, float, float, float] | None = None
) -> F64:
    """All of it, or a `box` of its pixels."""
    image = Image.fromarray(values.astype(np.float32))
    return np.asarray(image.resize(shape[::-1], Image.Resampling.BILINEAR, box), np.float64)
