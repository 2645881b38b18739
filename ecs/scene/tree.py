"""The scene tree: one world, its nodes, and the tick that advances them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, cast

from tidewright.ecs.scene import lifecycle, loaded_fields
from tidewright.ecs.scene.cosmetic_writes import CosmeticWrites
from tidewright.ecs.scene.deferred import MAX_ROUNDS, DeferredQueue
from tidewright.ecs.scene.index import NodeIndex
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.scene.system import Plugin, System, apply_plugin, run_system
from tidewright.ecs.world import guard, missing_fields, plain_esper
from tidewright.ecs.world.errors import InvalidValueError, StateError
from tidewright.ecs.world.random import RandomNumberGenerator, Stream
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.schedule import TICK_RATE, Processor, S, Stage
from tidewright.ecs.world.store import active_name
from tidewright.ecs.world.transform import move, remember_poses
from tidewright.ecs.world.world import World

open_trees: dict[str, Tree] = {}
"""By the name of their world's store."""


def active_tree() -> Tree:
    """The tree that is running, or was last used."""
    if (tree := open_trees.get(active_name())) is None:
        raise InvalidValueError("There is no tree yet; make a tw.SceneTree first.")
    return tree


class Serialiser(NamedTuple):
    """How a tree is saved. `ecs/state` supplies it."""

    snapshot: Callable[[Tree], Snapshot]
    restore: Callable[[Tree, Snapshot], None]


class Tree:
    """A `SceneTree` with only the plugins that it is given."""

    serialiser: ClassVar[Serialiser]

    def __init__(self, seed: int = 0, plugins: Iterable[Plugin] = ()) -> None:
        self.seed = seed
        self.world = World()
        self.tick = 0
        """How many ticks have run."""
        self.paused = False
        """Stops systems, and nodes according to their `process_mode`. Ticks still count."""
        self.time_scale = 1.0
        """Multiplies each tick's `delta`."""
        self.finished = False
        self.winner: int | None = None
        self.options: Mapping[str, str] = {}
        """The value of each of the game's options."""
        self.seats = 1
        """How many seats this match has."""
        self.quality = 1.0
        """From 0 to 1: how much is drawn, such as the share of particles. Only for cosmetic code."""
        self.reduced_motion = False
        """Whether the player wants no shaking or flashing. Only for cosmetic code."""
        self.text_scale = 1.0
        """From 1 to 1.3: how much larger the player wants small text. Only for cosmetic code."""
        self.color_blind = False
        """Whether the player wants colours that suit colour blindness. Only for cosmetic code."""
        self.current_scene: Node | None = None
        self.cosmetic_rng = RandomNumberGenerator(seed, "cosmetic")
        """Randomness for show, which may be drawn at any time."""
        # For the engine's other folders, and not in the manual.
        self.index = NodeIndex(self)
        self.deferred = DeferredQueue()
        self.cosmetic_writes = CosmeticWrites()
        self.streams: dict[str, Stream] = {}
        self.stepping = False
        self.saved_types: dict[str, type] = {}
        """Which class a saved name means here, since two games may use the same name."""
        self.known_by_path: frozenset[str] = frozenset()
        """Nodes that a restore keeps under any number, as its states are from an earlier version."""
        self._next_scene: Node | None = None
        self._swapping = False
        self.world.store.free_node_of = self._free_node_of
        open_trees[self.world.store.name] = self
        self.root = Node("root")
        lifecycle.enter(self.root, self)
        lifecycle.make_ready(self.root)
        for system in (ScriptSystem(), MotionSystem(), DeferredSystem()):
            self.add_system(system)
        self._own_names = {*vars(self), *dir(type(self)), "_own_names"}
        for plugin in plugins:
            apply_plugin(self, plugin)

    def extras(self) -> dict[str, Any]:
        """What a game has put on the tree, where no snapshot would hold it."""
        return {name: value for name, value in vars(self).items() if name not in self._own_names}

    # Time.

    def step(self, ticks: int = 1) -> None:
        """Run ticks of 1/60 s."""
        if self.stepping:
            raise StateError("A tree cannot be stepped from inside its own tick.")
        self.world.activate()
        self.world.store.changes.systems()
        self.stepping = True
        try:
            for _ in range(ticks):
                loaded_fields.unclaimed.clear()
                remember_poses(self.world)
                self.world.store.run_systems(partial(run_system, self, self.time_scale / TICK_RATE))
        except AttributeError as error:
            missing_fields.explain(error)
            raise
        finally:
            self.stepping = False

    def process_frame(self, delta: float) -> None:
        """Run `_process` for one drawn frame of `delta` seconds."""
        self.world.activate()
        loaded_fields.unclaimed.clear()
        with guard.read_only(guard.FRAME):
            for node in self.index.running("_process"):
                node._process(delta * self.time_scale)
            self.deferred.run_calls(cosmetic=True)
            self.deferred.run_frees(only_cosmetic=True)

    def finish(self, winner: int | None = None) -> None:
        """End the match, with a seat from 0 as the winner, or None. Only the first call counts."""
        if not self.finished:
            self.finished, self.winner = True, winner

    def __setattr__(self, name: str, value: object) -> None:
        if guard.reason and name in ("paused", "time_scale", "finished"):
            guard.refuse(f"tree.{name}")
        if name == "quality" and not (isinstance(value, int | float) and 0 <= value <= 1):
            raise InvalidValueError(f"quality is from 0 to 1, not {value!r}.")
        object.__setattr__(self, name, value)

    def create_timer(self, time_sec: float) -> Any:
        """See `SceneTree`, which has the timers."""
        raise InvalidValueError("Timers need a tw.SceneTree.")

    def get_visible_rect(self) -> Rect2:
        """See `SceneTree`, which has the window."""
        raise InvalidValueError("A window needs a tw.SceneTree.")

    def _tween_for(self, node: Node) -> Any:
        raise InvalidValueError("Tweens need a tw.SceneTree.")

    # Randomness.

    @property
    def rng(self) -> RandomNumberGenerator:
        """The simulation's main random stream."""
        return self.get_rng("main")

    def get_rng(self, stream: str) -> RandomNumberGenerator:
        """A seeded stream of its own, so that one feature's draws never shift another's."""
        if stream not in self.streams:
            self.streams[stream] = Stream(self.seed, stream)
        return self.streams[stream]

    # Systems.

    def add_system(self, system: S, stage: Stage | None = None) -> S:
        """Run a `System`, or any esper processor, each tick: at `stage`, or else its own."""
        if isinstance(system, type):
            raise InvalidValueError(f"Pass a system, not its class: write {system.__name__}().")
        if self.world.store.system(type(system)) is not None:
            raise InvalidValueError(f"This tree already has a {type(system).__name__}.")
        if not isinstance(system, System):
            plain_esper.admit(system)
        self.world.store.add_system(system, stage or getattr(system, "stage", Stage.GAME))
        if isinstance(system, System):
            system.tree, system.world = self, self.world
        if self.stepping:
            self.world.store.changes.systems()
        return system

    def remove_system(self, kind: type[Processor]) -> None:
        self.world.store.remove_system(type(self.get_system(kind)))

    def get_system(self, kind: type[S]) -> S:
        if (system := self.world.store.system(kind)) is None:
            raise InvalidValueError(f"This tree has no {kind.__name__}.")
        return cast(S, system)

    def get_systems(self) -> list[Processor]:
        """All systems, in the order in which they run."""
        return self.world.store.systems()

    # Nodes.

    def node_of(self, entity: int) -> Node | None:
        """The node that is the handle of `entity`, if it has one."""
        return self.index.nodes.get(entity)

    def get_nodes_in_group(self, group: str) -> list[Any]:
        """The group's members, in tree order."""
        return list(self.index.groups[group])

    def get_first_node_in_group(self, group: str) -> Any:
        return next(iter(self.index.groups[group]), None)

    def call_group(self, group: str, method: str, *args: object) -> None:
        for node in self.index.groups[group]:
            if node._tree is self and hasattr(node, method):
                guard.call(node._in_cosmetic, getattr(node, method), *args)

    def change_scene(self, scene: Node) -> None:
        """Free the current scene and put `scene` in its place: at the end of the tick, if in one."""
        if guard.reason:
            guard.refuse("The current scene")
        if not isinstance(scene, Node) or scene.get_parent() is not None:
            fix = " Use change_scene_to_file." * isinstance(scene, str | os.PathLike)
            fix += " Use change_scene_to_packed." * hasattr(scene, "instantiate")
            raise InvalidValueError(f"change_scene needs a node with no parent, not {scene!r}.{fix}")
        self._next_scene = scene
        if self.stepping or self._swapping:  # a scene that leaves in its `_ready` first finishes entering
            return
        self._swapping = True
        try:
            for _ in range(MAX_ROUNDS):
                self._swap_scene()
                if self._next_scene is None:
                    return
            raise StateError("Each scene changes to another as it enters, so none can be played.")
        finally:
            self._swapping, self._next_scene = False, None

    def change_scene_to_file(self, path: str | Path) -> None:
        """See `SceneTree`, which has the files."""
        raise InvalidValueError("Scene files need a tw.SceneTree.")

    def change_scene_to_packed(self, packed_scene: Any) -> None:
        raise InvalidValueError("Scene files need a tw.SceneTree.")

    def reload_current_scene(self) -> None:
        raise InvalidValueError("Scene files need a tw.SceneTree.")

    def set_input_as_handled(self) -> None:
        """Keep the current event from the nodes that have not yet seen it."""
        self.index.input_handled = True

    # State.

    def snapshot(self) -> Snapshot:
        """All simulation state, as data."""
        return self.serialiser.snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Return to a snapshot of this scene. Surviving nodes are kept, and no callbacks run."""
        if self.stepping:
            raise StateError("A tree cannot be restored from inside its own tick.")
        self.serialiser.restore(self, snapshot)

    def state_hash(self) -> str:
        """A digest of the snapshot. It does not depend on the back end or on what was drawn."""
        return self.snapshot().hash()

    def close(self) -> None:
        """Free every node and the esper world. A tree also works in a `with` statement."""
        if not self.world.store.closed:
            try:
                while self.root._ranked:
                    self.root.get_children()[-1].free()
            finally:
                del open_trees[self.world.store.name]
                self.world.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # The machinery behind the above.

    def _free_node_of(self, entity: int) -> bool:
        if node := self.index.nodes.get(entity):
            node.queue_free()
        return node is not None

    def _swap_scene(self) -> None:
        scene, self._next_scene = self._next_scene, None
        if scene is not None:
            if self.current_scene is not None:
                self.current_scene.free()
            self.current_scene = scene
            self.root.add_child(scene)


class ScriptSystem(System):
    """Calls `_physics_process` on the nodes that define it."""

    stage = Stage.SCRIPTS
    runs_while_paused = True

    def update(self, delta: float) -> None:
        for node in self.tree.index.running("_physics_process"):
            guard.call(node._in_cosmetic, node._physics_process, delta)


class MotionSystem(System):
    """Moves every entity that has a `Transform` and a `Velocity`."""

    stage = Stage.MOVE

    def update(self, delta: float) -> None:
        move(self.world, delta)


class DeferredSystem(System):
    """Ends the tick: deferred calls, then frees, until neither leaves more to do."""

    stage = Stage.DEFERRED
    runs_while_paused = True

    def update(self, delta: float) -> None:
        tree, deferred = self.tree, self.tree.deferred
        for _ in range(MAX_ROUNDS):
            deferred.run_calls(cosmetic=False)
            deferred.run_calls(cosmetic=True)
            deferred.run_frees()
            tree._swap_scene()
            self.world.store.flush()
            if not (deferred.calls or deferred.frees or tree._next_scene):
                tree.tick += 1
                return
        raise StateError("Freeing nodes keeps making more nodes to free, so the tick cannot end.")
