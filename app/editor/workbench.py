"""What each part of the editor is given, to add its docks, commands and tools."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from imgui_bundle import imgui

from tidewright.ecs.world.errors import TidewrightError
from tidewright.editor.editor import Editor
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.dialogs import Dialogs
from tidewright.editor.gui.painter import GuiPainter
from tidewright.editor.problems import problem_of
from tidewright.editor.viewport.viewport import Tool, Viewport


@dataclass
class Dock:
    name: str
    icon: str
    place: Literal["left", "lower left", "right", "bottom"]
    draw: Callable[[], None]
    badge: Callable[[], str] = lambda: ""
    """Follows its name."""
    wants_front: bool = False


class Workbench:
    def __init__(self, editor: Editor, window: Any) -> None:
        self.editor, self.window = editor, window
        self.painter = GuiPainter()
        self.viewport = Viewport(editor, self.painter)
        self.dialogs = Dialogs()
        self.commands: list[Command] = []
        self.docks: list[Dock] = []
        self.corner: list[Callable[[], None]] = []
        """Each draws at the right of the menu bar."""
        self.each_frame: list[Callable[[float], None]] = []
        """Given the seconds since the last, before anything is drawn."""
        self.on_close: list[Callable[[], None]] = []
        self.preferences: dict[str, Any] = {}
        """JSON that is kept for this project, in the user's folder."""
        self.busy = False
        """Set it in each frame in which something moves by itself. An idle editor draws few frames."""
        self.game_has_keys = False
        self.faults: list[str] = []
        """The tracebacks of the editor's own mistakes."""

    def add_tool(self, tool: Tool, menu: str) -> None:
        viewport = self.viewport
        starts_group = all(other.group != tool.group for other in viewport.tools)
        viewport.tools.append(tool)
        if len(viewport.tools) == 1:
            viewport.take(tool)
        command = Command(
            menu,
            tool.name,
            lambda: viewport.take(tool),
            tool.keys,
            self.is_editing,
            starts_group=starts_group,
        )
        command.checked = lambda: viewport.tool is tool
        self.commands.append(command)

    def is_editing(self) -> bool:
        return self.editor.run_tree is None and self.editor.readable

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """An error is shown in the status bar, and whatever ImGui had begun is ended."""
        state = imgui.internal.ErrorRecoveryState()
        imgui.internal.error_recovery_store_state(state)
        try:
            yield
        except (Exception, SystemExit) as error:
            problem = problem_of(error, self.editor.folder)
            ours = not (isinstance(error, TidewrightError | OSError) or problem.file)
            if ours and (trace := traceback.format_exc()) not in self.faults:
                self.faults.append(trace)
                traceback.print_exc()
            self.editor.messages.append(problem)
            io = imgui.get_io()
            io.config_error_recovery_enable_assert = False
            imgui.internal.error_recovery_try_to_recover_state(state)
            io.config_error_recovery_enable_assert = True
