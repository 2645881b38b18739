"""Signals: ordered, typed, and saved with the tree."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from types import MethodType
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVarTuple, cast, overload

from tidewright.ecs.scene import handlers
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.handle import Handle

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node

Args = TypeVarTuple("Args")


class Receiver(Handle):
    """The base of `Node`, by which a signal knows a node's method."""

    __slots__ = ()


def receiver_of(callback: Callable[..., object]) -> Node | None:
    """The node whose method this is, looking through `functools.partial`."""
    while isinstance(callback, functools.partial):
        callback = callback.func
    if isinstance(callback, MethodType) and isinstance(callback.__self__, Receiver):
        return cast("Node", callback.__self__)
    return None


@dataclass(eq=False)
class Connection:
    callback: Callable[..., object]
    one_shot: bool = False
    deferred: bool = False
    transient: bool = False
    ended: bool = False

    def __post_init__(self) -> None:
        self.receiver = receiver_of(self.callback)
        self.function: Any = getattr(self.callback, "func", self.callback)  # without a partial's arguments

    @property
    def alive(self) -> bool:
        return not self.ended and not (self.receiver and self.receiver._freed)

    @property
    def saved(self) -> bool:
        return not self.transient and not (self.receiver and self.receiver._in_cosmetic)


class Signal(Generic[*Args]):
    """Declares a signal on a node class, with the types that it carries: `sank = tw.Signal[int]()`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: Node, owner: type) -> BoundSignal[*Args]: ...
    def __get__(self, node: Node | None, owner: type) -> Any:
        return self if node is None else BoundSignal(node, self.name)

    def __set__(self, node: Node, value: object) -> None:
        raise InvalidValueError(f"{self.name} is a signal: call its connect(), and do not assign to it.")


class BoundSignal(Generic[*Args]):
    """One node's signal. Callbacks run in the order in which they were connected."""

    __slots__ = ("_name", "_node")

    def __init__(self, node: Node, name: str) -> None:
        self._node, self._name = node, name

    def connect(
        self,
        callback: Callable[[*Args], object],
        *,
        one_shot: bool = False,
        deferred: bool = False,
        transient: bool = False,
    ) -> None:
        """Call `callback` on each emit, until either node is freed.

        A node's method, or a `functools.partial` of one, is saved with the tree. Any other callable needs
        `transient=True` in a tree that is saved, and must then leave the simulation alone.
        A deferred callback waits for the end of the tick.
        """
        if not callable(callback):
            raise InvalidValueError(
                f"{self._name}.connect needs something to call, not {callback!r}. "
                "Give it the method with no brackets, as in `connect(self.go)`."
            )
        handlers.check_runs(callback)
        if self.is_connected(callback):
            raise InvalidValueError(f"{self._name} of {self._node!r} is already connected to that callback.")
        connection = Connection(callback, one_shot, deferred, transient)
        self._check_writable(connection)
        if connection.saved and not (connection.receiver and callback is connection.function):
            handlers.check_savable(
                self._node, repr(self._name), callback, "pass transient=True", lambda: connection.alive
            )
        self._node._connections[self._name] = [*live_connections(self), connection]

    def disconnect(self, callback: Callable[[*Args], object]) -> None:
        for connection in live_connections(self):
            if connection.callback == callback:
                self._check_writable(connection)
                connection.ended = True
                return
        raise InvalidValueError(f"{self._name} of {self._node!r} is not connected to that callback.")

    def is_connected(self, callback: Callable[[*Args], object]) -> bool:
        return any(connection.callback == callback for connection in live_connections(self))

    def emit(self, *args: *Args) -> None:
        emit(self._node, self._name, *args)

    def _check_writable(self, connection: Connection) -> None:
        if guard.reason and connection.saved and self._node._entity > 0:
            guard.refuse(f"The signal {self._name} of {self._node!r}")


def live_connections(signal: BoundSignal[*Args]) -> list[Connection]:
    return [connection for connection in signal._node._connections.get(signal._name, ()) if connection.alive]


def emit(node: Node, name: str, *args: object) -> None:
    # Connecting replaces the list, so callbacks added meanwhile wait for the next emit.
    for connection in node._connections.get(name, ()):
        if not connection.alive:
            continue
        connection.ended = connection.one_shot
        for_show = not connection.saved or (node._in_cosmetic and connection.receiver is None)
        if not connection.deferred:
            try:
                guard.call(for_show, connection.callback, *args)
            except TypeError as error:
                handlers.explain_call(error, connection.callback, name, len(args))
                raise
        elif tree := node._tree or (connection.receiver and connection.receiver._tree):
            tree.deferred.add(functools.partial(connection.callback, *args), cosmetic=for_show)
        else:
            node._waiting_calls.append(functools.partial(connection.callback, *args))
