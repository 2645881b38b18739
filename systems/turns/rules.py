"""What an author writes: a game's rules as a pure state machine."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from tidewright.ecs.world import registry
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.turns.dice import Dice
from tidewright.systems.turns.records import Command, Event, copy_state

S = TypeVar("S")


class IllegalCommandError(InvalidValueError):
    """A command that the rules refuse. Its message is the reason, for the player."""


@dataclass(frozen=True)
class TimeLimit:
    """How long a person has for a turn of a hosted match, and what the host then does for them."""

    seconds: float
    turn: Hashable
    """Names the turn, such as by its number. The seat's commands share one clock until this changes."""
    command: Command
    """It must be legal, and bring the turn nearer its end."""
    reopened: float = 0.0
    """The fewest seconds that are left when another seat's command makes it act again in the same turn."""

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise InvalidValueError(f"A time limit is more than 0 seconds, not {self.seconds!r}.")


class Rules(Generic[S]):
    """A turn-based game with state `S`. All that changes is in the state, and all chance is in the dice."""

    commands: ClassVar[Sequence[type[Command]]] = ()
    """Every kind of command. Nothing else is read from a replay."""
    secret: ClassVar[bool] = False
    """Whether players have secrets from each other, so that two at one screen need a curtain."""
    _transient: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._transient = registry.take_transient_fields(cls)
        registry.note_package(cls)

    def __init__(self, seats: int = 2, options: Mapping[str, str] | None = None) -> None:
        self.seats, self.options = seats, dict(options or {})

    def start(self, dice: Dice) -> S:
        """The state in which a match begins."""
        raise NotImplementedError

    def waiting(self, state: S) -> Sequence[int]:
        """The seats that must act: several in a simultaneous turn, and none once the match is over."""
        raise NotImplementedError

    def may_interrupt(self, state: S, seat: int) -> bool:
        """Whether a seat that is not waited for may act all the same. Its `legal` may then be empty."""
        return False

    def time_limit(self, state: S, seat: int) -> TimeLimit | None:
        """What a waiting seat is held to over a network. With None, the match waits for it."""
        return None

    def legal(self, state: S, seat: int) -> Iterable[Command]:
        """A waiting seat's commands; at least one. Where they are too many, a fair sample, with `check`."""
        raise NotImplementedError

    def check(self, state: S, seat: int, command: Command) -> str:
        """Why a waiting seat may not give this command, or "". Its fields already have the right types."""
        return "" if command in self.legal(state, seat) else "The rules do not allow that now."

    def apply(self, state: S, seat: int, command: Command, dice: Dice) -> Iterable[Event] | None:
        """Carry out a legal command on `state`. Make each change, then yield the event that tells of it."""
        raise NotImplementedError

    def winner(self, state: S) -> int | None:
        """The seat that has won a match that is over, or None for a draw."""
        raise NotImplementedError

    def view(self, state: S, seat: int | None) -> Any:
        """What a seat may know, or with None an onlooker. It must share nothing mutable with the state."""
        return copy_state(state)

    def foresee(self, view: Any, seat: int, command: Command) -> str:
        """`check` on a guest's computer, which has only the view. Override it if a view is not an `S`."""
        return self.check(view, seat, command)

    def reveal(self, event: Event, seat: int | None) -> Event | None:
        """An event as a seat may see it, or None to keep it from that seat."""
        return event

    def undoable(self, command: Command, events: Sequence[Event]) -> bool:
        """Return False if a command showed a secret. One that rolled dice is never undone."""
        return True

    def highlight(self, event: Event) -> str:
        """A few words, if an event deserves a mark on the replay's timeline."""
        return ""
