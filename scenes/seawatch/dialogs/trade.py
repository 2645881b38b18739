"""Making an offer to another ship, and answering one."""

from __future__ import annotations

import dataclasses

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.dialogs.base import EDGE, FOOT, GAP, WIDTH, Dialog
from tidewright.scenes.seawatch.rules.commands import Offer, Reply
from tidewright.scenes.seawatch.rules.play import cannot_decline, exchange
from tidewright.scenes.seawatch.rules.state import STONE
from tidewright.scenes.seawatch.table.reports import terms

COLUMN = (WIDTH - 2 * EDGE + GAP) / 3


def preview_exchange(dialog: Dialog, offer: Offer) -> None:
    seats = dialog.season.seat, offer.to
    ship, other = (dataclasses.replace(dialog.season.ships[seat]) for seat in seats)
    exchange(ship, other, offer)
    dialog.table.preview({seats[0]: ship, seats[1]: other})


class Trade(Dialog):
    height = 176
    partner: int = 0

    def build(self) -> None:
        self.title, self.offer = f"an offer to {look.SHIPS[self.partner]}", Offer(self.partner)
        places = [(EDGE + kind % 2 * COLUMN, FOOT + 1 + 42 * (kind < 2), COLUMN - GAP) for kind in range(4)]
        self.steppers = [self.stepper(kind, place, self._adjust) for kind, place in enumerate(places)]
        left, offering = EDGE + 2 * COLUMN, tw.Button(text="Make the offer")
        self.button(offering, (left, FOOT + 43, COLUMN - GAP, 35), lambda: self.table.submit(self.offer))
        self.button(tw.Button(text="Cancel"), (left, FOOT + 1, COLUMN - GAP, 35), self.table.reopen)
        self.focus_first(self.find_children(tw.Button))
        self.prompt(("confirm", "Choose"), ("back", "Cancel"))
        self._describe()

    def heed(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("back"):
            self.table.reopen()

    def _adjust(self, kind: int, step: int) -> None:
        """Plus is more for this ship, and minus is more for the other."""
        offer = Offer(self.partner, *(one - step * (at == kind) for at, one in enumerate(self.offer.amounts)))
        ship, other = ((*one.hold, one.people) for one in (self.ship, self.season.ships[self.partner]))
        if -other[kind] <= offer.amounts[kind] <= ship[kind]:
            self.offer = offer
            self._describe()
        else:
            self.notice = self.table.rules.check(self.season, self.seat, offer)

    def _describe(self) -> None:
        offer, other = self.offer, self.season.ships[self.partner]
        for stepper, amount, unit in zip(self.steppers, offer.amounts, (1, 1, 1, STONE), strict=True):
            stepper.caption = f"{'give' if amount > 0 else 'get'} {abs(amount) * unit}" if amount else "0"
        self.notice = self.table.rules.check(self.season, self.seat, offer) if any(offer.amounts) else ""
        self.remark = "Minus gives, and plus asks. The cards show what each ship would have."
        if cannot_decline(other, offer):
            self.remark = "The Humanitarian cannot refuse people when nothing is asked in return."
        if not self.notice:
            preview_exchange(self, offer)


class Proposal(Dialog):
    height = 136

    def build(self) -> None:
        offer = self.season.offer
        assert offer is not None
        ill = offer.people > 0 and self.season.ships[self.season.seat].ill
        self.title = f"{look.SHIPS[self.season.seat]} makes an offer"
        self.remark = f"You would {terms(offer, 'take on', 'hand over')}.{' The people are ill.' * ill}"
        preview_exchange(self, offer)
        self.focus_first(self.row([("Accept", Reply(True)), ("Decline", Reply(False))], FOOT + 2))
        self.prompt(("confirm", "Choose"))
