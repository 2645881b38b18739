"""An Xbox 360 pad made of a FIFO. Its bytes are read by pyglet's own evdev code, as a real pad's are."""

import ctypes
import os
import select
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("its pad is an evdev device", allow_module_level=True)

from tidewright.systems.gpu.context import gpu

gpu()  # pyglet's input modules need to know first whether there is a display

from pyglet.input import Device  # noqa: E402
from pyglet.input.linux import evdev  # noqa: E402

BUTTONS = {"a": 0x130, "b": 0x131, "x": 0x133, "y": 0x134, "lb": 0x136, "rb": 0x137, "back": 0x13A}
BUTTONS |= {"start": 0x13B, "guide": 0x13C, "ls": 0x13D, "rs": 0x13E}
STICK, TRIGGER, HAT = (-32768, 32767), (0, 255), (-1, 1)
AXES = {"x": (0, STICK), "y": (1, STICK), "z": (2, TRIGGER), "rx": (3, STICK), "ry": (4, STICK)}
AXES |= {"rz": (5, TRIGGER), "hat_x": (16, HAT), "hat_y": (17, HAT)}


class FifoDevice(evdev.EvdevDevice):
    """Only the constructor is replaced, because a FIFO cannot answer its ioctls."""

    def __init__(self, path):
        self._filename, self._fileno = str(path), None
        self._id = evdev.InputID(bustype=3, vendor=0x045E, product=0x028E, version=0x114)
        self.ff_types, self.control_map = [], {}
        for name, (code, (low, high)) in AXES.items():
            axis = evdev.EvdevAbsoluteAxis(name, low, high, name, inverted=name == "hat_y")
            self.control_map[evdev.EV_ABS, code] = axis
        for name, code in BUTTONS.items():
            self.control_map[evdev.EV_KEY, code] = evdev.EvdevButton(None, name)
        for (kind, code), control in self.control_map.items():
            control.event_type, control.event_code = kind, code
        self.controls = list(self.control_map.values())
        self._poll, self._event_queue, self._syn_dropped = select.poll(), [], False
        self._event_size, self._event_buffer = ctypes.sizeof(evdev.InputEvent), (evdev.InputEvent * 64)()
        Device.__init__(self, None, "Microsoft X-Box 360 pad")


class VirtualPad:
    def __init__(self, path):
        os.mkfifo(path)
        self._fifo = os.open(path, os.O_RDWR)
        self.controller = evdev._create_controller(FifoDevice(path))

    def _send(self, kind, code, value):
        events = [(kind, code, value), (evdev.EV_SYN, evdev.SYN_REPORT, 0)]
        os.write(self._fifo, b"".join(bytes(evdev.InputEvent(evdev.Timeval(), *event)) for event in events))

    def button(self, name, down):
        self._send(evdev.EV_KEY, BUTTONS[name], int(down))

    def tap(self, name):
        self.button(name, True)
        self.button(name, False)

    def axis(self, name, amount):
        """From -1 to 1 as the kernel has it, where y grows downwards."""
        code, (_, high) = AXES[name]
        self._send(evdev.EV_ABS, code, round(amount * high))

    def close(self):
        os.close(self._fifo)
