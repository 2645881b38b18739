"""The ladder: puzzles against dozing toys, then skirmishes, then whole matches."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

import tidewright as tw
from tidewright.scenes.playtime.rules.catalog import HAND, TOYS
from tidewright.scenes.playtime.rules.grid import Tile
from tidewright.scenes.playtime.rules.state import Room, Side, Toy

Team = Mapping[str, Tile]
POINTS = "A point for each health that Luna loses, less one for each of yours."


@dataclass(frozen=True)
class Trial:
    """With `teams` it is one round on a set rug. Without, it is a whole match, scored by the margin."""

    name: str
    title: str
    text: str
    medals: tuple[int, int, int]
    _: KW_ONLY
    teams: tuple[Team, Team] | None = None
    hands: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    blocks: tuple[Tile, ...] = ()
    rival: Literal["", "easy", "normal", "hard"] = ""
    """Luna's level. With none, her toys are all tapped."""
    seed: int = 1
    options: Mapping[str, str] = field(default_factory=dict)

    def room(self) -> Room:
        assert self.teams is not None
        sides = []
        for seat, (team, hand) in enumerate(zip(self.teams, self.hands, strict=True)):
            dozing = bool(seat) and not self.rival
            toys = [Toy(kind, seat, n, team[kind], TOYS[kind].health, dozing) for n, kind in enumerate(team)]
            sides.append(Side(toys, [], [*hand, *[""] * HAND][:HAND], locked=dozing))
        return Room(sides, 0, "prepare", 1, 1, [*self.blocks])

    def score(self, room: Room) -> int | None:
        if self.teams is None:
            return room.sides[0].knockouts - room.sides[1].knockouts if room.winner == 0 else None
        own, others = (
            sum(TOYS[toy.kind].health - max(toy.health, 0) for toy in side.toys) for side in room.sides
        )
        return others - own

    @property
    def challenge(self) -> tw.Challenge:
        text, unit = (f"{self.text} {POINTS}", "points") if self.teams else (self.text, "ahead")
        players, options = f"human,bot:{self.rival or 'easy'}", {"clock": "off", **self.options}
        about = self.name, self.title, text, self.score, self.medals
        return tw.Challenge(*about, unit=unit, players=players, seed=self.seed, options=options)


LADDER = (
    Trial(
        "nap",
        "Nap time",
        "Luna's toys are dozing. Each of yours has **one turn**: move it into range, and aim.",
        (4, 9, 11),
        teams=(
            {"dinosaur": (1, 1), "soldier": (3, 0), "teddy": (5, 2)},
            {"robot": (2, 4), "teddy": (5, 4), "car": (0, 6)},
        ),
    ),
    Trial(
        "two-birds",
        "Two birds",
        "An attack hurts **every toy** that it touches. Find the tiles from which they line up.",
        (8, 14, 20),
        teams=(
            {"soldier": (0, 1), "robot": (3, 1), "duck": (6, 1)},
            {"teddy": (2, 4), "car": (3, 4), "top": (4, 4), "robot": (3, 5), "dinosaur": (5, 5)},
        ),
    ),
    Trial(
        "friends",
        "Mind your friends",
        "Wide attacks hurt **your own toys** too. Move them in the right order, and use the gap in the spin.",
        (14, 20, 23),
        teams=(
            {"top": (3, 3), "teddy": (2, 3), "car": (3, 2)},
            {"teddy": (3, 4), "robot": (4, 3), "dinosaur": (1, 4), "car": (4, 1), "top": (2, 5)},
        ),
    ),
    Trial(
        "wall",
        "Over the wall",
        "Blocks bar the way, but **jumpers** clear them, and so does any attack.",
        (7, 12, 17),
        teams=(
            {"horse": (1, 2), "jack": (4, 2), "plane": (6, 1), "soldier": (3, 0)},
            {"teddy": (1, 6), "robot": (2, 6), "car": (5, 6), "top": (6, 5), "dinosaur": (4, 5)},
        ),
        blocks=tuple((x, 3) for x in range(7)),
    ),
    Trial(
        "sleeve",
        "Up your sleeve",
        "**Hold** {cheat_1}, {cheat_2} or {cheat_3}, point and let go to cheat. Extra damage counts on "
        "every toy that is hit, and a woken toy goes again.",
        (18, 21, 25),
        teams=(
            {"robot": (1, 2), "teddy": (4, 2)},
            {"teddy": (3, 4), "car": (4, 4), "top": (5, 4), "robot": (1, 5), "dinosaur": (2, 4)},
        ),
        hands=(("super", "giddy", "peas"), ()),
    ),
    Trial(
        "bath",
        "Bath time",
        "Luna's toys are hard to reach. Pour the **puddle** behind them, and it brings them to you.",
        (13, 15, 18),
        teams=(
            {"teddy": (3, 1), "top": (1, 1), "dinosaur": (4, 0)},
            {"teddy": (3, 4), "car": (4, 4), "top": (2, 4), "robot": (2, 5), "dinosaur": (4, 5)},
        ),
        hands=(("bath",), ()),
    ),
    Trial(
        "guess",
        "Second guess",
        "Luna is awake, and nobody has a cheat. A **tapped** toy cannot dodge, so hit those, and end your "
        "moves out of reach.",
        (1, 4, 9),
        seed=6,
        teams=(
            {"dinosaur": (2, 1), "robot": (4, 1), "horse": (5, 2), "car": (0, 2)},
            {"soldier": (1, 4), "teddy": (3, 4), "duck": (5, 5)},
        ),
        rival="normal",
    ),
    Trial(
        "slow-motion",
        "Slow motion",
        "Keep your cheats for the **slow motion**, when both aims are on show. Then dodge, or bump a toy "
        "into the line of fire.",
        (1, 5, 10),
        teams=(
            {"robot": (2, 2), "teddy": (3, 2), "car": (4, 2)},
            {"dinosaur": (2, 4), "jack": (3, 5), "top": (4, 4), "horse": (5, 5)},
        ),
        hands=(("scoot", "oops", "shield"), ()),
        rival="hard",
    ),
    Trial(
        "quarrel",
        "A quarrel",
        "Pick your own team, and win a match to **three knockouts** by as many as you can.",
        (1, 2, 3),
        rival="easy",
        options={"knockouts": "3"},
    ),
    Trial(
        "bedtime",
        "Bedtime",
        "Beat Luna at her best, to **three knockouts** and against the **timer**, by as many as you can.",
        (1, 2, 3),
        rival="hard",
        seed=5,
        options={"knockouts": "3", "clock": "30"},
    ),
)
TRIALS = {trial.name: trial for trial in LADDER}
