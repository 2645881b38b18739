"""Acts out the game master's calls: each roll, shot, special and move, with a caption."""

from __future__ import annotations

from dataclasses import dataclass

import tidewright as tw
from tidewright import turns
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.board import pieces
from tidewright.scenes.duel.board.fleet import Fleet
from tidewright.scenes.duel.board.layout import place_of
from tidewright.scenes.duel.board.pieces import Board
from tidewright.scenes.duel.look import panels
from tidewright.scenes.duel.look.strait import Strait
from tidewright.scenes.duel.tuning import TEAM_NAMES

BEYOND = 6.0
"""Metres past an edge at which a front is out of sight."""
ROLL_SECONDS = 0.55


@dataclass(frozen=True)
class Throw:
    """A die on show above the sea."""

    place: tw.Vector2
    face: int
    team: int
    thrown_at: float
    way: int = 0
    """An arrow beneath it, to the left or right."""


class GameMaster(tw.Node):
    strait: Strait
    fleet: Fleet
    sea: tw.Water2D

    def _ready(self) -> None:
        self._floes: dict[tuple[int, ...], float] = {}
        self.clear()

    def clear(self) -> None:
        self.caption, self.fallen_at = "", -100.0
        self.throws: list[Throw] = []
        self.shot: pieces.Shot | None = None
        """The fireball whose ruler is on the board."""
        self.token_roll: tuple[pieces.TokenRolled, float] | None = None

    def show(self, board: Board, grown: float = 9.0) -> None:
        """Set the season and the ice."""
        scenery = self.strait.scenery
        scenery.left, scenery.right = pieces.seasons_in(board.round)
        scenery.front = tuning.WIDTH / 2 if scenery.left != scenery.right else -BEYOND
        if list(self._floes) != board.floes:
            for cells in self._floes:
                self.sea.thaw(*self._disc(cells))
            self._floes = {cells: self._floes.get(cells, tw.get_time(self) - grown) for cells in board.floes}
            for cells in self._floes:
                self.sea.freeze(*self._disc(cells))

    def _disc(self, cells: tuple[int, ...]) -> tuple[tw.Vector2, float]:
        return tw.Vector2(place_of(*cells).x, self.sea.position.y), len(cells) * specials.CELL / 2 - 0.2

    def _process(self, delta: float) -> None:
        now = tw.get_time(self)
        discs = ((*self._disc(cells), now - frozen_at) for cells, frozen_at in self._floes.items())
        self.strait.ice.floes = [(middle.x - half, middle.x + half, age) for middle, half, age in discs]

    def act(self, event: turns.Event, before: Board, after: Board) -> turns.Animation:
        effects = self.strait.effects
        match event:
            case pieces.Ordered():
                tw.play_sound("reload", random_pitch=1.08, random_volume_offset_db=2)
                yield 0.25
            case pieces.Shot():
                yield from self._shoot(event)
            case pieces.SpecialCast():
                yield from self._cast(event)
            case pieces.Struck():
                yield from self._strike(event, before, after)
            case pieces.Moved():
                yield from self._move(event, before, after)
            case pieces.Arrived(team, boats):
                self.caption = f"{_ships(len(boats), team)} reach{'es' * (len(boats) == 1)} the castle"
                effects.on_ship_arrived(self.fleet.place_of(boats[0]), team)
                self.fleet.follow(after)
                if after.lives[1 - team] <= 0 < before.lives[1 - team]:
                    effects.on_castle_fell(1 - team)
                    self.fallen_at = tw.get_time(self)
                self.strait.castles[1 - team].lives = after.lives[1 - team]
                yield 0.9
            case pieces.Launched():
                self.fleet.follow(after, from_harbour=True)
                yield 0.35
            case pieces.RoundBegan():
                yield from self._turn_season(before, after)
            case pieces.Thawed(cells):
                self.caption = f"The ice on {_cells(cells)} melts"
                effects.on_thawed(place_of(*cells), len(cells) * specials.CELL)
                self.show(after)
                yield 0.8
            case pieces.TokenRolled():
                yield from self._roll_for_token(event)

    def _shoot(self, shot: pieces.Shot) -> turns.Animation:
        effects, name, place = self.strait.effects, TEAM_NAMES[shot.seat], place_of(shot.cell)
        self.caption, self.shot = f"{name} fires at {shot.aim}", shot
        self.throws = [Throw(place_of(shot.aim), shot.face, shot.seat, tw.get_time(self))]
        tw.play_sound("dice", random_pitch=1.08, random_volume_offset_db=2)
        yield ROLL_SECONDS
        landing = "it falls off the board" if shot.outcome == "lost" else f"it lands on {shot.cell}"
        self.caption += f" and rolls {shot.face}: {landing}"
        shell, seconds = self.fleet.throw(shot.seat, place.x)
        yield seconds
        self.get_tree().world.despawn(shell)
        self.throws, self.shot = [], None
        if shot.outcome == "waves":
            self.sea.splash(place, 1.2, 0.6)
            effects.on_splashed(place, shot.seat)
        elif shot.outcome != "hit":
            effects.on_fizzled(place, shot.seat)
        yield 0.0 if shot.outcome == "hit" else 0.4

    def _cast(self, cast: pieces.SpecialCast) -> turns.Animation:
        place, special = place_of(*cast.cells), specials.NAMES[cast.season].lower()
        self.caption = f"{TEAM_NAMES[cast.seat]} casts {special} on {_cells(cast.cells)}"
        self.strait.effects.on_cast(place, cast.seat, cast.season)
        yield specials.WIND_UP
        self.strait.effects.on_struck(place, cast.seat, cast.season)
        if cast.season == tuning.SUMMER:
            self.sea.splash(place, 2.4, 1.3)

    def _strike(self, struck: pieces.Struck, before: Board, after: Board) -> turns.Animation:
        effects, teams = self.strait.effects, {boat.number: boat.team for boat in before.boats}
        for number in struck.sunk:
            self.fleet.wreck(number, teams[number])
        for numbers, show in (
            (struck.sunk, effects.on_ship_sank),
            (struck.lost_star, effects.on_star_broke),
            (struck.won_star, effects.on_starred),
            ([number for number in struck.sunk if teams[number] == struck.seat][:1], effects.on_backfired),
        ):
            for number in numbers[:3]:
                show(self.fleet.place_of(number), teams[number])
        losses = [teams[number] for number in struck.sunk]
        sunk = [_ships(losses.count(team), team) for team in (0, 1) if team in losses]
        if sunk or struck.lost_star:
            self.caption = f"{' and '.join(sunk)} sunk" if sunk else "A star takes the blow"
        self.fleet.follow(after)
        self.show(after, grown=0.0)
        yield 0.9

    def _move(self, moved: pieces.Moved, before: Board, after: Board) -> turns.Animation:
        self.caption = "The waves push the ships nearby" if moved.by_waves else "The fleets sail two cells"
        teams = {boat.number: boat.team for boat in before.boats}
        if rolled := [move for move in moved.moves if move.face]:
            self.caption = "Ships beside the splash roll: 1 to 3 go left, 4 to 6 go right"
            for index, move in enumerate(rolled):
                above = sum(earlier.start == move.start for earlier in rolled[:index])
                place = place_of(move.start) + (0, 1.75 * min(above, 5))
                way = -1 if move.face <= 3 else 1
                self.throws.append(Throw(place, move.face, teams[move.boat], tw.get_time(self), way))
            tw.play_sound("dice", random_pitch=1.08, random_volume_offset_db=2)
            yield ROLL_SECONDS + 0.6
        self.fleet.follow(after)
        yield 0.65
        self.throws = []

    def _turn_season(self, before: Board, after: Board) -> turns.Animation:
        scenery, (left, right) = self.strait.scenery, pieces.seasons_in(after.round)
        if (left, right) != pieces.seasons_in(before.round):
            split, season = left != right, tuning.SEASONS[right].capitalize()
            self.caption = f"{season} comes to the right half" if split else f"{season} covers the board"
            scenery.right, scenery.front = right, tuning.WIDTH + BEYOND if split else tuning.WIDTH / 2
            self.strait.effects.on_season_turned(right)
            sweep = self.create_tween()
            sweep.tween_property(scenery, "front", tuning.WIDTH / 2 if split else -BEYOND, 1.3)
            yield sweep
        self.fleet.follow(after)

    def _roll_for_token(self, roll: pieces.TokenRolled) -> turns.Animation:
        self.caption = ""
        if roll.winner is None:
            for seat in (0, 1):
                place = tw.Vector2(tuning.WIDTH / 2 - tuning.heading(seat) * 1.2, 10.0)
                self.throws.append(Throw(place, roll.faces[0], seat, tw.get_time(self)))
            tw.play_sound("dice", random_pitch=1.08, random_volume_offset_db=2)
            yield ROLL_SECONDS
            self.caption = "A tie for the token: roll again"
            yield 0.7
        else:
            self.token_roll = roll, tw.get_time(self)
            self.strait.effects.on_token_rolled(*roll.faces, roll.winner, roll.wasted)
            yield panels.ROLL_TIME - 0.4
        self.throws = []


def _ships(count: int, team: int) -> str:
    return f"{count} {TEAM_NAMES[team].lower()} ship{'s' * (count != 1)}"


def _cells(cells: tuple[int, ...]) -> str:
    return f"{cells[0]} to {cells[-1]}"
