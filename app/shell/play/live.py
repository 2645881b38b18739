"""A match being played."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from dataclasses import replace

from tidewright.ecs.world.vector import Vector2
from tidewright.matches.match import Match
from tidewright.matches.replays import Setup
from tidewright.shell import routes
from tidewright.shell.context import ShellContext
from tidewright.shell.play.base import PlayScreen
from tidewright.shell.play.lobby import LobbyPage
from tidewright.shell.play.menus import EndingMenu
from tidewright.shell.widgets.badges import Notice
from tidewright.systems.input.events import InputEvent
from tidewright.systems.input.seating import HALVES, ControlEvent
from tidewright.systems.replay.format import SHOW
from tidewright.systems.replay.library import Retention
from tidewright.systems.ui import theme
from tidewright.systems.ui.menu import Choice

COUNTDOWN_SECONDS, COUNT_SECONDS = 1.8, 0.6
NOTICE_SECONDS = 8.0


class LiveScreen(PlayScreen):
    def __init__(self, setup: Setup, overlay: str | None = None, match: Match | None = None) -> None:
        """With no `match`, it starts one."""
        match, devices = match or setup.start(), setup.devices or {}
        try:
            with match.blaming(SHOW):  # a table is only built now
                tree = match.display_tree
            super().__init__(setup.game, tree, match.humans, devices, setup.backend, overlay)
        except Exception:  # no loop is there yet to close the match
            match.close()
            raise
        self.setup, self.match = setup, match
        self.hosting = match.host.hosting if match.host else None
        self.networked = self.hosting is not None
        self._countdown = COUNTDOWN_SECONDS if setup.resume and not setup.game.rules else 0.0
        self._notice_left = NOTICE_SECONDS
        self.interface.add_child(Notice(self._countdown_text, 430, 34, theme.GOLD))
        self.interface.add_child(Notice(self._recording_problem, 130, 16, theme.GOLD))
        self.interface.add_child(Notice(self._guest_news, 650, 17, theme.GOLD))

    @property
    def over(self) -> bool:
        return self.match.tree.finished and not (self.match.host and self.match.host.busy)

    def open(self, context: ShellContext) -> None:
        super().open(context)
        if self.match.notice:
            context.notify(self.match.notice)
        if self.hosting is not None:
            for seat, code in self.hosting.codes.items():
                flag = f"--join {self.hosting.address}/{code}"
                print(f"{self._game.seats[seat]} joins with {flag}", file=sys.stderr)
            self._invite()

    def deliver(self, event: ControlEvent) -> None:
        if not (self.pages or self.inspector):
            self.match.trail.note(self.tree.tick, event)
        super().deliver(event)

    def deliver_pointer(self, position: Vector2) -> None:
        if not (self.pages or self.inspector):
            self.match.trail.note(self.tree.tick, position)
        super().deliver_pointer(position)

    def crashed(self, error: Exception) -> None:
        self.match.blame(error)

    def leave_unattended(self) -> None:
        if self.match.humans and not (self.setup.game.rules or self.pages or self.over):
            self.open_menu()

    def update(self, seconds: float) -> None:
        self._seat_pads()
        paused = bool(self.pages) and not (isinstance(self.menu, EndingMenu) or self.hosting)
        if self._recording_problem():
            self._notice_left -= seconds
        if self._countdown > 0 and not paused:
            self._countdown -= seconds
            paused = True
        if paused:  # the player may now restart, or leave it for hours
            self.match.progress.store()
        speed = 1.0 if self.networked else self.context.settings["play", "speed"] / 100
        self._run(0 if paused else self.ticks_due(seconds * speed), self.match.step)
        for page in self.pages[-1:]:
            page.poll()
        if self.hosting is not None and self.match.recorder is not None:
            self.context.settings.keep_invitation(self.match.recorder.path, self.hosting.invitation)

    def close(self) -> None:
        if isinstance(self.route, routes.Play):  # a restart
            self.match.abandon()
        self.match.close()
        if (recorder := self.match.recorder) is not None and not recorder.problem:
            over = self.match.tree.finished or recorder.retention is Retention.PRUNABLE
            hint = "" if over else f"\nTo continue it, run:\n{self.match.command('resume', recorder.path)}"
            print(f"Saved {recorder.path}{hint}", file=sys.stderr)

    def _send(self, events: Iterable[InputEvent]) -> None:
        for event in events:
            if self.setup.game.rules:
                self.match.trail.note(self.tree.tick, event)
            super()._send([event])

    def _pause_choices(self) -> list[Choice]:
        saving = self.match.recorder is not None and self.match.recorder.recording
        return [
            ("Resume", self.pop),
            ("Restart", self._restart),
            *([("Guests", self._invite)] if self.hosting else []),
            *self._reference_choices(),
            ("Save and leave" if saving else "Leave to the menu", self._leave),
            ("Save and quit" if saving else "Quit", self._quit),
        ]

    def _ending_choices(self) -> list[Choice]:
        again = "Rematch" if len(self.match.players) > 1 else "Play again"
        change = "Change seats" if len(self._game.seats) > 1 else "Options"
        return [
            (again, self._restart),
            *self._replay_choice(),
            (change, self._change_seats),
            ("Menu", self._leave),
        ]

    def _replay_choice(self) -> list[Choice]:
        if (recorder := self.match.recorder) is None or not recorder.path.is_file():
            return []
        return [("Watch the replay", lambda: self._watch(recorder.path, self._again()))]

    def _again(self) -> Setup:
        """The same seats and devices, with any pad that has taken the place of another."""
        here = [*HALVES, *self.context.connected]
        devices = (self.setup.devices or {}) if self.setup.game.rules else self.seating.claims
        kept = {device: seat for device, seat in devices.items() if device in here}
        return replace(self.setup.again(), devices=kept)

    def _invite(self) -> None:
        assert self.hosting is not None
        self.push(LobbyPage(self, self._game, self.hosting))

    def _guest_news(self) -> str:
        hosting = self.hosting
        if hosting is None or not hosting.absent or self.pages or self.over:
            return ""
        name, code = self._game.seats[hosting.absent[0]], hosting.codes[hosting.absent[0]]
        return f"{name} is away, and can join {hosting.address} with the code {code}"

    def _restart(self) -> None:
        if self.hosting is not None:
            self.hosting.close(returning=True)  # the next match takes its port
        self.go(routes.Play(self._again(), self.overlays.shown))

    def _change_seats(self) -> None:
        self._leave(self._again())

    def _countdown_text(self) -> str:
        if self._countdown <= 0 or self.pages:
            return ""
        names = " and ".join(self.setup.game.seats[seat] for seat in self.match.humans)
        count = math.ceil(self._countdown / COUNT_SECONDS - 1e-9)
        return f"{names}, ready in {count}" if names and self.tree.seats > 1 else f"Ready in {count}"

    def _recording_problem(self) -> str:
        recorder = self.match.recorder
        return recorder.problem if recorder is not None and self._notice_left > 0 else ""
