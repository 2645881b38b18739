"""The ship cards: each captain's hold, the people aboard, and those saved and lost."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch import look, outlook
from tidewright.scenes.seawatch.rules.state import GOAL, SLOTS, STONE, Ship
from tidewright.scenes.seawatch.table.layout import CARD_HEIGHT, CARD_WIDTH, GAP, Layout

SLOT, BAR, LEAST_PORTRAIT = 27, 66, 50
FACTS = 228
"""The width of all but the portrait, which gives way when the text is larger."""


class ShipCard(tw.Node2D):
    seat, slot_size, active, role = 0, 4, False, ""
    has_goal, width = True, float(CARD_WIDTH)
    ship = Ship()

    def arrange(self, layout: Layout) -> None:
        self.width = layout.card_width
        left = layout.left + GAP + self.seat * round(self.width * layout.scale + GAP)
        layout.place(self, (left, layout.bottom + 5))

    def _draw(self, canvas: tw.Canvas) -> None:
        key = (
            *vars(self.ship).values(),
            self.slot_size,
            self.active,
            self.role,
            self.width,
            self.get_tree().color_blind,
        )
        canvas.draw_cached(self._draw_card, key=key)

    def _draw_card(self, canvas: tw.Canvas) -> None:
        ship, color, left = self.ship, look.ship_color(self, self.seat), self.width - FACTS
        rim, width = (color, 3.0) if self.active else (color.lerp(look.DEEP, 0.55), 1.5)
        look.draw_panel(canvas, (self.width, CARD_HEIGHT), rim, width)
        if left > LEAST_PORTRAIT:
            if ship.character:
                canvas.draw_texture(look.portrait(ship.character), (left / 2, 62), (0.85 * left,) * 2)
            place = left / 2, 24 if ship.character else 48
            canvas.draw_texture(look.SHIP_PICTURES[self.seat], place, (min(left, 58),) * 2)
        name, x = look.SHIPS[self.seat], left
        if self.get_tree().color_blind:
            look.draw_emblem(canvas, self.seat, (x + 6, 87), 6)
            x += 16
        canvas.draw_string(name, (x, 87), 15, color, bold=True)
        if ship.character:
            x += canvas.get_string_width(name, 15, True) + 7
            canvas.draw_string(ship.traits.short, (x, 87), 12, look.DIM)
            if ship.traits.breaks_through and not ship.broke_through:
                x += canvas.get_string_width(ship.traits.short, 12) + 10
                canvas.draw_texture("seawatch/breakthrough.png", (x, 87), (16, 16))
        self._draw_hold(canvas, left)
        self._draw_people(canvas, left)
        self._draw_tally(canvas, left)

    def _draw_hold(self, canvas: tw.Canvas, left: float) -> None:
        filled = [
            (kind, min(units - start, self.slot_size))
            for kind, units in enumerate(self.ship.hold)
            for start in range(0, units, self.slot_size)
        ]
        canvas.draw_texture("seawatch/slots.png", (left + SLOTS * SLOT / 2, 61), (SLOTS * SLOT + 6, 36))
        for index, (kind, units) in enumerate(filled):
            x = left + index * SLOT
            canvas.draw_texture(look.ICONS[kind], (x + 11, 64), (21, 21))
            canvas.draw_string(str(units), (x + 17, 53), 12, look.FOAM, bold=True, shadow=look.WELL)
        canvas.draw_texture(look.ICONS[0], (left + 191, 87), (17, 17))
        color = look.PARCHMENT if self.ship.fuel or self.ship.docked else look.DANGER
        canvas.draw_string(str(self.ship.fuel), (left + 202, 87), 14, color, bold=True)

    def _draw_people(self, canvas: tw.Canvas, left: float) -> None:
        ship = self.ship
        if not ship.people:
            text = "In port" if ship.docked else f"Nobody aboard, {outlook.rations(ship)}"
            canvas.draw_string(text if ship.hex else "", (left, 33), 12, look.DIM)
            return
        canvas.draw_texture(look.PEOPLE, (left + 9, 33), (20, 20))
        text = f"{ship.people * STONE}{' ILL' * ship.ill} aboard, {outlook.rations(ship)}"
        color = look.DANGER if ship.ill or ship.food < ship.people else look.PARCHMENT
        look.draw_fitted(canvas, text, (left + 22, 33), 13, color, 200, bold=True)

    def _draw_tally(self, canvas: tw.Canvas, left: float) -> None:
        ship, start = self.ship, left
        if self.role:
            fill, ink = (look.GOLD, look.INK) if self.role == "you" else (look.WELL, look.DIM)
            width = canvas.get_string_width(self.role, 11, True) + 12
            x, y = (5, 82) if left > LEAST_PORTRAIT else (left, 6)
            canvas.draw_rect((x, y), (width, 16), fill, radius=8)
            canvas.draw_string(self.role, (x + 6, y + 9), 11, ink, bold=True)
            start += 0 if left > LEAST_PORTRAIT else width + 4
        if self.has_goal:
            length = left + BAR - start
            canvas.draw_rect((start, 10), (length, 8), look.WELL, radius=4)
            if ship.score > 0:
                canvas.draw_rect((start, 10), (length * min(ship.score / GOAL, 1), 8), look.SAFE, radius=4)
        canvas.draw_string(f"{ship.saved * STONE} saved", (left + BAR + 8, 14), 13, look.SAFE, bold=True)
        # Clear of the shell's menu button, in the corner of the last card.
        canvas.draw_string(f"{ship.lost * STONE} lost", (self.width - 30, 14), 12, look.DIM, align="right")
