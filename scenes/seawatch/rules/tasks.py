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
    nobody_ill: bool = False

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

    def failure(self, season: Season) -> str:
        """Why it has ended early, or ""."""
        assert isinstance(season, Patrol)
        if any(ship.lost for ship in season.ships):
            return "Not everyone came ashore."
        if season.unreached:
            return "Contact with a boat was lost."
        return "People fell ill aboard." * (self.nobody_ill and any(ship.ill for ship in season.ships))

    def done(self, season: Season) -> bool:
        assert isinstance(season, Patrol)
        return not (self.failure(season) or season.calls or any(ship.people for ship in season.ships))


def _in_port(character: str, port: int) -> Ship:
    return Ship(character, port, port, last_port=port)


def _at_sea(character: str, at: int, hold: Goods, people: int = 0, ill: bool = False) -> Ship:
    return Ship(character, 0, at, *hold, people, ill, docked=False)


CENTRAL_PORTS_SHUT = {MALTA: 10, LAMPEDUSA: 10}
TASKS = {
    "first-call": Task(9, (_in_port("doctor", ALICANTE),), (Call(55, 1, 8),)),
    "drift": Task(14, (_at_sea("seawolfe", 49, (10, 12, 2)),), (Call(127, 2, 9),)),
    "storm": Task(12, (_at_sea("doctor", 95, (12, 10, 2)),), (Call(102, 2, 9),), storms=(92,)),
    "log": Task(6, (_at_sea("doctor", 40, (5, 9, 0), 3),), reluctant={MARSEILLE: 0}),
    "stores": Task(14, (_in_port("doctor", MALTA),), (Call(48, 4, 10),), nobody_ill=True),
    "stand-off": Task(
        9, (_at_sea("doctor", 117, (4, 12, 1)),), (Call(115, 2, 4),), reluctant=CENTRAL_PORTS_SHUT
    ),
    "last-fuel": Task(12, (_at_sea("doctor", 93, (2, 3, 1)),), (Call(107, 2, 8),)),
    "alongside": Task(
        8, (_at_sea("seawolfe", 21, (8, 0, 0), 3, ill=True), _at_sea("humanitarian", 64, (4, 20, 0)))
    ),
    "two-calls": Task(12, (_at_sea("doctor", 103, (9, 16, 2)),), (Call(102, 2, 9), Call(129, 1, 2))),
    "central-route": Task(
        20,
        (_at_sea("humanitarian", 60, (12, 12, 8)),),
        (Call(76, 2, 4), Call(113, 3, 8), Call(64, 2, 14)),
        storms=(105,),
        reluctant=CENTRAL_PORTS_SHUT,
    ),
}
