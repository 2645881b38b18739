"""A font file, as HarfBuzz shapes and draws it."""

from __future__ import annotations

import functools
import io
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import uharfbuzz as hb
from PIL import Image

from tidewright.ecs.files.text import shown
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.text.line import Bitmap

EM = 2**14
"""HarfBuzz's units in an em."""
BOLD, REGULAR = 700, 400
THICKENING = 0.025
"""In ems, for a font with no bold of its own."""
_LARGEST_GLYPH = 8
"""Ems. A damaged font may claim any size."""
_BLANK = Bitmap(Image.new("RGBa", (1, 1)), 0, 0)


class Font:
    def __init__(self, face: Any, weight: int | None = None) -> None:
        """A variable font is set to `weight`. Any other is thickened, if it is too light."""
        self.shaper = hb.Font(face)
        self.shaper.scale = EM, EM
        self.colored = bool(face.has_color_png or face.has_color_layers or face.has_color_paint)
        if weight and any(axis.tag == "wght" for axis in face.axis_infos):
            self.shaper.set_variation("wght", weight)
        elif weight == BOLD and self.weight < 600 and not self.colored:
            self.shaper.synthetic_bold = THICKENING, THICKENING / 2, False

    @property
    def weight(self) -> float:
        return float(self.shaper.get_style_value(hb.StyleTag.WEIGHT))

    def has(self, text: str) -> bool:
        return all(self.shaper.get_nominal_glyph(ord(one)) for one in text)

    def draw(self, glyph: int, pixels: int) -> Bitmap:
        box, scale = self.shaper.get_glyph_extents(glyph), pixels / EM
        if (
            not box
            or not 0 < min(abs(box.width), abs(box.height)) <= max(map(abs, box)) < _LARGEST_GLYPH * EM
        ):
            return _BLANK
        left, right = math.floor(box.x_bearing * scale), math.ceil((box.x_bearing + box.width) * scale)
        bottom, top = math.floor((box.y_bearing + box.height) * scale), math.ceil(box.y_bearing * scale)
        size, face = (max(right - left, 1), max(top - bottom, 1)), self.shaper.face
        if face.has_color_png and (png := self.shaper.get_glyph_color_png(glyph)):
            size = max(round(box.width * scale), 1), max(round(-box.height * scale), 1)
            try:
                image = Image.open(io.BytesIO(png.data)).convert("RGBA").convert("RGBa")
            except (OSError, SyntaxError, ValueError):  # the font may be the system's, so play goes on
                return _BLANK
            return Bitmap(image.resize(size, Image.Resampling.HAMMING), left, bottom, True)
        painted = self.colored and bool(
            face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph)
        )
        raster = hb.RasterPaint() if painted else hb.RasterDraw()
        raster.transform = scale, 0, 0, scale, 0, 0
        raster.extents = hb.RasterExtents(left, bottom, *size, 0)
        (raster.paint_glyph if painted else raster.draw_glyph)(self.shaper, glyph)
        drawn = raster.render()
        rows = bytes(drawn.buffer), "raw", "BGRa" if painted else "L", drawn.extents.stride, -1
        image = Image.frombytes("RGBa" if painted else "L", size, *rows)
        return Bitmap(image if painted else Image.merge("RGBa", [image] * 4), left, bottom, painted)


@functools.lru_cache(maxsize=64)
def load(path: Path, bold: bool) -> Font:
    """The bold of Name-Regular.ttf or Name.ttf is Name-Bold.ttf, if that is beside it."""
    partner = path.with_stem(f"{path.stem.removesuffix('-Regular')}-Bold")
    if bold and partner.is_file():
        return Font(_face(partner))
    return Font(_face(path), BOLD if bold else REGULAR)


@functools.lru_cache(maxsize=32)
def _face(path: Path) -> Any:
    try:
        data = path.read_bytes()
        if data.startswith(b"wOF2"):
            raise InvalidValueError(f"{shown(path)} is a WOFF2 font. Use its TTF or OTF file instead.")
        data = _unpacked(data) if data.startswith(b"wOFF") else data
        face = hb.Face(data) if _is_whole(data) else None
    except OSError as error:
        raise InvalidValueError(f"{shown(path)} cannot be read ({error.strerror}).") from None
    except (struct.error, zlib.error):
        face = None
    if face is None or not face.glyph_count or not len(face.unicodes) or not can_be_drawn(face):
        raise InvalidValueError(f"{shown(path)} is damaged, or is not a TTF, OTF, TTC or WOFF font.")
    return face


def can_be_drawn(face: Any) -> bool:
    return any(len(face.reference_table(tag)) for tag in ("glyf", "CFF ", "CFF2", "CBDT", "sbix"))


def _is_whole(data: bytes) -> bool:
    """HarfBuzz takes a file that is cut short, and draws nothing for the glyphs that are lost."""
    start = struct.unpack_from(">I", data, 12)[0] if data.startswith(b"ttcf") else 0
    (count,) = struct.unpack_from(">H", data, start + 4)
    tables = struct.iter_unpack(">8x2I", data[start + 12 : start + 12 + 16 * count])
    return all(offset + size <= len(data) for offset, size in tables)


def _unpacked(woff: bytes) -> bytes:
    """HarfBuzz does not read WOFF, which is an OpenType font with each table compressed."""
    (count,) = struct.unpack_from(">H", woff, 12)
    directory, tables = woff[4:8] + struct.pack(">H6x", count), b""
    for tag, start, packed, size, checksum in struct.iter_unpack(">4s4I", woff[44 : 44 + 20 * count]):
        table = woff[start : start + packed]
        directory += struct.pack(">4s3I", tag, checksum, 12 + 16 * count + len(tables), size)
        tables += (zlib.decompress(table) if packed < size else table) + bytes(-size % 4)
    return directory + tables
