"""A first match on a rigged rug: one plain turn, one with a cheat, and one in slow motion."""

from __future__ import annotations

from collections.abc import Iterator

import tidewright as tw
from tidewright import turns
from tidewright.scenes.playtime.rules.catalog import TOYS, UNIVERSAL
from tidewright.scenes.playtime.rules.grid import Tile
from tidewright.scenes.playtime.rules.shapes import hits
from tidewright.scenes.playtime.rules.state import Cheat, Lock, Pass, Room, Side, Toy
from tidewright.scenes.playtime.table import layout

DINOSAUR, SOLDIER, POUNCE = (3, 1), (1, 0), (3, 3)
ROBOT, PLANE = (3, 4), (1, 4)
TEAMS: tuple[dict[str, Tile], dict[str, Tile]] = (
    {"soldier": SOLDIER, "horse": (2, 0), "dinosaur": DINOSAUR, "teddy": (4, 0), "duck": (5, 0)},
    {"car": (6, 4), "top": (5, 4), "jack": (5, 3), "robot": ROBOT, "plane": PLANE},
)
HAND = ["super", "shield", "plaster"]


def _rig(room: Room) -> None:
    room.phase, room.round, room.turn = "prepare", 1, 1
    for seat, team in enumerate(TEAMS):
        toys = [Toy(kind, seat, index, team[kind], TOYS[kind].health) for index, kind in enumerate(team)]
        cards = [card for card in (*UNIVERSAL, *(TOYS[kind].cheat for kind in team)) if card not in HAND]
        room.sides[seat] = Side(toys, cards, [*HAND])


def _hitting(toy: int, kind: str, start: Tile, target: Tile, command: turns.Command) -> bool:
    """Whether a command attacks `target` with one of the player's toys."""
    if not isinstance(command, Lock) or command.toy != toy or command.aim is None:
        return False
    return hits(TOYS[kind].attack, command.to or start, command.aim, target)


def lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    table, place = coach.scene, coach.scene.rug.place
    button, card = (box.centre / layout.UNITS_A_METRE for box in (layout.BUTTON, layout.HANDS[0][2]))

    def room() -> Room:
        state: Room = coach.referee.state
        return state

    def bite(command: turns.Command) -> bool:
        return _hitting(2, "dinosaur", DINOSAUR, ROBOT, command)

    def shot(command: turns.Command) -> bool:
        return _hitting(0, "soldier", SOLDIER, PLANE, command)

    _rig(room())
    yield tw.Lesson(
        "Each turn you both secretly move and aim **one toy**, and the plans play out together. "
        "**Five knockouts** win."
    )
    yield tw.Lesson(
        "Choose your dinosaur with {confirm}. The page on the left shows how it moves and bites.",
        lambda: table.intent.toy == 2 or room().sides[0].locked,
        place(DINOSAUR),
        allow=bite,
    )
    yield tw.Lesson(
        "Send it to the tile in front of the robot with {confirm}. {back} takes a step back.",
        lambda: (table.intent.toy, table.intent.to) == (2, POUNCE) or room().sides[0].locked,
        place(POUNCE),
        allow=bite,
    )
    yield tw.Lesson(
        "Turn the bite onto the robot, and set the aim with {confirm}. Attacks hurt your own toys too.",
        lambda: bite(table.intent.command(False)) or room().sides[0].locked,
        place(ROBOT),
        allow=bite,
    )
    yield tw.Lesson(
        "**Lock in** with {lock_in} or the button. In a match you have 30 seconds.",
        lambda: room().sides[0].locked,
        button,
        allow=bite,
    )
    coach.play(1, Lock(3, ROBOT, 270, sealed=True))
    yield tw.Lesson(
        "Slow motion! The robot will beam your dinosaur. "
        "**Hold** {cheat_2}, point at the dinosaur and **let go** to shield it.",
        lambda: not room().sides[0].hand[1],
        place(POUNCE),
        allow=lambda command: command == Cheat(1, POUNCE),
    )
    yield tw.Lesson(
        "Now let the attacks land with {lock_in}.",
        lambda: room().turn == 2,
        button,
        allow=lambda command: command == Pass(),
    )
    yield tw.Lesson(
        "You can cheat while you plan, too. Hold {cheat_1} and let go on your soldier. "
        "To cancel, press {back} or let go off the rug.",
        lambda: not room().sides[0].hand[0],
        place(SOLDIER),
        allow=lambda command: command == Cheat(0, SOLDIER),
    )
    coach.play(1, Lock(0, (6, 2), None, sealed=True))
    yield tw.Lesson(
        "Your dinosaur is **tapped** for this round. Shoot the biplane with the soldier, and lock in.",
        lambda: room().phase == "window" or room().turn == 3,
        place(PLANE),
        allow=shot,
    )
    if room().phase == "window":
        coach.play(0, Pass())
    yield tw.Lesson(
        "A knockout! That toy misses the next round, then returns. Each round brings three new cheats, "
        "so use them. Now go and play!",
        point_at=card,
        place="bottom",
    )
