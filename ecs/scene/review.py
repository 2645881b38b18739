"""Reads the source of an author's class of node for slips, before the lines that have them run.

A tree does so when the first node of a class enters it, and `tidewright check` for all of a game's classes.
"""

from __future__ import annotations

import ast
import functools
import inspect
import re
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from tidewright.ecs.scene import handlers
from tidewright.ecs.scene.assignments import name_fault, nearest_property
from tidewright.ecs.scene.properties import node_properties
from tidewright.ecs.scene.signal import BoundSignal, Receiver, Signal
from tidewright.ecs.scene.signatures import ARGUMENTS
from tidewright.ecs.scene.unreached import unreached
from tidewright.ecs.world import godot_names, registry, slips
from tidewright.ecs.world.class_values import annotations_of
from tidewright.ecs.world.clocks import impure_calls
from tidewright.ecs.world.color import Color, scale_fault
from tidewright.ecs.world.slips import Place
from tidewright.ecs.world.source import Source, authors_function, methods_of, source_of

Slip = tuple[Place, str]
_IN_THE_TICK = (
    "__init__",
    "_enter_tree",
    "_ready",
    "_exit_tree",
    "_physics_process",
    "_input",
    "_unhandled_input",
)
_TAKE_HANDLERS = ("connect", "call_deferred", "tween_callback", "tween_method")
_SIMULATED_SIGNALS = ("body_entered", "body_exited", "area_entered", "area_exited")
_GIVE_COPIES = ("normalized", "rotated", "move_toward", "limit_length", "lerp", "with_alpha")
_TREE_SETTINGS = ("paused", "time_scale")
_LAMBDA = (
    "A lambda cannot be saved or replayed. Use a node's method, or a functools.partial of one. "
    "If it is only for show, make it transient."
)
singletons: list[type] = []
"""Classes of which a game has one node, as an autoload. Godot would give its name to the node."""


def review(kind: type, simulated: bool) -> None:
    if not slips.is_ours(kind.__module__):
        for place, message in slips_in(kind, simulated):
            slips.warn(message, place)


@functools.lru_cache(maxsize=512)
def slips_in(kind: type, simulated: bool) -> list[Slip]:
    found = list(unreached(kind))
    methods = methods_of(kind)
    for name, function in methods:
        if fault := _callback_fault(kind, name, function.__module__):
            found.append((slips.place_of(function), fault))
        found += _Method(kind, source_of(function), simulated).slips()
    if simulated:
        # A method that a scene file connects is named for it, or quoted there.
        text = "".join(slips.texts_round(kind.__module__)) if methods else ""
        connected = (name for name, _ in methods if re.match("_?on_", name) or f'method = "{name}"' in text)
        found += impure_calls(kind, (*_IN_THE_TICK, *connected))
    return sorted(set(found))


def _callback_fault(kind: type, name: str, module: str) -> str:
    """Why a method that is named like a callback will never be called; or ""."""
    inherited = [vars(base).get(name) for base in kind.__mro__ if slips.is_ours(base.__module__)]
    if name in ARGUMENTS or name.endswith("__") or any(map(inspect.isfunction, inherited)):
        return ""
    if isinstance(member := inspect.getattr_static(kind, name, None), property):
        return _unkept_fault(kind, name, member)
    advice, typed = godot_names.CALLBACKS.get(name), slips.plain_spelling(name)
    if any(isinstance(one, Signal) for one in inherited):
        advice = "It hides the signal of that name. Rename it, and connect the signal to it in `_ready`"
    defined = {own for own, _ in methods_of(kind)}
    for callback in ARGUMENTS.keys() - defined:
        meant = slips.plain_spelling(callback)
        if typed in (meant, f"on{meant}") or (
            (name[0] == "_" or len(meant) > 8) and slips.is_one_key_off(typed, meant)
        ):
            advice = f"Write `def {callback}({', '.join(('self', *ARGUMENTS[callback]))})`"
    return f"Nothing calls {name!r}. {advice}." if advice and not slips.is_used(name, module) else ""


def _unkept_fault(kind: type, name: str, member: property) -> str:
    """Godot's way to signal a change is a setter, but progress keeps no field that begins with _."""
    if not (_is_singleton(kind) and (setter := authors_function(member.fset))):
        return ""
    source = source_of(setter)
    stores = (one for one in source.nodes if isinstance(one, ast.Attribute) and type(one.ctx) is ast.Store)
    fields = sorted({source.own(one) for one in stores})
    if fields and all(field.startswith("_") for field in fields):
        return f"{name!r} is not kept, since {fields[0]!r} begins with _. Give that field a name without it."
    return ""


class _Method:
    def __init__(self, kind: type, source: Source, simulated: bool) -> None:
        self.kind, self.source, self.simulated = kind, source, simulated
        self.module = source.function.__module__
        stores = [one.id for one in source.nodes if isinstance(one, ast.Name) and type(one.ctx) is ast.Store]
        self.locals: dict[str, Any] = {}
        """The class of each variable that is only ever given one new node."""
        for node in source.nodes:
            match node:
                case ast.Assign([ast.Name(name)], value) if stores.count(name) == 1:
                    self.locals[name] = self._class_of(value)

    def slips(self) -> Iterator[Slip]:
        for node in self.source.nodes:
            if isinstance(node, ast.expr | ast.stmt):
                yield from ((self.source.place(node), fault) for fault in self._faults(node) if fault)

    def _faults(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Attribute(holder, name) if singleton := self._singleton(holder, name):
                yield (
                    f"This is not the autoload, and has only the default of {name!r}. "
                    f'Write `self.get_node("/root/{singleton}").{name}`.'
                )
            case ast.Attribute(ast.Call(ast.Attribute(_, "get_tree")), name, ast.Store()):
                for meant in _TREE_SETTINGS:
                    if slips.is_one_key_off(name.lower(), meant):
                        yield f"The tree has no {name!r}. Did you mean {meant!r}?"
            case ast.Attribute(_, name, context) if kind := self._holder_of(node):
                stored = isinstance(context, ast.Store)
                yield name_fault(kind, name, self.module) if stored else self._read_fault(kind, name)
            case ast.Assign([ast.Attribute(_, name) as target], value):
                yield _color_fault(name, value) * _is_built_in(self._holder_of(target), name)
                if isinstance(value, ast.Lambda) and self.simulated and self.source.own(target):
                    plain = not inspect.isdatadescriptor(getattr(self.kind, name, None))
                    yield _LAMBDA * (plain and name not in registry.transient_fields(self.kind))
            case ast.Call():
                yield from self._call_faults(node)
            case ast.Expr(ast.Call(function)):
                yield self._suspension_fault(function)
                yield self._discard_fault(function)
            case ast.Expr(ast.Attribute() as value):
                yield self._idle_fault(value)
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                yield self._predicate_fault(test)
            case ast.BoolOp(_, tests):
                yield from map(self._predicate_fault, tests)

    def _call_faults(self, call: ast.Call) -> Iterator[str]:
        # Only the engine's own colours, since Arcade's and Pillow's are out of 255.
        for keyword in call.keywords:
            if keyword.arg and _is_built_in(self._class_of(call), keyword.arg):
                yield _color_fault(keyword.arg, keyword.value)
        if self.source.named(call.func) is Color:
            yield _color_fault("color", ast.Tuple(call.args))
        match call:
            case ast.Call(ast.Name("bool"), [test]):
                yield self._predicate_fault(test)
            case ast.Call(ast.Attribute(signal, verb), [handler, *_]) if verb in _TAKE_HANDLERS:
                yield self._suspension_fault(handler)
                saved = self.simulated and not any(keyword.arg == "transient" for keyword in call.keywords)
                if saved and verb == "connect" and isinstance(handler, ast.Lambda):
                    yield _LAMBDA * self._is_simulated(signal)

    def _is_simulated(self, signal: ast.expr) -> bool:
        if own := self.source.own(signal):
            return isinstance(getattr(self.kind, own, None), Signal)
        match signal:
            case ast.Attribute(ast.Call(ast.Attribute(_, "create_timer"), _, keywords)):
                return not any(keyword.arg == "cosmetic" for keyword in keywords)
        return isinstance(signal, ast.Attribute) and signal.attr in _SIMULATED_SIGNALS

    def _read_fault(self, kind: type, name: str) -> str:
        if name.startswith("_") or hasattr(kind, name) or name in node_properties(kind):
            return ""
        if not (fault := godot_names.advice(kind, name)) and (meant := nearest_property(kind, name)):
            fault = f"{kind.__name__} has no property {name!r}. Did you mean {meant!r}?"
        return fault if fault and not self._is_authors(name) else ""

    def _suspension_fault(self, method: ast.expr) -> str:
        if handlers.suspends(getattr(self.kind, name := self.source.own(method), None)):
            return f"{name} is async or yields, and nothing here would run it. {handlers.WAIT}"
        return ""

    def _singleton(self, holder: ast.expr, name: str) -> str:
        """Its name, if `holder` is its class or a new node of it, and `name` is a field."""
        kind = self.source.named(holder.func if isinstance(holder, ast.Call) else holder)
        if not _is_singleton(kind) or issubclass(self.kind, kind):
            return ""
        constant = name.isupper() or "ClassVar" in str(annotations_of(kind.__mro__).get(name))
        return kind.__name__ if name in node_properties(kind) and not constant else ""

    def _discard_fault(self, method: ast.expr) -> str:
        match method:
            case ast.Attribute(field, name) if name in _GIVE_COPIES and self.source.own(field):
                if not self._is_authors(name):
                    return f"{name} changes nothing. Assign what it gives to `{ast.unparse(field)}`."
        return ""

    def _idle_fault(self, line: ast.Attribute) -> str:
        """For a line that is only an attribute. That may be meant to run a property."""
        if line.attr in _members(Signal):
            return f"This does not wait for {line.attr!r}. Connect a method to it."
        known = inspect.isfunction(getattr(self._holder_of(line), line.attr, None))
        return self._uncalled_fault(line) * (known or line.attr in _members(FunctionType))

    def _predicate_fault(self, test: ast.expr) -> str:
        match test:
            case ast.Attribute(_, name) if name.startswith(("is_", "has_")) and name in _members(
                FunctionType
            ):
                method = self.source.own(test) == "" or inspect.isfunction(getattr(self.kind, name, None))
                if method and not self._is_authors(name):
                    return f"{self._uncalled_fault(test)} Without them it is always true."
        return ""

    @staticmethod
    def _uncalled_fault(method: ast.Attribute) -> str:
        return f"{method.attr} is a method: write `{method.attr}()`, with the brackets."

    def _is_authors(self, name: str) -> bool:
        """Whether the game gives anything this name."""
        definition = re.compile(
            rf"\b{name}\s*(,[\w., ]+|:[^=\n]+)?=[^=]|^\s*(def )?{name}\s*[:(]", re.MULTILINE
        )
        return any(name in text and definition.search(text) for text in slips.texts_round(self.module))

    def _holder_of(self, attribute: ast.Attribute) -> Any:
        return self.kind if self.source.own(attribute) else self._class_of(attribute.value)

    def _class_of(self, value: ast.expr) -> Any:
        """That of a node which has just been made, or None."""
        match value:
            case ast.Call(ast.Attribute(_, "add_child"), [child]):
                return self._class_of(child)
            case ast.Call(maker) if inspect.isclass(kind := self.source.named(maker)):
                return kind if issubclass(kind, Receiver) else None
            case ast.Name(name):
                return self.locals.get(name)
        return None


def _is_singleton(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple(singletons))


def _is_built_in(kind: type | None, name: str) -> bool:
    return any(slips.is_ours(base.__module__) and name in vars(base) for base in getattr(kind, "__mro__", ()))


def _color_fault(name: str, value: ast.expr) -> str:
    if not (name.endswith(("color", "modulate")) and isinstance(value, ast.Tuple | ast.List)):
        return ""
    numbers = [one.value for one in value.elts if isinstance(one, ast.Constant)]
    channels = tuple(one for one in numbers if isinstance(one, int | float))
    return scale_fault(channels) if len(channels) == len(value.elts) and len(channels) in (3, 4) else ""


@functools.cache
def _members(sort: type) -> frozenset[str]:
    """The names that the engine's nodes, trees and signals give to that sort of member, and to no other."""
    from tidewright.ecs.scene.tree import Tree  # which imports this module

    kinds = [kind for kind in registry.registered().values() if slips.is_ours(kind.__module__)]
    kinds = [Tree, BoundSignal, *(kind for kind in kinds if issubclass(kind, Receiver))]
    bases = {base for kind in kinds for base in kind.__mro__[:-1]}
    members = [item for base in bases for item in vars(base).items()]
    return frozenset(dict(members).keys() - {name for name, member in members if type(member) is not sort})
