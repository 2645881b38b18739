"""The four specials. Each is cast on a place, does not scatter, and strikes after a short warning."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.duel import ice, tuning
from tidewright.scenes.duel.ships import Ship, ships_between, sink_ship
from tidewright.scenes.duel.waves import make_wave

if TYPE_CHECKING:
    from tidewright.scenes.duel.duel import Duel

WIND_UP = 0.8
"""Seconds from the cast to the strike."""
NAMES = ("Blast", "Lightning", "Ice", "Stars")
CELL = (tuning.WIDTH - 2 * tuning.SHORE) / 20
"""One cell of the board, in metres."""


@tw.saved()
@dataclass
class Spell:
    team: int
    season: int
    x: float
    age: float = 0.0

    @property
    def place(self) -> tw.Vector2:
        return tw.Vector2(self.x, tuning.SEA_LEVEL)


def reach(season: int) -> float:
    """How far a special acts on each side of the aim. It takes every ship whose hull is partly inside."""
    return CELL * (1.0 if season == tuning.SUMMER else 1.5)


def cast(duel: Duel, team: int, x: float) -> None:
    spell = Spell(team, duel.seasons.of_castle(team), x)
    duel.spells.append(spell)
    tw.mark_event(f"{tuning.TEAM_NAMES[team]} casts {NAMES[spell.season].lower()}")
    duel.events.cast.emit(spell.place, team, spell.season)


def wind_up(duel: Duel, delta: float) -> None:
    for spell in list(duel.spells):
        spell.age += delta
        if spell.age >= WIND_UP:
            duel.spells.remove(spell)
            _strike(duel, spell)


def _strike(duel: Duel, spell: Spell) -> None:
    tree, season = duel.get_tree(), spell.season
    left, right = spell.x - reach(season), spell.x + reach(season)
    duel.events.struck.emit(spell.place, spell.team, season)
    if season == tuning.WINTER:
        ice.freeze(duel, left, right)
    elif season == tuning.SUMMER:
        make_wave(duel, spell.team, spell.x, tuning.BLAST)
    for entity in ships_between(tree.world, left, right):
        ship = tree.world.get(entity, Ship)
        friendly = ship.team == spell.team
        if season == tuning.SPRING:
            if friendly and not ship.star:
                ship.star = True
                duel.events.starred.emit(tree.world.get(entity, tw.Transform).position, ship.team)
        elif not (friendly and season == tuning.FALL):
            sink_ship(tree, entity, spell.team, "smitten")
