"""Pick up every crate in the bay."""

from collections.abc import Callable

import tidewright as tw


class Bay(tw.Node2D):
    collected: int = 0
    seconds: float = 0.0

    def _ready(self) -> None:
        self.total = len(self.get_tree().get_nodes_in_group("crates"))

    def _physics_process(self, delta: float) -> None:
        if not self.get_tree().finished:
            self.seconds += delta

    def on_boat_touched(self, body: tw.Node) -> None:
        if isinstance(body, tw.Node2D) and body.is_in_group("crates"):
            self.get_node("%Sea").splash(body.global_position, radius=1.0, depth=0.3)
            body.queue_free()
            self.collected += 1
            if self.collected == self.total:
                self.get_tree().finish(winner=0)


class Boat(tw.RigidBody2D):
    thrust: float = 4.0  # m/s²; a scene file may set any attribute that is declared here
    rudder: float = 12.0

    def _physics_process(self, delta: float) -> None:
        ahead = tw.Vector2.from_angle(self.rotation)
        if course := tw.Input.get_vector():
            turn = min(max(ahead.angle_to(course), -1.0), 1.0)
            self.apply_torque(self.mass * (turn * self.rudder - 3 * self.angular_velocity))
            self.apply_central_force(ahead * (self.mass * self.thrust * max(ahead.dot(course), 0.2)))
        if tw.Input.is_action_just_pressed("fire"):
            self.get_node("%Sea").splash(self.position - ahead * 3, radius=1.8, depth=0.7)


class Hud(tw.Node2D):
    """Beneath a CanvasLayer, the screen is 1280 x 720 from its lower left."""

    bay: Bay

    def _draw(self, canvas: tw.Canvas) -> None:
        bay = self.bay
        canvas.draw_rect((520, 650), (240, 52), "#14233cdd", radius=26)
        canvas.draw_texture("bay/crate.png", (556, 676), (28, 28))
        canvas.draw_string(f"{bay.collected} / {bay.total}", (582, 676), 24, "#ffc857", bold=True)
        canvas.draw_string(f"{bay.seconds:.1f} s", (738, 676), 22, "#fbf1dc", align="right")
        if prompt := tw.Input.get_prompt("fire"):
            canvas.draw_prompt(prompt, (24, 32), text="Make a wave")


class Skipper(tw.Bot):
    """Plays in `tidewright simulate`: it heads for each crate in turn."""

    def think(self, look: Callable[[], Bay]) -> dict[str, float]:
        bay = look()
        if (crate := bay.get_tree().get_first_node_in_group("crates")) is None:
            return {}
        x, y = bay.get_node("Boat").position.direction_to(crate.position)
        return {"right": max(x, 0), "left": max(-x, 0), "up": max(y, 0), "down": max(-y, 0)}
