"""The window's frame: the menus, the docks, the scenes' tabs and the status bar."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.editor.gui import style
from tidewright.editor.gui.commands import MENUS
from tidewright.editor.gui.widgets import colored, tip
from tidewright.editor.problems import Problem
from tidewright.editor.workbench import Workbench

VIEWPORT = "Viewport"
MESSAGE_SECONDS = 10.0
LEFT, RIGHT, BOTTOM = 250.0, 330.0, 130.0


class Layout:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.wants_reset = False
        self.message: Problem | None = None
        self._message_until = self._corner_width = 0.0
        self._tab = self.editor.scene

    def draw(self) -> None:
        self._menus()
        self._status_bar()
        space = imgui.get_id("Docks")
        if self.wants_reset or imgui.internal.dock_builder_get_node(space) is None:
            self._arrange(space)
        imgui.dock_space_over_viewport(space)
        for dock in self.bench.docks:
            if dock.wants_front:
                dock.wants_front = False
                imgui.set_next_window_focus()
            title = f"{style.icon(dock.icon)} {dock.name} {dock.badge()}".strip()
            if imgui.begin(f"{title}###{dock.name}", None, imgui.WindowFlags_.no_focus_on_appearing)[0]:
                with self.bench.guarded():
                    dock.draw()
            imgui.end()
        self._viewport()

    def _arrange(self, space: int) -> None:
        self.wants_reset, size, docks = False, imgui.get_main_viewport().work_size, imgui.internal
        docks.dock_builder_remove_node(space)
        docks.dock_builder_add_node(space, docks.DockNodeFlagsPrivate_.dock_space)
        docks.dock_builder_set_node_size(space, size)
        _, left, middle = docks.dock_builder_split_node_py(space, imgui.Dir.left, min(LEFT / size.x, 0.22))
        _, right, middle = docks.dock_builder_split_node_py(
            middle, imgui.Dir.right, min(RIGHT / max(size.x - LEFT, 1), 0.35)
        )
        _, bottom, middle = docks.dock_builder_split_node_py(
            middle, imgui.Dir.down, min(BOTTOM / size.y, 0.25)
        )
        _, lower_left, left = docks.dock_builder_split_node_py(left, imgui.Dir.down, 0.42)
        places = {"left": left, "lower left": lower_left, "right": right, "bottom": bottom}
        for dock in self.bench.docks:
            docks.dock_builder_dock_window(f"###{dock.name}", places[dock.place])
        docks.dock_builder_dock_window(VIEWPORT, middle)
        docks.dock_builder_finish(space)

    def _menus(self) -> None:
        bench, chosen = self.bench, []
        if imgui.begin_main_menu_bar():
            for menu in MENUS:
                commands = [command for command in bench.commands if command.menu == menu]
                if commands and imgui.begin_menu(menu):
                    for number, command in enumerate(commands):
                        if number and command.starts_group:
                            imgui.separator()
                        chosen += [command] * command.menu_item()
                    imgui.end_menu()
            imgui.set_cursor_pos_x(
                max(imgui.get_window_width() - self._corner_width - 12, imgui.get_cursor_pos_x())
            )
            start = imgui.get_cursor_pos_x()
            for draw in bench.corner:
                with bench.guarded():
                    draw()
            self._corner_width = imgui.get_cursor_pos_x() - start
            imgui.dummy((0, 0))
            imgui.end_main_menu_bar()
        if not (bench.dialogs or imgui.is_any_mouse_down()):  # so that no drag is cut in two
            heard = (one for one in bench.commands if one.while_playing or not bench.game_has_keys)
            chosen += [command for command in heard if command.is_pressed()]
        for command in chosen:
            with bench.guarded():
                bench.viewport.tool.finish()
                command.run()

    def _status_bar(self) -> None:
        if self.editor.messages:
            self.message, self._message_until = self.editor.messages[-1], imgui.get_time() + MESSAGE_SECONDS
            self.editor.messages.clear()
        flags = (
            imgui.WindowFlags_.menu_bar
            | imgui.WindowFlags_.no_saved_settings
            | imgui.WindowFlags_.no_scrollbar
        )
        imgui.internal.begin_viewport_side_bar(
            "Status", imgui.get_main_viewport(), imgui.Dir.down, imgui.get_frame_height(), flags
        )
        if imgui.begin_menu_bar():
            if self.message and imgui.get_time() < self._message_until:
                line = self.message.message.strip().rpartition("\n")[2]
                refused = not self.message.is_warning
                colored(
                    f"{style.icon('circle-exclamation')} " * refused + line,
                    style.ERROR if refused else style.TEXT,
                )
                tip(self.message.message)
            elif self.bench.is_editing():
                colored(self.bench.viewport.tool.help, style.DIM)
            imgui.end_menu_bar()
        imgui.end()

    def _viewport(self) -> None:
        bare = imgui.WindowClass()
        bare.dock_node_flags_override_set = imgui.internal.DockNodeFlagsPrivate_.no_tab_bar
        imgui.set_next_window_class(bare)
        imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(0, 0))
        flags = (
            imgui.WindowFlags_.no_scrollbar
            | imgui.WindowFlags_.no_scroll_with_mouse
            | imgui.WindowFlags_.no_nav_inputs
        )
        imgui.begin(VIEWPORT, None, flags)
        imgui.pop_style_var()
        with self.bench.guarded():
            imgui.begin_disabled(self.editor.run_tree is not None)
            self._tabs()
            imgui.end_disabled()
            self.bench.viewport.draw()
        imgui.end()

    def _tabs(self) -> None:
        editor, corner = self.editor, imgui.get_cursor_screen_pos()
        end = corner.x + imgui.get_window_width(), corner.y + imgui.get_frame_height()
        imgui.get_window_draw_list().add_rect_filled(corner, end, style.packed(style.BACKGROUND))
        if imgui.begin_tab_bar("Scenes", imgui.TabBarFlags_.fitting_policy_scroll):
            moved = self._tab != editor.scene  # ImGui follows a frame later
            unsaved = editor.workspace.unsaved
            for scene in list(editor.scenes):
                flags = imgui.TabItemFlags_.set_selected * (moved and scene == editor.scene)
                flags |= (
                    imgui.TabItemFlags_.unsaved_document * (scene in unsaved)
                    | imgui.TabItemFlags_.no_assumed_closure
                )
                shown, stays = imgui.begin_tab_item(
                    f"{scene.stem}##{scene}", len(editor.scenes) > 1 or None, flags
                )
                if shown:
                    imgui.end_tab_item()
                    self._tab = scene
                    if not moved:
                        editor.open_scene(scene)
                if stays is False:
                    editor.close_scene(scene)
            imgui.end_tab_bar()
