"""Writes a new class or a new handler into the project's scripts."""

from __future__ import annotations

import ast
import inspect
import keyword
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tidewright.ecs.files.folders import PROJECT_FILE
from tidewright.ecs.files.text import decode
from tidewright.ecs.scene.value_types import ValueType
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.editor.classes import is_public, script_of
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_patch import newline_of, parse, patched_file
from tidewright.projects.scripts import PREFIX, has_module

_SCRIPT = '''{imports}


class {name}({base}):
    def _ready(self) -> None:
        """Called once, when the node and its children have entered the tree."""

    def _physics_process(self, delta: float) -> None:
        """Called on every tick, 60 times a second."""
'''


def snake_case(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text) and not text.startswith("__")


def is_writable(editor: Editor, kind: type) -> bool:
    """Python itself imports an installed game, and would not see an unsaved change to it."""
    return kind.__module__.startswith(PREFIX) and script_of(editor, kind) is not None


def class_line(editor: Editor, kind: type) -> int:
    try:
        return _definition(editor, kind)[2].lineno
    except InvalidValueError:
        return 0


def _definition(editor: Editor, kind: type) -> tuple[Path, bytes, ast.ClassDef]:
    file = script_of(editor, kind)
    assert file is not None
    data = editor.workspace.read(file) or b""
    try:
        found = [one for one in ast.parse(data).body if isinstance(one, ast.ClassDef)]
    except (SyntaxError, ValueError):
        raise InvalidValueError(f"Mend the error in {file.name} first.") from None
    if not (named := [one for one in found if one.name == kind.__name__]):
        raise InvalidValueError(f"{kind.__name__} is not defined at the top level of {file.name}.")
    return file, data, named[-1]


def _annotation(wanted: ValueType, names: dict[str, Any]) -> str:
    """In the names that a script has, or "" if it lacks one."""
    kind: Any = wanted.kind
    if not isinstance(kind, type):
        return ""
    if kind.__module__ == "builtins":
        parts = [_annotation(part, names) for part in wanted.parts]
        whole = parts and all(parts) and len(parts) == len(wanted.arguments)
        return f"{kind.__name__}[{', '.join(parts)}]" if whole else kind.__name__
    api = next((name for name, value in names.items() if value is sys.modules["tidewright"]), "")
    if api and is_public(kind):
        return f"{api}.{kind.__name__}"
    if names.get(kind.__name__, ...) is kind:  # one of the same script may be defined further down
        return f'"{kind.__name__}"' if kind.__module__ == names["__name__"] else kind.__name__
    return ""


def with_handler(
    editor: Editor, kind: type, name: str, parameters: Sequence[tuple[str, ValueType]]
) -> tuple[Path, bytes, int]:
    """The class's script with a method added at the class's end, and the line of the method's body."""
    file, data, definition = _definition(editor, kind)
    lines, first = data.splitlines(keepends=True), definition.body[0]
    indent = lines[first.lineno - 1][: first.col_offset]
    if indent.strip():
        raise InvalidValueError(f"In {file.name}, give the body of {kind.__name__} a line of its own first.")
    end = definition.end_lineno or 0
    while end < len(lines) and lines[end].startswith(indent) and lines[end].strip():  # its last comments
        end += 1
    names = vars(sys.modules[kind.__module__])
    typed = (": ".join(filter(None, (one, _annotation(wanted, names)))) for one, wanted in parameters)
    header = f"def {name}({', '.join(('self', *typed))}) -> None:".encode()
    newline = newline_of(data.decode("latin-1")).encode()
    above = b"".join(lines[:end]).rstrip(b"\r\n")
    added = newline.join([above, b"", indent + header, indent * 2 + b"pass", b""])
    return file, added + b"".join(lines[end:]), end + 3


def method_line(kind: type, name: str) -> tuple[type, int]:
    """The class that defines it, and where."""
    owner = next(base for base in kind.__mro__ if name in vars(base))
    return owner, inspect.unwrap(getattr(kind, name)).__code__.co_firstlineno


def why_not_attachable(editor: Editor, path: NodePath) -> str:
    stage = editor.stage
    if (kind := stage.kinds.get(path)) is None:
        return "The node's class is unknown."
    if "instance" in stage.text.keys(path) or not stage.is_own(path):
        return "The node comes from elsewhere. Open the scene that makes it."
    if not (editor.folder / PROJECT_FILE).is_file():
        return f"Only a folder with a {PROJECT_FILE} imports new scripts."
    if not (is_public(kind) or is_writable(editor, kind)):
        return f"A script cannot extend {kind.__name__}."
    return ""


def name_fault(editor: Editor, name: str) -> str:
    """Why a new class cannot have this name, and a file named after it."""
    module = snake_case(name)
    if not (is_name(name) and is_name(module)) or name == "tw":
        return "A class's name is letters and digits, and starts with a letter."
    if editor.stage.reader.types.get(name):
        return f"There is already a class {name}."
    if has_module(editor.folder, module):
        return f"There is already a {module}.py."
    if (
        module in (*sys.stdlib_module_names, "tidewright", "numpy", "conftest", "setup")
        or module[:5] == "test_"
    ):
        return f"A script cannot be called {module}.py, as Python has a use for that name."
    return ""


def attach_script(editor: Editor, path: NodePath, name: str) -> Path:
    kind, file = editor.stage.kinds[path], editor.folder / f"{snake_case(name)}.py"
    if is_public(kind):
        source = _SCRIPT.format(imports="import tidewright as tw", name=name, base=f"tw.{kind.__name__}")
    else:
        imports = f"from {kind.__module__.partition('.')[2]} import {kind.__name__}"
        source = _SCRIPT.format(imports=imports, name=name, base=kind.__name__)
    for method, call in (("_ready", "()"), ("_physics_process", "(delta)")):
        if next(base for base in kind.__mro__ if method in vars(base)).__name__ != "Node":
            source = re.sub(rf"(def {method}\(.*\n.*\n)", rf"\1        super().{method}{call}\n", source)
    files = {file: source.encode()}
    settings = editor.folder / PROJECT_FILE
    if "scripts" in (keys := parse(decode(data := editor.workspace.read(settings) or b"", settings))):
        files[settings] = patched_file(data, keys | {"scripts": [*keys["scripts"], file.name]})
    # Its name may have come from its type.
    called = path[-1] if path else editor.text.keys(path).get("name", kind.__name__)
    editor.set_values(f"Attach {file.name}", [(path, ("name",), called), (path, ("type",), name)], files)
    return file
