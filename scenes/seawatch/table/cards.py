"""The ship cards: each captain's hold, the people aboard, and those saved and lost."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch import look, outlook
from tidewright.scenes.seawatch.rules.state import GOAL, SLOTS, STONE, Ship

WIDTH, HEIGHT, GAP = 310, 102, 8
SLOT, LEFT, BAR = 27, 82, 66


class ShipCard(tw.Node2D):
    seat, slot_size, active, role = 0, 4, False, ""
    ship = Ship()

    def _ready(self) -> None:
        self.position = (GAP + self.seat * (WIDTH + GAP), 5)

    def _draw(self, canvas: tw.Canvas) -> None:
        key = *vars(self.ship).values(), self.slot_size, self.active, self.role
        canvas.draw_cached(self._draw_card, key=key)

    def _draw_card(self, canvas: tw.Canvas) -> None:
        ship, color = self.ship, look.SHIP_COLORS[self.seat]
        rim, width = (color, 3.0) if self.active else (color.lerp(look.DEEP, 0.55), 1.5)
        look.draw_panel(canvas, (WIDTH, HEIGHT), rim, width)
        if ship.character:
            canvas.draw_texture(look.portrait(ship.character), (41, 62), (70, 70))
        canvas.draw_texture(look.SHIP_PICTURES[self.seat], (41, 24 if ship.character else 48), (58, 58))
        if self.role:
            fill, ink = (look.GOLD, look.INK) if self.role == "you" else (look.WELL, look.DIM)
            width = canvas.get_string_width(self.role, 11, True) + 12
            canvas.draw_rect((5, 82), (width, 16), fill, radius=8)
            canvas.draw_string(self.role, (11, 91), 11, ink, bold=True)
        name = look.SHIPS[self.seat]
        canvas.draw_string(name, (LEFT, 87), 15, color, bold=True)
        if ship.character:
            x = LEFT + canvas.get_string_width(name, 15, True) + 7
            canvas.draw_string(ship.traits.short, (x, 87), 12, look.DIM)
            if ship.traits.breaks_through and not ship.broke_through:
                canvas.draw_texture("seawatch/breakthrough.png", (67, 88), (22, 22))
        self._draw_hold(canvas)
        self._draw_people(canvas)
        self._draw_tally(canvas)

    def _draw_hold(self, canvas: tw.Canvas) -> None:
        filled = [
            (kind, min(units - start, self.slot_size))
            for kind, units in enumerate(self.ship.hold)
            for start in range(0, units, self.slot_size)
        ]
        canvas.draw_texture("seawatch/slots.png", (LEFT + SLOTS * SLOT / 2, 61), (SLOTS * SLOT + 6, 36))
        for index, (kind, units) in enumerate(filled):
            x = LEFT + index * SLOT
            canvas.draw_texture(look.ICONS[kind], (x + 11, 64), (21, 21))
            canvas.draw_string(str(units), (x + 17, 53), 12, look.FOAM, bold=True, shadow=look.WELL)
        canvas.draw_texture(look.ICONS[0], (267, 87), (17, 17))
        color = look.PARCHMENT if self.ship.fuel or self.ship.docked else look.DANGER
        canvas.draw_string(str(self.ship.fuel), (279, 87), 14, color, bold=True)

    def _draw_people(self, canvas: tw.Canvas) -> None:
        ship = self.ship
        if not ship.people:
            text = "In port" if ship.docked else f"Nobody aboard, {outlook.rations(ship)}"
            canvas.draw_string(text if ship.hex else "", (LEFT, 33), 12, look.DIM)
            return
        canvas.draw_texture(look.PEOPLE, (LEFT + 9, 33), (20, 20))
        text = f"{ship.people * STONE}{' ILL' * ship.ill} aboard, {outlook.rations(ship)}"
        color = look.DANGER if ship.ill or ship.food < ship.people else look.PARCHMENT
        look.draw_fitted(canvas, text, (LEFT + 22, 33), 13, color, 200, bold=True)

    def _draw_tally(self, canvas: tw.Canvas) -> None:
        ship = self.ship
        canvas.draw_rect((LEFT, 10), (BAR, 8), look.WELL, radius=4)
        if ship.score > 0:
            canvas.draw_rect((LEFT, 10), (BAR * min(ship.score / GOAL, 1), 8), look.SAFE, radius=4)
        canvas.draw_string(f"{ship.saved * STONE} saved", (LEFT + BAR + 8, 14), 13, look.SAFE, bold=True)
        # Clear of the shell's menu button, in the corner of the last card.
        canvas.draw_string(f"{ship.lost * STONE} lost", (WIDTH - 30, 14), 12, look.DIM, align="right")
