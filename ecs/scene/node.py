"""The node: a handle on an entity, with a place in the tree."""

from __future__ import annotations

import copy
import fnmatch
import functools
from collections.abc import Callable, Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeGuard, TypeVar, cast, overload

from tidewright.ecs.scene import assignments, handlers, lifecycle, loaded_fields, paths
from tidewright.ecs.scene.internal import ancestors, check_writable, walk
from tidewright.ecs.scene.properties import node_properties, property_names
from tidewright.ecs.scene.shorthands import give_way, shorthand
from tidewright.ecs.scene.signal import Connection, Receiver, Signal, emit
from tidewright.ecs.scene.signatures import check_callbacks
from tidewright.ecs.world import class_values, declared, godot_names, guard, messages, registry
from tidewright.ecs.world.errors import FreedError, InvalidValueError, suggestion
from tidewright.ecs.world.fingerprints import slots_of
from tidewright.ecs.world.handle import owner_of
from tidewright.ecs.world.saved import saved

if TYPE_CHECKING:
    from tidewright.ecs.scene.tree import Tree

C = TypeVar("C")
N = TypeVar("N", bound="Node")

CALLBACKS = ("_physics_process", "_process", "_input", "_unhandled_input", "_draw")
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


class Node(Receiver):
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
        check_callbacks(cls)
        if slots := slots_of(cast(type, cls)):
            raise InvalidValueError(
                f"Remove __slots__ from {cls.__name__}: a node keeps {slots[0]!r} without it."
            )
        cls.__passed__ = {}
        cls._transient = registry.take_transient_fields(cls)
        registry.note_package(cls)
        give_way(cls)
        declared.convert_defaults(cls)
        cls._callbacks = tuple(n for n in CALLBACKS if getattr(cls, n, None) is not getattr(Node, n, None))
        required = (kind for base in reversed(cls.__mro__) for kind in vars(base).get("_requires", ()))
        cls._requires = tuple(dict.fromkeys(required))
        annotated = class_values.annotations_of(cls.__mro__)
        fields = (name for name, annotation in annotated.items() if "ClassVar" not in str(annotation))
        mutable = (name for name in fields if isinstance(getattr(cls, name, None), list | dict | set))
        cls._mutable_defaults = tuple(mutable)
        class_values.prepare(cls)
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

    # The family.

    @property
    def name(self) -> str:
        """Unique among siblings: a clash gets a number."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        paths.rename(self, name)

    def add_child(self, child: N) -> N:
        """Append `child`, and return it."""
        lifecycle.add_child(self, child)
        return child

    @shorthand
    def add_sibling(self, sibling: N) -> N:
        """Put `sibling` just after this node, and return it."""
        if (parent := self._parent) is None:
            raise InvalidValueError(f"{self!r} has no parent, so it cannot have a sibling.")
        parent.add_child(sibling)
        if sibling._parent is self._parent is parent:
            parent.move_child(sibling, self.get_index() + 1)
        return sibling

    def remove_child(self, child: Node) -> None:
        """Take `child` out without freeing it."""
        lifecycle.remove_child(self, child)

    def move_child(self, child: Node, index: int) -> None:
        lifecycle.move_child(self, child, index)

    def reparent(self, new_parent: Node, keep_global_transform: bool = True) -> None:
        lifecycle.reparent(self, new_parent)

    def get_parent(self) -> Node | None:
        return self._parent

    def get_children(self) -> list[Node]:
        return list(self._ranked)

    @shorthand
    def get_child(self, index: int) -> Any:
        """A negative index counts from the last."""
        if not -len(self._ranked) <= index < len(self._ranked):
            raise InvalidValueError(
                f"{self!r} has {len(self._ranked)} children, so there is no child {index}."
            )
        return self.get_children()[index]

    @shorthand
    def get_child_count(self) -> int:
        return len(self._ranked)

    def get_index(self) -> int:
        return self._parent.get_children().index(self) if self._parent else -1

    def is_ancestor_of(self, node: Node) -> bool:
        return any(ancestor is self for ancestor in ancestors(node))

    @overload
    def get_node(self, path: str) -> Any: ...
    @overload
    def get_node(self, path: str, kind: type[N]) -> N: ...
    def get_node(self, path: str, kind: type[Node] | None = None) -> Any:
        """The node at `A/B`, `..`, `/root/X` or `%Unique`. Give `kind` to have its type checked."""
        node = paths.find(self, path)
        if kind is not None and not isinstance(node, kind):
            raise InvalidValueError(f"{node!r} is not a {kind.__name__}.")
        return node

    def get_node_or_null(self, path: str) -> Any:
        try:
            return paths.find(self, path)
        except InvalidValueError:
            return None

    def has_node(self, path: str) -> bool:
        return self.get_node_or_null(path) is not None

    def get_path(self) -> str:
        names = [self._name, *(ancestor._name for ancestor in ancestors(self))]
        return ("/" if self._tree else "") + "/".join(reversed(names))

    def find_children(self, kind: type[N] | str) -> list[N]:
        """All descendants of a type, or whose names fit a pattern such as "Coin*", in tree order."""
        _, *beneath = walk(self)
        if isinstance(kind, str):
            return [cast(N, node) for node in beneath if fnmatch.fnmatchcase(node._name, kind)]
        return [node for node in beneath if isinstance(node, kind)]

    @shorthand
    def find_child(self, pattern: str, recursive: bool = True) -> Any:
        """The first descendant whose name fits a pattern such as "Coin*", or None."""
        beneath = (node for node in (walk(self) if recursive else self._ranked) if node is not self)
        return next((node for node in beneath if fnmatch.fnmatchcase(node._name, pattern)), None)

    @shorthand
    def find_parent(self, pattern: str) -> Any:
        return next((node for node in ancestors(self) if fnmatch.fnmatchcase(node._name, pattern)), None)

    # The tree.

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

    @shorthand
    def get_groups(self) -> list[str]:
        """In alphabetical order."""
        return sorted(group for group in self._groups if not group.startswith("_"))

    def add_to_group(self, group: str) -> None:
        check_writable(self)
        self._groups.add(group)
        if self._tree:
            self._tree.index.groups.add(group, self)

    def remove_from_group(self, group: str) -> None:
        check_writable(self)
        self._groups.discard(group)
        if self._tree:
            self._tree.index.groups.discard(group, self)

    def is_in_group(self, group: str) -> bool:
        return group in self._groups

    # The entity.

    @property
    def entity(self) -> int:
        """This node's esper entity. It gets a new one each time that it enters a tree."""
        self.get_tree()
        return self._entity

    def add_component(self, component: C) -> C:
        """Add a component, in place of any of the same type, and return it."""
        if self._tree is not None:
            return self._tree.world.add(self._entity, component)
        if isinstance(component, type) or owner_of(component):
            raise InvalidValueError(f"{self!r} needs a new component of its own, not {component!r}.")
        self._components[type(component)] = component
        return component

    def remove_component(self, kind: type[C]) -> C:
        component = self.get_component(kind)
        if kind in self._requires:
            raise InvalidValueError(f"{self!r} cannot work without its {kind.__name__}.")
        if self._tree is not None:
            return self._tree.world.remove(self._entity, kind)
        del self._components[kind]
        return component

    def has_component(self, kind: type) -> bool:
        return kind in self._components

    def get_component(self, kind: type[C]) -> C:
        if kind not in self._components:
            raise InvalidValueError(f"{self!r} has no {kind.__name__} component.")
        component: C = self._components[kind]
        return component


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
