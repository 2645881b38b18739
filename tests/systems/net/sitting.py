"""A host and its guests in one process, over loopback."""

import time

from tidewright.matches.guest import Guest
from tidewright.matches.match import Match
from tidewright.systems.net.addresses import Invitation


def run_until(stepper, condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "The condition never held."
        stepper.step()
        time.sleep(0.0005)


class Sitting:
    def __init__(self, game, players, folder, seed=1):
        self.game, self.folder, self.guests = game, folder, []
        self.match = Match(game, seed, players, "numpy", folder / "host.replay")
        self.table = self.match.display_tree.current_scene
        self.hosting = self.match.host.open_seats(Invitation(port=0))

    @property
    def referee(self):
        return self.match.host.referee

    def join(self, seat):
        record, code = self.folder / f"guest-{seat}.replay", self.hosting.codes[seat]
        guest = Guest(self.hosting.address, code, self.game.name, lambda *_: self.game, "numpy", record)
        self.guests.append(guest)
        run_until(self, lambda: guest.ending or (guest.display_tree and (guest.started or guest.absent)))
        assert not guest.ending
        return guest

    def step(self):
        for one in (self.match, *self.guests):
            one.step()

    def close(self):
        for one in (*self.guests, self.match):
            one.close()
