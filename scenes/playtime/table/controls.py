"""Turns the mouse, the keys and a pad into choices."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.playtime.rules import cheats
from tidewright.scenes.playtime.rules.catalog import CARDS, HAND, TEAM
from tidewright.scenes.playtime.rules.grid import ON_RUG, SIZE, Tile, apart
from tidewright.scenes.playtime.rules.state import Cheat
from tidewright.scenes.playtime.table import layout
from tidewright.scenes.playtime.table.intent import Intent
from tidewright.scenes.playtime.table.layout import DRAFT, DRAFT_COLUMNS, MIDDLE, TILE
from tidewright.scenes.playtime.table.paint import control

if TYPE_CHECKING:
    from tidewright.scenes.playtime.table.bedroom import Bedroom

WAYS = ("left", "right", "down", "up")
CHEAT_ACTIONS = tuple(f"cheat_{slot + 1}" for slot in range(HAND))
ACTIONS = {
    "confirm": ["mouse:left", "key:space", "pad:a", "pad:right_trigger"],
    "back": ["mouse:right", "key:backspace", "pad:b"],
    "lock_in": ["key:enter", "pad:y"],
    "cheat_1": ["key:q", "pad:left_trigger"],
    "cheat_2": ["key:w", "pad:left_shoulder"],
    "cheat_3": ["key:e", "pad:right_shoulder"],
    "used_piles": ["key:tab", "pad:x"],
    **{way: [f"key:{way}", f"pad:stick_{way}", f"pad:dpad_{way}"] for way in WAYS},
    "turn_left": ["key:a"],
    "turn_right": ["key:d"],
    **{f"aim_{way}": [f"key:{key}", f"pad:right_stick_{way}"] for way, key in zip(WAYS, "jlki", strict=True)},
}
FIRM = 0.4
"""How far a stick must lean to count."""
FIRST_REPEAT, REPEAT = 0.35, 0.13


class Controls(tw.Node):
    """The mouse and the cursor are one: whichever moved last gives `spot`."""

    table: Bedroom
    pointing: bool = False
    spot: tw.Vector2 = tw.Vector2(-9, -9)
    draft_cursor: int = 0
    lean: tw.Vector2 = tw.Vector2(0, 1)
    """Which way to aim, or to move a toy by a cheat. Its length is up to 1."""
    held: int | None = None
    """The slot of the cheat that is being held."""
    _held_by: str = ""
    _repeats: dict[str, float] = {}
    _turning: float = 0.0

    @property
    def pointer(self) -> tw.Vector2 | None:
        """The mouse, in screen units."""
        return self.spot * layout.UNITS_A_METRE if self.pointing else None

    @property
    def tile(self) -> Tile:
        return self.table.rug.tile(self.spot)

    @property
    def draft_kind(self) -> str:
        if not self.pointing:
            return list(DRAFT)[self.draft_cursor]
        return next((kind for kind, box in DRAFT.items() if box.holds(self.pointer)), "")

    @property
    def hovered_slot(self) -> int | None:
        return next((slot for slot, box in enumerate(layout.HANDS[0]) if box.holds(self.pointer)), None)

    @property
    def aim(self) -> int:
        intent, rug = self.table.intent, self.table.rug
        if self.pointing and intent and intent.to and (self.spot - rug.place(intent.to)).length() > 0.05:
            return rug.aim(self.spot - rug.place(intent.to))
        return rug.aim(self.lean)

    @property
    def cheat(self) -> Cheat | None:
        """What letting go would play. Of several ways, it is the one that the player leans towards."""
        ways, place = self._ways(), self.table.rug.place
        lean = (self.spot - place(self.tile)) * (2 / TILE) if self.pointing else self.lean

        def misfit(cheat: Cheat) -> float:
            way = self._lean_for(cheat, ways)
            turn = tw.angle_difference(lean.angle(), way.angle())
            return abs(turn) + 0.2 * abs(way.length() - lean.length())

        return min(ways, key=misfit, default=None)

    def _ways(self) -> list[Cheat]:
        tile, plays = self.tile, [] if self.held is None else self.table.plays(self.held)
        return [cheat for cheat in plays if cheat.tile == tile]

    def _lean_for(self, cheat: Cheat, ways: list[Cheat]) -> tw.Vector2:
        """The further a tile, the further the lean that picks it."""
        if cheat.toward is None:
            return self.lean
        place, furthest = self.table.rug.place, max(apart(way.tile, way.toward or way.tile) for way in ways)
        share = apart(cheat.tile, cheat.toward) / furthest
        return place(cheat.tile).direction_to(place(cheat.toward)) * share

    def hand_over(self) -> None:
        """Leave the next player no trace of where the last one pointed."""
        table = self.table
        self.draft_cursor, self.lean = 0, tw.Vector2(0, 1 if table.near == table.rug.home else -1)
        self.rest_on(table.likely_tile)

    def rest_on(self, tile: Tile) -> None:
        """Take the cursor to where it is likely to be wanted."""
        if not self.pointing:
            self.spot = self.table.rug.place(tile)

    def _input(self, event: tw.InputEvent) -> None:
        action = event.action
        if event.position is not None:
            self.pointing, self.spot = True, event.position
        elif action in WAYS:
            self._steer(action, event.strength)
        elif self._held_by and event.is_action_released(self._held_by):
            self._let_go(event.canceled)
        elif not event.is_action_pressed(action) or (intent := self.table.intent) is None:
            if event.is_action_pressed("confirm"):
                self.table.inspect(self.tile)
                self.table.hurry()
        elif action in CHEAT_ACTIONS:
            self._hold(CHEAT_ACTIONS.index(action), action)
        elif action == "back":
            self._back(intent)
        elif action in ("turn_left", "turn_right"):
            self._turn(1 if action == "turn_left" else -1)
        elif action == "confirm" and self.held is None:
            self._confirm(intent)
        elif action == "lock_in":
            self._lock(intent)

    def _physics_process(self, delta: float) -> None:
        for way in self._repeats:
            self._repeats[way] -= delta
            if self._repeats[way] <= 0:
                self._repeats[way] = REPEAT
                self._move(way)
        stick = tw.Input.get_vector("aim_left", "aim_right", "aim_down", "aim_up")
        if stick.length() > FIRM:
            self._leave_mouse()
            self.lean = stick
        turn = tw.Input.get_axis("turn_right", "turn_left")
        self._turning = self._turning + delta if turn else 0.0
        if self._turning > 0.2 and self.held is None:
            self.lean = self.lean.rotated(turn * delta * min(5 * self._turning, 3.5))
        if self.table.intent is None:
            self.held, self._held_by = None, ""

    def _leave_mouse(self) -> None:
        if self.pointing:
            self.lean = tw.Vector2(1, 0).rotated(self.table.rug.angle(self.aim))
            tile, self.pointing = self.tile, False
            self.rest_on(tile if tile in ON_RUG else self.table.likely_tile)

    def _steer(self, way: str, strength: float) -> None:
        if strength < FIRM:
            self._repeats.pop(way, None)
        elif way not in self._repeats and strength > FIRM + 0.15:
            self._repeats[way] = FIRST_REPEAT
            self._move(way)

    def _move(self, way: str) -> None:
        self._leave_mouse()
        x, y = (way == "right") - (way == "left"), (way == "up") - (way == "down")
        intent = self.table.intent
        if intent and intent.step == "draft":
            self.draft_cursor = (self.draft_cursor + x - DRAFT_COLUMNS * y) % len(DRAFT)
            return
        edge = TILE * (SIZE // 2 + (self.held is not None))  # a held cheat may be carried off the rug
        across, up = (tw.clamp(part, -edge, edge) for part in self.spot + (TILE * x, TILE * y) - MIDDLE)
        self.spot = MIDDLE + (across, up)
        if intent and intent.step == "aim" and intent.to not in (None, self.tile) and self.held is None:
            self.lean = (self.spot - self.table.rug.place(intent.to or self.tile)).normalized()

    def _turn(self, way: int) -> None:
        """By a degree, or to the next tile that a held cheat could send its toy to."""
        self._leave_mouse()
        if (cheat := self.cheat) is None or cheat.toward is None:
            self.lean = self.lean.rotated(math.radians(way))
            return
        ways = self._ways()
        leans = {one: self._lean_for(one, ways) for one in ways}
        ways.sort(key=lambda one: (round(leans[one].angle(), 3), leans[one].length()))
        self.lean = leans[ways[(ways.index(cheat) + way) % len(ways)]]

    def _hold(self, slot: int, action: str) -> None:
        if self.table.room.sides[self.table.near].hand[slot] in CARDS:
            self.held, self._held_by = slot, action
            self.table.effects.play("tock")

    def _let_go(self, canceled: bool) -> None:
        table, slot, cheat = self.table, self.held, self.cheat
        self.held, self._held_by = None, ""
        if slot is not None and self.tile in ON_RUG and not canceled:
            if cheat is None:
                table.warn(cheats.objection(table.room, table.near, Cheat(slot, self.tile)))
            else:
                table.cheat(cheat)
        elif self.tile not in ON_RUG:
            self.rest_on(table.likely_tile)

    def _back(self, intent: Intent) -> None:
        if self.held is not None:
            self._let_go(canceled=True)
        elif intent.step != "done":
            intent.step_back()
            self.table.changed()

    def _confirm(self, intent: Intent) -> None:
        table, step, tile = self.table, intent.step, self.tile
        if layout.BUTTON.holds(self.pointer) or (not self.pointing and step in ("ready", "pass", "window")):
            self._lock(intent)
        elif (slot := self.hovered_slot) is not None:
            self._hold(slot, "confirm")
        elif step == "draft":
            if self.draft_kind:
                table.changed(intent.pick(self.draft_kind))
        elif step == "aim":
            intent.aim = self.aim
            table.changed()
        elif step == "return" and tile in ON_RUG and tile not in table.room.standing():
            table.give(intent.returning(tile))
        elif step in ("place", "toy", "move", "ready"):
            table.inspect(tile)
            table.changed(intent.touch(tile))
        else:
            table.inspect(tile)
            table.hurry()

    def _lock(self, intent: Intent) -> None:
        table, step = self.table, intent.step
        if step == "draft" and len(intent.picks) == TEAM:
            intent.drafted = True
            table.changed()
            self.rest_on(table.likely_tile)
        elif step in ("draft", "place", "toy"):
            deed = {"draft": f"Pick {TEAM} toys", "place": "Place every toy"}.get(step, "Choose a toy")
            how = "" if self.pointing else f", with {control('confirm')}"
            table.warn(f"{deed} first{how}.")
        elif step != "done":
            table.lock_in()
