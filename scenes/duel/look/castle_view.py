"""A castle on its headland, dressed for the season, burning as it weakens and collapsing when it falls."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.fireballs import trajectory
from tidewright.scenes.duel.look.climate import CLIMATES, shine
from tidewright.scenes.duel.look.scenery import Scenery

GROUND, RUIN = 10.5, 5
MIDDLE, SIZE = tw.Vector2(3.5, 15.5), tw.Vector2(7, 10)
COLLAPSE_TIME = 1.7
FIRELIGHT = tw.Color.of("#ff8a3c")
# By damage, where the art has its fires.
FIRES = {2: [(3.7, 15.9)], 3: [(3.0, 13.8), (3.0, 17.0)], 4: [(3.0, 13.8), (2.9, 15.8), (3.7, 11.2)]}
FIRES[RUIN] = [(2.9, 11.6), (5.1, 11.3), (1.4, 10.9)]


class CastleView(tw.Node2D):
    """The art faces right, so seat 1's is mirrored."""

    cosmetic = True
    seat: int = 0
    lives: int = tuning.LIVES
    aim: float = tuning.WIDTH / 2
    """The x at which the mortar points."""
    recoil: float = 0.0
    """From 1, as the mortar fires, to 0."""
    scenery: Scenery
    """The castle changes with its front."""
    fallen_for: float = math.inf
    """Seconds since the last life was lost. Count it up from 0 to play the collapse."""

    def _ready(self) -> None:
        self.position, self.scale = (tuning.from_edge(self.seat, 0.0), 0), (tuning.heading(self.seat), 1)
        picture = f"duel/castle_{tuning.TEAM_ART[self.seat]}_{RUIN - 1}.png"
        self._falling = self.add_child(tw.Sprite2D(texture=picture, visible=False, z_index=-1))

    @property
    def damage(self) -> int:
        return tw.clamp(tuning.LIVES - self.lives, 0, RUIN)

    def _seasons(self) -> tuple[int, int, float, tw.Color]:
        """The season going, the one coming, how far it has come, and the light."""
        old, new = self.scenery.left, self.scenery.right
        turning = self.scenery.turning_at(tuning.from_edge(self.seat, MIDDLE.x)) * (old != new)
        return old, new, turning, CLIMATES[old].light.lerp(CLIMATES[new].light, turning)

    def _process(self, delta: float) -> None:
        collapsing = self.lives <= 0 and self.fallen_for < COLLAPSE_TIME
        if collapsing or self._falling.visible:
            self._falling.visible = collapsing
            # The walls drop into their own dust, cut off at the ground.
            progress = tw.clamp(self.fallen_for / COLLAPSE_TIME)
            standing = SIZE.y * (1 - 0.8 * progress**2)
            shudder = 0.0 if self.get_tree().reduced_motion else 0.07 * math.sin(tw.get_time(self) * 55)
            self._falling.region_rect = (0, 0, SIZE.x * 64, standing * 64)
            x = MIDDLE.x + shudder + 0.4 * progress**2
            self._falling.position = x, GROUND + standing / 2 - 0.5 * progress
            self._falling.rotation, self._falling.modulate = -0.14 * progress**2, self._seasons()[3]

    def _draw(self, canvas: tw.Canvas) -> None:
        art, damage, (old, new, turning, light) = tuning.TEAM_ART[self.seat], self.damage, self._seasons()
        canvas.draw_texture("duel/cliff.png", (3.75, 8.625), (7.5, 4.25), light)
        self._draw_smoke(canvas)
        solid = light.with_alpha(tw.clamp(self.fallen_for * 2 - 0.6)) if damage == RUIN else light
        canvas.draw_cached(_draw_walls, art, damage, old, new, turning, solid)
        self._draw_lights(canvas, 1 - light.g)
        if damage < RUIN:
            self._draw_arms(canvas, art, light)
        elif self.fallen_for < 2 * COLLAPSE_TIME:
            self._draw_dust(canvas, self.fallen_for / (2 * COLLAPSE_TIME), light)

    def _draw_arms(self, canvas: tw.Canvas, art: str, light: tw.Color) -> None:
        flutter = math.sin(tw.get_time(self) * 4 + self.seat)
        length = 1.7 + 0.1 * flutter
        place = (2.5 + length / 2, 19.8 + flutter * 0.04)
        canvas.draw_texture(f"duel/flag_{art}.png", place, (length, 0.9), rotation=flutter * 0.045)
        canvas.draw_cached(self._draw_mortar, self.aim, self.recoil, light)

    def _draw_mortar(self, canvas: tw.Canvas, aim: float, recoil: float, light: tw.Color) -> None:
        _, velocity = trajectory(self.seat, aim)
        way = tw.Vector2(abs(velocity.x), velocity.y).normalized()
        pivot = tw.Vector2(tuning.MORTAR, tuning.MORTAR_HEIGHT)
        barrel = pivot - way * (0.35 * recoil)
        canvas.draw_texture("duel/mortar.png", barrel, (3, 1.2), light, rotation=way.angle())
        canvas.draw_texture("duel/carriage.png", pivot - (0, 0.3), (1.6, 1), light)

    def _draw_lights(self, canvas: tw.Canvas, gloom: float) -> None:
        time = tw.get_time(self)
        if gloom > 0.1 and self.damage < RUIN:
            for place in ((1.55, 11.75), (3.65, 11.75), (1.62, 9.2), (5.2, 8.0)):
                strength = gloom * (1.7 + 0.2 * math.sin(time * 7 + place[0]))
                shine(canvas, place, (2.4, 2.4), FIRELIGHT, strength)
        for x, y in FIRES.get(self.damage, ()) if self.damage > 2 else ():
            flicker = math.sin(time * 11 + y) * math.sin(time * 6.3 + x)
            shine(canvas, (x, y + 0.4), (2.6, 2.6), FIRELIGHT, 0.4 + 0.1 * flicker)
            tall, lean = 1.1 + 0.25 * flicker, flicker * 0.1
            middle = x, y + tall * 0.42
            canvas.draw_texture("fx/flame.png", middle, (0.9, tall), "#ffb03c", rotation=lean, additive=True)

    def _draw_smoke(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for x, y in FIRES.get(self.damage, [])[:2]:
            for puff in range(6):
                life = (time * 0.22 + puff / 6 + y) % 1
                place = x + 1.6 * life**2 + 0.2 * math.sin(puff * 2 + time), y + 0.5 + 5 * life
                soot = (0.27, 0.24, 0.3, 0.6 * tw.clamp(life * 8) * (1 - life))
                canvas.draw_texture("fx/smoke.png", place, (1 + 1.8 * life,) * 2, soot, rotation=puff + life)

    def _draw_dust(self, canvas: tw.Canvas, life: float, light: tw.Color) -> None:
        alpha, grown = tw.clamp(life * 9) * tw.clamp(2.2 - 2.2 * life), life**0.5
        dust, size = tw.Color(0.85 * light.r, 0.77 * light.g, 0.72 * light.b, alpha), 2 + 2.2 * grown
        for puff in range(11):
            across = math.sin(puff * 2.4)
            place = MIDDLE.x + across * (2.4 + 1.8 * grown), GROUND + 0.3 + grown * (2.8 - puff * 0.26)
            canvas.draw_texture("fx/smoke.png", place, (size, size), dust, rotation=puff + life * across)


def _draw_walls(
    canvas: tw.Canvas, art: str, damage: int, old: int, new: int, turning: float, light: tw.Color
) -> None:
    canvas.draw_texture(f"duel/castle_{art}{f'_{damage}' if damage else ''}.png", MIDDLE, SIZE, light)
    for season, alpha in ((old, tw.clamp(2 - 2 * turning)), (new, tw.clamp(2 * turning))):
        if alpha > 0:
            name, tint = tuning.SEASONS[season], tw.Color().lerp(light, 0.4).with_alpha(alpha)
            suffix = f"{art}_{damage}" if season == tuning.WINTER else damage + damage % 2
            if damage < RUIN:
                canvas.draw_texture(f"duel/dress_{name}_{suffix}.png", MIDDLE, SIZE, tint)
            canvas.draw_texture(f"duel/shore_{name}.png", (4.375, GROUND + 0.5), (8.75, 4.5), tint)
