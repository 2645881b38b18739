"""A scene file's text, as a block for each node and connection. It is immutable: an edit gives another."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any

from tidewright.ecs.files import text as toml
from tidewright.ecs.files.document import FORMAT, NODE_KEYS, Source
from tidewright.ecs.files.text import SceneError, shown
from tidewright.editor.files.toml_patch import (
    DOS_END,
    MARK,
    Table,
    newline_of,
    parse,
    patched,
    value_at,
    with_value,
)
from tidewright.editor.files.toml_spans import Key, lines_of

NodePath = tuple[str, ...]
"""Names from the root, which has none."""
_GROUPINGS = ("components", "properties", "without")


def path_text(path: NodePath) -> str:
    return "/".join(path) or "."


def parse_path(text: str) -> NodePath:
    return tuple(step for step in text.split("/") if step not in ("", "."))


def property_key(name: str) -> Key:
    return ("properties", name) if name in NODE_KEYS else (name,)


@dataclass(frozen=True, eq=False)
class Block:
    """One table, with the blank lines and the comments that lead up to it."""

    section: str
    """"node" or "connection"."""
    text: str
    keys: Table

    @classmethod
    def of(cls, section: str, keys: Table, newline: str) -> Block:
        text = f"\n{toml.table(f'[[{section}]]', keys)}"
        return cls(section, text.replace("\n", newline), parse(text)[section][0])

    def with_keys(self, keys: Table, newline: str) -> Block:
        text = patched(self.text, {self.section: [keys]}, newline)
        return self if text == self.text else Block(self.section, text, parse(text)[self.section][0])

    @functools.cached_property
    def path(self) -> NodePath:
        """Of any node but the root."""
        name = self.keys["name"] if "name" in self.keys else self.keys["type"].rpartition(".")[2]
        return (*parse_path(self.keys.get("parent", ".")), name)


@dataclass(frozen=True, eq=False)
class SceneText:
    opening: str
    """What comes before the first block."""
    blocks: tuple[Block, ...]
    ending: str = ""

    @classmethod
    def read(cls, file: Path, data: bytes) -> SceneText:
        """Raises a `SceneError` if it is not a scene file."""
        source = Source(file, data)
        whole = data.decode("utf-8")
        text = whole.removeprefix(MARK).removesuffix(DOS_END)
        starts = list(_block_starts(text))
        entries = {"node": iter(source.nodes), "connection": iter(source.connections)}
        if len(starts) != len(source.nodes) + len(source.connections):
            raise SceneError(f"{shown(file)}: to edit it, begin each with [[node]] or [[connection]].")
        ends = [start for start, _ in starts[1:]] + [len(text)]
        blocks = tuple(
            Block(section, text[start:end], next(entries[section]).keys)
            for (start, section), end in zip(starts, ends, strict=True)
        )
        return cls(
            MARK * whole.startswith(MARK) + text[: starts[0][0]],
            blocks,
            DOS_END * whole.endswith(DOS_END),
        )

    @functools.cached_property
    def data(self) -> bytes:
        texts = [block.text for block in self.blocks]
        ended = (text if text.endswith(("\n", "\r")) else text + self.newline for text in texts[:-1])
        return "".join([self.opening, *ended, texts[-1], self.ending]).encode()

    @functools.cached_property
    def newline(self) -> str:
        return newline_of(self.opening + self.blocks[0].text)

    @functools.cached_property
    def nodes(self) -> dict[NodePath, Block]:
        """In the file's order."""
        root, *others = (block for block in self.blocks if block.section == "node")
        return {(): root} | {block.path: block for block in others}

    @property
    def connections(self) -> list[Block]:
        return [block for block in self.blocks if block.section == "connection"]

    def source(self, file: Path) -> Source:
        """From the blocks' keys, as parsing a large scene is slow."""
        nodes = [block.keys for block in self.blocks if block.section == "node"]
        connections = [block.keys for block in self.connections]
        return Source(file, self.data, {"format": FORMAT, "node": nodes, "connection": connections})

    def keys(self, path: NodePath) -> Table:
        """What the file says of a node. It may say nothing of one from an instance."""
        return self.nodes[path].keys if path in self.nodes else {}

    def get(self, path: NodePath, key: Key) -> Any:
        """`MISSING` if the file does not set it."""
        return value_at(self.keys(path), key)

    def line_of(self, path: NodePath) -> int:
        """Of the node's header, or else of its nearest ancestor's."""
        while path not in self.nodes:
            path = path[:-1]
        index = self.blocks.index(block := self.nodes[path])
        header = next(line for line in lines_of(block.text) if line.header)
        above = [self.opening, *(one.text for one in self.blocks[:index]), block.text[: header.start]]
        return "".join(above).count(self.newline) + 1

    def with_blocks(self, blocks: Iterable[Block]) -> SceneText:
        return SceneText(self.opening, tuple(blocks), self.ending)

    def with_values(self, values: Iterable[tuple[NodePath, Key, Any]]) -> SceneText:
        """`MISSING` removes a key. A node from an instance has a block only while the file changes it."""
        tables: dict[NodePath, Table] = {}
        for path, key, value in values:
            keys = with_value(tables.get(path, self.keys(path) or _heading(path)), key, value)
            tables[path] = (
                with_value(keys, key[:1], MISSING)
                if key[0] in _GROUPINGS and not keys.get(str(key[0]))
                else keys
            )
        changed = {self.nodes[path]: keys for path, keys in tables.items() if path in self.nodes}
        blocks = [
            block.with_keys(changed[block], self.newline) if block in changed else block
            for block in self.blocks
        ]
        scene = self.with_blocks(blocks)
        for path, keys in tables.items():
            if path not in self.nodes and keys != _heading(path):
                scene = scene.with_node(Block.of("node", keys, self.newline))
            elif path and path in self.nodes and keys == _heading(path) and "#" not in scene.nodes[path].text:
                scene = scene.with_blocks(block for block in scene.blocks if block is not scene.nodes[path])
        return scene

    def with_node(self, block: Block) -> SceneText:
        """It goes after all that is beneath its nearest ancestor in the file."""
        ancestor = block.path[:-1]
        while ancestor not in self.nodes:
            ancestor = ancestor[:-1]
        last = [one for path, one in self.nodes.items() if path[: len(ancestor)] == ancestor][-1]
        place = self.blocks.index(last) + 1
        return self.with_blocks((*self.blocks[:place], block, *self.blocks[place:]))


def _heading(path: NodePath) -> Table:
    return {"name": path[-1], "parent": path_text(path[:-1])} if path[:-1] else {"name": path[-1]}


def _block_starts(text: str) -> Iterator[tuple[int, str]]:
    """A block begins at the blank lines above the comments that are directly above its header."""
    lead, in_comment = None, False
    for line in lines_of(text):
        if line.repeats and len(line.header) == 1:
            yield line.start if lead is None else lead, str(line.header[0])
        if line.header or line.value:
            lead, in_comment = None, False
        else:
            comment = bool(text[line.start : line.end].strip())
            if lead is None or (in_comment and not comment):
                lead = line.start
            in_comment = comment
