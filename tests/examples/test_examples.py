"""Every example runs, does what it says, draws something and replays."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import tidewright as tw
from tidewright.cli import main

FOLDER = Path(__file__).parents[2] / "examples"


def boat(game):
    game.press("up")
    game.step(90)
    game.press("left")
    game.step(40)
    assert game.scene.get_node("Boat").position.x > 11
    assert game.scene.get_node("Boat").rotation > 0.3


def languages(game):
    game.step(125)
    assert game.scene.tally.text == "2 crates"


def river(game):
    boat, water = game.scene.get_node("Boat"), game.scene.get_node("River")
    game.press("up")
    game.step(30)
    assert 0.1 < (water.solver.depth > 0).mean() < 0.3
    assert water.sample(boat.position).depth > 1 and boat.position.x > 33.1


def crates(game):
    game.tap("fire")
    game.step(240)
    heights = [crate.position.y for crate in game.scene.find_children(tw.RigidBody2D)]
    assert heights == pytest.approx([5.3, 5.3, 5.3, 0.5], abs=0.6)


def pools(game):
    game.step(240)
    waters = game.scene.find_children(tw.Water2D)
    assert [water.falling_volume > 0.1 for water in waters] == [True, True, False]
    assert sum(water.solver.volume + water.falling_volume for water in waters) == pytest.approx(88, abs=1e-3)


def cave(game):
    hero, crate = (game.scene.get_node(f"Cave/Things/{name}") for name in ("Hero", "Crate"))
    game.press("right")
    game.step(100)
    assert hero.position.y == pytest.approx(5.44, abs=0.05) and hero.position.x > 9
    assert len(game.tree.get_nodes_in_group("Star")) == 1 and 3.5 < crate.position.y < 5.2


def crane(game):
    sails, jib, swinging, bouncing, sliding = game.scene.find_children(tw.RigidBody2D)
    game.step(120)
    assert (sails.rotation, jib.rotation) == pytest.approx((2, 0), abs=0.1)
    assert swinging.position.distance_to((20, 11)) == pytest.approx(4, abs=0.05)
    assert 5 < bouncing.position.y < 8
    assert (sliding.position - (30, 13)).angle() == pytest.approx(-0.5 - 1.5708, abs=0.01)


def lock(game):
    crate = game.scene.get_node("Crate")
    game.step(120)
    assert crate.position.y == pytest.approx(2.8, abs=0.3)
    game.tap("fire")
    game.step_until(lambda: crate.position.y > 5, 900)


def ferry(game):
    boat, buoy = game.scene.get_node("Ferry"), game.scene.get_node("Round/Buoy")
    game.step(2)
    assert min(point.y for point in boat.agent.get_current_navigation_path()) < 8
    game.tap("fire")
    game.step(60)
    assert min(point.y for point in boat.agent.get_current_navigation_path()) > 10
    game.step_until(lambda: boat.crossings == 1, 900)
    assert boat.position.x > 27 and buoy.progress > 0


def beach(game):
    game.step_until(lambda: game.scene.get_node("Sea").sample((12, 9)).surface > 1.6)


def flotsam(game):
    game.step(180)
    assert game.scene.sea.sample((9, 7)).velocity.x > 0.2
    assert game.scene.sea.solver.dye[..., 3].max() > 0.3


def signals(game):
    game.step(130)
    assert (game.scene.rings, game.scene.get_node("Bell").scale) == (1, (1, 1))


def shoal(game):
    game.point((30, 9))
    game.step(150)
    assert game.tree.world.view(tw.Velocity)[tw.Velocity.linear][:, 0].mean() > 1.5


def controls(game):
    devices = tw.VirtualDevices(game.tree)
    devices.click(game.scene.find_children(tw.HSlider)[0])
    game.step(5)
    assert game.scene.sea.wind[0] == pytest.approx(12.5, abs=0.5)


def last_crate(game):
    game.tap("1")
    game.step_until(lambda: game.scene.view.crates < 11 and game.scene.legal)
    assert sum(crate.visible for crate in game.scene.crates) == game.referee.state.crates


def two_players(game):
    game.step_until(lambda: game.scene.ball.position.x < 15)


def compass(game):
    game.step(300)
    assert game.scene.get_node("Buoy").position.x > 14.2


def tilted(game):
    ship = game.scene.get_node("View").ship
    game.step()
    calm = ship.position.y
    game.step_until(lambda: ship.position.y > calm + 0.08)


def cistern(game):
    game.step(10)
    over_the_ledge = game.screenshot().getpixel((820, 255))
    for torch in game.scene.find_children(tw.PointLight2D):
        torch.shadow_enabled = False
    assert game.screenshot().getpixel((820, 255))[0] > 1.5 * over_the_ledge[0]


def night(game):
    before = game.screenshot().getpixel((420, 260))
    game.press("up")
    game.step(120)
    assert game.screenshot().getpixel((420, 260))[1] > 1.3 * before[1], "the lantern goes with the boat"


def pour(game):
    liquid, bucket = game.scene.liquid, game.scene.find_children(tw.RigidBody2D)[0]
    game.tap("fire")
    game.step(20)
    assert liquid.velocities[:, 1].max() > 3
    game.step(50)
    assert liquid.volume_in(tw.Rect2(10.4, 10, 3.8, 2)) > 0.5 and abs(bucket.rotation) < 0.1


CHECKS = (
    cistern,
    night,
    boat,
    crates,
    pools,
    lock,
    cave,
    pour,
    crane,
    beach,
    ferry,
    flotsam,
    signals,
    shoal,
    controls,
    two_players,
    compass,
    tilted,
    last_crate,
    languages,
)


def play(script, check, replay):
    with tw.testing.GameRunner(script, players="human", record=replay) as game:
        check(game)
        assert len(np.unique(np.array(game.screenshot().reduce(4)).reshape(-1, 3), axis=0)) > 200
    assert main(["verify", str(replay), "--project", str(script)]) == 0


@pytest.mark.parametrize("check", CHECKS)
def test_example(check, tmp_path):
    play(FOLDER / f"{check.__name__}.py", check, tmp_path / "example.replay")


@pytest.mark.parametrize("length", [60, pytest.param(2000, marks=pytest.mark.slow)])
def test_the_river(length, tmp_path):
    before, after = (FOLDER / "river.py").read_text().split("2000.0")
    (script := tmp_path / "river.py").write_text(f"{before}{length}{after}")
    play(script, river, tmp_path / "example.replay")


@pytest.mark.slow
def test_the_bucket_fills_tips_and_rights_itself():
    with tw.testing.GameRunner(FOLDER / "pour.py") as game:
        bucket = game.scene.find_children(tw.RigidBody2D)[0]
        assert game.step_until(lambda: bucket.rotation < -1) > 3 * tw.TICK_RATE
        game.step_until(lambda: bucket.rotation > -0.4)


def test_the_dam_break_meets_ritters_solution():
    assert runpy.run_path(FOLDER / "dam_break.py")["depth_at_the_dam"]() == pytest.approx(4 / 9, rel=0.01)


def test_no_example_is_left_out_and_the_boat_is_short():
    names = {path.name for path in FOLDER.glob("*.py")}
    assert names == {f"{check.__name__}.py" for check in CHECKS} | {"dam_break.py", "river.py"}
    assert all(f"({name})" in (FOLDER / "README.md").read_text() for name in names)
    assert len((FOLDER / "boat.py").read_text().splitlines()) <= 30
