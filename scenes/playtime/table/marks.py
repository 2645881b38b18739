"""What is drawn on the rug under the toys, and on the toys themselves."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.playtime.rules import cheats
from tidewright.scenes.playtime.rules.catalog import CARDS, TEAM, TOYS
from tidewright.scenes.playtime.rules.grid import ON_RUG, SIZE, Tile, seen_by
from tidewright.scenes.playtime.rules.movement import destinations
from tidewright.scenes.playtime.rules.rounds import victims
from tidewright.scenes.playtime.rules.state import Cheat, Toy, Who
from tidewright.scenes.playtime.table.intent import Intent
from tidewright.scenes.playtime.table.layout import COLORS, NAMES, TEAMS, TILE, Rug
from tidewright.scenes.playtime.table.paint import (
    EMBER,
    INK,
    PAPER,
    arrow,
    fade,
    fitted,
    label,
    picture,
    swath,
)
from tidewright.scenes.playtime.table.pieces import ABOVE_FEET, FEET, FIGURE_SIZE

if TYPE_CHECKING:
    from tidewright.scenes.playtime.table.bedroom import Bedroom

CHEATING = "#9160d0"
PLAIN_AIMS = "#701414", "#2060ff"
"""For colour blindness, in which a thin red fades into the green rug."""
TINTS = "#ffb4a0c8", "#a8ccffc8"


class Layer(tw.Node2D):
    """Draws part of a table afresh each frame."""

    table: Bedroom

    @property
    def zoom(self) -> float:
        """Of small text."""
        return self.get_tree().text_scale

    @property
    def screen(self) -> tw.Rect2:
        return self.get_tree().get_visible_rect()

    def _swath(self, canvas: tw.Canvas, toy: Toy, origin: Tile, aim: int, alpha: float) -> None:
        rug = self.table.rug
        color = PLAIN_AIMS[toy.seat] if self.get_tree().color_blind else COLORS[toy.seat]
        swath(canvas, TOYS[toy.kind].attack, rug.place(origin), rug.angle(aim), TILE, color, alpha)


class RugMarks(Layer):
    def _draw(self, canvas: tw.Canvas) -> None:
        table, intent = self.table, self.table.intent
        empty = [all(toy.tile for toy in side.toys) for side in table.room.sides]
        canvas.draw_cached(self._furniture, table.rug, tuple(empty), key=self.zoom)
        if table.controls.held is not None:
            tiles = {cheat.tile for cheat in table.plays(table.controls.held)}
            for tile in tiles if len(tiles) <= 2 * TEAM else tiles & {table.controls.tile}:
                self._tile(canvas, tile, CHEATING, "#e0b8ffc0")
        elif intent and intent.step in ("place", "return", "move"):
            for tile in intent.open_tiles:
                self._tile(canvas, tile, COLORS[intent.seat], TINTS[intent.seat])
        elif intent and intent.step == "toy":
            for toy in table.room.sides[intent.seat].fresh:
                self._tile(canvas, toy.tile, "#f5a83c", "#ffe28ac0")
            self._reach(canvas, table.room.standing().get(table.controls.tile))
        if intent and intent.chosen and intent.room.phase == "prepare":
            self._route(canvas, intent, intent.chosen)
        ring = INK if self.get_tree().color_blind else EMBER
        for toy, origin, aim in table.aims:
            self._swath(canvas, toy, origin, aim, 0.38)
            for victim in victims(table.room, toy, origin, aim):
                canvas.draw_circle(table.pieces.by_toy[victim.who].position, 0.98, ring, width=0.16)
        if intent and intent.step != "draft" and table.controls.tile in ON_RUG:
            corner = table.rug.place(table.controls.tile) - (1, 1)
            canvas.draw_rect(corner - (0.05, 0.05), (2.1, 2.1), INK, radius=0.3, width=0.16)
            canvas.draw_rect(corner, (2, 2), "#ffffff", radius=0.26, width=0.09)

    def _furniture(self, canvas: tw.Canvas, rug: Rug, empty: tuple[bool, ...]) -> None:
        for seat in range(len(TEAMS)):
            ends = [rug.place(seen_by(seat, (x, 0))) for x in (0, SIZE - 1)]
            edge = tw.Vector2(0, -1 if seat == rug.home else 1)
            outward = (ends[1] - ends[0]).normalized() * 0.85
            canvas.draw_line(ends[0] - outward + edge, ends[1] + outward + edge, COLORS[seat], 0.2)
            text = f"{NAMES[seat]}'s toy box" if empty[seat] else "Back in the round shown"
            label(
                canvas, text, rug.chest(seat) - (0, 1.04), fitted(canvas, text, 0.38 * self.zoom, 5.5), PAPER
            )

    def _tile(self, canvas: tw.Canvas, tile: Tile | None, color: str, tint: str) -> None:
        if tile is not None:
            corner = self.table.rug.place(tile) - (0.9, 0.9)
            canvas.draw_rect(corner, (1.8, 1.8), tint, radius=0.3)
            canvas.draw_rect(corner, (1.8, 1.8), fade(color, 0.85), radius=0.3, width=0.07)

    def _reach(self, canvas: tw.Canvas, toy: Toy | None) -> None:
        room = self.table.room
        for tile in destinations(toy, room.standing(), room.blocks)[1:] if toy else ():
            canvas.draw_circle(self.table.rug.place(tile), 0.22, fade(COLORS[toy.seat if toy else 0], 0.7))

    def _route(self, canvas: tw.Canvas, intent: Intent, toy: Toy) -> None:
        hovered, held = self.table.controls.tile, self.table.controls.held
        to = intent.to or (hovered if held is None and hovered in intent.open_tiles else None)
        if to and toy.tile and to != toy.tile:
            start, end = self.table.rug.place(toy.tile), self.table.rug.place(to)
            way = (end - start).normalized()
            arrow(canvas, start + way * 0.6, end - way * 0.85, COLORS[toy.seat])


class Gauges(Layer):
    """Over the toys: their health and charms, the ghost of a move, and what a held cheat would do."""

    def _draw(self, canvas: tw.Canvas) -> None:
        table, intent = self.table, self.table.intent
        if intent and intent.chosen and intent.to not in (None, intent.chosen.tile):
            self._ghost(canvas, intent.chosen.kind, intent.seat, intent.to)
        elif intent and intent.in_hand and table.controls.tile in intent.open_tiles:
            self._ghost(canvas, intent.in_hand, intent.seat, table.controls.tile)
        for toy, origin, aim in table.aims:  # a short attack would be hidden by the toy that it hits
            self._swath(canvas, toy, origin, aim, 0)
        for piece in table.pieces.by_toy.values():
            if piece.toy.tile:
                toy, place = piece.toy, piece.position
                canvas.draw_cached(self._badges, toy.who, place, key=(*vars(toy).values(), self.zoom))
                if toy.tapped and not piece.figure.eager:
                    self._snores(canvas, toy, place)
            elif not piece.legs:
                canvas.draw_cached(
                    self._tag, f"Rd {piece.toy.back}", piece.position - (0.1, 0.48), INK, 0.33 * self.zoom
                )
        self._damage(canvas)
        if (slot := table.controls.held) is not None:
            name, cheat = table.room.sides[table.near].hand[slot], table.controls.cheat
            if cheat is not None:
                self._forecast(canvas, name, cheat)
            if name and not (cheat and cheat.toward):
                beside = table.controls.spot + (0.75, 0.75)
                picture(canvas, f"cheat_{name}", beside, 1.2, 1.0 if cheat else 0.5)

    def _damage(self, canvas: tw.Canvas) -> None:
        """What the attacks on show would do, beside each victim's health."""
        table, totals, friends = self.table, Counter[Who](), set[Who]()
        for toy, origin, aim in table.aims:
            for victim in victims(table.room, toy, origin, aim):
                totals[victim.who] += toy.damage
                if victim.seat == toy.seat:
                    friends.add(victim.who)
        for who, damage in totals.items():
            piece = table.pieces.by_toy[who]
            text = f"-{max(damage - piece.toy.shield, 0)}"
            if who in friends:
                canvas.draw_cached(
                    self._tag,
                    f"friend! {text}",
                    piece.position + (-0.62 * self.zoom, -0.7),
                    "#c2410c",
                    0.34 * self.zoom,
                )
            else:
                canvas.draw_cached(
                    self._tag, text, piece.position + (-0.12 * self.zoom, -0.7), INK, 0.44 * self.zoom
                )

    def _ghost(self, canvas: tw.Canvas, kind: str, seat: int, tile: Tile | None) -> None:
        if tile is not None:
            place = self.table.rug.place(tile)
            picture(canvas, f"base_{TEAMS[seat]}", place, 1.8, 0.45)
            picture(canvas, f"toy_{kind}", place + FEET + (0, ABOVE_FEET), FIGURE_SIZE, 0.7)

    def _tag(self, canvas: tw.Canvas, text: str, centre: tw.Vector2, color: str, size: float) -> None:
        half = tw.Vector2(canvas.get_string_width(text, size, True) / 2 + 0.16, size * 0.66)
        canvas.draw_rect(centre - half - (0.04, 0.04), half * 2 + (0.08, 0.08), PAPER, radius=size)
        canvas.draw_rect(centre - half, half * 2, color, radius=size)
        label(canvas, text, centre, size, "#ffffff")

    def _badges(self, canvas: tw.Canvas, who: Who, place: tw.Vector2) -> None:
        toy = self.table.pieces.by_toy[who].toy
        if toy.shield:
            picture(canvas, "cheat_shield", place + (0, 0.25), 2.5, 0.75)
            self._tag(canvas, str(toy.shield), place + (-0.76, -0.4), "#1f8aa6", 0.4 * self.zoom)
        canvas.draw_circle(place + (0.62, -0.56), 0.43, PAPER)
        picture(canvas, "heart", place + (0.62, -0.6), 0.86, 1.0 if toy.health > 0 else 0.55)
        health, middle = str(max(toy.health, 0)), place + (0.62, -0.54)
        canvas.draw_string(health, middle, 0.42 * self.zoom, "#ffffff", align="center", bold=True, shadow=INK)
        power = "super" if toy.power > 0 else "batteries"
        charms = [(power, toy.power), ("turbo", toy.stride), ("boo", toy.frozen)]
        for row, (name, amount) in enumerate(charm for charm in charms if charm[1]):
            spot, text = place + (-0.8, 0.85 - 0.56 * row), "" if name == "boo" else f"{amount:+}"
            canvas.draw_rect(spot - (0.27, 0.27), (1.02 if text else 0.54, 0.54), PAPER, radius=0.27)
            picture(canvas, f"cheat_{name}", spot, 0.58)
            label(canvas, text, spot + (0.46, 0), 0.35 * self.zoom, INK)

    def _snores(self, canvas: tw.Canvas, toy: Toy, place: tw.Vector2) -> None:
        still = self.get_tree().reduced_motion
        drift = 0.0 if still else 0.05 * math.sin(self.table.clock * 2 + toy.index)
        for step, size in enumerate((0.4, 0.52)):
            spot = place + (0.38 + 0.28 * step, 0.5 + 0.3 * step + drift)
            canvas.draw_string("Z", spot, size, "#3b3f8c", bold=True, shadow=PAPER)

    def _forecast(self, canvas: tw.Canvas, name: str, cheat: Cheat) -> None:
        table, card = self.table, CARDS[name]
        moves = {cheat.tile: cheat.toward} if cheat.toward else {}
        if cheat.toward and "swap" in card.effects:
            moves[cheat.toward] = cheat.tile
        for effect in card.effects.keys() & cheats.SHOVES:
            moves = cheats.pushes(table.room, table.room.standing(), table.near, effect, cheat.tile)
        for start, end in moves.items():
            first, last = table.rug.place(start), table.rug.place(end)
            way = (last - first).normalized()
            arrow(canvas, first + way * 0.5, last - way * 0.15, CHEATING)
