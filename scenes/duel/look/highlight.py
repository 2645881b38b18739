"""The best moment of a match. It is filmed from what the screen shows, so the simulation never knows."""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.fireballs import Fireball
from tidewright.scenes.duel.look import flashes
from tidewright.scenes.duel.look.afloat import SHIP_ART, Hulk, draw_hulks
from tidewright.scenes.duel.look.climate import CLIMATES, shine
from tidewright.scenes.duel.look.effects import STRIKE_SECONDS
from tidewright.scenes.duel.look.power import draw_pearl
from tidewright.scenes.duel.look.scenery import HEIGHT, LEFT, TEXELS_A_METRE
from tidewright.scenes.duel.pearls import Pearl
from tidewright.scenes.duel.ships import Ship, Wreck

AREA = tw.Rect2(6, 4, 36, 21)
"""Of the world."""
EVERY, TOGETHER, BEFORE, AFTER = 2, 120, 180, 90
"""Ticks: between frames, within which sinkings are one moment, and that are filmed before and after it."""
FEWEST_FRAMES = 20


class Frame(NamedTuple):
    tick: int
    season: int
    surface: list[float]
    ships: list[tuple[int, tw.Vector2, float]]
    hulks: list[Hulk]
    shots: list[tw.Vector2]
    pearls: list[tw.Vector2]
    floes: list[tuple[float, float]]


class Flash(NamedTuple):
    tick: int
    seconds: float
    draw: Callable[[tw.Canvas, tw.Vector2, int, float], None]
    place: tw.Vector2
    team: int


class Clip(NamedTuple):
    team: int
    sunk: int
    bout: int
    frames: list[Frame]
    flashes: list[Flash]


class Highlight(tw.Node2D):
    """Keeps the clip in which one side sank the most ships, and draws it in the world's own metres."""

    cosmetic = True
    best: Clip | None = None
    playing_for: float | None = None
    """Seconds. It is not drawn while this is None."""

    def _ready(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=(BEFORE + TOGETHER + AFTER) // EVERY + 1)
        self._flashes: deque[Flash] = deque(maxlen=40)
        self._sinkings: deque[tuple[int, int]] = deque(maxlen=40)
        """The tick of each that is still to be judged, and the team that gained by it."""

    def on_ship_sank(self, place: tw.Vector2, team: int) -> None:
        self._sinkings.append((self.get_tree().tick, 1 - team))
        self._flash(0.5, flashes.explosion, place + (0, 0.6), team)

    def on_backfired(self, place: tw.Vector2, team: int) -> None:
        if self._sinkings:
            self._sinkings.pop()

    def on_splashed(self, place: tw.Vector2, team: int) -> None:
        self._flash(0.75, flashes.splash, place, team)

    def on_struck(self, place: tw.Vector2, team: int, season: int) -> None:
        self._flash(STRIKE_SECONDS[season], flashes.STRIKES[season], place, team)

    def _flash(self, seconds: float, draw: Callable[..., None], place: tw.Vector2, team: int) -> None:
        self._flashes.append(Flash(self.get_tree().tick, seconds, draw, place, team))

    def film(self, duel: Duel) -> None:
        tick = self.get_tree().tick
        if self._frames and tick < self._frames[-1].tick:  # a replay has gone back
            self._ready()
            self.best = self.best if self.best and self.best.frames[-1].tick <= tick else None
        if not self._frames or tick >= self._frames[-1].tick + EVERY:
            self._frames.append(_frame_of(duel, tick))
        while self._sinkings and tick >= self._sinkings[0][0] + TOGETHER + AFTER // 2:
            self._judge(duel)

    def _judge(self, duel: Duel) -> None:
        """The moment that begins with the oldest sinking. Of equals, the latest is kept."""
        first, team = self._sinkings[0]
        ticks = [tick for tick, gainer in self._sinkings if gainer == team and tick <= first + TOGETHER]
        self._sinkings.popleft()
        frames = [frame for frame in self._frames if first - BEFORE <= frame.tick <= ticks[-1] + AFTER]
        if len(frames) >= FEWEST_FRAMES and (self.best is None or len(ticks) >= self.best.sunk):
            self.best = Clip(team, len(ticks), duel.bout, frames, list(self._flashes))

    def _draw(self, canvas: tw.Canvas) -> None:
        if self.best is None or self.playing_for is None:
            return
        ticks = [frame.tick for frame in self.best.frames]
        tick = ticks[0] + self.playing_for * tw.TICK_RATE % (ticks[-1] - ticks[0] + AFTER // 3)
        _draw_frame(canvas, self.best.frames[bisect_right(ticks, tick) - 1])
        for flash in self.best.flashes:
            if 0 <= (life := (min(tick, ticks[-1]) - flash.tick) / tw.TICK_RATE / flash.seconds) < 1:
                flash.draw(canvas, flash.place, flash.team, life)


def _frame_of(duel: Duel, tick: int) -> Frame:
    world, sea = duel.get_tree().world, duel.sea
    first, last = (round(x / sea.cell_size) for x in (AREA.position.x, AREA.end.x))
    return Frame(
        tick,
        duel.seasons.at(tuning.WIDTH / 2),
        (sea.solver.surface[0, first : last + 1 : 2] + sea.global_position.y).tolist(),
        [(ship.team, at.position, at.rotation) for _, ship, at in world.query(Ship, tw.Transform)],
        [Hulk(int(at.scale.x < 0), at.position, one.age) for _, one, at in world.query(Wreck, tw.Transform)],
        [at.position for _, _, at in world.query(Fireball, tw.Transform)],
        [at.position for _, _, at in world.query(Pearl, tw.Transform)],
        [(floe.left, floe.right) for floe in duel.floes],
    )


def _draw_frame(canvas: tw.Canvas, frame: Frame) -> None:
    climate, (left, bottom), inner = CLIMATES[frame.season], AREA.position, AREA.grow(-1.3)
    corner = left - LEFT, HEIGHT + LEFT - AREA.end.y
    x, y, width, height = (round(metres * TEXELS_A_METRE) for metres in (*corner, *AREA.size))
    backdrop = f"duel/backdrop_{tuning.SEASONS[frame.season]}.png"
    canvas.draw_texture(backdrop, AREA.get_center(), AREA.size, region=(x, y, width, height))
    for team, place, turn in frame.ships:
        if inner.has_point(place):
            picture, size = f"duel/ship_{tuning.TEAM_ART[team]}.png", SHIP_ART * (tuning.heading(team), 1)
            canvas.draw_texture(picture, place, size, rotation=turn)
    draw_hulks(canvas, [hulk for hulk in frame.hulks if inner.has_point(hulk.place)])
    step = AREA.size.x / (len(frame.surface) - 1)
    crest = [(left + index * step, y) for index, y in enumerate(frame.surface)]
    water = climate.shallows.lerp(climate.depths, 0.45).with_alpha(0.85)
    for start, end in pairwise(crest):
        frozen = any(west < start[0] < east for west, east in frame.floes)
        canvas.draw_polygon(
            [(start[0], bottom), (end[0], bottom), end, start], "#d8f4ffee" if frozen else water
        )
    canvas.draw_polyline(crest, "#f5fcf7", 0.16)
    for place in filter(inner.has_point, frame.pearls):
        draw_pearl(canvas, place + (0, 0.3), 0.5)
    for place in filter(AREA.grow(-0.7).has_point, frame.shots):
        shine(canvas, place, (3.5, 3.5), flashes.FIRE, 0.8)
        canvas.draw_texture("fx/fireball.png", place, (1.4, 1.4))
