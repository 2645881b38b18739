import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tests.app.shell.sitting import Sitting
from tests.app.shell.test_walks import start
from tests.scenes.listening import listen
from tidewright.assets import ROOT
from tidewright.cli import main
from tidewright.matches.match import Match
from tidewright.matches.replays import open_replay
from tidewright.scenes.sandbox import FLUME
from tidewright.scenes.sandbox.flume import waterworks
from tidewright.scenes.sandbox.flume.flume import MOST, TOOLS

slow = pytest.mark.slow
SKY, SEA = (18.0, 12.0), tw.Rect2(0, 0, 32, waterworks.PIER)
BOWL = ((16.0, 12.0), (17.0, 10.0), (19.0, 10.0), (20.0, 12.0))


@pytest.fixture
def game():
    with tw.testing.GameRunner(FLUME, backend="numpy") as game:
        yield game


def use(game, tool, *places, action="fire", ticks=1):
    """Holds the action for some ticks at each place in turn."""
    game.tap(tool)
    game.point((places or [SKY])[0])
    game.press(action)
    for place in places or [SKY]:
        game.point(place)
        game.step(ticks)
    game.release(action)
    game.step()


def air_under_the_lip(liquid):
    """The m² of air that has the sea beneath it and a lip over it, ahead of the crest.

    A lip is liquid that joins the wave without a break, so spray does not count.
    """
    x, y = np.meshgrid(np.arange(15, 27, 0.1), np.arange(4.7, 8, 0.1), indexing="ij")
    wet = liquid.sample_points(np.stack((x.ravel(), y.ravel()), axis=1)).wet.reshape(x.shape)
    body, before = wet & (y == y.min()), 0
    while body.sum() > before:
        before, around = body.sum(), np.pad(body, 1)
        body = wet & (body | around[2:, 1:-1] | around[:-2, 1:-1] | around[1:-1, 2:] | around[1:-1, :-2])
    under, over = np.maximum.accumulate(body, 1), np.maximum.accumulate(body[:, ::-1], 1)[:, ::-1]
    crest = x[body][y[body].argmax()]
    return 0.01 * np.count_nonzero(~wet & under & over & (x >= crest))


def watch_a_wave(game):
    """The most air under its lip."""
    game.step_until(lambda: game.scene.paddle.phase == "pushing", 15 * tw.TICK_RATE)
    game.step(150)
    tubes = []
    for _ in range(25):
        game.step(3)
        tubes.append(air_under_the_lip(game.scene.liquid))
    return max(tubes)


def test_with_no_input_the_wheel_turns_a_ship_floats_and_a_wave_plunges(game):
    flume, heard = game.scene, listen(game.tree)
    game.step()
    assert air_under_the_lip(flume.liquid) == 0
    assert watch_a_wave(game) > 0.4
    assert flume.wheel.angular_velocity < -0.6, "its first push has long died away"
    ship = flume.pieces("cargo")[0]
    assert ship.is_in_water() and ship.position.x < 14 and abs(ship.rotation) < 1
    assert 10_000 < flume.liquid.particle_count < 11_000
    assert {"heave", "surf"} <= set(heard)


@slow
def test_wave_after_wave_plunges_and_the_sea_keeps_its_level(game):
    tubes = [watch_a_wave(game) for _ in range(8)]
    print(tubes)
    assert np.median(tubes) > 0.3
    sea = game.scene.liquid.volume_in(SEA)
    assert sea == pytest.approx(waterworks.SEA_VOLUME, rel=0.05)


def test_a_drawn_bowl_holds_what_is_poured_until_it_is_erased(game):
    liquid, inside = game.scene.liquid, tw.Rect2(16, 10, 4, 3)
    use(game, "wall", *BOWL)
    use(game, "pour", (18.0, 11.0), ticks=30)
    game.step(20)
    assert liquid.volume_in(inside) == pytest.approx(game.scene.jug.poured_volume) == pytest.approx(1, 0.1)
    use(game, "wall", (17.3, 10.0), (18.0, 10.0), (18.7, 10.0), action="other")
    game.step(45)
    assert liquid.volume_in(inside) < 0.3 and game.scene.pieces("stones")


def test_one_crate_floats_one_sinks_and_a_boat_is_lifted_out_of_the_ground(game):
    use(game, "paddle", action="other")
    use(game, "crate", (7.0, 5.4))
    use(game, "crate", (8.3, 4.0), action="other")
    use(game, "ship", (17.0, 3.0))
    game.step(90)
    light, heavy, ship = game.scene.pieces("cargo")[-3:]
    assert light.position.y > 4.8 and heavy.position.y < 3 and 5 < ship.position.y < 5.6
    assert game.scene.paddle.travel < 0.5, "its clock was stopped"
    use(game, "ship", action="other")
    assert game.scene.pieces("cargo") == []


def test_plugs_let_out_the_cask_and_the_sea_and_stop_them_again(game):
    liquid, jet, fall = game.scene.liquid, tw.Rect2(22, 8.5, 4, 3.5), tw.Rect2(28, 8.5, 1.2, 2.5)
    use(game, "plug", (25.0, 12.0))
    game.step(30)
    assert liquid.volume_in(jet) > 0.2 and liquid.volume_in(fall) == 0
    use(game, "plug", action="other")
    assert not any(plug.pulled for plug in game.scene.works.plugs)
    full = liquid.volume
    use(game, "plug", action="other")
    game.step(30)
    assert liquid.volume_in(fall) > 0.2 and liquid.volume < full - 1


def test_fireballs_breach_a_wall_and_throw_up_the_sea_behind_the_wheel(game):
    flume = game.scene
    use(game, "paddle", action="other")
    use(game, "wall", (14.0, 12.0), (14.0, 16.0))
    stones = len(flume.pieces("stones"))
    use(game, "fireball", (14.0, 14.0))
    use(game, "fireball", (9.0, 4.5), action="other")
    game.step_until(lambda: not flume.pieces("shots"))
    game.step(6)
    assert 0 < len(flume.pieces("stones")) < stones
    assert flume.liquid.velocities[flume.liquid.positions[:, 1] < 8, 1].max() > 5


def test_the_wheel_spins_both_ways_and_the_paddle_breaks_a_wall_in_its_way(game):
    flume = game.scene
    use(game, "wall", (1.8, 3.0), (1.8, 4.0))
    use(game, "paddle")
    use(game, "wheel", ticks=20)
    assert flume.wheel.angular_velocity < -4
    use(game, "wheel", action="other", ticks=25)
    assert flume.wheel.angular_velocity > 4
    assert flume.paddle.travel > 0.5 and flume.pieces("stones") == []


def test_what_is_added_is_bounded_and_a_reset_takes_it_away(game):
    flume = game.scene
    particles = flume.liquid.particle_count
    use(game, "wall", *[(12 + 12 * (row % 2), 9 + row / 4) for row in range(9)])
    for index in range(MOST["cargo"] + 1):
        use(game, "crate", (12 + index % 11 * 1.2, 14))
    for _ in range(MOST["shots"] + 1):
        use(game, "fireball", (30.0, 17.0))
    assert {group: len(flume.pieces(group)) for group in MOST} == MOST
    use(game, "reset", action="other")
    assert len(flume.pieces("stones")) == MOST["stones"]
    use(game, "reset")
    assert [len(flume.pieces(group)) for group in MOST] == [0, 2, 0]
    assert flume.liquid.particle_count == pytest.approx(particles, abs=20) and flume.paddle.travel < 0.05


@slow
def test_the_jug_stops_at_the_limit_and_an_emptied_sea_fills_again(game):
    flume = game.scene
    use(game, "wall", (13.0, 17.0), (13.0, 9.0), (25.0, 9.0), (25.0, 17.0))
    use(game, "pour", (19.0, 16.0), ticks=14 * tw.TICK_RATE)
    assert 13_900 < flume.liquid.particle_count <= 14_000
    use(game, "reset")
    use(game, "ship", action="other")  # or it is sucked onto the plughole, and stops it
    use(game, "plug", action="other")
    game.step(12 * tw.TICK_RATE)
    assert flume.liquid.volume < 25
    use(game, "plug", action="other")
    game.step(45 * tw.TICK_RATE)
    assert flume.liquid.volume_in(SEA) > 0.93 * waterworks.SEA_VOLUME
    assert flume.liquid.volume_in(waterworks.CASK) > 7


def test_every_use_of_every_tool_is_heard(game):
    heard, silent = listen(game.tree), []
    for tool in TOOLS:
        game.tap(tool.name)
        game.step(5)
        for action in ("fire", "other"):
            heard.clear()
            use(game, tool.name, action=action)
            silent += [] if heard else [(tool.name, action)]
    assert not silent


def test_a_pad_alone_chooses_the_flume_moves_the_pointer_and_works_every_tool():
    with Sitting(device="pad") as sitting:
        sitting.choose("sandbox")
        sitting.turn("Mode")
        start(sitting)
        flume, pad = sitting.screen.tree.current_scene, sitting.loop.devices.pads.connected[1]
        before, heard = flume.pointer, listen(sitting.screen.tree)

        def tap(button):
            for value in (1.0, 0.0):
                sitting.send(f"pad:{button}", value)
                sitting.loop.frame(1.01 / tw.TICK_RATE)

        tap("stick_up")
        assert flume.pointer.y > before.y
        for tool, done in zip(
            TOOLS,
            (
                lambda: "pour" in heard and flume.jug.position == flume.pointer,
                lambda: len(flume.pieces("stones")) == 1,
                lambda: len(flume.pieces("cargo")) == 3,
                lambda: len(flume.pieces("cargo")) == 4,
                lambda: flume.pieces("shots"),
                lambda: flume.works.nearest_plug(flume.pointer).pulled and pad.rumbles,
                lambda: flume.axle.motor_target_velocity < 0,
                lambda: flume.paddle.phase == "pushing",
                lambda: not flume.pieces("stones"),
            ),
            strict=True,
        ):
            assert flume.in_hand == tool and not done()
            tap("a")
            assert done(), tool.name
            tap("right_shoulder")


def test_the_pictures_are_painted_to_the_shapes(game):
    with Image.open(ROOT / "images/flume/ground.png") as picture:
        solid, density = np.asarray(picture)[..., 3] > 128, picture.width / 32
    for x in (9.5, 12, 14, 20, 25, 31.5):
        ground = tw.intersect_ray(game.tree, (x, 7.4), (x, 0)).position.y
        assert solid[:, round(x * density)].sum() / density == pytest.approx(ground, abs=0.05)


@pytest.mark.parametrize(
    ("ticks", "seeks"), [(65, (63, 7, 20)), pytest.param(3600, (3590, 700, 2900, 1501), marks=slow)]
)
def test_the_bots_replay_is_small_verifies_and_seeks_exactly(tmp_path, ticks, seeks):
    path, hashes, used = tmp_path / "tour.replay", {}, set()
    with Match(FLUME, 1, ["bot:normal"], "numpy", path) as match:
        for tick in range(1, ticks + 1):
            match.step()
            used.add(match.tree.current_scene.in_hand)
            if tick in seeks:
                hashes[tick] = match.tree.state_hash()
    print(f"{path.stat().st_size / 1e6:.2f} MB")
    assert path.stat().st_size < 10e6 and (ticks < 3600 or used == set(TOOLS))
    assert main(["verify", str(path), "--backend", "numpy"]) == 0
    _, playback = open_replay(path, "numpy")
    with playback.tree as tree:
        for tick in seeks:
            playback.seek(tick)
            assert tree.state_hash() == hashes[tick]
        assert playback.notes() == []


def test_the_tutorial_is_finished_by_doing_what_it_says():
    with tw.testing.GameRunner(FLUME, tutorial=True, backend="numpy") as game:
        game.confirm()
        for word in ("pour", "walls", "plugs", "fireball", "paddle"):
            lesson = game.lesson
            assert f"**{word}**" in lesson.text
            game.step(2)
            assert game.lesson is lesson
            if word != "pour":
                game.point(lesson.point_at())
                game.tap("fire")
                game.step(2)
            places = BOWL if word == "walls" else [lesson.point_at() or SKY]
            use(game, game.scene.in_hand.name, *places, ticks=50 if word == "pour" else 1)
            assert game.lesson is not lesson
        assert game.lesson is None
