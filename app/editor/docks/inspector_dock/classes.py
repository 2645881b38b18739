"""The classes that a scene may name, and their scripts."""

from __future__ import annotations

import inspect
import sys
from pathlib import Path

from tidewright.ecs.world import registry
from tidewright.editor.editor import Editor
from tidewright.projects.scripts import file_of


def is_public(kind: type) -> bool:
    """Whether it is `tw.NAME`."""
    api = sys.modules["tidewright"]
    return kind.__name__ in api.__all__ and getattr(api, kind.__name__) is kind


def script_of(editor: Editor, kind: type) -> Path | None:
    """The file that defines one of the project's own classes."""
    file = file_of(sys.modules.get(kind.__module__))
    return file.resolve() if file.name and file.resolve().is_relative_to(editor.folder) else None


def offered(editor: Editor, *bases: type) -> list[type]:
    """Their subclasses: the project's, then the engine's public ones."""
    types = editor.stage.reader.types
    kinds = {kind for kind in registry.registered().values() if issubclass(kind, bases)}
    current = (kind for kind in kinds if types.get(types.name_of(kind)) is kind and kind.__name__[0] != "_")
    found = (kind for kind in current if is_public(kind) or script_of(editor, kind))
    return sorted(found, key=lambda kind: (is_public(kind), kind.__name__))


def summary(thing: object) -> str:
    """The first paragraph of its docstring, unless that is the signature that a dataclass is given."""
    text = inspect.cleandoc(thing.__doc__ or "").partition("\n\n")[0]
    return "" if text.startswith(f"{getattr(thing, '__name__', '')}(") else " ".join(text.split())
