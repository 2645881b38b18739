"""The project's other scenes, which may instance the open one and name its nodes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING
from pathlib import Path

from tidewright.ecs.files import folders
from tidewright.ecs.files.builder import new_node
from tidewright.ecs.files.document import Document, read_document
from tidewright.ecs.files.text import SceneError, read_bytes
from tidewright.ecs.files.values import Reader
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath, SceneText
from tidewright.editor.structure.outline import Member, Outline, Where, following
from tidewright.editor.structure.relocation import Relocation, unfit_keys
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


def mended_dependents(
    editor: Editor, moves: Mapping[NodePath, NodePath | None], changed: Mapping[NodePath, Member]
) -> dict[Path, bytes]:
    """New contents for those that name a node which is about to move, go or change."""
    mended = {}
    for file in (file for file in project_scenes(editor) if file != editor.scene):
        with suppress(SceneError), folders.importing(editor.folder):  # it may be broken already
            document = read_document(file)
            if places := list(places_of(editor.scene, document)):
                tops = {(*at, *old): new and (*at, *new) for at in places for old, new in moves.items()}
                members = {(*at, *path): member for at in places for path, member in changed.items()}
                text = SceneText.read(file, read_bytes(file))
                data = _mended(file, text, Outline.built(document), following(tops), members).data
                if data != text.data:
                    mended[file] = data
    return mended


def _mended(
    file: Path, text: SceneText, before: Outline, where: Where, changed: Mapping[NodePath, Member]
) -> SceneText:
    after = before.moved(where)
    for path in changed.keys() & after.members.keys():
        after.members[path] = changed[path]
        if (kind := changed[path].kind) and kind is not before.kind_of(path):
            unfit = unfit_keys(Reader(file), text.keys(path), new_node(kind))
            text = text.with_values((path, key, value) for key, value in unfit if key[0] != "without")
    sheet = Sheet(text)
    sheet.rewrite(Relocation(before, after, where, file, file).block)
    new, key = sheet.text(), ("without", "children")
    dropped: dict[NodePath, list[str]] = {path: [] for path in new.nodes if new.get(path, key) is not MISSING}
    for path, block in text.nodes.items():
        for name in block.keys.get("without", {}).get("children", ()):
            if child := where((*path, name)):
                dropped.setdefault(child[:-1], []).append(child[-1])
    stale = ((path, names) for path, names in dropped.items() if names != new.get(path, key))
    return new.with_values((path, key, names or MISSING) for path, names in stale)


def scripts_naming(editor: Editor, paths: Iterable[NodePath]) -> list[str]:
    """Those that seem to look one of these nodes up. They are the author's to change."""
    names = "|".join(re.escape(name) for name in {path[-1] for path in paths})
    lookup = re.compile(rf"""_node\w*\(\s*["']([^"']*[/%])?({names})["'/]""".encode())
    scripts = (file for file in project_files(editor.folder) if names and file.suffix == ".py")
    return [file.name for file in scripts if file.is_file() and lookup.search(file.read_bytes())]
