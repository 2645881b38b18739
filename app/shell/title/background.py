"""The title screen's sea: the real solver, one row of cells, with ships that float on it."""

from __future__ import annotations

import itertools
import math

from tidewright.ecs.scene.node2d import Appearance, Node2D
from tidewright.ecs.world import guard
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Transform, Velocity
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.window.clock import MAX_CATCH_UP
from tidewright.systems.audio.player import AudioStreamPlayer
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.hull import Drag, Hull
from tidewright.systems.render.camera import SCREEN, Camera2D
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.particles import GPUParticles2D
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.sprites import Sprite
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver.edges import Absorbing, WaveMaker

WIDTH, HEIGHT, OVERHANG = 32.0, 18.0, 4.0
SEA_LEVEL, HORIZON, DEPTH = 9.4, 10.3, 3.0
SUN, HAZE_TICKS = Vector2(WIDTH / 2, HORIZON + 0.9), 15
SWELL = WaveMaker(height=0.5, period=2.3, choppiness=0.25)
HULL, DRAFT, DRAG, CRUISE, SHIP_SCALE = Vector2(2.0, 0.6), 0.26, 2.5, 0.45, 0.78
FLEET = (("red", 3.5, 1), ("red", -2.0, 1), ("blue", 27.0, -1))
# Picture, starting x, height, width and speed.
CLOUDS = (
    (1, 3.5, 15.0, 8.5, 0.1),
    (2, 28.5, 14.0, 8.0, 0.07),
    (3, 21.0, 12.6, 5.0, 0.05),
    (4, 36.0, 16.6, 7.0, 0.13),
)
SKY = ((HORIZON, "#ffcc8f"), (12.2, "#edc2b3"), (15.0, "#80a8d6"), (HEIGHT + 0.1, "#3d6bb3"))


class TitleBackground(Node2D):
    def _ready(self) -> None:
        self.water = Water2D(
            side_view=True,
            position=(-OVERHANG, SEA_LEVEL - DEPTH),
            size=(WIDTH + 2 * OVERHANG, DEPTH),
            level=DEPTH,
            cell_size=0.2,
            edges={"left": SWELL, "right": Absorbing()},
            show_sky=False,
            show_bed=False,
            draw_below=SEA_LEVEL,
            z_index=3,
        )
        self.add_child(self.water)
        self.spray = GPUParticles2D(
            amount=400,
            direction=math.pi / 2,
            spread=0.6,
            speed=(2.0, 5.0),
            gravity=(0, -9.8),
            size=(0.16, 0.07),
            dies_in_water=True,
            z_index=4,
        )
        self.add_child(self.spray)
        self.add_child(AudioStreamPlayer(stream="ambience/sea.ogg", bus="Ambience", loop=True, autoplay=True))
        self.camera = self.add_child(Camera2D(position=(WIDTH / 2, HEIGHT / 2), view_height=HEIGHT))
        self.ships = [self._launch(*ship) for ship in FLEET]
        self._calm, self._drift = False, 0.0
        for x in (6.0, 17.0, 25.0):  # the swell takes a while to cross
            self.water.splash((x, SEA_LEVEL), 2.4, 0.2)

    def ripple(self, screen_x: float, power: float = 1.0) -> None:
        place = Vector2(WIDTH / 2 + (screen_x / SCREEN.x - 0.5) * WIDTH / self.camera.zoom, SEA_LEVEL)
        if not self.get_tree().reduced_motion and self.get_tree().tick:
            with guard.read_only(""):
                if self.water.sample(place).surface > SEA_LEVEL - 0.5:  # or a held key would dig a pit
                    self.water.splash(place, 1.1, 0.24 * power)
                self.spray.burst(place + (0, 0.15), 16 * power)

    def _launch(self, team: str, x: float, way: int) -> int:
        return self.get_tree().world.spawn(
            Transform(position=(x, SEA_LEVEL), scale=(way, 1.0)),
            Velocity(),
            Body(mass=1000 * HULL.x * DRAFT, angular_damp=1.0),
            Hull(size=HULL, offset=(0.0, HULL.y / 2 - DRAFT)),
            Drag(along=DRAG, across=DRAG, quadratic=0.0),
            Sprite(texture=f"duel/ship_{team}.png", size=Vector2(3.4, 5.6) * SHIP_SCALE),
            Appearance(z_index=2),
        )

    def _physics_process(self, delta: float) -> None:
        tree = self.get_tree()
        if self._calm != tree.reduced_motion:
            self._calm = tree.reduced_motion
            self.water.edges = {"left": Absorbing() if self._calm else SWELL}
        self._drift += delta * (not self._calm)
        for ship in self.ships:
            body, place = tree.world.get(ship, Body), tree.world.get(ship, Transform)
            x, way = place.position.x, place.scale.x
            body.force += (way * body.mass * DRAG * CRUISE * (not self._calm), 0.0)
            body.torque -= place.rotation**3 * body.mass * 14
            if (x - WIDTH / 2) * way > WIDTH / 2 + 2.2:  # out of sight, it comes about
                place.scale = Vector2(-way, 1.0)

    def _process(self, delta: float) -> None:
        """The picture is no larger than the usual view, so it is enlarged to cover a wider or taller one."""
        shown = self.get_tree().world.resource(Display).screen.size
        self.camera.zoom = max(shown.x / SCREEN.x, shown.y / SCREEN.y)

    def _draw(self, canvas: Canvas) -> None:
        for (low, under), (high, over) in itertools.pairwise(SKY):
            canvas.draw_rect((-1, low - 0.05), (WIDTH + 2, high - low + 0.1), over, bottom_color=under)
        canvas.draw_texture("fx/glow.png", SUN, (20, 11), "#ffe6a8")
        canvas.draw_circle(SUN, 1.25, "#fffbe6", softness=0.06)
        self._draw_far_sea(canvas)
        # The land comes out of the haze, so the window need not wait for its pictures.
        if (clearness := min((self.get_tree().tick - MAX_CATCH_UP) / HAZE_TICKS, 1.0)) > 0:
            self._draw_land(canvas, Color(a=clearness))

    def _draw_far_sea(self, canvas: Canvas) -> None:
        low = SEA_LEVEL - 0.6
        canvas.draw_rect((-1, low), (WIDTH + 2, HORIZON - low), "#a9cbc6", bottom_color="#21809e")
        for index in range(6):
            half = 1.0 + 0.25 * index + 0.3 * math.sin(self._drift * 1.3 + 2.1 * index)
            y, glitter = HORIZON - 0.07 - 0.13 * index, Color(1, 0.95, 0.76, 0.8 - 0.11 * index)
            canvas.draw_line((SUN.x - half, y), (SUN.x + half, y), glitter, 0.05)
        canvas.draw_rect((-1, -1), (WIDTH + 2, low + 1.05), "#21809e", bottom_color="#12476b")

    def _draw_land(self, canvas: Canvas, tint: Color) -> None:
        time = self._drift
        for picture, x, y, width, speed in CLOUDS:
            place = (x + speed * time + 5) % (WIDTH + 10) - 5, y
            canvas.draw_texture(f"duel/cloud_{picture}.png", place, (width, width / 3), tint)
        canvas.draw_texture("duel/mountains_far.png", (WIDTH / 2, HORIZON + 2.2), (34, 4.4), tint)
        canvas.draw_texture("duel/hills_near.png", (WIDTH / 2, HORIZON + 1.45), (34, 3.0), tint)
        canvas.draw_texture("duel/seabed.png", (WIDTH / 2, 1.3), (39, 2.8), tint)
        for index in range(3):
            x = (6 + index * 1.2 + time * 0.7) % (WIDTH + 8) - 4
            y = 13 + 0.35 * index + 0.4 * math.sin(time / 2 + index)
            wings = (1, 2, 3, 2)[int(time * 5 + index * 1.3) % 4]
            canvas.draw_texture(f"duel/gull_{wings}.png", (x, y), (0.66, 0.38), tint)
