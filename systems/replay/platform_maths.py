"""Finds where a game's simulation uses maths whose last bits differ between machines.

Python reports no call of a numpy ufunc and no operator. So this traces the game's lines, and looks up
what each one's names stand for as it runs.
"""

from __future__ import annotations

import ast
import builtins
import functools
import linecache
import sys
import sysconfig
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from tidewright.ecs.scene.node import is_cosmetic_node
from tidewright.ecs.world import guard
from tidewright.systems.replay.inexact import Scope, inexact_use, is_engine, named

ALWAYS_READ = 16
"""A line is read on its first visits, and then each time that their count doubles."""
Expression = ast.expr | ast.AugAssign
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


class PlatformCall(NamedTuple):
    file: str
    line: int
    what: str
    instead: str


class PlatformCalls:
    """Watches the game in `folder`. Cosmetic code is passed over, and so are the methods of `bots`."""

    def __init__(self, folder: Path | None, bots: tuple[type, ...] = ()) -> None:
        self.found: set[PlatformCall] = set()
        self._folder, self._bots = folder, bots
        self._watched: dict[str, bool] = {}
        self._visits: dict[tuple[str, int, int], int] = {}
        self._followed: set[tuple[str, str]] = set()
        self._excused: FrameType | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        before = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(before)

    def watches(self, file: str, module: str) -> bool:
        """The game's own code, which is all that its author can change."""
        if module.partition(".")[0] == "tidewright":
            return not is_engine(module)
        holders = [folder for folder in (self._folder, *_LIBRARIES) if folder in Path(file).parents]
        nearest = max(holders, key=lambda folder: len(str(folder)), default=self._folder)
        return file.endswith(".py") and nearest is self._folder

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if (watched := self._watched.get(file := code.co_filename)) is None:
            watched = self._watched[file] = self.watches(file, frame.f_globals.get("__name__", ""))
        if not watched or self._excused or guard.in_cosmetic_callback or guard.reason not in ("", guard.BOT):
            return None
        owner = frame.f_locals.get("self") if code.co_varnames[:1] == ("self",) else None
        if (
            code.co_name in ("_decorate", "<module>")
            or isinstance(owner, self._bots)
            or is_cosmetic_node(owner)
        ):
            self._excused = frame
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame is self._excused:
            self._excused = None if event == "return" else frame
        elif event == "line":
            code = frame.f_code
            place = code.co_filename, code.co_firstlineno, frame.f_lasti
            visits = self._visits[place] = self._visits.get(place, 0) + 1
            if visits <= ALWAYS_READ or visits.bit_count() == 1:
                for node in _expressions(code.co_filename, code).get(frame.f_lineno, ()):
                    self._read(node, frame.f_globals, frame.f_locals)
        return self._on_line

    def _read(self, node: ast.AST, module: Scope, local: Scope) -> None:
        scope: Scope = ChainMap(local, module, vars(builtins))  # type: ignore[arg-type]
        if isinstance(node, Expression) and (use := inexact_use(node, scope)):
            self.found.add(PlatformCall(module.get("__file__", ""), node.lineno, *use))
        elif not isinstance(node, ast.Name | ast.Attribute) or callable(named(node, scope)):
            return  # a function is read if it is called
        elif isinstance(node, ast.Name) and node.id not in local:
            self._follow(module, node.id)
        elif isinstance(node, ast.Attribute) and isinstance(owner := named(node.value, scope), ModuleType):
            self._follow(vars(owner), node.attr)

    def _follow(self, module: Scope, name: str) -> None:
        """A global was worked out on import, before anyone watched: read the source that made it."""
        file = module.get("__file__") or ""
        if (file, name) in self._followed:
            return
        self._followed.add((file, name))
        if not self.watches(file, module.get("__name__", "")):
            return
        for statement in _parsed(file).body:
            if isinstance(statement, ast.ImportFrom):
                # A project has an `__import__` of its own.
                load = own["__import__"] if isinstance(own := module["__builtins__"], dict) else __import__
                for alias in statement.names:
                    if (alias.asname or alias.name) == name:
                        other = load(statement.module or "", module, None, [alias.name], statement.level)
                        self._follow(vars(other), alias.name)
            elif name in _defined_by(statement):
                local = dict.fromkeys(_locals_of(statement) if isinstance(statement, ast.FunctionDef) else ())
                for node in ast.walk(statement):
                    self._read(node, module, local)
                    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                        self._follow(module, node.func.id)


def _locals_of(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    return set() if isinstance(statement, ast.ClassDef) else _locals_of(statement)


def _parsed(file: str) -> ast.Module:
    linecache.checkcache(file)
    return _parse("".join(linecache.getlines(file)))


@functools.lru_cache(maxsize=256)
def _parse(source: str) -> ast.Module:
    return ast.parse(source)


@functools.lru_cache(maxsize=4096)
def _expressions(file: str, code: CodeType) -> Mapping[int, list[Expression]]:
    """By line, leaving out those of the functions within it, which may be cosmetic."""
    spans, lines = set(code.co_positions()), {line for _, _, line in code.co_lines()}

    def runs_here(part: Any) -> bool:
        return (part.lineno, part.end_lineno, part.col_offset, part.end_col_offset) in spans

    found: dict[int, list[Expression]] = {}
    for node in ast.walk(_parsed(file)):
        if isinstance(node, Expression) and node.lineno in lines:
            parts = [part for part in ast.walk(node) if isinstance(part, ast.expr)]
            if any(map(runs_here, parts)):
                found.setdefault(node.lineno, []).append(node)
    return found
