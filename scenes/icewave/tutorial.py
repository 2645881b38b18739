"""The tutorials of the two real-time modes, which share their first lessons."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import tidewright as tw
from tidewright.scenes.icewave import river, surges
from tidewright.scenes.icewave.look import balance, lens
from tidewright.scenes.icewave.look.style import Screen
from tidewright.scenes.icewave.ride import Ride, Versus
from tidewright.scenes.icewave.score import SPINS, TURNS
from tidewright.scenes.icewave.surfer import Phase, Surfer


def solo_lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    ride: Ride = coach.scene
    yield from _riding_lessons(ride)
    ride.scores[0].break_combo()
    yield tw.Lesson(
        "Different tricks in a row make a **combo**. Mix turns and airs until it reaches **x3**.",
        until=lambda: ride.scores[0].combo >= 3,
    )
    points = ride.scores[0].tricks
    yield tw.Lesson(
        "A combo's points are **at stake** until it ends, and a fall loses them. Ride calmly to **cash** it.",
        until=lambda: ride.scores[0].tricks > points,
    )
    yield tw.Lesson(
        "Tricks score double at the **peak**, where the lip curls, and treble if the crowd calls for them."
    )


def versus_lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    ride: Versus = coach.scene
    ride.benched = 1
    yield from _riding_lessons(ride)
    ride.benched = None
    ride.restart()

    def rival_is_down() -> bool:
        rival = ride.surfers[1]
        rival.strain = 1.0
        return rival.phase is Phase.FALLEN

    yield tw.Lesson("Take a run-up, and **ram** your rival into the river.", until=rival_is_down)
    yield tw.Lesson(
        "Each bump makes the next one hurt more: brace with {crouch}. The first to win **three bouts** wins."
    )


def _riding_lessons(ride: Ride) -> Iterator[tw.Lesson]:
    ride.practice = True
    ride.restart()

    def riding(wanted: Callable[[Surfer], bool]) -> Callable[[], bool]:
        return lambda: ride.surfers[0].phase is Phase.RIDING and wanted(ride.surfers[0])

    def landed(*tricks: str) -> Callable[[], bool]:
        ride.scores[0].recent = []
        return lambda: any(trick in tricks for trick in ride.scores[0].recent)

    yield tw.Lesson(
        "You only shift your **weight**, the gold dot. The water holds you up at the ring. "
        "Move the dot off the ring to tip the board that way.",
        point_at=lambda: lens.to_world(balance.centre_of(Screen.of(ride), 0) + (0, 37)),
    )
    yield tw.Lesson(
        "Lean forward with {down} to slide **down the face**. {up} lets the river carry you up it.",
        until=riding(lambda surfer: surfer.position.y > river.POCKET_Y + 0.7),
    )
    yield tw.Lesson(
        "Lean with {left} and {right} to cross. Gather speed, then **carve** back before the bank.",
        until=landed(*TURNS),
    )
    yield tw.Lesson(
        "Hold {crouch} and press {jump}. Lean sideways in the air to **spin**, and let go to land.",
        until=landed(*SPINS),
    )

    def cleared_surge() -> bool:
        if not ride.surges and ride.surfers[0].phase is Phase.RIDING:
            surges.send_surge(ride.get_tree(), ride.surfers[0].position.x, 0.22)
        return ride.scores[0].over_surge and ride.surfers[0].leapt

    yield tw.Lesson(
        "A **surge** is coming up from the arrows. Press {jump} just before it hits.",
        until=cleared_surge,
    )
