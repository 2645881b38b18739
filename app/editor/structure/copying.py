"""Copies of branches. On the clipboard they are the file's own blocks, which name scenes from the project."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tidewright.ecs.files import folders
from tidewright.ecs.files.document import Document, Source, read_document
from tidewright.ecs.files.text import SceneError
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath, SceneText
from tidewright.editor.hosts import holds
from tidewright.editor.structure.blocks import BlockList, Part, branches, placed, rewritten_parts, spaced
from tidewright.editor.structure.edits import free_name
from tidewright.editor.structure.outline import Outline, following, is_within
from tidewright.editor.structure.relocation import Relocation
from tidewright.editor.structure.restructuring import Restructuring, check_own, label_of, outermost

_ROOT = "[[node]]\n\n"
"""Makes a scene of what is on the clipboard."""
_EMPTY = "The clipboard holds no nodes to paste."


def copy(editor: Editor, paths: Iterable[NodePath]) -> str:
    tops, outline = outermost(editor.stage, paths), Outline.of(editor.stage)
    check_own(editor.stage, tops, "copied")
    relocation = Relocation(outline, outline, following({}), editor.scene, _clipboard(editor))
    parts = rewritten_parts(_taken(BlockList(editor.text), outline, tops), relocation.block)
    return "".join(spaced(part.block, "\n").text for part in parts).lstrip("\n")


def paste(editor: Editor, copied: str, parent: NodePath) -> None:
    """What the copy names outside itself is kept if this scene has it too."""
    try:
        text = SceneText.read(_clipboard(editor), (_ROOT + copied).encode())
    except SceneError as error:
        raise SceneError(f"{_EMPTY} {error}" if "[[" in copied else _EMPTY) from None
    paths = set(text.nodes) - {()}
    tops = [path for path in text.nodes if path and paths.isdisjoint(path[:n] for n in range(len(path)))]
    if not tops:
        raise SceneError(_EMPTY)
    if lone := [top for top in tops if text.keys(top).keys().isdisjoint(("type", "instance"))]:
        raise SceneError(f"{lone[0][-1]} has no type or instance, so it cannot be pasted.")
    blocks, change, copies = BlockList(text), Restructuring(editor), {}
    outline, order = _outline_of(editor, blocks, tops), change.order_of(parent)
    for top in tops:
        order.append(free_name(top[-1], order))
        copies[top] = (*parent, order[-1])
    _add(change, _taken(blocks, outline, tops), outline, copies, _clipboard(editor))
    change.commit(label_of("Paste", tops), list(copies.values()))


def duplicate(editor: Editor, paths: Iterable[NodePath]) -> None:
    """Each copy follows its original."""
    tops, change, copies = outermost(editor.stage, paths), Restructuring(editor), {}
    check_own(editor.stage, tops, "duplicated")
    for top in tops:
        order = change.order_of(top[:-1])
        copies[top] = (*top[:-1], free_name(top[-1], set(order)))
        order.insert(order.index(top[-1]) + 1, copies[top][-1])
    _add(change, _taken(change.blocks, change.before, tops), change.before, copies, editor.scene)
    change.commit(label_of("Duplicate", tops), list(copies.values()))


def _clipboard(editor: Editor) -> Path:
    return editor.folder / "clipboard"


def _taken(blocks: BlockList, outline: Outline, tops: Sequence[NodePath]) -> list[Part]:
    """The branches, and the connections of their signals."""
    connections = (part for part in blocks.parts if part.block.section == "connection")
    senders = ((part, outline.follow((), part.block.keys.get("from", "."))) for part in connections)
    sent = [part for part, path in senders if path and any(is_within(path, top) for top in tops)]
    return branches(blocks.parts, set(tops)) + sent


def _outline_of(editor: Editor, blocks: BlockList, tops: Sequence[NodePath]) -> Outline:
    """The branches are built side by side, as their parents were not copied."""
    numbered = {top: (str(number),) for number, top in enumerate(tops)}
    where = following(numbered)
    nodes = ((part.block, part.path) for part in blocks.parts if part.path)
    moved = (spaced(placed(block, where(path) or (), path[-1]), "\n") for block, path in nodes)
    document = Document(Source(_clipboard(editor), (_ROOT + "".join(one.text for one in moved)).encode()))
    for file in {entry.instance for entry in document.source.nodes if entry.instance}:
        with suppress(SceneError):  # it is pasted as it is, and shows as a problem
            document.instances[file] = read_document(file)
    for file, inner in document.instances.items():
        if holds(inner, editor.scene):
            raise SceneError(f"{file.name} cannot be pasted here, or {editor.scene.name} would hold itself.")
    with folders.importing(editor.folder):
        return Outline.built(document).moved(following({new: top for top, new in numbered.items()}))


def _add(
    change: Restructuring,
    parts: Sequence[Part],
    outline: Outline,
    copies: Mapping[NodePath, NodePath],
    source: Path,
) -> None:
    where, newline = following(copies), change.editor.text.newline
    copied = ((where(path), member) for path, member in outline.members.items())
    change.after.members |= {
        path: member for path, member in copied if path and path not in change.before.members
    }
    change.relocate()
    relocation = change.relocation(outline, where, source, strict=source != change.editor.scene)
    parts = [
        Part(spaced(part.block, newline), part.path) for part in rewritten_parts(parts, relocation.block)
    ]
    change.insert(copies.values(), parts)
    change.blocks.connect([part for part in parts if part.path is None])
