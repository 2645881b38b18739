"""The sandbox's spray, flotsam and sound. The particles and loops are laid out in effects.toml."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox import terrain
from tidewright.scenes.sandbox.fireballs import Fireball
from tidewright.scenes.sandbox.sandbox import Sandbox

TOOL_SOUNDS = {
    "crate": ("ui_move", "ui_accept"),
    "boat": ("ui_move", "ui_accept"),
    "raise": ("thud", "thud"),
    "dig": ("thud", "thud"),
    "freeze": ("freeze", "pour"),
    "dye": ("pour", "ui_move"),
    "storm": ("ui_accept", "ui_accept"),
}
"""For a tool's main use and its other. Fireballs and the dam have signals of their own."""


class Effects(tw.Node2D):
    cosmetic = True

    def _ready(self) -> None:
        self.sandbox = self.get_node("..", Sandbox)
        self.last_tool = self.sandbox.tool

    def _burst(self, name: str, place: tuple[float, float], count: float, power: float = 1.0) -> None:
        self.get_node(name, tw.GPUParticles2D).burst(place, count, power=power)

    def _physics_process(self, delta: float) -> None:
        tree, bay = self.get_tree(), self.sandbox.bay
        for _, fireball, transform in tree.world.query(Fireball, tw.Transform):
            self._burst("Flames", transform.position, 6 * fireball.power)
            self._burst("Steam", transform.position, 0.5, 0.2)
        boat = self.sandbox.boat
        if (speed := boat.linear_velocity.length()) > 2 and boat.get_component(tw.Hull).in_water:
            self._burst("Spray", boat.to_global((1.3, 0.0)), speed / 3, 0.3)
        if bay.storm:
            self._burst("Rain", (terrain.WIDTH / 2, terrain.HEIGHT / 2), 14 * bay.storm)
        self.get_node("Sounds/wind").volume_db = -60 * (1 - bay.storm) ** 2
        if self.last_tool != self.sandbox.tool:
            self.last_tool = self.sandbox.tool
            tw.play_sound("ui_move")

    def on_fireball_thrown(self) -> None:
        tw.play_sound("launch", random_pitch=1.08, random_volume_offset_db=2)

    def on_fireball_landed(self, place: tw.Vector2, power: float, in_water: bool) -> None:
        self._burst("Flames", place, 30 * power, 5.0 * power)
        self._burst("Steam", place, 9 * power, power)
        self._burst("Spray" if in_water else "Stones", place, (240 if in_water else 14) * power, power)
        tw.play_sound("splash" if in_water else "crumble", random_pitch=1.08, random_volume_offset_db=2)
        tw.Input.start_joy_vibration(0, 0.4, 0.4 * power, 0.2)

    def on_tool_used(self, tool: str, main: bool, fresh: bool) -> None:
        sound = TOOL_SOUNDS.get(tool, ("", ""))[not main]
        if sound and (fresh or not sound.startswith("ui_")):  # a click is not repeated
            tw.play_sound(sound)

    def on_hull_entered(self, entity: int) -> None:
        world = self.get_tree().world
        if world.get(entity, tw.Hull).climb < -1:  # the landing has already halved it
            self._burst("Spray", world.get(entity, tw.Transform).position, 50, 0.5)
            tw.play_sound("splash_small", random_pitch=1.08, random_volume_offset_db=2)

    def on_dam_changed(self, standing: bool) -> None:
        tw.play_sound("thud" if standing else "crumble")
        self._burst("Steam", terrain.DAM, 10)
        if not standing:
            self._burst("Stones", terrain.DAM, 40)
            self._burst("Planks", terrain.DAM, 24)
