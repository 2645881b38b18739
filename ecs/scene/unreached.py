"""Finds what an author has written in a class of node, or beside it, that nothing will ever call or read."""

from __future__ import annotations

import ast
import inspect
import re
import sys
from collections.abc import Iterator

from tidewright.ecs.scene.assignments import nearest_property
from tidewright.ecs.scene.signal import Receiver
from tidewright.ecs.scene.signatures import ARGUMENTS
from tidewright.ecs.scene.starting_values import hidden_property
from tidewright.ecs.world import godot_names, slips
from tidewright.ecs.world.slips import Place
from tidewright.ecs.world.source import Source, authors_function, methods_of, source_of

_NAME_START = re.compile(r"""["'](_on\w*)(?:[{%]|["'])""")
"""As in `getattr(self, f"_on_{state}")`."""


def unreached(kind: type) -> Iterator[tuple[Place, str]]:
    bases = [base for base in kind.__mro__ if not slips.is_ours(base.__module__)]
    modules = sorted({base.__module__ for base in bases})
    for name, function in methods_of(kind):
        source = source_of(function)
        yield from _nested_methods(source)
        if name.startswith("_on_") and _is_unconnected(kind, source, modules):
            fix = f"Write `node.signal.connect(self.{name})` in `_ready`, or a [[connection]] in its scene"
            yield slips.place_of(function), f"Nothing connects {name!r} to a signal, or calls it. {fix}."
    for module in modules:
        yield from _callbacks_outside(module)
    for base in bases:
        for name, value in vars(base).items():
            if not (name.startswith("_") or name.isupper()) and (
                fault := _field_fault(kind, base, name, value)
            ):
                yield slips.place_of_field(base, name), fault


def _nested_methods(source: Source) -> Iterator[tuple[Place, str]]:
    in_classes = {one for node in source.nodes if isinstance(node, ast.ClassDef) for one in ast.walk(node)}
    named = {node.id for node in source.nodes if isinstance(node, ast.Name)}
    for node in source.nodes[1:]:
        match node:
            case ast.FunctionDef(name, ast.arguments(args=arguments), decorator_list=[]):
                is_method = name in ARGUMENTS or [one.arg for one in arguments[:1]] == ["self"]
                if is_method and node not in in_classes and name not in named:
                    fault = f"Nothing calls {name!r}, since it is inside `{source.function.__name__}`."
                    yield source.place(node), f"{fault} Indent it as the class's other methods are."


def _callbacks_outside(module: str) -> Iterator[tuple[Place, str]]:
    for name in ARGUMENTS:
        function = authors_function(getattr(sys.modules.get(module), "__dict__", {}).get(name))
        if function and function.__code__.co_varnames[:1] == ("self",):
            use = re.compile(rf"(?<!def )(?<!\.)\b{name}\b")
            if not any(map(use.search, slips.texts_round(module))):
                fault = f"Nothing calls {name!r}, since it is outside any class. Indent it into one."
                yield slips.place_of(function), fault


def _is_unconnected(kind: type, source: Source, modules: list[str]) -> bool:
    """Only if no file of the game has its name, or the start of it in quotes, other than to define it."""
    name, definition = source.function.__name__, source.nodes[0] if source.nodes else None
    if getattr(definition, "decorator_list", True):
        return False
    if any(name in vars(base) for base in kind.__mro__ if slips.is_ours(base.__module__)):
        return False
    use = re.compile(rf"(?<!def )\b{name}\b")
    return not any(
        text is None or use.search(text) or name.startswith(tuple(_NAME_START.findall(text)))
        for module in modules
        for text in slips.project_texts(module)
    )


def _field_fault(kind: type, base: type, name: str, value: object) -> str:
    if inspect.isroutine(value) or inspect.isclass(value) or inspect.isdatadescriptor(value):
        return ""
    if owner := hidden_property(kind, name):
        return (
            f"{owner.__name__}.{name} cannot take this value, so it hides the property. "
            "Give it one that the property takes, or rename your field."
        )
    parent = next(
        (one for one in kind.__mro__[kind.__mro__.index(base) + 1 :] if issubclass(one, Receiver)), None
    )
    if parent is None or hasattr(parent, name):
        return ""
    fault = godot_names.advice(parent, name)
    if not fault and (meant := nearest_property(parent, name)) and meant != name:
        fault = f"{parent.__name__} has no property {name!r}, and nothing reads it. Did you mean {meant!r}?"
    is_read = fault and any(slips.is_used(name, one.__module__) for one in (kind, base))
    return "" if is_read else fault
