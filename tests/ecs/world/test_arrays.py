import math

import numpy as np

import tidewright as tw
from tidewright.ecs.world.arrays import every, greatest, least, some


def test_the_quick_forms_agree_with_numpy_on_any_layout():
    values = np.random.default_rng(1).normal(size=(5, 3))
    for array in (values, values.T, values[::2, 1], values.astype(np.float32)):
        assert (least(array), greatest(array)) == (array.min(), array.max())
        for mask in (array > 9, array > 0, array > -9, array[:0] > 0):
            assert (some(mask), every(mask)) == (mask.any(), mask.all())


def test_a_nan_is_both_least_and_greatest():
    values = np.array([1.0, np.nan, -1.0])
    assert math.isnan(least(values))
    assert math.isnan(greatest(values))


def test_views_and_components_follow_their_table_as_it_grows(tree):
    transform = tw.Transform(rotation=1.0)
    tree.world.spawn(transform)
    view = tree.world.view(tw.Transform)
    tree.world.spawn_many(1000, tw.Transform())
    view[tw.Transform.rotation] += 1.0
    assert transform.rotation == tree.world.view(tw.Transform)[tw.Transform.rotation][0] == 2.0
