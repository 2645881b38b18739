"""The one node that joins the riverside to the real-time simulation."""

from __future__ import annotations

import math
from collections.abc import Iterator

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.announcer import Announcer
from tidewright.scenes.icewave.look.hud import Hud
from tidewright.scenes.icewave.look.records import Records
from tidewright.scenes.icewave.look.riverside import Riverside
from tidewright.scenes.icewave.look.skeleton import Stance
from tidewright.scenes.icewave.look.style import play_varied
from tidewright.scenes.icewave.planing import WEIGHT
from tidewright.scenes.icewave.ride import Solo, Versus
from tidewright.scenes.icewave.surfer import Phase

SIGNALS = (
    "dropped_in",
    "jumped",
    "landed",
    "tricked",
    "cashed",
    "fell",
    "bumped",
    "scraped",
    "surged",
    "bout_ended",
)


class MatchView(tw.SimulationView):
    """The root of look.toml. A tick only notes what happened; all the work waits for a frame."""

    def _ready(self) -> None:
        ride = self.get_parent()
        assert isinstance(ride, Solo | Versus)
        self.ride, self.riverside = ride, self.get_node("Riverside", Riverside)
        self.effects, self.hud = self.riverside.effects, self.get_node("Screen/Hud", Hud)
        self.announcer = self.get_node("Screen/Announcer", Announcer)
        self.hud.ride = self.announcer.ride = self.ride
        self.add_to_group("forces")
        self.records: Records | None = None
        self._started, self._count, self._finished = False, 0, False
        self.relay(ride.events, SIGNALS, self, queued=True)
        self.relay(ride.events, ("tricked", "cashed"), self.hud)

    def get_forces(self) -> Iterator[tuple[str, tw.Vector2, tw.Point]]:
        """For the forces overlay, each from the point of the board at which it acts."""
        for one in (one for one in self.ride.surfers if one.phase is not Phase.FALLEN):
            for name, point, newtons in (
                ("Weight", one.weight, (0.0, -WEIGHT)),
                ("Planing lift", one.pressure, (0.0, one.lift * WEIGHT)),
                ("Horizontal", tw.Vector2(), one.force * (1, lens.FACING.away)),
            ):
                x, y = one.position + point.rotated(one.heading)
                yield name, lens.to_world(lens.FACING.on_screen(x, y, one.height)), newtons

    def get_outlines(self) -> Iterator[list[tw.Vector2]]:
        """For the forces overlay: each board."""
        figures = self.riverside.riders.figures()
        return ([lens.to_world(point) for point in one.outline] for one in figures if not one.stance.fallen)

    def on_dropped_in(self, seat: int) -> None:
        if seat == 0:
            tw.play_sound("ui_accept")

    def on_jumped(self, seat: int) -> None:
        self.effects.jump(self.stances[seat])

    def on_landed(self, seat: int, seconds: float, half_turns: int) -> None:
        self.effects.land(self.stances[seat], seconds)

    def on_tricked(self, seat: int, trick: str, points: int) -> None:
        self.effects.trick(self.stances[seat], self.ride.scores[seat].combo, points)

    def on_cashed(self, seat: int, points: int) -> None:
        if isinstance(self.ride, Solo):
            play_varied("ui_accept")
            self.effects.cheer(min(points / 2000, 1.0))

    def on_fell(self, seat: int, cause: str) -> None:
        play_varied("icewave/groan")  # the splash follows by itself, when the rider hits the water

    def on_bumped(self, position: tw.Vector2, speed: float) -> None:
        self.effects.bump(position, speed, (0, 1))

    def on_scraped(self, seat: int, speed: float) -> None:
        self.effects.bump((self.stances[seat].x, self.stances[seat].y), speed / 2, (seat,))

    def on_surged(self, x: float, height: float) -> None:
        play_varied("icewave/surge", min(-8 + 25 * height, 3))

    def on_bout_ended(self, winner: int) -> None:
        if winner >= 0:
            self.effects.cheer()

    def _process(self, delta: float) -> None:
        ride, tree = self.ride, self.get_tree()
        if not self._started:
            self._start()
        self.stances = stances = self._stances()
        self.catch_up()
        playing = not self.jumped
        self.riverside.show_river(ride.peak.x, ride.floes)
        self.riverside.pose(stances, 1.0 if tree.finished else max(score.excitement for score in ride.scores))
        if self.records is not None:
            self.riverside.ghost.stance = self.records.follow(ride.clock, stances[0])
            if tree.finished:
                self.records.finish(ride.scores[0].points)
                self.riverside.ghost.stance = None
        count = math.ceil(ride.time_left if ride.time_left < 5 else ride.countdown * 1.5 * (not ride.clock))
        if playing and count and count != self._count and not (ride.practice or tree.finished):
            tw.play_sound("ui_move")
        if playing and tree.finished and not self._finished:
            people = [one.seat for one in ride.surfers if tw.Input.get_prompt("jump", one.seat)]
            cut_short = isinstance(ride, Solo) and ride.time_left > 0.1
            tw.play_sound("defeat" if people and (cut_short or tree.winner not in people) else "victory")
            self.effects.cheer()
        self._count, self._finished = count, tree.finished

    def _start(self) -> None:
        self._started = True
        self.riverside.use_river(self.ride.get_node("River", river.River), lens.FACING, self.ride.reach)
        options = self.get_tree().options
        if isinstance(self.ride, Solo) and not self.ride.practice and "challenge" not in options:
            self.records = self.hud.records = Records(options["assist"], options["river"])

    def _stances(self) -> list[Stance]:
        """Whoever stands while the match is over, or while a rival swims, celebrates."""
        surfers = self.ride.surfers
        won = self.get_tree().finished or any(one.phase is Phase.FALLEN for one in surfers)
        return [
            Stance.of(one, tw.smoothstep(0, 0.25, one.phase_time) * (won and one.phase is Phase.HELD))
            for one in surfers
        ]
