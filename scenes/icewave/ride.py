"""The roots of versus.toml and solo.toml, which run the clock, send the surges and decide the result."""

from __future__ import annotations

from typing import ClassVar

import tidewright as tw
from tidewright.scenes.icewave import floes, peak, river, surges, tricks
from tidewright.scenes.icewave.challenges import Run, run_of
from tidewright.scenes.icewave.controls import Hands
from tidewright.scenes.icewave.events import RideEvents
from tidewright.scenes.icewave.riding import topple
from tidewright.scenes.icewave.score import Score
from tidewright.scenes.icewave.surfer import FALLS, NAMES, Phase, Surfer, surfers_of

FIRST_COUNTDOWN = 2.0
SWIM_TIME, COUNTDOWN = 0.65, 0.3
"""After a fall: the seconds in the water, and then standing on the wave."""
CALL_TIME, CALL_REST = 9.0, 1.0
"""The seconds for which the crowd waits for a trick, and before it calls for another."""
BOUTS_TO_WIN = 3
BOUT_LIMIT = 30.0
BENCH = (river.WIDTH - 0.5, river.TROUGH_Y + 0.6)


class Ride(tw.Node):
    STARTS: ClassVar[tuple[float, ...]] = ()
    """The x of each seat."""

    countdown: float = FIRST_COUNTDOWN
    """The seconds until held surfers are let go."""
    clock: float = 0.0
    """The seconds of this run or bout so far."""
    until_surge: float = 3.0
    until_floe: float = 1.5
    practice: bool = False
    """Stops the clock and the surges, and makes a fall cost nothing."""
    benched: int | None = None
    """A seat that stays held at the bank, out of a learner's way."""

    def _enter_tree(self) -> None:
        self.get_node("River", river.River).lay(self.reach)

    def _ready(self) -> None:
        for seat in range(len(self.STARTS)):
            self.add_child(tw.Node(NAMES[seat], components=(Surfer(seat), Hands(), Score())))
        self.restart(FIRST_COUNTDOWN)
        self.events.fell.connect(self._on_fell)
        self.events.landed.connect(self._on_landed)

    @property
    def events(self) -> RideEvents:
        return self.get_node("Events", RideEvents)

    @property
    def reach(self) -> river.Reach:
        return river.reach_of(self.get_tree())

    @property
    def peak(self) -> peak.Peak:
        return peak.peak_of(self.get_tree())

    @property
    def floes(self) -> list[floes.Floe]:
        return floes.floes_of(self.get_tree())

    @property
    def surfers(self) -> list[Surfer]:
        return surfers_of(self.get_tree())

    @property
    def scores(self) -> list[Score]:
        return [score for _, score in self.get_tree().world.query(Score)]

    @property
    def surges(self) -> list[surges.Surge]:
        return surges.surges_of(self.get_tree())

    def _physics_process(self, delta: float) -> None:
        if self.get_tree().finished:
            return
        if any(one.phase is Phase.FALLEN and one.phase_time >= SWIM_TIME for one in self.surfers):
            self.restart()
        elif self.countdown > 0:
            self._count_down(delta)
        if not self.practice:
            self._play(delta)

    def restart(self, countdown: float = COUNTDOWN) -> None:
        """Stand everyone on their marks."""
        self.countdown = countdown
        for surfer, x in zip(self.surfers, self.STARTS, strict=True):
            roll = self.get_tree().get_rng("stance").pick((-0.03, 0.03))
            surfer.stand(x, roll=roll, bend=self.reach.bend(x))
            if surfer.seat == self.benched:
                surfer.stand(*BENCH)

    @property
    def must_wait(self) -> bool:
        """Nobody is let go in front of ice."""
        marks = [one.position for one in self.surfers]
        return any(
            abs(floe.position.x - x) < 1.2 and floe.position.y > y - 1
            for floe in self.floes
            for x, y in marks
        )

    def _count_down(self, delta: float) -> None:
        if self.countdown <= delta and self.must_wait:
            return
        self.countdown = max(self.countdown - delta, 0.0)
        if not self.countdown:
            for surfer in (one for one in self.surfers if one.seat != self.benched):
                surfer.enter(Phase.RIDING)
                self.events.dropped_in.emit(surfer.seat)

    def _play(self, delta: float) -> None:
        raise NotImplementedError

    def _run_river(self, delta: float, height: float, interval: float) -> None:
        self.clock += delta
        self.until_surge -= delta
        if interval and self.until_surge <= 0:
            rng = self.get_tree().get_rng("surges")
            self.until_surge = interval * rng.randf_range(0.85, 1.15)
            x = rng.randf_range(2.0, river.WIDTH - 2.0)
            surges.send_surge(self.get_tree(), x, height * rng.randf_range(0.85, 1.15))
        self.until_floe -= delta
        if self.reach.floe_interval and self.until_floe <= 0:
            rng = self.get_tree().get_rng("floes")
            self.until_floe = self.reach.floe_interval * rng.randf_range(0.85, 1.15)
            floes.send_floe(self.get_tree(), rng.randf_range(1.5, river.WIDTH - 1.5))

    def _hold(self) -> None:
        for surfer in self.surfers:
            if surfer.afloat:
                surfer.enter(Phase.HELD)

    def _on_fell(self, seat: int, cause: str) -> None:
        score = self.scores[seat]
        score.break_combo()
        score.excitement /= 2
        tw.mark_event(f"{NAMES[seat]}: {FALLS[cause].lower()}" if len(self.STARTS) > 1 else FALLS[cause])

    def _on_landed(self, seat: int, seconds: float, half_turns: int) -> None:
        tricks.score_air(self.get_tree(), self.surfers[seat], self.scores[seat], seconds, half_turns)


class Solo(Ride):
    """A minute for points, or a challenge's shorter run. The clock runs on through a fall."""

    STARTS = (river.WIDTH / 2,)
    falls: int = 0
    peak_time: float = 0.0
    """The seconds ridden at the peak."""
    call_time: float = CALL_REST
    """The seconds until the crowd gives up on its call, or makes one."""
    last_call: str = ""

    @property
    def run(self) -> Run:
        return run_of(self.get_tree())

    @property
    def time_left(self) -> float:
        return max(self.run.seconds - self.clock, 0.0)

    @property
    def result(self) -> float:
        """So far, in what the run is for."""
        (score,), seconds = self.scores, {"peak": self.peak_time, "seconds": self.clock}
        return round(({"points": score.points, "calls": score.answered} | seconds)[self.run.counted], 1)

    def _play(self, delta: float) -> None:
        tree, run, (surfer,), (score,) = self.get_tree(), self.run, self.surfers, self.scores
        if self.clock or not self.countdown:
            self._run_river(delta, 0.1 + 0.12 * self.clock / run.seconds, run.surge_interval)
            self._call(score, run, delta)
            self.peak_time += delta * (surfer.afloat and peak.is_at_peak(tree, surfer.position.x))
        if self.time_left < delta / 2 or (self.falls and run.counted == "seconds"):
            score.cash()
            self._hold()
            tree.finish(0)

    def _call(self, score: Score, run: Run, delta: float) -> None:
        self.call_time = min(self.call_time, CALL_TIME if score.call else CALL_REST) - delta
        if run.calls and self.call_time <= 0:
            fresh = [trick for trick in run.calls if trick != self.last_call] or run.calls
            score.call = self.last_call = self.get_tree().get_rng("calls").pick(fresh)
            self.call_time = CALL_TIME

    def _on_landed(self, seat: int, seconds: float, half_turns: int) -> None:
        super()._on_landed(seat, seconds, half_turns)
        score = self.scores[seat]
        if self.run.misses_cost and self.surfers[seat].leapt and not score.over_surge:
            score.answered = max(score.answered - 1, 0)

    def _on_fell(self, seat: int, cause: str) -> None:
        super()._on_fell(seat, cause)
        self.falls += 1


class Versus(Ride):
    """Bouts that end with the first fall. Surges grow until there is one."""

    STARTS = (river.WIDTH / 2 - 2.5, river.WIDTH / 2 + 2.5)
    wins: tuple[int, int] = (0, 0)
    bout: int = 0
    """Its number, from 1."""
    contested: bool = False
    """Whether a bout is going on."""

    def _ready(self) -> None:
        super()._ready()
        self.events.bumped.connect(self._on_bumped)

    @property
    def time_left(self) -> float:
        return max(BOUT_LIMIT - self.clock, 0.0)

    @property
    def must_wait(self) -> bool:
        """The last bout's surge must not decide the next."""
        return super().must_wait or any(surge.y > river.POCKET_Y - 1 for surge in self.surges)

    def _count_down(self, delta: float) -> None:
        super()._count_down(delta)
        if not self.countdown:
            self.bout, self.contested, self.clock, self.until_surge = self.bout + 1, True, 0.0, 3.0
            self.events.bout_started.emit(self.bout)

    def _play(self, delta: float) -> None:
        if not self.contested:
            return
        self._run_river(delta, 0.1 + tw.pow(self.clock / 22, 2) * 0.6, 3.6 - 1.4 * self.clock / BOUT_LIMIT)
        if not self.time_left:
            topple(self.get_tree(), min(self.surfers, key=lambda one: one.face_y), "time")

    def _on_fell(self, seat: int, cause: str) -> None:
        super()._on_fell(seat, cause)
        self.call_deferred(self._judge)  # after every fall of this tick

    def _judge(self) -> None:
        if not self.contested:
            return
        self.contested = False
        winner = next((one.seat for one in self.surfers if one.afloat), -1)
        self._hold()
        if winner >= 0 and not self.practice:
            self.wins = (self.wins[0] + (winner == 0), self.wins[1] + (winner == 1))
            self.scores[winner].thrill(0.6)
        self.events.bout_ended.emit(winner)
        if max(self.wins) >= BOUTS_TO_WIN:
            self.get_tree().finish(winner)

    def _on_bumped(self, position: tw.Vector2, speed: float) -> None:
        for score in self.scores:
            score.thrill(0.06 * speed)
