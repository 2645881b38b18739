import itertools
import math

import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from benchmarks.reads import counting_reads
from tidewright.ecs.world import guard
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.navigation import planner
from tidewright.systems.navigation.agent import BUDGET, OVERHEAD
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.gl.renderer import renderer


class Walker(tw.CharacterBody2D):
    heard: list = []

    def _ready(self):
        self.agent = self.get_node("Agent")
        self.agent.path_changed.connect(self.on_changed)
        self.agent.waypoint_reached.connect(self.on_waypoint)
        self.agent.target_reached.connect(self.on_reached)
        self.agent.navigation_finished.connect(self.on_finished)

    def _physics_process(self, delta):
        self.velocity = self.agent.get_next_velocity()
        self.move_and_slide()

    def on_changed(self):
        self.heard.append("changed")

    def on_waypoint(self, details):
        self.heard.append(details["position"])

    def on_reached(self):
        self.heard.append("reached")

    def on_finished(self):
        self.heard.append("finished")


def walker(tree, start, target, size=0.4, **settings):
    agent = tw.NavigationAgent2D("Agent", target_position=target, **{"max_speed": 8} | settings)
    body = Walker(position=start, shape=tw.CircleShape2D(size), up_direction=(0, 0), children=[agent])
    return tree.root.add_child(body)


def wall(tree, position, size, **settings):
    return tree.root.add_child(
        tw.StaticBody2D(position=position, shape=tw.RectangleShape2D(size), **settings)
    )


def pen(tree):
    """6 m square, round (10, 0). It gives the far side."""
    for position, size in (((10, 3), (6.2, 0.2)), ((10, -3), (6.2, 0.2)), ((7, 0), (0.2, 6))):
        wall(tree, position, size)
    return wall(tree, (13, 0), (0.2, 6))


def run(tree, body, ticks=600):
    for _ in range(ticks):
        tree.step()
        if body.agent.is_navigation_finished():
            return
    raise AssertionError(f"It is still at {body.position}.")


def length(points):
    return sum(a.distance_to(b) for a, b in itertools.pairwise(points))


def along(points):
    return [
        a.lerp(b, share) for a, b in itertools.pairwise(points) for share in np.linspace(0, 1, 25).tolist()
    ]


def barred(tree, **settings):
    """A bar 0.5 m deep across water 1.5 m deep, with a channel through it from y = 12 to 16."""
    bed = np.zeros((36, 64))
    bed[:24, 28:36] = bed[32:, 28:36] = 1.0
    return tree.root.add_child(tw.Water2D(bed=bed, cell_size=0.5, **settings))


def test_it_goes_round_a_wall_by_nearly_the_shortest_way_and_signals_in_godots_order(tree):
    wall(tree, (5, 1), (0.2, 8))
    body = walker(tree, (0, 0), (10, 0))
    run(tree, body)
    path = body.agent.get_current_navigation_path()
    assert body.heard == ["changed", *path, "reached", "finished"]
    assert len(path) <= 5 and body.agent.get_path_length() == pytest.approx(2 * math.hypot(5, 3.4), rel=0.02)
    assert body.agent.is_target_reached() and body.agent.distance_to_target() <= 0.5
    body.agent.target_position = 10, 0
    tree.step(40)
    assert body.heard.count("finished") == 1


@pytest.mark.parametrize("seed", range(4))
def test_paths_keep_their_radius_from_shapes_of_every_kind_and_a_body_can_follow_them(tree, seed):
    rng = np.random.default_rng(seed)
    shapes = itertools.cycle([
        tw.CircleShape2D(1), tw.RectangleShape2D((4, 0.5)), tw.CapsuleShape2D(0.4, 3),
        tw.SegmentShape2D((-2, 0), (2, 0)), tw.ConcavePolygonShape2D([(-1, -1), (2, -1), (0, 0), (-1, 2)]),
    ])  # fmt: skip
    for (x, y, turn), shape in zip(rng.random((25, 3)).tolist(), shapes, strict=False):
        pose = {"position": (24 * x, 16 * y), "rotation": 6 * turn, "scale": (1 if x < 0.5 else -1, 1)}
        tree.root.add_child(tw.StaticBody2D(shape=shape, **pose))
    path = tw.map_get_path(tree, (-4, 8), (28, 8), radius=0.4)
    assert path[-1] == (28, 8) and len(path) > 2
    assert not any(tw.intersect_shape(tree, tw.CircleShape2D(0.36), point) for point in along(path))
    run(tree, body := walker(tree, (-4, 8), (28, 8)))
    assert body.agent.is_target_reached()


def test_its_radius_and_layers_are_its_parents_until_they_are_set(tree):
    for y in (3.7, -3.7):  # a door 1.4 m wide
        wall(tree, (5, y), (0.2, 6))
    wall(tree, (2, 0), (0.2, 30), collision_layer=2)
    tree.root.add_child(tw.Area2D(position=(8, 0)))
    small, large = (walker(tree, (0, 0), (10, 0), size).agent for size in (0.4, 0.9))
    assert small.is_target_reachable() and small.get_current_navigation_path() == [(0, 0), (10, 0)]
    assert large.is_target_reachable() and large.get_path_length() > 17
    large.radius, small.collision_mask = 0.5, 3
    assert large.is_target_reachable() and large.get_path_length() == 10
    assert small.is_target_reachable() and small.get_path_length() > 30


def test_a_vast_level_does_not_blur_a_door(tree):
    for y in (50_000.7, -50_000.7):
        wall(tree, (5, y), (0.2, 100_000))
    wall(tree, (-90_000, 0), (1, 1))
    path = tw.map_get_path(tree, (0, 4), (10, 4), radius=0.4)
    assert path[-1] == (10, 4) and 12 < length(path) < 13


def test_a_static_parent_is_not_in_its_own_way(tree):
    agent = wall(tree, (0, 0), (4, 4)).add_child(tw.NavigationAgent2D(target_position=(0.5, 1)))
    assert agent.get_final_position() == (0.5, 1)


def test_it_fits_a_corridor_of_tiles_that_is_just_its_width(tree):
    for position, size in (((5, -5), (10, 10)), ((4.5, 5.5), (9, 9)), ((15, 0), (10, 20))):
        wall(tree, position, size)
    path = tw.map_get_path(tree, (0.5, 0.5), (9.5, 9.5), radius=0.5)
    assert length(path) == pytest.approx(17.8, abs=0.25)


def test_an_unreachable_target_gives_the_nearest_place_until_a_gate_opens(tree):
    gate, body = pen(tree), walker(tree, (0, 0), (10, 2))
    run(tree, body)
    assert not (body.agent.is_target_reachable() or body.agent.is_target_reached())
    assert body.agent.get_final_position() == pytest.approx((10, 3.5), abs=0.15)
    tree.step(70)
    assert body.heard[-1] == "finished" and body.heard.count("changed") == 1
    gate.free()
    tree.step(31)
    assert body.agent.is_target_reachable()
    run(tree, body)
    assert body.heard[-2:] == ["reached", "finished"]


def test_a_target_inside_a_wall_gives_its_nearest_face(tree):
    wall(tree, (10, 0), (6, 6))
    assert tw.map_get_path(tree, (0, 0), (12, 1))[-1] == (13.5, 1)


def test_a_gate_that_shuts_sends_it_round_and_a_body_that_moves_elsewhere_does_not(tree):
    gate, body = wall(tree, (15, 30), (0.2, 6)), walker(tree, (0, 0), (20, 0), max_speed=4)
    gate.add_component(tw.Velocity(linear=(1, 0)))
    tree.step(65)
    assert body.heard.count("changed") == 1
    gate.remove_component(tw.Velocity)
    gate.position = 15, 0
    run(tree, body)
    assert body.heard.count("changed") == 2 and body.agent.is_target_reached()


def test_it_plans_again_when_it_is_thrown_off_its_path_and_keeps_up_with_a_moving_target(tree):
    pen(tree)
    body = walker(tree, (0, 0), (20, 0))
    tree.step(5)
    body.position = 0, -20
    tree.step()
    assert body.agent.get_current_navigation_path() == [(0, -20), (20, 0)]
    for tick in range(60):
        body.agent.target_position = 20, tick / 30
        tree.step()
    assert 4 <= body.heard.count("changed") <= 7
    run(tree, body)
    assert body.position.distance_to((20, 59 / 30)) <= 0.5


def test_a_chaser_that_is_shut_out_plans_a_few_times_a_second_and_not_every_tick(tree):
    pen(tree)
    body = walker(tree, (5, 0), (10, 0))
    for tick in range(75):
        body.agent.target_position = 10, tick / 1000
        tree.step()
    assert body.agent.is_navigation_finished() and 2 <= body.heard.count("changed") <= 6
    body.agent.target_position = 4, 0
    assert not body.agent.is_navigation_finished()


def test_one_that_is_knocked_a_little_way_into_a_dead_end_comes_out(tree):
    for position, size in (((3, 1), (3, 0.2)), ((4.5, 2), (0.2, 2.2))):
        wall(tree, position, size)
    body = walker(tree, (0, 0), (10, 0))
    tree.step(2)
    body.position = 3.9, 1.6
    run(tree, body, 200)
    assert body.agent.is_target_reached()


def test_one_that_is_squeezed_leaves_by_the_corridor_and_not_through_its_wall(tree):
    for y in (0.6, -0.6):
        wall(tree, (0, y), (10, 0.2))
    path = tw.map_get_path(tree, (1, 0), (1, 4), radius=0.6)
    assert path[-1] == (1, 4)
    assert not any(tw.intersect_shape(tree, tw.CircleShape2D(0.1), point) for point in along(path))
    for x in (5, -5):
        wall(tree, (x, 0), (0.2, 1.2))
    assert tw.map_get_path(tree, (1, 0), (1, 4), radius=0.6) == [(1, 0)]


def test_one_that_is_aground_does_not_head_for_deep_water_through_a_wall(tree):
    barred(tree)
    wall(tree, (14.4, 4), (0.4, 12))
    path = tw.map_get_path(tree, (15.2, 4), (4, 4), draft=0.8)
    assert path[-1] == (4, 4)
    assert not any(tw.intersect_shape(tree, tw.CircleShape2D(0.2), point) for point in along(path))


MAP = """<map orientation="orthogonal" width="200" height="5" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="1" columns="1">
<image source="rock.png" width="8" height="8"/></tileset>
<layer name="Rock" width="200" height="5"><data encoding="csv">{}</data>
<properties><property name="solid" type="bool" value="true"/></properties></layer>
<objectgroup name="Things"><object id="1" name="Beat" type="Path2D" x="12" y="28">
<polyline points="0,0 32,0"/></object></objectgroup></map>"""


def test_it_heeds_tiles_that_are_far_from_every_body_and_those_that_are_dug_away(tree, tmp_path):
    rock = np.ones((5, 200), int)
    rock[1, 1:-1] = rock[3, 1:-1] = rock[2, -2] = 0  # a hairpin
    Image.new("RGB", (8, 8)).save(tmp_path / "rock.png")
    (tmp_path / "mine.tmx").write_text(MAP.format(",".join(map(str, rock.ravel()))))
    level = tree.root.add_child(tw.TiledMap(map_file=str(tmp_path / "mine.tmx"), tile_size=(1, 1)))
    assert level.get_node("Things/Beat").curve.points == ((0, 0), (4, 0))
    body = walker(tree, (1.5, 1.5), (1.5, 3.5))
    tree.step(2)
    assert body.agent.get_path_length() == pytest.approx(395.5, abs=1) and body.agent.is_target_reachable()
    level.get_node("Rock").erase_cell((7, 2))
    snapshot = tree.snapshot()
    tree.step(110)
    expected = tree.state_hash()
    assert body.agent.is_target_reached()
    tree.restore(snapshot)
    tree.step(110)
    assert tree.state_hash() == expected


def test_a_search_that_is_cut_short_goes_on_from_where_it_ended(tree):
    for x in range(4, 60, 4):
        wall(tree, (x, 0), (0.2, 2))
    run(tree, body := walker(tree, (0, 0), (60, 0), path_search_max_cells=400, max_speed=12))
    assert body.agent.is_target_reached() and body.heard.count("changed") > 2


def test_a_draft_keeps_it_to_deep_water_by_its_radius(tree):
    water = barred(tree, position=(100, 0))
    assert tw.map_get_path(tree, (104, 4), (128, 4), draft=0.3) == [(104, 4), (128, 4)]
    path = tw.map_get_path(tree, (104, 4), (128, 4), draft=0.8, radius=1)
    assert all(point.y > 12.9 for point in along(path) if 114 < point.x < 118) and length(path) < 31.5
    assert tw.map_get_path(tree, (104, 4), (128, 4), draft=0.8, radius=2.5)[-1].x < 114
    assert tw.map_get_path(tree, (104, 4), (104, -9), draft=0.8, radius=1)[-1] == (104, 1)
    assert tw.map_get_path(tree, (104, 4), (128, 4), draft=2) == [(104, 4)]
    water.freeze((116, 14), 3)
    assert tw.map_get_path(tree, (104, 4), (128, 4), draft=0.8)[-1].x < 115


def test_waters_that_meet_are_one_and_solid_cells_stop_everyone(tree):
    _, right = (tree.root.add_child(tw.Water2D(size=(8, 8), position=(x, 0))) for x in (0, 8))
    assert tw.map_get_path(tree, (2, 2), (14, 2), draft=1) == [(2, 2), (14, 2)]
    solid = right.solver.solid
    solid[:20, 8:12] = True
    right.solver.solid = solid
    assert max(point.y for point in tw.map_get_path(tree, (2, 2), (14, 2), draft=1)) > 5.4
    assert len(tw.map_get_path(tree, (2, 2), (14, 2))) > 2


def test_the_tide_opens_a_shorter_way_and_shuts_it_again():
    tree = tw.SceneTree(backend="numpy")
    water = barred(tree, dispersive=False, friction=0.2)
    agent = tw.NavigationAgent2D(draft=0.8, target_position=(28, 4), max_speed=50)
    tree.root.add_child(tw.Node2D(position=(4, 4), children=[agent]))
    for level, shortest in ((1.5, False), (2.2, True), (1.4, False)):
        water.edges = dict.fromkeys(("left", "right"), tw.FixedLevel(level))
        water.solver.advance(40)
        tree.step(95)
        assert (agent.get_path_length() < 25) == shortest and agent.is_target_reachable()
    tree.close()


def river(tree):
    """2 m/s along +x below y = 9, and slack above."""
    velocity = np.zeros((36, 128, 2))
    velocity[:18, :, 0] = 2.0
    return tree.root.add_child(tw.Water2D(size=(64, 18), cell_size=0.5, initial_velocity=velocity))


def test_it_rides_the_current_down_and_takes_the_slack_water_up(tree):
    river(tree)
    down = tw.map_get_path(tree, (4, 12), (60, 12), draft=0.5, max_speed=3)
    up = tw.map_get_path(tree, (60, 6), (4, 6), draft=0.5, max_speed=3)
    assert all(point.y < 9 for point in along(down) if 12 < point.x < 52)
    assert all(point.y > 8.7 for point in along(up) if 12 < point.x < 52)
    assert len(down) <= 6 and len(up) <= 6
    assert length(tw.map_get_path(tree, (4, 12), (60, 12), draft=0.5, max_speed=300)) < 56.1


def test_it_steers_into_a_current_and_cannot_stem_one_that_is_faster(tree):
    tree.root.add_child(tw.Water2D(initial_velocity=np.broadcast_to((2.0, 0), (72, 128, 2))))
    agent = tw.NavigationAgent2D(draft=0.5, max_speed=2.5, target_position=(16, 15))
    tree.root.add_child(tw.Node2D(position=(16, 3), children=[agent]))
    assert agent.get_next_velocity() == pytest.approx((-2, 1.5), abs=0.01)
    assert tw.map_get_path(tree, (16, 9), (4, 9), draft=0.5, max_speed=1.5)[-1] == (16, 9)


def harbour(backend="numpy"):
    tree = tw.SceneTree(backend=backend)
    barred(tree, edges={"left": tw.FixedLevel(2.0)})
    wall(tree, (10, 6), (0.4, 5), components=[tw.Velocity(linear=(0, 2))])
    for number in range(8):
        body = walker(tree, (2, 2 + number), (29, 16 - number), draft=0.4 * (number % 3), max_speed=4)
        body.collision_layer = 2
    return tree


@pytest.mark.parametrize("ticks", [(34,), pytest.param((0, 1, 16), marks=pytest.mark.slow)], ids=str)
def test_a_restore_at_any_tick_plays_on_exactly_in_the_same_tree_or_a_new_one(ticks):
    tree, snapshots, hashes = harbour(), [], []
    for _ in range(50):
        snapshots.append(tree.snapshot())
        tree.step()
        hashes.append(tree.state_hash())
    for tick in ticks:
        for other in (tree, fresh := tw.SceneTree(backend="numpy")):
            other.restore(snapshots[tick])
            tw.map_get_path(other, (3, 3), (20, 15), draft=0.4, radius=0.4)
            other.step(50 - tick)
            assert other.state_hash() == hashes[-1], tick
        fresh.close()
    tree.close()


@pytest.mark.slow
def test_the_gpu_gives_the_same_paths_and_is_seldom_read():
    trees = harbour("numpy"), harbour("fragment")
    for tree in trees:
        tree.step(40)
    assert trees[0].state_hash() == trees[1].state_hash()
    reads = []
    for draft in (0, 0.8):
        barred(tree := tw.SceneTree(backend="fragment"))
        agent = tw.NavigationAgent2D(draft=draft, target_position=(28, 4))
        tree.root.add_child(tw.Node2D(position=(4, 4), children=[agent]))
        tree.step(2)
        with counting_reads() as sizes:
            tree.step(60)
        reads.append(len(sizes))
        trees += (tree,)
    assert 0 < reads[1] - reads[0] <= 4
    for tree in trees:
        tree.close()


def test_a_crowd_shares_a_budget_and_none_is_starved(tree, monkeypatch):
    works, search = [], planner.search
    monkeypatch.setattr(planner, "search", lambda *a, **k: works.append(found := search(*a, **k)) or found)
    pen(tree)
    agents = [tw.NavigationAgent2D(target_position=(10, 0)) for _ in range(40)]
    for agent in agents:
        tree.root.add_child(tw.Node2D(children=[agent]))
    for tick in range(1, 16):
        agents[0].target_position = 10, tick % 2
        agents[0].radius = 0.5 + tick % 2 / 100  # so that it always wants another
        tree.step()
        assert sum(work + OVERHEAD for _, work in works[:-1]) < tick * BUDGET
        assert tick > 1 or not agents[-1].get_current_navigation_path()
    assert all(agent.get_current_navigation_path() for agent in agents)


def test_frames_bots_and_cosmetic_agents_change_nothing(tree):
    barred(tree)
    body, before = walker(tree, (4, 4), (28, 4), draft=0.8), tree.state_hash()
    ghost = tw.NavigationAgent2D(draft=0.8, target_position=(28, 4))
    with guard.read_only(guard.FRAME):
        tree.root.add_child(tw.Node2D(position=(4, 4), cosmetic=True, children=[ghost]))
        assert body.agent.get_next_path_position() == (4, 4)
        assert ghost.get_next_path_position() == tw.map_get_path(tree, (4, 4), (28, 4), draft=0.8)[1]
    assert tree.state_hash() == before


def test_a_callback_may_set_the_next_target_or_free_the_agent(tree):
    body, doomed = walker(tree, (0, 0), (2, 0)), walker(tree, (0, 5), (2, 5))
    body.agent.target_reached.connect(lambda: setattr(body.agent, "target_position", (2, -2)), one_shot=True)
    doomed.agent.path_changed.connect(doomed.free)
    tree.step(60)
    assert body.position.distance_to((2, -2)) <= 0.5 and body.heard.count("reached") == 2
    body.agent.target_position = None
    assert body.agent.is_navigation_finished() and body.agent.get_next_velocity() == (0, 0)


@pytest.mark.parametrize(
    "bad",
    [{"radius": -1}, {"draft": math.nan}, {"max_speed": 0}, {"target_position": 3}, {"collision_mask": -1}],
    ids=str,
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(tw.InvalidValueError, match=next(iter(bad))):
        tw.NavigationAgent2D(**bad)


def test_the_overlay_draws_the_path_and_changes_no_hash(tree):
    wall(tree, (20, 6), (1, 8))
    walker(tree, (14, 4), (28, 4))
    tree.step()
    overlays, before = tree.root.add_child(Overlays()), tree.state_hash()
    overlays.show("colliders")
    overlays.control(ControlEvent("key:f3", 1.0))
    picture = np.array(renderer().capture(tree, (640, 360)), int)[..., :3]
    assert (np.abs(picture[300:330, 380:420] - (0xA6, 0xF0, 0x5A)).max(axis=2) < 30).any()
    assert overlays.shown == "paths" and tree.state_hash() == before
