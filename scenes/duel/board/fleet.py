"""The board's ships and fireballs as entities. The rules say where they go; the sea only rocks them."""

from __future__ import annotations

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.board.layout import x_of
from tidewright.scenes.duel.board.pieces import Board
from tidewright.scenes.duel.fireballs import GRAVITY, trajectory
from tidewright.scenes.duel.look.afloat import Hulk
from tidewright.scenes.duel.look.strait import Strait

SIZE = 0.66
"""Of the real-time ships' art, so that one fits a cell."""
SHRUNK_ABOUT = tw.Vector2(0.0, tuning.SEA_LEVEL)
FAN, FAN_RISE = 0.42, 0.24
"""How far behind the first each further ship of a cell lies."""
MOST_FANNED = 3
FLIGHT_SPEED = 1.7
"""Against real time, since nobody is dodging."""


class Berth(tw.DenseComponent, saved_as="duel.board.Berth"):
    x = tw.column(0.0)
    rise = tw.column(0.0)
    star = tw.column(False)


class Shell(tw.DenseComponent, saved_as="duel.board.Shell"):
    pass


class BerthSystem(tw.System):
    """Eases each ship to its berth, and lays it on the simulated surface."""

    EASING = 5.0

    def update(self, delta: float) -> None:
        ships = self.world.view(Berth, tw.Transform)
        if len(ships):
            sea, x = self.tree.root.get_node("Board/Sea", tw.Water2D), ships[tw.Transform.position][:, 0]
            x = x + (ships[Berth.x] - x) * min(self.EASING * delta, 1.0)
            ends = np.zeros((2, len(x), 2))
            ends[0, :, 0], ends[1, :, 0] = x - 0.5, x + 0.5
            aft, fore = sea.solver.sample(ends.reshape(-1, 2)).surface.reshape(2, -1)
            swell = np.sin(x * 1.3 + self.tree.tick / 28)
            y = sea.position.y + (aft + fore) / 2 + ships[Berth.rise] + 0.04 * swell
            ships[tw.Transform.position] = np.array((x, y)).T
            ships[tw.Transform.rotation] = 0.7 * np.arctan(fore - aft) + 0.03 * swell


class ShellSystem(tw.System):
    def update(self, delta: float) -> None:
        for _, _, velocity in self.world.query(Shell, tw.Velocity):
            velocity.linear += tw.Vector2(0.0, -GRAVITY * FLIGHT_SPEED**2 * delta)


def board_plugin(tree: tw.Tree) -> None:
    tree.add_system(BerthSystem())
    tree.add_system(ShellSystem())


class Fleet(tw.Node2D):
    """Keeps an entity for each of the board's boats, and tells the strait of stars, wrecks and trails."""

    strait: Strait

    def _ready(self) -> None:
        self._entities: dict[int, int] = {}
        self._hulks: list[Hulk] = []
        for view in (self.strait.wrecks, self.strait.stars):
            view.position, view.scale = SHRUNK_ABOUT * (1 - SIZE), (SIZE, SIZE)

    def clear(self) -> None:
        world = self.get_tree().world
        for entity in (*self._entities.values(), *world.view(Shell).entities.tolist()):
            world.get(entity, tw.Appearance).visible = False  # it goes only at the end of a tick
            world.despawn(entity)
        self._entities, self._hulks = {}, []

    def follow(self, board: Board, from_harbour: bool = False) -> None:
        """Send each ship to its cell. New ones appear there, or else sail out to it."""
        world, ahead = self.get_tree().world, dict[tuple[int, int], int]()
        for number in self._entities.keys() - {boat.number for boat in board.boats}:
            world.despawn(self._entities.pop(number))
        taken = {(boat.cell, boat.team) for boat in board.boats}
        for boat in board.boats:
            rank = ahead[boat.cell, boat.team] = ahead.get((boat.cell, boat.team), -1) + 1
            way, fan = tuning.heading(boat.team), min(rank, MOST_FANNED - 1)
            x = x_of(boat.cell) - way * (FAN * fan + (0.35 if (boat.cell, 1 - boat.team) in taken else -0.12))
            if boat.number not in self._entities:
                start = tuning.from_edge(boat.team, tuning.HARBOUR + 0.6) if from_harbour else x
                y = tuning.SEA_LEVEL + FAN_RISE * fan
                place = tw.Transform(position=(start, y), scale=(way * SIZE, SIZE))
                picture = tw.Sprite(texture=f"duel/ship_{tuning.TEAM_ART[boat.team]}.png")
                self._entities[boat.number] = world.spawn(Berth(), place, picture, tw.Appearance())
            entity = self._entities[boat.number]
            berth, look = world.get(entity, Berth), world.get(entity, tw.Appearance)
            berth.x, berth.rise, berth.star = x, FAN_RISE * fan, boat.star
            look.z_index, look.modulate = 2 - min(fan, 1), tw.Color(*[1 - 0.14 * fan] * 3)

    def place_of(self, number: int) -> tw.Vector2:
        return self.get_tree().world.get(self._entities[number], tw.Transform).position

    def wreck(self, number: int, team: int) -> None:
        self._hulks.append(Hulk(team, self._shrunk_place_of(number), 0.0))

    def throw(self, seat: int, x: float) -> tuple[int, float]:
        """A fireball, and the seconds until it lands."""
        muzzle, velocity = trajectory(seat, x)
        self.strait.effects.on_fired(muzzle, seat)
        shell = self.get_tree().world.spawn(
            Shell(),
            tw.Transform(position=muzzle),
            tw.Velocity(linear=velocity * FLIGHT_SPEED, angular=-9 * tuning.heading(seat)),
            tw.Sprite(texture="fx/fireball.png", size=(0.95, 0.95)),
            tw.Appearance(z_index=6),
        )
        return shell, tuning.flight_time(seat, x) / FLIGHT_SPEED

    def _shrunk_place_of(self, number: int) -> tw.Vector2:
        """In the strait's views of stars and wrecks, which are scaled down to fit the cells."""
        return SHRUNK_ABOUT + (self.place_of(number) - SHRUNK_ABOUT) / SIZE

    def _physics_process(self, delta: float) -> None:
        self._hulks = [
            Hulk(team, (x, y - 2 * min(age, 1.0) * delta), age + delta)
            for team, (x, y), age in self._hulks
            if age < tuning.SINKING_TIME
        ]
        for _, _, transform, velocity in self.get_tree().world.query(Shell, tw.Transform, tw.Velocity):
            self.strait.effects.trail(transform.position, velocity.linear, delta)

    def _process(self, delta: float) -> None:
        world = self.get_tree().world
        self.strait.wrecks.hulks = self._hulks
        self.strait.stars.places = [
            self._shrunk_place_of(number)
            for number, entity in self._entities.items()
            if world.get(entity, Berth).star
        ]
