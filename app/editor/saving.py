"""Saving, undoing, quitting, and the questions that they raise."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from tidewright.editor.gui.commands import Command
from tidewright.editor.workbench import Workbench


class Saving:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.has_quit = False
        editor, workspace = bench.editor, bench.editor.workspace
        bench.commands += [
            Command("Scene", "Save", editor.save, "Ctrl+S"),
            Command(
                "Edit",
                "Undo",
                editor.undo,
                "Ctrl+Z",
                lambda: bool(workspace.done) and editor.run_tree is None,
            ),
            Command(
                "Edit",
                "Redo",
                editor.redo,
                "Ctrl+Shift+Z Ctrl+Y",
                lambda: bool(workspace.undone) and editor.run_tree is None,
            ),
        ]
        bench.each_frame.append(lambda seconds: self._ask_about_conflict())

    def ask_to_quit(self) -> None:
        if not (unsaved := self.editor.workspace.unsaved):
            self.has_quit = True
        elif not self.bench.dialogs:
            question = f"There are unsaved changes to {', '.join(file.name for file in unsaved)}."
            answers = {
                "Save and quit": self._save_and_quit,
                "Quit without saving": self._discard,
                "Cancel": None,
            }
            self.bench.dialogs.ask("Quit?", question, answers)

    def _save_and_quit(self) -> None:
        with self.editor.reporting():
            self.editor.save()
        self.has_quit = not self.editor.workspace.unsaved

    def _discard(self) -> None:
        self.editor.workspace.discard()
        self.has_quit = True

    def _ask_about_conflict(self) -> None:
        workspace = self.editor.workspace
        if workspace.conflicts and not self.bench.dialogs:
            file = workspace.conflicts[0]
            what = "has changed on disk, and here too" if file.exists() else "has unsaved edits, and has gone"
            question = f"{file.name} {what}. Undo takes either choice back."
            answers = {
                "Load theirs" if file.exists() else "Let it go": lambda: self._settle(workspace.reload, file),
                "Keep mine": lambda: self._settle(workspace.keep_mine, file),
            }
            self.bench.dialogs.ask("Changed on disk", question, answers)

    def _settle(self, choice: Callable[[Path], None], file: Path) -> None:
        with self.editor.reporting():
            choice(file)
            if self.editor.run_tree is None:
                self.editor.refresh()
