"""One texture that holds every small image and glyph in use, so that sprites, shapes and text share a draw.

Each image is shrunk on the CPU to near its size on screen. That is sharper than mipmaps, and spares
software GL from trilinear filtering. An image that is large on screen becomes a `LargeImage` instead.
"""

from __future__ import annotations

import functools
import itertools
import math
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from arcade import ArcadeContext
from numpy.typing import NDArray
from PIL import Image
from pyglet.image.atlas import Allocator, AllocatorException

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.gpu.context import gpu
from tidewright.systems.render import glyphs
from tidewright.systems.render.gl.bitmaps import Size, bitmap, bottom_up, write
from tidewright.systems.render.gl.large_image import LargeImage
from tidewright.systems.render.item import GLYPH, ITEM_SIZE, Items
from tidewright.systems.render.kernels.sprites import FINEST
from tidewright.systems.storage.files import Files
from tidewright.systems.storage.images import open_image, size_of
from tidewright.systems.translation.server import shown_locale

if TYPE_CHECKING:
    from tidewright.systems.text.fonts import Font

Region = tuple[float, float, float, float]
PixelRect = tuple[int, int, int, int]
Source = tuple[float, float, float, float, float]
"""Twice a large image's number, or 0 for the atlas, and then a region of it."""
SIZE = 4096
LARGEST_IMAGE = SIZE - 2
MAX_REMEMBERED = 2048
LARGE_SIDE_IN_SOFTWARE, LARGE_SIDE = 160, 700
"""Pixels. Skipping clear parts soon repays a draw call on software GL. A GPU gains only room in the atlas."""
MOST_LARGE_TEXELS = 4 * SIZE * SIZE
LEAST_GLYPH_PIXELS = 8
WHOLE = (0.0, 0.0, 1.0, 1.0)


class AtlasFullError(Exception):
    """The renderer empties the atlas and draws the frame again."""


class Atlas:
    def __init__(self, context: ArcadeContext) -> None:
        self._context = context
        self.texture = bitmap(context, (SIZE, SIZE))
        self.files, self._locale = Files(), ""
        self.large_side = LARGE_SIDE_IN_SOFTWARE if gpu().software else LARGE_SIDE
        self._sizes: dict[Path, Size] = {}
        self.edition = 0
        """Changes whenever a name may have come to mean another place."""
        self.most_glyph_pixels = glyphs.MAX_PIXELS
        self._crowd = 0  # bytes of drawings, in the fullest frame since glyphs were shrunk
        self.clear()

    def clear(self) -> None:
        self._forget_places()
        self._allocator = Allocator(SIZE, SIZE)
        self._images: dict[tuple[Path, PixelRect | None, int], Region] = {}
        self._glyphs: dict[tuple[object, ...], bytes] = {}
        self._glyph_texels = self._largest_glyph = 0
        self.large_images: dict[int, LargeImage] = {}
        self._numbers: dict[tuple[Path, int], int] = {}
        self._arrays: dict[int, weakref.ref[NDArray[Any]]] = {}
        self._sheet = functools.lru_cache(maxsize=4)(_premultiplied)

    def shrink_glyphs(self) -> bool:
        """For a frame that an empty atlas could not hold. Says whether that may help."""
        if self._glyph_texels < SIZE * SIZE // 8 or self._largest_glyph <= LEAST_GLYPH_PIXELS:
            return False
        self.most_glyph_pixels = self._largest_glyph // 2
        return True

    def forget_files(self) -> None:
        """Read every image again, as some have changed."""
        self._sizes.clear()
        self.clear()

    def _forget_places(self) -> None:
        self.edition += 1
        self._layouts: dict[tuple[str, int, bool, str], Items] = {}
        self._sources: dict[tuple[str, int, PixelRect | None], Source] = {}
        self.drawings: dict[tuple[object, ...], bytes] = {}
        """The items of this frame's text and cached drawings, most of which the next will repeat."""
        self.earlier_drawings = self.drawings

    def begin_frame(self, files: Files) -> None:
        freed = [number for number, array in self._arrays.items() if array() is None]
        for number in freed:
            del self._arrays[number], self.large_images[number]
        if files is not self.files or shown_locale() != self._locale:
            self.files, self._locale = files, shown_locale()
            self._forget_places()
        if self.most_glyph_pixels < glyphs.MAX_PIXELS:
            drawn = sum(map(len, self.drawings.values()))
            self._crowd = max(self._crowd, drawn)
            if 2 * drawn <= self._crowd:  # much of the text has gone
                self.most_glyph_pixels, self._crowd = glyphs.MAX_PIXELS, 0
                self._forget_places()
        if len(self._sources) > MAX_REMEMBERED:
            self._sources = {}
        self.earlier_drawings, self.drawings = {} if freed else self.drawings, {}

    def size_of(self, name: str) -> Size:
        return self._size(self.files.find(name))

    def image(self, name: str, pixels_wide: float) -> Region:
        """Where in the atlas a copy of the image lies that suits being drawn `pixels_wide`."""
        return self.cell(self.files.find(name), None, pixels_wide)

    def cell(self, path: Path, rect: PixelRect | None, pixels_wide: float) -> Region:
        """The same for part of an image. It is copied by itself, so its neighbours never bleed into it."""
        size = rect[2:] if rect else self._size(path)
        key = path, rect, _level(size, pixels_wide)
        if key not in self._images:
            image = self._sheet(path).crop(self._box(path, rect)) if rect else _premultiplied(path)
            self._images[key] = self._place(_shrunk(image, key[2]), extend=True)
        return self._images[key]

    def source(self, name: str, pixels_wide: float, rect: PixelRect | None = None) -> Source:
        """Like `cell`, but an image that is large on screen is left whole, in a texture of its own."""
        key = name, math.ceil(pixels_wide) if pixels_wide < FINEST else FINEST, rect
        if (source := self._sources.get(key)) is None:
            source = self._sources[key] = self._find_source(*key)
        return source

    def _find_source(self, name: str, pixels_wide: int, rect: PixelRect | None) -> Source:
        path = self.files.find(name)
        width, height = size = self._size(path)
        across, down = rect[2:] if rect else size
        scale = pixels_wide / max(across, 1)
        kept = min(scale, 1.0)
        small = min(math.sqrt(width * height), max(across, down)) * kept < self.large_side
        if small or (rect and max(size) * kept > SIZE):  # the whole sheet would not fit at this sharpness
            return 0.0, *self.cell(path, rect, pixels_wide)
        key = path, _level(size, scale * width, SIZE)
        if key not in self._numbers:
            self._numbers[key] = self._add_large(_shrunk(_premultiplied(path), key[1]))
        if rect is None:
            return 2.0 * self._numbers[key], *WHOLE
        left, top, right, bottom = self._box(path, rect)
        return 2.0 * self._numbers[key], left / width, 1 - bottom / height, right / width, 1 - top / height

    def array_source(self, pixels: NDArray[Any]) -> Source:
        """An array is read once, and its texture lasts as long as it does."""
        number = next((number for number, array in self._arrays.items() if array() is pixels), 0)
        if not number:
            check_pixels(pixels, "draw_texture")
            number = self._add_large(Image.fromarray(pixels).convert("RGBa"))
            self._arrays[number] = weakref.ref(pixels)
        return 2.0 * number, *WHOLE

    def text(self, text: str, pixels: int, bold: bool, font: str) -> Items:
        """A line's glyphs as items, in pixels from the start of its baseline. Only emoji have a colour."""
        key = text, pixels, bold, font
        if key not in self._layouts:
            if len(self._layouts) > MAX_REMEMBERED:
                self._layouts.clear()
            shown = glyphs.inked(text, bold, font)
            packed = bytearray().join(
                [self._glyph(face, number, pixels, bold) for face, number, _, _ in shown]
            )
            items = self._layouts[key] = np.frombuffer(packed, np.float32).reshape(-1, ITEM_SIZE)
            items[:, 0] += np.array([one[2] * pixels for one in shown], np.float32)
            if font or not text.isascii():
                items[:, 1] += np.array([one[3] * pixels for one in shown], np.float32)
        return self._layouts[key]

    def _size(self, path: Path) -> Size:
        if path not in self._sizes:
            self._sizes[path] = size_of(path)
        return self._sizes[path]

    def _box(self, path: Path, rect: PixelRect) -> PixelRect:
        (x, y, width, height), whole = rect, self._size(path)
        if not (0 <= x < x + width <= whole[0] and 0 <= y < y + height <= whole[1]):
            sheet = f"{path} is {whole[0]}x{whole[1]} pixels"
            raise InvalidValueError(f"{sheet}, so it has no {width}x{height} at ({x}, {y}).")
        return x, y, x + width, y + height

    def _add_large(self, image: Image.Image) -> int:
        if sum(one.texels for one in self.large_images.values()) > MOST_LARGE_TEXELS:
            raise AtlasFullError
        number = next(free for free in itertools.count(1) if free not in self.large_images)
        self.large_images[number] = LargeImage(self._context, image)
        return number

    def _glyph(self, font: Font | None, number: int, pixels: int, bold: bool) -> bytes:
        key = font, number, pixels, bold
        if key not in self._glyphs:
            image, left, bottom, colored = glyphs.render_glyph(font, number, pixels, bold)
            half_x, half_y = image.width / 2, image.height / 2
            self._glyph_texels += image.width * image.height
            self._largest_glyph = max(self._largest_glyph, pixels)
            region = self._place(image, extend=False)
            item = left + half_x, bottom + half_y, half_x, half_y, 0, GLYPH, 0, 0, *region, *[colored] * 8
            self._glyphs[key] = np.array(item, np.float32).tobytes()
        return self._glyphs[key]

    def _place(self, image: Image.Image, extend: bool) -> Region:
        width, height = image.size
        pixels = np.frombuffer(bottom_up(image), np.uint32).reshape(height, width)
        pixels = np.pad(pixels, 1, mode="edge") if extend else np.pad(pixels, 1)
        try:
            x, y = self._allocator.alloc(width + 2, height + 2)
        except AllocatorException:
            raise AtlasFullError from None
        write(self.texture, (x, y), (width + 2, height + 2), pixels.tobytes())
        return (x + 1) / SIZE, (y + 1) / SIZE, (x + 1 + width) / SIZE, (y + 1 + height) / SIZE


def check_pixels(array: NDArray[Any], taker: str) -> None:
    is_rgba = array.dtype == np.uint8 and array.shape[2:] == (4,)
    if not (is_rgba and 0 < min(array.shape) <= max(array.shape) <= SIZE):
        raise InvalidValueError(
            f"{taker} takes uint8 of shape (rows, columns, 4), at most {SIZE} a side, "
            f"not {array.dtype} of shape {array.shape}."
        )


def _level(size: Size, pixels_wide: float, largest: int = LARGEST_IMAGE) -> int:
    """How many times an image's area is halved."""
    shrink, longest = size[0] / max(pixels_wide, 4.0), max(size)
    level = math.floor(2 * math.log2(shrink)) if shrink > 1 else 0
    return max(level, math.ceil(2 * math.log2(longest / largest))) if longest > largest else level


def _shrunk(image: Image.Image, level: int) -> Image.Image:
    width, height = (max(1, round(side / 2 ** (level / 2))) for side in image.size)
    return image.resize((width, height), Image.Resampling.HAMMING) if level else image


def _premultiplied(path: Path) -> Image.Image:
    return open_image(path).convert("RGBa")
