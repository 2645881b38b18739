"""Moves blocks about a scene's text. A comment that stands between blank lines stays where it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import MISSING
from typing import NamedTuple

from tidewright.ecs.files.text import inline
from tidewright.editor.files.scene_text import Block, NodePath, SceneText, parse_path, path_text
from tidewright.editor.files.toml_patch import Table, is_same, newline_of, with_value
from tidewright.editor.files.toml_spans import lines_of
from tidewright.editor.structure.outline import is_within

_BLANK_LINES = re.compile(r"(?:[ \t]*[\r\n])*")
_HEADING = ("name", "parent", "type", "instance")


def without_block(text: SceneText, block: Block) -> SceneText:
    """Of a connection. The comments that stand apart beneath it stay."""
    kept = BlockList(text)
    del kept.parts[[n for n, part in enumerate(kept.parts) if not part.is_loose][text.blocks.index(block)]]
    return kept.text()


def with_keys(block: Block, keys: Table) -> Block:
    """A key that says what or where the node is goes at the top."""
    if is_same(block.keys, keys):
        return block
    newline = newline_of(block.text)
    for number, name in enumerate(_HEADING):
        if name in keys and name not in block.keys:
            lines = list(lines_of(block.text))
            header = next(index for index, line in enumerate(lines) if line.header)
            end = lines[header].end
            for line in lines[header + 1 :]:
                if line.header:
                    break
                if line.value and line.value.key[0] in _HEADING[:number]:
                    end = line.end
            above = block.text[:end] + newline * (block.text[end - 1] not in "\r\n")
            text = f"{above}{name} = {inline(keys[name])}{newline}{block.text[end:]}"
            block = Block(block.section, text, block.keys | {name: keys[name]})
    return block.with_keys(keys, newline)


def placed(block: Block, path: NodePath, old_name: str | None) -> Block:
    """With the `name` and `parent` of `path`."""
    keys = block.keys
    if path and path[-1] != old_name:
        keys = keys | {"name": path[-1]}
    if parse_path(keys.get("parent", ".")) != path[:-1]:
        keys = with_value(keys, ("parent",), path_text(path[:-1]) if path[:-1] else MISSING)
    return with_keys(block, keys)


def spaced(block: Block, newline: str) -> Block:
    """For a place in any file: after one blank line, and with that file's line endings."""
    text = re.sub(r"\r\n|\r|\n", newline, _BLANK_LINES.sub("", block.text, count=1).rstrip("\r\n"))
    return Block(block.section, newline + text + newline, block.keys)


class Part(NamedTuple):
    block: Block
    path: NodePath | None = None
    """Only a node has one."""

    @property
    def is_loose(self) -> bool:
        """Whether it is only comments and blank lines."""
        return not self.block.section

    def is_within(self, top: NodePath) -> bool:
        return self.path is not None and is_within(self.path, top)


class BlockList:
    def __init__(self, text: SceneText) -> None:
        self._original = text
        self.parts: list[Part] = []
        paths = {block: path for path, block in text.nodes.items()}
        for block in text.blocks:
            end = _attached_end(block.text)
            own = block if end == len(block.text) else Block(block.section, block.text[:end], block.keys)
            self.parts.append(Part(own, paths.get(block)))
            if own is not block:
                self.parts.append(Part(Block("", block.text[end:], {})))

    def rewrite(self, rewritten: Callable[[Block, NodePath | None], Block | None]) -> None:
        self.parts = rewritten_parts(self.parts, rewritten)

    def append(self, parts: Sequence[Part], parent: NodePath) -> None:
        """After all that is beneath `parent`, or its nearest ancestor that has a block."""
        paths = {part.path for part in self.parts}
        while parent not in paths:
            parent = parent[:-1]
        place = 1 + max(index for index, part in enumerate(self.parts) if part.is_within(parent))
        self.parts[place:place] = parts

    def insert(self, before: Mapping[NodePath | None, Sequence[Part]]) -> None:
        self.parts = [one for part in self.parts for one in (*before.get(part.path, ()), part)]

    def connect(self, parts: Sequence[Part]) -> None:
        place = len(self.parts)
        while self.parts[place - 1].is_loose:
            place -= 1
        self.parts[place:place] = parts

    def lift(self, tops: Container[NodePath]) -> list[Part]:
        """Take out these nodes' branches."""
        lifted = branches(self.parts, tops)
        taken = {part.block for part in lifted}
        self.parts = [part for part in self.parts if part.block not in taken]
        return lifted

    def text(self) -> SceneText:
        original, newline = self._original, self._original.newline
        opening, blocks = original.opening, list[Block]()
        for part in self._drops_first():
            block, above = part.block, blocks[-1].text if blocks else opening
            if part.is_loose and blocks:
                joint = newline * (above[-1] not in "\r\n")
                blocks[-1] = Block(blocks[-1].section, above + joint + block.text, blocks[-1].keys)
            elif part.is_loose:
                opening += block.text
            elif (
                _last_line(above).startswith("#") and _BLANK_LINES.sub("", block.text, count=1) == block.text
            ):
                # Or it would take the comment above as its own.
                blocks.append(Block(block.section, newline + block.text, block.keys))
            else:
                blocks.append(block)
        return SceneText(opening, tuple(blocks), original.ending)

    def _drops_first(self) -> list[Part]:
        """A child must be dropped before another takes its name."""
        parts = list(self.parts)
        for part in self.parts:
            if part.path and (names := part.block.keys.get("without", {}).get("children")):
                heirs, place = {(*part.path, name) for name in names}, parts.index(part)
                first = next((index for index in range(place) if parts[index].path in heirs), place)
                parts.insert(first, parts.pop(place))
        return parts


def branches(parts: Sequence[Part], tops: Container[NodePath]) -> list[Part]:
    nodes = ((part, part.path) for part in parts if part.path)
    return [part for part, path in nodes if any(path[: count + 1] in tops for count in range(len(path)))]


def rewritten_parts(
    parts: Sequence[Part], rewritten: Callable[[Block, NodePath | None], Block | None]
) -> list[Part]:
    """A part is left out if `rewritten` gives None."""
    pairs = ((part, part.block if part.is_loose else rewritten(part.block, part.path)) for part in parts)
    return [Part(block, part.path and block.path) for part, block in pairs if block is not None]


def _last_line(text: str) -> str:
    return "".join(text.splitlines()[-1:]).strip()


def _attached_end(text: str) -> int:
    """Where the first blank line after a block's last key starts."""
    if _last_line(text)[:1] not in ("#", ""):
        return len(text)
    end = None
    for line in lines_of(text):
        if line.header or line.value:
            end = None
        elif end is None and not text[line.start : line.end].strip():
            end = line.start
    return len(text) if end is None else end
