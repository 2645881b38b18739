"""Draws a tree with Arcade."""

from __future__ import annotations

import functools
import itertools
import math
import sys
from pathlib import Path

from PIL import Image

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node import is_instance_valid
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.rect import Rect2
from tidewright.systems.gpu.context import WINDOW_SIZE, gpu
from tidewright.systems.render.camera import DEFAULT_VIEW, SCREEN, current_camera
from tidewright.systems.render.gl import coarse
from tidewright.systems.render.gl.atlas import AtlasFullError
from tidewright.systems.render.gl.batch import Batch
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.gl.draw_pass import DrawPass
from tidewright.systems.render.gl.frame import Toolkit
from tidewright.systems.render.gl.lighting import Lighting, modulate_canvases
from tidewright.systems.render.gl.sprite_items import SpriteItems
from tidewright.systems.render.gl.surface import Surface, Viewport, clear
from tidewright.systems.render.lights import LIGHTS
from tidewright.systems.render.placement import Layout, Placement
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.protocols import RenderRegistry
from tidewright.systems.storage.files import Files

MOST_EXPANDED = 4
"""A window that is more than so many times too wide or too tall has bars after all."""


@functools.cache
def renderer() -> Renderer:
    """The process's one renderer, which owns the atlas and the compiled shaders."""
    return Renderer()


def letterbox(width: int, height: int) -> Viewport:
    """The largest 16:9 rectangle in the middle of a window."""
    scale = min(width / SCREEN.x, height / SCREEN.y)
    inner_width, inner_height = max(1, round(SCREEN.x * scale)), max(1, round(SCREEN.y * scale))
    return (width - inner_width) // 2, (height - inner_height) // 2, inner_width, inner_height


def drawn_area(tree: Tree, width: int, height: int) -> Viewport:
    """The part of a window that a tree is drawn in."""
    area = letterbox(width, height)
    if not tree.world.resource(Display).expands:
        return area
    wide, tall = (
        max(min(side, MOST_EXPANDED * inner), 1)
        for side, inner in zip((width, height), area[2:], strict=True)
    )
    return (width - wide) // 2, (height - tall) // 2, wide, tall


class Renderer:
    def __init__(self) -> None:
        self.context = gpu().window.ctx
        self.kit = Toolkit(self.context)
        self._batch, self._sprites = Batch(self.kit), SpriteItems(self.kit.atlas)
        self._surfaces: dict[str, Surface] = {}

    def draw_to_window(self, tree: Tree, blend: float, delta: float, most_rows: int = sys.maxsize) -> None:
        """If 720 screen units would be more than `most_rows` pixels, it is drawn smaller, and stretched."""
        pixels = gpu().window.get_framebuffer_size()
        area, rows = drawn_area(tree, *pixels), letterbox(*pixels)[3]
        size = area[2:]
        if rows > most_rows:
            size = round(size[0] * most_rows / rows), round(size[1] * most_rows / rows)
        surface = self.draw(tree, size, blend, delta)
        if size != area[2:] and gpu().software:  # there, a copy that stretches is several times slower
            small, surface = surface, self._surface("stretched", area[2:])
            with surface.framebuffer.activate():
                coarse.stretch(self.kit, small)
        surface.show(pixels, area)

    def capture(self, tree: Tree, size: Size = (1280, 720), delta: float = 0.0) -> Image.Image:
        """The latest tick as a picture. It needs no display."""
        left, bottom, width, height = drawn_area(tree, *size)
        picture = self.draw(tree, (width, height), 1.0, delta).image()
        self.context.gc()
        top = size[1] - bottom - height
        return picture if picture.size == size else picture.crop((-left, -top, size[0] - left, size[1] - top))

    def draw(
        self,
        tree: Tree,
        size: Size,
        blend: float,
        delta: float,
        region: Rect2 | None = None,
        lowest_layer: float = -math.inf,
    ) -> Surface:
        """One frame, `blend` of the way from the tick before to the latest. Runs `_process` first.

        With a `region` of the world, it shows that, and the screen's layers lie where the camera looks.
        Those beneath `lowest_layer` are left out.
        """
        display = tree.world.resource(Display)
        display.fit(*(size if region is None else WINDOW_SIZE))
        tree.process_frame(delta)
        if display.layout is None or not display.layout.fits(tree):
            display.layout, made = Layout(tree), tree.world.resource(RenderRegistry).made
            for gone in [node for node in made if not is_instance_valid(node)]:
                del made[gone]
        placement = Placement(tree, display.layout, blend, lowest_layer)
        display.view = DEFAULT_VIEW
        if camera := current_camera(tree):
            if region is not None:
                camera.reset_smoothing()
            display.view = camera._follow(placement.pose(entity_of(camera)), delta, display.screen.size)
        if region is not None:
            display.view = view = display.view._replace(rotation=0.0)
            display.drawn = Rect2(view.to_inner(region.position), region.size / view.scale.x)
        self.kit.atlas.begin_frame(tree.world.resource(Files))
        self.kit.images.begin_frame()
        surface, layer = self._surface("frame", size), None
        if (resolution := coarse.resolution(tree.quality)) < 1:
            width, height = (math.ceil(side * resolution) for side in size)
            layer = self._surface("coarse", (width, height))
        ambient = modulate_canvases(tree, placement)
        lighting = self._lighting if ambient != Color() or tree.index.callbacks[LIGHTS] else None
        with surface.framebuffer.activate(), guard.read_only(guard.FRAME):
            for emptied in itertools.count():
                try:
                    attempt = DrawPass(self.kit, self._batch, self._sprites, tree, placement, size, blend)
                    if lighting:
                        attempt.light(lighting, ambient)
                    if display.wants_warm_up:
                        display.wants_warm_up = False
                        self._begin(surface, display.background)
                        attempt.warm_up()
                    self._begin(surface, display.background)
                    attempt.run(layer)
                    return surface
                except AtlasFullError:
                    may_fit = not emptied or self.kit.atlas.shrink_glyphs()
                    self.kit.atlas.clear()
                    if not may_fit:
                        break
                finally:  # as Arcade's own drawing expects to find it
                    self.context.blend_func = self.context.BLEND_DEFAULT
                    self.context.enable_only()
        raise InvalidValueError(
            "One frame's small images need more than a 4096x4096 texture, or its large ones more than four; "
            "shrink some."
        )

    def forget_authors_files(self, pictures: bool = True) -> None:
        """Their shaders and pictures are read again when next drawn."""
        for key in [key for key in self.kit.programs if isinstance(key[0], Path)]:
            del self.kit.programs[key]
        if pictures:
            self.kit.atlas.forget_files()

    @functools.cached_property
    def _lighting(self) -> Lighting:
        return Lighting(self.kit)

    def _surface(self, use: str, size: Size) -> Surface:
        if use not in self._surfaces or self._surfaces[use].size != size:
            self._surfaces[use] = Surface(self.context, size)
        return self._surfaces[use]

    def _begin(self, surface: Surface, background: Color) -> None:
        context = self.context
        context.active_program = None  # a solver's passes may have changed it
        surface.framebuffer.use(force=True)
        self.kit.queued, self.kit.see_through = None, False
        clear(background)
        context.enable(context.BLEND)
        context.blend_func = context.ONE, context.ONE_MINUS_SRC_ALPHA
