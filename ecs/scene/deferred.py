"""The calls and frees that wait for the end of a tick, or if they are cosmetic, of a frame."""

from collections.abc import Callable

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.signal import receiver_of
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import StateError

MAX_ROUNDS = 1000


class DeferredQueue:
    def __init__(self) -> None:
        self.calls: list[Callable[[], object]] = []
        self.cosmetic_calls: list[Callable[[], object]] = []
        self.frees: list[Node] = []

    def add(self, call: Callable[[], object], cosmetic: bool) -> None:
        """A method of a node that is in a tree is cosmetic if that node is, whatever `cosmetic` says."""
        receiver = receiver_of(call)
        if receiver._in_cosmetic if receiver and receiver._tree else cosmetic:
            self.cosmetic_calls.append(call)
        elif guard.reason:
            guard.refuse("The queue of deferred calls")
        else:
            self.calls.append(call)

    def run_calls(self, cosmetic: bool) -> None:
        calls = self.cosmetic_calls if cosmetic else self.calls
        for _ in range(MAX_ROUNDS):
            if not calls:
                return
            for _ in range(len(calls)):
                call = calls.pop(0)
                receiver = receiver_of(call)
                if receiver is None or not receiver._freed:
                    guard.call(cosmetic, call)
        raise StateError(f"Deferred calls keep deferring more, such as {calls[0]!r}.")

    def run_frees(self, only_cosmetic: bool = False) -> None:
        due, self.frees = self.frees, []
        for node in due:
            if only_cosmetic and not node._in_cosmetic:
                self.frees.append(node)
            elif not node._freed:
                node.free()
