"""What the real-time duel tells its players: aim, reload, lives, power, the calendar and the score."""

from __future__ import annotations

import math

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import seasons, specials, tuning, waters
from tidewright.scenes.duel.castle import Castle
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.fireballs import GRAVITY, trajectory
from tidewright.scenes.duel.look import panels
from tidewright.scenes.duel.look.climate import CLIMATES, GOLD, INK, PARCHMENT, TEAM_COLORS

ARC_DOTS = 22
VERDICT_SECONDS, REMARK_SECONDS = 3.0, 0.8


class AimGuides(tw.Node2D):
    """For each castle: the arc of its next shot, its scatter, its reload, and the reach of its special."""

    cosmetic = True
    duel: Duel | None = None
    _remarks: dict[int, tuple[str, float]] = {}

    def remark(self, seat: int, text: str) -> None:
        """Say beside a seat's sight why its press did nothing."""
        self._remarks[seat] = text, tw.get_time(self)

    def label_of(self, seat: int) -> str:
        text, since = self._remarks.get(seat, ("", 0.0))
        if self.duel is not None and self.duel.phase == "ready":
            people = [one for one in (0, 1) if tw.Input.get_prompt("fire", one)]
            return "Your aim" if people == [seat] else ""
        return text if 0 <= tw.get_time(self) - since < REMARK_SECONDS else ""

    def _draw(self, canvas: tw.Canvas) -> None:
        if (duel := self.duel) is not None and duel.phase != "over":
            for castle in duel.castles[:1] if duel.practice else duel.castles:
                if castle.power:
                    season = duel.seasons.of_castle(castle.seat)
                    canvas.draw_cached(self._draw_reach, castle.seat, castle.aim, season)
                self._draw_arc(canvas, castle)
                self._draw_sight(canvas, castle)
            for castle in duel.castles:
                if label := self.label_of(castle.seat):
                    self._draw_label(canvas, castle, label)

    def _draw_arc(self, canvas: tw.Canvas, castle: Castle) -> None:
        (x, y), (across, up) = trajectory(castle.seat, castle.aim)
        step, lead = tuning.flight_time(castle.seat, castle.aim) / ARC_DOTS, tw.get_time(self) * 1.5 % 1
        times, alpha = [(dot + lead) * step for dot in range(ARC_DOTS - 1)], 0.45 if castle.reload else 1.0
        dots = np.array([(x + across * time, y + (up - GRAVITY / 2 * time) * time) for time in times])
        canvas.draw_multiline(dots, dots, PARCHMENT.with_alpha(0.85 * alpha**1.5), 0.28)
        canvas.draw_multiline(dots, dots, TEAM_COLORS[castle.seat].with_alpha(alpha), 0.19)

    def _draw_sight(self, canvas: tw.Canvas, castle: Castle) -> None:
        # Beneath the surface, each team at its own depth, so that neither hides the ships or the other.
        aim, color, ready = castle.aim, TEAM_COLORS[castle.seat], castle.reload == 0
        y, spread = _depth(castle.seat), tuning.scatter(castle.seat, aim)
        canvas.draw_cached(_draw_band, aim, y, spread, color)
        badge, sweep = (aim, y - 0.9), math.tau * (1 - castle.reload / tuning.RELOAD)
        canvas.draw_circle(badge, 0.72, INK.with_alpha(0.75))
        canvas.draw_arc(badge, 0.72, math.pi / 2 - sweep, math.pi / 2, PARCHMENT if ready else color, 0.15)
        emblem = f"ui/emblem_{tuning.TEAM_ART[castle.seat]}.png"
        canvas.draw_texture(emblem, badge, (0.9, 0.9), (1, 1, 1, 1.0 if ready else 0.55))

    def _draw_label(self, canvas: tw.Canvas, castle: Castle, label: str) -> None:
        scale = self.get_tree().text_scale
        width = 0.34 * scale * len(label) + 0.7
        x, y = castle.aim - tuning.heading(castle.seat) * (1.0 + width / 2), _depth(castle.seat) - 0.9
        canvas.draw_rect((x - width / 2, y - 0.5), (width, 1.0), INK.with_alpha(0.85), radius=0.5)
        canvas.draw_string(label, (x, y), 0.6 * scale, PARCHMENT, align="center", bold=True)

    def _draw_reach(self, canvas: tw.Canvas, seat: int, aim: float, season: int) -> None:
        color, half, y = CLIMATES[season].magic, specials.reach(season), _depth(seat) - 2.35
        canvas.draw_texture("duel/beam.png", (aim, y + 3.6), (half * 2.6, 8), color.with_alpha(0.55))
        for side in (-1, 1):
            x = aim + side * half
            canvas.draw_line((aim + side * 0.8, y), (x - side * 0.3, y), color, 0.09)
            canvas.draw_polygon([(x, y), (x - side * 0.4, y + 0.22), (x - side * 0.4, y - 0.22)], color)
            for dot in range(9):
                canvas.draw_circle((x, y + 0.4 + (tuning.SEA_LEVEL - y - 0.4) * dot / 8), 0.055, color)
        canvas.draw_texture(f"duel/token_{tuning.SEASONS[season]}.png", (aim, y), (1.25, 1.25))


def _draw_band(canvas: tw.Canvas, aim: float, y: float, spread: float, color: tw.Color) -> None:
    band = [(aim - spread, y + 0.35), (aim - spread, y), (aim + spread, y), (aim + spread, y + 0.35)]
    canvas.draw_polyline(band, INK.with_alpha(0.45), 0.25)
    canvas.draw_polyline(band, color, 0.13)
    canvas.draw_polygon([(aim - 0.3, y), (aim + 0.3, y), (aim, y + 0.55)], color)


def _depth(seat: int) -> float:
    return tuning.SEA_LEVEL - 1.15 - 0.3 * seat


class Hud(tw.Node2D):
    duel: Duel | None = None

    def _draw(self, canvas: tw.Canvas) -> None:
        if (duel := self.duel) is None:
            return
        time, layout = tw.get_time(self), panels.layout_of(self)
        for castle in duel.castles:
            seat, crowns = castle.seat, 1 if duel.drill else duel.wins_needed
            panels.draw_lives(canvas, layout, seat, castle.lives, time, duel.wins[seat], crowns)
            if castle.power and duel.phase != "over":
                prompt, season = tw.Input.get_prompt("cast", seat), duel.seasons.of_castle(seat)
                panels.draw_special(canvas, layout, seat, season, castle.power, prompt, time)
            if not self.get_tree().finished:
                prompts = [(panels.aim_prompt(seat), "Aim"), (tw.Input.get_prompt("fire", seat), "Fire")]
                layout.draw_prompts(canvas, prompts, layout.x(seat, 14), seat)
        self._draw_calendar(canvas, layout, duel)
        if duel.drill and duel.phase != "over":
            self._draw_tally(canvas, layout, duel.castles[0])
        if duel.drill or not duel.practice:
            self._draw_banner(canvas, layout, duel)

    def _draw_tally(self, canvas: tw.Canvas, layout: panels.Layout, castle: Castle) -> None:
        record = castle.record
        counts = {"Sunk": record.sunk, "Backfires": record.backfires, "Pearls": record.pearls}
        parts = [f"{name}: {count}" for name, count in counts.items() if count]
        if parts := [f"Shots left: {castle.shots_left}"] * (castle.shots_left is not None) + parts:
            panels.draw_note(canvas, layout, "    ".join(parts), panels.TOKEN_ROW + layout.taller, GOLD)

    def _draw_calendar(self, canvas: tw.Canvas, layout: panels.Layout, duel: Duel) -> None:
        """The bar fills until the next front enters, and stays full while that crosses."""
        year, crossing = duel.seasons, (tuning.WIDTH + 2 * seasons.OVERRUN) / seasons.FRONT_SPEED
        since = (year.clock - seasons.FIRST_FRONT) % seasons.LENGTH
        progress = 1.0 if year.left != year.right else (since - crossing) / (seasons.LENGTH - crossing)
        minutes, seconds = divmod(int(abs(duel.deadline - duel.phase_time)), 60)  # a drill's counts down
        caption = (
            f"{minutes}:{seconds:02}" if duel.phase == "fight" else f"Bout {duel.bout}" * (not duel.drill)
        )
        panels.draw_calendar(canvas, layout, year.left, progress, caption)

    def _draw_banner(self, canvas: tw.Canvas, layout: panels.Layout, duel: Duel) -> None:
        tree = self.get_tree()
        time = duel.phase_time
        score = f"Bouts: Red {duel.wins[0]}, Blue {duel.wins[1]}."
        if duel.phase == "ready":
            title, advice = waters.SEAS[tree.options["sea"]]
            if duel.bout > 1 and duel.wins_needed > 1:
                title = "Final bout" if min(duel.wins) == duel.wins_needed - 1 else f"Bout {duel.bout}"
            panels.draw_banner(canvas, layout, title, advice if duel.bout == 1 else score, time * 4)
            count = max(math.ceil(tuning.READY_TIME - time), 1)
            panels.draw_plate(canvas, (610, 670), 530, 60, GOLD)
            canvas.draw_string(str(count), (640, 530), 38, PARCHMENT, align="center", bold=True)
        elif duel.phase == "fight":
            panels.draw_banner(canvas, layout, "Fire!", shown=tw.clamp((0.8 - time) * 4))
        elif duel.drill:
            panels.draw_banner(canvas, layout, "Cease fire", shown=tw.clamp((VERDICT_SECONDS - time) * 4))
        else:
            winner, feat, end = duel.bout_winner, "takes the bout", tuning.PAUSE_TIME
            if tree.finished:
                winner, feat, end = tree.winner, "holds the sea", VERDICT_SECONDS
            title = "Both castles fall" if winner is None else f"{tuning.TEAM_NAMES[winner]} {feat}"
            shown = tw.clamp((time - 0.4) * 4) * tw.clamp((end - time) * 4)
            why = panels.verdict(duel.bout_winner, [castle.lives for castle in duel.castles])
            note = f"{why} {score}" if duel.wins_needed > 1 else why
            panels.draw_banner(canvas, layout, title, note, shown, winner)
