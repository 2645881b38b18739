"""A cistern by torchlight. Darkness is one node, each torch another, and any body can cast a shadow."""

import tidewright as tw

STONE = ":resources:images/tiles/stoneCenter.png"


def box(left: float, bottom: float, right: float, top: float) -> list[tw.Point]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def masonry(corners: list[tw.Point]) -> tw.StaticBody2D:
    look = tw.Polygon2D(polygon=corners, texture=STONE, texture_scale=(1.5, 1.5), color="#e0d4c8")
    parts = [tw.CollisionPolygon2D(polygon=corners), look, tw.LightOccluder2D()]
    return tw.StaticBody2D(z_index=1, children=parts)


def draw_bricks(canvas: tw.Canvas) -> None:
    canvas.draw_rect((0, 0), (32, 18), "#4c4a44")
    for row in range(24):
        for column in range(21):
            shade = tw.Color.of("#7c786c").lerp("#9c9684", (row * 7 + column * column * 3) % 11 / 10)
            canvas.draw_rect((1.6 * column - 0.8 * (row % 2), 0.75 * row), (1.53, 0.68), shade, radius=0.08)


class Torch(tw.Node2D):
    def _decorate(self) -> None:
        self.add_child(tw.PointLight2D(cosmetic=True, color="#ffb050", energy=1.45, radius=9.5, flicker=0.2))
        fire = {"color": "#ffd070", "end_color": "#ff401000", "size": (0.55, 0.15), "lifetime": 0.6}
        rising = {"direction": 1.57, "spread": 0.3, "speed": (0.7, 1.5), "emission_radius": 0.08}
        shown = {"emitting": True, "additive": True, "unshaded": True}
        self.add_child(tw.GPUParticles2D(texture="fx/glow.png", **fire, **rising, **shown))

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_polygon([(-0.16, -0.1), (0.16, -0.1), (0.05, -1), (-0.05, -1)], "#3a2618")


class Main(tw.Node2D):
    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_cached(draw_bricks)

    def _ready(self) -> None:
        self.add_child(tw.CanvasModulate(color="#26345a"))
        for place in (4.8, 8.2), (19.5, 7.2), (27.5, 11), (11.5, 14):
            self.add_child(Torch(position=place))
        self.add_child(masonry([(0, 0), (32, 0), (32, 8), (30, 8), (29, 1.2), (4, 1.2), (3, 6), (0, 6)]))
        self.add_child(masonry([(0, 18), (0, 14), (3, 16.5), (12, 17), (29, 16.5), (32, 14), (32, 18)]))
        self.add_child(masonry([(6, 12.6), (6, 12), (10, 10), (10, 10.6)]))
        self.add_child(masonry(box(19.5, 10.5, 23, 11.3)))
        for x in 8, 16.5, 23:
            crate = self.add_child(
                tw.RigidBody2D(position=(x, 5.5), shape=tw.RectangleShape2D((1.3, 1.3)), mass=600)
            )
            crate.add_child(tw.Sprite2D(texture="bay/crate.png", size=(1.4, 1.4)))
            crate.add_child(tw.LightOccluder2D())
        self.add_child(tw.Liquid2D("Liquid", level=4.5, show_sky=False, show_walls=False))
        self.add_child(tw.LiquidTap2D(position=(8.2, 16.6), rate=1.2, speed=2))
        self.add_child(tw.LiquidDrain2D(position=(27, 1.6), rate=1.2))
        title = tw.Label(text="The cistern", anchors_preset="top_left", anchor_margin=24, font_size=26)
        self.add_child(tw.CanvasLayer(children=[title]))
