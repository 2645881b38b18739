"""Imports an author's scripts, and explains their exceptions.

Each import of a folder gets a private package. Inside it, `import boat` means that folder's boat.py, so
projects never clash with each other or with the engine, and a reload starts clean.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import importlib
import itertools
import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import decode_source, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from tidewright.ecs.files import folders
from tidewright.ecs.files.drafts import draft_or, drafts
from tidewright.ecs.files.text import shown
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.schedule import OwnScripts
from tidewright.ecs.world import registry
from tidewright.ecs.world.errors import TidewrightError
from tidewright.systems.gpu.context import GpuUnavailableError, gpu

PREFIX = "_tidewright_project_"
NOT_THE_GAMES = ("build", "dist", "node_modules", "out", "test", "tests", "__pycache__")
_serial = itertools.count(1)


def project_files(folder: Path) -> Iterator[Path]:
    """In a fixed order, without what is hidden, tests, build output and virtual environments."""
    for place, inner, names in os.walk(folder):
        inner[:] = sorted(
            name
            for name in inner
            if name[0] != "." and name not in NOT_THE_GAMES and not Path(place, name, "pyvenv.cfg").exists()
        )
        yield from (Path(place, name) for name in sorted(names) if name[0] != ".")


def script_files(folder: Path) -> list[Path]:
    unsaved = sorted(file for file in drafts if file.parent == folder and not file.exists())
    return [
        file
        for file in (*project_files(folder), *unsaved)
        if file.suffix == ".py"
        and not file.name.startswith(("test_", "_"))
        and file.stem not in ("conftest", "setup")
    ]


def has_module(folder: Path, name: str) -> bool:
    return draft_or(folder / f"{name}.py").is_file() or any((folder / name).glob("*.py"))


def file_of(module: object) -> Path:
    """An empty path if it has none. `sys.modules` may hold anything."""
    return Path(vars(module).get("__file__") or "") if isinstance(module, ModuleType) else Path()


class Scripts:
    """One import of one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.package = folder, f"{PREFIX}{next(_serial)}"
        self.modules: dict[str, ModuleType] = {}
        """Those asked for, by their names within the folder."""
        self.types: dict[str, type] = {}
        self._files: dict[str, Path] = {}
        self._builtins = vars(builtins) | {"__import__": self._import}
        package = sys.modules[self.package] = ModuleType(self.package)
        package.__path__ = [str(folder)]
        _FINDER.packages[self.package] = self
        if _FINDER not in sys.meta_path:
            sys.meta_path.insert(0, _FINDER)

    def load(self, files: Sequence[Path]) -> None:
        importlib.invalidate_caches()
        linecache.checkcache()
        for file in files:
            parts = file.relative_to(self.folder).with_suffix("").parts
            name = ".".join(part.replace(".", "_") for part in parts)
            self._files[name] = file
            # An author's test may have imported it already, and expects to meet the same classes.
            if file_of(sys.modules.get(name)).resolve() == file:
                sys.modules[f"{self.package}.{name}"] = sys.modules[name]
        with folders.importing(self.folder):
            self.modules = {name: importlib.import_module(f"{self.package}.{name}") for name in self._files}
        named = registry.registered()
        own = [kind for kind in named.values() if kind.__module__.startswith(f"{self.package}.")]
        for module in self.modules.values():
            members = (one for one in vars(module).values() if isinstance(one, type))
            own += [one for one in members if one.__module__ == module.__name__]
        self.types = {name: kind for name, kind in named.items() if kind in own}
        self.types |= {entry.name: kind for kind in own if (entry := registry.registration(kind))}
        folders.claim_types(self.folder, self.types)

    def plugin(self, tree: Tree) -> None:
        """Makes a tree, and the folder's scene files, mean these classes by their names."""
        folders.claim_types(self.folder, self.types)
        tree.saved_types.update(self.types)
        tree.world.add_resource(OwnScripts(self._class_named))

    def classes(self) -> list[type]:
        """Those that the loaded scripts define."""
        modules = [module for name, module in sys.modules.items() if name.startswith(f"{self.package}.")]
        members = ((module, one) for module in modules for one in vars(module).values())
        return [one for module, one in members if isinstance(one, type) and one.__module__ == module.__name__]

    def _class_named(self, name: str, saved_module: str) -> type | None:
        """A save can have a script imported only if it defines the class and the game's code imports it."""
        package, _, script = saved_module.partition(".")
        if not package.startswith(PREFIX):
            return None
        if (full := f"{self.package}.{script}") not in sys.modules and script in self._imported_late():
            origin = (spec := self.spec(script)) and spec.origin
            if origin and any(one.name == name for one in _nodes_in(Path(origin), ast.ClassDef)):
                with folders.importing(self.folder):
                    importlib.import_module(full)
        found = getattr(sys.modules.get(full), name, None)
        return found if isinstance(found, type) and found.__name__ == name else None

    def _imported_late(self) -> Iterator[str]:
        """The modules that the loaded scripts import inside their functions."""
        for key, module in list(sys.modules.items()):
            if key.startswith(f"{self.package}.") and (file := file_of(module)).is_file():
                for function in _nodes_in(file, ast.FunctionDef):
                    for node in ast.walk(function):
                        if isinstance(node, ast.Import):
                            yield from (alias.name for alias in node.names)
                        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                            yield from (node.module, *(f"{node.module}.{one.name}" for one in node.names))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if top in ("arcade", "pyglet") and not level:  # they must learn first whether there is a display
            with contextlib.suppress(GpuUnavailableError):
                gpu()
        if level or top in ("", "tidewright") or not has_module(self.folder, top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    def spec(self, name: str) -> ModuleSpec | None:
        place, full = self.folder.joinpath(*name.split(".")), f"{self.package}.{name}"
        for file in (place / "__init__.py", self._files.get(name, place.with_name(f"{place.name}.py"))):
            if draft_or(file).is_file():
                return spec_from_file_location(full, file, loader=_Loader(full, file, self._builtins))
        return None  # Python's own finder makes a package of a plain folder


def _nodes_in(file: Path, kind: type) -> list[Any]:
    return [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, kind)]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: Path, own_builtins: dict[str, Any]) -> None:
        super().__init__(name, str(file))
        self._builtins = own_builtins

    def exec_module(self, module: ModuleType) -> None:
        # No cached bytecode, which misses an edit of the same size in the same second.
        vars(module)["__builtins__"] = self._builtins
        file = draft_or(Path(self.path))
        source = file.read_bytes()
        linecache.cache.pop(self.path, None)
        if file != Path(self.path):  # so that tracebacks quote the draft's lines
            lines = decode_source(source).splitlines(keepends=True)
            linecache.cache[self.path] = len(source), None, lines, self.path
        exec(compile(source, self.path, "exec", dont_inherit=True), vars(module))


class _Finder:
    def __init__(self) -> None:
        self.packages: dict[str, Scripts] = {}

    def find_spec(self, fullname: str, path: object = None, target: object = None, /) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        return self.packages[package].spec(name) if name and package in self.packages else None


_FINDER = _Finder()


class ScriptError(TidewrightError):
    """An exception in an author's script, told from the author's side."""


def explain(error: BaseException) -> str | None:
    """The message for an exception that passed through an author's script; None if it did not."""
    frames = traceback.extract_tb(error.__traceback__)
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [index for index, module in enumerate(modules) if module.startswith(PREFIX)]
    if isinstance(error, TidewrightError | TypeError) and re.match(r"(.:)?[^:\n]+\.py:\d+: ", str(error)):
        return str(error)  # it knows a better line than its traceback does
    # Calling a handler with the wrong arguments fails before it has a frame.
    miscalled = isinstance(error, TypeError) and re.search(r"\(\) (missing|takes) ", str(error))
    if miscalled and modules[-1].startswith("tidewright.ecs.") and not own:
        return f"{error}. A handler takes exactly what its signal or call carries."
    if not (own or (isinstance(error, SyntaxError) and modules[-1] == __name__)):
        return None
    if isinstance(error, TidewrightError):
        frame = frames[own[-1]]
        return f"{shown(Path(frame.filename))}:{frame.lineno}, in {frame.name}: {error}"
    kept = [
        frames[index]
        for index in range(own[0] if own else len(frames), len(frames))
        if modules[index] != __name__
        and not modules[index].startswith("importlib")
        and (index > own[-1] or not modules[index].startswith("tidewright."))
    ]
    lines = [*traceback.StackSummary.from_list(kept).format(), *traceback.format_exception_only(error)]
    return "A script raised an exception (most recent call last):\n" + "".join(lines).rstrip()


@contextmanager
def authors_errors() -> Iterator[None]:
    """For commands: an author sees their own frames, and not the engine's way down to them."""
    try:
        yield
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        raise ScriptError(message) from error
