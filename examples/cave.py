"""A level from Tiled: open maps/cave.tmx there. Run with the arrows, jump with Space, and take the stars."""

import tidewright as tw


class Hero(tw.CharacterBody2D):
    speed: float = 4.0  # the map gives its own

    def _physics_process(self, delta: float) -> None:
        rise = self.velocity.y - 20 * delta
        if tw.Input.is_action_just_pressed("fire") and self.is_on_floor():
            rise = 12
        self.velocity = (tw.Input.get_axis("left", "right") * self.speed, rise)
        self.move_and_slide()


class Star(tw.Area2D):
    def _ready(self) -> None:
        self.body_entered.connect(self.take)

    def take(self, body: tw.Node) -> None:
        if isinstance(body, Hero):
            self.queue_free()


class Main(tw.Node):
    def _ready(self) -> None:
        self.add_child(
            tw.TiledMap("Cave", map_file="maps/cave.tmx", tile_size=(1, 1), texture_filter="nearest")
        )
