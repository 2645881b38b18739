"""What a Tiled map holds, in Tiled's own pixels, with y down."""

from __future__ import annotations

import functools
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.files.folders import home_of
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.storage.images import size_of, split_key
from tidewright.systems.tiles.documents import (
    Raw,
    choice,
    color,
    flag,
    number,
    read_document,
    reading,
    tile_numbers,
    whole,
)
from tidewright.systems.tiles.properties import Classes, Properties

FLIP_H, FLIP_V, TRANSPOSE, NUMBER = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
MAX_CELLS = 4096 * 4096
MAX_TILES = 1 << 16
MOST_KEPT = 8
Cell = tuple[int, int]
files_read: set[Path] = set()
"""Every file that has been opened as one of Tiled's, which the name of a .json file does not tell."""
_SHAPES = "gid", "text", "point", "ellipse", "capsule", "polygon", "polyline"
_ANCHORS = {
    "unspecified": (0, 1), "topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0), "left": (0, 0.5),
    "center": (0.5, 0.5), "right": (1, 0.5), "bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1),
}  # fmt: skip


class MapObject(NamedTuple):
    id: int
    name: str
    type: str
    shape: str
    """One of `_SHAPES`, or "rectangle"."""
    position: Vector2
    size: Vector2
    rotation: float
    """Degrees clockwise, about `position`."""
    points: tuple[Vector2, ...]
    bits: int
    """A tile's number and flips."""
    text: Raw
    visible: bool
    opacity: float
    properties: Properties


class Tile(NamedTuple):
    image: Path
    rect: tuple[int, int, int, int]
    offset: Vector2
    anchor: Vector2
    """The point of it that an object's position gives, as shares of its size."""
    fills_cell: bool
    keeps_aspect: bool
    type: str
    properties: Properties
    frames: tuple[tuple[int, int], ...]
    """An animation, as tile numbers and milliseconds."""
    shapes: tuple[MapObject, ...]

    def shown_at(self, time: float) -> int:
        """The tile that its animation shows after `time` seconds, or 0 if it has none."""
        left = time * 1000 % (sum(duration for _, duration in self.frames) or 1)
        for shown, duration in self.frames:
            if (left := left - duration) < 0:
                return shown
        return 0

    def fitted(self, room: Vector2) -> Vector2:
        """Its size when it is stretched to that of a cell or an object."""
        size = Vector2(*self.rect[2:])
        return size * min(room.x / size.x, room.y / size.y) if self.keeps_aspect else room


class Layer:
    """Its cells, objects and image are read when they are wanted, so a fault in one spoils no other."""

    def __init__(self, file: MapFile, raw: Raw, group: Layer | None) -> None:
        self.file, self.raw, self.group = file, raw, group
        self.name = composed(raw.get("name"))
        self.path: str = f"{group.path}/{self.name}" if group else self.name
        file.paths[self.path] += 1
        if file.paths[self.path] > 1:
            self.path += f" ({file.paths[self.path]})"
        self.where = f"{file.path}, layer {self.path!r}"
        with reading(f"layer {self.path!r}"):
            self.kind = choice(
                {"type": raw["type"]}, "type", "tilelayer", "objectgroup", "imagelayer", "group"
            )
            self.type = raw.get("class", "")
            self.properties = file.properties_of(raw, self.type, file.path.parent)
            self.visible = flag(raw, "visible", True)
            self.offset = Vector2(number(raw, "offsetx", 0), number(raw, "offsety", 0))
            tint = color(raw, "tintcolor") or Color()
            self.tint = tint.with_alpha(tint.a * number(raw, "opacity", 1))
            own = Vector2(number(raw, "parallaxx", 1), number(raw, "parallaxy", 1))
            self.parallax: Vector2 = own * group.parallax if group else own
        self.children = [Layer(file, one, self) for one in raw.get("layers", ())]

    @functools.cached_property
    def lineage(self) -> list[Layer]:
        """It and its groups, from the outside in."""
        return [*self.group.lineage, self] if self.group else [self]

    @functools.cached_property
    def additive(self) -> bool:
        with reading(self.where):
            return any(choice(one.raw, "mode", "normal", "add") == "add" for one in self.lineage)

    @functools.cached_property
    def image(self) -> Path | None:
        with reading(self.where):
            return _found(_image(self.raw, self.file.path.parent)) if self.raw.get("image") else None

    @functools.cached_property
    def objects(self) -> list[MapObject]:
        """In the order in which they are drawn."""
        with reading(self.where):
            found = [self.file.read_object(one, self.file.path.parent) for one in self.raw.get("objects", ())]
            self.file.check_tiles({one.bits & NUMBER for one in found})
            by_height = choice(self.raw, "draworder", "topdown", "index") == "topdown"
        return sorted(found, key=lambda one: one.position.y) if by_height else found

    @functools.cached_property
    def objects_by_id(self) -> dict[int, MapObject]:
        return {one.id: one for one in self.objects}

    @functools.cached_property
    def grid(self) -> tuple[NDArray[np.uint32], Cell]:
        """Tile numbers and flips, as (rows, columns) from the lower left, and the cell of the first."""
        with reading(self.where):
            parts = self.raw.get("chunks") or ([self.raw | {"x": 0, "y": 0}] if self.raw.get("data") else [])
            if not parts and not self.file.infinite:
                raise InvalidValueError("it has no tile data.")
            if not parts:
                return np.zeros((0, 0), np.uint32), (0, 0)
            boxes = [[whole(part, key) for key in ("x", "y", "width", "height")] for part in parts]
            left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
            right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
            check_size(right - left, bottom - top, "it")
            cells = np.zeros((bottom - top, right - left), np.uint32)
            for part, (x, y, width, height) in zip(parts, boxes, strict=True):
                check_size(width, height, "a chunk")
                if len(data := tile_numbers(part["data"], self.raw, count := width * height)) != count:
                    raise InvalidValueError(f"{width}x{height} cells need {count} tiles, not {len(data)}.")
                cells[y - top : y - top + height, x - left : x - left + width] = data.reshape(height, width)
            self.file.check_tiles(set(np.unique(cells & NUMBER).tolist()))
        return cells[::-1].copy(), (left, self.file.size[1] - bottom)


class MapFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.stamps: dict[Path, object] = {}
        """Of every file that it has read."""
        self.paths: Counter[str] = Counter()
        """Tiled lets layers share a name, so later ones are numbered."""
        self._templates: dict[Path, tuple[Raw, Properties]] = {}
        self._firsts: dict[Path, int] = {}
        self.tiles: dict[int, Tile] = {}
        raw = self._document(path, "map")
        with reading(f"{path} is not a Tiled map that can be read"):
            if "maps" in raw or "patterns" in raw:
                raise InvalidValueError("worlds are not supported; make a TiledMap for each of its maps.")
            tilesets = raw["tilesets"]
            choice({"orientation": raw["orientation"]}, "orientation", "orthogonal")
            self.size = whole(raw, "width"), whole(raw, "height")
            self.tile_pixels = Vector2(whole(raw, "tilewidth"), whole(raw, "tileheight"))
            if min(*self.size, *self.tile_pixels) <= 0:
                raise InvalidValueError(
                    "the sizes of the map and of its tiles must be whole numbers above 0."
                )
            self.infinite = flag(raw, "infinite")
            self.order = choice(raw, "renderorder", "right-down", "right-up", "left-down", "left-up")
            self.background = color(raw, "backgroundcolor")
            self.parallax_origin = Vector2(
                number(raw, "parallaxoriginx", 0), number(raw, "parallaxoriginy", 0)
            )
            project = project_of(path)
            types = self._document(project, "project") if project else {}
            self._classes = Classes(types, (project or path).parent)
            self.properties = self.properties_of(raw, raw.get("class", ""), path.parent)
            for tileset in sorted(tilesets, key=lambda one: whole(one, "firstgid")):
                self._add_tileset(tileset)
            if (
                unknown := {shown for one in self.tiles.values() for shown, _ in one.frames}
                - self.tiles.keys()
            ):
                raise InvalidValueError(f"an animation shows the tile {min(unknown)}, which no tileset has.")
            self.children = [Layer(self, one, None) for one in raw["layers"]]
        self.layers = list(_descend(self.children))

    def tile_layer(self, name: str) -> Layer:
        """By its name or its path through groups. With no name, the first."""
        layers, name = [one for one in self.layers if one.kind == "tilelayer"], composed(name)
        named = [one for one in layers if one.path == name] or [one for one in layers if one.name == name]
        if not (found := named if name else layers):
            which, paths = f" {name!r}" if name else "", [one.path for one in layers]
            hint = suggestion(name, paths if "/" in name else [one.name for one in layers])
            raise InvalidValueError(f"{self.path} has no tile layer{which}.{hint}")
        return found[0]

    def check_tiles(self, numbers: set[int]) -> None:
        if unknown := numbers - self.tiles.keys() - {0}:
            raise InvalidValueError(f"no tileset has the tile {min(unknown)}.")
        for image in {self.tiles[one].image for one in numbers if one}:
            _found(image)

    @functools.cached_property
    def reach(self) -> int:
        """How many cells beyond its own a tile may cover."""
        sides = (max(tile.rect[2:]) + max(map(abs, tile.offset)) for tile in self.tiles.values())
        return math.ceil(max(sides, default=0) / min(self.tile_pixels))

    def properties_of(self, raw: Raw, kind: str, folder: Path) -> Properties:
        return self._classes.defaults(kind) | self._classes.read(raw.get("properties", []), folder)

    def read_object(self, raw: Raw, folder: Path) -> MapObject:
        """Its own values come before its template's, its tile's and its class's, in that order."""
        with reading(f"object {raw.get('id', raw.get('name', ''))}"):
            properties = self._classes.read(raw.get("properties", []), folder)
            if "template" in raw:
                template, inherited = self._template(folder / raw["template"])
                raw, properties = template | raw, inherited | properties
            bits, kind = whole(raw, "gid", 0), raw.get("type") or raw.get("class", "")
            size = Vector2(number(raw, "width", 0), number(raw, "height", 0))
            if tile := self.tiles.get(bits & NUMBER):
                kind, properties = kind or tile.type, tile.properties | properties
                size = Vector2(size.x or tile.rect[2], size.y or tile.rect[3])
            shape = "gid" if bits else next((key for key in _SHAPES[1:] if raw.get(key)), "rectangle")
            corners = raw[shape] if shape in ("polygon", "polyline") else ()
            return MapObject(
                id=whole(raw, "id", 0),
                name=composed(raw.get("name")),
                type=composed(kind),
                shape=shape,
                position=Vector2(number(raw, "x", 0), number(raw, "y", 0)),
                size=size,
                rotation=number(raw, "rotation", 0),
                points=tuple(Vector2(number(one, "x"), number(one, "y")) for one in corners),
                bits=bits,
                text=raw.get("text", {}),
                visible=flag(raw, "visible", True),
                opacity=number(raw, "opacity", 1),
                properties=self._classes.defaults(kind) | properties,
            )

    def _document(self, path: Path, kind: str) -> Raw:
        self.stamps[path] = _stamp(path)
        files_read.add(path.resolve())
        return read_document(path, kind)

    def _template(self, path: Path) -> tuple[Raw, Properties]:
        if path not in self._templates:
            raw = self._document(path, "template")
            held = dict(raw["object"])
            if bits := whole(held, "gid", 0):  # it numbers its tileset for itself
                tileset = path.parent / raw["tileset"]["source"]
                if tileset.resolve() not in self._firsts:
                    self._add_tileset({"firstgid": max(self.tiles, default=0) + 1, "source": tileset}, Path())
                held["gid"] = bits - whole(raw["tileset"], "firstgid") + self._firsts[tileset.resolve()]
            self._templates[path] = held, self._classes.read(held.get("properties", []), path.parent)
        return self._templates[path]

    def _add_tileset(self, raw: Raw, folder: Path | None = None) -> None:
        first, folder = whole(raw, "firstgid"), folder or self.path.parent
        if "source" in raw:
            path = folder / raw["source"]
            raw, folder, self._firsts[path.resolve()] = self._document(path, "tileset"), path.parent, first
        with reading(f"tileset {raw.get('name', '')!r}"):
            self.tiles.update(self._tiles(raw, first, folder))

    def _tiles(self, raw: Raw, first: int, folder: Path) -> Iterator[tuple[int, Tile]]:
        listed = raw.get("tiles", {})
        if isinstance(listed, dict):  # JSON from before Tiled 1.2
            own_properties = raw.get("tileproperties", {})
            keys = listed | own_properties
            listed = [
                {"id": key, "properties": own_properties.get(key, {})} | listed.get(key, {}) for key in keys
            ]
        described = {whole(one, "id"): one for one in listed}
        offset = Vector2(*(number(raw.get("tileoffset", {}), axis, 0) for axis in "xy"))
        anchor = Vector2(*_ANCHORS[choice(raw, "objectalignment", *_ANCHORS)])
        fills = choice(raw, "tilerendersize", "tile", "grid") == "grid"
        keeps = choice(raw, "fillmode", "stretch", "preserve-aspect-fit") != "stretch"
        for index, image, rect in _sheet(raw, folder) if raw.get("image") else _collection(described, folder):
            own = described.get(index, {})
            with reading(f"tile {index}"):
                kind = own.get("type") or own.get("class", "")
                frames = (
                    (first + whole(f, "tileid"), whole(f, "duration")) for f in own.get("animation", ())
                )
                shapes = (
                    self.read_object(one, folder) for one in own.get("objectgroup", {}).get("objects", ())
                )
                extras = (
                    kind,
                    self.properties_of(own, kind, folder),
                    tuple(frames),
                    tuple(s for s in shapes if s.size or s.points),
                )
            yield first + index, Tile(image, rect, offset, anchor, fills, keeps, *extras)


Cuts = Iterator[tuple[int, Path, tuple[int, int, int, int]]]


def _sheet(raw: Raw, folder: Path) -> Cuts:
    image, width, height = _image(raw, folder), whole(raw, "tilewidth"), whole(raw, "tileheight")
    margin, spacing = whole(raw, "margin", 0), whole(raw, "spacing", 0)
    if min(width, height) <= 0 or min(margin, spacing) < 0:
        raise InvalidValueError(
            "the size of its tiles must be above 0, and its margin and spacing not below."
        )
    if "columns" in raw and "tilecount" in raw:
        columns, count = whole(raw, "columns"), whole(raw, "tilecount")
    else:  # as Tiled wrote them before 0.15
        across, down = (side - margin + spacing for side in size_of(_found(image)))
        columns = across // (width + spacing)
        count = columns * (down // (height + spacing))
    if columns < 1 or count > MAX_TILES:
        raise InvalidValueError(f"it needs columns, and at most {MAX_TILES} tiles.")
    for index in range(count):
        row, column = divmod(index, columns)
        x, y = margin + column * (width + spacing), margin + row * (height + spacing)
        yield index, image, (x, y, width, height)


def _collection(described: dict[int, Raw], folder: Path) -> Cuts:
    for index, own in described.items():
        if own.get("image"):
            image = _image(own, folder)
            across, down = whole(own, "imagewidth", 0), whole(own, "imageheight", 0)
            across, down = (across, down) if across and down else size_of(_found(image))
            size = whole(own, "width", across), whole(own, "height", down)
            if min(size) <= 0:
                raise InvalidValueError(f"the size of tile {index} must be above 0.")
            yield index, image, (whole(own, "x", 0), whole(own, "y", 0), *size)


def _image(raw: Raw, folder: Path) -> Path:
    """With its transparent colour, as `open_image` takes it."""
    key = color(raw, "transparentcolor")
    suffix = "#" + bytes(round(channel * 255) for channel in key[:3]).hex() if key else ""
    return folder / str(raw["image"].replace("\\", "/") + suffix)


def _found(image: Path) -> Path:
    if not Path(file := split_key(str(image))[0]).is_file():
        raise InvalidValueError(f"it needs the image {file}, which is missing.")
    return image


def project_of(path: Path) -> Path | None:
    """The nearest Tiled project to a map, within the game's folder."""
    path = path.absolute()
    folders = path.parents[: path.parents.index(home_of(path)) + 1]
    return next((file for folder in folders for file in sorted(folder.glob("*.tiled-project"))), None)


def _descend(layers: list[Layer]) -> Iterator[Layer]:
    for layer in layers:
        yield layer
        yield from _descend(layer.children)


def composed(name: str | None) -> str:
    """An accent may be written as part of its letter or after it."""
    return unicodedata.normalize("NFC", str(name or ""))


def check_size(columns: int, rows: int, where: object) -> None:
    if not 0 <= columns * rows <= MAX_CELLS or rows < 0:
        raise InvalidValueError(f"{where} would span {columns}x{rows} cells; the most is {MAX_CELLS:,}.")


def _stamp(path: Path) -> object:
    with suppress(OSError):
        stat = path.stat()
        return stat.st_mtime_ns, stat.st_size
    return None


_kept: dict[Path, MapFile] = {}


def read_map(path: Path) -> MapFile:
    """The same object, until it or any file that it has read changes."""
    found = _kept.pop(path, None)
    if found is None or any(_stamp(file) != stamp for file, stamp in found.stamps.items()):
        found = MapFile(path)
    _kept[path] = found
    if len(_kept) > MOST_KEPT:
        del _kept[next(iter(_kept))]
    return found
