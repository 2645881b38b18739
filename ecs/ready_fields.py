"""Works out the fields that `_ready` sets, for a node that has come from a snapshot without them.

They were added to the script after the snapshot was taken, or hold what is never saved. `_ready` cannot run
again, since it changes the simulation, so only its plain `self.name = ...` lines are evaluated.
"""

from __future__ import annotations

import ast
import functools
import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from tidewright.ecs import guard
from tidewright.ecs.node import Node

_WHY = "while a restore works out a field of _ready"


def fill_ready_fields(node: Node, before: Mapping[str, Any]) -> None:
    """Where a line cannot be evaluated alone, the field keeps its value from `before` the restore."""
    kind: type = type(node)
    for name, evaluate in _assignments(kind).items():
        if name in vars(node):
            continue
        try:
            with guard.read_only(_WHY):
                value = evaluate(node)
        except Exception:  # it needs a local variable, or would change the simulation
            if name in before:
                vars(node)[name] = before[name]
        else:
            if not isinstance(value, Node) or value.is_inside_tree():
                vars(node)[name] = value


@functools.cache
def _assignments(kind: type) -> dict[str, Callable[[Node], Any]]:
    """Only lines that always run count, so a snapshot by the same code never lacks a saved one."""
    found: dict[str, Callable[[Node], Any]] = {}
    for base in kind.__mro__:
        if (method := vars(base).get("_ready")) is None:
            continue
        try:
            definition = ast.parse(textwrap.dedent(inspect.getsource(method))).body[0]
            code = method.__code__
        except (AttributeError, OSError, SyntaxError, TypeError):
            break
        if not (isinstance(definition, ast.FunctionDef) and definition.name == "_ready" and code.co_argcount):
            break
        own: dict[str, Callable[[Node], Any]] = {}
        for statement in definition.body:
            if any(isinstance(part, ast.Return) for part in ast.walk(statement)):
                break
            for name, value in _fields_set_by(statement, code.co_varnames[0]):
                if name in code.co_names and not inspect.isdatadescriptor(getattr(kind, name, None)):
                    own[name] = _function_of(value, method)
        found = own | found
        if "super" not in code.co_names:
            break
    return found


def _fields_set_by(statement: ast.stmt, self_name: str) -> list[tuple[str, ast.expr]]:
    pairs: list[tuple[ast.expr, ast.expr]] = []
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            pairs = list(zip(targets, values, strict=True))
        case ast.Assign(targets, value):
            pairs = [(target, value) for target in targets]
        case ast.AnnAssign(target, _, ast.expr() as value):
            pairs = [(target, value)]
    return [
        (target.attr, value)
        for target, value in pairs
        if isinstance(target, ast.Attribute) and ast.unparse(target.value) == self_name
    ]


def _function_of(value: ast.expr, method: Any) -> Callable[[Node], Any]:
    """The expression as a function of `self`. It is the script's own source, never a file's data."""
    source = f"lambda {method.__code__.co_varnames[0]}: ({ast.unparse(value)})"
    function: Callable[[Node], Any] = eval(source, method.__globals__)
    return function
