"""The project's other scenes, which may instance the open one and name its nodes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import MISSING
from pathlib import Path

from tidewright.ecs.files import folders
from tidewright.ecs.files.builder import new_node
from tidewright.ecs.files.text import SceneError, read_bytes
from tidewright.ecs.files.values import Reader
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath, SceneText
from tidewright.editor.hosts import hosts_of, places_of
from tidewright.editor.structure.blocks import BlockList
from tidewright.editor.structure.outline import Member, Outline, Where, following
from tidewright.editor.structure.relocation import Relocation, unfit_keys


def mended_dependents(
    editor: Editor, moves: Mapping[NodePath, NodePath | None], changed: Mapping[NodePath, Member]
) -> dict[Path, bytes]:
    """New contents for those that name a node which is about to move, go or change."""
    mended = {}
    for document in hosts_of(editor.scene, editor.files()):
        file, places = document.source.path, list(places_of(editor.scene, document))
        tops = {(*at, *old): new and (*at, *new) for at in places for old, new in moves.items()}
        members = {(*at, *path): member for at in places for path, member in changed.items()}
        with suppress(SceneError), folders.importing(editor.folder):  # it may be broken already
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
    blocks = BlockList(text)
    blocks.rewrite(Relocation(before, after, where, file, file).block)
    new, key = blocks.text(), ("without", "children")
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
    scripts = (file for file in editor.files() if names and file.suffix == ".py")
    return [file.name for file in scripts if file.is_file() and lookup.search(file.read_bytes())]
