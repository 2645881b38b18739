"""What a character stands on."""

from tidewright.ecs.world.component import DenseComponent, column
from tidewright.ecs.world.vector import Vector2


class Footing(DenseComponent):
    """The engine keeps this for each character, so that its floor can carry it."""

    _floor = column(0)  # an entity
    _spot = column(Vector2())  # where it stands, in the floor's axes
    _anchor = column(Vector2())  # where that last was, in the axes of its parent, which may move too
    _place = column(Vector2())  # its own position then, to tell when a script has teleported it
    _carried = column(Vector2())  # metres so far in this tick
    _velocity = column(Vector2())  # of the spot, in the last tick
    _up = column(Vector2())
    _slid = column(False)  # in this tick
    _swept = column(0.0)  # metres that its moves have covered in this tick, which are no teleport
