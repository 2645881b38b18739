"""The one node that joins the stage to the real-time simulation."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from typing import Any

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.effects import LONGEST_FRAME
from tidewright.scenes.icewave.look.herald import Herald
from tidewright.scenes.icewave.look.hud import Call, Hud
from tidewright.scenes.icewave.look.records import Records
from tidewright.scenes.icewave.look.skeleton import Stance
from tidewright.scenes.icewave.look.stage import Stage
from tidewright.scenes.icewave.look.style import smooth
from tidewright.scenes.icewave.planing import WEIGHT
from tidewright.scenes.icewave.ride import Solo, Versus
from tidewright.scenes.icewave.surfer import Phase

SIGNALS = ("dropped_in", "jumped", "landed", "tricked", "fell", "bumped", "scraped", "surged", "bout_ended")


class Feeder(tw.Node2D):
    """The root of look.toml. A tick only notes what happened; all the work waits for a frame."""

    cosmetic = True

    def _ready(self) -> None:
        ride = self.get_parent()
        assert isinstance(ride, Solo | Versus)
        self.ride, self.stage = ride, self.get_node("Stage", Stage)
        self.hud = self.get_node("Screen/Hud", Hud)
        self.herald = self.get_node("Screen/Herald", Herald)
        self.hud.ride = self.herald.ride = self.ride
        self.add_to_group("forces")
        self.records: Records | None = None
        self._news: deque[tuple[str, tuple[Any, ...]]] = deque(maxlen=64)
        self._started, self._tick, self._count, self._finished = False, 0, 0, False
        for name in SIGNALS:
            getattr(self.ride.events, name).connect(getattr(self, f"_on_{name}"))

    def get_forces(self) -> Iterator[tuple[str, tw.Vector2, lens.Point]]:
        """For the forces overlay, each from the point of the board at which it acts."""
        for one in (one for one in self.ride.surfers if one.phase is not Phase.FALLEN):
            for name, point, newtons in (
                ("Weight", one.weight, (0.0, -WEIGHT)),
                ("Planing lift", one.pressure, (0.0, one.lift * WEIGHT)),
                ("Horizontal", tw.Vector2(), one.force),
            ):
                x, y = one.position + point.rotated(one.heading)
                yield name, lens.to_world(lens.on_screen(x, y, one.height)), newtons

    def _on_dropped_in(self, seat: int) -> None:
        self._note("dropped_in", seat)

    def _on_jumped(self, seat: int) -> None:
        self._note("jumped", seat)

    def _on_landed(self, seat: int, seconds: float, half_turns: int) -> None:
        self._note("landed", seat, seconds)

    def _on_tricked(self, seat: int, trick: str, points: int) -> None:
        self._note("tricked", seat, points)
        place, recent = self.ride.surfers[seat].position, self.ride.scores[seat].recent
        self.hud.calls[self.get_tree().tick] = Call(trick, points, place, recent.count(trick) > 1)

    def _on_fell(self, seat: int, cause: str) -> None:
        self._note("fell", seat)

    def _on_bumped(self, position: tw.Vector2, speed: float) -> None:
        self._note("bumped", position, speed)

    def _on_scraped(self, seat: int, speed: float) -> None:
        self._note("scraped", seat, speed)

    def _on_surged(self, x: float, height: float) -> None:
        self._note("surged", height)

    def _on_bout_ended(self, winner: int) -> None:
        self._note("bout_ended", winner)

    def _note(self, name: str, *details: Any) -> None:
        self._news.append((name, details))

    def _process(self, delta: float) -> None:
        ride, tree = self.ride, self.get_tree()
        if not self._started:
            self._start()
        ticks, self._tick = tree.tick - self._tick, tree.tick
        playing, stances = 0 <= ticks <= LONGEST_FRAME, self._stances()
        while self._news:
            name, details = self._news.popleft()
            if playing:
                self._react(name, details, stances)
        self.stage.show(stances, 1.0 if tree.finished else max(score.excitement for score in ride.scores))
        if self.records is not None:
            self.stage.ghost.stance = self.records.follow(ride.clock, stances[0])
            if tree.finished:
                self.records.finish(ride.scores[0].points)
                self.stage.ghost.stance = None
        count = math.ceil(ride.time_left if ride.time_left < 5 else ride.countdown * 1.5 * (not ride.clock))
        if playing and count and count != self._count and not (ride.practice or tree.finished):
            self.stage.effects.play("ui_move")
        if playing and tree.finished and not self._finished:
            people = [one.seat for one in ride.surfers if tw.Input.get_prompt("jump", one.seat)]
            self.stage.effects.play("defeat" if people and tree.winner not in people else "victory")
            self.stage.effects.cheer()
        self._count, self._finished = count, tree.finished

    def _start(self) -> None:
        self._started = True
        self.stage.use_river(self.ride.get_node("River", river.River))
        if isinstance(self.ride, Solo) and not self.ride.practice:
            self.records = self.hud.records = Records(self.get_tree().options["assist"])

    def _stances(self) -> list[Stance]:
        """Whoever stands while the match is over, or while a rival swims, celebrates."""
        surfers = self.ride.surfers
        won = self.get_tree().finished or any(one.phase is Phase.FALLEN for one in surfers)
        return [
            Stance.of(one, smooth(one.phase_time * 4) * (won and one.phase is Phase.HELD)) for one in surfers
        ]

    def _react(self, name: str, details: tuple[Any, ...], stances: list[Stance]) -> None:
        effects = self.stage.effects
        match name, details:
            case "dropped_in", (0,):
                effects.play("ui_accept")
            case "jumped", (seat,):
                effects.jump(stances[seat])
            case "landed", (seat, seconds):
                effects.land(stances[seat], seconds)
            case "tricked", (seat, points):
                effects.trick(stances[seat], self.ride.scores[seat].combo, points)
            case "fell", _:
                effects.fall()
            case "bumped", (position, speed):
                effects.bump(position, speed, (0, 1))
            case "scraped", (seat, speed):
                effects.bump((stances[seat].x, stances[seat].y), speed / 2, (seat,))
            case "surged", (height,):
                effects.play("icewave/surge", min(-8 + 25 * height, 3))
            case "bout_ended", (winner,) if winner >= 0:
                effects.cheer()
