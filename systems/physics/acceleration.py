"""The step from forces to velocities."""

from tidewright.ecs.scene.system import System
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.physics.body import Body, describe, gravity_of
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.kernels.accelerating import accelerate


class AccelerationSystem(System):
    """Turns gravity and each body's summed forces into velocity."""

    stage = Stage.ACCELERATE

    def update(self, delta: float) -> None:
        rows = self.world.store.tables.table(Body).span
        if rows.start == rows.stop:
            return
        columns = self.world.resource(Columns).current()
        tables = columns.transforms, columns.colliders, columns.dynamics, columns.forces
        if massless := accelerate(*tables, rows.start, rows.stop, *gravity_of(self.tree), delta):
            raise InvalidValueError(f"The mass of {describe(self.tree, massless)} must be above 0 kg.")
