"""Icewave's bots. They see what a player sees, a little late, and use a player's actions."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave import motion, peak, river, surges, tricks
from tidewright.scenes.icewave.assist import is_assisted
from tidewright.scenes.icewave.controls import Hands
from tidewright.scenes.icewave.ride import Ride, Solo
from tidewright.scenes.icewave.score import AIRS, GRABS, SPINS
from tidewright.scenes.icewave.surfer import Phase, Surfer

MIDDLE = river.WIDTH / 2
DEAD_ZONE = 0.2
THINKING_TICKS = 3


class Figure(NamedTuple):
    """What shows of a surfer. Its y is on the face, whichever way the wave bends."""

    phase: Phase
    position: tw.Vector2
    velocity: tw.Vector2
    roll: float
    spun: float
    """The board's angle to its wake."""
    seconds_to_land: float

    @staticmethod
    def of(surfer: Surfer) -> Figure:
        spun, landing = surfer.heading - surfer.course, motion.seconds_to_land(surfer)
        place = tw.Vector2(surfer.position.x, surfer.face_y)
        return Figure(surfer.phase, place, surfer.velocity, surfer.roll, spun, landing)


class Sight(NamedTuple):
    own: Figure
    rival: Figure | None
    assisted: bool
    surges: tuple[tuple[float, float, float], ...]
    """The x, y and height of each that has been announced."""
    floes: tuple[tw.Vector2, ...]
    peak: float
    """The x that it is coming to."""
    call: str
    """The crowd's; in a run that is for riding, "peak" or "seconds"."""
    stake: int
    for_points: bool
    forward: str
    """The action that leans forward."""


def look(ride: Ride, seat: int) -> Sight:
    figures = [Figure.of(surfer) for surfer in ride.surfers]
    in_view = tuple((one.x, one.y, one.height) for one in ride.surges)
    own, score, assisted = figures.pop(seat), ride.scores[seat], is_assisted(ride.get_tree())
    ice = tuple(floe.position - (0, ride.surfers[seat].bend) for floe in ride.floes)
    counted = ride.run.counted if isinstance(ride, Solo) else "points"
    call = counted if counted in ("peak", "seconds") else score.call
    rival, coming = figures[0] if figures else None, (ride.peak.x + ride.peak.source) / 2
    (forward,) = (
        hands.forward for _, one, hands in ride.get_tree().world.query(Surfer, Hands) if one.seat == seat
    )
    return Sight(own, rival, assisted, in_view, ice, coming, call, score.stake, counted == "points", forward)


@dataclass(frozen=True)
class Skill:
    delay: float
    """The seconds by which it sees everything late."""
    wobble: float
    """The deviation of its lean."""
    pace: float
    """Its greatest speed across the river, in m/s."""
    alertness: float
    """The chance that it jumps a big surge, or braces for a blow."""
    rest: float
    """About how many seconds it waits between charges."""
    tricks: tuple[str, ...]
    """Those that it knows, besides turns and soakers."""
    greed: int
    """The stake at which it stops to cash a combo."""


_EASY = "Air", "Big air", "Surge air", "Ice hop"
_NORMAL = *_EASY, "180", "Nose grab", "Tube"
_HARD = *_NORMAL, "360", "Tail grab"
SKILLS = {
    "easy": Skill(delay=0.25, wobble=0.25, pace=2.4, alertness=0.25, rest=3.5, tricks=_EASY, greed=600),
    "normal": Skill(delay=0.15, wobble=0.12, pace=3.0, alertness=0.6, rest=2.6, tricks=_NORMAL, greed=2500),
    "hard": Skill(delay=0.05, wobble=0.03, pace=3.8, alertness=0.95, rest=2.0, tricks=_HARD, greed=6000),
}
STEERING = 0.09
BIG_SURGE = 0.15
FLOE_SPEED = 6.5
OPPOSITE = {"up": "down", "down": "up"}
FREE_AIRS = (AIRS | GRABS | SPINS).keys() - {"Surge air", "Ice hop"}
"""Those that need nothing to jump over."""


class SurfBot(tw.Bot):
    def __init__(self, seat: int, level: str, rng: tw.RandomNumberGenerator, actions: Sequence[str]) -> None:
        super().__init__(seat, level, rng, actions)
        self._skill = SKILLS.get(level, SKILLS["easy"])
        self._seen: deque[Sight] = deque(maxlen=round(self._skill.delay * tw.TICK_RATE / THINKING_TICKS) + 1)
        self._ticks, self._wobble = 0, tw.Vector2()
        self._pressed: dict[str, float] = {}
        self._way, self._line, self._margin = rng.pick((-1, 1)), river.POCKET_Y, 1.3
        self._air = ""
        """The one that it means to do next, if any."""
        self._alert, self._charging, self._patience, self._effort = False, False, 0.0, 1.0

    def think(self, look: Callable[[], Sight]) -> Mapping[str, float]:
        if self.level not in SKILLS:
            return super().think(look)
        self._ticks += 1
        if self._ticks % THINKING_TICKS == 0:
            self._seen.append(look())
            self._pressed = self._decide(self._seen[0])
        return self._pressed

    def _decide(self, sight: Sight) -> dict[str, float]:
        own, skill, rng = sight.own, self._skill, self.rng
        if sight.for_points and not sight.assisted:  # chasing calls costs it too many falls
            sight = sight._replace(call="")
        if own.phase is Phase.AIRBORNE:
            return self._fly(own, sight.forward)
        if own.phase is not Phase.RIDING:
            self._charging, self._patience = False, skill.rest * rng.randf_range(0.5, 1.5)
            return {}
        seconds = self._seconds_to_surge(sight, 0.0 if sight.call == "Surge air" else BIG_SURGE)
        if self._ticks % tw.TICK_RATE == 0 and seconds > 1:
            self._alert = rng.randf() < skill.alertness
        x = own.position.x + own.velocity.x * skill.delay
        if sight.rival is None:
            speed, line, buttons = self._show_off(sight, x)
        else:
            speed, line, buttons = self._fight(own, sight.rival, x)
        ice = self._seconds_to_floe(sight, x)
        if ice < 0.9 or ((self._alert or sight.call == "Surge air") and seconds < 1.1):
            self._air, line = "", river.POCKET_Y + 0.4
            speed = tw.clamp(MIDDLE - x, -1.0, 1.0) if ice >= 0.9 else tw.clamp(speed, -1.0, 1.0)
            leap = ice < 0.45 or (seconds < 0.36 and _safe_to_jump(own))
            buttons = {"crouch": 1.0, "jump": float(leap and self._ticks // THINKING_TICKS % 2)}
        elif sight.rival is None and self._seconds_to_surge(sight, 0.0) < 1.1:
            speed = tw.clamp(speed, -1.7, 1.7)  # even a small one lifts the rail out of a turn
        # Crossing the river costs height on the face, so it must not cross while it is being swept back.
        speed *= tw.clamp(
            own.position.y + own.velocity.y - river.CREST_Y - (0.55 * skill.pace if sight.rival else 1.0)
        )
        # No faster towards a bank than a turn can undo.
        room = river.WIDTH - x if speed > 0 else x
        stoppable = math.sqrt(5.0 * max(room - 1.0 - abs(own.velocity.x) * 0.3, 0.0))
        speed = tw.clamp(speed, -stoppable, stoppable)
        shake = tw.Vector2(rng.randfn(), rng.randfn()) * skill.wobble
        self._wobble = self._wobble * 0.8 + shake * 0.6
        return _press(self._lean_for(sight, speed, line) + self._wobble, sight.forward) | buttons

    def _lean_for(self, sight: Sight, speed: float, line: float) -> tw.Vector2:
        """Lean so as to cross the river at `speed`, at y = `line`. The later it sees, the gentler it is."""
        own, delay = sight.own, self._skill.delay
        swerve = 10 * own.roll - 0.5 * own.velocity.x
        across = (speed - own.velocity.x - swerve * (delay + 0.2)) * STEERING / (0.15 + delay)
        across += 0.17 * speed if sight.assisted else -0.5 * tw.clamp(own.roll, -0.15, 0.15)
        across = tw.clamp(across, -0.92, 0.92)
        ahead = 0.8 * (line - own.position.y) - 0.9 * own.velocity.y + 0.12 * abs(own.velocity.x)
        most = 1.0 if own.position.y < river.POCKET_Y + 0.8 else 0.7
        ahead = tw.clamp(ahead, -1.0, most) - motion.FRONT_FOOT * abs(across)
        reach = math.sqrt(1 - across * across)
        return tw.Vector2(across, tw.clamp(ahead, -reach, reach))

    def _show_off(self, sight: Sight, x: float) -> tuple[float, float, dict[str, float]]:
        """Keep to one place if the crowd's call needs that, or to cash a combo. Otherwise cross and cross."""
        own, skill = sight.own, self._skill
        if sight.call == "Tube" and "Tube" in skill.tricks:
            high = abs(sight.peak - x) < peak.REACH + 0.5
            return self._speed_to(sight.peak, x), tricks.TUBE_Y - 0.45 * high, {"crouch": float(high)}
        posts = {
            "peak": [sight.peak],
            "seconds": [MIDDLE],
            "Ice hop": [floe.x for floe in sight.floes if floe.y > own.position.y] + [MIDDLE],
            "Surge air": [at for at, y, _ in sight.surges if y > own.position.y]
            + [MIDDLE] * (not sight.for_points),
        }.get(sight.call)
        if sight.for_points and sight.stake > skill.greed:
            posts = [tw.clamp(x, 4.0, river.WIDTH - 4.0)]
        if posts:
            return self._speed_to(tw.clamp(posts[0], 2.0, river.WIDTH - 2.0), x), river.POCKET_Y + 0.2, {}
        return self._cross(sight, x)

    def _speed_to(self, post: float, x: float) -> float:
        return tw.clamp(1.3 * (post - x), -0.7 * self._skill.pace, 0.7 * self._skill.pace)

    def _cross(self, sight: Sight, x: float) -> tuple[float, float, dict[str, float]]:
        """From bank to bank on varying lines, with an air on most crossings, as near the peak as is safe."""
        own, rng, known = sight.own, self.rng, [one for one in self._skill.tricks if one in FREE_AIRS]
        if (x - MIDDLE) * self._way > MIDDLE - self._margin - 0.45 * abs(own.velocity.x):
            self._way, self._line = -self._way, river.POCKET_Y + rng.randf_range(0.0, 0.8)
            self._margin = rng.pick((1.4, 1.4, 3.0))
            self._air = rng.pick(known) if sight.for_points and rng.randf() < 0.8 else ""
        if sight.call in known:
            self._air, self._margin = sight.call, 2.0
        elif sight.call in ("Bank turn", "Soaker", "Carve"):
            self._margin = 4.5 if sight.call == "Carve" else 1.1
        landing = tw.clamp(sight.peak, MIDDLE - 1, MIDDLE + 1) if sight.for_points else MIDDLE
        buttons, to_go = {}, (landing - x) * self._way
        if self._air and to_go > 0 and all(y < own.position.y for _, y, _ in sight.surges):
            steady = abs(own.roll) < 0.3 and _safe_to_jump(own)
            ready = steady and to_go < 2.4 and own.velocity.x * self._way > 0.8
            buttons = {"crouch": float(self._air not in ("Air", "180") and to_go < 3.6), "jump": float(ready)}
        return self._way * self._skill.pace * 0.8, self._line, buttons

    def _fight(self, own: Figure, rival: Figure, x: float) -> tuple[float, float, dict[str, float]]:
        """Back off for a run-up, a little upstream so that the wake bothers the rival, and then charge."""
        gap = rival.position.x + rival.velocity.x * 0.3 - x
        towards = math.copysign(1.0, gap)
        closing = (own.velocity.x - rival.velocity.x) * towards
        self._patience -= THINKING_TICKS / tw.TICK_RATE
        if self._charging and (self._patience < 0 or (abs(gap) < 1.2 and closing < 0)):
            self._charging, self._patience = False, self._skill.rest * self.rng.randf_range(0.5, 1.5)
        elif not self._charging and (self._patience < 0 or (self._alert and closing > 1.5 and abs(gap) > 2)):
            self._charging, self._patience, self._effort = True, 2.5, self.rng.randf_range(0.7, 1.0)
        apart = own.position.distance_to(rival.position)
        buttons = {"crouch": float(self._alert and apart < 1 + 0.5 * closing)}
        line = tw.clamp(rival.position.y + 0.3, river.POCKET_Y + 0.4, river.POCKET_Y + 1.2)
        if self._charging:
            return towards * self._skill.pace * self._effort, line, buttons
        post = MIDDLE + tw.clamp(rival.position.x - 4.0 * towards - MIDDLE, -3.0, 3.0)
        return tw.clamp(1.5 * (post - x), -self._skill.pace, self._skill.pace), line, buttons

    def _seconds_to_surge(self, sight: Sight, least: float) -> float:
        x, y = sight.own.position
        times = [
            (surge_y - y) / surges.SPEED - self._skill.delay
            for surge_x, surge_y, height in sight.surges
            if height > least and surge_y > y + 1.5 and abs(surge_x - x) < surges.HALF_WIDTH + 1
        ]
        return min(times, default=math.inf)

    def _seconds_to_floe(self, sight: Sight, x: float) -> float:
        """To the next that is in its way."""
        own, delay = sight.own, self._skill.delay
        times = [(floe.x, (floe.y - own.position.y) / FLOE_SPEED - delay) for floe in sight.floes]
        near = [time for at, time in times if time > 0 and abs(x + 0.8 * own.velocity.x * time - at) < 1.3]
        return min(near, default=math.inf)

    def _fly(self, own: Figure, forward: str) -> dict[str, float]:
        late = self._skill.delay + 0.12
        if self._air in GRABS and own.seconds_to_land > late + 0.1:
            return {forward if self._air == "Nose grab" else OPPOSITE[forward]: 1.0, "crouch": 1.0}
        left = math.radians(int(self._air) if self._air in SPINS else 0) - abs(own.spun)
        if left > motion.SPIN_RATE * late and own.seconds_to_land > late + 0.15:
            return {"right" if self._way > 0 else "left": 1.0, "crouch": float(self._air == "360")}
        return {}


def _safe_to_jump(own: Figure) -> bool:
    """Whether it would land on the face, with room to turn before the bank."""
    y, x = own.position.y + own.velocity.y * 1.1, own.position.x + own.velocity.x * 1.8
    return river.CREST_Y + 1.8 < y < river.TROUGH_Y - 0.9 and 0.8 < x < river.WIDTH - 0.8


def _press(lean: tw.Vector2, forward: str) -> dict[str, float]:
    """The stick that gives this lean, in steps that keep a replay small."""
    x, y = lean.normalized() * (DEAD_ZONE + (1 - DEAD_ZONE) * min(lean.length(), 1.0))
    x, y = round(x * 32) / 32, round(y * 32) / 32
    return {"right" if x > 0 else "left": abs(x), forward if y > 0 else OPPOSITE[forward]: abs(y)}
