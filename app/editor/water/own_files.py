"""Which file a node's bed, friction or start may be written to."""

from __future__ import annotations

import itertools
import re
from collections.abc import Container
from pathlib import Path

from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.systems.storage.files import Files
from tidewright.tools.reloading.versions import MAPS

NAMING = (".toml", ".py", *MAPS)
"""The files that may name another."""


def _folder(editor: Editor) -> Path:
    return editor.stage.tree.world.resource(Files).folders[0].resolve()


def find_file(editor: Editor, name: str) -> Path:
    """Where its latest contents are. The stage's own `Files` may have found it before it was edited."""
    return Files(_folder(editor)).find(name)


def file_named(editor: Editor, name: str) -> Path:
    return (_folder(editor) / name).resolve()


def own_name(editor: Editor, path: NodePath, key: str) -> str | None:
    """The file that a key names, if it is the project's, and no other node, scene, script or map names it."""
    if not isinstance(name := editor.text.get(path, (key,)), str):
        return None
    file = file_named(editor, name)
    is_there = file.is_relative_to(editor.folder) and editor.workspace.read(file) is not None
    return name if is_there and file.name == Path(name).name and _mentions(editor, file) == 1 else None


def new_name(editor: Editor, path: NodePath, ending: str, taken: Container[Path] = ()) -> str:
    """After the scene and the node, and beside the scene."""
    words = re.sub(r"\W+", "_", path[-1] if path else "root").lower()
    folder, beside = _folder(editor), editor.scene.parent
    start = beside.relative_to(folder) if beside.is_relative_to(folder) else Path()
    for number in itertools.count(1):
        name = (start / f"{editor.scene.stem}-{words}{number if number > 1 else ''}{ending}").as_posix()
        file = file_named(editor, name)
        if editor.workspace.read(file) is None and file not in taken and not _mentions(editor, file):
            break
    return name


def _mentions(editor: Editor, file: Path) -> int:
    """A namesake in another folder counts too, which costs no more than a copy."""
    name = re.compile(rb"(?<![\w.-])" + re.escape(file.name.encode()), re.IGNORECASE)
    unsaved = {*editor.workspace.unsaved, editor.scene}
    return sum(
        len(name.findall((editor.workspace.read(one) or b"") if one in unsaved else one.read_bytes()))
        for one in {*map(Path.resolve, editor.files()), *unsaved}
        if one.suffix.lower() in NAMING and (one in unsaved or one.is_file())
    )
