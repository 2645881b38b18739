"""Fire, spray, debris, sound, shake and rumble for each event. It knows nothing of who calls it."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look import flashes
from tidewright.scenes.duel.look.power import homeward
from tidewright.scenes.duel.specials import WIND_UP, reach

CAST_SOUNDS = ("duel/meteor", "duel/charge", "duel/conjure", "duel/conjure")
STRIKE_SOUNDS = ("duel/blast", "duel/thunder", "freeze", "duel/stars")
STRIKE_SECONDS = (1.1, 1.0, 1.1, 1.3)
STRIKE_FORCE = (1.0, 0.7, 0.4, 0.1)


class Effects(tw.Node2D):
    """The root of effects.toml. Each `on_` method takes what the signal of that name carries."""

    cosmetic = True
    camera: tw.Camera2D | None = None

    def _ready(self) -> None:
        self._pools = {pool.name: pool for pool in self.find_children(tw.GPUParticles2D)}
        self._behind, self._in_front = self.find_children(tw.TimedDrawings)

    def trail(self, place: tw.Vector2, velocity: tw.Vector2, seconds: float) -> None:
        """Leave the fire and smoke of a fireball's last `seconds` of flight."""
        steps = tw.clamp(round(seconds * tw.TICK_RATE), 1, 8)
        for step in range(steps):
            behind = place - velocity * (step / tw.TICK_RATE)
            self._burst(behind, Flames=1.5, Sparks=0.4)
            self._burst(behind - velocity * (0.5 / tw.TICK_RATE), Flames=1.5, Smoke=0.55)

    def wind_up(self, place: tw.Vector2, team: int, season: int, age: float = 0.0) -> None:
        """Show a special that was cast `age` seconds ago on its way. It lands after `specials.WIND_UP`."""
        self._behind.start(WIND_UP, flashes.WIND_UPS[season], place, team, age=age)

    def on_fired(self, place: tw.Vector2, team: int) -> None:
        self._burst(place, 3.0, Flames=14)
        self._burst(place, 0.5, Steam=4)
        tw.play_sound("launch", random_pitch=1.08, random_volume_offset_db=2)
        tw.Input.start_joy_vibration(team, 0.4, 0.1, 0.12)

    def on_splashed(self, place: tw.Vector2, team: int) -> None:
        self._behind.start(0.75, flashes.splash, place, team)
        self._burst(place + (0, 0.3), Spray=150, Steam=4)
        self._burst(place, 0.6, Vapour=5)
        tw.play_sound("splash", random_pitch=1.08, random_volume_offset_db=2)
        self._jolt(0.12)

    def on_fizzled(self, place: tw.Vector2, team: int) -> None:
        self._burst(place + (0, 0.4), 1.5, Sparks=25, Vapour=4, Flames=14)
        tw.play_sound("duel/fizzle", random_pitch=1.08, random_volume_offset_db=2)

    def on_ship_sank(self, place: tw.Vector2, team: int) -> None:
        self._explode(place + (0, 0.6))
        self._burst(place + (0, 0.5), Planks=12, Vapour=2)
        self._burst(place + (0, 0.3), 0.6, Spray=40)
        tw.play_sound("hit", random_pitch=1.08, random_volume_offset_db=2)
        self._jolt(0.3, team)

    def on_flooded(self, place: tw.Vector2, team: int) -> None:
        self._burst(place + (tuning.heading(team), 0.5), 0.55, Spray=35)
        tw.play_sound("splash_small", random_pitch=1.08, random_volume_offset_db=2)

    def on_ship_swamped(self, place: tw.Vector2, team: int) -> None:
        """In place of `on_ship_sank`, for a ship that a wave or ice has broken with no fire."""
        self._in_front.start(0.6, flashes.splash, place, team)
        self._burst(place + (0, 0.5), 0.7, Planks=9, Spray=70)
        tw.play_sound("hit", random_pitch=1.08, random_volume_offset_db=2)
        self._jolt(0.2, team)

    def on_backfired(self, place: tw.Vector2, team: int) -> None:
        self._in_front.start(1.6, flashes.backfire, place, team, self.get_tree().text_scale)
        tw.play_sound("duel/backfire", random_pitch=1.03, random_volume_offset_db=2)

    def on_ship_arrived(self, place: tw.Vector2, team: int) -> None:
        keep = _keep_of(1 - team)
        self._explode(place + (0, 1.0))
        self._explode(keep)
        self._in_front.start(1.4, flashes.life_lost, keep, 1 - team)
        self._burst(keep, Stones=26)
        self._burst(place + (0, 0.5), Planks=8)
        tw.play_sound("crumble", random_pitch=1.08, random_volume_offset_db=2)
        self._jolt(0.8, 1 - team)

    def on_castle_fell(self, seat: int) -> None:
        self._burst(_keep_of(seat), 1.3, Stones=60, Sparks=60)
        tw.play_sound("duel/collapse")
        self._jolt(1.0, seat, seconds=1.6)

    def on_starred(self, place: tw.Vector2, team: int) -> None:
        self._burst(place + (0, 3.9), 0.6, Starlets=8)

    def on_star_broke(self, place: tw.Vector2, team: int) -> None:
        self._in_front.start(0.5, flashes.shield, place, team)
        self._burst(place + (0, 2.5), Starlets=20, Sparks=30)
        tw.play_sound("duel/shatter", random_pitch=1.08, random_volume_offset_db=2)
        self._jolt(0.2, team)

    def on_cast(self, place: tw.Vector2, team: int, season: int) -> None:
        self.wind_up(place, team, season)
        tw.play_sound(CAST_SOUNDS[season], random_pitch=1.03, random_volume_offset_db=2)
        tw.Input.start_joy_vibration(team, 0.35, 0.0, WIND_UP)

    def on_struck(self, place: tw.Vector2, team: int, season: int) -> None:
        self._behind.start(STRIKE_SECONDS[season], flashes.STRIKES[season], place, team)
        if season in (tuning.SUMMER, tuning.FALL) and not self.get_tree().reduced_motion:
            self._in_front.start(0.3, flashes.glare, place, team)
        for across in (-0.7, 0.0, 0.7):
            spot = place + (across * reach(season), 0.4)
            if season == tuning.SUMMER:
                self._burst(spot + (across * 3, 0), 1.5, Spray=40 + 130 * abs(across), Vapour=3)
                self._burst(spot, 4.0, Sparks=40)
            elif season == tuning.FALL:
                self._burst(spot, 0.7, Spray=25, Vapour=1, Glints=6)
            elif season == tuning.WINTER:
                self._burst(spot, 1.2, Shards=9, Glints=10)
            else:
                self._burst(spot + (0, 1), 1.3, Petals=12, Glints=8)
        tw.play_sound(STRIKE_SOUNDS[season], random_pitch=1.03, random_volume_offset_db=2)
        self._jolt(STRIKE_FORCE[season], 0, 1)

    def on_thawed(self, place: tw.Vector2, width: float) -> None:
        for step in range(round(width)):
            spot = place + (step + 0.5 - width / 2, 0.6)
            self._behind.start(1.1, flashes.melting, spot - (0, 0.6), int(spot.x > place.x))
            self._burst(spot, 0.5, Shards=6, Spray=14, Vapour=0.8)
        tw.play_sound("duel/thaw", random_pitch=1.08, random_volume_offset_db=2)

    def on_token_rolled(self, left: int, right: int, winner: int, wasted: bool) -> None:
        tw.play_sound("dice", random_pitch=1.08, random_volume_offset_db=2)
        if not wasted:
            tw.play_sound("duel/token", random_pitch=1.03, random_volume_offset_db=2)
            tw.Input.start_joy_vibration(winner, 0.3, 0.0, 0.15)

    def on_pearl_rose(self, place: tw.Vector2) -> None:
        self._burst(place, 0.6, Glints=10, Spray=14)
        tw.play_sound("duel/stars", -9.0, random_pitch=1.03, random_volume_offset_db=2)

    def on_collected(self, place: tw.Vector2, team: int) -> None:
        self._in_front.start(0.7, homeward, place, team)
        tw.play_sound("duel/token", random_pitch=1.03, random_volume_offset_db=2)
        tw.Input.start_joy_vibration(team, 0.3, 0.0, 0.15)

    def on_season_turned(self, season: int) -> None:
        tw.play_sound("duel/gust", random_pitch=1.08, random_volume_offset_db=2)

    def on_bout_began(self, bout: int) -> None:
        tw.play_sound("horn")

    def on_bout_ended(self, winner: int) -> None:
        for seat in {0, 1} - {winner}:
            self.on_castle_fell(seat)

    def _burst(self, place: tw.Vector2, power: float = 1.0, **counts: float) -> None:
        for name, count in counts.items():
            self._pools[name].burst(place, count, power=power)

    def _explode(self, place: tw.Vector2) -> None:
        self._in_front.start(0.5, flashes.explosion, place, 0)
        self._burst(place, 2.6, Sparks=35)
        self._burst(place, 4.5, Flames=12, Smoke=12)

    def _jolt(self, force: float, *seats: int, seconds: float = 0.0) -> None:
        seconds = seconds or 0.2 + 0.5 * force
        if self.camera is not None:
            self.camera.shake(0.4 * force, seconds)
        for seat in seats:
            tw.Input.start_joy_vibration(seat, 0.3 + 0.5 * force, force, seconds * 0.7)


def _keep_of(seat: int) -> tw.Vector2:
    return tw.Vector2(tuning.from_edge(seat, 4.0), 15.0)
