"""What lasts from one screen to the next: settings, pads, the device in use and messages."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.errors import TidewrightError
from tidewright.matches.replays import game_finder
from tidewright.projects.game import Game
from tidewright.projects.scripts import explain
from tidewright.shell.inspector import MakeInspector
from tidewright.shell.settings import Settings
from tidewright.shell.widgets.rich_text import RichText
from tidewright.shell.window.quality import AUTO, QUALITIES, AutoQuality, Quality
from tidewright.systems.audio.buses import MASTER, AudioServer
from tidewright.systems.audio.cues import Cues
from tidewright.systems.input.bindings import InputMap, device_of, label_of
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.reader import Replay
from tidewright.systems.translation.locales import standardized
from tidewright.systems.translation.server import preference
from tidewright.systems.ui import theme

if TYPE_CHECKING:
    from tidewright.systems.input.pads import Pads

BUSES = {MASTER: "master", "Effects": "effects", "Ambience": "ambience", "Music": "music"}
MESSAGE_SECONDS, SAVE_SECONDS = 12.0, 1.0
_PREFERRED = {"pad": ("pad", "key", "key2", "mouse"), "mouse": ("mouse", "key", "key2", "pad")}


class ShellContext:
    def __init__(self, settings: Settings | None = None, pads: Pads | None = None) -> None:
        self.settings, self.pads, self.cues = settings or Settings(), pads, Cues()
        self.device = "pad" if self.connected else "key"
        """What was last pressed: "key", "mouse" or "pad"."""
        self.played: dict[str, Game] = {}
        """By name. An author's own game joins the menu through this."""
        self.make_inspector: MakeInspector | None = None
        self.messages: list[str] = []
        self.auto_quality = AutoQuality()
        self._message_age = self._until_save = 0.0
        self._volumes: dict[str, float] = {}
        preference.follows_system = settings is not None
        self._language = preference.chosen
        if language := self.settings["text", "language"]:
            self._language = preference.chosen = standardized(language)

    @property
    def connected(self) -> list[int]:
        return [] if self.pads is None else list(self.pads.connected)

    @property
    def quality(self) -> Quality:
        name = self.settings["display", "quality"]
        return QUALITIES[self.auto_quality.choice if name == AUTO else name]

    @property
    def text_scale(self) -> float:
        return float(self.settings["text", "size"] / 100)

    def track_device(self, event: ControlEvent) -> None:
        if event.value > 0.5:
            self.device = device_of(event.control)

    def game_of(self, replay: Replay) -> Game:
        return game_finder(known=self.played.get(replay.header.game))(replay)

    def controls(self, game: Game) -> InputMap:
        """As the player has remapped them."""
        input_map = InputMap(game.actions)
        self.settings.apply_controls(game.name, game.mode, input_map)
        return input_map

    def prompt(self, input_map: InputMap, action: str) -> str:
        """The action's control on the device in use, or failing that on another."""
        order = _PREFERRED.get(self.device, ("key", "key2", "mouse", "pad"))
        controls = sorted(input_map.actions.get(action, ()), key=lambda one: order.index(device_of(one)))
        return label_of(controls[0], exact=True) if controls else f"{action}?"

    def notify(self, message: str) -> None:
        self.messages.append(message)

    def report(self, error: Exception, show: Callable[[str], None]) -> None:
        expected = isinstance(error, TidewrightError)
        whole = str(error) if expected else explain(error) or "".join(traceback.format_exception(error))
        print(f"tidewright: {whole.rstrip()}", file=sys.stderr)
        show(str(error) if expected else f"{type(error).__name__}: {error}")
        self.cues.play("shell/refuse.wav")

    def rumble(self, pad: int, weak: float, strong: float, duration: float) -> None:
        if self.pads is not None and self.settings["pads", "rumble"]:
            self.pads.rumble(pad, weak, strong, duration)

    def update(self, tree: Tree, seconds: float) -> None:
        """Once a frame, so that a change applies at once."""
        settings = self.settings
        tree.quality = self.quality.detail
        tree.reduced_motion = settings["display", "reduced_motion"]
        tree.text_scale, tree.color_blind = self.text_scale, settings["display", "color_blind"]
        if preference.chosen != self._language:  # by the settings' page, or by the game's own menu
            self._language = preference.chosen
            settings["text", "language"] = self._language or None
        for bus, name in BUSES.items():
            volume = (settings.volume(name) / 100) ** 2  # closer to how loud it seems
            if volume != self._volumes.get(bus, 1.0):
                AudioServer.set_bus_volume_linear(bus, volume)
                self._volumes[bus] = volume
        if self.device == "pad" and self.pads is not None and not self.connected:
            self.device = "key"
        self._until_save -= seconds
        if self._until_save <= 0:
            self._until_save = SAVE_SECONDS
            self._save()
        self._message_age += seconds * bool(self.messages)
        if self._message_age > MESSAGE_SECONDS:
            self._message_age, self.messages = 0.0, self.messages[1:]
        self.cues.mix()

    def close(self) -> None:
        self._save()
        self.cues.stop()
        preference.follows_system = False

    def _save(self) -> None:
        self.settings.save()
        while self.settings.messages:
            self.notify(self.settings.messages.pop(0))
            print(f"tidewright: {self.messages[-1]}", file=sys.stderr)


class Toast(Node2D):
    """Shows the context's messages in turn, over everything else."""

    def __init__(self, context: ShellContext) -> None:
        super().__init__(z_index=90)
        self._context = context

    def _draw(self, canvas: Canvas) -> None:
        for message in self._context.messages[:1]:
            label = RichText(message[:600], 17 * canvas.text_scale, 960)
            size = label.width + 44, label.height + 22
            left, bottom = (SCREEN.x - size[0]) / 2, SCREEN.y - 14 - size[1]
            canvas.draw_rect((left, bottom), size, theme.INK.with_alpha(0.97), radius=16)
            canvas.draw_rect((left, bottom), size, theme.EMBER, radius=16, width=2)
            label.draw(canvas, (left + 22, SCREEN.y - 25), theme.PARCHMENT, theme.GOLD)
