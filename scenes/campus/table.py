"""The table: it shows a match, and plays each event."""

from __future__ import annotations

import tidewright as tw
from tidewright import turns
from tidewright.scenes.campus import state as s
from tidewright.scenes.campus.cursor import Cursor
from tidewright.scenes.campus.look.board import Board
from tidewright.scenes.campus.look.conflict import ROLLING, ConflictCard
from tidewright.scenes.campus.look.effects import Effects
from tidewright.scenes.campus.look.guides import Guides
from tidewright.scenes.campus.look.hud import Hud, plural, result
from tidewright.scenes.campus.look.motion import DriftSystem, UnitSystem
from tidewright.scenes.campus.look.style import CHIPS, GROUND, IN_PIXELS
from tidewright.scenes.campus.look.troops import Troops
from tidewright.scenes.campus.look.woods import Woods
from tidewright.scenes.campus.state import TEAMS, Campus

BREEZE, GALE = 1.2, 8.0
"""The wind on the lake, in m/s. It rises by a breeze each round."""


class CampusTable(turns.Table):
    hurrying: bool = False
    """Whether the other teams' turns are played fast."""
    fought: bool = False
    """Whether the move being shown began with a conflict, so that its unit is already across."""
    color_blind: bool = False
    """The setting that the board was last dressed for."""

    def _ready(self) -> None:
        self.effects = self.add_child(Effects())
        self.add_child(Woods(scale=IN_PIXELS, z_index=GROUND - 1))
        self._lay_board(self.view)
        self.cursor = self.add_child(Cursor(table=self))
        self.add_child(Guides(table=self, scale=IN_PIXELS, z_index=CHIPS))
        self.hud, self.card = Hud(table=self), ConflictCard(table=self)
        self.add_child(tw.CanvasLayer(children=[self.hud, self.card]))
        self.add_child(tw.MusicPlayer(stream="music/campus.ogg"))
        self.add_child(
            tw.AudioStreamPlayer(stream="ambience/park.ogg", bus="Ambience", loop=True, autoplay=True)
        )
        self.refused.connect(self.hud.tell)
        drift = DriftSystem(lambda point: self.board.lake.wander(point))
        for system in (UnitSystem(), drift):
            self.get_tree().add_system(system)

    @property
    def own_turn(self) -> bool:
        return bool(self.viewer == self.view.seat)

    def switch_pace(self) -> None:
        self.hurrying = not self.hurrying
        tw.play_sound("ui_move")

    def _lay_board(self, view: Campus) -> None:
        self.board = self.add_child(Board(chart=view.chart))
        self.troops, self.map = Troops(self.board, self.effects), view.map

    def _process(self, delta: float) -> None:
        if self.color_blind != self.get_tree().color_blind:
            self.color_blind = not self.color_blind
            self.troops.change_liveries()
            self.board.show_owners(self.view)

    def _physics_process(self, delta: float) -> None:
        if self.hurrying and self.players[self.view.seat] != "human":
            self.hurry()
        if self.view.ending and self.view.winner is not None and self.get_tree().tick % 20 == 0:
            sector = self.get_tree().rng.pick(self.view.landmarks(self.view.winner) or [0])
            self.effects.sparkle(self.board.stands[sector], self.view.winner, 24)

    def _reset(self, view: Campus) -> None:
        if view.map != self.map:  # a replay from before the map was edited
            self.board.clear()
            self.cursor.sector = None
            self._lay_board(view)
        self.fought, self.hud.banner_left, self.hud.notice_left = False, 0.0, 0.0
        self.card.roll(None)
        opening = view.round == 1 and sum(view.levels) == len(TEAMS) and not self.rules.trial
        if self.viewer is not None and opening:
            home, first = view.chart.sectors[view.starts[self.viewer]].name, TEAMS[view.first]
            detail = f"You start at {home}. The {first} go first."
            self.hud.announce(f"You lead the {TEAMS[self.viewer]}", detail, self.viewer, 2.5)

    def _show(self, view: Campus) -> None:
        self.troops.show(view)
        self.board.show_owners(view)
        if isinstance(view, s.StormyCampus):
            self.board.lake.blow(view.wind, BREEZE * (s.ROUNDS_A_GALE + view.round - view.gale_round))
        self.cursor.held = None
        for button in self.hud.buttons.values():
            button.visible = self.viewer is not None and not view.ending
        self.hud.buttons["undo"].disabled = not self.can_undo
        self.hud.buttons["end_turn"].disabled = s.Pass() not in self.legal

    def _ask(self) -> None:
        self.cursor.begin()

    def _animate(self, event: turns.Event, after: Campus) -> turns.Animation:
        troops, hud = self.troops, self.hud
        for button in hud.buttons.values():
            button.disabled = True
        # A conflict's card is read to its end while the panels still show the attacker's turn.
        while isinstance(event, s.TurnBegan | s.Flooded | s.Ended) and self.card.fight is not None:
            yield 0.05
        match event:
            case s.TurnBegan(seat) if self.players[seat] == "human":
                tw.play_sound("campus/bell", random_pitch=1.05, random_volume_offset_db=2)
                if self.players.count("human") > 1:
                    hud.announce(f"The {TEAMS[seat]} to play", f"Round {after.round}", seat, 0.9)
            case s.Spawned(sector, seat):
                troops.spawn(sector, seat)
                self.board.show_owners(after)
                tw.play_sound("campus/capture", pitch_scale=1.5, random_pitch=1.05, random_volume_offset_db=2)
                yield 0.25
            case s.Moved(source, target) if self.fought:
                self.fought = False
                yield troops.advance(source, target)
            case s.Moved(source, target) | s.Swapped(source, target):
                yield from troops.travel(source, target, swap=isinstance(event, s.Swapped))
            case s.Captured():
                yield from self._capture(event, after)
            case s.Fought():
                yield from self._fight(event)
            case s.Flooded(sectors):
                yield from self._flood(sectors, after)
            case s.Forecast():
                self.board.show_owners(after)
            case s.Eliminated(seat):
                self.board.show_owners(after)
                hud.announce(f"The {TEAMS[seat]} are out", "No units and no landmarks are left.", seat, 1.8)
                tw.play_sound("campus/honk", pitch_scale=0.8)
                yield 1.8
            case s.Ended(ending, winner):
                hud.announce(*result(ending, winner), winner, 5.0)
                lost = ending == "challenge" if winner is None else self.players[winner] != "human"
                tw.play_sound("defeat" if lost and self.viewer is not None else "victory")

    def _capture(self, event: s.Captured, after: Campus) -> turns.Animation:
        sector, seat = event.sector, event.seat
        landmark = after.chart.sectors[sector].landmark
        self.troops.promote(sector, event.level)
        self.troops.spill(sector, seat)
        self.board.show_owners(after)
        self.effects.sparkle(self.board.stands[sector], seat, 50 if landmark else 12)
        tw.play_sound("campus/capture", pitch_scale=0.9 + 0.06 * event.level, random_pitch=1.02)
        if landmark:
            name, held = after.chart.sectors[sector].name, len(after.landmarks(seat))
            self.hud.tell(f"The {TEAMS[seat]} take {name}, and hold {held} of the 4 landmarks")
        if landmark and self.rules.dominator(after) == seat:
            tw.play_sound("horn")
        yield 0.6 if landmark else 0.15

    def _flood(self, sectors: tuple[int, ...], after: Campus) -> turns.Animation:
        lake, caught = self.board.lake, [sector for sector in sectors if self.view.levels[sector]]
        lake.blow(self.view.wind, GALE)
        self.hud.tell(
            f"The gale sweeps away {plural(len(caught), 'unit')}" if caught else "The gale catches nobody"
        )
        for sector in sectors:
            lake.water.splash(lake.nearest(self.board.stands[sector]), 0.9, 0.12)
            self.effects.spray.burst(self.board.stands[sector], 60)
            tw.play_sound("splash", pitch_scale=0.8, random_pitch=1.05, random_volume_offset_db=2)
            yield 0.12
        yield max([0.3, *(self.troops.defeat(sector, sector) for sector in caught)])
        self.board.show_owners(after)
        yield 0.4

    def _fight(self, fight: s.Fought) -> turns.Animation:
        yield from self.troops.travel(fight.source, fight.target, attack=True)
        self.card.roll(fight)
        tw.play_sound("dice", random_pitch=1.08, random_volume_offset_db=2)
        yield ROLLING + 0.45
        yield self.troops.lunge(fight.source, fight.target) / 2
        for seat in fight.seats:
            tw.Input.start_joy_vibration(seat, 0.5, 0.3, 0.2)
        self.fought = fight.won
        yield self.troops.defeat(fight.target if fight.won else fight.source, fight.target)
