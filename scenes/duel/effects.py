"""Fire, spray, debris, sound, shake and rumble. It listens to the duel and never changes it."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.events import DuelEvents
from tidewright.scenes.duel.fireballs import Fireball

UP = math.pi / 2
FALLING = (0.0, -14.0)


class Effects(tw.Node2D):
    cosmetic = True

    def _ready(self) -> None:
        def particles(texture: str, z_index: int = 4, **settings: object) -> tw.GPUParticles2D:
            node = tw.GPUParticles2D(texture=texture, z_index=z_index)
            for name, value in settings.items():
                setattr(node, name, value)
            return self.add_child(node)

        self.smoke = particles(
            "fx/smoke.png", lifetime=1.3, size=(0.5, 1.7), speed=(0.1, 0.9), gravity=(0.3, 0.9), spin=1.0,
            color="#5a4f5c88", end_color="#b9aeb800", damping=1.5,
        )  # fmt: skip
        self.steam = particles(
            "fx/smoke.png", lifetime=1.9, size=(1.2, 3.4), speed=(1.0, 5.0), direction=UP, spread=0.7,
            spin=0.6,
            color="#ffffff99", end_color="#ffffff00", damping=1.6, gravity=(0.2, 0.7), emission_radius=0.6,
        )  # fmt: skip
        self.flames = particles(
            "fx/glow.png", 5, lifetime=0.42, size=(1.5, 0.3), speed=(0.2, 1.3), gravity=(0.0, 4.0),
            color="#ffc247", end_color="#f0381400", damping=3.0, emission_radius=0.12,
        )  # fmt: skip
        self.sparks = particles(
            "fx/spark.png", 5, lifetime=0.8, size=(0.45, 0.1), speed=(1.0, 4.0), gravity=(0.0, -6.0),
            color="#fff0b0", end_color="#ff7a3c", dies_in_water=True,
        )  # fmt: skip
        self.spray = particles(
            "fx/drop.png", lifetime=1.8, size=(0.3, 0.12), speed=(2.5, 12.0), direction=UP, spread=0.45,
            color="#ffffff", end_color="#bdf0ee", gravity=FALLING, dies_in_water=True, emission_radius=0.7,
        )  # fmt: skip
        debris = {"speed": (3.0, 9.0), "direction": UP, "spread": 0.9, "gravity": FALLING, "spin": 8.0}
        self.planks = particles("duel/plank.png", 2, lifetime=5.0, size=(0.7, 0.7), flow=3.0, **debris)
        self.stones = particles(
            "duel/stone.png", 2, lifetime=2.0, size=(0.5, 0.5), emission_radius=1.5, **debris
        )
        names = ("launch", "splash", "hit", "crumble", "reload", "victory")
        self.sounds = {name: self.add_child(tw.AudioStreamPlayer(stream=f"{name}.wav")) for name in names}
        self.add_child(tw.AudioStreamPlayer(stream="horn.wav", autoplay=True))
        self.add_child(tw.AudioStreamPlayer(stream="sea.wav", autoplay=True, loop=True, bus="Ambience"))
        self.camera = self.get_node("../Camera2D", tw.Camera2D)
        self.celebrated = False
        events = self.get_node("../Events", DuelEvents)
        events.fired.connect(self._on_fired)
        events.splashed.connect(self._on_splashed)
        events.ship_sank.connect(self._on_ship_sank)
        events.ship_arrived.connect(self._on_ship_arrived)
        events.reloaded.connect(self._on_reloaded)

    def _physics_process(self, delta: float) -> None:
        tree = self.get_tree()
        for _, _, transform, velocity in tree.world.query(Fireball, tw.Transform, tw.Velocity):
            behind = transform.position - velocity.linear * (delta / 2)
            self.flames.burst(behind, 2)
            self.flames.burst(transform.position, 2)
            self.smoke.burst(behind, 1)
            self.sparks.burst(behind, 0.5)
        if tree.finished and not self.celebrated:
            self.sounds["victory"].play()
        self.celebrated = tree.finished

    def _on_fired(self, place: tw.Vector2, team: int) -> None:
        self.flames.burst(place, 14, power=3.0)
        self.steam.burst(place, 5, power=0.5)
        self.sounds["launch"].play()
        tw.Input.start_joy_vibration(team, 0.4, 0.1, 0.12)

    def _on_reloaded(self, place: tw.Vector2, team: int) -> None:
        if tw.Input.get_prompt("fire", team):
            self.sounds["reload"].play()

    def _on_splashed(self, place: tw.Vector2, team: int) -> None:
        self.spray.burst(place + (0, 0.3), 260)
        self.steam.burst(place, 12)
        self.sounds["splash"].play()
        self.camera.shake(0.06, 0.25)

    def _on_ship_sank(self, place: tw.Vector2, team: int) -> None:
        self._explode(place + (0, 0.6))
        self.planks.burst(place + (0, 0.5), 12)
        self.spray.burst(place + (0, 0.3), 50, power=0.6)
        self.sounds["hit"].play()
        self.camera.shake(0.14, 0.35)
        tw.Input.start_joy_vibration(team, 0.5, 0.4, 0.2)

    def _on_ship_arrived(self, place: tw.Vector2, team: int) -> None:
        keep = tw.Vector2(tuning.from_edge(1 - team, 4.0), 15.0)
        self._explode(place + (0, 1.0))
        self._explode(keep)
        self.stones.burst(keep, 26)
        self.planks.burst(place + (0, 0.5), 8)
        self.sounds["crumble"].play()
        self.camera.shake(0.35, 0.6)
        tw.Input.start_joy_vibration(1 - team, 0.8, 1.0, 0.45)

    def _explode(self, place: tw.Vector2) -> None:
        self.flames.burst(place, 70, power=6.0)
        self.sparks.burst(place, 45, power=2.6)
        self.smoke.burst(place, 26, power=4.5)
