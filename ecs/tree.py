"""The scene tree: one world, its nodes, and the tick that advances them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self, TypeVar, cast

import esper

from tidewright.ecs import guard, lifecycle, missing_fields
from tidewright.ecs.errors import InvalidValueError, StateError
from tidewright.ecs.node import Node
from tidewright.ecs.random import RandomNumberGenerator
from tidewright.ecs.restore import restore
from tidewright.ecs.rosters import Rosters
from tidewright.ecs.schedule import TICK_RATE, Plugin, Stage, System
from tidewright.ecs.shown import ShownValues
from tidewright.ecs.signal import receiver_of
from tidewright.ecs.snapshot import Snapshot, take_snapshot
from tidewright.ecs.transform import MotionSystem, remember_poses
from tidewright.ecs.world import World

S = TypeVar("S", bound=esper.Processor)
MAX_DEFERRED_ROUNDS = 1000

_trees: dict[str, Tree] = {}


def active_tree() -> Tree:
    """The tree that is running, or was last used."""
    if esper.current_world not in _trees:
        raise InvalidValueError("There is no tree yet; make a tw.SceneTree first.")
    return _trees[esper.current_world]


class Tree:
    """A `SceneTree` with only the plugins that it is given."""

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
        self.current_scene: Node | None = None
        self.cosmetic_rng = RandomNumberGenerator(seed, "cosmetic")
        """Randomness for show, which may be drawn at any time."""
        self._streams: dict[str, RandomNumberGenerator] = {}
        self._nodes: dict[int, Node] = {}
        self._groups = Rosters()
        self._callers = Rosters(
            {"_process": "process_priority", "_physics_process": "process_physics_priority"}
        )
        self._calls: list[Callable[[], object]] = []
        self._cosmetic_calls: list[Callable[[], object]] = []
        self._doomed: list[Node] = []
        self._next_scene: Node | None = None
        self._shown = ShownValues()
        self._types: dict[str, type] = {}
        self._known_by_path: frozenset[str] = frozenset()
        """Nodes that a restore keeps under any number, as its states are from an earlier version."""
        self._layout_revision = 0
        self._stepping = self._input_handled = False
        self.world._free_node_of = self._free_node_of
        _trees[self.world._name] = self
        self.root = Node("root")
        lifecycle.enter(self.root, self)
        lifecycle.make_ready(self.root)
        for system in (ScriptSystem(), MotionSystem(), DeferredSystem()):
            self.add_system(system)
        for plugin in plugins:
            plugin(self)

    # Time.

    def step(self, ticks: int = 1) -> None:
        """Run ticks of 1/60 s."""
        if self._stepping:
            raise StateError("A tree cannot be stepped from inside its own tick.")
        self.world.activate()
        self.world._watch.systems()
        self._stepping = True
        try:
            for _ in range(ticks):
                remember_poses(self.world)
                esper.process(self.time_scale / TICK_RATE)
        except AttributeError as error:
            missing_fields.explain(error)
            raise
        finally:
            self._stepping = False

    def process_frame(self, delta: float) -> None:
        """Run `_process` for one drawn frame of `delta` seconds."""
        self.world.activate()
        with guard.read_only(guard.FRAME):
            for node in self._running("_process"):
                node._process(delta * self.time_scale)
            self._run_calls(self._cosmetic_calls)
            self._free_doomed(only_cosmetic=True)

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

    def _tween_for(self, node: Node) -> Any:
        raise InvalidValueError("Tweens need a tw.SceneTree.")

    # Randomness.

    @property
    def rng(self) -> RandomNumberGenerator:
        """The simulation's main random stream."""
        return self.get_rng("main")

    def get_rng(self, stream: str) -> RandomNumberGenerator:
        """A seeded stream of its own, so that one feature's draws never shift another's."""
        if stream not in self._streams:
            self._streams[stream] = RandomNumberGenerator(self.seed, stream)
            self._streams[stream]._guarded = True
        return self._streams[stream]

    # Systems.

    def add_system(self, system: S, stage: Stage | None = None) -> S:
        """Run a `System`, or any esper processor, each tick: at `stage`, or else its own."""
        if isinstance(system, type):
            raise InvalidValueError(f"Pass a system, not its class: write {system.__name__}().")
        self.world.activate()
        if esper.get_processor(type(system)) is not None:
            raise InvalidValueError(f"This tree already has a {type(system).__name__}.")
        if isinstance(system, System):
            system.tree, system.world = self, self.world
        esper.add_processor(system, priority=-(stage or getattr(system, "stage", Stage.GAME)))
        self.world._watch.add_system(system)
        if self._stepping:
            self.world._watch.systems()
        return system

    def remove_system(self, kind: type[esper.Processor]) -> None:
        self.get_system(kind)
        esper.remove_processor(kind)
        self.world._watch.remove_system(kind)

    def get_system(self, kind: type[S]) -> S:
        self.world.activate()
        if (system := esper.get_processor(kind)) is None:
            raise InvalidValueError(f"This tree has no {kind.__name__}.")
        return cast(S, system)

    def get_systems(self) -> list[esper.Processor]:
        """All systems, in the order in which they run."""
        self.world.activate()
        return list(esper._processors)

    # Nodes.

    def node_of(self, entity: int) -> Node | None:
        """The node that is the handle of `entity`, if it has one."""
        return self._nodes.get(entity)

    def get_nodes_in_group(self, group: str) -> list[Any]:
        """The group's members, in tree order."""
        return list(self._groups[group])

    def get_first_node_in_group(self, group: str) -> Any:
        return next(iter(self._groups[group]), None)

    def call_group(self, group: str, method: str, *args: object) -> None:
        for node in self._groups[group]:
            if node._tree is self and hasattr(node, method):
                guard.call(node._in_cosmetic, getattr(node, method), *args)

    def change_scene(self, scene: Node) -> None:
        """Free the current scene and put `scene` in its place: at the end of the tick, if in one."""
        if guard.reason:
            guard.refuse("The current scene")
        if not isinstance(scene, Node) or scene.get_parent() is not None:
            raise InvalidValueError(f"change_scene needs a node with no parent, not {scene!r}.")
        self._next_scene = scene
        if not self._stepping:
            self._swap_scene()

    def set_input_as_handled(self) -> None:
        """Keep the current event from the nodes that have not yet seen it."""
        self._input_handled = True

    # State.

    def snapshot(self) -> Snapshot:
        """All simulation state, as data."""
        return take_snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Return to a snapshot of this scene. Surviving nodes are kept, and no callbacks run."""
        if self._stepping:
            raise StateError("A tree cannot be restored from inside its own tick.")
        restore(self, snapshot)

    def state_hash(self) -> str:
        """A digest of the snapshot. It does not depend on the back end or on what was drawn."""
        return self.snapshot().hash()

    def close(self) -> None:
        """Free every node and the esper world. A tree also works in a `with` statement."""
        if self.world._name in _trees:
            try:
                while self.root._ranked:
                    self.root.get_children()[-1].free()
            finally:
                del _trees[self.world._name]
                guard.for_show.discard(self.world._name)
                self.world._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # The machinery behind the above.

    def _register(self, node: Node) -> None:
        self._nodes[node._entity] = node
        self.world._attach(node._entity, node, alias=Node)
        for callback in node._callbacks:
            self._callers.add(callback, node)
        for group in node._groups:
            self._groups.add(group, node)
        while node._waiting_calls:
            self._defer(node._waiting_calls.pop(0), cosmetic=node._in_cosmetic)
        self._layout_revision += 1

    def _unregister(self, node: Node) -> None:
        del self._nodes[node._entity]
        for callback in node._callbacks:
            self._callers.discard(callback, node)
        for group in node._groups:
            self._groups.discard(group, node)
        if node is self.current_scene:
            self.current_scene = None

    def _reordered(self) -> None:
        self._groups.reorder()
        self._callers.reorder()
        self._layout_revision += 1

    def _running(self, callback: str, reverse: bool = False) -> Iterator[Node]:
        nodes = self._callers[callback]
        for node in reversed(nodes) if reverse else nodes:
            if node._tree is self and callback not in node._silenced and node.can_process():
                yield node

    def _send_input(self, event: object) -> None:
        handled = False
        for callback in ("_input", "_unhandled_input"):
            for node in self._running(callback, reverse=True):
                if handled:
                    return
                self._input_handled, simulated = False, node._simulated
                guard.call(node._in_cosmetic, getattr(node, callback), event)
                handled = self._input_handled and simulated  # what is for show cannot steer the simulation

    def _defer(self, call: Callable[[], object], cosmetic: bool) -> None:
        receiver = receiver_of(call)
        if receiver._in_cosmetic if receiver and receiver._tree else cosmetic:
            self._cosmetic_calls.append(call)
        elif guard.reason:
            guard.refuse("The queue of deferred calls")
        else:
            self._calls.append(call)

    def _run_calls(self, calls: list[Callable[[], object]]) -> None:
        for _ in range(MAX_DEFERRED_ROUNDS):
            if not calls:
                return
            for _ in range(len(calls)):
                call = calls.pop(0)
                receiver = receiver_of(call)
                if receiver is None or not receiver._freed:
                    guard.call(calls is self._cosmetic_calls, call)
        raise StateError(f"Deferred calls keep deferring more, such as {calls[0]!r}.")

    def _free_node_of(self, entity: int) -> bool:
        if node := self._nodes.get(entity):
            node.queue_free()
        return node is not None

    def _free_doomed(self, only_cosmetic: bool = False) -> None:
        doomed, self._doomed = self._doomed, []
        for node in doomed:
            if only_cosmetic and not node._in_cosmetic:
                self._doomed.append(node)
            elif not node._freed:
                node.free()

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
        for node in self.tree._running("_physics_process"):
            guard.call(node._in_cosmetic, node._physics_process, delta)


class DeferredSystem(System):
    """Ends the tick: deferred calls, then frees, until neither leaves more to do."""

    stage = Stage.DEFERRED
    runs_while_paused = True

    def update(self, delta: float) -> None:
        tree = self.tree
        for _ in range(MAX_DEFERRED_ROUNDS):
            tree._run_calls(tree._calls)
            tree._run_calls(tree._cosmetic_calls)
            tree._free_doomed()
            tree._swap_scene()
            self.world._flush()
            if not (tree._calls or tree._doomed or tree._next_scene):
                tree.tick += 1
                return
        raise StateError("Freeing nodes keeps making more nodes to free, so the tick cannot end.")
