"""Works the editor as a person does, by mouse and keys, and finds each widget by the label that it shows."""

import functools
import itertools
import subprocess
import time

from tidewright.systems.gpu.context import gpu

gpu()  # before pyglet is imported

from imgui_bundle import imgui  # noqa: E402
from pyglet.window import key, mouse  # noqa: E402

from tidewright.editor.application import Application  # noqa: E402
from tidewright.editor.target import find_scene  # noqa: E402

LABELLED = (
    "button small_button invisible_button image_button selectable menu_item begin_menu checkbox radio_button "
    "tree_node_ex collapsing_header begin_tab_item begin_combo combo input_text input_text_with_hint "
    "input_text_multiline input_float input_double input_int drag_float drag_float2 drag_int slider_float "
    "slider_int color_edit4 color_button text_link"
)
BUTTONS = {"left": (mouse.LEFT, 1), "middle": (mouse.MIDDLE, 2), "right": (mouse.RIGHT, 3)}
MODIFIERS = {
    "ctrl": ("LCTRL", key.MOD_CTRL),
    "shift": ("LSHIFT", key.MOD_SHIFT),
    "alt": ("LALT", key.MOD_ALT),
}
_seen = []


def _noting(widget):
    @functools.wraps(widget)
    def noted(label, *arguments, **keywords):
        window = imgui.internal.get_current_window().root_window.name
        corner = imgui.get_cursor_screen_pos()
        result = widget(label, *arguments, **keywords)
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        if widget.__name__ == "begin_combo" and result:  # the last item is now its popup
            low, high = corner, corner + imgui.ImVec2(20, 20)
        if imgui.is_item_visible():
            shown, _, hidden = label.partition("##")
            words = "".join(letter for letter in shown if not "\ue000" <= letter <= "\uf8ff").strip()
            place = min((low.x + high.x) / 2, low.x + 45), (low.y + high.y) / 2
            _seen.append(({words, hidden.lstrip("#")}, window.rpartition("#")[2], place))
        return result

    return noted


for _name in LABELLED.split():
    setattr(imgui, _name, _noting(getattr(imgui, _name)))


class User:
    """With no display, it sends pyglet's events to the window. With one, xdotool moves the real mouse."""

    def __init__(self, target, size=None, backend="auto"):
        self.app = Application(find_scene(str(target)), backend)
        self.editor, self.bench, self.window = self.app.editor, self.app.bench, self.app.window
        self.size, self.real = size, not gpu().headless
        self._place, self._modifiers = (0, 0), 0
        if self.real:
            self.window.set_visible(True)
            self.wait(2)
            self._xdotool("windowfocus", "--sync", self.window._window)
        self.wait(4)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.app.close()

    def wait(self, frames=2, seconds=1 / 60, shown=True):
        """Offscreen, only `screenshot` paints the window, which would take most of a test's time."""
        for _ in range(frames):
            _seen.clear()
            self.app.events.poll()
            self.app.frame(seconds, self.size)
            if self.real and shown:
                self.app.present()
            assert not self.bench.faults, self.bench.faults[0]

    def screenshot(self, file=None):
        self.wait(1)
        self.app.paint()
        picture = self.bench.painter.surface.image()
        if file:
            picture.save(file)
        return picture

    @property
    def status(self):
        return self.app.layout.message.message if self.app.layout.message else ""

    def sees(self, label, within=None):
        """A label is a widget's text without its icon, or what follows its ##. `within` names a window."""
        return [place for labels, window, place in _seen if label in labels and within in (None, window)]

    def labels(self, within):
        return [label for labels, window, _ in _seen if window == within for label in labels]

    def find(self, target, within=None):
        """The last widget of that label, as popups are drawn last; or else a place in the window."""
        if not isinstance(target, str):
            return tuple(target)
        assert self.sees(target, within), f"no {target!r} among {[max(one[0], key=len) for one in _seen]}"
        return self.sees(target, within)[-1]

    def tab(self, dock):
        return tuple(imgui.internal.find_window_by_name(f"###{dock}").dc.dock_tab_item_rect.get_center())

    def at(self, x, y):
        """A point of the world."""
        return self.bench.viewport.view.to_window((x, y))

    def move(self, target, within=None):
        x, y = self.find(target, within)
        io, (width, height) = imgui.get_io(), self.window.get_size()
        self._place = x * width / io.display_size.x, height - y * height / io.display_size.y
        if self.real:
            scale = io.display_framebuffer_scale.x
            self._xdotool("mousemove", "--window", self.window._window, round(x * scale), round(y * scale))
        else:
            self._send("on_mouse_motion", *self._place, 0, 0)
        self.wait(1)

    def button(self, down, button="left"):
        if self.real:
            self._xdotool("mousedown" if down else "mouseup", BUTTONS[button][1])
        else:
            event = "on_mouse_press" if down else "on_mouse_release"
            self._send(event, *self._place, BUTTONS[button][0], self._modifiers)
        self.wait(1)

    def click(self, target, within=None, button="left", times=1):
        self.move(target, within)
        self.wait(1, seconds=0.31)  # so that it is no double click
        for _ in range(times):
            self.button(True, button)
            self.button(False, button)
        self.wait()

    def drag(self, *targets, button="left", steps=3):
        places = [self.find(target) for target in targets]
        self.move(places[0])
        self.wait(1, seconds=0.31)
        self.button(True, button)
        for (x, y), (to_x, to_y) in itertools.pairwise(places):
            for step in range(1, steps + 1):
                self.move((x + (to_x - x) * step / steps, y + (to_y - y) * step / steps))
        self.wait(1)
        self.button(False, button)
        self.wait()

    def scroll(self, notches):
        if self.real:
            self._xdotool("click", "--repeat", abs(notches), 4 if notches > 0 else 5)
        else:
            self._send("on_mouse_scroll", *self._place, 0, notches)
        self.wait()

    def hold(self, name, down=True):
        """By X11's name for the key, such as "Return", "F5", "z" or "ctrl"."""
        symbol, bit = MODIFIERS.get(name, (f"_{name}" if name.isdigit() else name.upper(), 0))
        self._modifiers = self._modifiers | bit if down else self._modifiers & ~bit
        if self.real:
            self._xdotool("keydown" if down else "keyup", name)
        else:
            self._send("on_key_press" if down else "on_key_release", getattr(key, symbol), self._modifiers)
        self.wait(1)

    def press(self, keys):
        """As in "ctrl+shift+z"."""
        *modifiers, name = keys.split("+")
        for modifier in modifiers:
            self.hold(modifier)
        if self.real:  # in one go, or a slow frame would make it repeat
            self._xdotool("key", name)
            self.wait()
        else:
            self.hold(name)
            self.hold(name, down=False)
        for modifier in modifiers:
            self.hold(modifier, down=False)
        self.wait(1)

    def type(self, text):
        if self.real:
            self._xdotool("type", "--", text)
        else:
            self._send("on_text", text)
        self.wait(2 + 2 * len(text) * self.real)

    def lose_focus(self):
        """As Alt+Tab does. The window is never told what is let go meanwhile."""
        self._send("on_deactivate")
        self.wait()
        self._send("on_activate")

    def choose(self, *labels):
        """A menu and its item. A node may have the menu's name."""
        for label in labels:
            self.click(label, "MainMenuBar" if self.sees(label, "MainMenuBar") else None)

    def _send(self, event, *arguments):
        self.window._allow_dispatch_event = True
        self.window.dispatch_event(event, *arguments)
        self.window._allow_dispatch_event = False

    def _xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], check=True)
        time.sleep(0.01)
