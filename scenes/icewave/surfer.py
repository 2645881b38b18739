"""The surfer: one entity for the rider and the board."""

from __future__ import annotations

import enum

import tidewright as tw
from tidewright.scenes.icewave import river

NAMES = ("Red", "Blue")
BOARD_LENGTH, BOARD_WIDTH = 1.7, 0.52
STANCE = tw.Vector2(0.0, -0.46)
"""Where the weight rests with no lean: to the right of the board's middle, and ahead of it."""
SIDE_REACH, FORWARD_REACH, BACK_REACH = 0.15, 0.28, 0.1
"""How far a full lean moves it."""


@tw.saved()
class Phase(enum.Enum):
    HELD = "held"
    """Standing safely on the wave, before a bout or after it."""
    RIDING = "riding"
    AIRBORNE = "airborne"
    FALLEN = "fallen"


class Surfer(tw.Component):
    """Lengths are in metres and angles in radians. Points of the board are (right, ahead) from its middle."""

    seat: int = 0
    phase: Phase = Phase.HELD
    phase_time: float = 0.0
    """Seconds since the phase began."""
    fall: str = ""
    """Why it last fell: a key of `FALLS`."""

    position: tw.Vector2 = tw.Vector2()
    velocity: tw.Vector2 = tw.Vector2()
    height: float = 0.0
    """Of the middle of the board, on the scale of the water's surface."""
    climb: float = 0.0
    heading: float = 0.0
    """Counter-clockwise from upstream."""
    turning: float = 0.0
    pitch: float = 0.0
    """From level, nose up."""
    pitching: float = 0.0
    roll: float = 0.0
    """From level, right rail down."""
    rolling: float = 0.0
    switched: bool = False
    """Whether the rider faces the other way. The board has two noses: landing a half turn swaps its ends."""
    leapt: bool = False
    """Whether it last left the water by choice. A rider who was thrown does not spin."""

    lean: tw.Vector2 = tw.Vector2()
    """The player's smoothed input, as (right, ahead), no longer than 1."""
    unsteered: float = 0.0
    """The seconds for which it has been in play with no lean."""
    crouch: float = 0.0
    jump_wanted: float = 0.0
    """Seconds for which a press of jump still counts."""
    weight: tw.Vector2 = STANCE
    """The point of the board under the centre of mass."""
    pressure: tw.Vector2 = STANCE
    """The water's centre of force."""
    stagger: float = 0.0
    """1 just after a hard bump, when the assist gives no help, fading to 0."""
    strain: float = 0.0
    """From 0 to 1. Bumps add to it until the next fall, and it makes each one knock harder."""

    grinding: float = 0.0
    """From 0 to 1. It builds while the board is against a bank, and at 1 the rider falls."""

    bend: float = 0.0
    """The river's, at this x."""
    surface: float = 0.0
    """The water's height under the middle of the board."""
    flow: tw.Vector2 = tw.Vector2()
    """The water's velocity relative to the board."""
    force: tw.Vector2 = tw.Vector2()
    """The water's level force on the board, in newtons."""
    lift: float = 0.0
    """Planing lift, as a share of the surfer's weight."""
    carve: float = 0.0
    """From -1 for the hardest left turn to 1 for the hardest right."""
    spray: float = 0.0
    """From 0 to 1, thrown to the outside of the turn."""

    @property
    def ahead(self) -> tw.Vector2:
        sin, cos = tw.sin_cos(self.heading)
        return tw.Vector2(-sin, cos)

    @property
    def right(self) -> tw.Vector2:
        return tw.Vector2.from_angle(self.heading)

    @property
    def face_y(self) -> float:
        """Its y, to compare with the river's landmarks."""
        return self.position.y - self.bend

    @property
    def course(self) -> float:
        """The heading that points straight into the water that meets the board."""
        return tw.atan2(self.flow.x, -self.flow.y)

    @property
    def afloat(self) -> bool:
        """Whether it is in play: riding or in the air."""
        return self.phase in (Phase.RIDING, Phase.AIRBORNE)

    def enter(self, phase: Phase) -> None:
        self.phase, self.phase_time = phase, 0.0

    def stand(self, x: float, y: float = river.POCKET_Y, roll: float = 0.0, bend: float = 0.0) -> None:
        """Put it back on the wave, held."""
        surface = river.resting_surface(y)
        fresh = Surfer(self.seat, position=tw.Vector2(x, y + bend), height=surface, surface=surface)
        fresh.roll, fresh.bend = roll, bend
        for name, value in vars(fresh).items():
            setattr(self, name, value)


FALLS = {
    "washed": "Washed over the back",
    "tipped": "Lost balance",
    "nose": "Nose dive",
    "bank": "Hit the bank",
    "landing": "Crooked landing",
    "ice": "Hit by ice",
    "sank": "Sank",
    "time": "Out of time",
}


def surfers_of(tree: tw.Tree) -> list[Surfer]:
    """In order of seat."""
    return [surfer for _, surfer in tree.world.query(Surfer)]
