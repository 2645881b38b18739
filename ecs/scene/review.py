"""Reads the source of an author's class of node for slips, before the lines that have them run.

A tree does so when the first node of a class enters it, and `tidewright check` for all of a game's classes.
"""

from __future__ import annotations

import ast
import functools
import inspect
import re
from collections.abc import Iterator
from typing import Any

from tidewright.ecs.scene import handlers
from tidewright.ecs.scene.assignments import name_fault, nearest_property
from tidewright.ecs.scene.properties import node_properties
from tidewright.ecs.scene.signal import Receiver, Signal
from tidewright.ecs.scene.signatures import ARGUMENTS
from tidewright.ecs.world import godot_names, registry, slips
from tidewright.ecs.world.clocks import impure_calls
from tidewright.ecs.world.color import Color, scale_fault
from tidewright.ecs.world.slips import Place
from tidewright.ecs.world.source import Source, methods_of, source_of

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
_LAMBDA = (
    "A lambda cannot be saved or replayed. Use a node's method, or a functools.partial of one. "
    "If it is only for show, make it transient."
)


def review(kind: type, simulated: bool) -> None:
    if not slips.is_ours(kind.__module__):
        for place, message in slips_in(kind, simulated):
            slips.warn(message, place)


@functools.lru_cache(maxsize=512)
def slips_in(kind: type, simulated: bool) -> list[Slip]:
    found: list[Slip] = []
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
    inherited = (vars(base).get(name) for base in kind.__mro__ if slips.is_ours(base.__module__))
    if name in ARGUMENTS or name.endswith("__") or any(map(inspect.isfunction, inherited)):
        return ""
    if isinstance(inspect.getattr_static(kind, name, None), property):
        return ""
    advice, typed = godot_names.CALLBACKS.get(name), slips.plain_spelling(name)
    defined = {own for own, _ in methods_of(kind)}
    for callback in ARGUMENTS.keys() - defined:
        meant = slips.plain_spelling(callback)
        if typed in (meant, f"on{meant}") or (
            (name[0] == "_" or len(meant) > 8) and slips.is_one_key_off(typed, meant)
        ):
            advice = f"Write `def {callback}({', '.join(('self', *ARGUMENTS[callback]))})`"
    return f"Nothing calls {name!r}. {advice}." if advice and not slips.is_used(name, module) else ""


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
            case ast.Attribute(_, name, context) if kind := self._holder_of(node):
                stored = isinstance(context, ast.Store)
                yield name_fault(kind, name, self.module) if stored else self._read_fault(kind, name)
            case ast.Assign([ast.Attribute(_, name) as target], value):
                yield _color_fault(name, value)
                if isinstance(value, ast.Lambda) and self.simulated and self.source.own(target):
                    plain = not inspect.isdatadescriptor(getattr(self.kind, name, None))
                    yield _LAMBDA * (plain and name not in registry.transient_fields(self.kind))
            case ast.Call():
                yield from self._call_faults(node)
            case ast.Expr(ast.Call(function)):
                yield self._suspension_fault(function)
            case ast.Expr(ast.Attribute(_, name) as value):
                yield self._uncalled_fault(value) * inspect.isfunction(
                    getattr(self._holder_of(value), name, None)
                )
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                yield self._predicate_fault(test)
            case ast.BoolOp(_, tests):
                yield from map(self._predicate_fault, tests)

    def _call_faults(self, call: ast.Call) -> Iterator[str]:
        yield from (_color_fault(keyword.arg or "", keyword.value) for keyword in call.keywords)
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

    def _predicate_fault(self, test: ast.expr) -> str:
        match test:
            case ast.Attribute(_, name) if name in _predicates() and not self._is_authors(name):
                if self.source.own(test) == "" or inspect.isfunction(getattr(self.kind, name, None)):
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


def _color_fault(name: str, value: ast.expr) -> str:
    if not (name.endswith(("color", "modulate")) and isinstance(value, ast.Tuple | ast.List)):
        return ""
    numbers = [one.value for one in value.elts if isinstance(one, ast.Constant)]
    channels = tuple(one for one in numbers if isinstance(one, int | float))
    return scale_fault(channels) if len(channels) == len(value.elts) and len(channels) in (3, 4) else ""


@functools.cache
def _predicates() -> frozenset[str]:
    """The methods of the engine's nodes that answer yes or no, and that nothing of its has as a field."""
    kinds = [kind for kind in registry.registered().values() if slips.is_ours(kind.__module__)]
    members = [item for kind in kinds if issubclass(kind, Receiver) for item in vars(kind).items()]
    names = {name for name, _ in members if name.startswith(("is_", "has_"))}
    return frozenset(names - {name for name, member in members if not inspect.isfunction(member)})
