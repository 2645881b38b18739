"""Systems, and the plugins that add them to a tree."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, ClassVar, cast

from tidewright.ecs.world import class_values, plain_esper, registry
from tidewright.ecs.world.schedule import Processor, Stage
from tidewright.ecs.world.world import World

if TYPE_CHECKING:
    from tidewright.ecs.scene.tree import Tree

Plugin = Callable[["Tree"], None] | type[Processor]
"""A function that adds one capability's systems and resources to a tree, or the class of one system."""


class System(Processor):
    """An esper processor with a place in the tick. Override `update`, and keep state in components."""

    stage: ClassVar[Stage] = Stage.GAME
    runs_while_paused: ClassVar[bool] = False
    tree: Tree
    world: World
    seconds: float = 0.0
    """Wall time of its last run, for the timings overlay."""
    _transient: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._transient = registry.take_transient_fields(cls)
        class_values.prepare(cls)

    def update(self, delta: float) -> None:
        """Do one tick's work; `delta` is in seconds."""
        raise NotImplementedError(f"{type(self).__name__} must define update(self, delta).")

    def process(self, delta: float) -> None:
        started = perf_counter()
        if self.runs_while_paused or not self.tree.paused:
            self.update(delta)
        self.seconds = perf_counter() - started


def apply_plugin(tree: Tree, plugin: Plugin) -> None:
    if isinstance(plugin, type) and issubclass(plugin, Processor):
        tree.add_system(plugin())
    else:
        cast(Callable[["Tree"], None], plugin)(tree)


def run_system(tree: Tree, delta: float, system: Processor) -> None:
    if isinstance(system, System):
        system.process(delta)
    elif not tree.paused or getattr(system, "runs_while_paused", False):
        plain_esper.run(tree.world.store, system, delta)
