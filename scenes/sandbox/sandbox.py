"""The bay's scene, and what each of its tools does."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox import terrain
from tidewright.scenes.sandbox.bay import Bay
from tidewright.scenes.sandbox.fireballs import throw_fireball
from tidewright.scenes.sandbox.floaters import Boat, make_crate
from tidewright.scenes.sandbox.toolbox import Toolbox
from tidewright.scenes.sandbox.tools import TOOLS

POINTER_SPEED = 20.0
MOST_CRATES = 60
SCULPT_RATE = 2.2
"""Metres a second, between the two limits below."""
LOWEST_BED, HIGHEST_BED = -3.2, 3.0
DYES = ("#ff4f8b", "#ffc629", "#8a4dff", "#ff6a2b", "#55e05a")


class Sandbox(Toolbox):
    TOOLS, SIZE = TOOLS, tw.Vector2(terrain.WIDTH, terrain.HEIGHT)

    pointer: tw.Vector2 = tw.Vector2(36.0, 17.0)

    fireball_thrown = tw.Signal[()]()
    fireball_landed = tw.Signal[tw.Vector2, float, bool]()
    """Where, how hard, and whether in water."""

    def _ready(self) -> None:
        self.bay, self.boat = self.get_node("Bay", Bay), self.get_node("Boat", Boat)
        for place in ((33.0, 20.5), (34.4, 21.2), (33.6, 22.3), (40.0, 8.0)):
            self._drop_crate(tw.Vector2(*place), 0.0)

    def _physics_process(self, delta: float) -> None:
        stick, steering = tw.Input.get_vector(), self.in_hand.name == "boat"
        self.boat.course = stick if steering else tw.Vector2()
        self.pointer = self.in_view(self.pointer + stick * (0.0 if steering else POINTER_SPEED * delta))
        self._use_held_buttons(delta)

    def _use(self, main: bool, fresh: bool, ready: bool, delta: float) -> None:
        tool, bay, place = self.in_hand, self.bay, self.pointer
        match tool.name:
            case "fireball" if ready:
                throw_fireball(self.get_tree().world, place, 1.0 if main else 1.7)
                self.fireball_thrown.emit()
            case "crate" if main and ready:
                self._drop_crate(place, 1.6)
            case "crate" if ready:
                self.get_tree().call_group("crates", "queue_free")
            case "boat" if main:
                self.boat.course = ((place - self.boat.position) / 3).limit_length()
            case "boat" if fresh:
                self.boat.position, self.boat.linear_velocity = place, (0.0, 0.0)
                self.boat.reset_physics_interpolation()
            case "raise" | "dig":
                way = 1 if main == (tool.name == "raise") else -1
                self._sculpt(place, tool.radius, SCULPT_RATE * delta * way)
            case "dam" if fresh:
                bay.set_dam(not bay.dam_standing)
            case "freeze":
                (bay.freeze if main else bay.thaw)(place, tool.radius)
            case "dye" if main:
                bay.pour_dye(place, tool.radius, DYES[self.dye])
            case "dye" if fresh:
                self.dye = (self.dye + 1) % len(DYES)
            case "storm" if fresh:
                bay.set_storm(not bay.stormy)

    def _sculpt(self, place: tw.Vector2, radius: float, height: float) -> None:
        here = self.bay.sample(place)
        bed = here.surface - here.depth
        if (height > 0 and bed < HIGHEST_BED) or (height < 0 and bed > LOWEST_BED):
            self.bay.sculpt(place, radius, height)

    def _drop_crate(self, place: tw.Vector2, height: float) -> None:
        tree = self.get_tree()
        for oldest in tree.get_nodes_in_group("crates")[: 1 - MOST_CRATES]:
            oldest.queue_free()
        self.add_child(make_crate(self.in_view(place, 1.0), tree.rng.randf_range(0, 1.57), height))

    def land_fireball(self, place: tw.Vector2, power: float) -> None:
        bay, radius = self.bay, TOOLS[0].radius * power
        bay.thaw(place, radius * 1.3)
        in_water = bay.sample(place).depth > 0.1
        bay.splash(place, radius, 0.9 * power)
        if not in_water:
            self._sculpt(place, radius, -0.35 * power)
        if place.distance_to(terrain.DAM) < 3.0:
            bay.set_dam(False)
        for body in self.find_children(tw.RigidBody2D):
            if (distance := body.position.distance_to(place)) < radius:
                blast = 6.0 * power * (1 - distance / radius)
                body.apply_central_impulse(place.direction_to(body.position) * (body.mass * blast))
        self.fireball_landed.emit(place, power, in_water)
