"""The ladder: set positions in which the Foxes have a few rounds to do one thing."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

import tidewright as tw
from tidewright.scenes.campus.state import NOBODY, Campus

FOXES, OWLS, HARES, MICE = range(4)
GALES = {"lake": "gales"}


@dataclass(frozen=True)
class Trial:
    """It is a race to a `prize` or to victory, scored in rounds, unless it has something to `count`."""

    name: str
    title: str
    text: str
    pieces: Mapping[str, tuple[int, int]]
    """Each owned sector's seat and level. A team that has none is out."""
    rounds: int
    medals: tuple[int, int, int]
    _: KW_ONLY
    prize: str = ""
    count: Callable[[Campus], int | None] | None = None
    unit: str = "rounds"
    rivals: str = ""
    """Their bots' level. With none, they stand still."""
    seed: int = 1
    options: Mapping[str, str] = field(default_factory=dict)

    def lay_out(self, state: Campus) -> None:
        state.owners, state.levels = [NOBODY] * len(state.owners), [0] * len(state.levels)
        for name, piece in self.pieces.items():
            sector = state.chart.index(name)
            state.owners[sector], state.levels[sector] = piece
        state.seat = state.first = FOXES
        state.out = [seat for seat in range(len(state.starts)) if seat not in state.owners]

    def has_prize(self, state: Campus) -> bool:
        return bool(self.prize) and state.owners[state.chart.index(self.prize)] == FOXES

    def score(self, state: Campus) -> int | None:
        if self.count is not None:
            return self.count(state)
        return state.round if self.has_prize(state) or state.winner == FOXES else None

    @property
    def challenge(self) -> tw.Challenge:
        players = ",".join(["human", *[f"bot:{self.rivals or 'easy'}"] * 3])
        options = {"domination": "on" if self.rivals else "off", **self.options}
        about = self.name, self.title, self.text, self.score, self.medals
        return tw.Challenge(*about, unit=self.unit, players=players, seed=self.seed, options=options)


def _sectors(state: Campus) -> int:
    return state.owners.count(FOXES)


def _levels(state: Campus) -> int:
    return sum(state.levels[sector] for sector in state.units(FOXES))


def _sectors_with_both_landmarks(state: Campus) -> int | None:
    return _sectors(state) if len(state.landmarks(FOXES)) >= 2 else None


def _sectors_if_stopped(state: Campus) -> int | None:
    return None if state.ending == "domination" and state.winner != FOXES else _sectors(state)


LADDER = (
    Trial(
        "ground",
        "Freshers' week",
        "Own as many **sectors** as you can in three rounds. A sector stays yours when you leave it.",
        {"Wentworth": (FOXES, 1)},
        3,
        (4, 6, 7),
        count=_sectors,
        unit="sectors",
    ),
    Trial(
        "recruits",
        "Open day",
        "End five rounds with the most **levels**. Each capture gives one, up to five, and a landmark that "
        "you leave **empty** gives a new unit.",
        {"Sports Centre": (FOXES, 1), "Physics": (FOXES, 4)},
        5,
        (10, 14, 16),
        count=_levels,
        unit="levels",
    ),
    Trial(
        "ferry",
        "Take the boat",
        "Reach **Heslington Hall**. Bridges and the boats' dotted lanes join sectors, as borders do.",
        {"Walmgate Stray": (FOXES, 1), "Topiary": (OWLS, 5), "Quiet Place": (OWLS, 5)},
        8,
        (8, 5, 3),
        prize="Heslington Hall",
    ),
    Trial(
        "study",
        "Study first",
        "Take the **Library**. A Fresher has little chance against its guard, so capture ground until you "
        "roll a bigger die. Point at the guard to see your odds.",
        {"Vanbrugh": (FOXES, 1), "Wentworth": (FOXES, 0), "Library": (OWLS, 2)},
        12,
        (12, 7, 3),
        prize="Library",
        seed=2,
    ),
    Trial(
        "beer",
        "Dutch courage",
        "Take **Heslington Hall**. Its guard has +4 Knowledge, but each **Beer** landmark adds 2 to your "
        "attack, and sends recruits.",
        {
            "22 Acres": (FOXES, 3),
            "Environment": (FOXES, 2),
            "Quiet Place": (FOXES, 5),
            "Heslington Hall": (OWLS, 3),
            "Library": (OWLS, 5),
        },
        14,
        (14, 7, 2),
        prize="Heslington Hall",
        seed=6,
    ),
    Trial(
        "high-water",
        "High water",
        "End six rounds with the most **levels**. Every third round a **gale** floods the sectors that are "
        "marked with waves, and sweeps away whoever is there.",
        dict.fromkeys(("Music", "Derwent", "James", "Topiary", "Goose Lawn", "Quiet Place"), (FOXES, 2)),
        6,
        (15, 22, 27),
        count=_levels,
        unit="levels",
        options=GALES,
    ),
    Trial(
        "guard",
        "Hold the fort",
        "Have **two landmarks** after six rounds, and the most sectors. A rival within two moves can walk "
        "into an empty one, so guard it or bar the way.",
        {
            "Library": (FOXES, 0),
            "Heslington Hall": (FOXES, 0),
            "Vanbrugh": (FOXES, 4),
            "Topiary": (FOXES, 4),
            "Wentworth": (HARES, 1),
            "Music": (HARES, 3),
            "Sports Centre": (MICE, 1),
            "Halifax": (MICE, 3),
        },
        6,
        (5, 11, 13),
        count=_sectors_with_both_landmarks,
        unit="sectors",
        rivals="normal",
    ),
    Trial(
        "spoiler",
        "Spoil the party",
        "The Owls hold **three landmarks**, and win when their turn comes. Find the weak one, and keep them "
        "from winning for five rounds. Then your sectors count.",
        {
            "Wentworth": (FOXES, 2),
            "Greg's Place": (FOXES, 5),
            "James": (FOXES, 3),
            "Music": (FOXES, 3),
            "Library": (OWLS, 0),
            "Vanbrugh": (OWLS, 1),
            "Sports Centre": (OWLS, 4),
            "Heslington Hall": (OWLS, 1),
        },
        5,
        (5, 9, 11),
        seed=5,
        count=_sectors_if_stopped,
        unit="sectors",
        rivals="normal",
    ),
    Trial(
        "pond",
        "Village rivals",
        "**Win** on Mill Pond, where a bridge and a boat cut across the ring. A recruit costs you a guard.",
        {
            "The Plough": (FOXES, 3),
            "High Street": (FOXES, 2),
            "Church": (OWLS, 1),
            "Brewery": (HARES, 1),
            "School": (MICE, 1),
        },
        25,
        (25, 15, 8),
        rivals="normal",
        options={"map": "mill_pond"},
    ),
    Trial(
        "finals",
        "Finals",
        "**Win** against hard rivals, in the gales. You have two landmarks, and need a third for a round.",
        {
            "Wentworth": (FOXES, 2),
            "Library": (FOXES, 2),
            "Music": (FOXES, 4),
            "Vanbrugh": (FOXES, 4),
            "Heslington Hall": (OWLS, 3),
            "Derwent": (OWLS, 3),
            "Sports Centre": (MICE, 3),
            "James": (MICE, 3),
        },
        25,
        (25, 15, 9),
        rivals="hard",
        options=GALES,
    ),
)
TRIALS = {trial.name: trial for trial in LADDER}
