import numpy as np
import pytest

import tidewright as tw
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.protocols import RenderRegistry

SIZE = (320, 180)  # 10 pixels a metre
RED = {"color": "#ff0000", "speed": (0, 0), "size": (0.6, 0.6), "lifetime": 10.0}


def run(tree, ticks):
    for _ in range(ticks // 3):
        tree.step(3)
        picture = np.array(renderer().capture(tree, SIZE), int)
    rows, columns = np.nonzero((picture[..., 0] > 150) & (picture[..., 1] < 90))
    return ((columns.mean() + 0.5) / 10, 18 - (rows.mean() + 0.5) / 10) if len(rows) else None


def test_a_particle_falls_and_dies(tree):
    particles = tree.root.add_child(tw.GPUParticles2D(**RED | {"lifetime": 2.0}, gravity=(0, -8)))
    particles.burst((4, 15), 1, velocity=(10, 0))
    assert run(tree, 60) == pytest.approx((14, 11), abs=0.4)
    assert run(tree, 75) is None
    assert particles.get_tree().world.resource(RenderRegistry).made[particles].count == 0


def test_gravity_may_be_an_array_that_is_changed_in_place(tree):
    particles = tree.root.add_child(tw.GPUParticles2D(**RED))
    particles.gravity = np.zeros(2)
    particles.burst((4, 15), 1)
    assert run(tree, 9) == pytest.approx((4, 15), abs=0.4)
    particles.gravity[1] = -8
    assert run(tree, 60) == pytest.approx((4, 11), abs=0.4)


@pytest.mark.parametrize("backend", ["compute", "numpy"])
def test_flotsam_is_carried_by_the_solvers_flow(backend):
    with tw.SceneTree(backend=backend) as tree:
        velocity = np.broadcast_to((2.0, 0.0), (18, 32, 2))
        edges = {"left": tw.Inflow(3.0), "right": tw.FixedLevel(1.5)}
        tree.root.add_child(tw.Water2D(cell_size=1.0, initial_velocity=velocity, edges=edges, friction=0.0))
        tree.root.add_child(tw.GPUParticles2D(**RED, flow=50.0)).burst((10, 9), 1)
        assert run(tree, 120) == pytest.approx((14, 9), abs=0.4)


def test_debris_floats_and_spray_vanishes_in_a_side_view(tree):
    tree.root.add_child(tw.Water2D(side_view=True))
    tree.root.add_child(tw.GPUParticles2D(**RED, gravity=(0, -10), flow=3.0)).burst((8, 7), 1)
    tree.root.add_child(tw.GPUParticles2D(**RED, gravity=(0, -1), dies_in_water=True)).burst((24, 6), 1)
    assert run(tree, 180) == pytest.approx((8, 5), abs=0.3)


@pytest.mark.parametrize(("quality", "alive"), [(1.0, 100_000), (0.25, 30_000)])
def test_the_pool_holds_100_000_and_follows_quality(tree, quality, alive):
    tree.quality = quality
    particles = tree.root.add_child(tw.GPUParticles2D(size=(0.01, 0.01)))
    before = tree.state_hash()
    for _ in range(2):
        particles.burst((16, 9), 60_000)
        renderer().capture(tree, SIZE)
    assert particles.get_tree().world.resource(RenderRegistry).made[particles].count == alive
    assert tree.state_hash() == before
