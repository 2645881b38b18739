"""A field's changes are coded small, and lose nothing."""

import hashlib

import numpy as np
import pytest

from tidewright.systems.replay import fields

ROWS, WIDTH = 60, 70


def bits(values):
    return np.asarray(values, np.float32).ravel().view(np.int32)


def waves(grain=0.0):
    """A rough bed under smooth waves, by plain arithmetic. Returns the depths at rest, and then moving."""
    x, y = np.meshgrid(np.arange(WIDTH) / 23 % 2 - 1, np.arange(ROWS) / 31 % 2 - 1)
    rest = 1 + (np.arange(ROWS * WIDTH) ** 2 % 1009).reshape(ROWS, WIDTH) / 2018
    moving = rest + 0.1 * x * (1 - abs(x)) * y * (1 - abs(y))
    return bits(rest), bits(np.round(moving / grain) * grain if grain else moving)


@pytest.mark.parametrize("width", [1, 2, 17, 999, 1000])
def test_every_kind_of_float_keeps_its_bits(width):
    rng = np.random.default_rng(width)
    odd = bits([0, -0.0, np.nan, np.inf, -np.inf, 1e-45, 3e38, -3e38, 64, -64, 64.00001, fields.GRAIN, 1e9])
    choices = np.concatenate((odd, rng.integers(-(2**31), 2**31, 13, np.int32), bits(rng.normal(size=13))))
    base, changed = rng.choice(choices, (2, 1000))
    changed[300:800] = base[300:800]
    assert np.array_equal(
        fields.with_changes(base, fields.packed_changes(base, changed, width), width), changed
    )


@pytest.mark.parametrize(("grain", "most_bits"), [(0, 5), (fields.GRAIN, 4)])
def test_waves_over_a_rough_bed_take_a_few_bits_a_cell(grain, most_bits):
    rest, moving = waves(grain)
    packed = fields.packed_changes(rest, moving, WIDTH)
    assert 8 * len(packed) < most_bits * len(rest)
    assert np.array_equal(fields.with_changes(rest, packed, WIDTH), moving)


def test_the_coding_is_part_of_the_format():
    packed = b"".join(fields.packed_changes(*waves(grain), WIDTH) for grain in (0, fields.GRAIN))
    assert hashlib.sha256(packed).hexdigest()[:16] == "1e34cdda8bde6878"


def test_noise_does_not_fit():
    assert (
        fields.packed_changes(*np.random.default_rng(0).integers(-(2**31), 2**31, (2, 999), np.int32), 9)
        is None
    )


@pytest.mark.parametrize("length", [0, 3, 9000])
def test_other_bytes_are_refused(length):
    rest, moving = waves()
    packed = fields.packed_changes(rest, moving, WIDTH)
    noise = np.random.default_rng(0).bytes(length)
    for data in noise, bytes(length), b"\xff" * length, packed[:-1] + noise[:2] * 2, packed[1:]:
        with pytest.raises(ValueError, match="changes do not fit"):
            fields.with_changes(rest, data, WIDTH)


@pytest.mark.parametrize("width", [0, -1, ROWS * WIDTH + 1, 2.0, "2"])
def test_rows_that_do_not_fit_are_refused(width):
    with pytest.raises(ValueError, match="rows do not fit"):
        fields.with_changes(waves()[0], b"", width)
