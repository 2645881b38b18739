"""What the editor does to a `Liquid2D` that no game does."""

from __future__ import annotations

from tidewright.ecs.scene.tree import Tree
from tidewright.systems.liquid import starts
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.physics.kernels.records import RIGID, STATIC
from tidewright.systems.physics.motions import Motions, colliders_at_rest
from tidewright.systems.storage.start_files import Start


def liquid_start(liquid: Liquid2D) -> Start:
    return starts.start_of(liquid._finished())


def carry_liquid_over(old: Liquid2D, new: Liquid2D) -> None:
    """`new` goes on with the particles that `old` has, less any that are now inside a body."""
    starts.begin_from(new._finished(), liquid_start(old), new._limit())
    new._unplaced = new.particle_count


def hold_bodies_still(tree: Tree) -> None:
    """For steps in which only the fluids move: a rigid body is then as solid as a static one."""
    states = tree.world.resource(Motions).bodies = colliders_at_rest(tree)
    states["kind"][states["kind"] == RIGID] = STATIC
    states["vx"] = states["vy"] = states["spin"] = 0.0
