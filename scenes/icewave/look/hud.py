"""What the real-time modes tell their players: balance, score, tricks, bouts, surges and a run's result."""

from __future__ import annotations

import math
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave import river, surges, tricks
from tidewright.scenes.icewave.assist import is_assisted
from tidewright.scenes.icewave.look import lens, style
from tidewright.scenes.icewave.look.balance import draw_balance
from tidewright.scenes.icewave.look.records import KEPT, Records
from tidewright.scenes.icewave.look.style import EMBER, FOAM, FROST, GOLD, MIDDLE, PARCHMENT, TOP_ROW
from tidewright.scenes.icewave.ride import BOUT_LIMIT, BOUTS_TO_WIN, Solo, Versus
from tidewright.scenes.icewave.surfer import NAMES

CALL_TIME, HURRY_TIME = 1.1, 10


class Call(NamedTuple):
    trick: str
    points: int
    place: tw.Vector2
    """On the river."""
    repeated: bool


class Hud(tw.Node2D):
    ride: Solo | Versus
    records: Records | None = None

    def _ready(self) -> None:
        self.calls: dict[int, Call] = {}
        """By tick, so that they are there again after a seek."""

    def on_tricked(self, seat: int, trick: str, points: int) -> None:
        place, recent = self.ride.surfers[seat].position, self.ride.scores[seat].recent
        self.calls[self.get_tree().tick] = Call(trick, points, place, recent.count(trick) > 1)

    @property
    def call(self) -> tuple[Call, float] | None:
        """The trick that is being called out, and its age."""
        now = self.get_tree().tick
        tick = max((tick for tick in self.calls if 0 <= now - tick < CALL_TIME * tw.TICK_RATE), default=None)
        return None if tick is None else (self.calls[tick], (now - tick) / tw.TICK_RATE)

    def _draw(self, canvas: tw.Canvas) -> None:
        ride = self.ride
        for surfer in ride.surfers:
            if not self.get_tree().finished and surfer.seat != ride.benched:
                draw_balance(canvas, surfer)
                self._draw_controls(canvas, surfer.seat)
        if isinstance(ride, Solo):
            self._draw_solo(canvas, ride)
        else:
            self._draw_versus(canvas, ride)
        self._draw_warnings(canvas)

    def _draw_warnings(self, canvas: tw.Canvas) -> None:
        """Arrows at the arches, from a surge's announcement until it comes out of them."""
        for surge in self.ride.surges:
            alpha = tw.clamp(surge.age * 6) * tw.clamp((surge.y - lens.BRIDGE_Y + 2) / 2)
            if alpha <= 0 or self.get_tree().finished:
                continue
            color = GOLD.lerp(EMBER, tw.clamp(surge.height * 3 - 0.4)).with_alpha(alpha)
            slide = 0.0 if self.get_tree().reduced_motion else surge.age * 2.5 % 1 * 8
            for share in (-0.5, 0.0, 0.5):
                across = tw.clamp(surge.x + share * surges.HALF_WIDTH, 0.4, river.WIDTH - 0.4)
                x, y = lens.on_screen(across, lens.BRIDGE_Y) + (0, 12 - slide)
                for drop in (0, 13) if not share else (6,):
                    arrow = [(x - 14, y + 9 - drop), (x, y - drop), (x + 14, y + 9 - drop)]
                    canvas.draw_polyline(arrow, color, 5)
            style.draw_shout(canvas, "Surge", lens.on_screen(surge.x, lens.BRIDGE_Y) + (0, 40), 19, color)

    def _draw_controls(self, canvas: tw.Canvas, seat: int) -> None:
        jump, crouch = (tw.Input.get_prompt(action, seat) for action in ("jump", "crouch"))
        lean = "Mouse" if jump == "Click" else style.steering_prompt(seat)
        prompts = [(lean, "Lean"), (jump, "Jump"), (crouch, "Crouch")]
        style.CONTROLS.draw(canvas, prompts, (style.from_edge(seat, 140), 27), seat)

    def _draw_clock(self, canvas: tw.Canvas, seconds: float, caption: str = "") -> None:
        if not self.ride.practice:
            canvas.draw_cached(_draw_clock, math.ceil(seconds - 1e-6), caption)

    def _draw_solo(self, canvas: tw.Canvas, ride: Solo) -> None:
        (score,) = ride.scores
        self._draw_clock(canvas, ride.time_left)
        style.draw_plate(canvas, (142, TOP_ROW), (196, 44), style.TEAM_COLORS[0])
        style.draw_portrait(canvas, 0, (50, TOP_ROW - 2), 70)
        canvas.draw_string(f"{score.points:,}", (220, TOP_ROW), 30, GOLD, align="right", bold=True)
        if score.combo and not self.get_tree().finished:
            centre, sweep = (276, TOP_ROW), math.tau * tw.clamp(score.combo_time / tricks.COMBO_TIME)
            color = GOLD.lerp(EMBER, (score.combo - 1) / (tricks.BEST_COMBO - 1))
            canvas.draw_circle(centre, 27, style.INK.with_alpha(0.9))
            canvas.draw_arc(centre, 27, math.pi / 2, math.pi / 2 + sweep, color, 5)
            style.draw_text(canvas, f"\N{MULTIPLICATION SIGN}{score.combo}", centre, 22, color)
        self._draw_crowd_meter(canvas, 1.0 if self.get_tree().finished else score.excitement)
        if self.get_tree().finished:
            self._draw_result(canvas, ride)
        elif self.call is not None:
            call, age = self.call
            (x, y), alpha = lens.on_screen(*call.place), tw.clamp((CALL_TIME - age) * 5)
            place = tw.Vector2(tw.clamp(x, 300, 980), y + 175 + 26 * tw.smoothstep(0, 1 / 3, age))
            style.draw_shout(canvas, call.trick, place + (0, 30), 30, FOAM.with_alpha(alpha))
            style.draw_shout(canvas, f"+{call.points}", place, 24, GOLD.with_alpha(alpha))
            if call.repeated:
                color = PARCHMENT.with_alpha(alpha)
                style.draw_shout(canvas, "Repeats score less", place + (0, 58), 17, color)

    def _draw_crowd_meter(self, canvas: tw.Canvas, excitement: float) -> None:
        style.draw_plate(canvas, (1156, TOP_ROW), (216, 44))
        style.draw_text(canvas, "Crowd", (1092, TOP_ROW), 17)
        _draw_meter(canvas, (1128, TOP_ROW - 6), 118, 12, excitement)
        if self.records is not None and self.records.scores and not self.get_tree().finished:
            style.draw_plate(canvas, (1196, TOP_ROW - 44), (136, 30))
            style.draw_text(canvas, f"Best {self.records.scores[0].points:,}", (1196, TOP_ROW - 44), 15)

    def _draw_result(self, canvas: tw.Canvas, ride: Solo) -> None:
        """At the side, clear of the rider and of the menu that follows."""
        records, score, x = self.records, ride.scores[0], 1128.0
        table = records.scores if records is not None else []
        tall = 168 + (52 + 28 * KEPT) * bool(table)
        canvas.draw_rect((x - 136, 640 - tall), (272, tall), style.INK, radius=22)  # hides the crowd
        style.draw_plate(canvas, (x, 640 - tall / 2), (272, tall), GOLD)
        style.draw_text(canvas, "New best!" if records and records.place == 0 else "Time!", (x, 612), 22)
        style.draw_text(canvas, f"{score.points:,}", (x, 572), 46, GOLD)
        rows = {"Tricks": f"{score.tricks:,}", "Spray": f"{int(score.spray):,}", "Falls": str(ride.falls)}
        for index, (label, value) in enumerate(rows.items()):
            style.draw_text(canvas, value, (x - 82 + 82 * index, 522), 18)
            canvas.draw_string(label, (x - 82 + 82 * index, 499), 14, FROST, align="center")
        if records is None or not table:
            return
        title = f"High scores, assist {'on' if is_assisted(self.get_tree()) else 'off'}"
        canvas.draw_line((x - 112, 476), (x + 112, 476), FROST.with_alpha(0.4), 1)
        title = title if records.saved else "This score could not be saved"
        style.draw_text(canvas, title, (x, 454), 15, FROST)
        for place in range(KEPT):
            y, color = 422 - 28 * place, GOLD if place == records.place else PARCHMENT
            canvas.draw_string(str(place + 1), (x - 110, y), 16, color.with_alpha(0.7))
            if place < len(table):
                points, day = table[place]
                canvas.draw_string(f"{points:,}", (x - 4, y), 18, color, align="right", bold=True)
                canvas.draw_string(day, (x + 112, y), 14, color.with_alpha(0.7), align="right")
            else:
                canvas.draw_line((x - 30, y), (x - 6, y), FROST.with_alpha(0.4), 2)

    def _draw_versus(self, canvas: tw.Canvas, ride: Versus) -> None:
        for seat, wins in enumerate(ride.wins):
            canvas.draw_cached(style.draw_bouts, seat, NAMES[seat], wins, BOUTS_TO_WIN)
            if (strain := ride.surfers[seat].strain) and not self.get_tree().finished:
                _draw_strain(canvas, style.from_edge(seat, 176), strain)
        coming = bool(ride.countdown)
        self._draw_clock(canvas, BOUT_LIMIT if coming else ride.time_left, f"Bout {ride.bout + coming}")
        if ride.contested and ride.time_left <= HURRY_TIME:
            style.draw_plate(canvas, (MIDDLE, TOP_ROW - 24), (320, 28), EMBER)
            style.draw_text(canvas, "At 0:00, the nearest to the bridge wins", (MIDDLE, TOP_ROW - 24), 15)


def _draw_clock(canvas: tw.Canvas, left: int, caption: str) -> None:
    color, shift = EMBER if left <= HURRY_TIME else PARCHMENT, 42 * bool(caption)
    style.draw_plate(canvas, (MIDDLE, TOP_ROW + 14), (96 + 2 * shift, 36))
    style.draw_text(canvas, f"{left // 60}:{left % 60:02}", (MIDDLE + shift, TOP_ROW + 14), 23, color)
    style.draw_text(canvas, caption, (MIDDLE - 38, TOP_ROW + 14), 17, FROST)


def _draw_meter(canvas: tw.Canvas, corner: tw.Point, wide: float, tall: float, share: float) -> None:
    canvas.draw_rect(corner, (wide, tall), PARCHMENT.with_alpha(0.18), radius=tall / 2)
    canvas.draw_rect(corner, (tw.lerp(tall, wide, share), tall), GOLD.lerp(EMBER, share), radius=tall / 2)


def _draw_strain(canvas: tw.Canvas, x: float, strain: float) -> None:
    y = TOP_ROW - 38
    style.draw_plate(canvas, (x, y), (168, 26), GOLD.lerp(EMBER, strain))
    style.draw_text(canvas, "Strain", (x - 49, y), 14)
    _draw_meter(canvas, (x - 20, y - 4), 90, 8, strain)
