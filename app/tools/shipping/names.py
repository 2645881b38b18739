"""Reads, from a script, scene, map or other text, everything that might name a file."""

from __future__ import annotations

import ast
import csv
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from tidewright.ecs.files import text
from tidewright.shell.rulebook.parser import parse_rulebook

ANY = "\0"
"""Stands for a part of a name that is only known when the game runs."""
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(\(\w+\))?[-+0-9.]*[sd]")
_JSON = (".json", ".tmj", ".tsj", ".tj", ".tiled-project")
_JOINS = ("Path", "PurePath", "join", "joinpath", "glob", "rglob")
_SAME = ("str", "fspath", "abspath", "realpath", "normpath", "resolve", "absolute", "as_posix", "format")
_MODULES = ("os", "os.path", "path", "pathlib", "glob")
_LONGEST = 1000


def names_in_data(file: Path, suffix: str) -> list[str]:
    """A file that cannot be parsed names nothing, since the game could not read it either."""
    try:
        if suffix in (".tmx", ".tsx", ".tx", ".xml"):
            elements = [one for one in ElementTree.parse(file).iter() if one.tag != "export"]
            return [value for one in elements for value in one.attrib.values()]
        if suffix not in (*_JSON, ".toml", ".md", ".glsl", ".frag", ".vert", ".csv", ".txt"):
            return []
        content = text.decode(file.read_bytes(), file)
        if suffix == ".tiled-project":  # its folders are only those that the editor lists
            return list(_strings(json.loads(content).get("propertyTypes")))
        if suffix in _JSON:
            return list(_strings(json.loads(content)))
        if suffix == ".toml":
            return list(_strings(tomllib.loads(content)))
        if suffix == ".md":
            return [name for chapter in parse_rulebook(content) for name in chapter.pictures]
        if suffix in (".csv", ".txt"):
            return [cell.strip() for row in csv.reader(content.splitlines()) for cell in row]
        return re.findall(r'#include\s+"([^"]+)"', content)
    except (ValueError, SyntaxError, AttributeError, RecursionError, csv.Error):
        return []


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        value.pop("editorsettings", None)  # where Tiled last exported to
        yield from _strings([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            if not isinstance(item, int | float):
                yield from _strings(item)


class Script:
    """`own` is the script's name from the game's folder, which is where all its names start."""

    def __init__(self, file: Path, own: str) -> None:
        self._own = own
        try:
            self._module = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError):  # the game has loaded, so it does not use this one
            self._module = ast.Module([], [])
        self._values: dict[str, str] = {}

    def imports(self) -> Iterator[tuple[int, str]]:
        """Each module that it may import, after its number of leading dots."""
        for node in ast.walk(self._module):
            if isinstance(node, ast.Import):
                yield from ((0, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = [node.module] if node.module else []
                yield from ((node.level, name) for name in start)
                yield from ((node.level, ".".join([*start, alias.name])) for alias in node.names)

    def names(self) -> list[str]:
        found: list[str] = []
        self._gather(self._module, [])  # a function may use a name that is given its value further down
        self._gather(self._module, found)
        return found

    def _gather(self, node: ast.AST, found: list[str]) -> None:
        """Only whole expressions count, so `f"build/{n}.png"` does not name all of `build`."""
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return
        unknown: list[ast.AST] = []
        spelt = self._spell(node, unknown)
        if unknown == [node]:
            unknown = list(ast.iter_child_nodes(node))
        else:
            found.append(spelt)
        for part in unknown:
            self._gather(part, found)
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):  # one that is given two values may have any
                    value = self._spell(node.value, [])
                    known = self._values.get(target.id, value) == value and len(value) < _LONGEST
                    self._values[target.id] = value if known else ANY

    def _spell(self, node: ast.AST, unknown: list[ast.AST]) -> str:
        """What an expression comes to as a path. Its parts that cannot be told go in `unknown`."""

        def spell(*parts: ast.AST) -> list[str]:
            return [self._spell(part, unknown) for part in parts]

        match node:
            case ast.Constant(value=str(value)):
                return _PLACEHOLDER.sub(ANY, value) if ANY not in value else ANY
            case ast.Name(id="__file__"):
                return self._own
            case ast.Name(id=name) if ".." in self._values.get(name, ""):
                return self._values[name]  # any other folder has been named whole
            case ast.JoinedStr(values=values):
                return "".join(spell(*values))
            case ast.FormattedValue(value=value):
                return spell(value)[0]
            case ast.BinOp(op=ast.Add()):
                return "".join(spell(*_operands(node)))
            case ast.BinOp(op=ast.Div()):
                return "/".join(spell(*_operands(node)))
            case ast.Attribute(value=value, attr="parent"):
                return f"{spell(value)[0]}/.."
            case ast.Subscript(value=ast.Attribute(value=value, attr="parents"), slice=ast.Constant(int(up))):
                return spell(value)[0] + "/.." * min(up + 1, _LONGEST)
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=arguments):
                owner = node.func.value if isinstance(node.func, ast.Attribute) else None
                method = owner is not None and ast.unparse(owner) not in _MODULES
                parts = [owner, *arguments] if owner and method else arguments
                if parts and called in ("dirname", "with_name"):
                    first, *rest = spell(*parts)
                    return "/".join([first, "..", *rest])
                if parts and called in _JOINS and not (called == "join" and method):
                    joined = "/".join(spell(*parts))
                    return re.sub(r"\*+|\?|\[.*?\]", ANY, joined) if "glob" in called else joined
                if parts and called in _SAME:
                    unknown += [*parts[1:], *node.keywords]
                    return spell(parts[0])[0]
        unknown.append(node)
        return ANY


def _operands(node: ast.BinOp) -> list[ast.expr]:
    """Of a chain such as a + b + c, which may be longer than Python can recurse."""
    operands, rest = [node.right], node.left
    while isinstance(rest, ast.BinOp) and type(rest.op) is type(node.op):
        operands.append(rest.right)
        rest = rest.left
    return [rest, *reversed(operands)]
