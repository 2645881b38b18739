"""Goes between editing, playing and the timeline, and outlives whatever the game's code raises."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from imgui_bundle import imgui

from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.widgets import icon_button
from tidewright.editor.problems import Problem, noting_slips, problem_of
from tidewright.editor.running.devices import SharedDevices
from tidewright.editor.running.keeping import ask_to_keep
from tidewright.editor.running.playing import Playing, RunScreen
from tidewright.editor.running.run import Run, sweep
from tidewright.editor.running.scrubbing import Scrubbing
from tidewright.editor.running.subject import Subject
from tidewright.editor.running.timeline import Timeline
from tidewright.editor.workbench import Workbench
from tidewright.projects.scene_tree import SceneTree
from tidewright.systems.audio.buses import reset_buses
from tidewright.systems.translation.server import preference


class Controls:
    """It is `playing`, or has a `timeline`, or neither."""

    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.run: Run | None = None
        """The latest."""
        self.playing: Playing | None = None
        self.timeline: Timeline | None = None
        self._subject = Subject(self.editor)
        self._devices: SharedDevices | None = None
        self._overlay: str | None = None

    @property
    def paused(self) -> bool:
        return self.playing is not None and self.playing.paused

    def play(self, scene: Path | None, earlier: Run | None = None) -> None:
        """With no `scene`, the project. If it cannot start, the last run is kept."""
        editor = self.editor
        self.back_to_editing()
        for _ in range(2):  # a file counts as saved once two looks find it alike
            editor.poll()
        editor.log.clear()
        self._devices = self._devices or SharedDevices(self.bench.window)
        run = None
        with self._game_code() as failures:
            run = Run.of(editor, scene)
            settings, screen = run.settings(), RunScreen(run.start(editor.backend, earlier), self._overlay)
            self.playing = Playing(self.bench, screen, self._devices, settings)
            self.playing.open()
        if failures or self.playing is None or run is None:
            self.back_to_editing()
            if run is not None:
                run.discard()
            return
        if self.run is not None:
            self.run.discard()
        self.run = run
        if earlier is None:
            self._subject.take_from_stage(self.playing.tree)
        self._show(self.playing.tree)

    def play_on(self) -> None:
        assert self.run is not None
        self.play(self.run.scene, self.run)
        if self.playing is None and not self.run.outdated:
            self.open_timeline()

    def play_or_resume(self, scene: Path | None) -> None:
        self.playing.resume() if self.playing and self.paused else self.play(scene)

    def pause_or_step(self) -> None:
        if self.playing is not None:
            self.playing.pause_or_step()

    def stop(self) -> None:
        self.open_timeline() if self.playing else self.back_to_editing()

    def open_timeline(self) -> None:
        editor, run = self.editor, self.run
        assert run is not None
        self.back_to_editing()
        if run.outdated:
            editor.messages.append(Problem(run.outdated))
            return
        run.version.reinstate()
        with self._game_code():
            scrubbing = Scrubbing(run, editor.backend, self.bench.painter)
            self.timeline = Timeline(scrubbing)
            scrubbing.overlays.show(self._overlay)
        if self.timeline is None:
            self.back_to_editing()
            return
        imgui.get_io().clear_input_keys()  # or an arrow that was steering would now step
        self._show(self.timeline.scrubbing.tree)

    def back_to_editing(self) -> None:
        shown = self.playing or (self.timeline and self.timeline.scrubbing)
        self._subject.follow()
        self.playing = self.timeline = None
        self._show(None)
        if shown:
            self._overlay = shown.overlays.shown
            with self._game_code():
                shown.close()
        reset_buses()  # these two are the process's, and a script may have set them
        preference.chosen = ""
        self.editor.reinstate_scripts()
        self.editor.stage.tree.world.activate()

    def keep(self) -> None:
        assert self.run is not None
        ask_to_keep(self.bench, self.run)

    def close(self) -> None:
        self.back_to_editing()
        if self._devices is not None:
            self._devices.close()
        sweep(self.editor)

    def update(self, seconds: float) -> None:
        if self._devices is not None and self.playing is None:
            self._devices.drain()

    def files_changed(self, files: set[Path]) -> None:
        if self.run is not None:
            name = min(files).name
            self.run.outdated = f"{name} has changed since the last run, which no longer fits it. Play again."

    def draw_buttons(self) -> None:
        playing, run = self.playing, self.run
        again = " It starts again." if playing and not self.paused else ""
        scene = run.scene if run and playing else False
        if icon_button("play", "Play the project", f"With your unsaved edits.{again} (F5)", scene is None):
            self.play_or_resume(None)
        if icon_button(
            "clapperboard", "Play this scene", f"With your unsaved edits.{again} (F6)", bool(scene)
        ):
            self.play_or_resume(self.editor.scene)
        if (
            icon_button("pause", "Pause", "F7 pauses, and then steps a tick.", self.paused, bool(playing))
            and playing
        ):
            playing.resume() if self.paused else self.pause_or_step()
        if icon_button(
            "stop", "Stop", "Opens the run's timeline, or closes it. (F8)", False, self.is_shown()
        ):
            self.stop()
        help = "Play, and then scrub through the run." if run is None else run.outdated or "Scrub through it."
        if icon_button(
            "clock-rotate-left", "The last run", help, bool(self.timeline), bool(run and not playing)
        ):
            self.back_to_editing() if self.timeline else self.open_timeline()

    def is_shown(self) -> bool:
        return self.editor.run_tree is not None

    def _show(self, tree: SceneTree | None) -> None:
        self.editor.run_tree, self.bench.viewport.takeover = tree, None if tree is None else self._draw
        self._subject.follow()
        self.bench.busy = True

    def _draw(self) -> None:
        self._subject.follow()
        if self.playing is not None:
            self._draw_playing(self.playing)
        elif self.timeline is not None:
            self._draw_timeline(self.timeline)

    def _draw_playing(self, playing: Playing) -> None:
        assert self.run is not None
        playing.lay_out()
        with self._game_code() as failures:
            playing.advance(imgui.get_io().delta_time)
        self._subject.follow()
        playing.show(self._subject)
        self.run.failure = next((one for one in failures if not one.is_warning), None)
        if failures or playing.screen.wish == "stop":
            self.stop()
        elif playing.screen.wish == "restart":
            self.play(self.run.scene)
        else:
            self._take_keys()

    def _take_keys(self) -> None:
        """Commands miss a key that repeats, or comes while the player holds Shift or a button."""
        missed = imgui.get_io().key_mods or imgui.is_any_mouse_down()
        if imgui.is_key_pressed(imgui.Key.f7) and (missed or not imgui.is_key_pressed(imgui.Key.f7, False)):
            self.pause_or_step()
        if missed and imgui.is_key_pressed(imgui.Key.f8, False):
            self.stop()

    def _draw_timeline(self, timeline: Timeline) -> None:
        scrubbing = timeline.scrubbing
        scrubbing.tree.world.activate()
        timeline.draw_top()
        scrubbing.lay_out(timeline.height, self._subject)
        self._subject.follow()
        timeline.draw_bottom()
        with self._game_code() as failures:
            scrubbing.advance(imgui.get_io().delta_time, timeline.track.dragging)
        self._subject.follow()
        scrubbing.show(self._subject)
        self.bench.busy |= scrubbing.busy
        wish, timeline.wish = timeline.wish, None
        if failures or wish == "close":
            self.back_to_editing()
        elif wish == "play on":
            self.play_on()
        elif wish == "keep":
            self.keep()

    @contextmanager
    def _game_code(self) -> Iterator[list[Problem]]:
        """Gives a list, which afterwards holds why the block ended early, if it did."""
        editor, failures = self.editor, list[Problem]()
        try:
            with noting_slips(editor.log):
                yield failures
        except SystemExit:
            failures.append(Problem("The game quit.", is_warning=True))
        except Exception as error:
            failures.append(problem_of(error, editor.folder))
            editor.log += [one for one in failures if one not in editor.log]
        editor.messages += failures


def install(bench: Workbench) -> None:
    controls, editor = Controls(bench), bench.editor
    sweep(editor)
    bench.corner.append(controls.draw_buttons)
    bench.each_frame.append(controls.update)
    bench.on_close.append(controls.close)
    editor.hooks.files_changed.append(controls.files_changed)

    def add(label: str, run: Callable[[], object], keys: str, enabled: Callable[[], object]) -> None:
        first = label in ("Play the project", "Open the last run")
        command = Command("Project", label, run, keys, lambda: bool(enabled()), starts_group=first)
        command.while_playing = True
        bench.commands.append(command)

    def has_stopped() -> bool:
        return controls.run is not None and controls.playing is None

    add("Play the project", lambda: controls.play_or_resume(None), "F5", lambda: True)
    add("Play this scene", lambda: controls.play_or_resume(editor.scene), "F6", lambda: True)
    add("Pause, or step", controls.pause_or_step, "F7", lambda: controls.playing)
    add("Stop", controls.stop, "F8", controls.is_shown)
    add("Open the last run", controls.open_timeline, "", lambda: has_stopped() and not controls.timeline)
    add("Keep the last run's replay...", controls.keep, "", has_stopped)
