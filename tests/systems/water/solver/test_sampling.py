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


@pytest.mark.parametrize("rows", [1, 12])
@pytest.mark.parametrize("highest", [0.5, 1.5], ids=["open", "islands"])
@pytest.mark.parametrize("margin", [0.3, -1.0], ids=["within", "over the edges"])
def test_a_point_reads_the_same_in_a_crowd_as_among_a_few(rows, highest, margin):
    rng = np.random.default_rng(1)
    bed = rng.uniform(0, highest, (rows, 16))
    depth = np.maximum(1 - bed, 0) * rng.uniform(0.9, 1.1, bed.shape)
    with_ice = rng.random(bed.shape) < 0.2 * (highest > 1)
    water = tw.Water(bed, depth, 0.5, None, rng.uniform(-1, 1, (rows, 16, 2)), backend="numpy")
    water.freeze(mask=with_ice)
    points = rng.uniform(margin, (8 - margin, 6 - margin), (1200, 2))
    points[::3] = np.round(points[::3] * 4) / 4  # on faces and centres

    parts = [vars(water.sample(few)) for few in np.split(points, 40)]
    rounding = 1e-14 if rows == 1 else 0  # np.interp may fuse a multiply and an add
    for name, values in vars(water.sample(points)).items():
        apart = np.concatenate([part[name] for part in parts])
        np.testing.assert_allclose(values, apart, rtol=0, atol=rounding, err_msg=name)
