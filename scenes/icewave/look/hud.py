"""What the real-time modes tell their players: balance, score, tricks, calls, bouts and what is coming."""

from __future__ import annotations

import math
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave import peak, river, surges
from tidewright.scenes.icewave.look import style
from tidewright.scenes.icewave.look.balance import draw_balance
from tidewright.scenes.icewave.look.lens import FACING
from tidewright.scenes.icewave.look.records import Records
from tidewright.scenes.icewave.look.result import draw_result
from tidewright.scenes.icewave.look.style import EMBER, FOAM, FROST, GOLD, MIDDLE, PARCHMENT, Screen
from tidewright.scenes.icewave.ride import BOUT_LIMIT, BOUTS_TO_WIN, Solo, Versus
from tidewright.scenes.icewave.score import BEST_COMBO, COMBO_TIME, Score
from tidewright.scenes.icewave.surfer import NAMES

CALL_TIME, HURRY_TIME = 1.1, 10
TIMES = "\N{MULTIPLICATION SIGN}"
HINTS = {
    "Carve": "Turn in the middle of the face",
    "Bank turn": "Turn close to a bank",
    "Soaker": "Carve hard away from a bank",
    "Tube": "Crouch high up, at the peak",
    "Big air": "Crouch, then jump",
    "Surge air": "Jump a surge",
    "Ice hop": "Jump a slab of ice",
    "Nose grab": "Crouch, jump, and hold down",
    "Tail grab": "Crouch, jump, and hold up",
    "180": "Jump, and lean sideways briefly",
    "360": "Crouch, jump, and lean sideways",
}


class Call(NamedTuple):
    trick: str
    points: int
    place: tw.Vector2
    """On the river."""
    note: str


class Hud(tw.Node2D):
    ride: Solo | Versus
    records: Records | None = None

    def _ready(self) -> None:
        self.calls: dict[int, Call] = {}
        """By tick, so that they are there again after a seek."""

    def on_tricked(self, seat: int, trick: str, points: int) -> None:
        tree, place, recent = self.get_tree(), self.ride.surfers[seat].position, self.ride.scores[seat].recent
        note = (
            f"At the peak {TIMES}2"
            if peak.is_at_peak(tree, place.x)
            else "Repeat" * (recent.count(trick) > 1)
        )
        if (same := self.calls.get(tree.tick)) and trick not in same.trick.split(" + "):
            trick, points = f"{same.trick} + {trick}", same.points + points
        elif same:  # seen again after a seek
            return
        self.calls[tree.tick] = Call(trick, points, place, note)

    def on_cashed(self, seat: int, points: int) -> None:
        self.calls[self.get_tree().tick] = Call("Cashed", points, self.ride.surfers[seat].position, "")

    @property
    def call(self) -> tuple[Call, float] | None:
        """The trick that is being called out, and its age."""
        now = self.get_tree().tick
        tick = max((tick for tick in self.calls if 0 <= now - tick < CALL_TIME * tw.TICK_RATE), default=None)
        return None if tick is None else (self.calls[tick], (now - tick) / tw.TICK_RATE)

    def _draw(self, canvas: tw.Canvas) -> None:
        ride, screen = self.ride, Screen.of(self)
        if not self.get_tree().finished:
            for surfer in (one for one in ride.surfers if one.seat != ride.benched):
                draw_balance(canvas, screen, surfer)
                self._draw_controls(canvas, screen, surfer.seat)
            self._draw_warnings(canvas, screen)
        if isinstance(ride, Solo):
            self._draw_solo(canvas, screen, ride)
        else:
            self._draw_versus(canvas, screen, ride)

    def _draw_warnings(self, canvas: tw.Canvas, screen: Screen) -> None:
        """Arrows at the foot of the screen, for whatever has yet to come into view."""
        for surge in self.ride.surges:
            color = GOLD.lerp(EMBER, tw.clamp(surge.height * 3 - 0.4))
            self._draw_warning(
                canvas, screen, "Surge", surge.x, surge.y, surge.age, color, surges.HALF_WIDTH / 2
            )
        for floe in self.ride.floes:
            self._draw_warning(canvas, screen, "Ice", *floe.position, floe.age, FOAM, 0.0)

    def _draw_warning(
        self, canvas: tw.Canvas, screen: Screen, name: str, x: float, y: float, age: float, color: tw.Color,
        reach: float,
    ) -> None:  # fmt: skip
        if (alpha := tw.clamp(age * 6) * tw.clamp(y - river.TROUGH_Y - 1)) <= 0:
            return
        slide = 0.0 if self.get_tree().reduced_motion else age * 2.5 % 1 * 8
        color, level = color.with_alpha(alpha), 84.0 if reach else 140.0
        for offset in {-reach, 0.0, reach}:
            at = FACING.on_screen(tw.clamp(x + offset, 0.4, river.WIDTH - 0.4), river.TROUGH_Y).x
            for up in (level + slide + lift for lift in ((6,) if offset else (0, 13))):
                canvas.draw_polyline([(at - 14, up - 9), (at, up), (at + 14, up - 9)], color, 5)
        style.draw_shout(
            canvas, name, (FACING.on_screen(x, river.TROUGH_Y).x, level - 21), screen.em(17), color
        )

    def _draw_controls(self, canvas: tw.Canvas, screen: Screen, seat: int) -> None:
        jump, crouch = (tw.Input.get_prompt(action, seat) for action in ("jump", "crouch"))
        lean = "Mouse" if jump == "Click" else style.steering_prompt(seat)
        prompts = [(lean, "Lean"), (jump, "Jump"), (crouch, "Crouch")]
        screen.draw_prompts(canvas, prompts, screen.from_edge(seat, 140), seat)

    def _draw_clock(self, canvas: tw.Canvas, screen: Screen, seconds: float, caption: str = "") -> None:
        if not self.ride.practice:
            canvas.draw_cached(_draw_clock, screen, math.ceil(seconds - 1e-6), caption)

    def _draw_solo(self, canvas: tw.Canvas, screen: Screen, ride: Solo) -> None:
        (score,), (x, y), for_points = (
            ride.scores,
            (screen.left, screen.top_row),
            ride.run.counted == "points",
        )
        self._draw_clock(canvas, screen, ride.time_left)
        style.draw_plate(canvas, (x + 142, y), (196, 44), style.TEAM_COLORS[0])
        style.draw_portrait(canvas, 0, (x + 50, y), 64)
        unit = " s" * (ride.run.counted in ("peak", "seconds"))
        canvas.draw_string(f"{int(ride.result):,}{unit}", (x + 220, y), 30, GOLD, align="right", bold=True)
        if self.get_tree().finished:
            if "challenge" not in self.get_tree().options:
                draw_result(canvas, screen, ride, self.records)
            return
        if for_points:
            _draw_combo(canvas, screen, score)
            self._draw_crowd_meter(canvas, screen, score.excitement)
        if score.call:
            canvas.draw_cached(_draw_request, screen, score.call)
        if self.call is not None:
            call, age = self.call
            (x, y), alpha = FACING.on_screen(*call.place), tw.clamp((CALL_TIME - age) * 5)
            place = tw.Vector2(tw.clamp(x, 300, 980), min(y + 160, 470) + 26 * tw.smoothstep(0, 1 / 3, age))
            style.draw_shout(canvas, call.trick, place + (0, 30), 30, FOAM.with_alpha(alpha))
            if for_points:
                style.draw_shout(canvas, f"+{call.points:,}", place, 24, GOLD.with_alpha(alpha))
                style.draw_shout(
                    canvas, call.note, place + (0, 61), screen.em(17), PARCHMENT.with_alpha(alpha)
                )

    def _draw_crowd_meter(self, canvas: tw.Canvas, screen: Screen, excitement: float) -> None:
        x, y = screen.right, screen.top_row
        style.draw_plate(canvas, (x - 152, y), (272, 44))
        style.draw_text(canvas, f"Crowd {TIMES}{1 + excitement:.1f}", (x - 212, y), screen.em(16))
        _draw_meter(canvas, (x - 140, y - 6), 106, 12, excitement)
        if self.records is not None and self.records.scores:
            best = f"Best {self.records.scores[0].points:,}"
            style.draw_plate(canvas, (x - 94, y - 44), (156, 30))
            style.draw_text(canvas, best, (x - 94, y - 44), screen.em(15))

    def _draw_versus(self, canvas: tw.Canvas, screen: Screen, ride: Versus) -> None:
        for seat, wins in enumerate(ride.wins):
            canvas.draw_cached(style.draw_bouts, screen, seat, NAMES[seat], wins, BOUTS_TO_WIN)
            if (strain := ride.surfers[seat].strain) and not self.get_tree().finished:
                x, y = screen.from_edge(seat, 362), screen.top_row
                style.draw_plate(canvas, (x, y), (184, 30), GOLD.lerp(EMBER, strain))
                style.draw_text(canvas, "Strain", (x - 51, y), screen.em(14))
                _draw_meter(canvas, (x - 12, y - 4), 90, 8, strain)
        coming = bool(ride.countdown)
        self._draw_clock(
            canvas, screen, BOUT_LIMIT if coming else ride.time_left, f"Bout {ride.bout + coming}"
        )
        if ride.contested and ride.time_left <= HURRY_TIME:
            rule, at = "At 0:00, the lowest on the face wins", (MIDDLE, screen.top_row - 32)
            style.draw_plate(canvas, at, (screen.em(300), 30), EMBER)
            style.draw_text(canvas, rule, at, screen.em(15))


def _draw_clock(canvas: tw.Canvas, screen: Screen, left: int, caption: str) -> None:
    color, y = EMBER if left <= HURRY_TIME else PARCHMENT, screen.top_row + 11
    shift = screen.em(42) * bool(caption)
    style.draw_plate(canvas, (MIDDLE, y), (96 + 2 * shift, 36))
    style.draw_text(canvas, f"{left // 60}:{left % 60:02}", (MIDDLE + shift, y), 23, color)
    style.draw_text(canvas, caption, (MIDDLE - 38, y), screen.em(17), FROST)


def _draw_combo(canvas: tw.Canvas, screen: Screen, score: Score) -> None:
    """What is at stake, and a ring that runs out when it is cashed."""
    if not score.combo:
        return
    centre, sweep = (
        tw.Vector2(screen.left + 276, screen.top_row),
        math.tau * tw.clamp(score.combo_time / COMBO_TIME),
    )
    color, stake = GOLD.lerp(EMBER, (score.combo - 1) / (BEST_COMBO - 1)), f"{score.stake:,} at stake"
    wide = canvas.get_string_width(stake, screen.em(17), True) + 54
    style.draw_plate(canvas, centre + (wide / 2, 0), (wide, 34), color)
    canvas.draw_string(stake, centre + (38, 0), screen.em(17), PARCHMENT, bold=True)
    canvas.draw_circle(centre, 27, style.INK)
    canvas.draw_arc(centre, 27, math.pi / 2, math.pi / 2 + sweep, color, 5)
    style.draw_text(canvas, f"{TIMES}{score.combo}", centre, 22, color)


def _draw_request(canvas: tw.Canvas, screen: Screen, trick: str) -> None:
    y = screen.top_row - 56
    style.draw_plate(canvas, (MIDDLE, y), (screen.em(290), screen.em(54)), GOLD)
    style.draw_text(canvas, f"The crowd wants: {trick}", (MIDDLE, y + screen.em(10)), screen.em(18), GOLD)
    canvas.draw_string(HINTS[trick], (MIDDLE, y - screen.em(12)), screen.em(14), PARCHMENT, align="center")


def _draw_meter(canvas: tw.Canvas, corner: tw.Point, wide: float, tall: float, share: float) -> None:
    canvas.draw_rect(corner, (wide, tall), PARCHMENT.with_alpha(0.18), radius=tall / 2)
    canvas.draw_rect(corner, (tw.lerp(tall, wide, share), tall), GOLD.lerp(EMBER, share), radius=tall / 2)
