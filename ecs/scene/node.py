"""The node: a handle on an entity, with a place in the tree. family.py and membership.py have more of it."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeGuard, TypeVar

from tidewright.ecs.scene import assignments, handlers, lifecycle, loaded_fields, node_class, paths
from tidewright.ecs.scene.family import Family
from tidewright.ecs.scene.internal import check_writable, walk
from tidewright.ecs.scene.membership import Membership
from tidewright.ecs.scene.properties import node_properties, property_names
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.scene.signal import Connection, Receiver, Signal, emit
from tidewright.ecs.world import godot_names, guard, messages, registry
from tidewright.ecs.world.errors import FreedError, InvalidValueError, suggestion
from tidewright.ecs.world.saved import saved

if TYPE_CHECKING:
    from tidewright.ecs.scene.tree import Tree

N = TypeVar("N", bound="Node")

_DRAWING = ("y_sort_enabled", "unshaded")
_ORDERING = ("process_mode", "process_priority", "process_physics_priority", *_DRAWING)
_set_attribute = object.__setattr__


@saved()
class ProcessMode(Enum):
    """When a node's callbacks run, given `tree.paused`."""

    INHERIT = "inherit"
    PAUSABLE = "pausable"
    WHEN_PAUSED = "when_paused"
    ALWAYS = "always"
    DISABLED = "disabled"


_INHERIT, _IDLE_UNLESS_PAUSED = ProcessMode.INHERIT, (ProcessMode.DISABLED, ProcessMode.WHEN_PAUSED)


class Node(Family, Membership, Receiver):
    """The base of everything in a scene. Subclass it and override Godot's callbacks.

    Keyword arguments set properties, which are the attributes that the class declares. Whatever a script
    keeps on `self` is simulation state, and is saved and hashed, unless it is `transient`.
    """

    __slots__ = (
        "__dict__", "__weakref__", "_by_name", "_components", "_connections", "_doomed", "_entering",
        "_entity", "_exiting", "_freed", "_groups", "_in_cosmetic", "_is_ready", "_name", "_name_serial",
        "_next_rank", "_parent", "_rank", "_ranked", "_silenced", "_tree", "_waiting_calls",
    )  # fmt: skip
    _by_name: dict[str, Node]
    _components: dict[type, Any]  # inside a tree, this is esper's own record of the entity
    _connections: dict[str, list[Connection]]
    _doomed: bool
    _entering: bool
    _entity: int
    _exiting: bool
    _freed: bool
    _groups: set[str]
    _in_cosmetic: bool
    _is_ready: bool
    _name: str
    _name_serial: int
    _next_rank: int
    _parent: Node | None
    _rank: int  # grows along the siblings, so tree order needs no search
    _ranked: dict[Node, None]  # the children, in order
    _silenced: set[str]
    _tree: Tree | None
    _waiting_calls: list[Callable[[], object]]

    _callbacks: ClassVar[tuple[str, ...]] = ()
    _kept_by_seeks: ClassVar[tuple[str, ...]] = ()  # private fields that cosmetic_writes.py notes too
    _mutable_defaults: ClassVar[tuple[str, ...]] = ()
    _requires: ClassVar[tuple[type, ...]] = ()
    _transient: ClassVar[frozenset[str]] = frozenset()
    __passed__: ClassVar[dict[str, set[type]]] = {}  # the types that each name takes with no further look

    cosmetic: bool = False
    """Whether this subtree is only for show: neither saved nor hashed. Read on entering the tree."""
    process_mode: ProcessMode = ProcessMode.INHERIT
    process_priority: int = 0
    """Lower runs `_process` earlier."""
    process_physics_priority: int = 0
    """Lower runs `_physics_process` earlier."""
    unique_name_in_owner: bool = False
    """Whether `get_node("%Name")` finds this node from elsewhere in its scene."""
    scene_file_path: str = ""
    """The scene file of which this node is the root, if any."""

    tree_entered = Signal[()]()
    ready = Signal[()]()
    tree_exiting = Signal[()]()

    def __init_subclass__(
        cls, saved_as: str | None = None, version: int = 1, formerly: Iterable[str] = ()
    ) -> None:
        node_class.prepare(cls, Node)
        registry.register(cls, saved_as, version, formerly)

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # Here, not in __init__, so that a script may set fields before calling super().__init__().
        node = super().__new__(cls)
        blank: dict[str, Any] = {
            "_by_name": {}, "_connections": {}, "_ranked": {}, "_groups": set(), "_silenced": set(),
            "_waiting_calls": [], "_parent": None, "_tree": None, "_name": cls.__name__, "_name_serial": 1,
            "_components": {kind: kind() for kind in cls._requires}, "_entity": 0, "_rank": 0,
            "_next_rank": 0, "_doomed": False, "_entering": False, "_exiting": False, "_freed": False,
            "_in_cosmetic": False, "_is_ready": False,
        }  # fmt: skip
        blank.update((name, copy.deepcopy(getattr(cls, name))) for name in cls._mutable_defaults)
        for name, value in blank.items():
            object.__setattr__(node, name, value)
        return node

    def __init__(
        self,
        name: str | None = None,
        *,
        children: Iterable[Node] = (),
        components: Iterable[object] = (),
        groups: Iterable[str] = (),
        **properties: Any,
    ) -> None:
        if name is not None:
            self.name = name
        for component in components:
            self.add_component(component)
        kind: type = type(self)
        for key, value in properties.items():
            if key not in (known := property_names(kind)):
                unknown = f"{kind.__name__} has no property {key!r}.{suggestion(key, known)}"
                raise InvalidValueError(godot_names.advice(kind, key) or unknown)
            setattr(self, key, value)
        self._groups.update([groups] if isinstance(groups, str) else groups)
        for child in children:
            self.add_child(child)

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _SLOTS:
            if guard.reason and self._entity > 0 and not (name in self._transient or is_cosmetic_node(value)):
                guard.refuse(f"{name} of {self!r}")
            if loaded_fields.unclaimed:
                loaded_fields.claim(self, name, value)
            if self._entity < 0 and not guard.reason and self._tree and self._tree.stepping:
                self._tree.cosmetic_writes.note(self, name, value)
            if type(value) not in self.__passed__.get(name, ()):
                if name in _ORDERING:
                    return self.__reorder(name, value)
                value = assignments.vet(self, name, value, self.__passed__)
        return _set_attribute(self, name, value)

    def __reorder(self, name: str, value: object) -> None:
        changed = vars(self).get(name) is not value
        _set_attribute(self, name, value)
        if self._tree and name in _DRAWING:
            self._tree.index.revision += changed
        elif self._tree and name == "process_mode":
            for node in walk(self):
                node._process_mode_changed()
        elif self._tree:
            self._tree.index.callbacks.reorder()

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.get_path()!r}"

    # Callbacks, in Godot's order.

    def _enter_tree(self) -> None:
        """Called on each entry into a tree, parents first."""

    def _ready(self) -> None:
        """Called once, children first, when the subtree has entered."""

    def _decorate(self) -> None:
        """Called after `_ready`, and when a replay or save rebuilds the node: add cosmetic children here."""

    def _input(self, event: Any) -> None:
        """Called in the tick for each `InputEvent`, last node first."""

    def _unhandled_input(self, event: Any) -> None:
        """Like `_input`, for events that no node has marked with `tree.set_input_as_handled()`."""

    def _physics_process(self, delta: float) -> None:
        """Called every tick. The simulation changes here."""

    def _process(self, delta: float) -> None:
        """Called every drawn frame, for cosmetic work only."""

    def _exit_tree(self) -> None:
        """Called on leaving a tree, children first."""

    # Hooks that the engine's nodes override, as they cannot rely on a script calling super() in those above.

    def _attached(self) -> None:
        """The node has its entity, after entering a tree or a restore."""

    def _detaching(self) -> None:
        """The node is about to lose its entity."""

    def _process_mode_changed(self) -> None:
        """Its own or an ancestor's has been set."""

    def _save_state(self) -> Any:
        """Simulation state that is in neither fields nor components. Its arrays must be copies."""

    def _load_state(self, state: Any) -> None:
        """Take back what `_save_state` gave."""

    # The tree.

    @property
    def name(self) -> str:
        """Unique among siblings: a clash gets a number."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        paths.rename(self, name)

    def is_inside_tree(self) -> bool:
        return self._tree is not None

    @shorthand
    def is_node_ready(self) -> bool:
        return self._is_ready

    def get_tree(self) -> Tree:
        if self._tree is None:
            raise InvalidValueError(f"{self!r} is not in a tree yet; wait for _enter_tree or _ready.")
        return self._tree

    def queue_free(self) -> None:
        """Free this subtree at the end of the tick; outside a tree, at once."""
        if self._tree is None:
            self.free()
        elif not self._doomed:
            lifecycle.check_removable(self)
            self._doomed = True
            self._tree.deferred.frees.append(self)

    def is_queued_for_deletion(self) -> bool:
        return self._doomed

    def free(self) -> None:
        """Free this subtree now."""
        lifecycle.free(self)

    def _become_freed(self) -> None:
        self._freed = True
        self._parent = None
        for holder in (self._ranked, self._by_name, self._components, self._connections, vars(self)):
            holder.clear()
        object.__setattr__(self, "__class__", FreedNode)

    def call_deferred(self, method: str | Callable[..., object], *args: object) -> None:
        """Call a method, given itself or by name, at the end of the tick and before frees."""
        call = functools.partial(getattr(self, method) if isinstance(method, str) else method, *args)
        handlers.check_runs(call)
        if self._tree is None:
            self._waiting_calls.append(call)
        else:
            self._tree.deferred.add(call, cosmetic=self._in_cosmetic)

    @shorthand
    def set_deferred(self, name: str, value: object) -> None:
        """Set a property at the end of the tick."""
        if not hasattr(self, name):
            kind: type = type(self)
            hint = suggestion(name, node_properties(kind))
            raise InvalidValueError(f"{kind.__name__} has no property {name!r}.{hint}")
        self.call_deferred(self._set_when_deferred, name, value)

    def _set_when_deferred(self, name: str, value: object) -> None:
        setattr(self, name, value)

    @shorthand
    def has_method(self, name: str) -> bool:
        return callable(getattr(type(self), name, None))

    @shorthand
    def has_signal(self, name: str) -> bool:
        return isinstance(getattr(type(self), name, None), Signal)

    @shorthand
    def emit_signal(self, name: str, *args: object) -> None:
        if not Node.has_signal(self, name):
            signals = (one for one in dir(type(self)) if Node.has_signal(self, one))
            raise InvalidValueError(f"{self!r} has no signal {name!r}.{suggestion(name, signals)}")
        emit(self, name, *args)

    def create_tween(self) -> Any:
        """A `Tween` that pauses with this node, and ends when it leaves the tree."""
        return self.get_tree()._tween_for(self)

    @shorthand
    def tr(self, message: str, context: str = "") -> str:
        """As `tw.tr`: `message` in the player's language, wherever it is shown."""
        return messages.tr(message, context)

    @shorthand
    def tr_n(self, message: str, plural_message: str, n: int, context: str = "") -> str:
        """As `tw.tr_n`: the form for `n` things."""
        return messages.tr_n(message, plural_message, n, context)

    def can_process(self) -> bool:
        """Whether its process mode lets it run now."""
        mode = process_mode_of(self)
        if self._tree is not None and self._tree.paused:
            return mode in (ProcessMode.ALWAYS, ProcessMode.WHEN_PAUSED)
        return mode not in _IDLE_UNLESS_PAUSED

    def set_physics_process(self, enabled: bool) -> None:
        check_writable(self)
        (self._silenced.discard if enabled else self._silenced.add)("_physics_process")

    def set_process(self, enabled: bool) -> None:
        (self._silenced.discard if enabled else self._silenced.add)("_process")

    @shorthand
    def is_physics_processing(self) -> bool:
        return "_physics_process" in self._callbacks and "_physics_process" not in self._silenced

    @shorthand
    def is_processing(self) -> bool:
        return "_process" in self._callbacks and "_process" not in self._silenced

    @property
    def entity(self) -> int:
        """This node's esper entity. It gets a new one each time that it enters a tree."""
        self.get_tree()
        return self._entity


_SLOTS = frozenset(Node.__slots__) - {"__dict__"}
registry.register(Node)


class FreedNode(Node):
    """What a node turns into when it is freed, so that any later use is a clear error."""

    def __getattribute__(self, name: str) -> Any:
        if name in _SLOTS or name == "name" or name.startswith("__"):
            return object.__getattribute__(self, name)
        raise FreedError(f"{self!r} has no {name!r} any more. Test with tw.is_instance_valid(node).")

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _SLOTS:
            getattr(self, name)
        object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        return f"The freed node {self._name!r}"


def is_instance_valid(node: N | None) -> TypeGuard[N]:
    """Whether `node` is a node that has not been freed."""
    return isinstance(node, Node) and not node._freed


def process_mode_of(node: Node) -> ProcessMode:
    """Its own, or the one that it inherits."""
    while node.process_mode is _INHERIT and node._parent is not None:
        node = node._parent
    return node.process_mode


def is_cosmetic_node(value: object) -> bool:
    return isinstance(value, Node) and (value._in_cosmetic or (not value._freed and value.cosmetic))
