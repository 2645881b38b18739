"""What the docks share: the open scene, the selection, and the one way to change a file."""

from __future__ import annotations

import dataclasses
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tidewright.ecs.files.document import Source
from tidewright.ecs.files.folders import PROJECT_FILE, is_home
from tidewright.ecs.files.text import SceneError, read_bytes, shown
from tidewright.editor.files.history import Edit, Place
from tidewright.editor.files.scene_text import NodePath, SceneText
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.files.workspace import Workspace
from tidewright.editor.hosts import hosts_of
from tidewright.editor.problems import Problem, problem_of
from tidewright.editor.stage import EMPTY, PIECEMEAL, SCRIPTED, WAYS, Stage
from tidewright.editor.target import EMPTY_SCENE
from tidewright.projects.catalog import game_folder_of, games_at
from tidewright.projects.game import Game
from tidewright.projects.project import plain_name
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.scripts import project_files
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.water.node import unsettled
from tidewright.tools.reloading.versions import IMAGES, Version, Watcher, forget_modules

MOST_HOSTS_TRIED = 3
MOST_NEIGHBOURS = 1000
"""Of a scene that has no project, since its folder may be the home folder."""
_UNDECODED = re.compile("[\udc80-\udcff]")
"""In a name that is not UTF-8, which no scene could hold and no dock could show."""
_UNREADABLE = SceneText.read(Path(), EMPTY_SCENE.format(name="Unreadable").encode())


@dataclass
class Hooks:
    """The parts of the editor add to these."""

    staged: list[Callable[[Stage | None, Stage], None]] = field(default_factory=list)
    """Given the old stage, still open, if it was of the same scene; and the new one."""
    files_changed: list[Callable[[set[Path]], None]] = field(default_factory=list)


class Editor:
    """It draws nothing, and needs no window."""

    def __init__(self, scene: Path, backend: str = "auto") -> None:
        self.folder, self.backend = game_folder_of(scene), backend
        self.hooks = Hooks()
        self.scenes = [scene]
        """Those that have a tab."""
        self.workspace = Workspace(self.folder, self.scenes)
        self.scene = scene
        self.selection: list[NodePath] = []
        self.log: list[Problem] = []
        """What went wrong in a run."""
        self.messages: list[Problem] = []
        """For the status bar, which takes them."""
        self.run_tree: SceneTree | None = None
        """While a run is played or scrubbed, the docks show this tree, and change nothing."""
        self.run_entity = 0
        """What is selected in it."""
        self.games: list[Game] = []
        self._watcher = Watcher(self.folder, lambda: [*self.files(), *self.workspace.files])
        self._version: Version | None = None
        self._unloaded: list[Problem] = []
        self._unreadable: Problem | None = None
        self._texts: dict[Path, SceneText] = {}
        self._stage: Stage | None = None
        self._load_game()
        self.restage()
        self.workspace.changed.clear()
        if names := ", ".join(file.name for file in self.workspace.unsaved):
            self.say(f"Recovered unsaved work on {names}. Undo takes it back.")
        if names := ", ".join(self.workspace.recovery.lost):
            folder = self.workspace.recovery.folder / "damaged"
            self.log.append(Problem(f"Unsaved work on {names} is damaged. What is left is in {folder}."))

    @property
    def stage(self) -> Stage:
        assert self._stage is not None
        return self._stage

    @property
    def text(self) -> SceneText:
        return self.stage.text

    @property
    def readable(self) -> bool:
        return self._unreadable is None

    @property
    def problems(self) -> list[Problem]:
        found = [*self._unloaded, *filter(None, [self._unreadable]), *self.stage.problems, *self.log]
        if (fault := self.workspace.recovery.fault) and self.workspace.unsaved:
            found.append(Problem(f"Save now: unsaved work cannot be kept in your data folder ({fault})."))
        return list(dict.fromkeys(found))

    def files(self) -> list[Path]:
        """The project's, with those that have not been saved yet."""
        most = None if is_home(self.folder) else MOST_NEIGHBOURS
        saved = itertools.islice(project_files(self.folder), most)
        unsaved = (file for file in self.workspace.unsaved if file.is_relative_to(self.folder))
        return [file for file in dict.fromkeys([*saved, *unsaved]) if not _UNDECODED.search(str(file))]

    def say(self, message: str) -> None:
        self.messages.append(Problem(message, is_warning=True))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Round anything that may be refused: the cause is shown, and the editor goes on."""
        try:
            yield
        except (Exception, SystemExit) as error:
            self.messages.append(problem_of(error, self.folder))

    def select(self, paths: Iterable[NodePath]) -> None:
        self.selection = [path for path in dict.fromkeys(paths) if path in self.stage.nodes]

    # Edits.

    def set_values(
        self,
        label: str,
        values: Iterable[tuple[NodePath, Key, Any]],
        files: Mapping[Path, bytes | None] | None = None,
    ) -> None:
        """Set keys of the open scene's nodes to TOML values. `dataclasses.MISSING` removes one."""
        self.edit(label, self.text.with_values(values), files)

    def edit(
        self,
        label: str,
        text: SceneText | None = None,
        files: Mapping[Path, bytes | None] | None = None,
        select: Sequence[NodePath] | None = None,
        on_stage: bool = False,
    ) -> None:
        """One step of the history: a new `text` for the open scene, and new contents for other `files`.

        If those are `on_stage` already, it is not built again.
        """
        if self.run_tree is not None:
            raise SceneError("Close the run to edit the scene.")
        contents = dict(files or {})
        if text is not None:
            if not self.readable:
                raise SceneError(f"{shown(self.scene)} cannot be edited until its error is mended.")
            if self.workspace.read(self.scene) != self.text.data:
                self.refresh()
                raise SceneError(f"{shown(self.scene)} has just been reloaded. Make the edit again.")
            if list(text.nodes) != list(self.text.nodes) or len(text.blocks) != len(self.text.blocks):
                Source(self.scene, text.data)  # refuses what would not open again
            self._texts[self.scene], contents[self.scene] = text, text.data
        before = self._place()
        edit = self.workspace.edit(label, contents)
        self.refresh(on_stage)
        if select is not None:
            self.select(select)
        if edit:
            edit.before, edit.after = before, self._place()

    def undo(self) -> None:
        self._show(self.workspace.undo(), "Undid")

    def redo(self) -> None:
        self._show(self.workspace.redo(), "Redid")

    def save(self) -> None:
        names = ", ".join(file.name for file in self.workspace.unsaved)
        self.workspace.save()
        if not self.workspace.conflicts:
            self.say(f"Saved {names}." if names else "There is nothing to save.")

    # Scenes.

    def open_scene(self, scene: Path) -> None:
        if scene not in self.scenes:
            self.scenes.append(scene)
        if scene != self.scene:
            self.scene, self.selection = scene, []
            self._load_game()
            self.restage()

    def close_scene(self, scene: Path) -> None:
        """Its unsaved edits stay, and are saved with the rest. The last tab stays open."""
        if others := [one for one in self.scenes if one != scene]:
            self.scenes[:] = others
            if scene == self.scene:
                self.open_scene(others[-1])

    def poll(self) -> None:
        """Take up what has been saved by other programs."""
        if changed := self._watcher.changes():
            self.workspace.notice(changed)
        self.refresh()

    def refresh(self, on_stage: bool = False) -> None:
        """Make the stage match the files."""
        changed, self.workspace.changed = self.workspace.changed, set()
        if not changed:
            return
        if any(file.suffix == ".py" or file.name == PROJECT_FILE for file in changed) or self._unloaded:
            self._load_game()
        if any(file.suffix.lower() in (*IMAGES, ".glsl") for file in changed):
            renderer().forget_authors_files()
        if on_stage and self.scene not in changed:
            self.stage.is_behind = True
        elif changed != {self.scene} or not self.readable or not self.stage.follow(self._read_text()):
            self.restage()
        for hook in self.hooks.files_changed:
            hook(changed)

    def restage(self, way: int = SCRIPTED) -> None:
        old, text = self._stage, self._read_text()
        with unsettled():  # water/flow.py carries the old stage's flow over, or else settles it
            self._stage = Stage(self.scene, text, self.games, self.folder, self.backend, WAYS[way:])
            if self.stage.failures and way == SCRIPTED:
                self._excuse_a_part()
        self.games.sort(key=lambda game: game is not self.stage.game)  # so that it is tried first next time
        self.select(self.selection)
        try:
            for hook in self.hooks.staged:
                hook(old if old and old.file == self.scene else None, self.stage)
        finally:
            if old is not None:
                old.close()
            self.stage.tree.world.activate()

    def stage_failed(self, error: Exception) -> None:
        """Drawing or running it raised this. It is shown in a plainer way."""
        problems = [*self.stage.problems, problem_of(error, self.folder)]
        if self.stage.way < PIECEMEAL:  # or it would be built again in every frame
            self.restage(self.stage.way + 1)
        self.stage.problems = list(dict.fromkeys([*problems, *self.stage.problems]))

    def reinstate_scripts(self) -> None:
        """After another import of them, their classes' names mean the stage's classes again."""
        if self._version is not None:
            self._version.reinstate()

    def close(self) -> None:
        self.stage.close()
        self.workspace.close()

    def _place(self) -> Place:
        return Place(self.scene, tuple(self.selection))

    def _show(self, edit: Edit, verb: str) -> None:
        if edit.after is not None:
            self.open_scene(edit.after.scene)
        self.refresh()
        if edit.after is not None:
            self.select(edit.after.selection)
        self.say(f"{verb}: {edit.label}.")

    def _excuse_a_part(self) -> None:
        """If it fails only for want of a scene that instances it, a note takes the errors' place."""
        stage = self.stage
        for host in hosts_of(self.scene, self.files())[:MOST_HOSTS_TRIED]:
            file = host.source.path
            with suppress(SceneError):
                text = SceneText.read(file, read_bytes(file))
                trial = Stage(file, text, self.games, self.folder, self.backend, (SCRIPTED, EMPTY))
                trial.close()
                if trial.way == SCRIPTED:
                    note = f"This scene works as a part of {file.name}. Alone, it is shown without scripts."
                    told = "\n".join([*(one.message for one in stage.failures), note])
                    others = [one for one in stage.problems if one not in stage.failures]
                    stage.problems = [Problem(told, is_warning=True), *others]
                    return

    def _read_text(self) -> SceneText:
        self._unreadable = None
        try:
            if (data := self.workspace.read(self.scene)) is None:
                raise SceneError(f"{shown(self.scene)} is no longer there. Undo brings it back.")
            if self.scene not in self._texts or self._texts[self.scene].data != data:
                self._texts[self.scene] = SceneText.read(self.scene, data)
        except SceneError as error:
            self._unreadable = problem_of(error, self.folder)
            return _UNREADABLE
        return self._texts[self.scene]

    def _load_game(self) -> None:
        """If the scripts are broken, the last that worked stay in use."""
        try:
            forget_modules(self.folder)
            self.games, self._unloaded = games_at(self.scene), []
            self._version = Version(self.games[0], self.folder)
        except (Exception, SystemExit) as error:
            self._unloaded = [problem_of(error, self.folder)]
            self.reinstate_scripts()
            plain = Game(plain_name(self.folder.name), self.scene, folder=self.folder)
            self.games = [dataclasses.replace(game, scene=self.scene) for game in self.games] or [plain]
