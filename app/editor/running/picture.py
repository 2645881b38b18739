"""A run's picture in the viewport."""

from __future__ import annotations

import sys

from imgui_bundle import imgui

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.editor.gui import gestures, style
from tidewright.editor.gui.painter import GuiPainter
from tidewright.systems.render.gl.renderer import drawn_area, letterbox, renderer
from tidewright.systems.render.gl.surface import Surface
from tidewright.systems.render.plugin import Display


class Picture:
    """It shows what the game's camera sees, letterboxed, or else a `region` of the world."""

    def __init__(self, tree: Tree, painter: GuiPainter) -> None:
        self.tree, self._painter, self._display = tree, painter, tree.world.resource(Display)
        self.region: Rect2 | None = None
        self.room = self.area = Rect2(Vector2(), Vector2(1.0, 1.0))
        """In the window: all that it is given, and the part that it fills."""
        self.surface: Surface | None = None

    @property
    def zoom(self) -> float:
        """Points to a metre."""
        return self.area.size.y / (self._display.drawn.size.y * self._display.view.scale.y)

    def lay_out(self, spare: float = 0.0) -> None:
        """Take the rest of the window but for `spare` points beneath, as ImGui's last item."""
        corner, room = Vector2(*imgui.get_cursor_screen_pos()), imgui.get_content_region_avail()
        width, height = max(int(room.x), 1), max(int(room.y - spare), 1)
        self.room = self.area = Rect2(corner, Vector2(width, height))
        if self.region is None:
            left, top, *size = drawn_area(self.tree, width, height)
            self.area = Rect2(corner + (left, top), Vector2(*size))
        imgui.invisible_button("Game", self.room.size, gestures.ANY_BUTTON)

    def render(self, blend: float, seconds: float, most_rows: int = sys.maxsize) -> None:
        width, height = (round(side * imgui.get_io().display_framebuffer_scale.x) for side in self.area.size)
        shrunk = min(most_rows / letterbox(width, height)[3], 1.0)
        size = max(round(width * shrunk), 1), max(round(height * shrunk), 1)
        self.surface = None  # if this raises, it is half drawn
        self.surface = renderer().draw(self.tree, size, blend, seconds, self.region)

    def show(self) -> None:
        canvas = imgui.get_window_draw_list()
        canvas.add_rect_filled(self.room.position, self.room.end, style.packed(style.BACKGROUND))
        if self.surface is not None:
            canvas.add_image(self._painter.frame(self.surface), self.area.position, self.area.end)

    def to_screen(self, point: Point) -> Vector2:
        """From the window's points to the game's screen units."""
        drawn, (x, y) = self._display.drawn, (point - self.area.position) / self.area.size
        return drawn.position + drawn.size * (x, 1 - y)

    def to_window(self, point: Vector2) -> Vector2:
        x, y = (point - self._display.drawn.position) / self._display.drawn.size
        return self.area.position + self.area.size * (x, 1 - y)
