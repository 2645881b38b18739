"""The duel's tutorial: aim, sink a ship, make a wave, then fetch a pearl and cast."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import tidewright as tw
from tidewright.scenes.duel import seasons, specials, tuning
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.pearls import Pearl
from tidewright.scenes.duel.ships import Ship, launch_ship

PLAYER, ENEMY = 0, 1
FAR_MARK = 28.0
LAUNCH_AT = 30.0
AHEAD_OF_A_WAVE = 4.5
"""Metres in front of a ship at which a miss does the most."""
PEARL_AT, BEYOND_A_PEARL = 18.0, 2.5
LINGER = 2 * tw.TICK_RATE
"""Ticks for which a success stays on screen before the next lesson clears the sea."""


class Drill:
    """Sends enemy ships, and sends more whenever they are lost, until `done` holds."""

    def __init__(self, duel: Duel, count: int, done: Callable[[], object]) -> None:
        self._duel, self._count, self._done = duel, count, done
        self._world, self._ticks_since_done = duel.get_tree().world, 0
        duel.clear_sea()
        self._launch()

    def _launch(self) -> None:
        for index in range(self._count):
            launch_ship(self._world, ENEMY, LAUNCH_AT + index * (tuning.SHIP_GAP + 0.5), tuning.SHIP_SPEED)

    def passed(self) -> bool:
        self._duel.castles[PLAYER].lives = tuning.LIVES
        if self._ticks_since_done or self._done():
            self._ticks_since_done += 1
        elif not len(self._world.view(Ship)):
            self._launch()
        return self._ticks_since_done > LINGER

    def mark(self, seconds: float | None = None, ahead: float = 0.0) -> tw.Vector2 | None:
        """`ahead` of where the first ship will be after `seconds`, or else when a shot would land."""
        places = self._world.view(Ship, tw.Transform)[tw.Transform.position][:, 0].tolist()
        if not places or self._ticks_since_done:
            return None
        first = min(places)
        seconds = tuning.flight_time(PLAYER, first) if seconds is None else seconds
        x = first - tuning.SHIP_SPEED * seconds - ahead
        return tw.Vector2(max(x, tuning.NEAREST_AIM), tuning.SEA_LEVEL)


def lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    duel: Duel = coach.scene
    castle, world = duel.castles[PLAYER], coach.tree.world
    duel.practice, duel.phase, duel.phase_time = True, "fight", tuning.READY_TIME
    sunk: list[int] = []
    duel.events.ship_sank.connect(lambda place, team: sunk.append(team), transient=True)

    yield tw.Lesson(
        "You hold the **red** castle. Each blue ship that reaches your shore takes one of your five lives.",
        point_at=(tuning.SHORE, tuning.SEA_LEVEL),
    )
    duel.clear_sea()
    yield tw.Lesson(
        "Move your aim to the mark with {left} and {right}.",
        until=lambda: abs(castle.aim - FAR_MARK) < 1.5,
        point_at=(FAR_MARK, tuning.SEA_LEVEL),
    )

    drill = Drill(duel, 1, lambda: sunk)
    yield tw.Lesson(
        "Sink the ship with {fire}. Aim where it **will be**: a shot lands anywhere in your bracket.",
        until=drill.passed,
        point_at=drill.mark,
    )

    drill = Drill(
        duel, 2, lambda: castle.record.swamped or world.view(Ship)[Ship.flood].max(initial=0.0) > 0.4
    )
    yield tw.Lesson(
        "Now **miss on purpose**, in front of the pair. The wave throws them back and floods them, "
        "and a ship sinks when its gauge is full. Mind: it goes **both ways**.",
        until=drill.passed,
        point_at=lambda: drill.mark(ahead=AHEAD_OF_A_WAVE),
    )

    def pearl_is_home() -> bool:
        duel.castles[ENEMY].power = 0
        if not (castle.power or world.query(Pearl)):
            duel.raise_pearl(PEARL_AT)
        return castle.power > 0

    def beyond_the_pearl() -> tw.Vector2 | None:
        return next(
            (at.position + (BEYOND_A_PEARL, 0) for _, _, at in world.query(Pearl, tw.Transform)), None
        )

    duel.clear_sea()
    yield tw.Lesson(
        "A **pearl** is magic power. Your ships haul in those that they meet, and waves throw them. "
        "Wash this one home: press {fire} just beyond it.",
        until=pearl_is_home,
        point_at=beyond_the_pearl,
    )
    struck: list[int] = []
    duel.events.struck.connect(lambda place, team, season: struck.append(season), transient=True)
    drill = Drill(duel, 3, lambda: struck)
    yield tw.Lesson(
        "Aim at the ships, and spend your power on summer's **blast** with {cast}, in place of a shot.",
        until=drill.passed,
        point_at=lambda: drill.mark(specials.WIND_UP),
    )

    def fall_has_come() -> bool:
        duel.seasons.advance(1 / tw.TICK_RATE)
        return duel.seasons.left == tuning.FALL

    world.despawn(world.view(Ship).entities)
    duel.seasons.clock = seasons.FIRST_FRONT
    yield tw.Lesson(
        "Seasons sweep in from the right. The one **at your castle** picks your special.", until=fall_has_come
    )
    yield tw.Lesson("Fall brings **lightning**, winter **ice** and spring **stars**. Two bouts win a match.")
    duel.practice, duel.phase_time = False, tuning.READY_TIME  # so that practising on has ships in it
