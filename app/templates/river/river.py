"""Tow a barge down the river, and land all the crates that you can."""

from collections.abc import Callable

import tidewright as tw

RIVERS = ("rapids", "shoals", "gates", "estuary")  # each is a file in levels/, and an action
HOLD = 6  # the crates that a barge can carry


class Save(tw.Progress):
    crates: dict[str, int] = {}  # the most that were landed, by river
    seconds: dict[str, float] = {}  # the quickest run with that many

    def record(self, river: str, crates: int, seconds: float) -> None:
        most = self.crates.get(river, 0)
        if crates > most or (crates == most and seconds < self.seconds[river]):
            self.crates[river], self.seconds[river] = crates, seconds

    def unlocked(self) -> tuple[str, ...]:
        return RIVERS[: len(self.crates) + 1]


class Boat(tw.RigidBody2D):
    thrust: float = 4.0  # m/s²; a scene file may set any attribute that is declared here
    rudder: float = 14.0

    def steer(self, course: tw.Vector2) -> None:
        if course:
            ahead = tw.Vector2.from_angle(self.rotation)
            turn = tw.clamp(2 * ahead.angle_to(course), -1, 1)
            self.apply_torque(self.mass * (turn * self.rudder - 5 * self.angular_velocity))
            self.apply_central_force(ahead * (self.mass * self.thrust * max(ahead.dot(course), 0)))


class Barge(tw.RigidBody2D):
    emptied = tw.Signal[()]()
    crates: int = 3

    def salvage(self, body: tw.Node) -> None:
        if body.is_in_group("crates") and not body.is_queued_for_deletion() and self.crates < HOLD:
            self.crates += 1
            body.queue_free()
            tw.play_sound("duel/token")

    def on_struck(self, body: tw.Node) -> None:
        if body.is_in_group("hazards") and self.lose_crate():
            crate = tw.load_scene("parts/crate.toml").instantiate(tw.RigidBody2D)
            crate.position = self.to_global((-4.5, 0))
            self.add_sibling(crate)

    def lose_crate(self) -> bool:
        """Whether it did. Each loss buys a moment's grace."""
        if not self.crates or not self.get_node("Grace").is_stopped():
            return False
        self.crates -= 1
        self.get_node("Grace").start()
        self.get_node("Splinters").burst(self.position, 30)
        self.get_node("%Camera").shake(0.3)
        tw.play_sound("hit", position=self.position)
        if not self.crates:
            self.emptied.emit()
        return True

    def _draw(self, canvas: tw.Canvas) -> None:
        for place in range(self.crates):
            column, row = divmod(place, 2)
            canvas.draw_texture("bay/crate.png", (0.92 * (column - 1), 0.9 * (row - 0.5)), (0.84, 0.84))


class Tug(Boat):
    barge: Barge
    rope: tw.RopeJoint2D

    def _physics_process(self, delta: float) -> None:
        wanted = 1.8 if tw.Input.is_action_pressed("winch") else self.rope.length
        self.rope.max_length = tw.move_toward(self.rope.max_length, wanted, 2 * delta)
        # On a short rope the barge follows closely, but sits in the propeller's wash.
        self.steer(tw.Input.get_vector() * tw.remap(self.rope.max_length, 0, self.rope.length, 0.6, 1))
        self.get_node("Engine").volume_db = 10 * tw.Input.get_vector().length() - 10
        if tw.Input.is_action_just_pressed("wave") and self.get_node("%Boiler").is_stopped():
            self.get_node("%Boiler").start()
            self.get_node("%River").splash(self.barge.position, radius=4.0, depth=0.6)
            self.get_node("%Spray").burst(self.barge.position, 260)
            self.get_tree().call_group("pirates", "on_wave", self.barge.position)
            tw.play_sound("splash", position=self.barge.position)

    def _draw(self, canvas: tw.Canvas) -> None:
        post, bow = tw.Vector2(-1.1, 0), self.to_local(self.barge.to_global((2.2, 0)))
        slack = max(self.rope.max_length - post.distance_to(bow), 0)
        bight = post.direction_to(bow).orthogonal() * slack  # the rope curves aside, in a parabola
        points = [post.lerp(bow, step / 12) + bight * (step * (12 - step) / 70) for step in range(13)]
        canvas.draw_polyline(points, "#653e44", 0.16)
        canvas.draw_polyline(points, "#f8e5b8", 0.09)


class Pirate(Boat):
    """It lies moored until it sees the barge, and then never gives up."""

    sight: float = 16.0  # m

    def _physics_process(self, delta: float) -> None:
        barge, agent = self.get_node("../Barge", Barge), self.get_node("Agent", tw.NavigationAgent2D)
        if self.freeze and self.position.distance_to(barge.position) < self.sight:
            self.freeze = False
            tw.play_sound("horn", position=self.position)
        resting = not self.get_node("Rest").is_stopped()
        self.modulate = "#8fb4dc" if resting else "#ffffff"
        if not self.freeze and not resting:
            agent.target_position = barge.position
            self.steer(agent.get_next_velocity().normalized())
            if barge in self.get_colliding_bodies() and barge.lose_crate():
                self.get_node("Loot").show()
                self.get_node("Rest").start(9)

    def on_wave(self, middle: tw.Vector2) -> None:
        if self.position.distance_to(middle) < 7.5:
            self.apply_central_impulse(middle.direction_to(self.position) * (6 * self.mass))
            self.get_node("Rest").start(max(self.get_node("Rest").time_left, 4.5))


class Level(tw.Node2D):
    river: str = ""
    barge: Barge
    seconds: float = 0.0
    outcome: str = ""  # then "Won" or "Lost", which name the HUD's panels

    def _physics_process(self, delta: float) -> None:
        if not self.outcome:
            self.seconds += delta
        if tw.Input.is_action_just_pressed("retry"):
            self.get_tree().reload_current_scene()
        elif tw.Input.is_action_just_pressed("chart"):
            self.get_tree().change_scene_to_file("chart.toml")

    def on_docked(self, body: tw.Node) -> None:
        if body is self.barge and not self.outcome:
            self.get_node("/root/Save", Save).record(self.river, self.barge.crates, round(self.seconds, 1))
            self.end("Won", "victory")
            if self.river == RIVERS[-1]:
                self.get_tree().finish(winner=0)

    def end(self, outcome: str, sound: str) -> None:
        if not self.outcome:
            self.outcome = outcome
            self.get_node(f"Hud/{outcome}").show()
            self.get_node("Tug").set_physics_process(False)
            self.get_tree().call_group("pirates", "set_physics_process", False)
            tw.play_sound(sound)

    def _process(self, delta: float) -> None:
        boiler = self.get_node("%Boiler", tw.Timer)
        self.get_node("%Steam").value = 100 * (1 - boiler.time_left / boiler.wait_time)
        self.get_node("%Way").value = 100 * self.barge.position.x / self.get_node("Quay").position.x
        self.get_node("%Crates").text = f"{self.barge.crates} / {HOLD}"
        self.get_node("%Clock").text = f"{self.seconds:.1f} s"


class Chart(tw.Node2D):
    """The menu. Each river's button presses the action of that name."""

    def _ready(self) -> None:
        self.save = self.get_node("/root/Save", Save)

    def _decorate(self) -> None:
        for river in self.save.unlocked():
            button, best = self.get_node(f"%{river}"), self.get_node(f"%{river}_best")
            button.disabled, best.text = False, "New"
            button.grab_focus()
            if river in self.save.crates:
                crates, seconds = self.save.crates[river], self.save.seconds[river]
                best.text = self.tr("{} of {} in {} s").format(crates, HOLD, seconds)

    def _physics_process(self, delta: float) -> None:
        for river in self.save.unlocked():
            if tw.Input.is_action_just_pressed(river):
                self.get_tree().change_scene_to_file(f"levels/{river}.toml")


class Skipper(tw.Bot):
    """Plays in `tidewright simulate` and in the tests: it follows each level's Fairway."""

    def think(self, look: Callable[[], Level | Chart]) -> dict[str, float]:
        level = look()
        if isinstance(level, Chart):
            return {level.save.unlocked()[-1]: 1}
        if level.outcome:
            return {"chart" if level.outcome == "Won" else "retry": 1}
        tug, fairway = level.get_node("Tug").position, level.get_node("Fairway").curve
        x, y = tug.direction_to(fairway.sample_baked(fairway.get_closest_offset(tug) + 4))
        helm = {"right": max(x, 0), "left": max(-x, 0), "up": max(y, 0), "down": max(-y, 0)}
        pirates = level.get_tree().get_nodes_in_group("pirates")
        return helm | {"wave": any(level.barge.position.distance_to(one.position) < 6 for one in pirates)}
