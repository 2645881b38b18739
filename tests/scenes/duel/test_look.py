"""The duel's cosmetic half: what it draws, plays and leaves alone."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import tidewright as tw
from tests.color_vision import least_difference
from tests.scenes.listening import listen
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.look import panels
from tidewright.scenes.duel.look.afloat import Hulk
from tidewright.scenes.duel.look.effects import Effects
from tidewright.scenes.duel.look.strait import Strait
from tidewright.scenes.duel.ships import Ship, flood_ship, launch_ship, sink_ship
from tidewright.systems.render.gl.renderer import renderer

WIDTH, HEIGHT = 320, 180
SKY, SEA = (9, 23), (3, 6)


def picture(tree):
    return np.asarray(renderer().capture(tree, (WIDTH, HEIGHT)))[::-1].astype(int)


def part(pixels, across, up):
    """The pixels between two x and two y of the world."""
    scale = HEIGHT / 26.5
    left, right = (round(WIDTH / 2 + (x - 24) * scale) for x in across)
    low, high = (round(HEIGHT / 2 + (y - 13.5) * scale) for y in up)
    return pixels[low:high, max(left, 0) : right]


def changed(first, second, across=(0, 48), up=(1, 26.5)):
    """The share of an area's pixels that plainly differ."""
    return (np.abs(part(first - second, across, up)).max(axis=2) > 20).mean()


@pytest.fixture
def strait():
    """The shared views with no duel behind them, as the board has them."""

    def scene():
        sea = tw.Water2D("Sea", side_view=True, size=(48, 7.5), level=7.5, show_sky=False, z_index=3)
        return tw.Node(children=[sea, tw.load_scene("look/strait.toml").instantiate()])

    with tw.testing.GameRunner(
        tw.Game("strait", scene, folder=Path(tuning.__file__).parent), backend="numpy"
    ) as game:
        strait = game.scene.get_node("Strait", Strait)
        strait.use_sea(game.scene.get_node("Sea"))
        yield strait


@pytest.fixture
def game():
    with tw.testing.GameRunner("duel", backend="numpy") as game:
        game.scene.phase, game.scene.practice = "fight", True
        yield game


@pytest.fixture
def heard(game):
    return listen(game.tree)


def seasons_picture(strait, left, right):
    strait.scenery.left, strait.scenery.right = left, right
    return picture(strait.get_tree())


def test_every_season_changes_the_sky_the_sea_and_both_castles(strait):
    pictures = [seasons_picture(strait, season, season) for season in range(4)]
    for first, second in combinations(pictures, 2):
        assert changed(first, second, (8, 40), SKY) > 0.8
        assert changed(first, second, (10, 38), SEA) > 0.5
        assert changed(first, second, (0.5, 6), (10, 13)) > 0.25
        assert changed(first, second, (42, 47.5), (10, 13)) > 0.25


def test_each_side_of_the_front_has_its_own_season(strait):
    fall, winter = (seasons_picture(strait, season, season) for season in (tuning.FALL, tuning.WINTER))
    split = seasons_picture(strait, tuning.FALL, tuning.WINTER)
    assert changed(split, fall, (0, 18)) == 0
    assert changed(split, winter, (31, 48)) == 0
    assert min(changed(split, side, (23, 25), SKY) for side in (fall, winter)) > 0.5
    for front, whole in ((54, fall), (-6, winter)):  # so a front enters and leaves with no jump
        strait.scenery.front = front
        assert changed(picture(strait.get_tree()), whole) < 0.001


@pytest.mark.parametrize("season", range(4))
def test_each_life_lost_shows_on_the_castle(strait, season):
    before = seasons_picture(strait, season, season)
    for lives in range(4, -1, -1):
        for castle in strait.castles:
            castle.lives = lives
        after = picture(strait.get_tree())
        assert min(changed(before, after, side, (10.5, 21)) for side in ((0, 7), (41, 48))) > 0.02
        before = after


def test_a_fallen_castle_comes_down_over_time(strait):
    standing, castle = [], strait.castles[0]
    castle.lives = 0
    ruin = picture(strait.get_tree())
    for castle.fallen_for in (0.0, 0.9, 4.0):
        standing.append(changed(picture(strait.get_tree()), ruin, (0, 7), (15, 21)))
    assert standing[0] > standing[1] > standing[2] == 0


@pytest.mark.parametrize(
    ("view", "name", "value"),
    [
        ("ice", "floes", [(21, 27, 1.0)]),
        ("stars", "places", [(24, 7.5)]),
        ("floods", "levels", [(24, 7.5, 0.5)]),
        ("wrecks", "hulks", [Hulk(0, (24, 7.5), 0.4), Hulk(1, (24, 7), 1.0)]),
    ],
)
def test_plain_values_are_drawn_where_they_say(strait, view, name, value):
    before = picture(strait.get_tree())
    setattr(getattr(strait, view), name, value)
    after = picture(strait.get_tree())
    assert changed(before, after, (23, 25), (7.5, 11)) > 0.04
    assert changed(before, after, (0, 18)) == changed(before, after, (30, 48)) == 0


@pytest.mark.parametrize("season", range(4))
@pytest.mark.parametrize("event", ["on_cast", "on_struck"])
def test_each_special_shows_and_then_clears(strait, event, season):
    tree = strait.get_tree()
    getattr(strait.effects, event)(tw.Vector2(24, 7.5), 0, season)
    for ticks, showing in ((30, True), (240, False)):
        tree.tick += ticks
        shown = picture(tree)
        strait.effects.visible = False
        share = changed(shown, picture(tree), (16, 28), (7.5, 23))
        assert share > 0.05 if showing else share == 0
        strait.effects.visible = True


def test_reduced_motion_leaves_out_the_glare(strait):
    tree, lit = strait.get_tree(), []
    seasons_picture(strait, tuning.WINTER, tuning.WINTER)
    for tree.reduced_motion in (True, False):
        strait.effects.camera = None
        before = picture(tree)
        strait.effects.on_struck(tw.Vector2(24, 7.5), 0, tuning.SUMMER)
        lit.append(changed(before, picture(tree), (19, 29), (15, 18)))
    assert lit[0] == 0
    assert lit[1] > 0.5


def lasting_picture(game):
    game.scene.get_node("Look/Strait/Effects").visible = False
    game.scene.get_node("Look/Strait/Effects", Effects).camera = None
    return picture(game.tree)


def test_a_restored_state_looks_as_it_did_with_none_of_its_signals(game):
    duel, world = game.scene, game.tree.world
    start, calm = game.tree.snapshot(), lasting_picture(game)
    duel.seasons.left, duel.seasons.right, duel.seasons.front = tuning.WINTER, tuning.SPRING, 30.0
    duel.castles[0].lives, duel.castles[1].power, duel.wins = 2, 1, [0, 1]
    specials.cast(duel, 0, 23)
    specials.cast(duel, 1, 37)
    flood_ship(world, launch_ship(world, 1, 27), 0.5)
    game.step(55)
    sink_ship(game.tree, int(world.view(Ship).entities[0]), 1)
    game.step(5)
    later, eventful = game.tree.snapshot(), lasting_picture(game)
    strait = duel.get_node("Look/Strait")
    assert strait.ice.floes
    assert strait.stars.places
    assert strait.wrecks.hulks
    for state, expected in ((start, calm), (later, eventful)):
        game.tree.restore(state)
        assert changed(lasting_picture(game), expected) == 0
    with tw.testing.GameRunner("duel", backend="numpy") as fresh:
        fresh.tree.restore(later)
        assert changed(lasting_picture(fresh), eventful) == 0


def test_a_meteor_in_the_air_survives_a_seek(game):
    specials.cast(game.scene, 0, 30)
    game.step(30)
    state, falling = game.tree.snapshot(), picture(game.tree)
    with tw.testing.GameRunner("duel", backend="numpy") as fresh:
        fresh.tree.restore(state)
        assert changed(picture(fresh.tree), falling) == 0
        fresh.scene.get_node("Look/Strait/Effects").visible = False
        assert changed(picture(fresh.tree), falling, (20, 28), (14, 24)) > 0.2


def test_drawing_changes_no_state(game):
    launch_fireball(game.tree, 0, 24)
    game.scene.raise_pearl(20)
    game.step(20)
    before = game.tree.snapshot().hash()
    picture(game.tree)
    assert game.tree.snapshot().hash() == before


def test_the_hud_shows_the_power_its_reach_and_the_banners(game):
    duel = game.scene
    before = picture(game.tree)
    duel.castles[0].power = 1
    held = picture(game.tree)
    assert changed(before, held, (3.5, 7), (23, 24)) > 0.8
    assert changed(before, held, (19, 21), (3.5, 4.5)) > 0.3
    duel.practice, duel.phase_time = False, 2.0
    fighting = picture(game.tree)
    for duel.phase in ("ready", "over"):
        assert changed(fighting, picture(game.tree), (15, 33), (16, 17.5)) > 0.8


def test_every_event_has_a_sound(game, heard):
    events, place = game.scene.events, tw.Vector2(24, 7.5)
    carried = {"thawed": (place, 5.0), "pearl_rose": (place,), "season_turned": (1,)}
    carried |= {"cast": (place, 0, 0), "struck": (place, 0, 0), "bout_began": (1,), "bout_ended": (0,)}
    signals = {name for name, value in vars(type(events)).items() if isinstance(value, tw.Signal)}
    silent = set()
    for name in signals:
        heard.clear()
        getattr(events, name).emit(*carried.get(name, (place, 0)))
        silent |= set() if heard else {name}
    assert silent == {
        "starred",
        "reloaded",
    }  # the special has its own sound, and only a player's mortar clicks


def test_the_ambience_crosses_over_with_the_front(game, heard):
    seasons = game.scene.seasons
    seasons.left, seasons.right, seasons.front = tuning.SUMMER, tuning.FALL, 12.0
    game.step()
    loops = game.scene.get_node("Look/Strait/Scenery").find_children(tw.AudioStreamPlayer)
    powers = {loop.stream: 10 ** (loop.volume_db / 10) for loop in loops if not loop.stream_paused}
    assert powers == pytest.approx(
        {"ambience/gulls.ogg": 0.25, "ambience/rain.ogg": 0.75, "ambience/sea.ogg": 1}
    )
    assert {"gulls", "rain", "sea"} <= set(heard)


def test_a_thawing_floe_topples_before_it_goes(strait):
    tree = strait.get_tree()
    tree.quality = 0.0  # no particles
    strait.effects.on_thawed(tw.Vector2(24, 7.5), 5.0)
    tree.tick += 12
    shown = picture(tree)
    strait.effects.visible = False
    assert changed(shown, picture(tree), (22, 26), (7.6, 8.6)) > 0.3


def test_a_press_that_does_nothing_is_answered(game, heard):
    devices, guides = tw.VirtualDevices(game.tree), game.scene.get_node("Look/AimGuides")
    for control, label in (("key:space", ""), ("key:space", "Reloading"), ("key:w", "No power")):
        heard.clear()
        devices.tap(control)
        game.step(2)
        assert (guides.label_of(0), "ui_move" in heard) == (label, bool(label))
    game.step(50)
    assert guides.label_of(0) == guides.label_of(1) == ""


def test_the_teams_stay_apart_without_colour_and_their_ships_gain_emblems(game):
    assert least_difference(tuning.TEAM_COLORS) >= 20
    plain, game.tree.color_blind = picture(game.tree), True
    assert changed(plain, picture(game.tree), (13, 13.8), (7.2, 8)) > 0.3


@pytest.mark.parametrize("size", [(320, 200), (420, 180), (240, 180)])
def test_the_scene_fills_a_window_of_another_shape(game, size):
    game.tree.background_color = "#ff00ff"
    pixels = np.asarray(game.screenshot(size=size).convert("RGB"))
    assert not (pixels == (255, 0, 255)).all(axis=2).any() and pixels.max(axis=2).min() > 0


def test_the_best_moment_is_shown_at_the_end_and_changes_nothing():
    def finish(game):
        duel, world = game.scene, game.tree.world
        duel.phase, duel.practice = "fight", True
        game.step(45)
        for ship in world.view(Ship).entities.tolist()[1:]:
            sink_ship(game.tree, ship, 0)
        duel.castles[1].lives = 1
        duel.on_ship_arrived(tw.Vector2(), 0)
        game.step(200)
        return game.tree.state_hash()

    with tw.testing.GameRunner("duel", backend="numpy", options={"bouts": "1"}) as game:
        watched = finish(game)
        clip, early = game.scene.get_node("Look/Screen/Summary").highlight.best, picture(game.tree)
        assert (clip.team, clip.sunk, len(clip.frames[0].ships), len(clip.frames[-1].ships)) == (0, 2, 4, 1)
        assert game.tree.state_hash() == watched
        game.step(50)
        assert changed(early, picture(game.tree), (10, 24), (10, 12)) > 0.05
    with tw.testing.GameRunner("duel", backend="numpy", options={"bouts": "1"}) as game:
        game.scene.get_node("Look").free()
        assert finish(game) == watched


@pytest.mark.parametrize(
    ("winner", "lives", "text"),
    [
        (0, (2, 0), "Blue let 5 ships land."),
        (1, (-1, 0), "Both castles fell, but Red let more ships land."),
        (None, (0, 0), "Each let as many ships land."),
    ],
)
def test_the_verdict_says_why(winner, lives, text):
    assert panels.verdict(winner, lives) == text
