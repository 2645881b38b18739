"""The components through which a fluid moves a body, and a body moves a fluid."""

from typing import Any

from tidewright.ecs.world.component import DenseComponent, column
from tidewright.ecs.world.vector import Vector2


class Hull(DenseComponent, version=2):
    """Makes a `Body` float. It has the shape of the entity's `Collider`, until its `size` is changed.

    Then, or with no collider, it is a box, in metres, which `scale` does not change. `thickness` is
    its size into the screen; from above, that is its height. `offset` moves it; in a side view, raising it
    ballasts the hull. `damping` is the damping ratio of bobbing. `added_mass` scales the water that it
    carries with it, and 0 makes it as lively as it can stably be. `drop_height` starts a top-down body
    above the water.

    The engine writes the rest: `submerged` (0 to 1), `in_water`, `water_level` (m), `water_velocity` (m/s),
    and for top-down bodies `elevation` of the underside (m), `climb` (m/s), `aground`, and in radians
    `pitch`, which raises its +x end, and `roll`, which raises its +y side.
    """

    size = column(Vector2(1.0, 1.0), unit="m")
    thickness = column(1.0, unit="m")
    offset = column(Vector2(), unit="m")
    damping = column(0.3)
    added_mass = column(1.0)
    drop_height = column(0.0, unit="m")

    submerged = column(0.0)
    in_water = column(False)
    water_level = column(0.0, unit="m")
    water_velocity = column(Vector2(), unit="m/s")
    elevation = column(0.0, unit="m")
    climb = column(0.0, unit="m/s")
    pitch = column(0.0, unit="rad")
    roll = column(0.0, unit="rad")
    aground = column(False)
    _measured = (
        *("submerged", "in_water", "water_level", "water_velocity"),
        *("elevation", "climb", "pitch", "roll", "aground"),
    )
    _water = column(0)  # the entity of the fluid that it was over last tick
    _any_layer = column(False)  # it floats whatever its collider's mask
    _boxed = column(False, transient=True)
    _rise = column(0.0)  # m/s, of the fluid that it carries
    _last_rise = column(0.0)  # of the surface
    _tilting = column(Vector2())  # the rates of pitch and roll
    _carried = column(Vector2())  # kg of added mass, along the world's x and y
    _carried_inertia = column(0.0)
    _carried_heave = column(0.0)  # kg, from above

    # For the forces overlay, in newtons.
    _buoyancy = column(Vector2(), transient=True)
    _drag = column(Vector2(), transient=True)
    _drift = column(Vector2(), transient=True)
    _lift = column(Vector2(), transient=True)

    @classmethod
    def _migrate(cls, columns: dict[str, Any], version: int) -> None:
        columns["_any_layer"] = True  # water had no layers then


FLUID_ENTITY = Hull._water
"""For a fluid's own folder. The column is private so that authors do not see it, and saves hold its name."""
FORCES = {
    "Buoyancy": Hull._buoyancy,
    "Drag": Hull._drag,
    "Wave drift": Hull._drift,
    "Planing lift": Hull._lift,
}


class Drag(DenseComponent):
    """Pulls a floating hull towards the water's own velocity.

    `along` and `across` its length are rates per second; a keel is a large `across`. `quadratic` adds that
    much to both for each m/s of speed through the water.
    """

    along = column(1.0, unit="/s")
    across = column(1.0, unit="/s")
    quadratic = column(0.2, unit="/m")


class WaveDrift(DenseComponent):
    """Makes waves carry a hull along with them, further than their slopes and currents would.

    The acceleration is `gain` (per metre-second) x height of the water above rest x water velocity.
    """

    gain = column(10.0, unit="/(m s)")


class Planing(DenseComponent):
    """Lifts a hull that moves fast through the water: 0.5 rho v² x wetted area x `slope` x angle of attack.

    `slope` is per radian, and `trim` is the angle of attack of a level hull on level water, in radians.
    """

    slope = column(0.9, unit="/rad")
    trim = column(0.08, unit="rad")


class Wake(DenseComponent):
    """Makes a hull move the water: it displaces it, makes waves, and splashes as it falls in.

    At a `strength` of 0.5 it displaces its true volume, and below that a part of it. More adds only foam
    and splash.
    """

    strength = column(0.5)

    _plunging = column(False)  # it has made its crater, and is still falling
    _eased = column(0.0)  # from 0 when it appears in the water, to 1
    _place = column(Vector2())  # last tick, from the water's origin
    _resting = column(0.0)  # m³ that it displaces at rest,
    _least = column(0.0)  # and the range of late
    _most = column(0.0)
