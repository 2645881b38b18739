"""Restocking: a loadout in one press, or unit by unit."""

from __future__ import annotations

import dataclasses
from functools import partial

import tidewright as tw
from tidewright.scenes.seawatch import look, outlook
from tidewright.scenes.seawatch.dialogs.base import EDGE, FOOT, GAP, Dialog
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.commands import Restock
from tidewright.scenes.seawatch.rules.loadouts import LOADOUTS, loadout
from tidewright.scenes.seawatch.rules.state import SLOTS, shifted, slots_for


class LoadoutButton(tw.Button):
    label: str = ""
    order = Restock()

    def _draw(self, canvas: tw.Canvas) -> None:
        super()._draw(canvas)
        middle, color = self.size.x / 2, look.INK if self.has_focus() else look.PARCHMENT
        color = color.with_alpha(0.35) if self.disabled else color
        canvas.draw_string(self.label, (middle, 34), 14, color, align="center", bold=True)
        canvas.draw_rect((7, 4), (self.size.x - 14, 20), look.WELL.with_alpha(0.85), radius=7)
        for kind, units in enumerate(self.order.goods):
            x = middle + (kind - 1) * min(35, (self.size.x - 14) / 3)
            canvas.draw_texture(look.ICONS[kind], (x - 8, 14), (16, 16))
            ink = color if self.disabled else look.PARCHMENT
            canvas.draw_string(str(units), (x + 2, 14), 13, ink, bold=True)


class Quay(Dialog):
    height, narrows = 186, True

    def build(self) -> None:
        ship, table, column = self.ship, self.table, (self.size.x - 2 * EDGE + GAP) / 4
        self.title = f"{board.PORTS[ship.hex]} gives {outlook.counted(ship.allowance, 'unit')} this round"
        orders = {name: loadout(ship, shares, table.rules.slot_size) for name, shares in LOADOUTS.items()}
        buttons = []
        for index, (name, order) in enumerate(orders.items()):
            button = LoadoutButton(name, label=name, order=order, disabled=bool(table.check(order)))
            box = EDGE + index * column, FOOT + 44, column - GAP, 47
            buttons.append(self.button(button, box, partial(table.submit, order)))
            button.focus_entered.connect(partial(self._preview, order))
        places = [(EDGE + index * column, FOOT + 1, column - GAP) for index in range(4)]
        self.steppers = [self.stepper(kind, places[kind], self._adjust) for kind in range(3)]
        self.button(
            tw.Button(text="Load these" if column > 125 else "Load"),
            (*places[3], 35),
            lambda: table.submit(self.draft),
        )
        for other in self.find_children(tw.Button):
            if other not in buttons:
                other.focus_entered.connect(self._preview_draft)
        self.draft = next(iter(orders.values()))
        self._preview_draft()
        self.focus_first(buttons)
        self.prompt(("confirm", "Choose"))

    def _adjust(self, kind: int, step: int) -> None:
        draft = Restock(*(units + step * (one == kind) for one, units in enumerate(self.draft.goods)))
        if not (reason := self.table.rules.check(self.season, self.seat, draft)):
            self.draft = draft
        self._preview_draft()
        self.notice = reason

    def _preview_draft(self) -> None:
        for stepper, units in zip(self.steppers, self.draft.goods, strict=True):
            stepper.caption = str(units)
        self._preview(self.draft)

    def _preview(self, order: Restock) -> None:
        ship = dataclasses.replace(self.ship)
        ship.hold = shifted(ship.hold, order.goods)
        taken = sum(max(units, 0) for units in order.goods)
        slots = slots_for(ship.hold, self.table.rules.slot_size)
        self.remark = f"With {taken} more: {look.listed(ship.hold)}, in {slots} of {SLOTS} slots."
        self.notice = "" if ship.fuel else "With no fuel, the ship cannot leave."
        self.table.preview({self.seat: ship})
