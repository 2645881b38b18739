import weakref

import numpy as np
import pytest

import tidewright as tw
from tests.systems.tiles.maps import TILES, D, H, V, drawn, properties, tile_layer, tmx
from tidewright.systems.physics.kernels import broad_phase


class TileWalker(tw.CharacterBody2D):
    pace: float = 0.0

    def _physics_process(self, delta):
        self.velocity = (self.pace, self.velocity.y - 9.81 * delta)
        self.move_and_slide()


def solid_at(tree, *points):
    return [bool(tw.intersect_point(tree, point)) for point in points]


def test_a_lone_layer_collides_only_when_asked(tree, tmp_path):
    (tmp_path / "a.tmx").write_text(drawn("#. "))
    tiles = tree.root.add_child(tw.TileMapLayer(map_file="a.tmx", tile_size=(1, 1)))
    cells = (0.5, 0.5), (1.5, 0.5), (2.5, 0.5)
    assert solid_at(tree, *cells) == [False] * 3 and not tiles.get_children()
    tiles.collision_enabled = True
    assert solid_at(tree, *cells) == [True, False, False]
    tiles.solid = True
    assert solid_at(tree, *cells) == [True, True, False]
    tiles.tile_size, tiles.collision_layer = (2, 2), 4
    assert tw.intersect_point(tree, (3.5, 1.5), 4) and not tw.intersect_point(tree, (3.5, 1.5), 1)
    tiles.collision_enabled = False
    assert solid_at(tree, *cells) == [False] * 3 and not tiles.get_children()


def test_a_hidden_layer_that_is_ticked_solid_collides_where_it_is_offset(tree, level):
    level(drawn(". ", attributes='visible="0" offsetx="16"', inside=properties(solid=True)), position=(0, 3))
    assert solid_at(tree, (0.5, 3.5), (1.5, 3.5)) == [False, True]


def test_any_pattern_is_solid_just_where_its_tiles_are(tree, level):
    rock = np.random.default_rng(1).random((70, 70)) < 0.6
    tiles = level(drawn(*rock[::-1].astype(int).tolist())).get_node("Tiles")
    for x, y in [(-1, -1), (-70, 3), (63, 64)]:
        tiles.set_cell((x, y), 1)
    cells = [(x, y) for x in (-70, -1, 0, *range(58, 71)) for y in range(-1, 71)]
    assert solid_at(tree, *map(tiles.map_to_local, cells)) == [bool(tiles.get_cell(cell)) for cell in cells]


@pytest.mark.parametrize("flips", [h | v | d for h in (0, H) for v in (0, V) for d in (0, D)])
def test_shapes_flip_with_their_tiles(tree, level, flips):
    level(drawn([2 | flips], [3 | flips]))
    slope, plank = np.array([[False, False], [False, True]]), np.array([[True, True], [False, False]])
    for bottom, solid, near in ((1, slope, 0.3), (0, plank, 0.4)):
        solid = (solid.T if flips & D else solid)[:: -1 if flips & V else 1, :: -1 if flips & H else 1]
        points = [(0.5 + x * near, bottom + 0.5 + y * near) for y in (1, -1) for x in (-1, 1)]
        found = np.reshape(solid_at(tree, *points), (2, 2))
        assert found[solid].all() and not found[solid[::-1, ::-1]].any()


def test_a_round_shape(tree, level):
    level(drawn("o"))
    assert solid_at(tree, (0.5, 0.74), (0.72, 0.72)) == [True, False]


@pytest.mark.parametrize("floor", ["#" * 80, "#=" * 40, "-" * 80], ids=["boxes", "halves", "planks"])
def test_nothing_catches_on_seams(tree, level, floor):
    level(drawn(floor))
    crate = tree.root.add_child(tw.RigidBody2D(position=(58, 1.5), friction=0, linear_velocity=(6, 0)))
    walker = tree.root.add_child(TileWalker(position=(56, 1.51), pace=6))
    crate.linear_damp = 0
    tree.step(120)
    assert (*crate.position, crate.rotation) == pytest.approx((70, 1.5, 0), abs=0.02)
    assert walker.position == pytest.approx((68, 1.5), abs=0.01)


def test_a_character_walks_over_a_hill_of_slopes(tree, level):
    level(drawn("    /#\\    ", "   /###\\   ", "###########"))
    walker = tree.root.add_child(TileWalker(position=(1, 1.51), pace=3, floor_max_angle=0.8))
    heights = [(tree.step(10), walker.position.y)[1] for _ in range(30) if walker.position.x < 9.5]
    assert (max(heights), heights[-1]) == pytest.approx((3.5, 1.5), abs=0.02)


def test_one_way_tiles_stop_only_what_falls(tree, level):
    level(drawn("------", "      ", "      "))
    crate = tree.root.add_child(tw.RigidBody2D(position=(1, 1), linear_velocity=(0, 9)))
    walker = tree.root.add_child(TileWalker(position=(4, 1), velocity=(0, 9)))
    tree.step(150)
    assert (crate.position.y, walker.position.y) == pytest.approx((3.5, 3.5), abs=0.02)


def test_a_tile_has_its_own_friction(tree, level):
    level(drawn("#" * 10 + "~" * 20))
    rough, icy = (
        tree.root.add_child(tw.RigidBody2D(position=(x, 1.5), linear_velocity=(3, 0))) for x in (1, 12)
    )
    tree.step(60)
    assert rough.linear_velocity.x < 0.01 and icy.linear_velocity.x > 2.5


def test_digging_where_a_ray_hits_drops_what_slept_there(tree, level):
    level(drawn(" # ", "###"), position=(5, 0))
    crate = tree.root.add_child(tw.RigidBody2D(position=(6.5, 2.5), shape=tw.RectangleShape2D((0.8, 1))))
    tree.step(90)
    hit = tw.intersect_ray(tree, (20, 1.5), (0, 1.5))
    tiles = hit.collider.get_parent()
    assert crate.sleeping and isinstance(hit.collider, tw.TileMapBody) and tiles.hit_to_map(hit) == (1, 1)
    tiles.erase_cell((1, 1))
    assert tw.intersect_ray(tree, (20, 1.5), (0, 1.5)) is None
    tree.step(60)
    assert crate.position.y == pytest.approx(1.5, abs=0.02)


def test_far_tiles_are_left_out_of_the_solver_but_meet_whatever_comes(tree, level, monkeypatch):
    placed, build_tree = [], broad_phase.build_tree
    monkeypatch.setattr(
        broad_phase, "build_tree", lambda *given: (placed.append(len(given[1])), build_tree(*given))
    )
    level(drawn(" " * 639 + "#", "#" * 640))
    bullet = tree.root.add_child(
        tw.RigidBody2D(position=(1, 1.7), shape=tw.CircleShape2D(0.1), gravity_scale=0)
    )
    area = tree.root.add_child(tw.Area2D(position=(300, 0.2)))
    tree.step()
    assert max(placed) <= 4 and len(area.get_overlapping_bodies()) == 1
    assert tw.intersect_ray(tree, (5, 1.5), (1000, 1.5)).position == pytest.approx((639, 1.5))
    bullet.linear_velocity = (3000, 0)
    tree.step(30)
    assert bullet.position.x == pytest.approx(638.9, abs=0.05)


def test_far_tiles_meet_a_body_that_is_teleported_to_them(tree, level):
    level(drawn("#" * 640))
    crate = tree.root.add_child(tw.RigidBody2D(position=(1, 1.5)))
    tree.step(90)
    crate.position = (600, 1.5)
    tree.step(30)
    assert crate.position == pytest.approx((600, 1.5), abs=0.02)


def test_far_tiles_are_still_there_after_a_tick_that_failed(tree, level):
    level(drawn("#" * 640))
    tree.root.add_child(tw.RigidBody2D()).get_component(tw.Velocity).linear = (np.nan, 0)
    with pytest.raises(tw.InvalidValueError, match="NaN"):
        tree.step()
    assert solid_at(tree, (600.5, 0.5)) == [True]


def test_digging_by_a_liquid_does_not_keep_the_shapes_that_it_replaces(tree, level):
    tiles = level(drawn("#.#.###.#", "#########")).get_node("Tiles")
    tree.root.add_child(tw.Liquid2D(size=(9, 3), cell_size=0.5, level=2))
    tree.step()
    first = weakref.ref(tiles.get_children()[0]._mesh)
    tiles.erase_cell((5, 1))
    tree.step()
    assert first() is None


def test_what_was_hit_cannot_be_freed_or_moved_without_its_layer(tree, level):
    tiles = level(drawn("##")).get_node("Tiles")
    body = tw.intersect_point(tree, (0.5, 0.5))[0].collider
    for slip in (body.queue_free, body.free, lambda: setattr(body, "global_position", (0, 9))):
        with pytest.raises(tw.InvalidValueError, match="erase_cell"):
            slip()
    tiles.queue_free()
    tree.step()
    assert solid_at(tree, (0.5, 0.5)) == [False]


def test_tiles_on_nearly_the_same_high_layers_stay_apart(tree, level):
    layers = 1 << 31, 1 << 31 | 1
    tiles = (
        f'<tile id="{index}">{properties(solid=True, collision_layer=one)}</tile>'
        for index, one in enumerate(layers)
    )
    level(tmx(tile_layer([[1, 2]]), (2, 1), "".join(tiles)))
    assert tuple(tw.intersect_point(tree, (x, 0.5))[0].collider.collision_layer for x in (0.5, 1.5)) == layers


def test_a_tile_that_is_refused_leaves_its_cell_as_it_was(tree, level):
    bad = f'<tile id="7">{properties(solid=True, friction=-1.0)}</tile>'
    tiles = level(tmx(tile_layer(["#"]), (1, 1), TILES + bad)).get_node("Tiles")
    before = tree.state_hash()
    with pytest.raises(tw.InvalidValueError, match="tile 8: its friction"):
        tiles.set_cell((0, 0), 8)
    assert tree.state_hash() == before


def test_leaving_far_tiles_out_changes_nothing(tree, level, monkeypatch):
    rng = np.random.default_rng(1)
    level(drawn(*(rng.random((140, 260)) < 0.01).astype(int).tolist()), rotation=0.3)
    for x, velocity in enumerate(rng.uniform(-300, 300, (4, 2)).tolist()):
        ball = tw.RigidBody2D(position=(60 + 3 * x, 60), linear_velocity=velocity, bounce=1)
        tree.root.add_child(ball).add_child(tw.Area2D(position=(2, 0)))
    start = tree.snapshot()
    tree.step(80)
    end = tree.state_hash()
    monkeypatch.setattr("tidewright.systems.physics.tick.hide_far_parts", lambda *given: None)
    tree.restore(start)
    tree.step(80)
    assert tree.state_hash() == end


def test_tiles_part_water_until_they_are_dug_away(tree, level):
    tiles = level(drawn(*["    #   "] * 3)).get_node("Tiles")
    water = tree.root.add_child(tw.Water2D(side_view=True, size=(8, 3), level=1))
    water.sources = [tw.Source((1, 0), 1.0)]
    tree.step(180)
    assert water.sample((2, 0.5)).surface > 1.5 and water.sample((7, 0.5)).surface == pytest.approx(
        1, abs=0.01
    )
    for y in range(3):
        tiles.erase_cell((4, y))
    tree.step(120)
    assert water.sample((7, 0.5)).surface > 1.1


def test_tiles_part_water_seen_from_above(tree, level):
    level(drawn(*["    #   "] * 4))
    water = tree.root.add_child(tw.Water2D(size=(8, 4), level=1))
    water.sources = [tw.Source((1, 2), 4.0)]
    tree.step(90)
    assert water.sample((2, 2)).depth > 1.2 and water.sample((7, 2)).depth == pytest.approx(1, abs=0.01)


def test_water_flows_through_tiles_that_do_not_part_it(tree, level):
    level(drawn(*["    #   "] * 3, inside=properties(parts_water=False)))
    water = tree.root.add_child(tw.Water2D(side_view=True, size=(8, 3), level=1))
    water.sources = [tw.Source((1, 0), 1.0)]
    tree.step(180)
    assert water.sample((7, 0.5)).surface > 1.1 and tw.intersect_point(tree, (4.5, 0.5))


def test_a_cup_of_tiles_across_two_bodies_holds_liquid(tree, level):
    level(drawn(*(" " * 62 + row for row in ("#  #", "#  #", "####", "    "))))
    liquid = tree.root.add_child(tw.Liquid2D(position=(61, 0), size=(6, 6), cell_size=0.25, level=0))
    tree.root.add_child(tw.LiquidTap2D(position=(64, 3.5), rotation=0))
    tree.step(60)
    assert len(liquid.positions) > 10 and liquid.positions[:, 1].min() > 1.95


def test_play_is_exact_after_a_restore_and_the_map_is_not_in_the_snapshot(tree, level):
    rock = np.random.default_rng(2).random((60, 130)) < 0.5
    loaded = level(drawn(*rock.astype(int).tolist()))
    for x in (10, 63.9, 64.9):
        tree.root.add_child(tw.RigidBody2D(position=(x, 61)))

    def play(ticks):
        for _ in range(ticks):
            tiles = tree.root.get_node("TiledMap/Tiles")
            tiles.set_cell((60 + tree.tick % 7, 59 + tree.tick % 11), (0, 1, 5)[tree.tick % 3])
            tree.step()
        return tree.state_hash()

    start = tree.snapshot()
    assert len(str(start.document)) + sum(one.nbytes for one in start.arrays) < 12_000
    play(20)
    middle, end = tree.snapshot(), play(20)
    for snapshot, ticks in ((middle, 20), (start, 40), (middle, 20)):
        tree.restore(snapshot)
        assert tree.state_hash() == snapshot.hash() and play(ticks) == end
    loaded.free()
    tree.restore(middle)
    assert play(20) == end
