"""The flume's scene, and what each of its tools does."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox.flume import pieces
from tidewright.scenes.sandbox.flume.paddle import Paddle
from tidewright.scenes.sandbox.flume.waterworks import Waterworks, Wheel
from tidewright.scenes.sandbox.toolbox import Tool, Toolbox

TOOLS = (
    Tool("pour", "Pour", "Pour", "Next colour", 0.0),
    Tool("wall", "Walls", "Draw", "Erase", 0.6),
    Tool("crate", "Crates", "Drop", "Drop one that sinks", 0.5),
    Tool("ship", "Boats", "Launch", "Clear boats and crates", 0.5),
    Tool("fireball", "Fireball", "Throw", "Throw a big one", 1.2),
    Tool("plug", "Plugs", "Pull or put back", "All of them", 0.0),
    Tool("wheel", "Wheel", "Spin it", "Spin it backwards", 0.0),
    Tool("paddle", "Paddle", "Send a wave", "Stop its clock", 0.0),
    Tool("reset", "Reset", "Start again", "Only the water", 0.0),
)
DYES = (None, "#ff4f8b", "#ffc629", "#8a4dff", "#55e05a")
POINTER_SPEED, DRAWING_SPEED = 11.0, 5.0
MOST = {"stones": 160, "cargo": 20, "shots": 8}
"""Of each group. The oldest make way."""
MORTAR, BARREL = tw.Vector2(1.7, 15.35), 1.0
WHEEL_SPEED = 5.0
JUG_MOUTH = tw.RectangleShape2D((0.6, 0.6))


class Flume(Toolbox):
    TOOLS, SIZE = TOOLS, tw.Vector2(32.0, 18.0)

    pointer: tw.Vector2 = tw.Vector2(17.0, 12.0)
    wall_end: tw.Vector2 | None = None
    """Where the wall that is being drawn has got to."""
    launched: int = 0

    fireball_thrown = tw.Signal[()]()
    fireball_landed = tw.Signal[tw.Vector2, float, bool]()
    """Where, how hard, and whether in water."""
    stone_laid = tw.Signal[tw.Vector2]()
    stone_broken = tw.Signal[tw.Vector2]()

    def _ready(self) -> None:
        self.liquid, self.jug = self.get_node("Liquid", tw.Liquid2D), self.get_node("Jug", tw.LiquidTap2D)
        self.works, self.paddle = self.get_node("Works", Waterworks), self.get_node("Paddle", Paddle)
        self.wheel, self.axle = self.get_node("Wheel", Wheel), self.get_node("Axle", tw.PinJoint2D)
        self.start_again()

    def start_again(self) -> None:
        for group in MOST:
            self._remove(self.pieces(group))
        self.paddle.reset()
        self.launched = self.dye = 0
        pieces.moor(self._launch(tw.Vector2(3.6, 5.2)))
        self._add("cargo", pieces.make_crate(tw.Vector2(27.7, 13.65), 0.0, heavy=False))
        self.works.refill()

    def pieces(self, group: str) -> list[tw.Node2D]:
        """The oldest first."""
        return self.get_tree().get_nodes_in_group(group)

    def _physics_process(self, delta: float) -> None:
        speed = POINTER_SPEED if self.wall_end is None else DRAWING_SPEED
        self.pointer = self.in_view(self.pointer + tw.Input.get_vector() * (speed * delta))
        self.jug.flowing = self.axle.motor_enabled = False
        if self.in_hand.name != "wall" or not tw.Input.is_action_pressed("fire"):
            self.wall_end = None
        self._use_held_buttons(delta)
        if self.paddle.phase == "pushing":
            self._break([stone for stone in self.pieces("stones") if self.paddle.reaches(stone.position)])
        self._remove([body for body in self.pieces("cargo") if body.position.y < 0])

    def _use(self, main: bool, fresh: bool, ready: bool, delta: float) -> None:
        place = self.pointer
        match self.in_hand.name:
            case "pour" if main:
                self.jug.position = self._room_for(JUG_MOUTH, place)
                self.jug.flowing, self.jug.color = True, DYES[self.dye]
            case "pour" if fresh:
                self.dye = (self.dye + 1) % len(DYES)
            case "wall" if main:
                self._draw_wall(place, fresh)
            case "wall":
                self._break_walls(place, self.in_hand.radius + pieces.STONE_RADIUS)
            case "crate" if ready:
                tilt = self.get_tree().rng.randf_range(-0.3, 0.3)
                self._add("cargo", pieces.make_crate(self._room_for(pieces.CRATE, place), tilt, not main))
            case "ship" if main and ready:
                self._launch(place)
            case "ship" if ready:
                self._remove(self.pieces("cargo"))
            case "fireball" if ready:
                self._throw(place, 1.0 if main else 1.7)
            case "plug" if fresh:
                plugs = [self.works.nearest_plug(place)] if main else self.works.plugs
                pull = not any(plug.pulled for plug in plugs)
                for plug in plugs:
                    plug.set_pulled(pull)
            case "wheel":
                self.axle.motor_enabled = True
                self.axle.motor_target_velocity = -WHEEL_SPEED if main else WHEEL_SPEED
            case "paddle" if main:
                self.paddle.send_wave()
            case "paddle" if fresh:
                self.paddle.automatic = not self.paddle.automatic
            case "reset" if fresh and main:
                self.start_again()
            case "reset" if fresh:
                self.paddle.reset()
                self.works.refill()

    def _room_for(
        self, shape: tw.RectangleShape2D | tw.ConvexPolygonShape2D, place: tw.Vector2
    ) -> tw.Vector2:
        """The place, or the first one over it that is clear of the ground and of other things."""
        place = self.in_view(place, 1.1)
        while place.y < self.SIZE.y and tw.intersect_shape(self.get_tree(), shape, place):
            place += (0.0, 0.25)
        return place

    def _add(self, group: str, piece: tw.Node2D) -> None:
        self._remove(self.pieces(group)[: 1 - MOST[group]])
        self.add_child(piece)

    def _remove(self, nodes: list[tw.Node2D]) -> None:
        for node in nodes:
            self.remove_child(node)  # at once, so that water can be filled in where it was
            node.queue_free()

    def _launch(self, place: tw.Vector2) -> tw.RigidBody2D:
        team = ("red", "blue")[self.launched % 2]
        self.launched += 1
        ship = pieces.make_ship(self._room_for(pieces.HULL, place), team)
        self._add("cargo", ship)
        return ship

    def _draw_wall(self, place: tw.Vector2, fresh: bool) -> None:
        if fresh or self.wall_end is None:
            self.wall_end, half = place, (pieces.STONE_PITCH / 2, 0.0)
            self._lay_stone(place - half, place + half)
        while self.wall_end.distance_to(place) >= pieces.STONE_PITCH:
            start = self.wall_end
            self.wall_end = start + start.direction_to(place) * pieces.STONE_PITCH
            self._lay_stone(start, self.wall_end)

    def _lay_stone(self, start: tw.Vector2, end: tw.Vector2) -> None:
        stone = pieces.make_stone(start, end, self.get_tree().rng.randi_range(1, 3))
        self._add("stones", stone)
        self.stone_laid.emit(stone.position)

    def _break_walls(self, place: tw.Vector2, radius: float) -> None:
        self._break([stone for stone in self.pieces("stones") if stone.position.distance_to(place) < radius])

    def _break(self, stones: list[tw.Node2D]) -> None:
        for stone in stones:
            self.stone_broken.emit(stone.position)
        self._remove(stones)

    def _throw(self, target: tw.Vector2, power: float) -> None:
        muzzle = MORTAR + pieces.lob(MORTAR, target).normalized() * BARREL
        picture = tw.Sprite(texture="fx/fireball.png", size=(0.7 * power, 0.7 * power))
        shot = pieces.Shot(position=muzzle, groups=["shots"], components=[picture], z_index=6)
        shot.velocity, shot.power = pieces.lob(muzzle, target), power
        self._add("shots", shot)
        shot.burst.connect(self.land_fireball)
        self.fireball_thrown.emit()

    def land_fireball(self, place: tw.Vector2, power: float, in_water: bool) -> None:
        radius = 1.2 * power
        self.liquid.explode(place, radius, 6.0 + 3.0 * power)
        self._break_walls(place, 0.7 * radius)
        if (plug := self.works.nearest_plug(place)).position.distance_to(place) < radius:
            plug.set_pulled(True)
        for body in self.find_children(tw.RigidBody2D):
            if (distance := body.position.distance_to(place)) < 2 * radius:
                blast = 7.0 * power * (1 - distance / (2 * radius))
                body.apply_central_impulse(place.direction_to(body.position) * (body.mass * blast))
        self.fireball_landed.emit(place, power, in_water)
