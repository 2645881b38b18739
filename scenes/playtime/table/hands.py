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


def draw_card(canvas: tw.Canvas, name: str, seat: int, box: Box) -> None:
    """Its back, if the name is hidden."""
    canvas.draw_rect(box.corner, (box.width - 5, 12), "#2c265470", radius=6)
    if name not in CARDS:
        canvas.draw_texture(f"playtime/back_{TEAMS[seat]}.png", box.centre, box.size)
        return
    canvas.draw_texture("playtime/card.png", box.centre, box.size)
    paint.picture(canvas, f"cheat_{name}", box.centre + (0, 0.13 * box.height), 0.68 * box.width)
    if box.width > 80:
        paint.label(canvas, CARDS[name].name, box.centre - (0, 0.29 * box.height), 13, INK)


class Hands(Layer):
    def _draw(self, canvas: tw.Canvas) -> None:
        for far, seat in enumerate(self.table.seats):
            side = self.table.room.sides[seat]
            canvas.draw_cached(self._banner, BANNERS[far], seat, side.knockouts, self._role(seat))
            canvas.draw_cached(self._pile, PILES[far], seat, tuple(side.used))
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
        canvas.draw_string(NAMES[seat], box.corner + (54, 28 if role else 22), 18, PAPER, bold=True)
        canvas.draw_string(role, box.corner + (54, 12), 12, "#b9c4dc")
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
        canvas.draw_cached(draw_card, name, seat, box)
        if key := paint.control(CHEAT_ACTIONS[slot]):
            canvas.draw_prompt(key, (box.centre.x - canvas.get_prompt_width(key, 13) / 2, box.y + 6), 13)

    def _pile(self, canvas: tw.Canvas, box: Box, seat: int, used: tuple[str, ...]) -> None:
        if not used:
            canvas.draw_rect(box.corner, box.size, "#33233f50", radius=8)
        for height, name in enumerate(used[-3:]):
            draw_card(canvas, name, seat, box._replace(x=box.x + 2 * height - 2, y=box.y + 2 * height))
        lift = 2 * max(min(len(used), 3) - 1, 0)
        place = box.corner + (box.width / 2 + lift - 2, 16 + lift) if used else box.centre
        paint.label(canvas, f"Used {len(used)}", place, 12, INK if used else PAPER)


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
            paint.paper(canvas, NOTE)
            paint.picture(canvas, f"cheat_{card[0]}", NOTE.corner + (42, 52), 66)
            canvas.draw_string(card[1], NOTE.corner + (82, 82), 16, INK, bold=True)
            paint.paragraph(canvas, CARDS[card[0]].text, NOTE.corner + (82, 60), 198, 14)
        elif any(box.holds(self.table.controls.pointer) for box in HANDS[1]):
            seat = self.table.seats[1]
            count = sum(map(bool, self.table.room.sides[seat].hand))
            box = Box(NOTE.x, 466, NOTE.width, 42)
            paint.paper(canvas, box)
            text = f"{NAMES[seat]} has {count} secret cheat{'s' * (count != 1)} left"
            canvas.draw_string(text, box.centre, 15, INK, align="center")
        for column, seat in enumerate(self.piles):
            self._spread(canvas, seat, 606 - 370 * column)

    def _spread(self, canvas: tw.Canvas, seat: int, x: float) -> None:
        side = self.table.room.sides[seat]
        height = 56 + ROW * max(len(side.used), 1)
        box = Box(x, 56 if seat == self.table.near else 690 - height, 360, height)
        paint.paper(canvas, box, COLORS[seat])
        top = box.corner + (0, height)
        canvas.draw_string(f"{NAMES[seat]}'s used cheats", top + (16, -24), 18, INK, bold=True)
        canvas.draw_string(f"{len(side.deck)} in the deck", top + (344, -24), 13, FADED, align="right")
        if not side.used:
            canvas.draw_string("None yet.", top + (16, -66), 15, FADED)
        for row, name in enumerate(side.used):
            paint.picture(canvas, f"cheat_{name}", top + (32, -68 - ROW * row), 40)
            canvas.draw_string(CARDS[name].name, top + (60, -55 - ROW * row), 14, INK, bold=True)
            paint.paragraph(canvas, CARDS[name].text, top + (60, -70 - ROW * row), 290, 12)
