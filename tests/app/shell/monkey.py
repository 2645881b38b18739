"""Does at random all that a person can do to a window, and counts where it did so."""

import random
import socket
from collections import Counter

from tests.app.shell.sitting import ControlEvent, FakePad, PointerMoved, Sitting
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.input.bindings import CONTROLS
from tidewright.systems.input.devices import TextTyped
from tidewright.systems.net.addresses import LOOPBACK
from tidewright.systems.render.camera import SCREEN

ANY = [*sorted(one for one in CONTROLS if not one.startswith("key2:")), "key:lwindows", "key:65027"]
WAYS = [
    f"{device}{way}"
    for device in ("key:", "pad:dpad_", "pad:stick_")
    for way in ("up", "down", "left", "right")
]
MENUS = [*WAYS, "key:enter", "key:space", "key:tab", "key:backspace", "pad:a", "pad:a", "pad:x", "pad:y"]
MOUSE = [*["mouse:left"] * 6, "mouse:right", "mouse:middle", "mouse:wheel_up", "mouse:wheel_down"]
EXITS = ["key:escape", "pad:b", "pad:start", "key:f1", "key:f3", "pad:back", "key:f11"]
TEXTS = [
    *"az 09.:-/[{*%\\é東🌊",
    "\u0301",
    "-1",
    "1e999",
    "nan",
    "1, 2",
    "**",
    "{fire}",
    "localhost",
    "W" * 300,
]
SIZES = [
    (0, 0),
    (1, 1),
    (3, 700),
    (900, 2),
    (17, 9),
    (201, 333),
    (319, 181),
    (320, 180),
    (480, 270),
    (1400, 800),
]
SECONDS = (0.0, 0.004, 0.017, 0.017, 0.05, 0.05, 0.25)


def fence_in(monkeypatch):
    """Whatever is typed or switched on, sockets listen only on loopback, and reach only each other."""
    listeners, ports, bind, connect = [], {0}, socket.socket.bind, socket.socket.connect

    def bind_to_loopback(self, address):
        bind(self, (LOOPBACK, address[1] if address[1] in ports else 0))
        listeners.append(self)
        ports.add(self.getsockname()[1])

    def connect_to_our_own(self, address):
        if address not in [one.getsockname() for one in listeners if one.fileno() >= 0]:
            raise ConnectionRefusedError
        connect(self, address)

    def look_up(host, port, *rest, **named):
        if host != LOOPBACK:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (host, port))]

    monkeypatch.setattr(socket.socket, "bind", bind_to_loopback)
    for name in ("connect", "connect_ex"):
        monkeypatch.setattr(socket.socket, name, connect_to_our_own)
    monkeypatch.setattr(socket.socket, "sendto", None)
    monkeypatch.setattr(socket, "getaddrinfo", look_up)


def whereabouts(screen):
    """What would take the next press."""
    front = screen.pages[-1] if screen.pages else getattr(screen, "menu", None) or screen
    found = {type(screen.inspector or front).__name__}
    if front is screen and screen.overlays.shown:
        found.add(screen.overlays.shown)
    return found


class Monkey:
    def __init__(self, seed, drawn):
        """It draws one frame in `drawn`."""
        self.rng, self.drawn = random.Random(seed), drawn
        self.acts, self.frames = Counter(), Counter()
        self._held, self._pads = [], 1

    def visit(self, place, arrive, acts, beside=lambda: None):
        """Stays until it has done `acts` things at `place`. When it has wandered off, it comes back anew."""
        goal = self.acts[place] + acts
        while self.acts[place] < goal:
            with Sitting(arrive[0](), device="pad") as sitting:
                sitting.resize(320, 180)
                for step in arrive[1:]:
                    step(sitting)
                assert place in whereabouts(sitting.screen), whereabouts(sitting.screen)
                self._watch_for_swallowed_errors(sitting)
                self._held, away = [], 0
                self._draw(sitting)
                while sitting.screen is not None and self.acts[place] < goal and away < min(acts // 4, 15):
                    here = whereabouts(sitting.screen)
                    self.acts.update(here)
                    away += place not in here
                    self._act(sitting)
                    beside()

    def _watch_for_swallowed_errors(self, sitting):
        report = sitting.context.report

        def only_if_expected(error, show):
            if not isinstance(error, TidewrightError):
                raise error
            report(error, show)

        sitting.context.report = only_if_expected

    def _act(self, sitting):
        rng, screen = self.rng, sitting.screen
        acts = (
            self._press,
            self._click,
            self._move,
            self._type,
            self._plug,
            self._resize,
            self._look_away,
            self._play,
        )
        for _ in range(rng.choice((1, 1, 1, 4))):  # several events may come in one frame
            rng.choices(acts, (50, 22, 8, 6, 3, 1.5, 2, 4))[0](sitting)
        while len(self._held) > rng.choice((0, 0, 1, 3)):
            control, pad = self._held.pop(rng.randrange(len(self._held)))
            self._send(sitting, control, 0.0, pad)
        sitting.loop.frame(rng.choice(SECONDS))
        if isinstance(screen, ViewerScreen):
            assert (screen.problem, screen.playback.error) == ("", "")
        if isinstance(screen, LiveScreen) and screen.match.recorder:
            assert screen.match.recorder.problem == ""
        if sitting.screen is not None and rng.randrange(self.drawn) == 0:
            self._draw(sitting)

    def _draw(self, sitting):
        self.frames.update(whereabouts(sitting.screen))
        sitting.draw()

    def _send(self, sitting, control, value, pad):
        if not pad or pad in sitting.context.connected:
            sitting.loop.devices._events.append(ControlEvent(control, value, pad))

    def _press(self, sitting, control=None):
        rng, actions = self.rng, sitting.screen.tree.input_map.actions
        own = [one.replace("key2:", "key:") for controls in actions.values() for one in controls] or ANY
        control = control or rng.choice(rng.choices((MENUS, own, ANY, EXITS), (8, 6, 5, 1))[0])
        pad = rng.choice(sitting.context.connected or [99]) if control.startswith("pad:") else 0
        self._send(
            sitting, control, rng.choice((1.0, 1.0, rng.random())) if "stick_" in control else 1.0, pad
        )
        self._held.append((control, pad))

    def _click(self, sitting):
        self._move(sitting)
        self._press(sitting, self.rng.choice(MOUSE))

    def _move(self, sitting):
        rng, shown = self.rng, [one for one in sitting.screen.gui.controls if one.is_visible_in_tree()]
        share, luck = Vector2(rng.random(), rng.random()), rng.random()
        if luck < 0.05:  # a drag goes on outside the window
            sitting.loop.devices._events.append(PointerMoved(*(share - (0.5, 0.5)) * 6000))
        elif luck < 0.5 and shown:
            control = rng.choice(shown)
            sitting.point(control._to_screen(control.size * share))
        else:
            sitting.point(SCREEN * share)

    def _type(self, sitting):
        sitting.loop.devices._events.append(TextTyped(self.rng.choice(TEXTS)))

    def _plug(self, sitting):
        pads = sitting.loop.devices.pads.connected
        if len(pads) > self.rng.randrange(4):
            del pads[self.rng.choice(list(pads))]
        else:
            self._pads += 1
            pads[self._pads] = FakePad()

    def _resize(self, sitting):
        sitting.resize(*self.rng.choice(SIZES))
        self._draw(sitting)
        if sitting.loop.window.width > 1000 or self.rng.random() < 0.5:
            sitting.resize(320, 180)

    def _look_away(self, sitting):
        sitting.loop.window.dispatch_event(self.rng.choice(("on_deactivate", "on_deactivate", "on_activate")))

    def _play(self, sitting):
        """Chance alone never gets past a draft."""
        screen = sitting.screen
        table = screen.tree.get_first_node_in_group("tw.tables")
        if table is not None and table.legal and not screen.pages:
            screen.tree.world.activate()
            table.submit(self.rng.choice(table.legal))
