"""The classes and the scenes that a node can be made of."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from tidewright.ecs.files.document import read_document
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.writer import relative_name
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.editor.classes import is_public, script_of
from tidewright.editor.docks.picker import Choice
from tidewright.editor.docks.scene_dock.icons import class_icon
from tidewright.editor.editor import Editor
from tidewright.editor.gui import style
from tidewright.editor.hosts import holds
from tidewright.editor.structure.new_nodes import addable_classes
from tidewright.editor.target import is_scene
from tidewright.systems.ui.control import Control


def class_choices(editor: Editor) -> list[Choice]:
    """The project's own classes, and then the engine's by inheritance."""
    kinds = addable_classes(editor)
    public = list(filter(is_public, kinds))

    def choice(kind: type[Node], depth: int = 0) -> Choice:
        script = script_of(editor, kind)
        told = re.sub(r"(?<!\n)\n(?!\s)", " ", inspect.cleandoc(kind.__doc__ or "")).replace("`", "")
        bases = " < ".join(base.__name__ for base in kind.__mro__[1:] if base in public)
        help = told or f"It is a {bases}."
        remark = script.name if script else ""
        return Choice(
            kind.__name__, kind, remark, help, icon=class_icon(kind), depth=depth, is_own=bool(script)
        )

    def family(kind: type[Node], depth: int) -> Iterator[Choice]:
        yield choice(kind, depth)
        heirs = [
            one for one in public if next((base for base in one.__mro__[1:] if base in public), 0) is kind
        ]
        for heir in sorted(heirs, key=lambda heir: (heir is not Node2D, heir is Control)):
            yield from family(heir, depth + 1)

    return [*(choice(kind) for kind in kinds if kind not in public), *family(Node, 0)]


def scene_choices(editor: Editor) -> list[Choice]:
    def choice(file: Path) -> Choice:
        try:
            document = read_document(file)
            if holds(document, editor.scene):
                raise SceneError(f"It holds {editor.scene.name}, which would then hold itself.")
            help, refused = f"It has {document.count:,} node{'s' * (document.count > 1)}.", False
        except SceneError as error:
            help, refused = str(error), True
        name, icon = relative_name(file, editor.folder / file.name), (style.icon("clapperboard"), style.DIM)
        return Choice(name, file, "", help, not refused, icon=icon)

    choices = [choice(file.resolve()) for file in editor.files() if is_scene(file) and file != editor.scene]
    return sorted(choices, key=lambda one: not one.enabled)
