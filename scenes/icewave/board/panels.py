"""What the card game shows over the river: the cards, the surfboards, the landings' marks and the score."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.icewave.board import layout
from tidewright.scenes.icewave.board.layout import REGION, Fate
from tidewright.scenes.icewave.board.pieces import Piece
from tidewright.scenes.icewave.board.rules import BOUTS_TO_WIN, NUMBERS
from tidewright.scenes.icewave.look import style
from tidewright.scenes.icewave.look.style import FROST, INK, MIDDLE, PARCHMENT, Screen, draw_plate, draw_text
from tidewright.scenes.icewave.surfer import NAMES

if TYPE_CHECKING:
    from tidewright.scenes.icewave.board.table import CardTable

CARD, CARDS_AT, CARD_STEP = tw.Vector2(90, 120), tw.Vector2(MIDDLE, 556), 106
DEEP = tw.Color.of("#12476b")
SAYING_TIME = 1.4


def _draw_note(canvas: tw.Canvas, screen: Screen, text: str, y: float, edge: tw.Color) -> None:
    draw_plate(canvas, (MIDDLE, y), (canvas.get_string_width(text, screen.em(18), True) + 44, 36), edge)
    draw_text(canvas, text, (MIDDLE, y), screen.em(18))


def _draw_tag(canvas: tw.Canvas, screen: Screen, text: str, centre: tw.Vector2, color: tw.Color) -> None:
    wide = max(canvas.get_string_width(text, screen.em(16), True) + 18, 28)
    canvas.draw_rect(centre - (wide / 2 + 2, 16), (wide + 4, 32), INK, radius=16)
    canvas.draw_rect(centre - (wide / 2, 14), (wide, 28), color, radius=14)
    draw_text(canvas, text, centre, screen.em(16), INK)


class CardPanels(tw.Node2D):
    table: CardTable

    def clear(self) -> None:
        self.wins: list[int] | None = None
        """The score, while an animation has it ahead of the table's view."""
        self._banner: tuple[str, str, int | None, float, float] = ("", "", None, 0.0, 0.0)
        self._saying = "", 0.0

    def announce(self, title: str, note: str, seat: int | None, duration: float) -> None:
        now = tw.get_time(self)
        self._banner, self._saying = (title, note, seat, now, now + duration), ("", 0.0)

    def say(self, text: str) -> None:
        self._saying = text, tw.get_time(self) + SAYING_TIME

    def _draw(self, canvas: tw.Canvas) -> None:
        table, now, screen = self.table, tw.get_time(self), Screen.of(self)
        for seat, won in enumerate(self.wins or table.view.wins):
            canvas.draw_cached(style.draw_bouts, screen, seat, NAMES[seat], won, BOUTS_TO_WIN)
            self._draw_surfboard(canvas, screen, table.pieces[seat])
        caption = f"Bout {table.view.bout}" + f": {NAMES[table.mover]} to move" * bool(table.cards)
        if (most := max(wins := table.view.wins)) == BOUTS_TO_WIN:
            caption = f"{NAMES[wins.index(most)]} wins, {most} bouts to {min(wins)}"
        edge = style.TEAM_COLORS[table.mover] if table.cards else FROST
        canvas.draw_cached(_draw_note, screen, caption, screen.top_row + 11, edge)
        self._draw_landings(canvas, screen)
        for card in table.cards:
            canvas.draw_cached(_draw_card, card.number, card.slot, card.lift, card.turned, card.alpha)
        title, note, winner, start, end = self._banner
        style.draw_banner(canvas, screen, 474, title, note, min(now - start, end - now) * 6, winner)
        self._draw_advice(canvas, screen, now)

    def _draw_advice(self, canvas: tw.Canvas, screen: Screen, now: float) -> None:
        table, prompt = self.table, tw.Input.get_prompt
        if now < self._saying[1]:
            _draw_note(canvas, screen, self._saying[0], 436, FROST)
        if table.coached:
            return
        if table.legal:
            lean = "Mouse" if prompt("confirm") == "Click" else style.steering_prompt(0)
            prompts = [(lean, "Place your weight"), (prompt("confirm"), "Commit")]
            numpad = [("Numpad", "Once to look, twice to commit")] * prompt("weight_5").startswith("Num")
            screen.draw_prompts(canvas, prompts + numpad, MIDDLE, 0.5)
        elif table.busy and table.viewer is not None:
            screen.draw_prompts(canvas, [(prompt("confirm"), "Hurry")], MIDDLE, 0.5)

    def _draw_surfboard(self, canvas: tw.Canvas, screen: Screen, piece: Piece) -> None:
        table, seat = self.table, piece.seat
        centre, active = layout.surfboard_at(screen, seat), seat == table.mover and bool(table.cards)
        forces = table.forces or [card.number for card in table.cards if card.turned > 0.5]
        canvas.draw_cached(_draw_regions, screen, seat, active, tuple(forces))
        if active:
            token = centre + piece.token * REGION
            canvas.draw_circle(token - (1, 3), 17, INK.with_alpha(0.5), softness=3)
            canvas.draw_circle(token, 16, PARCHMENT)
            canvas.draw_circle(token, 13.5, style.TEAM_COLORS[seat])
            draw_text(canvas, str(piece.weight), token, screen.em(18))

    def _draw_landings(self, canvas: tw.Canvas, screen: Screen) -> None:
        """Each card's number where it would put the mover, and beneath the card what would come of that."""
        table, taken = self.table, list[tw.Vector2]()
        for force in table.forces:
            cell, fate = layout.outcome(table.view, table.pieces[table.mover].weight, force)
            at = layout.seen_at(cell) + ((0, -24) if cell in table.view.cells else (0, 0))
            taken.append(at)
            at += (0, 34 * (taken.count(at) - 1))
            text = str(force) if fate is Fate.SAFE else f"{force}: {fate.label.lower()}"
            color = fate.color(self.get_tree().color_blind)
            canvas.draw_cached(_draw_tag, screen, text, at, color)
            card = next(card for card in table.cards if card.number == force)
            if card.turned == 1:
                below = CARDS_AT + (card.slot * CARD_STEP, -78)
                draw_plate(canvas, below, (102, 28), color)
                draw_text(canvas, fate.label, below, screen.em(14), color)


def _draw_regions(
    canvas: tw.Canvas, screen: Screen, seat: int, active: bool, forces: tuple[int, ...]
) -> None:
    tint = tw.Color(1, 1, 1) if active else tw.Color(0.8, 0.76, 0.88)
    canvas.draw_texture(
        f"icewave/surfboard_{style.TEAMS[seat]}.png", layout.surfboard_at(screen, seat), (180, 400), tint
    )
    for number in NUMBERS:
        at, wet = layout.region_at(screen, seat, number), active and number in forces
        square = at - (REGION / 2 - 2,) * 2, (REGION - 4, REGION - 4)
        canvas.draw_rect(*square, DEEP if wet else INK.with_alpha(0.14), radius=8)
        if wet:
            canvas.draw_rect(*square, style.SHALLOWS, radius=8, width=2.5)
        draw_text(canvas, str(number), at, screen.em(18), PARCHMENT if wet else INK.with_alpha(0.7))


def _draw_card(canvas: tw.Canvas, force: int, slot: float, lift: float, turned: float, alpha: float) -> None:
    centre, facing = CARDS_AT + (slot * CARD_STEP, lift * CARD.y), -math.cos(math.pi * turned)
    picture = "icewave/card_face.png" if facing > 0 else "icewave/card_back.png"
    canvas.draw_texture(picture, centre, CARD * (max(abs(facing), 0.05), 1), (1, 1, 1, alpha))
    if facing < 0.6:
        return
    draw_text(canvas, str(force), centre + (0, 29), 34, DEEP.with_alpha(alpha))
    for number in NUMBERS:
        at = centre + (layout.region_offset(number) * (16 * facing, 16)) + (0, -17)
        ink = DEEP.with_alpha(alpha * (1 if number == force else 0.16))
        canvas.draw_rect(at - (6.5, 6.5), (13, 13), ink, radius=3)
