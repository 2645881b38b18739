"""The editor's window and its frames."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from tidewright.ecs.files.atomic import write_whole
from tidewright.ecs.world.compiling import library
from tidewright.ecs.world.scalars import clamp
from tidewright.editor import saving
from tidewright.editor.docks import file_dock, inspector_dock, problem_dock, project_settings, scene_dock
from tidewright.editor.editor import Editor
from tidewright.editor.gui import style
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.events import GuiEvents
from tidewright.editor.gui.fonts import FallbackFonts
from tidewright.editor.layout import Layout
from tidewright.editor.running import controls
from tidewright.editor.viewport import selecting
from tidewright.editor.water import toolbox
from tidewright.editor.workbench import Workbench
from tidewright.shell.window.clock import Pacer
from tidewright.shell.window.event_loop import run_frames
from tidewright.shell.window.game_window import GameWindow
from tidewright.systems.gpu.context import gpu

PARTS = (scene_dock, file_dock, inspector_dock, problem_dock, project_settings, selecting, toolbox, controls)
"""Each has an `install`, which is given the workbench."""
POLL_SECONDS = 0.3
AWAKE_SECONDS, IDLE_FRAME_SECONDS = 1.5, 0.5
SCALES = (0.5, 3.0)


class Application:
    def __init__(self, scene: Path, backend: str = "auto") -> None:
        self.window: Any = gpu().window
        library.load()
        self.editor = Editor(scene, backend)
        self._context = imgui.create_context()
        io = imgui.get_io()
        io.set_ini_filename("")
        io.config_flags |= imgui.ConfigFlags_.docking_enable
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures | imgui.BackendFlags_.has_mouse_cursors
        io.config_windows_move_from_title_bar_only = io.config_drag_click_to_input_text = True
        io.config_error_recovery_enable_debug_log = io.config_error_recovery_enable_tooltip = False
        style.apply_style()
        self._fonts = FallbackFonts()
        self._covered: object = None
        self.events = GuiEvents(self.window)
        self.window.push_handlers(on_text=self._fonts.cover)
        self.bench = Workbench(self.editor, self.window)
        self._preferences = self.editor.workspace.recovery.folder / "preferences.json"
        with suppress(OSError, ValueError, TypeError):  # none of it is the author's work
            self.bench.preferences |= json.loads(self._preferences.read_bytes())
            imgui.load_ini_settings_from_memory(self.bench.preferences.get("docks", ""))
        self.layout = Layout(self.bench)
        self.saving = saving.Saving(self.bench)
        for part in PARTS:
            part.install(self.bench)
        self.bench.commands += [
            Command("View", "Larger interface", lambda: self._rescale(1), "Ctrl+=", starts_group=True),
            Command("View", "Smaller interface", lambda: self._rescale(-1), "Ctrl+-"),
            Command("View", "Reset the docks", lambda: setattr(self.layout, "wants_reset", True)),
            Command("Scene", "Quit", self.saving.ask_to_quit, "Ctrl+Q", starts_group=True),
        ]
        self._until_poll, self._closed = POLL_SECONDS, False

    def run(self) -> None:
        game_window, pacer = GameWindow(self.window), Pacer()
        game_window.reveal()
        self.window.maximize()
        awake_until = drawn = time.monotonic()

        def next_frame() -> bool:
            nonlocal awake_until, drawn
            pacer.wait(game_window.frame_rate)
            self.events.poll()
            now = time.monotonic()
            if self.events.stirred or self.bench.busy or imgui.is_any_item_active():
                self.events.stirred, awake_until = False, now + AWAKE_SECONDS
            if now < awake_until or now > drawn + IDLE_FRAME_SECONDS:
                self.frame(now - drawn)
                drawn = now
                self.present()
            return not self.saving.has_quit

        def terminate() -> None:
            self.saving.has_quit = True  # nobody is there to ask, and the drafts are kept

        try:
            run_frames(next_frame, terminate, self.close)
        finally:
            self.close()
            game_window.close()
            self.window.set_visible(False)

    def frame(self, seconds: float, pixels: tuple[int, int] | None = None) -> None:
        bench, io, pixels = self.bench, imgui.get_io(), pixels or self.window.get_framebuffer_size()
        pixels = max(pixels[0], 1), max(pixels[1], 1)
        scale = self.window.get_pixel_ratio() * bench.preferences.get("scale", 1.0)
        io.display_size = imgui.ImVec2(pixels[0] / scale, pixels[1] / scale)
        io.display_framebuffer_scale = imgui.ImVec2(scale, scale)
        io.delta_time, bench.busy = max(seconds, 1e-4), False
        self._cover_text()
        imgui.new_frame()
        bench.painter.begin_frame()
        self._until_poll -= seconds
        if self._until_poll <= 0 and self.editor.run_tree is None and not imgui.is_any_mouse_down():
            self._until_poll = POLL_SECONDS
            with bench.guarded():
                self.editor.poll()
        if self.events.close_requested:
            self.events.close_requested = False
            self.saving.ask_to_quit()
        for update in bench.each_frame:
            with bench.guarded():
                update(seconds)
        self.layout.draw()
        with bench.guarded():
            bench.dialogs.draw()
        imgui.render()
        bench.painter.update_textures()

    def paint(self) -> None:
        io = imgui.get_io()
        width, height = (round(side * io.display_framebuffer_scale.x) for side in io.display_size)
        self.bench.painter.paint((width, height), style.BACKGROUND)

    def present(self) -> None:
        self.paint()
        editor, surface = self.editor, self.bench.painter.surface
        caption = (
            f"{editor.scene.name}{'*' * bool(editor.workspace.unsaved)} - {editor.folder.name} - Tidewright"
        )
        if caption != self.window.caption:
            self.window.set_caption(caption)
        if not self.events.minimised:
            surface.show(surface.size, (0, 0, *surface.size))
            self.window.flip()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            for close in self.bench.on_close:
                close()
            self.bench.preferences["docks"] = imgui.save_ini_settings_to_memory()
            with suppress(OSError):
                write_whole(self._preferences, json.dumps(self.bench.preferences).encode())
        finally:
            self.window.remove_handlers(on_text=self._fonts.cover)
            self.events.close()
            self.editor.close()
            imgui.destroy_context(self._context)

    def _cover_text(self) -> None:
        """Whatever the scene and its files may show."""
        editor = self.editor
        if self._covered is not editor.stage:
            self._covered = stage = editor.stage
            names = (*map(str, editor.files()), *(path[-1] for path in stage.nodes if path))
            self._fonts.cover("".join([stage.text.data.decode(), *names]))

    def _rescale(self, steps: int) -> None:
        preferences = self.bench.preferences
        preferences["scale"] = clamp(preferences.get("scale", 1.0) + 0.25 * steps, *SCALES)
