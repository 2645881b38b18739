"""The card game's tutorial: a move, the drift, and a ram."""

from __future__ import annotations

from collections.abc import Iterator

import tidewright as tw
from tidewright.scenes.icewave.board import layout
from tidewright.scenes.icewave.board.rules import Lean, Wave
from tidewright.scenes.icewave.board.table import CardTable
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.style import Screen


def lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    def wave() -> Wave:
        state: Wave = coach.referee.state
        return state

    def region(number: int) -> tw.Vector2:
        return lens.to_world(layout.region_at(Screen.of(table), 0, number))

    def lean(text: str, weight: int) -> tw.Lesson:
        return tw.Lesson(
            text,
            until=lambda: wave().mover == 1,
            point_at=lambda: region(weight) if table.legal else None,
            place="foot",
            allow=lambda command: command == Lean(weight),
        )

    table: CardTable = coach.scene
    table.coached, wave().cards = True, (2, 5, 9)
    yield tw.Lesson(
        "You are **Red**. The cards mark **three regions** of your board, and the water will push on one.",
        point_at=lambda: region(2),
        place="foot",
    )
    yield tw.Lesson(
        "You slide by the step **from the water to your weight**. From 5 to 3 is one up and one right.",
        point_at=lambda: region(3),
        place="foot",
    )
    coach.referee.dice.rig([2, 1, 4, 7])  # the 5 is drawn, and Blue is dealt 1, 5 and 9
    yield lean("Put your weight on **3** with {up} and {right}, and press {confirm}.", 3)
    coach.referee.dice.rig([1])
    coach.play(1, Lean(1))
    yield tw.Lesson("Now Blue moves.", until=lambda: True, place="foot")
    yield tw.Lesson(
        "After you have both moved, the river carries you **back a row**. Leave the grid, and you lose.",
        place="foot",
    )
    wave().cells, wave().cards = [(3, 3), (2, 5)], (1, 4, 5)
    coach.referee.dice.rig([2])
    yield lean("Land on your rival to **ram** them. Your weight on **3** gives you a chance.", 3)
    yield tw.Lesson("That is one bout. The first to win **three** takes the match.", place="foot")
    table.coached = False
