"""The nodes that draw what only a Tiled map has."""

from __future__ import annotations

import math

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render import glyphs
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Align, Canvas
from tidewright.systems.render.parallax import Parallax2D
from tidewright.systems.render.sprites import Rect, Sprite2D
from tidewright.systems.translation.server import translated

LINE_HEIGHT = 1.2


class TiledParallax(Parallax2D):
    """As in Tiled, its children are drawn where they were put when the view's middle is at `origin`."""

    cosmetic = False
    origin: Point = Vector2()
    """In its own axes."""

    def _shift(self, view: Pose, time: float) -> Vector2:
        away = view.to_outer(SCREEN / 2) - self.to_global(self.origin)
        return (
            away - away * Vector2(*self.scroll_scale) + Vector2(*self.autoscroll) * time + self.scroll_offset
        )


class TiledAnimation(Sprite2D):
    """An animated tile that is an object."""

    _frames: tuple[tuple[str, Rect, int], ...] = ()
    """Each one's texture, region and milliseconds."""

    def _physics_process(self, delta: float) -> None:
        left = self.get_tree().tick * 1000 / TICK_RATE % (sum(frame[2] for frame in self._frames) or 1)
        for texture, region, duration in self._frames:
            if (left := left - duration) < 0:
                self.texture, self.region_rect = texture, region
                return


class TiledText(Node2D):
    """A text object, in a box round the node."""

    text: str = ""
    size: Point = Vector2()
    font_size: float = 1.0
    color: Color = Color(0.0, 0.0, 0.0)
    bold: bool = False
    wrap: bool = False
    align: Align = "left"
    drop: float = 0.0
    """0 puts the lines at the top of the box, and 1 at its bottom."""

    def _draw(self, canvas: Canvas) -> None:
        (width, height), em = self.size, self.font_size
        text = translated(self.get_tree(), self.text)
        lines = glyphs.wrap(text, em, width if self.wrap else math.inf, self.bold)
        x = {"left": -0.5, "center": 0.0, "right": 0.5}[self.align] * width
        top = height / 2 - self.drop * (height - len(lines) * em * LINE_HEIGHT)
        for index, line in enumerate(lines):
            y = top - (index + 0.5) * em * LINE_HEIGHT
            canvas.draw_string(line, (x, y), em, self.color, align=self.align, bold=self.bold)
