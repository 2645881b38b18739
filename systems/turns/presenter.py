"""Feeds a table with one seat's views and events, at the pace of its animations."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from tidewright.ecs.scene.node import is_instance_valid
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.errors import InvalidValueError, StateError
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.animation.clock import SLACK, seconds
from tidewright.systems.animation.tween import Tween, TweenRunner
from tidewright.systems.render.particles import GPUParticles2D, clear_particles
from tidewright.systems.turns.handover import Handover
from tidewright.systems.turns.records import Command, Event, Undo
from tidewright.systems.turns.rules import Rules

if TYPE_CHECKING:
    from tidewright.systems.turns.table import Table

TABLES = "tw.tables"
HUMAN, REMOTE = "human", "remote"
HURRY = 3
"""How many times as fast a hurried table runs."""
Update = tuple[Event | None, Any]
"""An event and the view after it; with no event, a view to show as it is."""


class RefereeLike(Protocol):
    """A referee, or its stand-in on a guest's computer."""

    rules: Rules[Any]

    @property
    def waiting(self) -> tuple[int, ...]: ...
    @property
    def over(self) -> bool: ...
    @property
    def winner(self) -> int | None: ...
    def view(self, seat: int | None) -> Any: ...
    def legal(self, seat: int) -> list[Command]: ...
    def check(self, seat: int, command: Command) -> str: ...


class Presenter(System):
    """Runs in the display tree, which is drawn. The rules run in another, and never wait for it."""

    stage = Stage.SCRIPTS

    def __init__(
        self,
        referee: Callable[[], RefereeLike],
        names: Sequence[str],
        players: Sequence[str],
        send: Callable[[int, Command], None] | None = None,
    ) -> None:
        self._referee, self.names, self.players = referee, tuple(names), tuple(players)
        self.send = send
        """How a command reaches the rules; `answer` must follow. A replay has none."""
        self.allow: Callable[[Command], bool] | None = None
        """A tutorial's narrower rules."""
        self.viewer: int | None = None
        self.view: Any = None
        self.legal: list[Command] = []
        self.waiting: tuple[int, ...] = ()
        self.hurried = False
        self.time_left = math.inf
        self._updates: deque[Update] = deque()
        self._animation: Generator[Any, None, None] | None = None
        self._wait: float | Tween = 0.0
        self._tweens: list[TweenRunner] = []
        self._handover: Handover | None = None
        self._awaited: int | None = None
        """The seat that the handover names, or that has confirmed it and waits for an animation to end."""
        self._public_before: Any = None
        self._waiting_before: set[int] = set()
        self._seen: dict[int | None, list[Update]] = {}
        self._settled = self._unanswered = False
        self._held = ""

    @property
    def referee(self) -> RefereeLike:
        return self._referee()

    @property
    def humans(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player == HUMAN and self.send]

    @property
    def busy(self) -> bool:
        return bool(self._updates) or not self._settled

    @property
    def _hot_seat(self) -> bool:
        """Whether people with secrets share the screen."""
        return self.referee.rules.secret and len(self.humans) > 1

    @property
    def _table(self) -> Table:
        table: Table | None = self.tree.get_first_node_in_group(TABLES)
        if table is None:
            raise InvalidValueError("The scene of a game with rules needs a tw.turns.Table in it.")
        return table

    def prepare(self) -> None:
        """Call before the scene is built, so that `_ready` has a view."""
        self.viewer = None if self._hot_seat else self._next_viewer()
        self.view, self.waiting = self.referee.view(self.viewer), self.referee.waiting

    def jump(self) -> None:
        """Drop any animation, and show the match as it stands."""
        self.world.activate()
        if self._animation is not None:
            self._animation.close()
        for tween in self._tweens:
            if is_instance_valid(tween):
                tween.end()
        for pool in self.tree.root.find_children(GPUParticles2D):
            if not pool.emitting:  # this tree's clock does not jump, so bursts would hang in the air
                clear_particles(pool)
        self._updates.clear()
        self._animation, self._wait, self._tweens, self._unanswered = None, 0.0, [], False
        self.view, self.waiting = self.referee.view(self.viewer), self.referee.waiting
        self._table._reset(self.view)
        self._settle()

    def check(self, command: Command) -> str:
        if self.viewer is None or self.send is None:
            return "You are only watching."
        if self.busy or self._held:
            return self._held or "Wait a moment."
        if self.allow is not None and not self.allow(command):
            return "Follow the lesson for now."
        return self.referee.check(self._actor(self.viewer, command), command)

    def _actor(self, viewer: int, command: Command) -> int:
        """People who share a screen and have no secrets may take back the move that passed the turn."""
        seats = (viewer, *self.humans) if type(command) is Undo and not self._hot_seat else ()
        return next((seat for seat in seats if not self.referee.check(seat, command)), viewer)

    def submit(self, command: Command) -> str:
        if not (reason := self.check(command)):
            assert self.viewer is not None and self.send is not None
            self._settled, self._unanswered, self.legal = False, True, []
            self.send(self._actor(self.viewer, command), command)
        return reason

    def answer(self, refusal: str) -> None:
        """The command that was sent has been played, or else refused."""
        self.world.activate()
        self._unanswered = False
        if not self._updates:
            self._settle()
        if refusal:
            self._table.refused.emit(refusal)

    def hold(self, reason: str) -> None:
        """Take no commands while there is a reason."""
        changed, self._held = bool(reason) != bool(self._held), reason
        if changed and not self.busy:
            self.world.activate()
            self._settle()

    def queue(self, updates: list[Update]) -> None:
        self._updates += updates
        self._settled, self.legal = False, []

    def step_tree(self) -> None:
        """Play 1/60 s."""
        self.tree.step(HURRY if self.hurried else 1)

    def update(self, delta: float) -> None:
        if isinstance(self._wait, float):
            self._wait -= delta
        while self._updates and (
            self._wait <= SLACK if isinstance(self._wait, float) else not self._wait.is_running()
        ):
            self._advance()

    def before_command(self) -> None:
        self._waiting_before = set(self.referee.waiting)
        self._seen = {self.viewer: []}
        if self._hot_seat:
            self._seen[None], self._public_before = [], self.referee.view(None)

    def after_event(self, event: Event) -> None:
        if self._hot_seat and not self.referee.waiting:
            self._waiting_before.clear()  # all have committed, so whatever follows is another turn
        for viewer, updates in self._seen.items():
            if (shown := self.referee.rules.reveal(event, viewer)) is not None:
                updates.append((shown, self.referee.view(viewer)))

    def after_command(self) -> None:
        """In hot-seat play, a turn's outcome is shown as to an onlooker."""
        waiting = self.referee.waiting
        if self._hot_seat and not (self.viewer in waiting and self._waiting_before >= set(waiting)):
            self.viewer = None
            self.queue([(None, self._public_before)])
        self.queue([*self._seen[self.viewer], (None, self.referee.view(self.viewer))])

    def _advance(self) -> None:
        event, after = self._updates[0]
        self._wait = 0.0
        if event is not None and self._play_on(event, after):
            return
        self._updates.popleft()
        self.view, self._animation = after, None
        if not (self._updates or self._unanswered):
            self._settle()
        elif event is None:
            self._table._show(after)

    def _play_on(self, event: Event, after: Any) -> bool:
        """Run an animation up to its next wait. False once it has ended."""
        older = set(self.tree.root.get_children())
        if self._animation is None:
            self._animation = self._table._animate(event, after)
        wait = None if self._animation is None else next(self._animation, None)
        started = [node for node in self.tree.root.get_children() if node not in older]
        tweens = (node for node in self._tweens + started if isinstance(node, TweenRunner))
        self._tweens = [tween for tween in tweens if is_instance_valid(tween)]
        if wait is not None:
            self._wait = wait if isinstance(wait, Tween) else seconds(wait, "What _animate yields")
        return wait is not None

    def _next_viewer(self) -> int | None:
        humans, waiting = self.humans, self.referee.waiting
        for seat in (self.viewer, self._awaited if self._handover is None else None):
            if seat in waiting:
                return seat
        resting = () if self._hot_seat else (self.viewer, *humans)
        return next((seat for seat in (*waiting, *resting) if seat in humans), None)

    def _settle(self) -> None:
        referee, viewer = self.referee, self._next_viewer()
        self._settled, self.hurried, self.waiting = True, False, referee.waiting
        self._seat(self._hand_over(viewer) if self._hot_seat else viewer)
        self.tree.finished, self.tree.winner = referee.over, referee.winner

    def _hand_over(self, seat: int | None) -> int | None:
        """Returns who may look: nobody, while the handover calls for `seat`."""
        if self._handover is not None and seat != self._awaited:
            self._handover.queue_free()
            self._handover = None
        if self._handover is None:
            if seat is None or seat in (self.viewer, self._awaited):
                self._awaited = None
                return seat
            self._awaited = seat
            self._handover = self.tree.root.add_child(Handover(self.names[seat], self._confirmed))
        return None

    def _confirmed(self) -> None:
        self._handover = None
        if not self.busy:
            self._settle()

    def _seat(self, viewer: int | None) -> None:
        if viewer != self.viewer:
            self.viewer, self.view = viewer, self.referee.view(viewer)
        legal = self.referee.legal(viewer) if viewer is not None and viewer in self.humans else []
        if viewer in self.humans and viewer in self.waiting and not legal:
            raise StateError(f"The rules wait for seat {viewer}, but give it no legal command.")
        self.legal = [] if self._held else legal if self.allow is None else list(filter(self.allow, legal))
        self._table._show(self.view)
        if self.legal:
            self._table._ask()
