"""The pieces of a HUD, drawn from plain values in a `CanvasLayer`'s 1280x720 units."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.climate import CLIMATES, GOLD, INK, PARCHMENT, TEAM_COLORS, ease_out, shine
from tidewright.scenes.duel.specials import NAMES

MIDDLE, TOP_ROW, TOKEN_ROW, ROLL_ROW = 640.0, 682.0, 631.0, 612.0
TUMBLE_TIME, ROLL_TIME = 0.55, 2.4
CONTROLS = tw.PromptBar(INK.with_alpha(0.75), separation=16, margins=(12, 14))


class Layout(NamedTuple):
    """How far the window reaches past the usual screen at each side and at the top, and the text's scale."""

    wider: float = 0.0
    taller: float = 0.0
    text: float = 1.0

    def x(self, seat: int, distance: float) -> float:
        """From a seat's own edge of the window."""
        return distance - self.wider if seat == 0 else 2 * MIDDLE + self.wider - distance

    def draw_prompts(
        self, canvas: tw.Canvas, prompts: list[tuple[str, str]], x: float, anchor: float
    ) -> None:
        CONTROLS.draw(canvas, prompts, (x, 14 + 13 * self.text - self.taller), anchor)


def layout_of(node: tw.Node) -> Layout:
    left, bottom = node.get_tree().get_visible_rect().position
    return Layout(-left, -bottom, node.get_tree().text_scale)


def draw_plate(canvas: tw.Canvas, ends: tw.Point, y: float, height: float, edge: tw.Color) -> None:
    """A dark plate between two x, as opaque as its `edge`."""
    corner, size, radius = (min(ends), y - height / 2), (abs(ends[1] - ends[0]), height), min(height / 2, 22)
    top, bottom = INK.with_alpha(0.74 * edge.a), INK.with_alpha(0.9 * edge.a)
    canvas.draw_rect(corner, size, top, radius=radius, bottom_color=bottom)
    canvas.draw_rect(corner, size, edge, radius=radius, width=2)


def draw_lives(
    canvas: tw.Canvas, layout: Layout, seat: int, lives: int, time: float, wins: int = 0, needed: int = 1
) -> None:
    """A seat's arms and hearts in its top corner, and crowns for bouts if it needs more than one."""
    beat = 4 * abs(math.sin(time * 5)) if lives == 1 else 0.0
    canvas.draw_cached(_draw_lives, layout, seat, lives, beat, wins, needed if needed > 1 else 0)


def _draw_lives(
    canvas: tw.Canvas, layout: Layout, seat: int, lives: int, beat: float, wins: int, crowns: int
) -> None:
    y = TOP_ROW + layout.taller
    end = 296 + crowns * 30 if crowns else 286
    draw_plate(canvas, (layout.x(seat, 40), layout.x(seat, end)), y, 44, TEAM_COLORS[seat])
    canvas.draw_texture(f"ui/emblem_{tuning.TEAM_ART[seat]}.png", (layout.x(seat, 50), y - 2), (68, 68))
    for index in range(tuning.LIVES):
        picture, side = ("heart", 32 + beat) if index < lives else ("heart_empty", 32)
        canvas.draw_texture(f"ui/{picture}.png", (layout.x(seat, 108 + index * 36), y), (side, side))
    if crowns:
        x = layout.x(seat, 277)
        canvas.draw_line((x, y - 12), (x, y + 12), PARCHMENT.with_alpha(0.25), 1.5)
    for index in range(crowns):
        tint = (1, 1, 1, 1) if index < wins else (0.55, 0.7, 1, 0.42)
        canvas.draw_texture("duel/crown.png", (layout.x(seat, 299 + index * 30), y + 1), (28, 28), tint)


def draw_special(
    canvas: tw.Canvas,
    layout: Layout,
    seat: int,
    season: int,
    count: int = 1,
    prompt: str = "",
    time: float = 0.0,
) -> None:
    """Beneath a seat's lives: the special that it can cast in `season`, how often, and its control."""
    name, color = NAMES[season] + f" x{count}" * (count > 1), CLIMATES[season].magic
    y, size = TOKEN_ROW + layout.taller, 17 * layout.text
    text_end = 138 + canvas.get_string_width(name, size, bold=True)
    key = canvas.get_prompt_width(prompt, 12 * layout.text) if prompt else -8
    draw_plate(canvas, (layout.x(seat, 100), layout.x(seat, text_end + key + 24)), y, 2 * size, color)
    shine(canvas, (layout.x(seat, 108), y), (96, 96), color, 0.55 + 0.2 * math.sin(time * 4))
    canvas.draw_texture(f"duel/token_{tuning.SEASONS[season]}.png", (layout.x(seat, 108), y), (50, 50))
    canvas.draw_string(
        name, (layout.x(seat, 138), y), size, PARCHMENT, align="right" if seat else "left", bold=True
    )
    if prompt:
        canvas.draw_prompt(prompt, (layout.x(seat, text_end + 10 + key * seat), y + 1), 12 * layout.text)


def draw_calendar(canvas: tw.Canvas, layout: Layout, season: int, progress: float, caption: str) -> None:
    """The season, and a bar that fills towards the sign of the next. `caption` is a clock or a round."""
    width, y = 148 * layout.text, TOP_ROW + layout.taller
    canvas.draw_cached(_draw_season, season, progress > 0.8, caption, y, layout.text)
    filled = max(width * tw.clamp(progress), 6)
    canvas.draw_rect((MIDDLE + 2 - width / 2, y - 14), (filled, 6), CLIMATES[season].magic, radius=3)


def _draw_season(canvas: tw.Canvas, season: int, ending: bool, caption: str, y: float, scale: float) -> None:
    coming, half = tuning.SEASONS[(season + 1) % len(tuning.SEASONS)], 74 * scale
    left, right = MIDDLE + 2 - half, MIDDLE + 2 + half
    draw_plate(canvas, (left - 50, right + 46), y, 44, GOLD.lerp(INK, 0.35))
    canvas.draw_texture(f"duel/sign_{tuning.SEASONS[season]}.png", (left - 25, y), (34, 34))
    side, alpha = (30, 1.0) if ending else (24, 0.7)
    canvas.draw_texture(f"duel/sign_{coming}.png", (right + 22, y), (side, side), (1, 1, 1, alpha))
    canvas.draw_string(tuning.SEASONS[season].title(), (left, y + 6), 17 * scale, PARCHMENT, bold=True)
    canvas.draw_string(caption, (right, y + 6), 14 * scale, PARCHMENT.with_alpha(0.8), align="right")
    canvas.draw_rect((left, y - 14), (2 * half, 6), PARCHMENT.with_alpha(0.18), radius=3)


def draw_note(canvas: tw.Canvas, layout: Layout, text: str, y: float, edge: tw.Color) -> None:
    """A line on a plate in the middle of the screen, as opaque as its `edge`."""
    size = 18 * layout.text
    size *= min(1200 / max(canvas.get_string_width(text, size), 1), 1)
    half = canvas.get_string_width(text, size) / 2 + 22
    draw_plate(canvas, (MIDDLE - half, MIDDLE + half), y, size + 19, edge)
    canvas.draw_string(text, (MIDDLE, y), size, PARCHMENT.with_alpha(edge.a), align="center")


def draw_roll(
    canvas: tw.Canvas, layout: Layout, rolls: tuple[int, int], winner: int, wasted: bool, age: float, y: float
) -> None:
    """The roll for the token, `age` seconds after it was made. It is over after `ROLL_TIME`."""
    alpha, settled = tw.clamp(age * 8) * tw.clamp((ROLL_TIME - age) * 4), age - TUMBLE_TIME
    if alpha <= 0:
        return
    half = 104 * layout.text
    draw_plate(canvas, (MIDDLE - half, MIDDLE + half), y - 2, 84, GOLD.lerp(INK, 0.35).with_alpha(alpha))
    for seat, roll in enumerate(rolls):
        left = 1 - tw.clamp(age / TUMBLE_TIME)
        face = roll if settled >= 0 else (int(age * 18) * 5 + seat * 2) % 6 + 1
        place = MIDDLE - 58 * tuning.heading(seat), y + 9 + 14 * left * abs(math.sin(age * 17))
        dim = 0.45 if settled >= 0 and seat != winner else 1.0
        tint = TEAM_COLORS[seat].lerp("#ffffff", 0.45).with_alpha(alpha * dim)
        turn = 7 * left**2 * tuning.heading(seat)
        canvas.draw_texture(f"ui/die_{face}.png", place, (44, 44), tint, rotation=turn)
    name = tuning.TEAM_NAMES[winner]
    outcome = f"{name} already has a token" if wasted else f"{name} wins the token"
    verdict = "Roll for the token" if settled < 0 else outcome
    canvas.draw_string(
        verdict, (MIDDLE, y - 28), 14 * layout.text, PARCHMENT.with_alpha(alpha), align="center", bold=True
    )
    flown = 0.0 if wasted else ease_out((settled - 0.25) / 0.6)
    coin = tw.Vector2(MIDDLE, y + 9).lerp((layout.x(winner, 108), TOKEN_ROW + layout.taller), flown)
    canvas.draw_texture("duel/token.png", coin, (40, 40), (1, 1, 1, alpha * tw.clamp(12 - 12 * flown)))


def aim_prompt(seat: int = 0) -> str:
    left, right, fire = (tw.Input.get_prompt(action, seat) for action in ("left", "right", "fire"))
    return "Mouse" if fire == "Click" else " / ".join(dict.fromkeys((left, right)))


def verdict(winner: int | None, lives: Sequence[int]) -> str:
    """Why a bout went as it did."""
    if winner is None:
        return "Each let as many ships land."
    loser = tuning.TEAM_NAMES[1 - winner]
    if lives[winner] <= 0:
        return f"Both castles fell, but {loser} let more ships land."
    return f"{loser} let {tuning.LIVES - lives[1 - winner]} ships land."


def draw_banner(
    canvas: tw.Canvas, layout: Layout, title: str, note: str = "", shown: float = 1.0, seat: int | None = None
) -> None:
    """A ribbon across the sky, `shown` from 0 to 1, beneath the arms of a seat if one is given."""
    if shown <= 0:
        return
    y, white = 450 + 26 * (1 - ease_out(shown)), tw.Color(1, 1, 1, tw.clamp(shown))
    if seat is not None:
        shine(canvas, (MIDDLE, y + 78), (260, 220), GOLD, 0.6 * shown)
        canvas.draw_texture(f"ui/emblem_{tuning.TEAM_ART[seat]}.png", (MIDDLE, y + 80), (104, 104), white)
    canvas.draw_texture("duel/ribbon.png", (MIDDLE, y - 6), (620, 108), white)
    canvas.draw_string(title, (MIDDLE, y), 38, GOLD.with_alpha(white.a), align="center", bold=True)
    if note:
        draw_note(canvas, layout, note, y - 78, GOLD.lerp(INK, 0.35).with_alpha(white.a))
