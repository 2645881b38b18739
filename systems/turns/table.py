"""The node that shows a turn-based game, and through which people play it."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import Any

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.animation.tween import Tween
from tidewright.systems.turns.presenter import TABLES, Presenter
from tidewright.systems.turns.records import Command, Event, Undo

Animation = Generator[float | Tween, None, None]


class Table(Node2D):
    """Shows one seat's view of a turn-based game. Its tree is all for show: nothing in it is recorded.

    Every device reaches it as seat 0, and `submit` acts for `viewer`, whoever that is now.
    """

    refused = Signal[str]()
    """Carries the reason why a command was not accepted."""

    def _show(self, view: Any) -> None:
        """Put everything where `view` says, at once. Called whenever the animations have ended."""

    def _reset(self, view: Any) -> None:
        """The match has begun or jumped, as in a seek: clear what animations left. `_show` follows."""

    def _animate(self, event: Event, after: Any) -> Animation | None:
        """Play an event, yielding seconds or tweens to wait for. `self.view` then becomes `after`."""
        return None

    def _ask(self) -> None:
        """The viewer may now give a command."""

    @property
    def view(self) -> Any:
        """What the viewer may know, as far as the animations have got."""
        return self._presenter.view

    @property
    def viewer(self) -> int | None:
        """The person whose turn it is or last was. None among bots and in a replay."""
        return self._presenter.viewer

    @property
    def rules(self) -> Any:
        return self._presenter.referee.rules

    @property
    def players(self) -> Sequence[str]:
        """Who is in each seat, such as "human", "bot:hard", or "remote" for a person at another computer."""
        return self._presenter.players

    @property
    def waiting(self) -> Sequence[int]:
        """The seats that could act when the table was last still."""
        return self._presenter.waiting

    @property
    def legal(self) -> Sequence[Command]:
        """The viewer's commands. Empty during animations and others' turns."""
        return self._presenter.legal

    @property
    def busy(self) -> bool:
        """Whether there are events still to animate."""
        return self._presenter.busy

    @property
    def time_left(self) -> float:
        """The seconds until the host acts for the viewer. Infinite if no `TimeLimit` is running."""
        return self._presenter.time_left

    @property
    def can_undo(self) -> bool:
        return not self.check(Undo())

    def check(self, command: Command) -> str:
        """Why `submit` would refuse a command, or ""."""
        return self._presenter.check(command)

    def submit(self, command: Command) -> bool:
        """Give the viewer's command, or emit `refused`."""
        if reason := self._presenter.submit(command):
            self.refused.emit(reason)
        return not reason

    def undo(self) -> bool:
        return self.submit(Undo())

    def hurry(self) -> None:
        """Play the animations that are waiting at three times their speed."""
        self._presenter.hurried = self.busy

    @property
    def _presenter(self) -> Presenter:
        world = self.get_tree().world
        if not world.has_resource(Presenter):
            raise InvalidValueError(f"{self!r} is a table, so its game needs rules: tw.Game(..., rules=...).")
        return world.resource(Presenter)

    def _attached(self) -> None:
        super()._attached()
        self.add_to_group(TABLES)
