"""Finds the values in a scene file that name a node or another scene, and replaces them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import GenericAlias
from typing import Any, NamedTuple

from tidewright.ecs.files.folders import TypeNames
from tidewright.ecs.files.packed import PackedScene
from tidewright.ecs.files.values import (
    MAPPINGS,
    SEQUENCES,
    TAGS,
    is_record,
    required_arguments,
    settable_fields,
)
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import PropertyInfo
from tidewright.ecs.scene.value_types import ANY, ValueType, value_type
from tidewright.ecs.world.registry import is_authors
from tidewright.editor.files.toml_patch import Table
from tidewright.systems.animation.animation import MethodTrack, PropertyTrack
from tidewright.systems.animation.player import AnimationPlayer
from tidewright.systems.physics.bodies import PhysicsBody2D
from tidewright.systems.physics.joints import Joint2D
from tidewright.systems.render.height_field import HeightField2D
from tidewright.systems.render.sprites import ShaderMaterial
from tidewright.systems.water.node import Water2D

PATHS_AS_TEXT: dict[tuple[type, str], type[Node]] = {
    (Joint2D, "node_a"): PhysicsBody2D,
    (Joint2D, "node_b"): PhysicsBody2D,
    (AnimationPlayer, "root_node"): Node,
    (HeightField2D, "water"): Water2D,
    (ShaderMaterial, "water"): Water2D,
}
"""The engine's properties that are text, and the class of the node that each names."""


class LostError(Exception):
    """The node that a value names has gone."""


class Reference(NamedTuple):
    text: str
    needs: tuple[type, ...] = (Node,)
    is_guess: bool = False
    """It is only text that looks like a path, in a script's property."""
    in_track: bool = False
    """It starts from an `AnimationPlayer`'s `root_node`."""


@dataclass
class Replacer:
    """`node` may raise `LostError`. The least that can be left out is, or else the error is passed on."""

    types: TypeNames
    node: Callable[[Reference], str]
    file: Callable[[str], str]

    def field(self, raw: Any, info: PropertyInfo | None) -> Any:
        if info is None:
            return self.value(raw, ANY, guess=True)
        if info.owner in (PropertyTrack, MethodTrack) and info.name == "path" and isinstance(raw, str):
            path, colon, member = raw.partition(":")
            return self.node(Reference(path, in_track=True)) + colon + member
        if needs := PATHS_AS_TEXT.get((info.owner, info.name)):
            return self.value(raw, value_type(needs))
        return self.value(raw, info.type, is_authors(info.owner))

    def record(self, raw: Any, kind: type | None) -> Any:
        if not isinstance(raw, dict):
            return raw
        known, needed = (settable_fields(kind), required_arguments(kind)) if is_record(kind) else ({}, ())
        fields = {}
        for name, item in raw.items():
            try:
                fields[name] = self.field(item, known.get(name))
            except LostError:
                if name in needed:
                    raise
        return fields

    def value(self, raw: Any, wanted: ValueType, guess: bool = False) -> Any:
        if isinstance(raw, str) and raw:
            return self._text(raw, wanted, guess)
        if isinstance(raw, list):
            return self._list(raw, wanted, guess)
        if not isinstance(raw, dict):
            return raw
        if isinstance(raw.get("type"), str):
            return self._tagged(raw, wanted, guess)
        if len(records := list(filter(is_record, wanted.kinds))) == 1:
            return self.record(raw, records[0])
        key_type, item_type = _option(wanted, MAPPINGS).key_and_item
        table = {}
        for key, item in raw.items():
            with suppress(LostError):
                table[self.value(key, key_type)] = self.value(item, item_type, guess)
        return table

    def _text(self, raw: str, wanted: ValueType, guess: bool) -> str:
        if needs := _node_kinds(wanted):
            return self.node(Reference(raw, needs, is_guess=str in wanted.kinds))
        if PackedScene in wanted.kinds and str not in wanted.kinds:
            return self.file(raw)
        return self.node(Reference(raw, is_guess=True)) if guess and raw.startswith(("..", "%")) else raw

    def _list(self, raw: list[Any], wanted: ValueType, guess: bool) -> list[Any]:
        option = _option(wanted, SEQUENCES)
        if len(types := option.items(len(raw))) != len(raw):
            return raw
        items = []
        for item, item_type in zip(raw, types, strict=True):
            try:
                items.append(self.value(item, item_type, guess))
            except LostError:
                if option.items(0):  # a tuple of fixed length
                    raise
        return items

    def _tagged(self, raw: Table, wanted: ValueType, guess: bool) -> Table:
        name = raw["type"]
        named = (kind for kind in wanted.kinds if is_record(kind) and kind.__name__ == name)
        kind = next(named, None) or TAGS.get(name) or self.types.get(name)
        if kind is not TAGS.get(name, False):
            return dict(self.record(raw, kind))
        if kind is Node:
            wanted, guess = value_type(next(iter(_node_kinds(wanted)), Node)), False
        elif kind is PackedScene:
            wanted = value_type(PackedScene)
        elif kind is dict:
            pair = GenericAlias(tuple, _option(wanted, MAPPINGS).key_and_item)
            wanted = value_type(GenericAlias(list, pair))
        elif kind not in SEQUENCES:
            return raw
        return raw | {"value": self.value(raw["value"], wanted, guess)} if "value" in raw else raw


def _option(wanted: ValueType, kinds: Any) -> ValueType:
    return next((option for option in wanted.options if option.kind in kinds), ANY)


def _node_kinds(wanted: ValueType) -> tuple[type, ...]:
    return tuple(kind for kind in wanted.kinds if isinstance(kind, type) and issubclass(kind, Node))
