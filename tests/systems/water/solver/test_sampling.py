import numpy as np
import pytest

import tidewright as tw


@pytest.mark.parametrize("highest", [0.5, 1.5], ids=["open", "islands"])
@pytest.mark.parametrize("icy", [False, True])
def test_a_row_reads_as_a_plane_of_equal_rows_does(highest, icy):
    rng = np.random.default_rng(1)
    bed, speed, ice = rng.uniform(0, highest, 30), rng.uniform(-1, 1, 30), rng.random(30) < 0.2 * icy
    depth = np.where(bed < 1, 1 - bed + rng.uniform(0, 0.2, 30), 0.0)
    points = np.stack((np.arange(-8, 130) / 8, np.full(138, 0.6)), axis=1)

    def read(rows):
        velocity = np.tile(np.stack((speed, 0 * speed), axis=1), (rows, 1, 1))
        water = tw.Water(
            np.tile(bed, (rows, 1)), np.tile(depth, (rows, 1)), 0.5, None, velocity, backend="numpy"
        )
        water.freeze(mask=np.tile(ice, (rows, 1)))
        return vars(water.sample(points))

    row, plane = read(1), read(3)
    assert row["frozen"].any() == icy
    for name, values in row.items():
        np.testing.assert_allclose(values, plane[name], atol=1e-6, err_msg=name)


@pytest.mark.parametrize("level", [0.0, 1.3, 912.7])
def test_calm_water_reads_as_level_right_up_to_a_cliff(level):
    bed = np.where(np.random.default_rng(1).random((12, 16)) < 0.4, level + 5, level - 1).astype(np.float32)
    water = tw.Water(bed, 1.0 * (bed < level), 0.5, None, backend="numpy")
    found = water.sample(np.random.default_rng(2).uniform(0, (8, 6), (2000, 2)))
    assert np.unique(found.surface[found.depth > 1e-5]).tolist() == [water.surface.min()]
    assert not found.slope.any()
