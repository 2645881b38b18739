"""One short voyage from Alicante: restock, answer a call, rescue, trade, be refused, and land."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch.rules import board, current, weather
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.state import Call, Patrol, Season, Storm

SEED = 3
ALICANTE, MARSEILLE, MALTA, CALL, ALONGSIDE, STORM = 52, 4, 90, 71, 54, 42
FAR_STORMS = 7, 107, 135
WIDE_OF_THE_MARK, SURE = 100, 1
"""Rolls of a hundred-sided die."""


def _only(*kinds: type[turns.Command]) -> Callable[[turns.Command], bool]:
    return lambda command: isinstance(command, kinds)


def script(coach: tw.Coach) -> Iterator[tw.Lesson]:
    def season() -> Season:
        state: Season = coach.referee.state
        return state

    def once(condition: Callable[[], object]) -> Callable[[], bool]:
        """The other captain keeps still and agrees to everything, and a lesson ends only on a still table."""

        def done() -> bool:
            if coach.scene.busy:
                return False
            if coach.referee.waiting == (1,):
                replies = (do.Reply(True), do.EndTurn(), do.Stay())
                coach.play(1, next(reply for reply in replies if not coach.referee.check(1, reply)))
                return False
            return bool(condition())

        return done

    _set_the_scene(coach)
    yield tw.Lesson(
        "You are the captain of **Petrel**, in Alicante. People are in distress on this sea. "
        "Find them, and bring them to a port.",
        point_at=board.BERTHS[ALICANTE],
    )
    yield tw.Lesson(
        "The hold is empty. **Fuel** moves the ship, **food** keeps people alive and **medicine** "
        "keeps them well. Take the **Balanced** loadout.",
        once(lambda: season().phase == "sail"),
        allow=lambda command: (
            isinstance(command, do.Restock)
            and min(command.fuel - 3, command.food - 2, command.medicine - 2) >= 0
        ),
    )
    yield tw.Lesson(
        "This is a **distress call** from twenty people. Its dots count the rounds until contact is lost, "
        "and its arrow shows where the **current** will carry the boat next.",
        point_at=board.BERTHS[CALL],
    )
    yield tw.Lesson(
        "One fuel takes you up to two hexes, but a move ends in a **rough** sea, which has two crests. "
        "A **very rough** one has three, and takes a second fuel.",
        point_at=board.CENTRES[STORM],
    )
    coach.referee.dice.rig([SURE])
    yield tw.Lesson(
        "A search is likeliest to succeed on the call's own hex. Sail there: click it, or move the cursor "
        "there and press {confirm}.",
        once(lambda: season().ships[0].people),
        point_at=board.CENTRES[CALL],
        allow=lambda command: command == do.Sail(CALL),
    )
    food = season().ships[0].food
    yield tw.Lesson(
        "Twenty people are aboard, and they eat **2 food** a round. Halcyon is near: **trade** with her, "
        "press **+** beside the apple to ask for food, and make the offer.",
        once(lambda: season().ships[0].food > food),
        point_at=board.BERTHS[ALONGSIDE],
        allow=lambda command: (
            isinstance(command, do.Offer) and command.food < 0 == command.people and command.fuel < 2
        ),
    )
    yield tw.Lesson(
        "She agrees. End your turn.",
        once(lambda: season().round == 2),
        allow=_only(do.EndTurn),
    )
    yield tw.Lesson(
        "People are saved only when they are ashore. Sail back to **Alicante**.",
        once(lambda: season().ships[0].hex == ALICANTE),
        point_at=board.CENTRES[ALICANTE],
        allow=lambda command: command == do.Sail(ALICANTE),
    )
    coach.referee.dice.rig([WIDE_OF_THE_MARK])
    yield tw.Lesson(
        "**Ask** the port master to let you in. A port's attitude is hidden.",
        once(lambda: season().asks),
        allow=_only(do.Ask),
    )
    coach.referee.dice.rig([SURE])
    yield tw.Lesson(
        "Refused; the log at the top left keeps each answer. Others must wait a round or try another port, "
        "but you are the **Old Seawolfe**, and may ask again at once.",
        once(lambda: season().ships[0].saved),
        allow=_only(do.Ask),
    )
    yield tw.Lesson(
        "Twenty people are safe. Half of all calls come from near **Malta** and **Lampedusa**. Those "
        "ports are reluctant, but give way to a ship with the food to wait.",
        point_at=board.BERTHS[MALTA],
    )
    yield tw.Lesson(
        "A port that has taken people grows less willing, and one left alone relents. The first captain to "
        "save **100 more than they have lost** wins."
    )


def _set_the_scene(coach: tw.Coach) -> None:
    referee = coach.referee
    for seat, command in (
        (0, do.ChooseCharacter("seawolfe")),
        (1, do.ChooseCharacter("humanitarian")),
        (1, do.ChoosePort(MARSEILLE)),
        (0, do.ChoosePort(ALICANTE)),
    ):
        referee.play(seat, command)
    season: Patrol = referee.state
    other = season.ships[1]
    other.hex, other.docked, other.hold = ALONGSIDE, False, (4, 6, 2)
    eyes = (board.BERTHS[number] for number in (STORM, *FAR_STORMS))
    season.storms, season.sea = [Storm(round(100 * x), round(100 * y), 0, 0, 6) for x, y in eyes], {}
    weather.beat(season)
    season.calls, season.drift = [Call(CALL, 2, season.round + 5)], current.drifts()
