"""The classes that a scene may name, and their scripts."""

from __future__ import annotations

import inspect
import sys
from pathlib import Path
from typing import Any

from tidewright.ecs.files import folders
from tidewright.ecs.world import registry
from tidewright.editor.editor import Editor
from tidewright.projects.scripts import file_of


def is_public(kind: type) -> bool:
    """Whether it is `tw.NAME`."""
    return registry.public.get(kind.__name__) is kind


def script_of(editor: Editor, kind: type) -> Path | None:
    """The file that defines one of the project's own classes."""
    file = file_of(sys.modules.get(kind.__module__))
    is_own = file.name and registry.is_authors(kind) and file.resolve().is_relative_to(editor.folder)
    return file.resolve() if is_own else None


def offered(editor: Editor, *bases: type) -> list[Any]:
    """Their subclasses: the project's, then the engine's public ones."""
    types = editor.stage.reader.types
    named = map(types.get, (*registry.registered(), *folders.own_types.get(editor.folder, ())))
    kinds = {kind for kind in named if kind and issubclass(kind, bases) and kind.__name__[0] != "_"}
    found = (kind for kind in kinds if is_public(kind) or script_of(editor, kind))
    return sorted(found, key=lambda kind: (is_public(kind), kind.__name__))


def summary(thing: object) -> str:
    """The first paragraph of its docstring, unless that is the signature that a dataclass is given."""
    text = inspect.cleandoc(thing.__doc__ or "").partition("\n\n")[0]
    return "" if text.startswith(f"{getattr(thing, '__name__', '')}(") else " ".join(text.split())
