"""Finds where a game's simulation uses maths whose last bits differ between machines.

Python reports no call of a numpy ufunc and no operator. So this traces the game's instructions, and looks up
what an expression's names stand for as it runs.
"""

from __future__ import annotations

import ast
import builtins
import functools
import linecache
import re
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
"""An expression is read on its first visits, and then each time that their count doubles."""
SILENCER = re.compile(r"#\s*synctest:\s*ignore\b")
Expression = ast.Name | ast.Attribute | ast.Call | ast.BinOp | ast.AugAssign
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
        self._visits: dict[Expression, int] = {}
        self._followed: set[tuple[str, str]] = set()
        self._excused: FrameType | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        before = sys.gettrace()
        sys._getframe().f_trace_opcodes = True  # Python 3.12 reports none unless a frame has asked already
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
            frame.f_trace_lines = False
            return self._until_return
        expressions, visits = _expressions(file, code), self._visits

        def on_instruction(frame: FrameType, event: str, argument: object) -> Any:
            for node in expressions.get(frame.f_lasti, ()) if event == "opcode" else ():
                count = visits[node] = visits.get(node, 0) + 1
                if count <= ALWAYS_READ or count.bit_count() == 1:
                    self._read(node, frame.f_globals, frame.f_locals)
            return on_instruction

        frame.f_trace = on_instruction  # Python 3.13 needs this first
        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        return on_instruction

    def _until_return(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "return":
            self._excused = None
        return self._until_return

    def _read(self, node: ast.AST, module: Scope, local: Scope) -> None:
        scope: Scope = ChainMap(local, module, vars(builtins))  # type: ignore[arg-type]
        if isinstance(node, Expression) and (use := inexact_use(node, scope)):
            if not SILENCER.search(linecache.getline(file := module.get("__file__", ""), node.lineno)):
                self.found.add(PlatformCall(file, node.lineno, *use))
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


@functools.lru_cache(maxsize=256)
def _by_span(module: ast.Module) -> Mapping[object, list[Expression]]:
    """A call on a comprehension is also read at each item, when the loop's variables have values."""
    found: dict[object, list[Expression]] = {}
    for node in ast.walk(module):
        if isinstance(node, Expression):
            arguments = node.args if isinstance(node, ast.Call) else ()
            items = [one.elt for one in arguments if isinstance(one, ast.GeneratorExp | ast.ListComp)]
            for part in (node, *items):
                span = part.lineno, part.end_lineno, part.col_offset, part.end_col_offset
                found.setdefault(span, []).append(node)
    return found


@functools.lru_cache(maxsize=4096)
def _expressions(file: str, code: CodeType) -> Mapping[int, list[Expression]]:
    """By the offset of the instructions that work them out."""
    nodes = _by_span(_parsed(file))
    return {2 * index: nodes[span] for index, span in enumerate(code.co_positions()) if span in nodes}
