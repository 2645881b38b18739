"""A node's signals, what they are connected to, and which methods would suit them."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from tidewright.ecs.files.document import Document
from tidewright.ecs.scene import lifecycle, paths
from tidewright.ecs.scene.handlers import suspends
from tidewright.ecs.scene.internal import connections_by_signal
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.signatures import ARGUMENTS
from tidewright.ecs.scene.value_types import ANY, ValueType, declared_type, value_type
from tidewright.ecs.world import registry
from tidewright.editor.docks.inspector_dock.scripting import snake_case
from tidewright.editor.docks.inspector_dock.slots import extends
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import Block, NodePath, parse_path, path_text
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.stage import Stage
from tidewright.editor.structure.blocks import without_block

_PARAMETERS = {"body": "body", "area": "area", "hull": "entity", "text": "text", "animation": "name"}


@dataclass
class Link:
    """A connection."""

    sender: NodePath
    receiver: NodePath
    keys: Table
    origin: str = ""
    """The file or script that makes it, unless the open scene does."""
    block: Block | None = None
    """The open scene's: the one that makes it, or else the one that has `ended` it."""
    ended: bool = False

    @property
    def ends(self) -> tuple[object, ...]:
        return self.sender, self.keys["signal"], self.receiver, self.keys["method"]


def signals_of(kind: type) -> dict[type, dict[str, list[tuple[str, ValueType]]]]:
    """By the class that declares them, nearest first; with a name and a type for all that each carries."""
    found: dict[type, dict[str, list[tuple[str, ValueType]]]] = {}
    for base in kind.__mro__:
        for name, member in vars(base).items():
            if isinstance(member, Signal) and getattr(kind, name) is member:
                types = [
                    declared_type(one, base) for one in get_args(getattr(member, "__orig_class__", None))
                ]
                found.setdefault(base, {})[name] = named(types, _PARAMETERS.get(name.partition("_")[0], ""))
    return found


def named(types: Sequence[ValueType], name: str = "") -> list[tuple[str, ValueType]]:
    """Parameters of these types. Those that would share a name are numbered."""
    classes = [getattr(one.kind, "__module__", "") not in ("builtins", "typing") for one in types]
    names = [
        name or (snake_case(one.kind.__name__) if own else "value")
        for one, own in zip(types, classes, strict=True)
    ]
    numbered = (f"{one}_{n + 1}" if names.count(one) > 1 else one for n, one in enumerate(names))
    return list(zip(numbered, types, strict=True))


def methods_of(kind: type) -> Iterator[tuple[str, Any, bool]]:
    """Nearest first, with whether it is a script's. Of the engine's, only those that give no result."""
    seen = set(ARGUMENTS)
    for base in kind.__mro__:
        for name, member in vars(base).items():
            if name not in seen and inspect.isfunction(member) and not (name[:2] == "__" or suspends(member)):
                if registry.is_authors(base):
                    yield name, member, True
                elif (
                    name[0] != "_"
                    and name != "free"
                    and member.__annotations__.get("return") in (None, "None")
                ):
                    yield name, member, False
            seen.add(name)


def call_fault(kind: type, name: str, given: Sequence[ValueType], keywords: Mapping[str, Any]) -> str:
    """Why the method cannot be called with values of these types, or ""."""
    if not inspect.isfunction(method := getattr(kind, name, None)):
        return f"{kind.__name__} has no method {name}."
    signature = inspect.signature(method)
    try:
        bound = signature.bind(None, *given, **keywords)
    except TypeError:
        return (
            f"{name} cannot take the {len(given)} argument{'s' * (len(given) != 1)} that it would be given."
        )
    owner = next(base for base in kind.__mro__ if name in vars(base))
    for parameter, value in bound.arguments.items():
        annotation = signature.parameters[parameter].annotation
        if isinstance(value, ValueType) and annotation is not inspect.Parameter.empty:
            wanted = declared_type(annotation, owner)
            if not any(_suits(one, option) for one in value.kinds for option in wanted.kinds):
                return f"{name} cannot take a {value} as its {parameter}."
    return ""


def _suits(given: Any, wanted: Any) -> bool:
    if Any in (given, wanted) or Literal in (given, wanted) or (given, wanted) == (int, float):
        return True
    with suppress(TypeError):  # a protocol
        return extends(given, wanted) or (extends(given, Node) and extends(wanted, given))
    return True


def bound_types(stage: Stage, args: Sequence[Any]) -> list[ValueType]:
    stage.reader.holder = stage.nodes[()]
    return [value_type(type(stage.reader.read(raw, ANY))) for raw in args]


def links_from(stage: Stage, sender: NodePath) -> list[Link]:
    links = _inherited(stage, stage.document, (), sender)
    for block in stage.text.connections:
        _take(links, _link(stage, (), block.keys, block=block), sender)
    live = stage.live(sender)
    for signal, connections in connections_by_signal(live).items() if live else ():
        for one in connections:
            if one.alive and one in lifecycle.scripted and one.receiver in stage.paths and one.receiver:
                keys = {"signal": signal, "method": one.function.__name__}
                if any(
                    registry.is_authors(base) and keys["method"] in vars(base)
                    for base in type(one.receiver).__mro__
                ):
                    links.append(Link(sender, stage.paths[one.receiver], keys, "a script"))
    return links


def _inherited(stage: Stage, document: Document, root: NodePath, sender: NodePath) -> list[Link]:
    """Those that the instances in a file make. The file's own root is at `root`."""
    links: list[Link] = []
    for entry in document.source.nodes:
        if entry.instance in document.instances and entry.instance:
            inner, place = document.instances[entry.instance], (*root, *entry.path)
            if sender[: len(place)] == place:
                links += _inherited(stage, inner, place, sender)
                for one in inner.source.connections:
                    _take(links, _link(stage, place, one.keys, entry.instance.name), sender)
    return [link for link in links if not link.ended]


def _link(stage: Stage, root: NodePath, keys: Table, origin: str = "", block: Block | None = None) -> Link:
    def find(text: str) -> NodePath:
        if "%" in text or ".." in text:
            with suppress(Exception):
                return stage.paths[paths.find(stage.nodes[root], text)]
        return (*root, *parse_path(text))

    return Link(find(keys.get("from", ".")), find(keys.get("to", ".")), keys, origin, block)


def _take(links: list[Link], link: Link, sender: NodePath) -> None:
    if link.sender != sender:
        return
    if not link.keys.get("disconnect"):
        links.append(link)
        return
    ended = [one for one in links if one.ends == link.ends and not one.ended]
    for one in ended:
        one.ended, one.block = True, link.block
    if not ended:  # it ends one that a constructor made, or none
        link.ended = True
        links.append(link)


def connect(
    editor: Editor, keys: Table, old: Block | None, files: Mapping[Path, bytes] | None = None
) -> None:
    """In place of `old`, if it is given."""
    text = editor.text
    if old is None:
        blocks = [*text.blocks, Block.of("connection", keys, text.newline)]
    else:
        blocks = [one.with_keys(keys, text.newline) if one.text == old.text else one for one in text.blocks]
    editor.edit(f"Connect {keys['signal']}", text.with_blocks(blocks), files)


def toggle(editor: Editor, link: Link) -> None:
    """Disconnects it, or brings back an inherited one that the scene has disconnected."""
    text, signal = editor.text, link.keys["signal"]
    if link.block is not None:
        text = without_block(text, link.block)
    else:
        keys: Table = {"from": path_text(link.sender), "signal": signal, "to": path_text(link.receiver)}
        keys |= {"method": link.keys["method"], "disconnect": True}
        # Before the scene's own, as it ends every connection to that method so far.
        blocks = list(text.blocks)
        place = blocks.index(text.connections[0]) if text.connections else len(blocks)
        blocks.insert(place, Block.of("connection", keys, text.newline))
        text = text.with_blocks(blocks)
    editor.edit(f"{'Reconnect' if link.ended else 'Disconnect'} {signal}", text)
