"""Reads pictures as a viewer shows them: upright, and at any depth."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from tidewright.ecs.world.errors import InvalidValueError

_SIDEWAYS = (5, 6, 7, 8)


def split_key(name: str) -> tuple[str, str]:
    """In "sheet.png#ff00ff", the file, and the colour that is to be transparent."""
    found = re.fullmatch(r"(.*\.\w+)(#[0-9a-f]{6})", name)
    return (found[1], found[2]) if found else (name, "")


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        # Given a name, Pillow maps the file, and then scrambles a TIFF that is on its side.
        with Path(split_key(str(path))[0]).open("rb") as file, Image.open(file) as image:
            yield image
    except UnidentifiedImageError:
        raise InvalidValueError(f"{path} is not an image that can be read (its format is unknown).") from None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InvalidValueError(f"{path} is not an image that can be read ({error}).") from None


def size_of(path: Path) -> tuple[int, int]:
    with _opened(path) as image:
        if image.format == "TIFF":  # Pillow has allowed for it
            return image.size
        turned = image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
        return (image.height, image.width) if turned else image.size


def open_image(path: Path) -> Image.Image:
    """As 8-bit RGBA."""
    with _opened(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        rgba = _from_deep_grey(image) if image.mode[0] in "IF" else image.convert("RGBA")
    if key := split_key(str(path))[1]:
        pixels = np.array(rgba)
        pixels[(pixels[..., :3] == tuple(bytes.fromhex(key[1:]))).all(axis=2)] = 0
        return Image.fromarray(pixels)
    return rgba


def _from_deep_grey(image: Image.Image) -> Image.Image:
    """Pillow would clip 16 bits, or floats from 0 to 1, instead of scaling them."""
    greys = np.nan_to_num(np.asarray(image, np.float32))
    shades = np.rint(np.clip(greys / (1 if image.mode == "F" else 65535), 0, 1) * 255)
    alpha = np.where(greys == image.info.get("transparency", np.nan), 0, 255)
    return Image.fromarray(np.stack((shades, alpha), axis=2).astype(np.uint8)).convert("RGBA")
