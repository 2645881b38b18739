import math

import numpy as np
import pytest

import tidewright as tw

OPEN = {"left": tw.Absorbing(), "right": tw.Absorbing()}


def add_sea(tree, **settings):
    defaults = {"side_view": True, "size": (60, 2), "level": 2.0, "edges": OPEN}
    return tree.root.add_child(tw.Water2D(**defaults | settings))


def add_hull(tree, position, mass, *extras, size=(2.0, 0.6), velocity=(0, 0), **hull):
    parts = [tw.Velocity(linear=velocity), tw.Body(mass=mass), tw.Hull(size=size, **hull), *extras]
    return tree.root.add_child(Floater(position=position, components=parts))


class Floater(tw.Node2D):
    entered_water = tw.Signal[()]()
    exited_water = tw.Signal[()]()


@pytest.mark.parametrize("density", [100, 400, 800])
def test_a_box_settles_at_archimedes_draft_from_the_side(tree, density):
    add_sea(tree)
    box = add_hull(tree, (30, 2.8), density * 2.0 * 0.6, tw.Drag(), tw.Wake())
    tree.step(900)
    assert 2.0 - (box.position.y - 0.3) == pytest.approx(0.6 * density / 1000, rel=0.02)
    assert abs(box.rotation) < 0.01


@pytest.mark.parametrize("density", [100, 800])
def test_a_box_settles_at_archimedes_draft_from_above(tree, density):
    water = tree.root.add_child(tw.Water2D(size=(8, 8), cell_size=0.5, dispersive=False, friction=0.5))
    box = add_hull(tree, (4, 4), density * 1.2 * 0.5, tw.Drag(), thickness=0.5, drop_height=1.0)
    tree.step(400)
    assert water.level - box.get_component(tw.Hull).elevation == pytest.approx(0.5 * density / 1000, rel=0.02)


def test_a_box_denser_than_water_sinks(tree):
    add_sea(tree, level=20.0, cell_size=1.0)
    box = add_hull(tree, (30, 20), 1500 * 1.2, tw.Drag())
    tree.step(180)
    assert box.position.y < 17
    assert box.get_component(tw.Hull).submerged == 1


def test_a_very_light_box_stays_calm(tree):
    add_sea(tree)
    box = add_hull(tree, (30, 1.0), 5.0, tw.Drag())
    tree.step(900)
    assert box.position.y == pytest.approx(2.3, abs=0.02)


def test_buoyancy_rights_a_flat_hull_and_topples_a_tall_one(tree):
    add_sea(tree)
    flat = add_hull(tree, (20, 2.1), 400, tw.Drag())
    tall = add_hull(tree, (40, 2.3), 400, tw.Drag(), size=(0.6, 2.0))
    flat.rotation = tall.rotation = 0.3
    tree.step(900)
    assert flat.rotation == pytest.approx(0, abs=0.02)
    assert abs(math.sin(tall.rotation)) == pytest.approx(1, abs=0.01)


def test_drag_brings_a_hull_to_the_speed_of_the_current(tree):
    velocity = np.zeros((16, 200, 2))
    velocity[..., 0] = 1.0
    edges = {"left": tw.Inflow(1.5), "right": tw.FixedLevel(1.5)}
    river = {"initial_velocity": velocity, "edges": edges, "friction": 0.0, "dispersive": False}
    tree.root.add_child(tw.Water2D(size=(100, 8), cell_size=0.5, **river))
    dragged, free = add_hull(tree, (20, 2), 300, tw.Drag()), add_hull(tree, (20, 6), 300)
    tree.step(300)
    assert dragged.get_component(tw.Velocity).linear.x == pytest.approx(1.0, rel=0.03)
    assert abs(free.get_component(tw.Velocity).linear.x) < 0.1


def test_a_keel_resists_sideways_more_than_forwards(tree):
    tree.root.add_child(tw.Water2D(size=(16, 16), cell_size=1.0))
    boat = add_hull(tree, (5, 5), 300, tw.Drag(along=0.2, across=3.0, quadratic=0.0), velocity=(1, 1))
    tree.step(60)
    assert boat.get_component(tw.Velocity).linear == pytest.approx((math.exp(-0.2), math.exp(-3)), abs=0.01)


def carried(gain):
    with tw.SceneTree(backend="numpy") as tree:
        sea = add_sea(tree)
        hull = add_hull(tree, (36, 2.0), 600, tw.Drag(quadratic=0.0), tw.WaveDrift(gain=gain))
        sea.splash((30, 2), 2.0, 1.0)
        tree.step(600)
        return hull.position.x - 36


def test_wave_drift_carries_a_hull_further_from_an_impact():
    assert carried(10.0) > max(carried(0.0), 0.0) + 1.0


@pytest.mark.parametrize("side_view", [True, False])
def test_planing_lifts_a_fast_hull_but_not_a_still_one(side_view):
    def draft(speed):
        with tw.SceneTree(backend="numpy") as tree:
            tree.root.add_child(tw.Water2D(side_view=side_view, size=(80, 8), level=2.0, cell_size=1.0))
            board = add_hull(tree, (5, 2.0), 300, tw.Planing(), size=(2.0, 1.0 if not side_view else 0.5))
            for _ in range(240):
                board.get_component(tw.Velocity).linear = (speed, board.get_component(tw.Velocity).linear.y)
                board.rotation = 0.0
                tree.step()
            return board.get_component(tw.Hull).submerged

    assert draft(6.0) < 0.6 * draft(0.0)


def test_a_moving_hull_leaves_a_wake_and_keeps_the_volume(tree):
    water = tree.root.add_child(tw.Water2D(size=(24, 10)))
    tree.step()  # or it would be filled round the hull
    volume = water.solver.volume
    add_hull(tree, (4, 5), 400, tw.Wake(), velocity=(3, 0))
    tree.step(120)
    assert np.abs(water.solver.surface - water.level)[:12].max() > 0.003  # two metres off its track
    assert water.solver.foam.max() > 0.1
    assert water.solver.volume == pytest.approx(volume, rel=1e-5)


def test_without_a_wake_component_the_water_stays_flat(tree):
    sea = add_sea(tree)
    add_hull(tree, (30, 5), 400, tw.Drag(), velocity=(3, 0))
    tree.step(120)
    assert np.ptp(sea.solver.surface) == 0


def test_a_falling_hull_splashes_and_signals_once(tree):
    sea, log = add_sea(tree), []
    box = add_hull(tree, (30, 5), 400, tw.Drag(), tw.Wake())
    box.entered_water.connect(lambda: log.append("entered"))
    box.exited_water.connect(lambda: log.append("exited"))
    sea.hull_entered.connect(log.append)
    highest = 0.0
    for _ in range(400):
        tree.step()
        highest = max(highest, float(np.ptp(sea.solver.surface)))
    assert highest > 0.2
    assert log == ["entered", box.entity]
    box.position = (30, 10)
    tree.step()
    assert log[2:] == ["exited"]


def test_a_hull_driven_at_a_beach_runs_aground_and_stops(tree):
    bed = np.tile(np.linspace(0, 3, 60), (12, 1))
    tree.root.add_child(tw.Water2D(bed=bed, cell_size=0.5))
    boat = add_hull(tree, (10, 3), 300, velocity=(4, 0))
    tree.step(400)
    assert 13 < boat.position.x < 19
    assert boat.get_component(tw.Velocity).linear.length() < 0.05


def test_several_waters_share_a_scene_and_parents_may_be_moved(tree):
    add_sea(tree, size=(20, 2))
    add_sea(tree, size=(10, 1), level=1.0, position=(5, 8))
    low = add_hull(tree, (10, 4), 600, tw.Drag())
    high = add_hull(tree, (10, 11), 600, tw.Drag())
    high.reparent(tree.root.add_child(tw.Node2D(position=(3, -4), rotation=0.7)))
    tree.step(600)
    assert (low.position.y, high.global_position.y) == pytest.approx((2.0, 9.0), abs=0.01)


def test_all_hulls_share_one_read_a_tick(tree, monkeypatch):
    sea, reads = add_sea(tree), []
    for x in range(5, 55, 5):
        add_hull(tree, (x, 2), 600)
    immerse = sea.solver._immerse
    monkeypatch.setattr(sea.solver, "_immerse", lambda hulls: reads.append(hulls.probes) or immerse(hulls))
    tree.step(3)
    assert reads == [10 * 8] * 3


@pytest.mark.parametrize("side_view", [True, False])
@pytest.mark.parametrize(
    "field",
    [
        *(tw.Hull.size, tw.Hull.offset, tw.Hull.thickness, tw.Hull.damping, tw.Body.mass, tw.WaveDrift.gain),
        *(tw.Drag.along, tw.Drag.across, tw.Drag.quadratic, tw.Planing.slope, tw.Planing.trim),
    ],
    ids=lambda field: field.name,
)
def test_an_edit_to_a_hull_takes_effect_at_once_whatever_was_remembered(side_view, field):
    def afloat():
        tree = tw.SceneTree(backend="numpy")
        tree.root.add_child(tw.Water2D(side_view=side_view, size=(8, 4), cell_size=0.5, level=2.0))
        parts = tw.Drag(), tw.WaveDrift(), tw.Planing(), tw.Wake()
        place, motion = tw.Transform(position=(4, 2), rotation=0.1), tw.Velocity(linear=(3, -0.3))
        tree.world.spawn(place, motion, tw.Body(mass=200), tw.Hull(thickness=0.15), *parts)
        return tree

    def velocity_after_a_tick(tree):
        tree.step()
        hulls = tree.world.view(tw.Velocity, tw.Hull)
        return [hulls[column].tolist() for column in (tw.Velocity.linear, tw.Velocity.angular, tw.Hull.climb)]

    with afloat() as running, afloat() as restored:
        running.step(3)
        before = running.snapshot()
        unedited = velocity_after_a_tick(running)
        running.restore(before)
        running.world.view(field.owner)[field] += 0.05
        restored.restore(running.snapshot())
        assert velocity_after_a_tick(running) == velocity_after_a_tick(restored) != unedited


@pytest.mark.parametrize("x", [30, -30], ids=["afloat", "ashore"])
@pytest.mark.parametrize(
    ("field", "value", "need"),
    [
        (tw.Hull.size, (1, 0), "above 0 m"),
        (tw.Hull.thickness, math.nan, "above 0 m"),
        (tw.Hull.offset, (math.inf, 0), "an offset below"),
        (tw.Transform.rotation, math.nan, "neither NaN nor infinite"),
    ],
    ids=["size", "thickness", "offset", "rotation"],
)
def test_a_hull_that_is_spoilt_later_is_named_and_can_be_mended(tree, x, field, value, need):
    add_sea(tree)
    hull = add_hull(tree, (x, 2), 600)
    tree.step(2)
    component = hull.get_component(field.owner)
    before = getattr(component, field.name)
    setattr(component, field.name, value)
    with pytest.raises(tw.InvalidValueError, match=f"Floater.*{need}"):
        tree.step()
    setattr(component, field.name, before)
    tree.step(2)
    assert hull.get_component(tw.Hull).in_water == (x > 0)


@pytest.mark.parametrize("side_view", [True, False])
def test_a_hull_floats_the_same_among_hundreds_as_alone(side_view):
    def first_of(count):
        with tw.SceneTree(backend="numpy") as tree:
            sea = tree.root.add_child(tw.Water2D(side_view=side_view, size=(8, 4), cell_size=0.5, level=2.0))
            sea.splash((3, 2))
            parts = tw.Body(mass=300), tw.Hull(), tw.Drag(across=3), tw.WaveDrift(), tw.Planing()
            place, motion = tw.Transform(position=(4, 2), rotation=0.1), tw.Velocity(linear=(3, 0))
            tree.world.spawn_many(count, place, motion, *parts)
            tree.step(10)
            return tree.world.view(tw.Velocity)[tw.Velocity.linear][0]

    assert first_of(300) == pytest.approx(first_of(1), rel=1e-12)
