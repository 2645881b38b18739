"""Reads any of Tiled's files into the shape of its JSON, so that one reader serves both formats.

Values from XML stay as text. `number`, `whole` and `flag` take either kind.
"""

from __future__ import annotations

import base64
import json
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError

MAX_BYTES = 32 << 20
Raw = dict[str, Any]
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}


@contextmanager
def reading(where: object) -> Iterator[None]:
    """Says where a fault is. A value of the wrong shape trips whatever first uses it."""
    try:
        yield
    except InvalidValueError as error:
        raise InvalidValueError(f"{where}: {error}") from None
    except KeyError as error:
        raise InvalidValueError(f"{where}: {error} is missing.") from None
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InvalidValueError(f"{where}: a value has the wrong form ({error}).") from None


def read_document(path: Path, kind: str) -> Raw:
    """`kind` is "map", "tileset", "template" or "project"."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InvalidValueError(f"{path} is larger than {MAX_BYTES >> 20} MB, the most for a {kind}.")
        data = path.read_bytes()
    except OSError:
        raise InvalidValueError(f"it needs the file {path}, which is missing.") from None
    if not data:
        raise InvalidValueError(f"{path} is empty.")
    try:
        if data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
            root = ElementTree.fromstring(data)
            raw = _from_xml(root) | {"type": root.tag}
        else:
            raw = json.loads(data, object_pairs_hook=_without_repeats)
        if not isinstance(raw, dict):
            raise ValueError(f"it holds a {type(raw).__name__}")
        if raw.get("type", kind) != kind:
            raise ValueError(f"it is a {raw['type']}")
    except (ValueError, SyntaxError, LookupError, RecursionError) as error:
        raise InvalidValueError(f"{path} is not a Tiled {kind} that can be read ({error}).") from None
    return raw


def _without_repeats(pairs: list[tuple[str, Any]]) -> Raw:
    if len(raw := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"{next(key for key in raw if keys.count(key) > 1)!r} is given twice")
    return raw


def _from_xml(element: ElementTree.Element) -> Raw:
    raw: Raw = dict(element.attrib)
    if element.tag == "map":
        raw |= {"tilesets": [], "layers": []}
    for child in element:
        tag = child.tag
        if tag in _LAYERS and element.tag != "tile":
            raw.setdefault("layers", []).append(_from_xml(child) | {"type": _LAYERS[tag]})
        elif tag in _LISTS and element.tag != "template":
            raw.setdefault(_LISTS[tag], []).append(_from_xml(child))
        elif tag == "properties":
            raw[tag] = [_property(one) for one in child]
        elif tag == "image":
            if child.find("data") is not None:
                raise ValueError("an image is embedded in it, which is not supported; use a file")
            names = {"source": "image", "trans": "transparentcolor"}
            raw |= {names.get(key, f"image{key}"): value for key, value in child.items()}
        elif tag == "data":
            chunks = [dict(one.attrib, data=_tile_data(one)) for one in child.findall("chunk")]
            raw |= dict(child.attrib, data=_tile_data(child), chunks=chunks)
        elif tag == "animation":
            raw[tag] = [one.attrib for one in child]
        elif tag in ("polygon", "polyline"):
            points = (point.split(",") for point in child.get("points", "").split())
            raw[tag] = [{"x": x, "y": y} for x, y in points]
        elif tag in ("point", "ellipse", "capsule"):
            raw[tag] = True
        elif tag == "text":
            raw[tag] = dict(child.attrib, text=child.text or "")
        else:
            raw[tag] = _from_xml(child)
    return raw


def _tile_data(element: ElementTree.Element) -> str | list[int]:
    return [int(tile.get("gid", 0)) for tile in element.findall("tile")] or (element.text or "").strip()


def _property(element: ElementTree.Element) -> Raw:
    raw: Raw = {"value": element.text or ""} | element.attrib
    if raw.get("type") == "class":
        raw["value"] = [_property(one) for one in element.findall("properties/property")]
    elif raw.get("type") == "list":
        raw["value"] = [_property(one) for one in element.findall("item")]
    return raw


def number(raw: Raw, key: str, default: float | None = None) -> float:
    value = raw[key] if default is None else raw.get(key, default)
    try:
        if not isinstance(value, bool) and math.isfinite(found := float(value)):
            return found
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidValueError(f"its {key} must be a number, not {value!r:.40}.")


def whole(raw: Raw, key: str, default: int | None = None) -> int:
    if not (value := number(raw, key, default)).is_integer():
        raise InvalidValueError(f"its {key} must be a whole number, not {value}.")
    return int(value)


def flag(raw: Raw, key: str, default: bool = False) -> bool:
    value = raw.get(key, default)
    if (word := str(value).strip().lower()) not in ("true", "false", "1", "0"):
        raise InvalidValueError(f"its {key} must be true or false, not {value!r:.40}.")
    return word in ("true", "1")


def choice(raw: Raw, key: str, *options: str) -> str:
    """The first is the default."""
    if (value := raw.get(key, options[0])) not in options:
        known = ", ".join(filter(None, options))
        raise InvalidValueError(f"the {key} {value!r:.40} is not supported, but only {known}.")
    return str(value)


def color(raw: Raw, key: str) -> Color | None:
    """Tiled puts alpha first, and leaves an unset colour empty."""
    if (value := raw.get(key, "")) == "":
        return None
    if not (found := re.fullmatch("#?([0-9a-f]{2})?([0-9a-f]{6})", str(value).strip().lower())):
        raise InvalidValueError(f"its {key} must be a colour such as #aarrggbb, not {value!r:.40}.")
    return Color.of(f"#{found[2]}{found[1] or ''}")


def tile_numbers(data: Any, layer: Raw, count: int) -> NDArray[np.uint32]:
    """From any encoding. It unpacks little more than `count` of them."""
    if choice(layer, "encoding", "csv", "base64") == "base64":
        compression = choice(layer, "compression", "", "zlib", "gzip", "zstd")
        packed = base64.b64decode("".join(data.split()), validate=True)
        return np.frombuffer(_unpacked(packed, compression, 4 * count + 4), "<u4")
    try:
        numbers = (
            np.array(data.split(","), np.int64) if data and isinstance(data, str) else np.array(data or [])
        )
        if numbers.dtype.kind not in "if" or numbers.ndim != 1:
            raise ValueError("it is not a list of numbers")
        if len(wrong := numbers[~((numbers >= 0) & (numbers < 1 << 32) & (numbers == np.floor(numbers)))]):
            raise ValueError(wrong[0])
    except (ValueError, OverflowError) as error:
        raise InvalidValueError(f"a cell does not hold a tile number ({error}).") from None
    return numbers.astype(np.uint32)


def _unpacked(data: bytes, compression: str, most: int) -> bytes:
    import zstandard

    try:
        if compression == "zstd":
            return zstandard.ZstdDecompressor().stream_reader(data).read(most)
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most) if compression else data
    except (zlib.error, zstandard.ZstdError) as error:
        raise InvalidValueError(f"its {compression} data is damaged ({error}).") from None
