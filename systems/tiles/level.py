"""A whole Tiled map as a level."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from tidewright.ecs.files.folders import folder_of
from tidewright.ecs.scene import lifecycle
from tidewright.ecs.scene.internal import ancestors, walk
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.kernels.sprites import PIXELS_PER_METRE
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.sprites import TextureFilter
from tidewright.systems.storage.files import Files
from tidewright.systems.tiles.builder import Builder, TiledSource
from tidewright.systems.tiles.properties import converted
from tidewright.systems.tiles.tile_map import TileMapLayer
from tidewright.systems.tiles.tiled import Layer, MapFile, MapObject, read_map

MOST_NESTED = 3
"""Times that a map may lie within itself, as a script may have it do."""
_READ_ONCE = "map_file", "tile_size", "classes", "texture_filter", "collision_enabled"


class TiledMap(Node2D):
    """A whole Tiled map, with its lower left at the node. Its layers and objects become its descendants.

    They are made as it first enters a tree, so set its properties before that.
    """

    map_file: str = ""
    """A .tmx, .tmj or .json file."""
    tile_size: Metres[Point] = Vector2()
    """In metres. (0, 0) means the map's own size at 64 pixels a metre."""
    texture_filter: TextureFilter = "linear"
    collision_enabled: bool = True
    classes: dict[str, str] = {}
    """For a class in Tiled, the scene file or the type that it stands for, or "" for neither."""

    _built: bool = False
    _file: MapFile | None = transient(None)
    _covered: Color | None = transient(None)  # the background that its own has replaced

    def __setattr__(self, name: str, value: object) -> None:
        if name in _READ_ONCE and self._built and value != getattr(self, name):
            raise InvalidValueError(
                f"{self!r} has made its nodes, so its {name} is fixed; make a new TiledMap."
            )
        super().__setattr__(name, value)

    def get_rect(self) -> Rect2:
        """The map's own width and height, in metres from the node."""
        return Rect2((0, 0), self._builder().cell * self._loaded().size)

    def get_object(self, id: int) -> Any:
        """The node of the object that has this ID in Tiled, or None if it is no longer in the map."""
        sources = (one for one in walk(self) if one.has_component(TiledSource) and self._owns(one))
        return next((one for one in sources if one.get_component(TiledSource).object == id), None)

    def get_properties(self, node: Node | None = None) -> dict[str, Any]:
        """All the custom properties that Tiled gives an object's node, a layer's, or by default the map."""
        source = self._loaded() if node is None or node is self else self._source_of(node)
        return dict(converted(source.properties, self._builder().name_of, self.get_object))

    def get_points(self, node: Node2D) -> list[Vector2]:
        """The corners of an object's polyline, polygon or other outline, in metres from its node."""
        source = self._source_of(node)
        return self._builder().outline(source) if isinstance(source, MapObject) else []

    def _owns(self, node: Node) -> bool:
        """A scene in it may hold another map."""
        parent = node.get_parent()
        return parent is self or (
            parent is not None and not isinstance(parent, TiledMap) and self._owns(parent)
        )

    def _source_of(self, node: Node) -> Layer | MapObject:
        if node.has_component(TiledSource):
            source = node.get_component(TiledSource)
            for layer in self._loaded().layers[source.layer : source.layer + 1]:
                if found := layer if source.object < 0 else layer.objects_by_id.get(source.object):
                    return found
        raise InvalidValueError(f"{node!r} is not a layer or an object of {self.map_file}.")

    def _loaded(self, files: Files | None = None) -> MapFile:
        if self._file is None:
            if not self.map_file:
                raise InvalidValueError(f"{self!r} needs a map_file before it enters a tree.")
            self._file = read_map((files or self.get_tree().world.resource(Files)).find(self.map_file))
        return self._file

    def _builder(self, folder: Path | None = None) -> Builder:
        file = self._loaded()
        cell = Vector2(*self.tile_size) or file.tile_pixels / PIXELS_PER_METRE
        if not all(0 < side < math.inf for side in cell):
            raise InvalidValueError(f"tile_size of {self!r} must be above 0 m, not {self.tile_size!r}.")
        settings = self.classes, self.texture_filter, self.collision_enabled
        return Builder(file, self.map_file, cell, *settings, folder or folder_of(self.get_tree()))

    def _build(self, folder: Path | None = None) -> None:
        if fixed := self._loaded().properties.keys() & _READ_ONCE:
            raise InvalidValueError(f"{self.map_file}: set {min(fixed)} on the TiledMap, not in Tiled.")
        outer = [one._loaded().path for one in ancestors(self) if isinstance(one, TiledMap)]
        if sum(map(self._loaded().path.samefile, outer)) >= MOST_NESTED:
            raise InvalidValueError(
                f"{self.map_file} would hold itself without end, through an object's scene. "
                "If that property only says where a door leads, give it another name than 'scene'."
            )
        own, layers = self.get_children(), self._builder(folder).build(self)
        for layer in layers:  # they enter with its other children, which are drawn over them
            lifecycle.link(self, layer)
        lifecycle.rank(self, [*layers, *own])
        self._built = True

    def _attached(self) -> None:
        super()._attached()
        self._file = None
        if not self._built:
            self._build()
        lifecycle.scripted.update(one for one in self._ranked if one.has_component(TiledSource))
        if background := self._loaded().background:
            display = self.get_tree().world.resource(Display)
            self._covered, display.background = display.background, background
            display.sky_givers.add(self)

    def _detaching(self) -> None:
        display = self.get_tree().world.resource(Display)
        if self._covered and self._file and display.background == self._file.background:
            display.background = self._covered
        self._covered = None
        display.sky_givers.discard(self)


def files_of(level: TiledMap) -> set[Path]:
    """Its map, and the tilesets, templates and project that this has read."""
    return {path.resolve() for path in level._loaded().stamps}


def open_maps(node: Node, files: Files, folder: Path) -> None:
    """Give the maps of a scene that is in no tree their nodes, and raise what entering one would."""
    if isinstance(node, TileMapLayer) and node.map_file:
        node._check(files)
    elif isinstance(node, TiledMap) and node.map_file and not node._built:
        node._loaded(files)
        node._build(folder)
    for child in node.get_children():
        open_maps(child, files, folder)
