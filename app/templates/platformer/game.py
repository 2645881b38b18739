"""The hero, the things that she meets, and what is remembered of them."""

import tidewright as tw


class Save(tw.Progress):  # stored whenever it changes
    unlocked: set[str] = {"hall", "millrace"}
    coins: set[str] = set()
    checkpoints: dict[str, tw.Vector2] = {}


class Level(tw.Node2D):
    def _ready(self) -> None:
        start = self.get_node("Map/Things/Start").position
        self.get_node("Hero").restart_at(self.get_node("/root/Save").checkpoints.get(self.name, start))
        self.get_node("Map/Stone").add_child(tw.LightOccluder2D())

    def _process(self, delta: float) -> None:
        taken, left = self.get_node("/root/Save").coins, self.get_tree().get_nodes_in_group("Coin")
        self.get_node("%Coins").text = self.tr("{}  ({} left here)").format(len(taken), len(left))
        self.get_node("%Breath").value = self.get_node("Hero").breath
        self.get_node("%Use").visible = bool(self.get_node("Hero/Reach").get_overlapping_areas())

    def _input(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("restart"):
            self.get_tree().reload_current_scene()


class Hero(tw.CharacterBody2D):
    run_speed: float = 6.0  # m/s; a scene file or a map may set anything that is declared here
    jump_speed: float = 12.0
    gravity: float = 28.0  # m/s²
    stroke: float = 18.0
    breath: float = 1.0
    footing: float = 0.0  # seconds for which she can still jump, so that a late press counts
    urge: float = 0.0  # and for which she still wants to, so that an early one does

    def _physics_process(self, delta: float) -> None:
        stick, submerged = tw.Input.get_vector(), self.get_component(tw.Hull).submerged
        swimming = submerged > (0.9 if self.is_on_floor() else 0.4) and self.velocity.y < 5
        if swimming:  # the liquid adds its own buoyancy and drag
            x, y = self.velocity + (stick * self.stroke + self.get_gravity()) * delta
        else:
            x = tw.move_toward(self.velocity.x, stick.x * self.run_speed, 50 * delta)
            cut_short = self.velocity.y > 0 and not tw.Input.is_action_pressed("jump")
            y = self.velocity.y - self.gravity * (2 if cut_short else 1) * delta
        self.footing = 0.1 if self.is_on_floor() or (swimming and submerged < 0.9) else self.footing - delta
        self.urge = 0.15 if tw.Input.is_action_just_pressed("jump") else self.urge - delta
        if self.footing > 0 and self.urge > 0:
            y = self.jump_speed * (1 + submerged / 3)  # more, to break out of the water
            self.footing = self.urge = 0.0
            tw.play_sound("sounds/jump.wav")
        self.velocity = (x, y)
        self.move_and_slide()
        self.animate(swimming, stick.x)
        self.breath = tw.clamp(self.breath + (-delta / 8 if submerged > 0.95 else delta))
        if self.breath == 0:
            self.on_hurt(self)

    def _input(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("use"):
            for thing in self.get_node("Reach").get_overlapping_areas():
                thing.use()

    def animate(self, swimming: bool, heading: float) -> None:
        picture = self.get_node("Picture")
        if swimming:
            picture.play("swim")
        elif self.is_on_floor():
            picture.play("run" if heading else "stand")
        else:
            picture.play("rise" if self.velocity.y > 0 else "fall")
        if heading:
            picture.flip_h = heading < 0

    def on_hurt(self, cause: tw.Node) -> None:
        tw.play_sound("hit")
        self.get_node("Sparks").burst(self.position, 40)
        self.restart_at(self.home)

    def restart_at(self, place: tw.Vector2) -> None:
        self.position = self.home = place
        self.velocity, self.breath = (0, 0), 1.0
        self.reset_physics_interpolation()


class Coin(tw.Area2D):
    def _ready(self) -> None:
        if self.get_path() in self.get_node("/root/Save").coins:
            self.queue_free()

    def on_touched(self, hero: Hero) -> None:
        self.get_node("/root/Save").coins.add(self.get_path())
        hero.get_node("Sparks").burst(self.position, 14)
        tw.play_sound("sounds/coin.wav")
        self.queue_free()


class Checkpoint(tw.Area2D):
    def on_touched(self, hero: Hero) -> None:
        hero.home = self.position + (0, 0.2)
        self.get_node("/root/Save").checkpoints[hero.get_node("..").name] = hero.home
        if not self.get_node("Fire").visible:
            self.get_node("Fire").show()
            tw.play_sound("sounds/kindle.wav")


class Door(tw.Area2D):
    leads_to: str = ""  # a scene in levels/; with none, the game is won
    is_exit: bool = False

    def _ready(self) -> None:
        if not self.is_exit and self.leads_to not in self.get_node("/root/Save").unlocked:
            self.monitorable = False
            self.get_node("Picture").frame = 1  # barred

    def use(self) -> None:
        tw.play_sound("victory" if self.is_exit else "thud")
        if self.is_exit:
            self.get_node("/root/Save").checkpoints.pop(self.find_parent("Map").get_parent().name, None)
        if self.leads_to:
            self.get_node("/root/Save").unlocked.add(self.leads_to)
            self.get_tree().change_scene_to_file(f"levels/{self.leads_to}.toml")
        else:
            self.get_tree().finish(winner=0)
