"""Turns a mouse, keys or a pad into moves: point at a unit, pick it up, and point at where it should go."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.campus.state import Move, Pass

if TYPE_CHECKING:
    from tidewright.scenes.campus.table import CampusTable

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
FIRST_REPEAT, REPEAT = 0.45, 0.18
FIRM_PUSH = 0.55
BODY, BODY_RADIUS = (0, 0.55), 0.65
"""A unit's middle and size, in metres. Its head may stand over the sector above."""


def towards(stands: Sequence[tw.Vector2], origin: int, way: tw.Vector2, among: Iterable[int]) -> int:
    """The sector that lies most nearly in a direction, or `origin` if none does."""
    costs = {}
    for sector in among:
        offset = stands[sector] - stands[origin]
        if sector != origin and (aim := offset.normalized().dot(way)) > 0.3:
            costs[sector] = offset.length() / aim**2
    return min(costs, key=costs.__getitem__, default=origin)


class Cursor(tw.Node):
    table: CampusTable
    sector: int | None = None
    """The one that is pointed at."""
    held: int | None = None
    """The sector of the unit that has been picked up."""
    by_mouse: bool = False
    repeat_in: float | None = None
    """Seconds until a held direction steps again."""

    @property
    def moves(self) -> list[Move]:
        return [move for move in self.table.legal if isinstance(move, Move)]

    @property
    def choices(self) -> list[int]:
        """The units that may move or, with one picked up, where it may go; from left to right."""
        moves, stands = self.moves, self.table.board.stands
        sectors = {move.source for move in moves} if self.held is None else self.targets
        return sorted(sectors, key=stands.__getitem__)

    @property
    def targets(self) -> set[int]:
        return {move.target for move in self.moves if move.source == self.held}

    def begin(self) -> None:
        """It is the player's move: keys and pads start from a unit that can make one."""
        self.held = None
        if not self.by_mouse and self.choices and self.sector not in self.choices:
            self.sector = self.choices[0]

    def _input(self, event: tw.InputEvent) -> None:
        table, action = self.table, event.action
        if event.position is not None:
            self.sector, self.by_mouse = self._under(event.position), True
        elif not (action and event.is_action_pressed(action)):
            return
        elif action in DIRECTIONS:
            # A stick is left until it is pushed far enough to tell a diagonal from a side.
            if event.strength == 1 and sum(map(tw.Input.is_action_pressed, DIRECTIONS)) == 1:
                self._step(tw.Vector2(*DIRECTIONS[action]), FIRST_REPEAT)
        elif action == "undo":
            table.undo()
        elif action == "hurry":
            table.switch_pace()
        elif action == "select" and not table.legal:
            if table.own_turn or not self.by_mouse:
                table.hurry()  # only this move, as the press may have been meant for the next
            else:
                table.switch_pace()
        elif action == "end_turn":
            table.submit(Pass())
        elif action == "cancel" and self.held is not None:
            self.sector, self.held = self.sector if self.by_mouse else self.held, None
        elif action in ("next", "previous") and (choices := self.choices):
            step = 1 if action == "next" else -1
            here = choices.index(self.sector) if self.sector in choices else min(-step, 0)
            self._point(choices[(here + step) % len(choices)])
        elif action == "select":
            self._select()

    def _physics_process(self, delta: float) -> None:
        way = tw.Input.get_vector()
        if way.length() < FIRM_PUSH:
            self.repeat_in = None
        elif self.repeat_in is None:
            self._step(way, FIRST_REPEAT)
        elif self.repeat_in <= 0:
            self._step(way, REPEAT)
        else:
            self.repeat_in -= delta

    def _under(self, point: tw.Vector2) -> int | None:
        board, levels = self.table.board, self.table.view.levels
        units = (
            sector
            for sector, stand in enumerate(board.stands)
            if levels[sector] and point.distance_to(stand + BODY) < BODY_RADIUS
        )
        return next(units, board.sector_at(point))

    def _step(self, way: tw.Vector2, repeat_in: float) -> None:
        stands, self.repeat_in = self.table.board.stands, repeat_in
        among = range(len(stands)) if self.held is None else [self.held, *self.choices]
        origin = self.sector if self.sector in among else self.held
        self._point(towards(stands, origin or 0, way.normalized(), among))

    def _point(self, sector: int) -> None:
        if sector != self.sector:
            tw.play_sound("ui_move")
        self.sector, self.by_mouse = sector, False

    def _select(self) -> None:
        if tw.Input.get_prompt("select") == "Click" and (pointer := tw.Input.get_pointer()) is not None:
            self.sector, self.by_mouse = self._under(pointer), True  # keys may have moved the cursor since
        table, sector = self.table, self.sector
        if sector is None or sector == self.held:
            self.held = None
        elif self.held is not None and sector in self.targets:
            table.submit(Move(self.held, sector))
            self.held = None
        elif any(move.source == sector for move in self.moves):
            self.held = sector
            tw.play_sound("ui_accept")
        else:
            table.refused.emit(table.check(Move(sector if self.held is None else self.held, sector)))
