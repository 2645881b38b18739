"""The root of duel.toml, which runs the bouts, sends up the pearls and decides who wins."""

from __future__ import annotations

from typing import Any

import tidewright as tw
from tidewright.scenes.duel import ice, specials, tuning, waters
from tidewright.scenes.duel.castle import Castle
from tidewright.scenes.duel.drills import DRILLS
from tidewright.scenes.duel.events import DuelEvents
from tidewright.scenes.duel.ice import Floe
from tidewright.scenes.duel.pearls import float_pearl
from tidewright.scenes.duel.seasons import Seasons
from tidewright.scenes.duel.specials import Spell
from tidewright.scenes.duel.waves import Splash

SOUNDING_TICKS = 20


class Duel(tw.Node, version=2):
    phase: str = "ready"
    """One of ready, fight and over."""
    phase_time: float = 0.0
    bout: int = 1
    bout_winner: int | None = None
    wins_needed: int = 2
    next_pearl: float = tuning.FIRST_PEARL
    """The `phase_time` at which the next pearl rises."""
    level: float = tuning.SEA_LEVEL
    """The y of the sea's surface, but for its waves."""
    currents: tuple[float, ...] = (0.0,) * waters.STRETCHES
    drill: str = ""
    """The challenge whose script takes the place of a bout."""
    deadline: float = 0.0
    """The `phase_time` at which that will end, or did."""
    practice: bool = False
    """Stops the launches, the pearls, the calendar and the rising wind, for a script to take their place."""

    @classmethod
    def _migrate(cls, fields: dict[str, Any], version: int) -> None:
        """A bout from before there were pearls is not owed those that it missed."""
        fields.pop("next_roll", None)
        missed = (fields.get("phase_time", 0.0) - tuning.FIRST_PEARL) // tuning.PEARL_INTERVAL + 1
        fields["next_pearl"] = tuning.FIRST_PEARL + missed * tuning.PEARL_INTERVAL

    def _ready(self) -> None:
        self.castles = self.find_children(Castle)
        self.events = self.get_node("Events", DuelEvents)
        self.seasons = self.get_node("Seasons", Seasons)
        self.sea = self.add_child(waters.load_sea(self.get_tree().options["sea"]))
        self._calm_sea = self.sea.solver.get_state()
        self.wins: list[int] = [0, 0]
        self.floes: list[Floe] = []
        self.spells: list[Spell] = []
        self.splashes: list[Splash] = []
        self.wins_needed = int(self.get_tree().options["bouts"]) // 2 + 1
        for castle in self.castles:
            castle.muster()
        if (name := self.get_tree().options.get("challenge", "")) in DRILLS:
            self.drill, self.practice = name, True
            DRILLS[name].lay_out(self)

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
        if self.get_tree().tick % SOUNDING_TICKS == 0:
            self._sound_the_sea()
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
            if self.phase_time >= self.next_pearl:
                self.next_pearl += tuning.PEARL_INTERVAL
                off = self.get_tree().get_rng("pearls").randf_range(-1, 1) * tuning.PEARL_SPREAD
                self.raise_pearl(tuning.WIDTH / 2 + off)
            for castle in self.castles:
                castle.work_harbour(self, delta)
        for castle in self.castles:
            castle.work_weapons(self, delta)
        if self.drill and not DRILLS[self.drill].run(self, delta):
            self.deadline = self.phase_time
            self._enter("over")
            self.get_tree().finish(None)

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

    def _sound_the_sea(self) -> None:
        self.level, self.currents = waters.mean_level(self.sea), waters.currents(self.sea)

    def raise_pearl(self, x: float) -> None:
        float_pearl(self, x)
        self.events.pearl_rose.emit(tw.Vector2(x, self.level))

    def drop_pearl(self, x: float) -> None:
        """From a ship that has sunk."""
        float_pearl(self, x, tuning.PEARL_RISE / 3)

    def clear_sea(self) -> None:
        """Take away every ship, pearl, shot, spell, floe and wave."""
        world = self.get_tree().world
        world.despawn(world.view(tw.Hull).entities)
        self.floes, self.spells, self.splashes = [], [], []
        self.sea.solver.set_state(self._calm_sea)
        self._sound_the_sea()

    def _next_bout(self) -> None:
        self.clear_sea()
        for castle in self.castles:
            castle.muster()
        self.bout, self.bout_winner, self.next_pearl = self.bout + 1, None, tuning.FIRST_PEARL
        self._enter("ready")

    def on_ship_arrived(self, position: tw.Vector2, team: int) -> None:
        self.castles[1 - team].lives -= 1
        self.castles[team].record.landed += 1
        tw.mark_event(f"{tuning.TEAM_NAMES[1 - team]} loses a life")
        self.call_deferred(self._judge)  # after every arrival of this tick

    def _judge(self) -> None:
        lives = [castle.lives for castle in self.castles]
        if self.phase != "fight" or min(lives) > 0 or self.drill:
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
