"""The one node that joins the views to the real-time simulation."""

from __future__ import annotations

from itertools import compress

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.fireballs import Fireball
from tidewright.scenes.duel.look.afloat import Badges, Hulk
from tidewright.scenes.duel.look.hud import AimGuides, Hud
from tidewright.scenes.duel.look.power import Pearls
from tidewright.scenes.duel.look.seabed import Seabed
from tidewright.scenes.duel.look.strait import Strait
from tidewright.scenes.duel.look.summary import Summary
from tidewright.scenes.duel.pearls import Pearl
from tidewright.scenes.duel.ships import Ship, Wreck

SIGNALS = (
    *("fired", "splashed", "fizzled", "flooded", "ship_arrived", "backfired", "starred", "star_broke"),
    *("cast", "struck", "thawed", "pearl_rose", "collected", "season_turned", "bout_began", "bout_ended"),
)


class MatchView(tw.SimulationView):
    """The root of look.toml. Each frame it copies whatever lasts from the duel's state to the strait."""

    def _ready(self) -> None:
        self.duel, self.strait = self.get_node("..", Duel), self.get_node("Strait", Strait)
        hud, events = self.get_node("Screen/Hud", Hud), self.duel.get_node("Events")
        self.guides = self.get_node("AimGuides", AimGuides)
        self.seabed, self.pearls = self.get_node("Seabed", Seabed), self.get_node("Pearls", Pearls)
        self.badges, summary = self.get_node("Badges", Badges), self.get_node("Screen/Summary", Summary)
        hud.duel = self.guides.duel = summary.duel = self.duel
        self.seabed.scenery = self.strait.scenery
        self.relay(events, ("ship_sank", "backfired", "splashed", "struck"), summary.highlight)
        self.relay(events, SIGNALS, self.strait.effects)
        self.relay(events, ("reloaded", "struck", "ship_sank", "bout_ended"), self)
        self._count = self._struck_at = 0

    def _input(self, event: tw.InputEvent) -> None:
        """Answer a person's press that the castle cannot obey."""
        if self.duel.phase != "fight":
            return
        castle = self.duel.castles[event.seat]
        busy = (
            "No shots left" if castle.shots_left == 0 else "Reloading" * (castle.reload > tuning.EARLY_FIRE)
        )
        for action, reason in (("fire", busy), ("cast", busy if castle.power else "No power")):
            if reason and event.is_action_pressed(action) and tw.Input.get_prompt(action, event.seat):
                self.guides.remark(event.seat, reason)
                tw.play_sound("ui_move")

    def on_reloaded(self, place: tw.Vector2, team: int) -> None:
        if tw.Input.get_prompt("fire", team):
            tw.play_sound("reload", random_pitch=1.08, random_volume_offset_db=2)

    def on_struck(self, place: tw.Vector2, team: int, season: int) -> None:
        if season != tuning.WINTER:
            self._struck_at = self.get_tree().tick

    def on_ship_sank(self, place: tw.Vector2, team: int) -> None:
        """Only a ship that fire or lightning has hit explodes."""
        tree, effects = self.get_tree(), self.strait.effects
        shots = tree.world.query(Fireball, tw.Transform)
        hit = any(shot.position.distance_to(place) < tuning.SHIP_SIZE[0] for _, _, shot in shots)
        show = effects.on_ship_sank if hit or self._struck_at == tree.tick else effects.on_ship_swamped
        show(place, team)

    def on_bout_ended(self, winner: int) -> None:
        if winner >= 0:
            people = [seat for seat in (0, 1) if tw.Input.get_prompt("fire", seat)]
            ending = "defeat" if people and winner not in people else "victory"
            tw.play_sound(ending if max(self.duel.wins) >= self.duel.wins_needed else "duel/bout")

    def _process(self, delta: float) -> None:
        duel, strait, tree = self.duel, self.strait, self.get_tree()
        year, scenery = duel.seasons, strait.scenery
        if scenery.water is not duel.sea:
            strait.use_sea(duel.sea)
            self.seabed.use_sea(duel.sea)
        self.seabed.currents, self.seabed.level, self.pearls.level = duel.currents, duel.level, duel.level
        scenery.left, scenery.right, scenery.front = year.left, year.right, year.front
        for castle, view in zip(duel.castles, strait.castles, strict=True):
            view.lives, view.aim, view.fallen_for = castle.lives, castle.aim, duel.phase_time
            view.recoil = (castle.reload / tuning.RELOAD) ** 8 if duel.phase == "fight" else 0.0
        strait.ice.floes = [(floe.left, floe.right, floe.age) for floe in duel.floes]
        for spell in duel.spells:
            strait.effects.wind_up(spell.place, spell.team, spell.season, spell.age)
        self._feed_fleet(tree.world)
        if ticks := self.catch_up():
            for _, _, transform, velocity in tree.world.query(Fireball, tw.Transform, tw.Velocity):
                strait.effects.trail(transform.position, velocity.linear, ticks / tw.TICK_RATE)
            self._count_down()

    def _feed_fleet(self, world: tw.World) -> None:
        ships = world.view(Ship, tw.Transform)
        places, floods = ships[tw.Transform.position].tolist(), ships[Ship.flood].tolist()
        self.strait.stars.places = list(compress(places, ships[Ship.star].tolist()))
        self.strait.floods.levels = [
            (x, y, full) for (x, y), full in zip(places, floods, strict=True) if full > 0.05
        ]
        teams, stars, hauls = (ships[column].tolist() for column in (Ship.team, Ship.star, Ship.hauling))
        self.badges.ships = [(x, y, team) for (x, y), team in zip(places, teams, strict=True)]
        self.pearls.aboard = [
            (x, y + 4.0 + 1.5 * star, team, left)
            for (x, y), team, star, left in zip(places, teams, stars, hauls, strict=True)
            if left
        ]
        self.pearls.adrift = [
            (at.position.x, at.position.y, pearl.rising) for _, pearl, at in world.query(Pearl, tw.Transform)
        ]
        self.strait.wrecks.hulks = [
            Hulk(int(transform.scale.x < 0), transform.position, wreck.age)
            for _, wreck, transform in world.query(Wreck, tw.Transform)
        ]

    def _count_down(self) -> None:
        count = int(self.duel.phase_time) if self.duel.phase == "ready" else 0
        if count != self._count:
            self._count = count
            tw.play_sound("ui_move" if count else "ui_accept")
