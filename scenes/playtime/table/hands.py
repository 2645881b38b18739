"""Both seats' scores, cards and used piles, with their hover text."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.playtime.rules.catalog import CARDS
from tidewright.scenes.playtime.table import paint
from tidewright.scenes.playtime.table.controls import CHEAT_ACTIONS
from tidewright.scenes.playtime.table.layout import BANNERS, COLORS, HANDS, NAMES, NOTE, PILES, TEAMS, Box
from tidewright.scenes.playtime.table.marks import Layer
from tidewright.scenes.playtime.table.paint import FADED, GOLD, INK, PAPER

ROW = 48


def draw_card(canvas: tw.Canvas, name: str, seat: int, box: Box, zoom: float = 1.0) -> None:
    """Its back, if the name is hidden."""
    canvas.draw_rect(box.corner, (box.width - 5, 12), "#2c265470", radius=6)
    if name not in CARDS:
        canvas.draw_texture(f"playtime/back_{TEAMS[seat]}.png", box.centre, box.size)
        return
    canvas.draw_texture("playtime/card.png", box.centre, box.size)
    paint.picture(canvas, f"cheat_{name}", box.centre + (0, 0.13 * box.height), 0.68 * box.width)
    if box.width > 80:
        size = paint.fitted(canvas, CARDS[name].name, 13 * zoom, box.width - 6)
        paint.label(canvas, CARDS[name].name, box.centre - (0, 0.29 * box.height), size, INK)


class Hands(Layer):
    def _draw(self, canvas: tw.Canvas) -> None:
        for far, seat in enumerate(self.table.seats):
            side = self.table.room.sides[seat]
            canvas.draw_cached(
                self._banner, BANNERS[far], seat, side.knockouts, self._role(seat), key=self.zoom
            )
            canvas.draw_cached(self._pile, PILES[far], seat, tuple(side.used), key=self.zoom)
            for slot, (name, box) in enumerate(zip(side.hand, HANDS[far], strict=True)):
                if not name:
                    canvas.draw_rect(box.grown(-4).corner, box.grown(-4).size, "#33233f40", radius=9)
                elif name in CARDS:
                    self._own_card(canvas, name, seat, slot, box)
                else:
                    canvas.draw_cached(draw_card, name, seat, box)

    def _role(self, seat: int) -> str:
        player = self.table.players[seat]
        role = f"{player[4:]} bot" if player.startswith("bot:") else "online" if player == "remote" else ""
        return "you" if seat == self.table.viewer else role

    def _banner(self, canvas: tw.Canvas, box: Box, seat: int, knockouts: int, role: str) -> None:
        paint.plaque(canvas, box, COLORS[seat])
        paint.picture(canvas, f"badge_{TEAMS[seat]}", box.corner + (20, 23), 60)
        canvas.draw_string(
            NAMES[seat], box.corner + (54, 28 + 7 * (self.zoom - 1) if role else 22), 18, PAPER, bold=True
        )
        canvas.draw_string(role, box.corner + (54, 12), 12 * self.zoom, "#b9c4dc")
        goal = max(self.table.rules.goal, knockouts)
        for star in range(goal):
            spot = box.corner + (box.width - 24 - min(30, 150 / goal) * (goal - 1 - star), 22)
            tint = "#ffffff" if star < knockouts else "#90a0ff58"
            canvas.draw_texture("playtime/star.png", spot, (30, 30), tint)

    def _own_card(self, canvas: tw.Canvas, name: str, seat: int, slot: int, box: Box) -> None:
        controls = self.table.controls
        box = box._replace(y=box.y + (10 if slot == controls.held else 5 * (slot == controls.hovered_slot)))
        if slot == controls.held:
            canvas.draw_rect(box.grown(2).corner, box.grown(2).size, GOLD, radius=12)
        canvas.draw_cached(draw_card, name, seat, box, self.zoom)
        if key := paint.control(CHEAT_ACTIONS[slot]):
            size = 13 * self.zoom
            canvas.draw_prompt(
                key, (box.centre.x - canvas.get_prompt_width(key, size) / 2, box.y + 19 - size), size
            )

    def _pile(self, canvas: tw.Canvas, box: Box, seat: int, used: tuple[str, ...]) -> None:
        if not used:
            canvas.draw_rect(box.corner, box.size, "#33233f50", radius=8)
        for height, name in enumerate(used[-3:]):
            draw_card(canvas, name, seat, box._replace(x=box.x + 2 * height - 2, y=box.y + 2 * height))
        lift = 2 * max(min(len(used), 3) - 1, 0)
        place = box.corner + (box.width / 2 + lift - 2, 16 + lift) if used else box.centre
        paint.label(canvas, f"Used {len(used)}", place, min(12 * self.zoom, 14.5), INK if used else PAPER)


class Notes(Layer):
    """The text of whatever card or pile the player is looking at."""

    @property
    def card(self) -> tuple[str, str] | None:
        """The name of the card to explain, and a heading for it."""
        table, controls = self.table, self.table.controls
        slot = controls.hovered_slot if controls.held is None else controls.held
        if slot is not None and (name := table.room.sides[table.near].hand[slot]) in CARDS:
            return name, CARDS[name].name
        return table.spotlight if table.clock < table.spotlight_until else None

    @property
    def piles(self) -> list[int]:
        """The seats whose used piles are spread out."""
        both, pointer = tw.Input.is_action_pressed("used_piles"), self.table.controls.pointer
        return [seat for seat, box in zip(self.table.seats, PILES, strict=True) if both or box.holds(pointer)]

    def _draw(self, canvas: tw.Canvas) -> None:
        if card := self.card:
            note = NOTE._replace(height=NOTE.height + 150 * (self.zoom - 1))
            top, size = note.corner + (82, note.height), paint.fitted(canvas, card[1], 16 * self.zoom, 200)
            paint.paper(canvas, note)
            paint.picture(canvas, f"cheat_{card[0]}", top - (40, 52), 66)
            canvas.draw_string(card[1], top - (0, 22), size, INK, bold=True)
            paint.paragraph(
                canvas, CARDS[card[0]].text, top - (0, 44 + 10 * (self.zoom - 1)), 198, 14 * self.zoom
            )
        elif any(box.holds(self.table.controls.pointer) for box in HANDS[1]):
            seat = self.table.seats[1]
            count = sum(map(bool, self.table.room.sides[seat].hand))
            box = Box(NOTE.x, 466, NOTE.width, 42)
            paint.paper(canvas, box)
            text = f"{NAMES[seat]} has {count} secret cheat{'s' * (count != 1)} left"
            canvas.draw_string(text, box.centre, 15 * self.zoom, INK, align="center")
        for column, seat in enumerate(self.piles):
            self._spread(canvas, seat, 966 - (360 * self.zoom + 10) * column)

    def _spread(self, canvas: tw.Canvas, seat: int, right: float) -> None:
        side, zoom = self.table.room.sides[seat], self.zoom
        width = 360 * zoom
        pitch = min(ROW * zoom, 650 / max(len(side.used), 1))
        height = 56 + pitch * max(len(side.used), 1)
        box = Box(
            right - width,
            min(56, 712 - height) if seat == self.table.near else max(690 - height, 8),
            width,
            height,
        )
        paint.paper(canvas, box, COLORS[seat])
        top = box.corner + (0, height)
        canvas.draw_string(f"{NAMES[seat]}'s used cheats", top + (16, -24), 18, INK, bold=True)
        canvas.draw_string(
            f"{len(side.deck)} in the deck", top + (width - 16, -24), 13 * zoom, FADED, align="right"
        )
        if not side.used:
            canvas.draw_string("None yet.", top + (16, -66), 15 * zoom, FADED)
        for row, name in enumerate(side.used):
            paint.picture(canvas, f"cheat_{name}", top + (32, -68 - pitch * row), 40)
            canvas.draw_string(CARDS[name].name, top + (60, -55 - pitch * row), 14 * zoom, INK, bold=True)
            paint.paragraph(
                canvas, CARDS[name].text, top + (60, -55 - 15 * zoom - pitch * row), width - 70, 12 * zoom
            )
