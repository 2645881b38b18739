"""Friction by place and as Manning's n, in a river with the settings that a `Water2D` has by default."""

import numpy as np
import pytest

from tests.systems.water.solver.scenarios import digest, pond
from tidewright import InvalidValueError
from tidewright.systems.water.solver import GRAVITY, FixedLevel, Inflow, Water

SLOPE = 0.004


def river(depth, **friction):
    bed = SLOPE * np.arange(100, 0, -1.0)[None] * 2
    edges = {"left": Inflow(0.5), "right": FixedLevel(depth)}
    water = Water(
        bed, 0 * bed + depth, 2, None, backend="numpy", dispersive=True, damping=0.01, edges=edges, **friction
    )
    water.advance(900)
    return water.depth[0]


@pytest.mark.parametrize("n", [0.03, 0.08])
def test_a_river_runs_at_mannings_normal_depth(n):
    normal = (0.5 * n / SLOPE**0.5) ** 0.6
    assert river(normal, manning=n)[10:80] == pytest.approx(normal, rel=0.01)


def test_a_rough_reach_runs_deeper_than_a_smooth_one():
    rough, smooth = ((drag * 0.25 / (GRAVITY * SLOPE)) ** (1 / 3) for drag in (0.02, 0.007))
    depth = river(smooth, friction=np.where(np.arange(100) < 70, 0.02, 0.007)[None])
    assert (depth[8], depth[85]) == pytest.approx((rough, smooth), rel=0.02)


def test_an_array_is_read_back_saved_and_replaced_by_a_number():
    water, patchy = pond(6, 8), np.arange(48).reshape(6, 8) / 1024
    water.manning = patchy
    water.push([(1, 1)], [(0.1, 0.1)])
    twin = Water.from_state(water.get_state(), "numpy")
    assert np.array_equal(twin.manning, patchy)
    water.step(9), twin.step(9)
    assert digest(twin.get_state()) == digest(water.get_state())
    water.manning = 0.02
    assert water.manning == 0.02


@pytest.mark.parametrize(
    "value", [np.zeros((8, 6)), np.full((6, 8), -1), np.full((6, 8), np.nan), "sand", -1]
)
@pytest.mark.parametrize("name", ["friction", "manning"])
def test_a_bad_roughness_is_named_and_changes_nothing(name, value):
    water = pond(6, 8, **{name: np.full((6, 8), 0.25)})
    with pytest.raises(InvalidValueError, match=name):
        setattr(water, name, value)
    assert (getattr(water, name) == 0.25).all()
