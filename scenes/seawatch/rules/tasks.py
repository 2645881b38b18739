"""The positions of the challenges. In each, everyone must be brought ashore in time, and nobody lost."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tidewright import turns
from tidewright.scenes.seawatch.rules import board, current, weather
from tidewright.scenes.seawatch.rules.state import Answer, Call, Goods, Patrol, Season, Ship, Storm

MARSEILLE, THESSALONIKI, ALICANTE, MALTA, CRETE, LAMPEDUSA = board.PORTS


@dataclass(frozen=True)
class Task:
    last_round: int
    ships: tuple[Ship, ...]
    calls: tuple[Call, ...] = ()
    storms: tuple[int, ...] = ()
    """The hexes over which they stand. The weather holds throughout."""
    reluctant: Mapping[int, int] = field(default_factory=dict)
    """The chance of each port that is not sure to agree. The log shows its earlier refusals."""

    def lay_out(self) -> Patrol:
        patrol = Patrol(turns.copy_state(list(self.ships)), round=1, calls=turns.copy_state(list(self.calls)))
        patrol.phase = "restock" if patrol.ships[0].docked else "sail"
        patrol.attitudes = {port: self.reluctant.get(port, 100) for port in board.PORTS}
        patrol.answers = [
            Answer(0, port, -1, 1, False, "refused") for port in self.reluctant for _ in range(4)
        ]
        for x, y in map(board.BERTHS.__getitem__, self.storms):
            patrol.storms.append(Storm(round(100 * x), round(100 * y), 0, 0, self.last_round))
        if self.storms:
            weather.beat(patrol)
        patrol.drift = current.drifts()
        return patrol


def failed(season: Season) -> bool:
    assert isinstance(season, Patrol)
    return bool(season.unreached) or any(ship.lost for ship in season.ships)


def done(season: Season) -> bool:
    assert isinstance(season, Patrol)
    return not (failed(season) or season.calls or any(ship.people for ship in season.ships))


def _in_port(character: str, port: int) -> Ship:
    return Ship(character, port, port, last_port=port)


def _at_sea(character: str, at: int, hold: Goods, people: int = 0, ill: bool = False) -> Ship:
    return Ship(character, 0, at, *hold, people, ill, docked=False)


TASKS = {
    "first-call": Task(9, (_in_port("doctor", CRETE),), (Call(51, 1, 8),)),
    "drift": Task(12, (_at_sea("seawolfe", 57, (8, 8, 2)),), (Call(18, 2, 8),)),
    "stores": Task(16, (_in_port("humanitarian", MARSEILLE),), (Call(44, 4, 9),)),
    "storm": Task(9, (_at_sea("doctor", 106, (8, 14, 0), 2),), storms=(92,), reluctant={CRETE: 0}),
    "log": Task(8, (_at_sea("doctor", 116, (4, 9, 0), 3),), reluctant={MALTA: 0}),
    "last-fuel": Task(12, (_at_sea("doctor", 92, (2, 6, 1)),), (Call(96, 2, 8),)),
    "stand-off": Task(12, (_at_sea("doctor", 93, (7, 12, 0), 2),), reluctant={MALTA: 10, LAMPEDUSA: 10}),
    "alongside": Task(
        10,
        (_at_sea("seawolfe", 43, (8, 3, 4), 3), _at_sea("humanitarian", 58, (1, 24, 0))),
    ),
    "two-calls": Task(14, (_at_sea("doctor", 101, (9, 14, 2)),), (Call(114, 2, 9), Call(128, 1, 3))),
    "central-route": Task(
        20,
        (_at_sea("humanitarian", 77, (12, 12, 8)),),
        (Call(76, 2, 5), Call(125, 3, 8), Call(64, 2, 12)),
        storms=(116,),
        reluctant={MALTA: 10, LAMPEDUSA: 10},
    ),
}
