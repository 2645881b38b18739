"""A match being played."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from dataclasses import replace

from tidewright.ecs.vector import Vector2
from tidewright.replays import Setup as Setup
from tidewright.replays import game_finder, open_replay
from tidewright.screens.chips import Notice
from tidewright.screens.desk import Desk
from tidewright.screens.hosted import remember_hosting
from tidewright.screens.pages.menus import EndingMenu
from tidewright.screens.screen import Screen
from tidewright.screens.seated import SeatedScreen
from tidewright.screens.viewer import ViewerScreen
from tidewright.systems.input.events import InputEvent
from tidewright.systems.input.seating import HALVES, ControlEvent
from tidewright.systems.replay.library import Standing
from tidewright.systems.ui import theme
from tidewright.systems.ui.menu import Choice

COUNTDOWN_SECONDS, COUNT_SECONDS = 1.8, 0.6
NOTICE_SECONDS = 8.0


def screen_for(setup: Setup, overlay: str | None = None) -> LiveScreen:
    from tidewright.screens.lessons import TutorialScreen  # which is built on this module

    return (TutorialScreen if setup.tutorial else LiveScreen)(setup, overlay)


class LiveScreen(SeatedScreen):
    def __init__(self, setup: Setup, overlay: str | None = None) -> None:
        self.setup, self.match = setup, setup.start()
        match = self.match
        super().__init__(
            setup.game, match.open_stage(), match.humans, setup.devices or {}, setup.backend, overlay
        )
        self.hosting = match.host.hosting if match.host else None
        self.networked, self._overlay = self.hosting is not None, overlay
        self._countdown = COUNTDOWN_SECONDS if setup.resume and not setup.game.rules else 0.0
        self._notice_left = NOTICE_SECONDS
        self.interface.add_child(Notice(self._countdown_text, 430, 34, theme.GOLD))
        self.interface.add_child(Notice(self._recording_problem, 130, 16, theme.GOLD))
        self.interface.add_child(Notice(self._guest_news, 650, 17, theme.GOLD))

    @property
    def over(self) -> bool:
        """Whether the ending has begun on screen."""
        return self.match.tree.finished and not (self.match.host and self.match.host.busy)

    def open(self, desk: Desk) -> None:
        super().open(desk)
        if self.match.news:
            desk.say(self.match.news)
        if self.hosting is not None:
            for seat, code in self.hosting.codes.items():
                print(
                    f"{self._game.seats[seat]} joins with --join {self.hosting.address}/{code}",
                    file=sys.stderr,
                )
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
        self._overlay = self.overlays.shown
        paused = bool(self.pages) and not (isinstance(self.menu, EndingMenu) or self.hosting)
        if self._recording_problem():
            self._notice_left -= seconds
        if self._countdown > 0 and not paused:
            self._countdown -= seconds
            paused = True
        self._run(0 if paused else self.ticks_due(seconds), self.match.step)
        for page in self.pages[-1:]:
            page.poll()
        if self.hosting is not None and self.match.recorder is not None:
            remember_hosting(self.desk.settings, self.match.recorder.path, self.hosting.invitation)

    def close(self) -> None:
        self.match.close()
        if (recorder := self.match.recorder) is not None and not recorder.problem:
            over = self.match.tree.finished or recorder.standing is Standing.SPARE
            hint = "" if over else " (`tidewright resume` continues it)"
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
            ("Save and quit" if saving else "Quit", lambda: self.go(lambda: None)),
        ]

    def _ending_choices(self) -> list[Choice]:
        recorder = self.match.recorder
        choices: list[Choice] = [("Rematch" if len(self.match.players) > 1 else "Play again", self._restart)]
        if recorder is not None and recorder.path.is_file():
            choices.append(("Watch the replay", lambda: self.go(self._viewer)))
        change = "Change seats" if len(self._game.seats) > 1 else "Options"
        return [*choices, (change, self._change_seats), ("Menu", self._leave)]

    def _again(self) -> Setup:
        """The same seats and devices, with any pad that has taken the place of another."""
        here = [*HALVES, *self.desk.connected]
        devices = (self.setup.devices or {}) if self.setup.game.rules else self.seating.claims
        return replace(
            self.setup.again(), devices={one: seat for one, seat in devices.items() if one in here}
        )

    def _invite(self) -> None:
        from tidewright.screens.pages.lobby import LobbyPage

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
        self.go(lambda: screen_for(self._again(), self._overlay))
        if self.next is not self:
            self.match.abandon()

    def _change_seats(self) -> None:
        self.go(lambda: self._title(self._again()))

    def _viewer(self) -> Screen:
        assert self.match.recorder is not None
        setup, again = self.setup, self._again()
        game, playback = open_replay(self.match.recorder.path, setup.backend, game_finder(known=setup.game))
        return ViewerScreen(game, playback, self.overlays.shown, lambda: self._title(again), setup.backend)

    def _countdown_text(self) -> str:
        if self._countdown <= 0 or self.pages:
            return ""
        names = " and ".join(self.setup.game.seats[seat] for seat in self.match.humans)
        count = math.ceil(self._countdown / COUNT_SECONDS - 1e-9)
        return f"{names}, ready in {count}" if names and self.tree.seats > 1 else f"Ready in {count}"

    def _recording_problem(self) -> str:
        recorder = self.match.recorder
        return recorder.problem if recorder is not None and self._notice_left > 0 else ""
