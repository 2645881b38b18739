import numpy as np
import pytest
from PIL import Image, ImageOps

import tidewright as tw
from tidewright.systems.storage.images import open_image, size_of


@pytest.mark.parametrize(
    ("name", "dtype", "grey"), [("a.png", "<u2", 16448), ("a.tif", ">u2", 16448), ("a.tif", "f4", 0.25)]
)
def test_deep_greys_are_scaled(tmp_path, name, dtype, grey):
    Image.fromarray(np.full((2, 2), grey, dtype)).save(tmp_path / name)
    assert open_image(tmp_path / name).getpixel((0, 0)) == (64, 64, 64, 255)


def test_a_deep_greys_transparent_shade(tmp_path):
    Image.fromarray(np.array([[300, 301]], np.uint16)).save(tmp_path / "a.png", transparency=300)
    assert np.asarray(open_image(tmp_path / "a.png"))[0, :, 3].tolist() == [0, 255]


@pytest.mark.parametrize("suffix", ["png", "tif", "webp"])
@pytest.mark.parametrize("orientation", [3, 6, 7])
def test_pictures_and_beds_are_turned_as_their_exif_says(tmp_path, orientation, suffix):
    stored, path = Image.fromarray(np.arange(0, 240, 10, np.uint8).reshape(4, 6)), tmp_path / f"a.{suffix}"
    stored.getexif()[0x112] = orientation
    stored.save(path, exif=stored.getexif(), lossless=True)
    upright = ImageOps.exif_transpose(stored)
    assert size_of(path) == upright.size
    assert np.array_equal(np.asarray(open_image(path))[..., 0], upright)
    assert np.allclose(tw.bed_from_image(path, 0, 255)[::-1], upright)
