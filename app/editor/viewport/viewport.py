"""The middle of the window: the stage, the bar of tools, and the tool in hand."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from imgui_bundle import imgui

from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.gui import gestures, style
from tidewright.editor.gui.painter import GuiPainter
from tidewright.editor.gui.widgets import divider, icon_button
from tidewright.editor.viewport.view import View
from tidewright.systems.overlays.overlays import LEGEND_LAYER
from tidewright.systems.render.camera import SCREEN, opening_view
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.gl.surface import Surface

ZOOM_STEP = 1.15


class Pointer(NamedTuple):
    """The mouse and its left button. While it pans, it is neither `over` nor `down`."""

    world: Vector2
    window: Vector2
    over: bool
    pressed: bool
    down: bool
    released: bool


class Tool:
    name, icon, keys, help = "", "", "", ""
    group = 0
    """Tools of one group stand together in the bar."""

    def draw_options(self) -> None:
        """In the row beneath the bar."""

    def update(self, pointer: Pointer) -> None:
        """Each frame. It draws on the window's draw list."""

    def finish(self) -> None:
        """A command is about to run, so what is shown but not yet written is written now."""

    def put_down(self) -> None:
        """Another tool was taken, perhaps in the middle of a drag."""


class Viewport:
    def __init__(self, editor: Editor, painter: GuiPainter) -> None:
        self.editor, self._painter = editor, painter
        self.tools: list[Tool] = []
        self.tool = Tool()
        self.bar: list[Callable[[], None]] = []
        """Each adds a group to the bar, after the tools."""
        self.markings: list[Callable[[], None]] = []
        """Each draws over the stage, whatever the tool. The stage is then ImGui's last item."""
        self.takeover: Callable[[], None] | None = None
        """Draws in place of all this, as a run does."""
        self.views: dict[Path, View] = {}
        self.shows_layers = True
        """Whether the screen's layers are drawn."""
        self.pictures = 0
        """How often the stage has been drawn."""
        self._drawn: object = None
        self._surface: Surface | None = None
        self._held = False
        self._widths: dict[Callable[[], None], float] = {}

    @property
    def view(self) -> View:
        return self.views.get(self.editor.scene) or View()

    @property
    def lowest_layer(self) -> float:
        """An overlay's legend is never hidden."""
        return -math.inf if self.shows_layers else LEGEND_LAYER

    def take(self, tool: Tool) -> None:
        self.tool.put_down()
        self.tool = tool

    def uncover(self, part: Rect2) -> None:
        """Draw a part of the stage again, over the markings so far. It is in the window's points."""
        if self._surface is not None:
            area, canvas = self.view.area, imgui.get_window_draw_list()
            low, high = ((corner - area.position) / area.size for corner in (part.position, part.end))
            canvas.add_image(self._painter.frame(self._surface), part.position, part.end, low, high)

    def camera_region(self) -> Rect2:
        """What the game would show first."""
        pose = opening_view(self.editor.stage.tree)
        size = SCREEN * pose.scale.x
        return Rect2(pose.to_outer(SCREEN / 2) - size / 2, size)

    def draw(self) -> None:
        if self.takeover is not None:
            self._drawn = None
            self.takeover()
            return
        self._draw_bar()
        corner, room = Vector2(*imgui.get_cursor_screen_pos()), imgui.get_content_region_avail()
        area = Rect2(corner, Vector2(max(room.x, 1.0), max(room.y, 1.0)))
        view = self.view
        view.area = area
        if self.editor.scene not in self.views:
            view.fit(self.camera_region())
            if imgui.get_frame_count() > 2:  # by when the docks have their sizes
                self.views[self.editor.scene] = view
        imgui.invisible_button("Stage", area.size, gestures.ANY_BUTTON)
        pointer = self._navigate(view)
        canvas = imgui.get_window_draw_list()
        canvas.push_clip_rect(area.position, area.end, True)
        if surface := self._picture(view):
            canvas.add_image(self._painter.frame(surface), area.position, area.end)
        for marking in self.markings:
            marking()
        self.tool.update(pointer)
        canvas.pop_clip_rect()

    def _draw_bar(self) -> None:
        imgui.indent(4)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 2)
        for before, tool in zip([None, *self.tools], self.tools, strict=False):
            if before is not None and _has_room(imgui.get_item_rect_size().x):
                divider() if before.group != tool.group else imgui.same_line(0, 2)
            if icon_button(tool.icon, tool.name, f"{tool.help} ({tool.keys})", on=tool is self.tool):
                self.take(tool)
        for group in self.bar:
            if _has_room(self._widths.get(group, 0.0)):
                divider()
            imgui.begin_group()
            group()
            imgui.end_group()
            self._widths[group] = imgui.get_item_rect_size().x
        imgui.align_text_to_frame_padding()
        imgui.text_colored(style.rgba(style.DIM), self.tool.name)
        imgui.same_line(0, 12)
        self.tool.draw_options()
        imgui.same_line()
        imgui.dummy((0, imgui.get_frame_height()))
        imgui.unindent(4)

    def _navigate(self, view: View) -> Pointer:
        """The wheel zooms. The middle or the right button pans, and so does the left with Space."""
        io, over, active = imgui.get_io(), imgui.is_item_hovered(), imgui.is_item_active()
        mouse, spaced = Vector2(*io.mouse_pos), imgui.is_key_down(imgui.Key.space)
        if over and io.mouse_wheel:
            view.zoom_by(ZOOM_STEP**io.mouse_wheel, mouse)
        pressed = over and imgui.is_mouse_clicked(0) and not spaced
        was_held, self._held = self._held, pressed or (self._held and imgui.is_mouse_down(0))
        if panning := active and not (self._held or was_held):
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_all)
            if not imgui.is_item_activated():
                view.pan(Vector2(*io.mouse_delta))
        return Pointer(
            view.to_world(mouse),
            mouse,
            over and not panning,
            pressed,
            self._held,
            was_held and not self._held,
        )

    def _picture(self, view: View) -> Surface | None:
        """The stage is drawn again only when it or the view has changed."""
        stage, scale = self.editor.stage, imgui.get_io().display_framebuffer_scale.x
        size = max(round(view.area.size.x * scale), 1), max(round(view.area.size.y * scale), 1)
        if (wanted := (stage, stage.revision, view.region, size, self.shows_layers)) != self._drawn:
            self._drawn, self._surface = wanted, None
            self.pictures += 1
            try:
                self._surface = renderer().draw(stage.tree, size, 1.0, 0.0, view.region, self.lowest_layer)
            except Exception as error:
                self.editor.stage_failed(error)
        return self._surface


def _has_room(width: float) -> bool:
    """After the last item and a divider. What has none begins another row."""
    return imgui.get_item_rect_max().x + 14 + width < imgui.get_window_pos().x + imgui.get_window_width()
