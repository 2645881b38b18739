"""A person at the shell: the real main loop with no window, and devices that a test presses."""

from tidewright.shell.loop import Loop
from tidewright.shell.pages.settings import SettingsPage
from tidewright.shell.title.screen import TitleScreen
from tidewright.shell.widgets.controls import Row, ShellButton
from tidewright.systems.gpu.context import WINDOW_SIZE, gpu
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import SCREEN
from tidewright.tools.inspector.inspector import Inspector

gpu()  # pyglet's input modules need to know first whether there is a display

from tidewright.systems.input.devices import PointerMoved  # noqa: E402
from tidewright.systems.render.gl.renderer import letterbox, renderer  # noqa: E402

WAYS = ("up", "down", "left", "right")
NAMES = {
    "keyboard": {"accept": "key:enter", "back": "key:escape", "pause": "key:escape"}
    | {w: f"key:{w}" for w in WAYS},
    "pad": {"accept": "pad:a", "back": "pad:b", "pause": "pad:start"} | {w: f"pad:dpad_{w}" for w in WAYS},
}


class FakePad:
    def __init__(self):
        self.rumbles = 0

    def rumble_play_weak(self, strength, duration):
        self.rumbles += 1

    def rumble_play_strong(self, strength, duration): ...
    def pop_handlers(self): ...
    def close(self): ...


class Sitting:
    """`device` is all that `choose` and `turn` may touch. Frames run `_process`, and draw only in `look`."""

    def __init__(self, screen=None, device="keyboard", settings=None):
        self.loop, self.device = Loop(screen or TitleScreen("numpy"), settings, Inspector), device
        self.loop.game_window.draw = lambda tree, blend, seconds: tree.process_frame(seconds)
        self.context, self.sounds = self.loop.context, []
        self.context.cues.mix = self._listen
        if device == "pad":
            self.plug(1)
        self.wait(0)

    screen = property(lambda self: self.loop.screen)
    page = property(lambda self: self.screen.pages[-1] if self.screen.pages else None)

    def _listen(self):
        if self.context.cues.wanted:
            self.sounds.append(self.context.cues.wanted)
            self.context.cues.wanted = ""

    def plug(self, number):
        pad = self.loop.devices.pads.connected[number] = FakePad()
        self.wait(0)
        return pad

    def unplug(self, number):
        del self.loop.devices.pads.connected[number]
        self.wait(0)

    def wait(self, seconds):
        for _ in range(max(round(seconds * 10), 1)):
            if self.screen is not None:
                self.loop.frame(min(seconds, 0.1))

    def send(self, control, value, pad=1):
        self.loop.devices._events.append(ControlEvent(control, value, pad * control.startswith("pad:")))
        self.wait(0)

    def tap(self, *controls, pad=1):
        for control in controls:
            for value in (1.0, 0.0):
                self.send(NAMES.get(self.device, {}).get(control, control), value, pad)

    def click(self, control, across=0.5):
        self.point(control._to_screen(control.size * (across, 0.5)))
        self.tap("mouse:left")

    def point(self, place):
        left, bottom, _, height = letterbox(*self.loop.window.get_framebuffer_size())
        self.loop.devices._events.append(PointerMoved(*place * height / SCREEN.y + (left, bottom)))

    def find(self, label):
        def name(one):
            return one._label if isinstance(one, Row) else one.text if isinstance(one, ShellButton) else None

        controls = self.screen.gui.focusable()
        names = [one.listing.name if hasattr(one, "listing") else name(one) for one in controls]
        found = [one for one, text in zip(controls, names, strict=True) if text and text.startswith(label)]
        assert found, f"no {label!r} among {names}"
        return found[0]

    def reach(self, control):
        """By directions alone, as a person would: first up or down, then across."""
        gui, last = self.screen.gui, None
        for _ in range(30):
            if gui.focus is control:
                return
            apart = control._to_screen(control.size / 2) - gui.focus._to_screen(gui.focus.size / 2)
            across = not isinstance(gui.focus, Row) and (abs(apart.y) < 20 or (gui.focus is last))
            across |= (
                isinstance(control, ShellButton) and isinstance(gui.focus, ShellButton) and abs(apart.x) > 400
            )
            down = apart.y < 0 or (isinstance(gui.focus, Row) and isinstance(control, ShellButton))
            down |= isinstance(self.page, SettingsPage)  # its two columns make one ring
            last = gui.focus
            self.tap(("right" if apart.x > 0 else "left") if across else ("down" if down else "up"))
        raise AssertionError(f"{control!r} cannot be reached")

    def choose(self, *labels):
        for label in labels:
            control = self.find(label) if isinstance(label, str) else label
            if self.device == "mouse":
                self.click(control)
            else:
                self.reach(control)
                self.tap("accept")

    def turn(self, label, steps=1):
        """Change a row's value."""
        row = self.find(label)
        for _ in range(abs(steps)):
            if self.device == "mouse":
                self.click(row, 0.95 if steps > 0 else (row._field_left + 15) / row.size.x)
            else:
                self.reach(row)
                self.tap("right" if steps > 0 else "left")

    def pause(self):
        if self.device == "mouse":
            self.loop.devices._events.append(PointerMoved(600, 300))
            self.wait(0)
            self.click(self.screen.menu_button)
        else:
            self.tap("pause")

    def resize(self, width, height):
        """An offscreen window ignores `set_size`, and draws into a corner of its surface."""
        self.loop.window._width, self.loop.window._height = width, height

    def draw(self, seconds=0.1):
        """One frame into the window, as the loop would."""
        type(self.loop.game_window).draw(
            self.loop.game_window, self.screen.tree, self.screen.clock.blend, seconds
        )
        self.loop.window.flip()

    def look(self, size=(320, 180)):
        return renderer().capture(self.screen.tree, size, 0.5)

    def close(self):
        self.resize(*WINDOW_SIZE)
        self.loop.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
