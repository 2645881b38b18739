"""Three turns, from a first step to victory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import tidewright as tw
from tidewright.scenes.campus.look.style import in_world
from tidewright.scenes.campus.state import NOBODY, Campus, Move, Pass

FOXES, OWLS, HARES, MICE = range(4)
HOMES = ("Wentworth", "Heslington Hall", "Library", "Sports Centre")


def script(coach: tw.Coach) -> Iterator[tw.Lesson]:
    chart = coach.referee.state.chart

    def put(name: str, seat: int, level: int) -> None:
        state: Campus = coach.referee.state
        state.owners[chart.index(name)], state.levels[chart.index(name)] = seat, level

    def at(name: str) -> tw.Vector2:
        return in_world(chart.sectors[chart.index(name)].stand)

    def move(text: str, source: str, target: str, place: Literal["top", "bottom"] = "bottom") -> tw.Lesson:
        wanted = Move(chart.index(source), chart.index(target))
        return tw.Lesson(
            text,
            until=lambda: not coach.referee.state.levels[wanted.source],
            point_at=lambda: at(source if coach.scene.cursor.held is None else target),
            place=place,
            allow=lambda command: command == wanted,
        )

    def rivals_pass() -> None:
        for seat in (OWLS, HARES, MICE):
            if seat in coach.referee.waiting:
                coach.play(seat, Pass())

    state: Campus = coach.referee.state
    state.owners, state.levels = [NOBODY] * len(chart.sectors), [0] * len(chart.sectors)
    state.seat = state.first = FOXES
    for seat, name in enumerate(HOMES):
        put(name, seat, 1)
    put("Derwent", OWLS, 2)
    state.starts = [chart.index(name) for name in HOMES]

    yield tw.Lesson(
        "You lead the **Foxes**. Wentworth is one of four **landmarks**. Hold three for a round to win.",
        point_at=at("Wentworth"),
        place="bottom",
    )
    yield move(
        "Pick up your Fresher with {select}, then send it to **Environment**.", "Wentworth", "Environment"
    )
    yield move(
        "Each capture gives a **level**. You have two moves a turn: go on to **Music**.",
        "Environment",
        "Music",
    )
    rivals_pass()
    yield tw.Lesson(
        "Each turn, a new unit appears on every landmark that you own and have left **empty**.",
        point_at=at("Wentworth"),
    )
    coach.referee.dice.rig([5, 4])
    yield move(
        "Boats join sectors too. Pick up your Graduate, point at **Derwent** for the odds, and attack.",
        "Music",
        "Derwent",
        "top",  # the odds are shown below
    )
    yield tw.Lesson(
        "Higher levels roll bigger dice. **Beer** adds to your attack and **Knowledge** to your defence. "
        "The defender wins a tie, and a fight ends your turn.",
        place="top",
    )
    put("Library", FOXES, 3)
    put("Heslington Hall", OWLS, 0)
    put("Heslington", OWLS, 2)
    put("Halifax", HARES, 2)
    rivals_pass()
    yield move(
        "Your friends have taken the Library, and the Owls have left their Hall open. Go to **Topiary**.",
        "Derwent",
        "Topiary",
    )
    yield move("Walk into **Heslington Hall**, your third landmark.", "Topiary", "Heslington Hall")
    yield tw.Lesson(
        "Each rival now has one turn to take a landmark from you. In a match, {hurry} hurries their turns, "
        "{undo} takes back a step and {end_turn} ends your turn early.",
        place="bottom",
    )
    rivals_pass()
    yield tw.Lesson("The campus is yours. Next time, they will fight back.", place="bottom")


TUTORIAL = tw.Tutorial(script, players="human,idle,idle,idle")
