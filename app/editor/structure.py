"""Edits that change which nodes a scene has, and where."""

from __future__ import annotations

from collections.abc import Container

from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import Block, NodePath, path_text
from tidewright.editor.files.toml_patch import Table


def free_name(wanted: str, taken: Container[str]) -> str:
    stem = wanted.rstrip("0123456789")
    name, number = wanted, int(wanted[len(stem) :] or 1)
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    return name


def add_node(editor: Editor, parent: NodePath, name: str, keys: Table) -> NodePath:
    """`keys` has its `type` or `instance`, and any properties. It becomes the selection."""
    name = free_name(name, {path[-1] for path in editor.stage.children[parent]})
    heading = {"name": name} | ({"parent": path_text(parent)} if parent else {})
    block = Block.of("node", heading | keys, editor.text.newline)
    editor.edit(f"Add {name}", editor.text.with_node(block), select=[block.path])
    return block.path
