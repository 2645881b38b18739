"""These play the game through its actions, with no window."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import tidewright as tw

PROJECT = Path(__file__).parent
pytestmark = pytest.mark.filterwarnings("error::tidewright.SlipWarning")  # a misspelt name fails a test


class Player(tw.testing.GameRunner):
    """Plays one level as a person would. Places are in metres, which are the map's tiles, with y up."""

    def __init__(self, level: str, **options: Any) -> None:
        super().__init__(PROJECT / "levels" / f"{level}.toml", **options)
        self.step(5)  # she lands

    @property
    def hero(self) -> Any:
        return self.scene.get_node("Hero")

    @property
    def save(self) -> Any:
        return self.tree.root.get_node("Save")

    def thing(self, name: str) -> Any:
        return self.scene.get_node(f"Map/Things/{name}")

    def steer(self, x: float, y: float | None, until: Callable[[], bool]) -> None:
        def arrived() -> bool:
            ahead = self.hero.position + self.hero.velocity * 0.1
            across, upwards = x - ahead.x, 0 if y is None else y - ahead.y
            for action, way in ("left", -across), ("right", across), ("down", -upwards), ("up", upwards):
                self.press(action, tw.clamp(3 * way))
            return until()

        self.step_until(arrived)
        for action in "left", "right", "down", "up":
            self.release(action)

    def walk(self, x: float) -> None:
        self.steer(x, None, lambda: abs(self.hero.position.x - x) < 0.3 and self.hero.is_on_floor())

    def swim(self, x: float, y: float | None = None) -> None:
        """With no `y`, she floats."""
        self.steer(x, y, lambda: self.hero.position.distance_to((x, y or self.hero.position.y)) < 0.5)

    def jump(self, x: float) -> None:
        def landed() -> bool:
            splashed = self.hero.is_in_water() and abs(self.hero.position.x - x) < 0.5
            return bool(self.hero.is_on_floor() or (splashed and self.hero.velocity.y < 0))

        self.step_until(lambda: self.hero.footing > 0.09)
        self.press("jump")
        self.step(2)
        self.steer(x, None, landed)
        self.release("jump")
        self.step()

    def use(self) -> None:
        self.tap("use")
        self.step(2)


def test_a_held_jump_clears_two_tiles_and_a_tapped_one_does_not() -> None:
    def height(ticks_held: int) -> float:
        floor = player.hero.position.y
        player.press("jump")
        player.step(ticks_held)  # of 1/60 s
        player.release("jump")
        player.step_until(lambda: player.hero.velocity.y <= 0)
        risen = player.hero.position.y - floor
        player.step_until(player.hero.is_on_floor)
        return float(risen)

    with Player("hall") as player:
        assert height(2) < 2 < height(25) < 3


def test_she_floats_but_cannot_stay_under_for_ever() -> None:
    with Player("well") as player:
        start = player.hero.position
        player.swim(7.5, 5)
        player.step_until(lambda: player.hero.breath == 1)
        assert player.hero.is_in_water()
        player.press("down")
        player.step_until(lambda: player.hero.breath < 0.05)
        player.step(60)
        assert player.hero.position.distance_to(start) < 0.1


def test_the_gate_rises_only_once_water_turns_the_wheel() -> None:
    with Player("millrace") as player:
        gate = player.thing("Portcullis")
        player.hero.position = player.thing("SpoutLever").position
        player.step(60)
        assert gate.position == gate.shut
        player.use()
        player.step_until(lambda: gate.position.y > gate.shut.y + 0.2)


def test_a_barred_door_stays_shut() -> None:
    for unlocked, scene in (set(), "Hall"), ({"well"}, "Well"):
        with Player("hall", progress={"unlocked": unlocked}) as player:
            player.hero.position = player.thing("Well").position
            player.step(2)
            player.use()
            assert player.scene.name == scene


def test_coins_and_checkpoints_are_there_next_time(tmp_path: Path) -> None:
    with Player("fork", user_data=tmp_path) as player:
        for name in "Coin1", "Checkpoint1":
            player.hero.position = player.thing(name).position + (0, 0.2)
            player.step(2)
    with Player("fork", user_data=tmp_path) as player:
        assert len(player.save.coins) == 1 and not player.scene.has_node("Map/Things/Coin1")
        assert player.hero.position.distance_to(player.thing("Checkpoint1").position) < 0.5


def test_leaving_a_level_forgets_only_its_own_checkpoint() -> None:
    lit = {"Millrace": tw.Vector2(21.5, 8.7), "Fork": tw.Vector2(21, 7.7)}
    with Player("millrace", progress={"checkpoints": lit}) as player:
        player.thing("Exit").use()
        assert list(player.save.checkpoints) == ["Fork"]


def play_millrace(player: Player) -> None:
    player.walk(8)
    for x in 8, 6, 9.5:
        player.jump(x)
    player.use()  # the tank empties into the basin
    player.walk(6)
    player.walk(3)
    player.walk(10.5)
    player.step(240)
    player.jump(15)
    player.swim(18.5)
    player.jump(20)
    player.walk(24.5)
    for x in 27.5, 31.5, 35:
        player.jump(x)
    player.walk(37.5)
    player.jump(40.5)
    player.jump(45)
    player.use()  # the spout
    player.jump(41.5)
    player.walk(40)
    player.step_until(lambda: player.thing("Wheel").amount == 1, 900)
    player.walk(45)
    player.use()


def play_well(player: Player) -> None:
    player.swim(8.5, 4.5)
    player.swim(13, 4.3)
    player.swim(13.5, 8.5)
    player.swim(20.5)
    player.jump(22)
    player.walk(26)
    player.swim(29.5, 8)
    player.swim(30.5, 1.7)
    player.use()  # the sump
    lift = player.thing("Lift")
    player.step_until(lambda: lift.position.y > 8, 1800)
    player.walk(34.3)
    player.step_until(lambda: lift.position.y < 2, 900)
    player.jump(36.5)
    player.step_until(lambda: lift.position.y > 12.7, 900)
    player.walk(40)
    player.jump(43)
    player.walk(45)
    player.use()


def play_fork(player: Player) -> None:
    player.walk(5.7)
    for raft in "Raft1", "Raft2", "Raft3":
        player.jump(player.thing(raft).position.x)
    for x in 21, 22, 24:
        player.jump(x)
    player.use()  # the stream falls into the pit
    player.step(720)
    player.use()  # and then goes back to the wheel
    player.swim(31.5)
    player.jump(33)
    ferry = player.thing("Ferry")
    player.step_until(lambda: ferry.position.x > 40, 1200)
    player.step_until(lambda: ferry.position.x < 35.8, 1200)
    player.walk(35.8)
    player.step_until(lambda: ferry.position.x > 42.2, 1200)
    player.walk(45.5)
    player.use()


def play_flood(player: Player) -> None:
    player.walk(5.7)
    player.jump(10.5)
    player.swim(10.5)
    player.jump(12)
    player.walk(13.5)
    player.use()  # the dam
    player.step(420)
    player.swim(9)
    player.swim(12.8, 3.8)
    player.swim(19)
    player.jump(21)
    player.jump(23)
    for x in 25, 23:
        player.jump(x)
    player.walk(17.5)
    player.use()  # shut the hatch, and let the tank fill
    player.step(1200)
    player.use()
    player.walk(22.5)
    player.walk(25)
    player.walk(30)
    player.jump(33.5)
    player.jump(38)
    player.jump(42.5)
    player.walk(45.5)
    player.use()


@pytest.mark.parametrize(
    ("level", "play", "unlocks"),
    [("millrace", play_millrace, "well"), ("well", play_well, "fork"), ("fork", play_fork, "flood")],
)
def test_finishing_a_level_opens_the_next(level: str, play: Callable[[Player], None], unlocks: str) -> None:
    with Player(level) as player:
        play(player)
        assert player.scene.name == unlocks.title() and unlocks in player.save.unlocked


def test_finishing_the_last_level_wins() -> None:
    with Player("flood") as player:
        play_flood(player)
        assert player.tree.finished
