"""The toys on the floor, as entities, and the systems that move them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.playtime.rules.state import Room, Toy, Who
from tidewright.scenes.playtime.table.layout import MIDDLE, TEAMS, Rug

FIGURE_SIZE = 1.95
FEET = tw.Vector2(0.0, -0.22)
ABOVE_FEET = FIGURE_SIZE * 1.05 / 2.4
ASLEEP, AWAKE = tw.Color.of("#8f90b8"), tw.Color()
Hop = tuple[tw.Vector2, float, float]
"""Where to, in how many seconds, and how high."""


class Figure(tw.Component):
    asleep: bool = False
    eager: bool = False
    """Whether it is the chosen toy, or about to attack."""
    boxed: bool = False
    wobble: float = 0.0
    """From 1 just after a knock, down to 0."""
    clock: float = 0.0
    pace: float = 1.0


class Piece(tw.Node2D):
    def __init__(self, toy: Toy) -> None:
        super().__init__()
        self.toy = toy
        self.figure = self.add_component(Figure(clock=1.7 * toy.index + toy.seat))
        base, picture = f"playtime/base_{TEAMS[toy.seat]}.png", f"playtime/toy_{toy.kind}.png"
        self.plinth = self.add_child(tw.Sprite2D(texture=base, size=(1.8, 1.8)))
        self.body = self.add_child(tw.Sprite2D(texture=picture, size=(FIGURE_SIZE, FIGURE_SIZE)))
        self.body.offset, self.body.position = (0, ABOVE_FEET), FEET

    @property
    def legs(self) -> list[tw.Leg]:
        return self.get_component(tw.Journey).legs if self.has_component(tw.Journey) else []

    def go(self, hops: Sequence[Hop]) -> float:
        """Set off, and return how long it will take."""
        start, legs = self.position, []
        for end, seconds, high in hops:
            # With no `hops` of its own a leg keeps the base on the floor, and only the body is lifted.
            legs.append(tw.Leg((start, end), seconds, hop_height=high))
            start = end
        self.add_component(tw.Journey(legs))
        return sum(leg.seconds for leg in legs)

    def face(self, across: float) -> None:
        if abs(across) > 0.01:
            self.body.flip_h = across < 0


class PoseSystem(tw.System):
    """Toys breathe, bounce when they are chosen, nod off when they are tapped, and reel when they are hit."""

    def update(self, delta: float) -> None:
        lively = 0.0 if self.tree.reduced_motion else 1.0
        for _, figure, piece, place, look in self.world.query(Figure, tw.Node, tw.Transform, tw.Appearance):
            assert isinstance(piece, Piece)
            figure.clock += delta * figure.pace
            figure.wobble = max(figure.wobble - 1.8 * delta, 0.0)
            breath = lively * 0.018 * math.sin(figure.clock * (1.3 if figure.asleep else 2.6))
            bounce = lively * 0.14 * abs(math.sin(5 * figure.clock)) * figure.eager
            droop = 0.5 if figure.boxed else 0.2 * figure.asleep
            body, high, done = piece.body, 0.0, 1.0
            if piece.legs:
                high, done = piece.legs[0].hop_height, piece.get_component(tw.Journey).progress
            look.z_index = 40 if high > 0.5 and done < 1 else depth(place.position)
            pose = body.get_component(tw.Transform)
            pose.position = (FEET.x, FEET.y + (4 * high * done * (1 - done) + bounce))
            pose.scale = (1 - breath, 1 + breath)
            pose.rotation = droop + 0.45 * figure.wobble * math.sin(18 * figure.wobble)


def add_toy_systems(tree: tw.Tree) -> None:
    tree.add_system(PoseSystem())


def cheering(room: Room, toy: Toy) -> bool:
    return room.winner == toy.seat and toy.tile is not None


def depth(point: tw.Vector2) -> int:
    """Nearer things are drawn later."""
    return 30 - round(point.y)


class Pieces(tw.Node2D):
    by_toy: dict[Who, Piece] = {}
    _blocks: dict[tw.Vector2, tw.Sprite2D] = {}

    def show_room(self, room: Room, rug: Rug, snap: bool) -> None:
        """Make the floor match a view. Unless it must `snap`, a toy that is out of place hops there."""
        toys = {toy.who: toy for side in room.sides for toy in side.toys}
        for who, piece in list(self.by_toy.items()):
            if who not in toys or toys[who].kind != piece.toy.kind:
                self.by_toy.pop(who).free()
        for who, toy in toys.items():
            place = rug.place(toy.tile) if toy.tile else rug.chest(toy.seat) + (1.32 * toy.index - 2.5, 0.05)
            if (new := who not in self.by_toy) or snap:
                piece = self.by_toy[who] = self.add_child(Piece(toy)) if new else self.by_toy[who]
                piece.position, piece.z_index = place, depth(place)
                piece.go([])
                piece.body.flip_h = place.x > MIDDLE.x  # the way it last aimed may be a secret
                piece.reset_physics_interpolation()
            self._dress(self.by_toy[who], toy, place, cheering(room, toy))
        self._stack([rug.place(tile) for tile in room.blocks])

    def _dress(self, piece: Piece, toy: Toy, place: tw.Vector2, awake: bool) -> None:
        boxed, legs = toy.tile is None, piece.legs
        if ((legs[-1].sample(1) if legs else piece.position) - place).length() > 0.01:
            piece.go([(place, 0.6, 2.5) if boxed != piece.figure.boxed else (place, 0.3, 0.3)])
        piece.toy, piece.figure.boxed, piece.figure.asleep = toy, boxed, toy.tapped and not awake
        piece.plinth.visible, piece.scale = not boxed, (0.72, 0.72) if boxed else (1, 1)
        self.shade(piece)

    def shade(self, piece: Piece) -> None:
        dim = piece.figure.asleep and not piece.figure.eager
        piece.body.modulate, piece.plinth.modulate = (ASLEEP, "#b4b0c8") if dim else (AWAKE, AWAKE)

    def _stack(self, places: list[tw.Vector2]) -> None:
        for place in self._blocks.keys() - places:
            self._blocks.pop(place).free()
        for place in places:
            if place not in self._blocks:
                block = tw.Sprite2D(texture="playtime/cheat_block.png", size=(2.1, 2.1), position=place)
                block.z_index = depth(place)
                self._blocks[place] = self.add_child(block)
