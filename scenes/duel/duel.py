"""The root of duel.toml, which runs the bouts, rolls for tokens and decides who wins."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel import ice, specials, tuning
from tidewright.scenes.duel.castle import Castle
from tidewright.scenes.duel.events import DuelEvents
from tidewright.scenes.duel.ice import Floe
from tidewright.scenes.duel.seasons import LENGTH, Seasons
from tidewright.scenes.duel.specials import Spell
from tidewright.scenes.duel.waves import Splash


class Duel(tw.Node):
    phase: str = "ready"
    """One of ready, fight and over."""
    phase_time: float = 0.0
    bout: int = 1
    bout_winner: int | None = None
    wins_needed: int = 2
    next_roll: float = tuning.ROUND
    """The `phase_time` at which the token is next rolled for."""
    practice: bool = False
    """Stops the launches, the rolls, the calendar and the rising wind, for a script to take their place."""

    def _ready(self) -> None:
        self.castles = self.find_children(Castle)
        self.events = self.get_node("Events", DuelEvents)
        self.seasons = self.get_node("Seasons", Seasons)
        self.sea = self.get_node("Sea", tw.Water2D)
        self._calm_sea = self.sea.solver.get_state()
        self.wins: list[int] = [0, 0]
        self.floes: list[Floe] = []
        self.spells: list[Spell] = []
        self.splashes: list[Splash] = []
        self.wins_needed = int(self.get_tree().options["bouts"]) // 2 + 1
        for castle in self.castles:
            castle.muster()

    @property
    def ship_speed(self) -> float:
        if self.phase != "fight":
            return 0.0
        return tuning.ship_speed(0.0 if self.practice else self.phase_time)

    def _physics_process(self, delta: float) -> None:
        if self.phase == "ready" and self.phase_time == 0:
            tw.mark_event(f"Bout {self.bout}")
            self.events.bout_began.emit(self.bout)
        self.phase_time += delta
        for castle in self.castles:
            castle.steer(delta)
        if self.phase == "fight":
            self._fight(delta)
        else:
            self._wait(delta)
        specials.wind_up(self, delta)
        ice.melt(self, delta)

    def _fight(self, delta: float) -> None:
        if not self.practice:
            self.seasons.advance(delta)
            if self.phase_time >= self.next_roll:
                self.next_roll = (self.next_roll // LENGTH + 1) * LENGTH
                self.roll_for_token()
            for castle in self.castles:
                castle.work_harbour(self, delta)
        for castle in self.castles:
            castle.work_weapons(self, delta)

    def _wait(self, delta: float) -> None:
        if self.seasons.left != self.seasons.right:
            self.seasons.advance(delta)  # a front finishes its sweep, and the next bout has that season
        if self.phase == "ready" and self.phase_time >= tuning.READY_TIME:
            self.seasons.start_in(self.seasons.right)
            self._enter("fight")
        elif self.phase == "over" and self.phase_time >= tuning.PAUSE_TIME and not self.get_tree().finished:
            self._next_bout()

    def _enter(self, phase: str) -> None:
        self.phase, self.phase_time = phase, 0.0

    def roll_for_token(self) -> None:
        dice, left, right = self.get_tree().get_rng("tokens"), 0, 0
        while left == right:
            left, right = dice.randi_range(1, 6), dice.randi_range(1, 6)
        self.award_token(left, right)

    def award_token(self, left_roll: int, right_roll: int) -> None:
        winner = self.castles[right_roll > left_roll]
        wasted, winner.token = winner.token, True
        self.events.token_rolled.emit(left_roll, right_roll, winner.seat, wasted)

    def clear_sea(self) -> None:
        """Take away every ship, shot, spell, floe and wave."""
        world = self.get_tree().world
        world.despawn(world.view(tw.Hull).entities)
        self.floes, self.spells, self.splashes = [], [], []
        self.sea.solver.set_state(self._calm_sea)

    def _next_bout(self) -> None:
        self.clear_sea()
        for castle in self.castles:
            castle.muster()
        self.bout, self.bout_winner, self.next_roll = self.bout + 1, None, tuning.ROUND
        self._enter("ready")

    def on_ship_arrived(self, position: tw.Vector2, team: int) -> None:
        self.castles[1 - team].lives -= 1
        tw.mark_event(f"{tuning.TEAM_NAMES[1 - team]} loses a life")
        self.call_deferred(self._judge)  # after every arrival of this tick

    def _judge(self) -> None:
        lives = [castle.lives for castle in self.castles]
        if self.phase != "fight" or min(lives) > 0:
            return
        winner = self.bout_winner = tuning.leader(lives)
        if winner is not None:
            self.wins[winner] += 1
        self._enter("over")
        verdict = "Nobody" if winner is None else tuning.TEAM_NAMES[winner]
        tw.mark_event(f"{verdict} wins bout {self.bout}")
        self.events.bout_ended.emit(-1 if winner is None else winner)
        if max(self.wins) >= self.wins_needed or self.bout >= tuning.MOST_BOUTS:
            self.get_tree().finish(tuning.leader(self.wins))
