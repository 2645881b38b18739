"""Buoyancy and contacts from the side. Click, or press Space, to drop a crate; every fourth one sinks."""

import tidewright as tw


class Main(tw.Node):
    dropped: int = 0

    def _ready(self) -> None:
        self.add_child(tw.Water2D(side_view=True, z_index=1))
        for x in (10, 14, 20):
            self.drop(tw.Vector2(x, 8))

    def _input(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("fire"):
            self.drop(tw.Input.get_pointer() or tw.Vector2(16, 12))

    def drop(self, position: tw.Vector2) -> None:
        self.dropped += 1
        crate = tw.RigidBody2D(position=position, rotation=self.get_tree().rng.randf_range(-0.3, 0.3))
        if self.dropped % 4 == 0:
            crate.mass, crate.modulate = 1800, "#8890a8"
        crate.add_child(tw.Sprite2D(texture="bay/crate.png"))
        self.add_child(crate)
