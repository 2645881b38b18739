"""The bars above and beneath a run that is being scrubbed, and their keys."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from imgui_bundle import imgui

from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, divider, icon_button, tip
from tidewright.editor.running import widgets
from tidewright.editor.running.scrubbing import Scrubbing
from tidewright.editor.running.track import HEIGHT, Track
from tidewright.shell.viewer.transport import SPEEDS

SPEED_WIDTH = 50.0


class Timeline:
    def __init__(self, scrubbing: Scrubbing) -> None:
        self.scrubbing, self.transport, self._playback = scrubbing, scrubbing.transport, scrubbing.playback
        self._failure = ""
        if failure := scrubbing.run.failure:
            place = f"{failure.file.name}:{failure.line}  " if failure.file else ""
            self._failure = place + failure.message.strip().rpartition("\n")[2]
        self.track = Track(self.transport, self._failure)
        self.wish: Literal["close", "play on", "keep", None] = None
        self._had_keys = self._opened = False

    @property
    def height(self) -> float:
        """Of what lies beneath the picture."""
        return imgui.get_frame_height_with_spacing() + HEIGHT + 14

    @property
    def can_play_on(self) -> bool:
        result = self._playback.replay.result
        return not (result and result.finished and self.transport.head >= self._playback.replay.ticks)

    def draw_top(self) -> None:
        scrubbing = self.scrubbing
        self._take_keys()
        widgets.begin_row()
        if imgui.button(f"{style.icon('pen')} Back to editing"):
            self.wish = "close"
        tip("Closes the timeline. The scene is as you left it. (Esc or F8)")
        imgui.same_line()
        imgui.begin_disabled(not self.can_play_on)
        if imgui.button(f"{style.icon('gamepad')} Play on from here"):
            self.wish = "play on"
        imgui.end_disabled()
        tip(
            "Takes over at this tick, and replaces what came after it. (T)"
            if self.can_play_on
            else "The match is over."
        )
        imgui.same_line()
        widgets.keep_right(widgets.OVERLAYS_WIDTH + 66)
        help = "Drag the picture to pan it, and scroll to zoom. This goes back. (F)"
        if icon_button("video", "The game's camera", help, on=scrubbing.view is None):
            scrubbing.follow_camera()
        imgui.same_line(0, 2)
        if icon_button("floppy-disk", "Keep the replay", "Saves this run as a file."):
            self.wish = "keep"
        imgui.same_line()
        widgets.choose_overlay(scrubbing.overlays)
        for note in filter(None, [self._failure, *self._notes()]):
            imgui.set_cursor_pos_x(8)
            failed = note is self._failure
            icon = style.icon("circle-exclamation" if failed else "triangle-exclamation")
            colored(f"{icon} {note}", style.ERROR if failed else style.ACCENT, wrapped=True)

    def draw_bottom(self) -> None:
        transport, track, turn_based = self.transport, self.track, self._playback.replay.header.turn_based
        unit, playing = "move" if turn_based else "tick", transport.playing
        widgets.begin_row()
        buttons: tuple[tuple[str, str, str, Callable[[], None]], ...] = (
            ("backward-fast", "Previous mark", "Page Up. Home goes to the start.", lambda: self._to_mark(-1)),
            ("backward-step", "Step back", f"One {unit}. (Left or comma)", lambda: transport.step(-1)),
            ("pause" if playing else "play", "Watch", "Plays or pauses the run. (Space)", transport.toggle),
            ("forward-step", "Step on", f"One {unit}. (Right or period)", lambda: transport.step(1)),
            ("forward-fast", "Next mark", "Page Down. End goes to the end.", lambda: self._to_mark(1)),
        )
        for icon, name, help, act in buttons:
            imgui.push_item_flag(imgui.ItemFlags_.button_repeat, name.startswith("Step"))
            pressed = icon_button(icon, name, help, on=name == "Watch" and playing)
            imgui.pop_item_flag()
            imgui.same_line(0, 2)
            if pressed:
                act()
        self._choose_speed()
        divider()
        head, last = transport.head, self._playback.replay.ticks
        length = widgets.time_text(last, turn_based)
        widgets.label(widgets.time_text(head, turn_based), style.TEXT, length)
        extent = f"of {last}" if turn_based else f"tick {head} of {last}"
        widgets.label(extent, style.DIM, "" if turn_based else f"tick {last} of {last}")
        here = [mark.label for mark in track.marks if mark.tick == head and mark.label != self._failure]
        if here:
            widgets.label(", ".join(here), style.ACCENT)
        held = track.held_at(head)
        colored(held and f"{style.icon('gamepad')} {held}", style.WATER)
        tip("The actions that you held in this tick.")
        track.draw()

    def _notes(self) -> list[str]:
        """How it ended is told by the run's own failure, or was no failure at all."""
        result = self._playback.replay.result
        return self._playback.notes()[: -1 if result and result.error else None]

    def _to_mark(self, way: int) -> None:
        self.transport.seek(self.track.mark_beyond(way))

    def _choose_speed(self) -> None:
        transport = self.transport
        imgui.set_next_item_width(SPEED_WIDTH)
        if not imgui.begin_combo("##Speed", f"{transport.speed:g}x", widgets.BARE_COMBO):
            tip(f"Speed\nThis machine reaches {transport.rate:.2g}x. (- and =)")
            return
        for index, speed in enumerate(SPEEDS):
            if imgui.selectable(f"{speed:g}x", speed == transport.speed)[0]:
                transport.change_speed(index - SPEEDS.index(transport.speed))
        imgui.end_combo()

    def _take_keys(self) -> None:
        """An Esc that has just closed a menu is not ours, and a dock with the focus keeps the arrows."""
        if not self._opened:
            self._opened = True
            imgui.set_window_focus()
        io, transport = imgui.get_io(), self.transport
        had, self._had_keys = self._had_keys, widgets.keys_are_free()
        if not (had and self._had_keys) or io.key_ctrl or io.key_alt:
            return
        arrows = imgui.is_window_focused()

        def step(way: int) -> None:
            transport.seek(
                transport.head + way * self._playback.unit_ticks
            ) if io.key_shift else transport.step(way)

        keys: dict[str, Callable[[], object]] = {
            "comma left_arrow" if arrows else "comma": lambda: step(-1),
            "period f7 right_arrow" if arrows else "period f7": lambda: step(1),
            "space f4": transport.toggle,
            "home": lambda: transport.seek(0),
            "end": lambda: transport.seek(self._playback.ticks),
            "page_up": lambda: self._to_mark(-1),
            "page_down": lambda: self._to_mark(1),
            "minus": lambda: transport.change_speed(-1),
            "equal": lambda: transport.change_speed(1),
            "f3": self.scrubbing.overlays.show_next,
            "f2": lambda: self.scrubbing.overlays.show(None),
            "f": self.scrubbing.follow_camera,
            "t": lambda: setattr(self, "wish", "play on" if self.can_play_on else None),
            "escape": lambda: setattr(self, "wish", "close"),
        }
        for names, act in keys.items():
            repeats = names.startswith(("comma", "period"))
            if any(imgui.is_key_pressed(imgui.Key[name], repeats) for name in names.split()):
                act()
