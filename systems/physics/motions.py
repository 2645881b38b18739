"""How every collider moved in this tick, for a fluid that flows round them."""

from __future__ import annotations

from typing import Any

from tidewright.ecs.scene.tree import Tree
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import NO_MEMORIES
from tidewright.systems.physics.kernels.joints import JointState
from tidewright.systems.physics.kernels.records import State
from tidewright.systems.physics.tick import Tick

NO_STATES = State.zeros(0)


class Motions:
    """A resource, which is not saved. From `MOVE` until the tick ends, it has a `State` for each."""

    bodies: Any = NO_STATES


def colliders_at_rest(tree: Tree) -> Any:
    """A `State` for each, where it is now. It changes nothing, so a script may ask."""
    columns = tree.world.resource(Columns).current()
    swept: Any = columns.footings.swept
    kept = swept.copy()  # which loading them would spend
    bodies = Tick(columns, NO_MEMORIES, [], JointState.zeros(0), 1.0).bodies
    swept[:] = kept
    bodies["dx"] = bodies["dy"] = bodies["turn"] = 0.0
    return bodies
