"""The page that shows a toy's patterns, and the ten toys of the draft."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.playtime.rules.catalog import CARDS, PATTERNS, TEAM, TOYS, ToyKind
from tidewright.scenes.playtime.rules.state import Toy
from tidewright.scenes.playtime.table import paint
from tidewright.scenes.playtime.table.intent import Intent
from tidewright.scenes.playtime.table.layout import COLORS, DRAFT, NAMES, TEAMS, Box
from tidewright.scenes.playtime.table.marks import Layer
from tidewright.scenes.playtime.table.paint import FADED, GOLD, INK, PAPER

MOVE_BOX, ATTACK_BOX = Box(26, 284, 130, 130), Box(164, 284, 130, 130)


class Sheet(Layer):
    """The page and its two boxes are part of the floor's picture, which is cheaper to draw."""

    def _draw(self, canvas: tw.Canvas) -> None:
        toy = self.table.inspected
        canvas.draw_cached(self._page, key=(*vars(toy).values(), self._standing(toy), self.zoom))

    def _page(self, canvas: tw.Canvas) -> None:
        toy, zoom = self.table.inspected, self.zoom
        kind, color = TOYS[toy.kind], COLORS[toy.seat]
        paint.picture(canvas, f"base_{TEAMS[toy.seat]}", (72, 476), 62)
        paint.picture(canvas, f"toy_{toy.kind}", (72, 503), 84)
        canvas.draw_string(kind.name, (124, 520), 21, INK, bold=True)
        canvas.draw_string(self._standing(toy), (124, 498), min(13 * zoom, 15.5), FADED)
        health = f"{max(toy.health, 0)}/{kind.health}"
        for x, icon, text in (
            (134, "heart", health),
            (200, "pow", f"{toy.damage} damage" if zoom == 1 else f"{toy.damage} dmg"),
        ):
            paint.picture(canvas, icon, (x, 470), 26)
            canvas.draw_string(text, (x + 15, 470), 14 * zoom, INK, bold=True)
        for box, title in ((MOVE_BOX, "Jumps" if kind.jumps else "Moves"), (ATTACK_BOX, kind.attack.name)):
            paint.label(canvas, title, (box.centre.x, 427), 14 * zoom, INK)
        self._moves(canvas, toy, kind, color)
        cell = self._grid(canvas, ATTACK_BOX, max(math.ceil(kind.attack.reach - 0.5), 2), toy.seat)
        paint.swath(canvas, kind.attack, ATTACK_BOX.centre, math.pi / 2, cell, color, 0.5)
        card = CARDS[kind.cheat]
        if zoom == 1:  # larger words need the picture's room
            paint.picture(canvas, f"cheat_{kind.cheat}", (56, 226), 60)
        left, y = (94, 258) if zoom == 1 else (28, 266)
        canvas.draw_string(f"Cheat: {card.name}", (left, y), 15 * zoom, INK, bold=True)
        paint.paragraph(canvas, card.text, (left, y - 20 - 10 * (zoom - 1)), 290 - left, 14 * zoom)

    def _standing(self, toy: Toy) -> str:
        if self.table.room.phase == "setup":
            return "From the toy shelf"
        away = f"back in round {toy.back}" if toy.back > self.table.room.round else "coming back"
        state = away if toy.tile is None else "tapped" if toy.tapped else "ready"
        return f"{NAMES[toy.seat]}'s, {state}"

    def _grid(self, canvas: tw.Canvas, box: Box, reach: int, seat: int) -> float:
        """Squared paper with the toy in the middle. Returns the size of a square."""
        cell = box.width / (2 * reach + 1)
        offsets = [cell * line for line in range(1, 2 * reach + 1)]
        starts = [(box.x + at, box.y) for at in offsets] + [(box.x, box.y + at) for at in offsets]
        right, top = box.corner + box.size
        ends = [(box.x + at, top) for at in offsets] + [(right, box.y + at) for at in offsets]
        canvas.draw_multiline(starts, ends, "#a9c498", 1)
        paint.picture(canvas, f"badge_{TEAMS[seat]}", box.centre, cell * 1.05)
        return cell

    def _moves(self, canvas: tw.Canvas, toy: Toy, kind: ToyKind, color: str) -> None:
        steps = range(1, 1 if toy.frozen else kind.steps + toy.stride + 1)
        offsets = [(x * step, y * step) for x, y in PATTERNS[kind.pattern] for step in steps]
        reach = min(max([2, *(x for x, _ in offsets)]), 6)
        cell = self._grid(canvas, MOVE_BOX, reach, toy.seat)
        for x, y in offsets:
            if max(abs(x), abs(y)) <= reach:
                corner = MOVE_BOX.centre + (cell * (x - 0.4), cell * (y - 0.4))
                canvas.draw_rect(corner, (0.8 * cell, 0.8 * cell), color, radius=cell / 5)


class Draft(Layer):
    def _draw(self, canvas: tw.Canvas) -> None:
        intent = self.table.intent
        if intent is None or intent.step != "draft":
            return
        paint.plaque(canvas, Box(341, 140, 598, 476), GOLD)
        paint.label(canvas, f"{NAMES[intent.seat]}, pick your toys", (640, 584), 28, PAPER)
        canvas.draw_string(f"{len(intent.picks)} of {TEAM}", (916, 582), 18, GOLD, align="right", bold=True)
        for kind, box in DRAFT.items():
            self._card(canvas, intent, kind, box.grown(3) if kind == self.table.controls.draft_kind else box)

    def _card(self, canvas: tw.Canvas, intent: Intent, kind: str, box: Box) -> None:
        toy, picked, middle = TOYS[kind], kind in intent.picks, box.centre
        if box != DRAFT[kind]:
            canvas.draw_rect(box.grown(4).corner, box.grown(4).size, GOLD, radius=15)
        paint.paper(canvas, box, COLORS[intent.seat] if picked else "#d9b06a")
        if picked:
            paint.picture(canvas, f"base_{TEAMS[intent.seat]}", middle + (0, 4), 92)
        else:
            canvas.draw_circle(middle + (0, 26), 46, "#d3e4bc")
        paint.picture(canvas, f"toy_{kind}", middle + (0, 36 + 6 * picked), 104)
        paint.label(
            canvas, toy.name, middle - (0, 48), paint.fitted(canvas, toy.name, 12.5 * self.zoom, 104), INK
        )
        for x, icon, number in ((-30, "heart", toy.health), (16, "pow", toy.damage)):
            paint.picture(canvas, icon, middle + (x, -73), 24)
            canvas.draw_string(str(number), middle + (x + 14, -73), 16 * self.zoom, INK, bold=True)
