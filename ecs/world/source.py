"""An author's functions as syntax trees, and what their names stand for."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from tidewright.ecs.world.slips import Place, is_ours


class Source:
    """One function. It has no `nodes` if its file cannot be read."""

    def __init__(self, function: FunctionType) -> None:
        self.function, code = function, function.__code__
        text = "".join(linecache.getlines(code.co_filename))
        definition = _definitions(text).get((code.co_name, code.co_firstlineno))
        self.nodes = list(ast.walk(definition)) if definition else []
        self._self = code.co_varnames[0] if code.co_argcount else None
        self._locals = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self._imports = dict(_imports(self.nodes))

    def place(self, node: ast.expr | ast.stmt) -> Place:
        return Place(self.function.__code__.co_filename, node.lineno, self.function.__module__)

    def own(self, node: ast.AST) -> str:
        """The name in `self.name`, or ""."""
        match node:
            case ast.Attribute(ast.Name(holder), name) if holder == self._self:
                return name
        return ""

    def named(self, node: ast.AST) -> Any:
        """What a global, an import or an attribute of one is now, or None. No author's code is run."""
        match node:
            case ast.Name(name) if name in self._imports:
                module, member = self._imports[name]
                return getattr(sys.modules.get(module), member, None) if member else sys.modules.get(module)
            case ast.Name(name) if name not in self._locals:
                return self.function.__globals__.get(name)
            case ast.Attribute(value, name) if (holder := self.named(value)) is not None:
                if inspect.ismodule(holder) or inspect.isclass(holder):
                    return getattr(holder, name, None)
        return None


source_of = functools.lru_cache(maxsize=1024)(Source)


def _imports(nodes: list[ast.AST]) -> Iterator[tuple[str, tuple[str, str]]]:
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, (alias.name if alias.asname else top, "")
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from ((alias.asname or alias.name, (node.module, alias.name)) for alias in node.names)


@functools.lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], ast.AST]:
    try:
        nodes = ast.walk(ast.parse(text))
    except SyntaxError:  # it is halfway through an edit
        return {}
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    return {(one.name, [*one.decorator_list, one][0].lineno): one for one in functions}


def authors_function(member: object) -> FunctionType | None:
    """The function behind a method or a property, if it is an author's."""
    member = member.fget if isinstance(member, property) else member
    member = member.__func__ if isinstance(member, staticmethod | classmethod) else member
    member = inspect.unwrap(member) if isinstance(member, FunctionType) else None
    return member if isinstance(member, FunctionType) and not is_ours(member.__module__ or "") else None


def methods_of(kind: type) -> list[tuple[str, FunctionType]]:
    """The author's, with those that are overridden, which `super()` may reach."""
    members = (item for base in kind.__mro__ if not is_ours(base.__module__) for item in vars(base).items())
    return [(name, function) for name, member in members if (function := authors_function(member))]
