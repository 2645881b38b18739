"""Refuses user data that would reach the simulation through a node's field, since no replay holds it.

The fields are found in the source of the method that loads it. So the error does not depend on what is
stored, and an author meets it before any player does.
"""

from __future__ import annotations

import ast
import functools
import inspect
import textwrap
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any
from weakref import WeakKeyDictionary

from tidewright.ecs.scene.internal import in_cosmetic, is_simulated, tree_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard, registry
from tidewright.ecs.world.errors import StateError

_holders: WeakKeyDictionary[Node, set[str]] = WeakKeyDictionary()
_opening: list[Tree] = []


@contextmanager
def opening(tree: Tree) -> Iterator[None]:
    """Building a game's scenes is simulation, as a tick is."""
    _opening.append(tree)
    try:
        yield
    finally:
        _opening.pop()
    for node, names in list(_holders.items()):
        if tree_of(node) is tree and is_simulated(node) and tree.world.store.name not in guard.for_show:
            for name in sorted(names - registry.transient_fields(type(node))):
                if not isinstance(getattr(node, name, None), Node):
                    raise _leak(node, name)


def follow_load() -> None:
    """Call as user data is loaded."""
    for frame in _callers():
        if isinstance(node := frame.f_locals.get("self"), Node):
            kind = type(node)
            names = _fields_fed_by(frame.f_code, frame.f_lineno)
            if in_cosmetic(node) or node.cosmetic:  # the engine reads its own properties in the tick
                engines = [base for base in kind.__mro__ if not registry.is_authors(base)]
                names = frozenset(one for one in names if not any(one in vars(base) for base in engines))
                if names:
                    kind.__getattribute__ = _checked_read  # type: ignore[method-assign,assignment]
            _holders.setdefault(node, set()).update(names)
            return


def _callers() -> Iterator[FrameType]:
    """The game's own, innermost first, as far as the engine's call to them."""
    frame, begun = inspect.currentframe(), False
    while frame is not None:
        if registry.is_authors_module(frame.f_globals.get("__name__", "")):
            begun = True
            yield frame
        elif begun:
            return
        frame = frame.f_back


def _checked_read(node: Node, name: str) -> Any:
    value = object.__getattribute__(node, name)
    if guard.reason or guard.in_cosmetic_callback or name not in _holders.get(node, ()):
        return value
    tree = tree_of(node)
    if tree is None or not (tree.stepping or tree in _opening) or tree.world.store.name in guard.for_show:
        return value
    if isinstance(value, Node) or _only_for_show():
        return value
    raise _leak(node, name)


def _only_for_show() -> bool:
    """Whether the simulation has only called a cosmetic node's method that gives nothing back."""
    shown = [
        one for one in _callers() if isinstance(node := one.f_locals.get("self"), Node) and in_cosmetic(node)
    ]
    method = _source_of(shown[-1].f_code) if shown else None
    return method is not None and not any(
        isinstance(part, ast.Return | ast.Yield) and part.value for part in ast.walk(method)
    )


def _leak(node: Node, name: str) -> StateError:
    return StateError(
        f"{type(node).__name__}.{name} holds user data, which is not recorded, so the simulation cannot use "
        "it without making replays differ. Make it a field of a tw.Progress autoload, which is saved for you."
    )


@functools.lru_cache(256)
def _source_of(code: CodeType) -> ast.AST | None:
    try:
        lines, first = inspect.getsourcelines(code)
        return ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first - 1)
    except (OSError, SyntaxError, tokenize.TokenError):  # it may be halfway through an edit
        return None


@functools.lru_cache(256)
def _fields_fed_by(code: CodeType, line: int) -> frozenset[str]:
    """Those of `self` that a method works out from what its call on this line gives."""
    method, fed = _source_of(code), set[str]()
    steps = ast.walk(method) if method else ()
    kinds = ast.Assign | ast.AnnAssign | ast.AugAssign | ast.NamedExpr
    for step in sorted((one for one in steps if isinstance(one, kinds)), key=lambda one: one.lineno):
        parts = list(ast.walk(step.value)) if step.value else []
        loads = any(isinstance(part, ast.Call) and part.lineno == line for part in parts)
        if loads or any(
            ast.unparse(one) in fed for one in parts if isinstance(one, ast.Name | ast.Attribute)
        ):
            for target in step.targets if isinstance(step, ast.Assign) else [step.target]:
                fed.update(map(ast.unparse, target.elts if isinstance(target, ast.Tuple) else [target]))
    names = (name.removeprefix("self.") for name in fed if name.startswith("self."))
    return frozenset(filter(str.isidentifier, names))
