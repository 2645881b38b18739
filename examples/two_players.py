"""Seats and a bot: push the ball over the other's line. Add `--players human,human` to share a keyboard."""

from collections.abc import Callable

import tidewright as tw


class Tug(tw.RigidBody2D):
    seat: int = 0

    def _physics_process(self, delta: float) -> None:
        self.apply_central_force(tw.Input.get_vector(seat=self.seat) * (self.mass * 8))


class Main(tw.Node):
    def _ready(self) -> None:
        self.add_child(tw.Water2D(cell_size=0.4))
        self.tugs = [Tug(seat=0, position=(6, 7)), Tug(seat=1, position=(26, 11))]
        self.ball = tw.RigidBody2D(position=(16, 9))
        pictures = ("ui/emblem_red.png", "ui/emblem_blue.png", "bay/buoy.png")
        for body, picture in zip((*self.tugs, self.ball), pictures, strict=True):
            body.shape = tw.CircleShape2D(0.8)
            body.add_component(tw.Sprite(texture=picture, size=(1.8, 1.8)))
            self.add_child(body)
        for x, color in ((3, "#e2503f"), (29, "#3d7fe0")):
            self.add_child(tw.Line2D(points=[(x, 0), (x, 18)], width=0.15, default_color=color))

    def _physics_process(self, delta: float) -> None:
        if not 3 < self.ball.position.x < 29:
            self.get_tree().finish(winner=0 if self.ball.position.x > 16 else 1)


class Pusher(tw.Bot):
    def think(self, look: Callable[[], Main]) -> dict[str, float]:
        scene = look()
        behind_the_ball = scene.ball.position + (1.0 if self.seat else -1.0, 0)
        x, y = scene.tugs[self.seat].position.direction_to(behind_the_ball)
        return {"right": x, "left": -x, "up": y, "down": -y}


GAME = tw.Game("two-players", Main, seats=("Red", "Blue"), bot=Pusher)
