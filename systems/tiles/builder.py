"""Makes the nodes of a map's layers and objects."""

from __future__ import annotations

import dataclasses
import difflib
import math
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tidewright.ecs.files.builder import new_node, settable_properties
from tidewright.ecs.files.packed import PackedScene, load_scene
from tidewright.ecs.files.values import BadValueError, NotYetError, Reader
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.properties import PropertyInfo
from tidewright.ecs.world import registry
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import DenseComponent, column
from tidewright.ecs.world.errors import InvalidValueError, TidewrightError
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.physics.area import Area2D
from tidewright.systems.physics.bodies import StaticBody2D
from tidewright.systems.physics.objects import CollisionObject2D, ShapeHolder
from tidewright.systems.physics.shape_nodes import CollisionShape2D
from tidewright.systems.physics.shapes import CircleShape2D, RectangleShape2D, Shape2D
from tidewright.systems.render.sprites import Sprite2D, TextureFilter
from tidewright.systems.storage.images import size_of
from tidewright.systems.tiles.collision import Surface, is_one_way
from tidewright.systems.tiles.documents import choice, color, flag, number
from tidewright.systems.tiles.outlines import UP, corners_of, shape_through, tile_outlines, turned
from tidewright.systems.tiles.properties import FileName, ObjectId, Properties, converted
from tidewright.systems.tiles.scenery import TiledAnimation, TiledParallax, TiledText
from tidewright.systems.tiles.tile_map import TileMapLayer
from tidewright.systems.tiles.tiled import FLIP_H, FLIP_V, NUMBER, Layer, MapFile, MapObject
from tidewright.systems.water.node import Water2D

NEAR_MISS = 0.85
_FROM_GROUPS = "solid", "one_way", *Surface._fields
_DROPS = {"top": 0.0, "center": 0.5, "bottom": 1.0}


class TiledSource(DenseComponent):
    """Where in its map a node came from: a layer's place among them all, and an object's id or -1."""

    layer = column(0)
    object = column(-1)


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except NotYetError:
        raise InvalidValueError(f"{where}: it holds a node, so give it the type 'object' in Tiled.") from None
    except (BadValueError, TidewrightError) as error:
        raise InvalidValueError(f"{where}{getattr(error, 'place', '')}: {error}") from None


@dataclasses.dataclass
class Builder:
    file: MapFile
    map_file: str
    cell: Vector2
    """In metres."""
    classes: Mapping[str, str]
    texture_filter: TextureFilter
    collision_enabled: bool
    folder: Path
    """The game's."""

    def __post_init__(self) -> None:
        self.pixel = Vector2(self.cell.x / self.file.tile_pixels.x, self.cell.y / self.file.tile_pixels.y)
        self._reader = Reader(self.folder / "map")
        self._scenes: dict[str, PackedScene] = {}
        self._kinds: dict[str, type | None] = {}
        self._objects: dict[int, Node] = {}
        self._references: list[tuple[str, Node, PropertyInfo, Any]] = []

    def build(self, root: Node) -> list[Node]:
        """Its outermost layers, outside any tree. `root` is given the map's own properties."""
        nodes = [self._layer(layer) for layer in self.file.children]
        self._assign(root, self.file.properties, str(self.file.path))
        for where, node, info, value in self._references:
            with _blaming(where):
                found = converted(value, self.name_of, self._object)
                kinds = tuple(one for one in info.type.kinds if isinstance(one, type) and one is not Any)
                if isinstance(found, Node) and kinds and not isinstance(found, kinds):
                    raise BadValueError(f"needs a {kinds[0].__name__}, not the {found!r}.")
                setattr(node, info.name, found)
        return nodes

    def name_of(self, file: FileName | Path) -> str:
        """From the game's folder, as nodes name files."""
        path = file.folder / file.written if isinstance(file, FileName) else file
        home = self.file.path.parent
        inner = path.relative_to(home) if path.is_relative_to(home) else Path(os.path.relpath(path, home))
        return (Path(self.map_file).parent / inner).as_posix()

    def place(self, pixels: Vector2) -> Vector2:
        """From the map's lower left."""
        return self._metres(pixels - (0, self.file.size[1] * self.file.tile_pixels.y))

    def outline(self, thing: MapObject) -> list[Vector2]:
        """An object's corners, in the axes of its node."""
        shift = self._middle(thing) if not thing.bits else thing.size / 2
        return [self._metres(corner - shift) for corner in corners_of(thing)]

    def _metres(self, pixels: Vector2) -> Vector2:
        return Vector2(pixels.x, 0.0 - pixels.y) * self.pixel  # never -0.0

    def _object(self, number: int) -> Node | None:
        if number and number not in self._objects:
            raise BadValueError(f"the map has no object {number}.")
        return self._objects.get(number)

    def _layer(self, layer: Layer) -> Node:
        node: Any = self._plain_layer(layer)
        node.name = _node_name(layer.name, layer.kind)
        node.add_component(TiledSource(layer=self.file.layers.index(layer)))
        node.position, node.visible, node.modulate = self._metres(layer.offset), layer.visible, layer.tint
        if layer.type:
            node.add_to_group(layer.type)
        for child in layer.children:
            node.add_child(self._layer(child))
        for thing in layer.objects:
            where = f"{layer.where}, object {thing.id}{f' {thing.name!r}' if thing.name else ''}"
            with _blaming(where):
                made = self._objects[thing.id] = node.add_child(self._thing(thing, layer))
            made.add_component(TiledSource(layer=self.file.layers.index(layer), object=thing.id))
            self._assign(made, _inherited(layer, made) | thing.properties, where)
        own = {key: value for key, value in layer.properties.items() if key not in ("layer", "map_file")}
        self._assign(node, _inherited(layer, node) | own, layer.where)
        if isinstance(node, TileMapLayer) and layer.parallax != (1, 1):
            source = TiledSource(layer=self.file.layers.index(layer))
            return self._parallax(layer, name=node.name, children=[node], components=[source])
        return node  # type: ignore[no-any-return]

    def _plain_layer(self, layer: Layer) -> Node2D:
        if layer.kind == "tilelayer":
            with _blaming(layer.where):
                tiles = (self._kind(layer.type, TileMapLayer) or TileMapLayer)()
            tiles.map_file, tiles.layer, tiles.tile_size, tiles._in_map = (
                self.map_file,
                layer.path,
                self.cell,
                True,
            )
            tiles.texture_filter, tiles.collision_enabled = self.texture_filter, self.collision_enabled
            return tiles
        size = Vector2(*size_of(layer.image)) * self.pixel if layer.image else Vector2()
        with _blaming(layer.where):
            repeat = size * (flag(layer.raw, "repeatx"), flag(layer.raw, "repeaty"))
            if layer.kind != "group" and (repeat or layer.parallax != (1, 1)):
                node: Any = self._parallax(layer, repeat_size=repeat)
                node.origin -= self._metres(layer.offset)
            else:
                node = (self._kind(layer.type, Node2D) or Node2D)()
        if layer.image:
            image = Sprite2D("Image", texture=self.name_of(layer.image), size=size, additive=layer.additive)
            image.position, image.texture_filter = self.place(Vector2()) + size * UP / 2, self.texture_filter
            node.add_child(image)
        return node  # type: ignore[no-any-return]

    def _parallax(self, layer: Layer, **more: Any) -> TiledParallax:
        groups = sum((one.offset for one in layer.lineage[:-1]), Vector2())
        origin = self.place(self.file.parallax_origin - groups)
        return TiledParallax(scroll_scale=layer.parallax, origin=origin, **more)

    def _kind(self, name: str, base: type) -> Any:
        """The type of node that a class in Tiled stands for, if any."""
        if name not in self._kinds:
            self._kinds[name] = self._find_kind(name)
        if (kind := self._kinds[name]) and not issubclass(kind, base):
            raise BadValueError(f"its class must be a kind of {base.__name__}, which {name} is not.")
        return kind

    def _find_kind(self, name: str) -> type | None:
        types = self._reader.types
        if name in self.classes:
            return types.find(self.classes[name], Node) if self.classes[name] else None
        if (kind := types.get(name)) or not name:
            return kind if kind and issubclass(kind, Node) else None
        kinds = (one for one in registry.registered().values() if issubclass(one, Node))
        seen = [one for one in kinds if types.get(one.__name__) is one]
        names = [one.__name__ for one in seen if _is_own(one) or "2d" in name.lower()]
        # A short name is too often near another word, as "Star" is near "start".
        if near := _near_miss(name, [one for one in names if len(one) > 5 or one.lower() == name.lower()]):
            fix = f'If not, give the TiledMap classes = {{"{name}": ""}}.'
            raise BadValueError(f"there is no type {name!r}. Did you mean {near!r}? {fix}")
        return None

    def _new(self, thing: MapObject, layer: Layer) -> Node:
        scene = thing.properties.get("scene")
        name = self.name_of(scene) if isinstance(scene, FileName) and scene.written else ""
        if name := name or (given if (given := self.classes.get(thing.type, "")).endswith(".toml") else ""):
            if name not in self._scenes:
                self._scenes[name] = load_scene(self.folder / name)
            return self._scenes[name].instantiate(Node)
        if kind := self._kind(thing.type, Node):
            return new_node(kind)
        tile = self.file.tiles.get(thing.bits & NUMBER)
        properties = _inherited(layer, None) | thing.properties
        solid = flag(properties, "solid", bool(tile and tile.shapes) or is_one_way(properties))
        if thing.shape == "text":
            return self._text(thing)
        if solid and self.collision_enabled and corners_of(thing):
            return StaticBody2D()
        if tile:
            return TiledAnimation() if tile.frames else Sprite2D()
        return Area2D() if thing.shape != "polyline" and len(corners_of(thing)) > 2 else Node2D()

    def _thing(self, thing: MapObject, layer: Layer) -> Node:
        node, size = self._new(thing, layer), thing.size * self.pixel
        node.name = _node_name(thing.name or thing.type, node.name)
        if thing.type:
            node.add_to_group(thing.type)
        if not isinstance(node, Node2D):
            return node
        node.position = self.place(thing.position + turned(self._middle(thing), thing.rotation))
        node.rotation = 0.0 - math.radians(thing.rotation)
        node.visible &= thing.visible
        node.modulate = node.modulate.with_alpha(node.modulate.a * thing.opacity)
        if isinstance(node, Water2D | Liquid2D):
            node.position -= size / 2  # their origin is their lower left
        known = _properties_of(node)
        if size and "size" in known and not isinstance(known["size"].default, int | float):
            setattr(node, "size", size)  # noqa: B010
        for key in known.keys() & {"points", "polygon"} if thing.points else ():
            setattr(node, key, self.outline(thing))
        if isinstance(node, CollisionObject2D) and not _has_shapes(node):
            self._give_shapes(node, thing, is_one_way(_inherited(layer, None) | thing.properties))
        if thing.bits and not node.scene_file_path:
            self._show_tile(node, thing, layer)
        return node

    def _middle(self, thing: MapObject) -> Vector2:
        """Where its node lies, in pixels from its position and before its rotation."""
        if tile := self.file.tiles.get(thing.bits & NUMBER):
            size = tile.fitted(thing.size)
            offset = tile.offset * (size.x / tile.rect[2], size.y / tile.rect[3])
            return thing.size / 2 - thing.size * tile.anchor + offset
        return Vector2() if thing.points else thing.size / 2

    def _give_shapes(self, node: CollisionObject2D, thing: MapObject, one_way: bool) -> None:
        tile, size = self.file.tiles.get(thing.bits & NUMBER), thing.size * self.pixel
        if tile and tile.shapes:
            size = tile.fitted(thing.size) * self.pixel
            for part, corners in tile_outlines(tile, thing.bits, size / -2, size):
                child = CollisionShape2D(shape=shape_through(part, corners))
                node.add_child(child).one_way_collision = is_one_way(part.properties, one_way)
        elif corners := self.outline(thing):
            shape: Shape2D
            if thing.shape == "ellipse" and size.x == size.y:
                shape = CircleShape2D(size.x / 2)
            elif thing.shape in ("rectangle", "gid", "text") and len(corners) == 4:
                shape = RectangleShape2D(size)
            else:
                shape = shape_through(thing, corners)
            node.shape, node.one_way_collision = shape, one_way or node.one_way_collision

    def _show_tile(self, node: Node2D, thing: MapObject, layer: Layer) -> None:
        tiles = self.file.tiles
        tile = tiles[thing.bits & NUMBER]
        sprite = node
        if not isinstance(sprite, Sprite2D):
            sprite = node.add_child((TiledAnimation if tile.frames else Sprite2D)("Sprite2D"))
        assert isinstance(sprite, Sprite2D)
        first = tiles[tile.frames[0][0]] if tile.frames else tile
        sprite.texture, sprite.region_rect = self.name_of(first.image), first.rect
        sprite.size, sprite.texture_filter = tile.fitted(thing.size) * self.pixel, self.texture_filter
        sprite.flip_h, sprite.flip_v = bool(thing.bits & FLIP_H), bool(thing.bits & FLIP_V)
        sprite.additive = layer.additive
        if isinstance(sprite, TiledAnimation):
            sprite._frames = tuple(
                (self.name_of(tiles[one].image), tiles[one].rect, ms) for one, ms in tile.frames
            )

    def _text(self, thing: MapObject) -> TiledText:
        raw = thing.text
        styles = [style for style in ("italic", "underline", "strikeout") if flag(raw, style)]
        styles += ["fontfamily"] * ("fontfamily" in raw) + ["justify"] * (raw.get("halign") == "justify")
        if styles:
            lacking = ", ".join(styles)
            warnings.warn(f"{self.map_file}: text {thing.id} is drawn without its {lacking}.", stacklevel=1)
        return TiledText(
            text=raw.get("text", ""),
            font_size=number(raw, "pixelsize", 16) * self.pixel.y,
            color=color(raw, "color") or Color(0.0, 0.0, 0.0),
            bold=flag(raw, "bold"),
            wrap=flag(raw, "wrap"),
            align=choice(raw, "halign", "left", "center", "right", "justify").replace("justify", "left"),
            drop=_DROPS[choice(raw, "valign", *_DROPS)],
        )

    def _assign(self, node: Node, properties: Properties, where: str) -> None:
        """Those that the node has. The rest are for `get_properties`."""
        known = _properties_of(node)
        for key, value in properties.items():
            key = "one_way_collision" if key == "one_way" and key not in known else key
            place = f"{where}, property {key!r}"
            with _blaming(place):
                if key not in known:
                    own = [name for name, info in known.items() if _is_own(info.owner)]
                    if near := _near_miss(key, own):
                        raise BadValueError(
                            f"{type(node).__name__} has no such property. Did you mean {near!r}?"
                        )
                elif _has_reference(value):
                    self._references.append((place, node, known[key], value))
                elif value is not None and (raw := converted(value, self.name_of, int)) != _unset(value):
                    setattr(node, key, self._reader.read_property(_as_written(raw, known[key]), known[key]))


def _properties_of(node: Node) -> dict[str, PropertyInfo]:
    kind: type = type(node)
    return settable_properties(kind)


def _unset(value: Any) -> Any:
    return "" if isinstance(value, FileName) else None


def _as_written(value: Any, info: PropertyInfo | None = None) -> Any:
    """As a scene file would give it."""
    if isinstance(value, Color):
        return (
            list(value)
            if info is None or Any not in info.type.kinds
            else {"type": "Color", "value": list(value)}
        )
    if isinstance(value, dict):
        if info and value.keys() <= {"x", "y"} and {Vector2, tuple} & {*info.type.kinds}:
            return [value.get("x", 0), value.get("y", 0)]
        return {key: _as_written(item) for key, item in value.items() if item is not None}
    return [*map(_as_written, value)] if isinstance(value, list) else value


def _has_reference(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return isinstance(value, ObjectId) or any(map(_has_reference, items))


def _inherited(layer: Layer, node: Node | None) -> Properties:
    """How things collide may be set for a whole layer or group."""
    if not isinstance(node, TileMapLayer | StaticBody2D | None):
        return {}
    return {
        key: one.properties[key] for one in layer.lineage for key in _FROM_GROUPS if key in one.properties
    }


def _has_shapes(node: CollisionObject2D) -> bool:
    return node.shape is not None or any(isinstance(child, ShapeHolder) for child in node.get_children())


def _is_own(kind: type) -> bool:
    """Whether it is the game's, and not the engine's."""
    return not registry.default_name(kind).startswith(registry.ENGINE_PREFIX)


def _near_miss(name: str, known: list[str]) -> str:
    by_lower = {one.lower(): one for one in sorted(known)}
    return next(
        (by_lower[one] for one in difflib.get_close_matches(name.lower(), by_lower, 1, NEAR_MISS)), ""
    )


def _node_name(name: str, default: str) -> str:
    name = name.replace("/", "_").lstrip("%")
    return name if name.strip(".") else default
