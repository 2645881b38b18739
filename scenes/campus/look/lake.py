"""The simulated lake, and all that floats on it."""

from __future__ import annotations

import itertools
import math

import numpy as np
from PIL import Image

import tidewright as tw
from tidewright.scenes.campus.chart import HEIGHT, WIDTH, Chart, Crossing
from tidewright.scenes.campus.gales import WINDS, shores
from tidewright.scenes.campus.geometry import Points, along, lengths, spaced
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.ground import Ground
from tidewright.scenes.campus.look.motion import Fading, Mooring, Paddler, send
from tidewright.scenes.campus.look.style import PIXELS_A_METRE, route_in_world

MOST_CELLS, FINEST_CELL = 6000, 7
"""The grid's size, and its smallest cell in pixels."""
STRIPS = 5
BRIDGE_ROOM = 34
"""Nothing is thrown within this many pixels of a bridge, which would hide it."""
DEPTH, BANK = 0.3, 0.04
ROWING_SPEED = 6.0
DYE_HALF_LIFE, FADE_TICKS = 14.0, 15


class Lake(tw.Node2D):
    chart: Chart
    ground: Ground

    def _ready(self) -> None:
        self.world, self.rng = self.get_tree().world, self.get_tree().rng
        self._fill()
        self.lakeside = set(shores(self.chart))
        self.boats = {one: self._moor(one) for one in self.chart.crossings if one.by_boat}
        for _ in range(self.chart.geese):
            place = tw.Vector2(*self.deep[self.rng.randi_range(0, len(self.deep) - 1)].tolist())
            goose = self._float(place, style.sprite("goose_afloat", (28, 28), 8), 0.45, 0.6)
            self.world.add(goose, Paddler())

    def _physics_process(self, delta: float) -> None:
        if self.get_tree().tick % FADE_TICKS == 0:
            self.water.solver.fade_dye(1 - 0.5 ** (FADE_TICKS * delta / DYE_HALF_LIFE))

    def nearest(self, point: tw.Vector2) -> tw.Vector2:
        """The nearest open water."""
        return tw.Vector2(*self.deep[np.hypot(*(self.deep - point).T).argmin()].tolist())

    def landing(self, point: tw.Vector2) -> tw.Vector2:
        """The nearest open water that has no boat on it."""
        cost = np.hypot(*(self.deep - point).T)
        for boat in self.boats.values():
            cost += 100 * (np.hypot(*(self.deep - self.world.get(boat, Mooring).at).T) < 1.2)
        return tw.Vector2(*self.deep[cost.argmin()].tolist())

    def wander(self, point: tw.Vector2) -> tw.Vector2:
        return self.nearest(point + (self.rng.randf_range(-2, 2), self.rng.randf_range(-1.2, 1.2)))

    def launch(self, crossing: Crossing, route: Points) -> float:
        """Row a crossing's boat along a route, and return how long it will take."""
        boat = self.boats[crossing]
        self.world.get(boat, tw.Transform).position = tw.Vector2(*route[0].tolist())
        self.world.get(boat, Mooring).at = tw.Vector2(*route[-1].tolist())
        return send(self.world, boat, tw.Leg(route.tolist(), 0.5 + float(lengths(route)[-1]) / ROWING_SPEED))

    def blow(self, wind: str, speed: float) -> None:
        self.water.wind = tw.Vector2(*WINDS[wind]) * speed

    def ripple(self, point: tw.Vector2) -> None:
        self.water.solver.splash(point - self.water.position, 0.5, 0.06, foam=0.1)

    def spill(self, point: tw.Vector2, seat: int, radius: float) -> None:
        self.water.pour_dye(point, radius, style.team_color(self, seat))
        self.ripple(point)
        # A swirl draws the dye out into arms.
        arms = [tw.Vector2.from_angle(self.rng.randf() + quarter * math.pi / 2) for quarter in range(4)]
        points = [point - self.water.position + arm * (0.6 * radius) for arm in arms]
        self.water.solver.push(points, [arm.rotated(1.2) * (0.035 * radius) for arm in arms])

    def duck(self, point: tw.Vector2, seat: int) -> None:
        """A loser falls in, and bobs there for a while."""
        self.water.splash(point, 0.8, 0.18)
        swimmer = self._float(
            point, style.sprite(f"swimmer_{style.livery(self, seat)}", (40, 48), 12), 0.7, 0.3
        )
        self.world.add(swimmer, Paddler())
        self.world.add(swimmer, Fading(7.0))

    def _fill(self) -> None:
        low = np.maximum(self.chart.lake.min(axis=0) - 12, 0)
        extent = np.minimum(self.chart.lake.max(axis=0) + 12, (WIDTH, HEIGHT)) - low
        cell = max(FINEST_CELL, math.ceil(math.sqrt(extent.prod() / MOST_CELLS)))
        (left, top), (columns, rows) = low.astype(int).tolist(), np.ceil(extent / cell).astype(int).tolist()
        right, bottom = left + columns * cell, top + rows * cell
        cells = Image.fromarray(self.ground.shore[..., 0]).crop((left, top, right, bottom)).reduce(cell)
        wetness = np.asarray(cells)[::-1] / 255
        corner = style.in_world((left, bottom))
        bed = np.where(wetness > 0.15, -DEPTH * wetness, BANK)
        self.water = self.add_child(
            tw.Water2D(position=corner, bed=bed, level=0.0, cell_size=cell / PIXELS_A_METRE, visible=False)
        )
        self.water.foam_lifetime, self.water.damping, self.water.friction = 1.2, 0.006, 0.02
        self.water.z_index = style.WATER  # where overlays paint it
        material = tw.ShaderMaterial("look/lake.glsl", {"shore": self.ground.shore})
        # In strips that each hug the water, so that few dry pixels are shaded.
        cuts = np.linspace(left, min(right, WIDTH), STRIPS + 1).astype(int).tolist()
        for start, end in itertools.pairwise(cuts):
            wet = np.flatnonzero((self.ground.shore[:, start:end, 0] > 80).any(axis=1)).tolist()
            if wet:
                middle = style.in_world(((start + end) / 2, (wet[0] + wet[-1] + 1) / 2))
                size = tw.Vector2(end - start, wet[-1] + 1 - wet[0]) / PIXELS_A_METRE
                strip = tw.Sprite2D(position=middle, size=size, material=material, z_index=style.WATER)
                self.add_child(strip)
        depths = self.ground.shore[::6, ::6, 1]
        deep = np.argwhere(depths >= 0.88 * depths.max())[:, ::-1] * 6
        for bridge in (one for one in self.chart.crossings if not one.by_boat):
            clear = np.hypot(*(deep[:, None] - spaced(bridge.route, 10)).T).min(axis=0) > BRIDGE_ROOM
            deep = deep[clear] if clear.any() else deep
        self.deep = route_in_world(deep)

    def _moor(self, crossing: Crossing) -> int:
        points = along(route_in_world(crossing.route), [0, 0.1]).tolist()
        start, ahead = (tw.Vector2(*point) for point in points)
        boat = self._float(start, style.sprite("boat", (70, 40)), 0.8, 0.5)
        self.world.get(boat, tw.Transform).rotation = (ahead - start).angle()
        self.world.add(boat, Mooring(start))
        return boat

    def _float(self, place: tw.Vector2, sprite: tw.Sprite, length: float, wake: float) -> int:
        hull = tw.Hull(size=tw.Vector2(length, 0.6 * length), thickness=0.25)
        return self.world.spawn(
            *(tw.Transform(position=place), tw.Velocity(), tw.Body(mass=60 * length**2, angular_damp=20.0)),
            *(hull, tw.Drag(along=2.0, across=2.0), tw.Wake(strength=wake)),
            *(sprite, tw.Appearance(z_index=style.AFLOAT)),
        )
