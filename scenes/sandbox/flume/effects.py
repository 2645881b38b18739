"""The flume's fire, dust, sound and rumble. The particles and loops are laid out in effects.toml."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox.flume.flume import MORTAR, Flume

TOOL_SOUNDS = {
    "pour": ("pour", "ui_move"),
    "crate": ("ui_move", "ui_move"),
    "ship": ("ui_move", "ui_accept"),
    "wheel": ("flume/ratchet", "flume/ratchet"),
    "paddle": ("ui_move", "ui_accept"),
    "reset": ("ui_accept", "ui_accept"),
}
"""For a tool's main use and its other. Stones, fireballs and plugs have signals of their own."""
REEF, SURF_HEIGHT = (22.0, 5.0), 6.2
"""A wave is heard to break when it stands this high over that point."""
SURF_GAP, CLATTER_GAP = 4.0, 0.07


class FlumeEffects(tw.Node2D):
    cosmetic = True

    def _ready(self) -> None:
        self.flume = self.get_node("..", Flume)
        self.last_tool = self.flume.tool
        self.last_heard: dict[str, float] = {}

    def _burst(self, name: str, place: tuple[float, float], count: float, power: float = 1.0) -> None:
        self.get_node(name, tw.GPUParticles2D).burst(place, count, power=power)

    def _play_spaced(self, sound: str, gap: float) -> bool:
        """Unless it was played in the last `gap` seconds."""
        now = tw.get_time(self)
        if 0 <= now - self.last_heard.get(sound, -gap) < gap:
            return False
        self.last_heard[sound] = now
        tw.play_sound(sound)
        return True

    def _physics_process(self, delta: float) -> None:
        flume = self.flume
        for shot in flume.pieces("shots"):
            self._burst("Flames", shot.position, 5)
            self._burst("Steam", shot.position, 0.4, 0.2)
        if self.get_tree().tick % 6 == 0:
            reef = flume.liquid.sample(REEF)
            if (
                reef.surface > SURF_HEIGHT
                and reef.velocity.x > 1
                and self._play_spaced("flume/surf", SURF_GAP)
            ):
                tw.Input.start_joy_vibration(0, 0.5, 0.3, 0.9)
        if self.last_tool != flume.tool:
            self.last_tool = flume.tool
            tw.play_sound("ui_move")

    def on_tool_used(self, tool: str, main: bool, fresh: bool) -> None:
        sound = TOOL_SOUNDS.get(tool, ("", ""))[not main]
        if sound and (fresh or not sound.startswith("ui_")):  # a click is not repeated
            tw.play_sound(sound)
        if tool == "wheel":
            tw.Input.start_joy_vibration(0, 0.25, 0.0, 0.15)

    def on_stone_laid(self, place: tw.Vector2) -> None:
        self._play_spaced("flume/clack", CLATTER_GAP)

    def on_stone_broken(self, place: tw.Vector2) -> None:
        self._burst("Stones", place, 3)
        self._play_spaced("thud", CLATTER_GAP)

    def on_fireball_thrown(self) -> None:
        self._burst("Steam", MORTAR + (0.8, 0.5), 4, 0.6)
        tw.play_sound("launch", random_pitch=1.08, random_volume_offset_db=2)

    def on_fireball_landed(self, place: tw.Vector2, power: float, in_water: bool) -> None:
        self._burst("Flames", place, 30 * power, 5.0 * power)
        self._burst("Steam", place, 9 * power, power)
        tw.play_sound("splash" if in_water else "crumble", random_pitch=1.08, random_volume_offset_db=2)
        tw.Input.start_joy_vibration(0, 0.4, 0.4 * power, 0.2)

    def on_plug_moved(self, place: tw.Vector2, pulled: bool) -> None:
        self._play_spaced("flume/pop" if pulled else "thud", CLATTER_GAP)
        tw.Input.start_joy_vibration(0, 0.5, 0.1, 0.08)

    def on_pushed(self) -> None:
        tw.play_sound("flume/heave")
        tw.Input.start_joy_vibration(0, 0.0, 0.25, 1.2)

    def on_hull_entered(self, entity: int) -> None:
        if self.get_tree().world.get(entity, tw.Velocity).linear.y < -3:
            self._play_spaced("splash_small", 0.2)
