"""What an impact does to the sea. From there on, the solver alone moves the waves."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning

if TYPE_CHECKING:
    from tidewright.scenes.duel.duel import Duel

WAVE_TICKS = 4 * tw.TICK_RATE
"""For about how long a wave can flood a ship."""
BREAKS_WITHIN, SWELL_FROM = 9.0, 13.0
"""Metres from a splash."""
THROWN_DEPTH = 3.0
"""An impact moves no more than this many metres of water, so in a deep it moves them all less."""


@tw.saved()
class Splash(NamedTuple):
    team: int
    x: float
    tick: int


def make_wave(duel: Duel, team: int, x: float, impact: tuning.Impact) -> None:
    """Dig a crater and throw its water both ways alike. A crater alone would first suck nearby ships in."""
    sea, tick = duel.sea, duel.get_tree().tick
    duel.splashes = [old for old in duel.splashes if tick - old.tick < WAVE_TICKS] + [Splash(team, x, tick)]
    cells = round(2 * impact.radius / sea.cell_size)
    share = np.arange(-cells, cells + 1) / cells
    places, outwards = x + share * (2 * impact.radius), 4 * share * (1 - np.abs(share)) * sea.cell_size
    for floe in duel.floes:
        outwards[places > floe.left if x < floe.middle.x else places < floe.right] = 0.0
    zeros = np.zeros_like(places)
    points = np.stack((places - sea.global_position.x, zeros), axis=1)
    depth = min(
        duel.level - sea.global_position.y - float(sea.solver.sample(points).bed[cells]), THROWN_DEPTH
    )
    sea.splash((x, tuning.SEA_LEVEL), impact.radius, impact.depth)
    sea.solver.push(points, np.stack((outwards * (impact.speed * depth), zeros), axis=1))


def breaker_at(duel: Duel, team: int, x: float) -> tuple[float, int]:
    """How hard a crest breaks on a ship at `x`, from 0 to 1, and whose it is.

    It comes from the nearest recent splash ahead. Far from that it is only a swell.
    """
    tick, way = duel.get_tree().tick, tuning.heading(team)
    ahead = [
        (way * (splash.x - x), splash.team)
        for splash in duel.splashes
        if tick - splash.tick < WAVE_TICKS and way * (splash.x - x) > 0
    ]
    distance, maker = min(ahead, default=(SWELL_FROM, team))
    return tw.clamp((SWELL_FROM - distance) / (SWELL_FROM - BREAKS_WITHIN)), maker
