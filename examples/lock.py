"""A canal lock. Press Space to work its two sluice gates, which lift and lower the crate."""

import numpy as np

import tidewright as tw

HEIGHT, SHUT, OPEN = 7.0, 3.5, 11.0  # m: a gate's height, and where its middle is


class Gate(tw.StaticBody2D):
    """A static body parts the water with no more said. Set `parts_water = False` for one that should not."""

    def _ready(self) -> None:
        self.shape = tw.RectangleShape2D((0.6, HEIGHT))

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_rect((-0.3, -HEIGHT / 2), (0.6, HEIGHT), "#6b4a32")


class Lock(tw.Node2D):
    upper_open: bool = False

    def _ready(self) -> None:
        x = (np.arange(128) + 0.5) * 0.25
        depth = np.where(x < 11, 6.0, 2.5)[None]
        self.canal = tw.Water2D(side_view=True, level=6, initial_depth=depth, draw_below=1, friction=0.05)
        self.canal.edges = {"left": tw.FixedLevel(6.0), "right": tw.FixedLevel(2.5)}
        self.add_child(self.canal)
        self.upper = self.add_child(Gate("Upper", position=(11, SHUT)))
        self.lower = self.add_child(Gate("Lower", position=(21, SHUT)))
        self.add_child(
            tw.RigidBody2D("Crate", position=(16, 3), children=[tw.Sprite2D(texture="bay/crate.png")])
        )

    def _physics_process(self, delta: float) -> None:
        if tw.Input.is_action_just_pressed("fire"):
            self.upper_open = not self.upper_open
        rising, falling = (self.upper, self.lower) if self.upper_open else (self.lower, self.upper)
        if falling.position.y > SHUT:
            self.move(falling, -2 * delta)
        else:  # only a crack, until the levels match
            before, beyond = (self.canal.sample(rising.position + (side, 0)).surface for side in (-2, 2))
            wide = abs(before - beyond) < 0.1 or rising.position.y > SHUT + 0.6
            self.move(rising, 2 * delta if wide or rising.position.y < SHUT + 0.5 else 0)

    def move(self, gate: Gate, rise: float) -> None:
        gate.position = gate.position.x, min(max(gate.position.y + rise, SHUT), OPEN)
