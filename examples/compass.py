"""Custom drawing, and a camera that follows: an arrow shows the current under a drifting buoy."""

import tidewright as tw


class CurrentArrow(tw.Node2D):
    cosmetic = True  # only for show, so it is neither saved nor hashed

    def _draw(self, canvas: tw.Canvas) -> None:
        current = self.get_node("../../Sea", tw.Water2D).sample(self.global_position).velocity
        tip = current * 2
        canvas.draw_circle((0, 0), 2.0, "#fbf1dc66", width=0.06)
        canvas.draw_line((0, 0), tip, "#ffc857", 0.15)
        canvas.draw_circle(tip, 0.2, "#ffc857")
        canvas.draw_string(f"{current.length():.1f} m/s", (0, -2.6), 0.6, align="center", shadow="#14233c")


class Main(tw.Node):
    def _ready(self) -> None:
        edges = {"left": tw.Inflow(discharge=1.2), "right": tw.Absorbing()}
        self.add_child(tw.Water2D("Sea", size=(96, 18), cell_size=0.5, edges=edges, dispersive=False))
        camera = tw.Camera2D(limit_left=0, limit_right=96, limit_bottom=0, limit_top=18)
        parts = [tw.Sprite2D(texture="bay/buoy.png"), CurrentArrow(), camera]
        self.add_child(tw.RigidBody2D("Buoy", position=(14, 9), lock_rotation=True, children=parts))
