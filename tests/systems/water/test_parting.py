"""Static bodies part the water, seen from above and from the side."""

import math

import numpy as np
import pytest

import tidewright as tw

BOTH_VIEWS = pytest.mark.parametrize("side_view", [False, True])


@pytest.fixture
def tree():
    with tw.SceneTree(backend="numpy") as tree:
        yield tree


def box(tree, position, size, **properties):
    shape = tw.RectangleShape2D(size)
    return tree.root.add_child(tw.StaticBody2D(position=position, shape=shape, **properties))


def pool(tree, side_view, length=12, **properties):
    return tree.root.add_child(tw.Water2D(side_view=side_view, size=(length, 4), level=1.5, **properties))


def lake(tree, side_view, shore=4.0, beyond=0.0, **properties):
    """1.5 m deep to the left of `shore`."""
    depth = np.where(np.arange(48) < 4 * shore, 1.5, beyond) * np.ones((1 if side_view else 16, 1))
    return pool(tree, side_view, initial_depth=depth, **properties)


def share_beyond(water, x):
    return water.solver.depth[:, round(4 * x) :].sum(dtype=float) / water.solver.depth.sum(dtype=float)


def slide(tree, body, velocity, ticks):
    for _ in range(ticks):
        body.position += tw.Vector2(*velocity) / 60
        tree.step()
        yield


def levels(water, *xs):
    return [water.sample((x, 2)).surface for x in xs]


@BOTH_VIEWS
@pytest.mark.parametrize("rotation", [0, 0.2, -0.5])
@pytest.mark.parametrize(
    "shape",
    [
        tw.RectangleShape2D((1, 5)),
        tw.RectangleShape2D((0.01, 5)),
        tw.SegmentShape2D((0, -2.5), (0, 2.5)),
        tw.CapsuleShape2D(0.05, 5),
        tw.ChainShape2D([(0, -2.5), (0.4, -1), (0.3, 0.4), (0.5, 2.5)]),
    ],
    ids=["wall", "sheet", "segment", "capsule", "chain"],
)
def test_a_wall_of_any_shape_holds_a_lake(tree, side_view, shape, rotation):
    water = lake(tree, side_view, shore=3)
    tree.root.add_child(tw.StaticBody2D(position=(6, 2), shape=shape, rotation=rotation))
    tree.step(90)
    assert water.sample((4, 2)).depth > 0.1
    assert share_beyond(water, 8) == 0
    assert water.solver.volume == pytest.approx(4.5 if side_view else 18, rel=1e-5)


@BOTH_VIEWS
@pytest.mark.parametrize("way", ["opt out", "mask", "layer", "disable", "free", "shrink", "area", "cabin"])
def test_what_does_not_stand_in_the_water_lets_it_by(tree, side_view, way):
    water, wall = lake(tree, side_view), box(tree, (6, 2), (1, 6))
    tree.step(45)
    assert share_beyond(water, 7) == 0
    boat = tree.root.add_child(tw.RigidBody2D(position=(50, 50), gravity_scale=0))
    {
        "opt out": lambda: setattr(wall, "parts_water", False),
        "mask": lambda: setattr(water, "collision_mask", 2),
        "layer": lambda: setattr(wall, "collision_layer", 0),
        "disable": lambda: setattr(wall, "process_mode", tw.ProcessMode.DISABLED),
        "free": wall.queue_free,
        "shrink": lambda: setattr(wall, "scale", (1, 0.1)),
        "area": lambda: setattr(wall.get_component(tw.Collider), "sensor", True),
        "cabin": lambda: wall.reparent(boat),
    }[way]()
    tree.step(90)
    assert share_beyond(water, 7) > 0.1
    assert water.solver.volume == pytest.approx(6 if side_view else 24, rel=1e-5)


@BOTH_VIEWS
def test_a_bare_entity_parts_it_too(tree, side_view):
    water = lake(tree, side_view)
    tree.world.spawn(tw.Transform(position=(6, 2), scale=(1, 6)), tw.Collider())
    tree.step(90)
    assert share_beyond(water, 7) == 0


@BOTH_VIEWS
def test_a_wall_that_is_there_from_the_start_makes_no_wave_and_is_not_terrain(tree, side_view):
    water, _ = pool(tree, side_view), box(tree, (6.1, 2), (2, 6))
    tree.step(30)
    assert levels(water, 1, 5.05, 7.15, 11) == pytest.approx([1.5] * 4, abs=1e-6)
    assert water.solver.volume == pytest.approx(15 if side_view else 60, rel=1e-3)
    assert water.sample((6.1, 2)).depth == 0
    assert not (water.solver.solid.any() or water.solver.bed.any() or water.solver.velocity.any())


@BOTH_VIEWS
def test_a_body_that_comes_and_goes_keeps_the_volume_and_makes_no_spike_or_hole(tree, side_view):
    water = pool(tree, side_view)
    tree.step()
    volume, block = water.solver.volume, box(tree, (6, 1.5), (2, 3))
    tree.step()
    assert water.solver.volume == pytest.approx(volume, rel=1e-6)
    assert 1.6 < max(levels(water, *np.arange(0, 5, 0.25))) < 2.1
    block.free()
    tree.step()
    assert water.solver.volume == pytest.approx(volume, rel=1e-6)
    assert water.solver.depth.min() > 1


@BOTH_VIEWS
@pytest.mark.parametrize("thickness", [0.02, 0.3, 1.0])
@pytest.mark.parametrize("speed", [0.2, 1.0])
def test_a_piston_makes_the_wave_of_theory_and_nothing_passes_it(tree, side_view, thickness, speed):
    water = pool(tree, side_view, length=40, dispersive=False)
    piston = box(tree, (20, 2), (thickness, 6))
    tree.step()
    volume, left = water.solver.volume, water.solver.depth[:, :80].sum(dtype=float)
    lowest = min(
        water.sample(piston.position - (thickness / 2 + 0.3, 0)).surface
        for _ in slide(tree, piston, (speed, 0), 150)
    )
    behind, ahead = ((math.sqrt(9.81 * 1.5) + way * speed / 2) ** 2 / 9.81 - 1.5 for way in (-1, 1))
    assert np.mean(levels(water, *np.arange(23.5, 28, 0.25))) - 1.5 == pytest.approx(ahead, rel=0.2)
    assert lowest > 1.5 + 3 * behind
    assert water.solver.volume == pytest.approx(volume, rel=1e-6)
    assert water.solver.depth[:, : round(4 * piston.position.x)].sum(dtype=float) == pytest.approx(
        left, rel=0.01
    )


@BOTH_VIEWS
def test_a_thin_paddle_sweeps_all_its_water_ahead(tree, side_view):
    water, paddle = (
        lake(tree, side_view, shore=8),
        box(tree, (8.4, 2), (0.02, 9), rotation=0.1 * (not side_view)),
    )
    list(slide(tree, paddle, (-1, 0), 120))
    assert share_beyond(water, 7) == 0


def test_a_gate_slides_shut_across_a_river_and_holds_it(tree):
    edges = {"left": tw.Inflow(0.5), "right": tw.FixedLevel(1.5)}
    water, gate = pool(tree, False, edges=edges), box(tree, (6.1, 6.5), (0.6, 5))
    list(slide(tree, gate, (0, -2), 135))
    before = water.solver.depth[:, :24].sum(dtype=float) / 16
    tree.step(120)
    assert water.solver.depth[:, :24].sum(dtype=float) / 16 - before == pytest.approx(4, rel=0.01)


@BOTH_VIEWS
def test_water_with_nowhere_to_go_is_kept(tree, side_view):
    water = pool(tree, side_view, length=3)
    tree.step()
    volume, lid = water.solver.volume, box(tree, (1.5, 1), (9, 9))
    tree.step(10)
    assert water.solver.volume == pytest.approx(volume, rel=1e-6)
    lid.free()
    tree.step(10)
    assert water.solver.depth == pytest.approx(1.5, abs=1e-5)


def test_a_source_goes_round_a_body(tree):
    water, post = pool(tree, False, sources=[tw.Source((6, 2), 1.0, radius=1)]), box(tree, (4, 2), (1, 1))
    tree.step()
    volume = water.solver.volume
    list(slide(tree, post, (2, 0), 60))
    assert water.solver.volume - volume == pytest.approx(1, rel=1e-3)


def test_a_block_under_water_is_a_weir(tree):
    water = lake(tree, True, shore=5, edges={"left": tw.FixedLevel(1.5)})
    box(tree, (6, 0.5), (2, 1))
    tree.step(60)
    water.edges = {"left": tw.Wall(), "right": tw.FixedLevel(0.0)}
    tree.step(2400)
    assert levels(water, 2)[0] == pytest.approx(1.0, abs=0.06)
    assert not water.solver.bed.any()


@pytest.mark.parametrize("thickness", [0.1, 1.0])
def test_water_pours_smoothly_over_a_high_wall_at_a_weirs_head(tree, thickness):
    sources = [tw.Source((1, 0), 0.2, radius=1), tw.Source((11, 0), -0.2, radius=1)]
    water = lake(tree, True, shore=6, beyond=0.6, sources=sources)
    box(tree, (6, 0.65), (thickness, 1.3))
    tree.step(600)
    assert np.mean(levels(water, 2, 3, 4)) - 1.3 == pytest.approx((0.2 / 1.705) ** (2 / 3), rel=0.25)
    assert np.abs(np.diff(water.solver.surface[0, 27:])).max() < 0.05


def test_stacked_tiles_hold_water_until_it_is_over_them(tree):
    water = lake(tree, True, shore=5.5, sources=[tw.Source((1, 0), 0.5)])
    for y in (1.5, 0.5):
        box(tree, (6, y), (1, 1))
    tree.step(270)  # to 9 cm below the top
    assert share_beyond(water, 6.5) == 0
    tree.step(480)
    assert share_beyond(water, 7) > 0.02


def test_a_room_and_what_hangs_in_it_change_nothing(tree):
    water, alone = pool(tree, True), pool(tree, True, collision_mask=0)
    for y in (-0.5, 2.5, 6.5):
        box(tree, (6, y), (20, 1))
    for x in (-0.5, 12.45):
        box(tree, (x, 3), (1, 6))
    for one in (water, alone):
        one.splash((3, 1.5), 1, 0.3)
    tree.step(90)
    assert np.array_equal(water.solver.depth, alone.solver.depth)


def test_a_bridge_that_rests_on_a_bank_is_not_bed(tree):
    water = pool(tree, True, bed=np.where(np.arange(48) < 8, 2.0, 0.0))
    box(tree, (5, 2.3), (8, 0.2), rotation=0.06)
    tree.step(10)
    assert water.solver.volume == pytest.approx(15)


def test_a_sunken_platform_does_not_dam_the_pool(tree):
    water, alone = (lake(tree, True, beyond=1.0, collision_mask=mask) for mask in (1, 0))
    box(tree, (6, 0.6), (3, 0.1))
    tree.step(90)
    assert share_beyond(water, 8) == pytest.approx(share_beyond(alone, 8), rel=0.02)


@pytest.mark.parametrize("gap", [0.0, 0.05, 0.2])
def test_a_sluice_passes_what_an_orifice_does(tree, gap):
    water = lake(
        tree, True, shore=6, beyond=0.8, edges={"left": tw.FixedLevel(1.5), "right": tw.FixedLevel(0.8)}
    )
    box(tree, (6, 2 + gap), (0.5, 4))
    tree.step(600)
    flows, heads = [], []
    for _ in range(100):
        tree.step(6)
        flows.append(water.sample((9, 0)).depth * water.sample((9, 0)).velocity.x)
        heads.append(np.subtract(*levels(water, 3, 9)))
    assert np.mean(flows) == pytest.approx(
        0.61 * gap * math.sqrt(2 * 9.81 * np.mean(heads)), rel=0.2, abs=1e-6
    )
    assert np.mean(heads) == pytest.approx(0.7, abs=0.1)


def test_the_bed_can_be_edited_under_a_body(tree):
    water, block = pool(tree, True), box(tree, (6, 0.5), (2, 1))
    tree.step()
    water.solver.bed = np.full((1, 48), 0.25)
    water.sculpt((6, 0), 1, -0.1)
    bed = water.solver.bed
    tree.step()
    assert water.solver.sample([(6, 0)]).bed == 1 and 0.15 <= bed.min() < bed.max() == 0.25
    block.free()
    tree.step()
    assert np.array_equal(water.solver.bed, bed)
    assert water.solver.surface - water.solver.depth == pytest.approx(bed, abs=1e-6)


@BOTH_VIEWS
def test_a_crate_against_a_wall_floats_as_it_does_in_the_open(tree, side_view):
    pool(tree, side_view), box(tree, (6.1, 2), (1, 6))
    near, far = (tree.root.add_child(tw.RigidBody2D(position=(x, 1.84))) for x in (5.09, 10))
    tree.step(240)
    assert near.is_in_water() and abs(near.rotation) < 0.05
    assert near.get_component(tw.Hull).submerged == pytest.approx(
        far.get_component(tw.Hull).submerged, rel=0.15
    )


@BOTH_VIEWS
def test_water_that_was_saved_with_walls_in_it_carries_on_level_and_whole(tree, side_view):
    water = pool(tree, side_view)
    tree.step()
    state, volume = water.solver.get_state(), water.solver.volume
    del state["parted"]
    water.solver.set_state(state | {"version": 1})
    wall = box(tree, (6.1, 2), (3, 6))
    for _ in range(2):
        tree.step(20)
        assert levels(water, 2, 4.3, 10) == pytest.approx([1.5] * 3, abs=1e-5)
        assert water.solver.volume == pytest.approx(volume, rel=1e-6)
        wall.parts_water = False
    assert water.solver.depth == pytest.approx(1.5, abs=1e-5)


@pytest.mark.parametrize(("breadth", "speed"), [(2, 0.4), (6, 0.2)], ids=["rock", "dam"])
def test_a_river_starts_flowing_round_a_rock_but_not_in_flood_behind_a_dam(tree, breadth, speed):
    edges = {"left": tw.Inflow(0.3), "right": tw.FixedLevel(1.5)}
    water = pool(tree, False, edges=edges, start_flowing=True, friction=2, cell_size=1, dispersive=False)
    box(tree, (6, 0), (2, 2 * breadth))
    tree.step()
    assert 1.5 < levels(water, 2)[0] < 2  # a minute behind the dam would make it 5
    assert water.sample((6 if breadth == 2 else 2, 3)).velocity.x == pytest.approx(speed, rel=0.1)


def river(tree, x, weir=0.0, **properties):
    """Fed from the left, with a weir of this height in its bed at 6 m."""
    bed = np.where(abs((np.arange(48) + 0.5) / 4 - 6) < 0.5, weir, 0.0)[None]
    edges = {"left": tw.Inflow(1.0), "right": tw.FixedLevel(1)}
    return tree.root.add_child(
        tw.Water2D(side_view=True, position=(x, 0), bed=bed, level=1, edges=edges, **properties)
    )


def test_a_body_is_the_same_weir_as_the_bed_would_be(tree):
    built, natural = river(tree, 0), river(tree, 20, weir=2.0)
    box(tree, (6, 1), (1, 2))
    tree.step(900)
    assert built.solver.surface == pytest.approx(natural.solver.surface, abs=1e-3)
    assert built.solver.depth[0, 22:26].min() > 0.2 and (np.diff(built.solver.surface[0, 21:27]) < 0).all()


@pytest.mark.parametrize(
    ("position", "size", "level"),
    [((6, 0.65), (1, 1.3), 1.3 + (1 / 1.705) ** (2 / 3)), ((6, 2.4), (0.5, 4), 1 + (1 / 0.244) ** 2 / 19.62)],
    ids=["weir", "sluice"],
)
def test_a_river_starts_steady_behind_a_body(tree, position, size, level):
    water = river(tree, 0, start_flowing=True, dispersive=False, friction=0.05)
    box(tree, position, size)
    tree.step()
    first = levels(water, 3)
    tree.step(300)
    assert first == pytest.approx([level], rel=0.07)
    assert first == pytest.approx(levels(water, 3), abs=0.01)


@BOTH_VIEWS
def test_a_moored_boat_stays_afloat_and_is_no_wall(tree, side_view):
    water, alone = pool(tree, side_view), pool(tree, side_view, position=(20, 0))
    boat, free = (tree.root.add_child(tw.RigidBody2D(position=(x, 1.84))) for x in (6, 26))
    boat.add_child(tw.StaticBody2D(scale=(0.2, 3)))  # a mast and keel
    tree.step(240)
    for boat.freeze in (True, False):
        tree.step(60)
        assert water.solver._basin.cpu.barriers is None
        assert water.solver.depth == pytest.approx(alone.solver.depth, abs=0.02)
        assert boat.position.y == pytest.approx(free.position.y, abs=0.02)
        assert boat.get_component(tw.Hull).elevation == pytest.approx(
            free.get_component(tw.Hull).elevation, abs=0.02
        )


@BOTH_VIEWS
@pytest.mark.parametrize("floats", [False, True])
def test_a_frozen_body_is_a_wall_unless_it_floats(tree, side_view, floats):
    water, shape = lake(tree, side_view), tw.RectangleShape2D((1, 6))
    tree.root.add_child(tw.RigidBody2D(position=(6, 2), shape=shape, freeze=True, floats=floats))
    tree.step(90)
    assert (share_beyond(water, 7) > 0) == floats


@pytest.mark.parametrize(
    ("shape", "rotation", "rise"),
    [
        (tw.RectangleShape2D((4, 4)), 0, 0.75),
        (tw.RectangleShape2D((1, 4)), 0, 1.5 / 11),
        (tw.RectangleShape2D((4, 4)), 0.1, 0.727),
        (tw.CircleShape2D(2), 0, 0.535),
    ],
    ids=["block", "gate", "tilted", "ball"],
)
def test_a_body_displaces_water_as_it_is_lowered_and_gives_it_back(tree, shape, rotation, rise):
    water = pool(tree, True, damping=0.1)
    body = tree.root.add_child(tw.StaticBody2D(position=(6, 4), shape=shape, rotation=rotation))
    tree.step()
    seen, left = [1.5], np.arange(0, 3.5, 0.25)
    for speed, ticks, level in ((-0.4, 300, 1.5 + rise), (0.4, 300, 1.5)):
        for _ in slide(tree, body, (0, speed), ticks):
            seen += levels(water, 1)
            assert water.solver.volume == pytest.approx(18, rel=1e-5)
        # On both sides, since a tilted block seals one off before it has stopped.
        assert np.mean(levels(water, *left, *(12 - left))) == pytest.approx(level, abs=0.15 * rise)
    assert np.abs(np.diff(seen)).max() < 0.015


def test_a_still_pier_leaves_waves_and_the_level_alone(tree):
    water, alone = pool(tree, True), pool(tree, True, collision_mask=0)
    box(tree, (8, 2.25), (5, 2))
    tree.step()
    for one in (water, alone):
        one.splash((2, 1.5), 1, 0.2)
    tree.step(240)
    assert np.array_equal(water.solver.depth, alone.solver.depth)
    assert water.solver.volume == pytest.approx(18 - 5 * 0.25, rel=1e-5)


def works(tree, side_view):
    """Bodies that slide, turn, rise and land by their own velocities."""
    water = pool(tree, side_view)
    box(tree, (0.2, 1), (0.7, 3))
    box(tree, (3, 1), (0.8, 2.5)).add_component(tw.Velocity(linear=(1, 0)))
    box(tree, (6, 1), (0.1, 3)).add_component(tw.Velocity(angular=2))
    box(tree, (9, 1.4), (0.5, 3)).add_component(tw.Velocity(linear=(0, 0.5)))
    box(tree, (11, 1.7), (1, 3)).add_component(tw.Velocity(linear=(0, -0.7)))
    return water


@BOTH_VIEWS
def test_a_restore_at_any_tick_is_exact(tree, side_view):
    works(tree, side_view)
    history = []
    for _ in range(30):
        history.append((tree.snapshot(), tree.state_hash()))
        tree.step()
    for (snapshot, _), (_, later) in zip(history, history[3:], strict=False):
        tree.restore(snapshot)
        tree.step(3)
        assert tree.state_hash() == later


@BOTH_VIEWS
@pytest.mark.parametrize("seed", range(3))
def test_a_jumble_of_bodies_keeps_the_volume(tree, side_view, seed):
    water, between = pool(tree, side_view), np.random.default_rng(seed).uniform
    tree.step()
    volume, bodies = water.solver.volume, []
    for tick in range(150):
        if tick % 10 == 0:
            body = box(tree, between(0, (12, 3)), between(0.01, 2, 2) ** 2 + 0.01, rotation=between(0, 3))
            body.add_component(tw.Velocity(linear=between(-2, 2, 2), angular=between(-2, 2)))
            bodies.append(body)
        if len(bodies) > 6:
            bodies.pop(0).free()
        if tick in (40, 90):
            water.freeze((6, 2), 1) if tick == 40 else water.thaw((6, 2), 2)
        tree.step()
        assert water.solver.volume == pytest.approx(volume, rel=1e-5)
    water.collision_mask = 0
    tree.step(300 if side_view else 1)  # water takes a while to close over what hung in it
    assert water.solver.depth.sum(dtype=float) / (4 if side_view else 16) == pytest.approx(volume, rel=1e-5)
    assert water.solver._basin.liquid.sum() == water.solver.depth.size


@BOTH_VIEWS
def test_every_back_end_gives_the_same_bits(side_view):
    depths = set()
    for backend in ("numpy", "compute", "fragment"):
        with tw.SceneTree(backend=backend) as tree:
            water = works(tree, side_view)
            tree.step(40)
            depths.add(water.solver.depth.tobytes())
    assert len(depths) == 1


def test_a_restore_is_exact_once_the_last_body_has_left_the_water(tree):
    y, x = (np.mgrid[:72, :128] + 0.5) * 0.25
    bed = np.clip(3.2 - 0.8 * tw.hypot(0.6 * (x - 16), y - 9), 0, 2.4)
    tree.root.add_child(tw.Water2D(dispersive=False, bed=bed))
    gate = box(tree, (16, 14.5), (0.5, 7))
    tree.root.add_child(tw.RigidBody2D(position=(10, 8), linear_velocity=(3, 0)))
    tree.step(3)
    gate.collision_layer = 0
    tree.step()
    snapshot = tree.snapshot()
    tree.step(8)
    expected = tree.state_hash()
    tree.restore(snapshot)
    tree.step(8)
    assert tree.state_hash() == expected
