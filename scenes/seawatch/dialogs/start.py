"""Choosing a character, and then a home port."""

from __future__ import annotations

import textwrap
from functools import partial

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.dialogs.base import EDGE, FOOT, GAP, Dialog
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.captains import CHARACTERS
from tidewright.scenes.seawatch.rules.commands import ChooseCharacter, ChoosePort

CARD = (212, 310)


class CharacterCard(tw.Button):
    character: str = ""
    taken_by: str = ""

    def _draw(self, canvas: tw.Canvas) -> None:
        traits, (width, top), lit = CHARACTERS[self.character], CARD, self.has_focus()
        canvas.draw_rect((0, 0), CARD, "#1f5f86" if lit else look.WELL, radius=12, bottom_color=look.WELL)
        if lit:
            canvas.draw_rect((0, 0), CARD, look.GOLD, radius=12, width=2.5)
        fade = 0.35 if self.disabled else 1.0
        canvas.draw_texture(look.portrait(self.character), (width / 2, top - 76), (132, 132), (1, 1, 1, fade))
        title = f"Captain of {self.taken_by}" if self.taken_by else traits.title
        canvas.draw_string(title, (width / 2, top - 158), 15, look.PARCHMENT, align="center", bold=True)
        for y, (name, meaning), sign, color in (
            (120, traits.strength, "+", look.SAFE),
            (56, traits.weakness, "\N{MINUS SIGN}", look.DANGER),
        ):
            canvas.draw_string(f"{sign} {name}", (14, y), 14, color.with_alpha(fade), bold=True)
            for index, line in enumerate(textwrap.wrap(meaning, 28), 1):
                canvas.draw_string(line, (14, y - 18 * index), 13, look.PARCHMENT.with_alpha(0.85 * fade))


class Captains(Dialog):
    def build(self) -> None:
        width = 2 * EDGE + len(CHARACTERS) * (CARD[0] + GAP) - GAP
        self.position = (640 - self.scale.x * width / 2, max(self.position.y - 4, 110))
        self.size = (width, CARD[1] + FOOT + 62)
        self.title, self.remark = "choose your captain", "Each has one strength and one weakness."
        self.remark += " The strong engine is no help in a rough sea." * self.table.rules.has_calls
        owners = {ship.character: name for ship, name in zip(self.season.ships, look.SHIPS, strict=False)}
        cards = []
        for index, character in enumerate(CHARACTERS):
            command = ChooseCharacter(character)
            card = CharacterCard(character, character=character, taken_by=owners.get(character, ""))
            card.disabled = bool(self.table.check(command))
            box = EDGE + index * (CARD[0] + GAP), FOOT, *CARD
            cards.append(self.button(card, box, partial(self.table.submit, command)))
        self.focus_first(cards)
        self.prompt(("confirm", "Choose"))


class HomePorts(Dialog):
    height = 136

    def build(self) -> None:
        self.title, self.remark = "choose your home port", "The last captain to sail chooses first."
        if len(self.season.ships) == 1:
            self.remark = "You start there, and may land people in any port."
        marks = self.table.marks
        free = [port for port in board.HOME_PORTS if not self.table.check(ChoosePort(port))]
        marks.offer(dict.fromkeys(free, False), None)
        if len(marks.choices) == 1:
            self.title = "one home port is left"
            self.remark = "You sail first, so the others chose before you. Any port may let people land."
        buttons = self.row([(board.PORTS[port], ChoosePort(port)) for port in board.HOME_PORTS], FOOT + 2)
        for button, port in zip(buttons, board.HOME_PORTS, strict=True):
            button.focus_entered.connect(partial(marks.point_at, port))
        self.focus_first(buttons)
        self.prompt(("confirm", "Choose"))

    def heed(self, event: tw.InputEvent) -> None:
        pointer = tw.Input.get_pointer()
        if event.is_action_pressed("point") and pointer and (port := board.hex_at(pointer)):
            self.table.submit(ChoosePort(port))
        super().heed(event)
