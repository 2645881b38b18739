import math

import pytest

import tidewright as tw
from tests.app.tools.test_inspector import User
from tidewright.matches.replays import Setup
from tidewright.shell.play.live import LiveScreen
from tidewright.systems.navigation import curve as curves

CORNER = [(0, 0), (4, 0), (4, 3)]
SCENE = """
[[node]]
type = "Node2D"

[[node]]
name = "Road"
type = "Path2D"
curve = { points = [[0, 0], [4, 0], [4, 3]], handles_out = [[1, 0]] }

[[node]]
name = "Cart"
parent = "Road"
type = "PathFollow2D"
progress_ratio = 0.5

[[node]]
name = "Agent"
parent = "Road/Cart"
type = "NavigationAgent2D"
radius = 0.3
target_position = [9, 9]
"""


def follower(tree, **settings):
    cart = tw.PathFollow2D(**settings)
    tree.root.add_child(tw.Path2D(curve=tw.Curve2D(CORNER), position=(10, 0), children=[cart]))
    return cart


def test_a_quarter_circle_is_sampled_by_length():
    curve = tw.Curve2D()
    curve.add_point((0, 10), (5.523, 0))
    curve.add_point((10, 0), out=(0, 5.523), index=0)
    assert curve.get_baked_length() == pytest.approx(5 * math.pi, rel=1e-3)
    assert curve.sample_baked(3) == pytest.approx((10 * math.cos(0.3), 10 * math.sin(0.3)), abs=0.01)
    assert curve.get_closest_offset((20, 20)) == pytest.approx(2.5 * math.pi, abs=0.05)
    assert curve.samplef(0.5) == pytest.approx(curve.get_closest_point((20, 20)), abs=0.05)
    assert (curve.sample_baked(-1), curve.sample_baked(99), curve.sample(5, 0)) == ((10, 0), (0, 10), (0, 10))
    curve.remove_point(0)
    assert (curve.point_count, curve.get_baked_length(), curve.sample_baked(1)) == (1, 0, (0, 10))
    with pytest.raises(tw.InvalidValueError, match="no point 1"):
        curve.set_point_in(1, (0, 0))


def test_a_follower_turns_wraps_and_stops(tree):
    cart = follower(tree, progress=5, v_offset=1)
    assert (*cart.global_position, cart.rotation) == pytest.approx((13, 1, math.pi / 2))
    cart.v_offset, cart.progress_ratio = 0, 1
    assert cart.position == (4, 3)
    cart.progress += 1
    assert (cart.progress, cart.position, cart.rotation) == (1, (1, 0), 0)
    cart.loop = cart.rotates = False
    cart.progress = 50
    assert (cart.progress, cart.progress_ratio, cart.rotation) == (7, 1, 0)


def test_a_follower_heeds_tweens_edits_and_restores(tree):
    cart = follower(tree)
    cart.create_tween().tween_property(cart, "progress_ratio", 1.0, 1.0)
    tree.step(30)
    snapshot = tree.snapshot()
    assert cart.position == pytest.approx((3.5, 0), abs=0.15)
    tree.step(40)
    end = tree.state_hash()
    cart.get_parent().curve.set_point_position(2, (4, -9))
    tree.step()
    assert cart.position == pytest.approx((4, -3))
    tree.restore(snapshot)
    tree.step(40)
    assert tree.state_hash() == end


def test_paths_do_not_share_their_first_curve_and_a_follower_needs_one(tree):
    one, other = tw.Path2D(), tw.Path2D()
    one.curve.add_point((1, 1))
    assert (one.curve.point_count, other.curve.point_count) == (1, 0)
    with pytest.raises(tw.InvalidValueError, match="must be a Path2D"):
        tree.root.add_child(tw.PathFollow2D())


def test_a_scene_file_holds_them_all(tree, tmp_path):
    (file := tmp_path / "road.toml").write_text(SCENE)
    for again in ("again.toml", "thrice.toml"):
        scene = tree.root.add_child(tw.load_scene(file).instantiate())
        cart, agent = scene.get_node("Road/Cart"), scene.get_node("Road/Cart/Agent")
        assert cart.position == pytest.approx((3.5, 0)) and agent.get_final_position() == (9, 9)
        assert agent.radius == 0.3
        tw.save_scene(scene, file := tmp_path / again)


def test_the_inspector_edits_them(tmp_path):
    (tmp_path / "road.toml").write_text(SCENE)
    game = tw.Game("road", scene="road.toml", folder=tmp_path)
    user = User(screen := LiveScreen(Setup(game, ["human"], 1, "numpy", tmp_path / "road.replay")))
    cart = user.inspect("Road/Cart")
    user.enter("progress", "6")
    screen.inspector.outline.select((agent := cart.get_node("Agent")).entity)
    user.enter("target_position", "(3, -4.5)")
    user.enter("radius", "-2")
    assert cart.position == pytest.approx((4, 2))
    assert (agent.get_final_position(), agent.radius) == ((3, -4.5), 0.3)
    screen.close()


def test_a_followers_state_does_not_depend_on_what_was_baked_before():
    hashes = set()
    for zero in (0.0, -0.0):
        curves._bake.cache_clear()
        tw.Curve2D([(4, zero), (1, zero)]).get_baked_length()
        with tw.SceneTree() as tree:
            tree.root.add_child(tw.Path2D(points=[(4, 0), (1, 0)], children=[tw.PathFollow2D()]))
            tree.step()
            hashes.add(tree.state_hash())
    assert len(hashes) == 1


def test_many_paths_are_not_baked_every_tick_and_baking_is_not_state(tree):
    paths = [tree.root.add_child(tw.Path2D(points=[(0, 0), (1, number)])) for number in range(300)]
    tree.step()
    before, baked = tree.state_hash(), curves._bake.cache_info().misses
    paths[0].curve.bake_interval = 0.1
    assert tree.state_hash() == before
    tree.step()
    assert curves._bake.cache_info().misses <= baked + 1
