"""A run that has stopped, shown at any of its ticks."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import style
from tidewright.editor.gui.painter import GuiPainter
from tidewright.editor.problems import problem_of
from tidewright.editor.running.picture import Picture
from tidewright.editor.running.run import Run
from tidewright.editor.running.subject import Subject
from tidewright.editor.viewport.view import View
from tidewright.editor.viewport.viewport import ZOOM_STEP
from tidewright.matches.replays import open_replay
from tidewright.shell.loop import LONGEST_FRAME
from tidewright.shell.viewer.transport import Transport
from tidewright.shell.window.clock import MAX_CATCH_UP
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.camera import SCREEN, current_camera
from tidewright.systems.render.plugin import Display

SETTLING_SECONDS = 1.0
"""For which frames go on after a seek, since what is only for show takes time to follow."""


class Scrubbing:
    def __init__(self, run: Run, backend: str, painter: GuiPainter) -> None:
        self.run = run
        self.playback = open_replay(run.replay, backend, lambda replay: run.game)[1]
        self.tree, self.transport = self.playback.display_tree, Transport(self.playback)
        self.overlays = self.tree.root.add_child(Overlays(step_key="F7"))
        self.picture = Picture(self.tree, painter)
        self.view: View | None = None
        """Once the author has left the game's camera."""
        self.undrawn = ""
        """Why this tick has no picture."""
        self.transport.paused = True
        self.transport.seek(self.playback.ticks if run.tick is None else run.tick)
        self._retreats = MAX_CATCH_UP + 1 if run.tick is None else 0
        self._drawn: object = None
        self._overlay: str | None = None
        self._tick, self._settling, self._dragged = -1, 0.0, False

    @property
    def busy(self) -> bool:
        return self.transport.playing or self.transport.target is not None or self._settling > 0

    def follow_camera(self) -> None:
        self.view = self.picture.region = None

    def lay_out(self, spare: float, subject: Subject) -> None:
        """The wheel zooms, any button drags the view, and a click picks."""
        picture, io, display = self.picture, imgui.get_io(), self.tree.world.resource(Display)
        picture.lay_out(spare)
        mouse, over = Vector2(*io.mouse_pos), imgui.is_item_hovered()
        display.pointer = picture.to_screen(mouse) if over else None  # for an overlay's read-out
        if over and io.mouse_wheel:
            self._free_view().zoom_by(ZOOM_STEP**io.mouse_wheel, mouse)
        if imgui.is_item_activated():
            self._dragged = False
        elif imgui.is_item_active() and any(imgui.is_mouse_dragging(button) for button in range(3)):
            view, self._dragged = self._free_view(), True
            view.pan(Vector2(*io.mouse_delta))
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_all)
        elif imgui.is_item_deactivated() and imgui.is_mouse_released(0) and not self._dragged:
            subject.pick(picture)
        if self.view is not None:
            self.view.area = picture.area = picture.room
            picture.region = self.view.region

    def advance(self, seconds: float, hold: bool) -> None:
        """Runs the game's code. It is drawn again only when something has changed."""
        transport, picture, seconds = self.transport, self.picture, min(seconds, LONGEST_FRAME)
        self.tree.world.activate()
        transport.update(seconds, hold)
        if transport.target is not None and picture.surface is None:  # the first seek passes unseen
            return
        running, tick = transport.playing and not hold, self.playback.tree.tick
        self.overlays.paused = not transport.playing  # for its legend
        if tick != self._tick and not running and (camera := current_camera(self.tree)):
            camera.reset_smoothing()
        if (tick, self.overlays.shown) != (self._tick, self._overlay) or running:
            self._tick, self._overlay, self._settling = tick, self.overlays.shown, SETTLING_SECONDS
        pointer = self.overlays.shown and self.tree.world.resource(Display).pointer
        wanted = picture.area, picture.region, pointer, imgui.get_io().display_framebuffer_scale.x
        if self._settling > 0 or wanted != self._drawn:
            self._render(seconds * transport.speed if running else seconds * (self._settling > 0))
        self._drawn, self._settling = wanted, self._settling - seconds

    def show(self, subject: Subject) -> None:
        picture = self.picture
        picture.show()
        if picture.surface is not None:
            subject.ring(picture)
        elif self.undrawn:
            corner, text = picture.room.position + (20, 16), f"This tick cannot be drawn.\n\n{self.undrawn}"
            color, width = style.packed(style.DIM), picture.room.size.x - 40
            imgui.get_window_draw_list().add_text(imgui.get_font(), 0, corner, color, text, wrap_width=width)

    def close(self) -> None:
        self.run.tick = self.transport.head
        try:
            self.playback.close()
        finally:
            self.playback.tree.close()

    def _render(self, seconds: float) -> None:
        """A run that failed in a frame opens a few ticks sooner, where there is still a picture."""
        try:
            self.picture.render(self.transport.blend, seconds)
        except (Exception, SystemExit) as error:
            self.undrawn = problem_of(error, self.run.version.folder).message
            if self._retreats:
                self._retreats -= 1
                self.transport.step(-1)
        else:
            self.undrawn, self._retreats = "", 0

    def _free_view(self) -> View:
        """It starts as the camera's, so that the picture does not jump."""
        if self.view is None:
            center = self.tree.world.resource(Display).view.to_outer(SCREEN / 2)
            self.view = View(center, self.picture.zoom, self.picture.room)
        return self.view
