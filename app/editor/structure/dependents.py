"""The project's other scenes, which may instance the open one and name its nodes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING
from pathlib import Path

from tidewright.ecs.files import folders
from tidewright.ecs.files.document import Document, read_document
from tidewright.ecs.files.text import SceneError, read_bytes
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath, SceneText
from tidewright.editor.structure.outline import Outline, Where, following
from tidewright.editor.structure.relocation import Relocation
from tidewright.editor.structure.sheet import Sheet
from tidewright.editor.target import is_scene
from tidewright.projects.scripts import project_files


def project_scenes(editor: Editor) -> list[Path]:
    """With those that have not been saved yet."""
    files = {file.resolve() for file in project_files(editor.folder)}.union(editor.workspace.unsaved)
    return sorted(filter(is_scene, files))


def places_of(scene: Path, document: Document) -> Iterator[NodePath]:
    """Where `document` has an instance of `scene`, however deep."""
    if document.source.path == scene:
        yield ()
    inner = {file: list(places_of(scene, one)) for file, one in document.instances.items()}
    for entry in document.source.nodes:
        yield from ((*entry.path, *path) for path in (inner[entry.instance] if entry.instance else ()))


def mended_dependents(editor: Editor, moves: Mapping[NodePath, NodePath | None]) -> dict[Path, bytes]:
    """New contents for those that name a node which is about to move or go."""
    mended = {}
    for file in (file for file in project_scenes(editor) if file != editor.scene):
        with suppress(SceneError):  # it was broken already
            document = read_document(file)
            there = {
                (*place, *old): None if new is None else (*place, *new)
                for place in places_of(editor.scene, document)
                for old, new in moves.items()
            }
            if there:
                with folders.importing(editor.folder):
                    before = Outline.built(document)
                text = SceneText.read(file, read_bytes(file))
                if (data := _mended(file, text, before, following(there)).data) != text.data:
                    mended[file] = data
    return mended


def _mended(file: Path, text: SceneText, before: Outline, where: Where) -> SceneText:
    sheet = Sheet(text)
    sheet.rewrite(Relocation(before, before.moved(where), where, file, file).block)
    new, key = sheet.text(), ("without", "children")
    dropped: dict[NodePath, list[str]] = {path: [] for path in new.nodes if new.get(path, key) is not MISSING}
    for path, block in text.nodes.items():
        for name in block.keys.get("without", {}).get("children", ()):
            if child := where((*path, name)):
                dropped.setdefault(child[:-1], []).append(child[-1])
    changed = ((path, names) for path, names in dropped.items() if names != new.get(path, key))
    return new.with_values((path, key, names or MISSING) for path, names in changed)
