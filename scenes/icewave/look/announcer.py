"""The words across the river: the count, why somebody fell, and who has won."""

from __future__ import annotations

import math
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave.look import style
from tidewright.scenes.icewave.look.lens import FACING
from tidewright.scenes.icewave.look.style import FOAM, GOLD, MIDDLE, Screen, draw_shout
from tidewright.scenes.icewave.ride import FIRST_COUNTDOWN, Solo, Versus
from tidewright.scenes.icewave.surfer import FALLS, NAMES, Phase

FALL_TIME, VERDICT_TIME, RESULT_TIME = 1.7, 2.4, 3.0
"""The seconds for which each is shown. A restart is too quick to read by, so they outlast it."""
GO_TIME, BANNER_Y, SHOUT_Y = 0.6, 536.0, 170.0
# By cause: what is said of a surfer who has fallen, and to one.
COMMENTS = {
    "washed": ("was washed over the back", "Lean down the face to stay on it."),
    "tipped": ("lost balance", "Ease off before the rail goes under."),
    "nose": ("buried the nose", "Lean up the face before the trough, and jump big surges."),
    "bank": ("hit the bank", "Carve away from it sooner."),
    "landing": ("landed sideways", "Let go of a spin before you land."),
    "ice": ("was hit by ice", "Jump it, or steer clear of its arrow."),
    "sank": ("sank", "Keep to the fast water."),
    "time": ("was higher on the face when time ran out", ""),
}


class Banner(NamedTuple):
    title: str
    note: str
    shown: float = 1.0
    seat: int | None = None


class Announcer(tw.Node2D):
    ride: Solo | Versus

    def _ready(self) -> None:
        self._fell_at, self._causes = 0, dict[int, str]()

    def _process(self, delta: float) -> None:
        if fallen := [one for one in self.ride.surfers if one.phase is Phase.FALLEN]:
            self._fell_at = self.get_tree().tick - round(fallen[0].phase_time * tw.TICK_RATE)
            self._causes = {one.seat: one.fall for one in fallen}

    @property
    def banner(self) -> Banner | None:
        ride, tree = self.ride, self.get_tree()
        if self._counting:
            if "challenge" in tree.options:
                return None
            if isinstance(ride, Solo):
                return Banner(
                    "Win the crowd", "Mix your tricks, do them at the peak, and stay up to cash them."
                )
            return Banner("Push your rival in", "Bump them, or swamp them with your wake. First to three.")
        if not self._causes or (isinstance(ride, Solo) and tree.finished and ride.time_left < 0.1):
            return None
        age, (seat, cause) = (tree.tick - self._fell_at) / tw.TICK_RATE, min(self._causes.items())
        (told, advice), winner = COMMENTS[cause], 1 - seat
        if isinstance(ride, Solo) or (ride.practice and seat == 0):
            banner, lasts = Banner(FALLS[cause], advice), FALL_TIME
        elif len(self._causes) > 1:
            banner, lasts = Banner("Both fall", "Nobody takes the bout."), VERDICT_TIME
        elif tree.finished:
            note = f"{NAMES[seat]} {told}. {max(ride.wins)} bouts to {min(ride.wins)}."
            banner, lasts = Banner(f"{NAMES[winner]} rules the wave", note, seat=winner), RESULT_TIME
        else:
            note = f"{NAMES[seat]} {told}."
            banner, lasts = Banner(f"{NAMES[winner]} takes the bout", note, seat=winner), VERDICT_TIME
        return banner._replace(shown=min(age * 8, (lasts - age) * 4)) if 0 <= age < lasts else None

    @property
    def waiting(self) -> str:
        """Why the surfers stand still."""
        ride = self.ride
        if not ride.countdown or self._counting:
            return ""
        return "Let it pass" if ride.must_wait else "Ready" * isinstance(ride, Versus)

    @property
    def _counting(self) -> bool:
        return bool(self.ride.countdown) and not (self.ride.clock or self.ride.practice)

    def _draw(self, canvas: tw.Canvas) -> None:
        ride, place = self.ride, (MIDDLE, SHOUT_Y)
        if banner := self.banner:
            style.draw_banner(canvas, Screen.of(self), BANNER_Y, *banner)
        if self._counting:
            draw_shout(canvas, str(math.ceil(ride.countdown / FIRST_COUNTDOWN * 3)), place, 72, FOAM)
            self._draw_you(canvas)
        elif ride.practice:
            return
        elif waiting := self.waiting:
            draw_shout(canvas, waiting, place, 30, FOAM)
        elif 0 < ride.clock < GO_TIME and all(one.afloat for one in ride.surfers):
            draw_shout(canvas, "Go!", place, 72, GOLD.with_alpha(tw.clamp((GO_TIME - ride.clock) * 5)))

    def _draw_you(self, canvas: tw.Canvas) -> None:
        """Over a person who rides against a bot."""
        people = [one for one in self.ride.surfers if tw.Input.get_prompt("jump", one.seat)]
        if isinstance(self.ride, Versus) and len(people) == 1:
            x, y = FACING.on_screen(*people[0].position) + (0, 168)
            color = style.TEAM_COLORS[people[0].seat]
            canvas.draw_polygon([(x - 9, y - 14), (x + 9, y - 14), (x, y - 26)], color)
            style.draw_plate(canvas, (x, y), (62, 30), color)
            style.draw_text(canvas, "You", (x, y), Screen.of(self).em(17))
