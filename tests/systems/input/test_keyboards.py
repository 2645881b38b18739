"""The Windows and macOS keyboards, given what those systems would send."""

import runpy
import string
from pathlib import Path

import pyglet
import pytest

from tidewright.systems.gpu.context import gpu

gpu()  # pyglet's input modules need to know first whether there is a display

from pyglet.event import EventDispatcher  # noqa: E402
from pyglet.window import key  # noqa: E402

from tidewright.systems.input.bindings import CONTROLS  # noqa: E402
from tidewright.systems.input.keyboards import macos, windows, x11  # noqa: E402
from tidewright.systems.input.layout import Layout  # noqa: E402

DOWN, UP = windows.KEYDOWN, windows.KEYUP
VK_RETURN, VK_CONTROL, VK_MENU, VK_UP, VK_NUMPAD8 = 0x0D, 0x11, 0x12, 0x26, 0x68
KEYS = {control[4:] for control in CONTROLS if control.startswith("key:")}


class Window(EventDispatcher):
    event_types = ["on_key_press", "on_key_release", "on_deactivate"]

    def __init__(self):
        self.events, self.passed_on = [], []
        self._event_handlers = dict.fromkeys(windows.KEY_MESSAGES, lambda *one: self.passed_on.append(one))

    def heard(self):
        keys = " ".join(f"{'-+'[int(event.value)]}{event.control[4:]}" for event in self.events)
        self.events.clear()
        return keys


class Windows(Window):
    """Also user32. Its layouts give a virtual key, and what that types, for a few scan codes."""

    FRENCH = ((0x10, "A", "aA"), (0x11, "Z", "zZ"), (0x02, "1", "&1"), (0x1A, "\xdd", "^¨"))
    RUSSIAN = ((0x1E, "A", "фФ"), (0x11, "W", "цЦ"))

    def __init__(self):
        super().__init__()
        self.layout, self.unqueued = self.FRENCH, []
        self.keyboard = windows.WindowsKeyboard(self, self.events.append, self, self.unqueued)

    def post(self, *messages):
        """Each is (kind, virtual key, scan code, whether marked as down already, time)."""
        self.queue = [(*one, *(False, 0)[len(one) - 3 :]) for one in messages]
        while self.queue:
            kind, virtual, code, repeat, self.time = self.queue.pop(0)
            self._event_handlers[kind](kind, virtual, code << 16 | (repeat or kind == UP) << 30)
        return self.heard()

    def GetMessageTime(self):
        return self.time

    def PeekMessageW(self, message, *filters):
        for _, _, code, _, time in self.queue[:1]:
            message.contents.lParam, message.contents.time = code << 16, time
        return bool(self.queue)

    def GetKeyboardLayout(self, thread):
        return id(self.layout)

    def MapVirtualKeyW(self, value, kind):
        if kind == windows.SCAN_TO_VK:
            return next((ord(virtual) for code, virtual, _ in self.layout if code == value), 0)
        return {VK_UP: 0x48, ord("Z"): 0x11}.get(value, 0) if kind == windows.VK_TO_SCAN else 0

    def ToUnicode(self, virtual, code, state, text, room, flags):
        typed = next((typed for one, _, typed in self.layout if one == code), None)
        text.value = typed[bool(state[windows.VK_SHIFT])] if typed else ""
        return -1 if text.value == "^" else len(text.value)


class Mac(Window):
    """Also Carbon, with a Russian layout in use and a French one for shortcuts."""

    SOURCES = (None, {0x0D: "цЦ"}, {0x0C: "aA", 0x0D: "zZ"})
    layout_data = None

    def __init__(self, shape=b"ANSI"):
        super().__init__()
        self.keymap, self.freed = {0x2A: key.BACKSLASH, 0x24: key.RETURN, 0x3A: key.LOPTION}, []
        self.KBGetLayoutType, self.LMGetKbdType = lambda kind: int.from_bytes(shape), lambda: 40
        self.TISCopyCurrentKeyboardLayoutInputSource = lambda: 1
        self.TISCopyCurrentASCIICapableKeyboardLayoutInputSource = lambda: 2
        self.TISGetInputSourceProperty = self.CFDataGetBytePtr = lambda source, *name: source.value
        self.CFRelease = lambda source: self.freed.append(source.value)
        self.keyboard = macos.MacKeyboard(self, self.events.append, self, self.keymap)

    def UCKeyTranslate(self, table, code, action, modifiers, kind, options, dead, room, length, text):
        if typed := self.SOURCES[table.value].get(code):
            text[0], length.contents.value = ord(typed[bool(modifiers)]), 1

    def tap(self, *codes):
        for code in codes:
            self.dispatch_event("on_key_press", self.keymap.get(code), 0)
            self.dispatch_event("on_key_release", self.keymap.get(code), 0)
        return self.heard()


def layout_of(system):
    return Layout.of(*system.keyboard.read_layout(), lambda label: True)


def test_every_key_can_be_pressed_on_every_system():
    assert {*x11._PLACES.values(), *x11._KEYSYMS.values()} == KEYS
    assert {*windows._PLACES.values(), *windows._SHIFTS.values()} == KEYS
    mac = Mac()
    mac.keymap |= {code: symbol for code, symbol in pyglets_keymap().items() if code not in mac.keymap}
    assert {one[1:] for one in mac.tap(*range(128)).split()} >= KEYS


def pyglets_module():
    """Its package loads only on macOS."""
    return runpy.run_path(str(Path(pyglet.__file__).parent / "libs/darwin/quartzkey.py"))


def pyglets_keymap():
    return pyglets_module()["keymap"]


def test_the_macs_key_codes_agree_with_pyglets():
    codes, mac = pyglets_module(), Mac()
    names = {name: name for name in string.ascii_lowercase + string.digits}
    names |= {name: name.upper() for name in ("comma", "period", "slash", "backslash", "semicolon", "minus")}
    names |= {"equal": "EQUALS", "apostrophe": "QUOTE", "grave": "BACKQUOTE"}
    names |= {"bracketleft": "LEFTBRACKET", "bracketright": "RIGHTBRACKET"}
    for name, theirs in names.items():
        assert mac.tap(codes[f"QZ_{theirs}"]) == f"+{name} -{name}"


def test_windows_goes_by_scan_code_and_leaves_pyglet_its_messages():
    system = Windows()
    assert system.post((DOWN, ord("Z"), 0x11), (DOWN, ord("Z"), 0x11, True), (UP, ord("W"), 0x11)) == "+w -w"
    assert len(system.passed_on) == 3 and system.unqueued == list(windows.KEY_MESSAGES)
    assert system.post((DOWN, VK_UP, 0), (DOWN, ord("Z"), 0), (DOWN, 0xE5, 0)) == "+up +w"
    system.keyboard.close()
    assert system.post((DOWN, ord("Q"), 0x1E)) == ""


def test_windows_tells_the_numpad_from_its_twins():
    system = Windows()
    assert system.post((DOWN, VK_NUMPAD8, 0x48), (UP, VK_UP, 0x48)) == "+num_8 -num_8"
    assert system.post((DOWN, VK_UP, 0x48), (DOWN, VK_UP, 0x148, True)) == "+num_8 +up"
    assert system.post((DOWN, VK_RETURN, 0x1C), (DOWN, VK_RETURN, 0x11C, True)) == "+enter +num_enter"


def test_altgr_is_not_ctrl_but_ctrl_and_then_alt_are_both():
    system = Windows()
    altgr = [(kind, *one) for kind in (DOWN, UP) for one in ((VK_CONTROL, 0x1D), (VK_MENU, 0x138))]
    assert system.post(*altgr) == "+ralt -ralt"
    assert system.post((DOWN, VK_CONTROL, 0x1D, False, 5), (DOWN, VK_MENU, 0x138, False, 9)) == "+lctrl +ralt"


def test_each_shift_has_its_own_release_on_windows():
    system = Windows()
    assert system.post((DOWN, windows.VK_SHIFT, 0x2A), (UP, windows.VK_SHIFT, 0x12A)) == ""
    for event in ("on_key_press", "on_key_release"):
        for symbol in (key.LSHIFT, key.RSHIFT, key.Z):
            system.dispatch_event(event, symbol, 0)
    assert system.heard() == "+lshift +rshift -lshift -rshift"


def test_a_key_that_repeats_as_focus_returns_is_not_pressed_again():
    system = Windows()
    assert system.post((DOWN, 0x7A, 0x57)) == "+f11"
    system.dispatch_event("on_deactivate")
    assert system.post((DOWN, 0x7A, 0x57, True), (UP, 0x7A, 0x57)) == ""
    assert system.post((DOWN, 0x7A, 0x57)) == "+f11"


def test_windows_layouts_are_followed():
    system = Windows()
    french = layout_of(system)
    assert (french.labels, french.key_for("a")) == ({"q": "A", "w": "Z", "1": "1", "bracketleft": "^"}, "q")
    system.layout = system.RUSSIAN
    assert (layout_of(system).labels, layout_of(system).latin["a"][0]) == ({"a": "Ф", "w": "Ц"}, "a")


def test_a_mac_reads_its_layouts_and_gives_back_what_it_took():
    mac = Mac()
    layout = layout_of(mac)
    assert (layout.labels, layout.key_for("a"), mac.freed) == ({"w": "Ц"}, "q", [1, 2])
    assert mac.tap(0x24, 0x3A, 0x7F) == "+enter -enter +lalt -lalt"
    mac.keyboard.close()
    assert mac.keymap == {0x2A: key.BACKSLASH, 0x24: key.RETURN, 0x3A: key.LOPTION}


@pytest.mark.parametrize(("shape", "name"), [(b"ANSI", "grave"), (b"ISO ", "intl_backslash")])
def test_european_macs_swap_two_codes(shape, name):
    mac = Mac(shape)
    layout_of(mac)
    assert mac.tap(0x32) == f"+{name} -{name}"


def test_nothing_stays_held_under_cmd():
    mac = Mac()
    mac.dispatch_event("on_key_press", mac.keymap[0x0D], 0)
    mac.dispatch_event("on_key_press", key.LCOMMAND, key.MOD_COMMAND)
    for _ in range(2):
        mac.dispatch_event("on_key_press", mac.keymap[0x09], key.MOD_COMMAND)
    mac.dispatch_event("on_key_release", key.LCOMMAND, 0)
    assert mac.heard() == "+w +lcommand -w +v -v +v -v -lcommand"
