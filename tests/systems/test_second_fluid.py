"""A fluid that the engine has never heard of joins through the protocols alone."""

import weakref

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, Picture
from tidewright.systems.gpu.context import gpu
from tidewright.systems.physics.body import SEEN_FROM_ABOVE
from tidewright.systems.physics.protocols import Bed, FluidSample, PhysicsRegistry
from tidewright.systems.render.protocols import Painter, RenderRegistry, fields_of

AMBER = (204, 102, 0)


class Syrup(tw.Node2D):
    """A vat, 10 m long and 4 m deep, whose surface never moves. It is its own adapter."""

    side_view: bool = True
    current: float = 0.0
    impacts: list = tw.transient([])
    map: object = tw.transient(None)
    hull_entered = tw.Signal[int]()

    density, rest_level, size = 1400.0, 4.0, tw.Vector2(10, 8)
    wall_height = np.inf
    collision_layer = collision_mask = 1
    node = property(lambda self: self)
    origin = property(lambda self: self.global_position)

    def covers(self, points):
        return abs(points[:, 0] - self.origin.x - 5) <= 5

    def sample(self, points):
        ones, flat = np.ones(points.shape[1]), np.zeros((points.shape[1], 2))
        return FluidSample(ones > 0, self.rest_level * ones, 0 * ones, flat + (self.current, 0), flat)

    def splash(self, impact):
        self.impacts.append(impact)

    def walls(self):
        return True, False, True, False

    def bed(self):
        return Bed(np.zeros(10, np.float32).tobytes(), 1.0, 1.0) if self.side_view else None

    def blocks(self):
        return ()

    def bind(self, first_unit):
        flow = np.array([self.rest_level, self.current, 0, 0], np.float32)
        self.map = gpu().window.ctx.texture((1, 1), dtype="f4", data=flow.tobytes())
        self.map.use(first_unit)
        grid = {"water_cells": (1, 1), "water_cell_size": 10.0, "water_layout": (0, 0, 1, 1)}
        return {"water_flow_map": first_unit, **grid}

    def surface_at(self, point):
        return self.rest_level

    def lowest_bed(self):
        return 0.0


class SyrupPainter(Painter):
    def __init__(self, syrup, kit):
        self.texture = kit.context.texture((1, 1), data=bytes((*AMBER, 255)))

    def paint(self, syrup, frame):
        frame.fill_with(self.texture, (0, 0, syrup.size.x, syrup.rest_level))

    def coarse_bounds(self, syrup):
        return 0, 0, syrup.size.x, syrup.rest_level


def syrup_plugin(tree):
    physics, render = tree.world.resource(PhysicsRegistry), tree.world.resource(RenderRegistry)
    for finders in (physics.fluids, physics.terrains, render.fluids):
        finders.append(lambda tree: tree.root.find_children(Syrup))
    fields_of.register(Syrup, lambda syrup: syrup)
    render.painters[Syrup] = SyrupPainter


@pytest.fixture
def tree(tmp_path):
    with tw.SceneTree(backend="numpy", plugins=[syrup_plugin], folder=tmp_path) as made:
        yield made


@pytest.fixture
def vat(tree):
    return tree.root.add_child(Syrup("Vat", position=(2, 1)))


def add_raft(tree, x, mass):
    """2 m by 0.5 m, so 1 m³."""
    return tree.root.add_child(
        tw.RigidBody2D(position=(x, 6), shape=tw.RectangleShape2D((2, 0.5)), mass=mass)
    )


def test_a_crate_floats_at_the_draft_of_each_fluid(tree, vat):
    tree.root.add_child(tw.Water2D(side_view=True, position=(16, 0), size=(16, 5)))
    in_syrup, in_water = add_raft(tree, 7, 700), add_raft(tree, 24, 700)
    in_water.remove_component(tw.Wake)
    entered = []
    vat.hull_entered.connect(entered.append, transient=True)
    tree.step(600)
    drafts = [5.25 - raft.position.y for raft in (in_syrup, in_water)]
    assert drafts == pytest.approx([0.25, 0.35], abs=0.005)
    assert in_syrup.is_in_water()
    assert {tree.node_of(entity) for entity in entered} == {in_syrup}
    assert vat.impacts[0].speed == pytest.approx((2 * 9.81 * 0.75) ** 0.5, rel=0.1)


def test_its_current_carries_a_crate_to_its_wall(tree, vat):
    vat.current, raft = 2.0, add_raft(tree, 7, 700)
    tree.step(600)
    assert raft.position.x == pytest.approx(11, abs=0.05)
    assert raft.get_colliding_bodies() == [vat]


def test_its_bed_stops_stones_and_rays(tree, vat):
    stone = add_raft(tree, 7, 3000)
    tree.step(400)
    assert stone.position.y == pytest.approx(1.25, abs=0.02)
    hit = tw.intersect_ray(tree, (3, 9), (3, -9))
    assert (hit.collider, hit.position) == (vat, pytest.approx((3, 1)))


@pytest.mark.parametrize("quality", [1.0, 0.3])
def test_it_draws_itself_in_its_place_in_the_order(tree, vat, quality):
    tree.quality = quality
    for x, z_index in ((4, 1), (8, -1)):
        corners = [(x, 2), (x + 2, 2), (x + 2, 7), (x, 7)]
        tree.root.add_child(tw.Polygon2D(polygon=corners, color="#00ff00", z_index=z_index))
    picture, green = Picture(tree), (0, 255, 0)
    assert [picture.at(x, 3) for x in (1, 3, 5, 9, 13)] == [BLANK, AMBER, green, AMBER, BLANK]
    assert (picture.at(3, 6), picture.at(9, 6)) == (BLANK, green)


def test_its_painter_goes_when_it_does(tree, vat):
    Picture(tree)
    painter = weakref.ref(tree.world.resource(RenderRegistry).made[vat])
    vat.free()
    assert (Picture(tree).at(3, 3), painter()) == (BLANK, None)


def test_a_material_reads_its_fields(tree, vat, tmp_path):
    (tmp_path / "depth.glsl").write_text(
        '#include "water/fields.glsl"\n'
        "vec4 fragment() { return vec4(water_depth(water_position()) / 5, 0, 0, 1); }",
        encoding="utf-8",
    )
    tree.root.add_child(tw.Sprite2D(position=(7, 9), size=(2, 2), material=tw.ShaderMaterial("depth.glsl")))
    assert Picture(tree).at(7, 9) == (204, 0, 0)


def test_seen_from_above_it_floats_a_crate_and_shapes_a_height_field(tree):
    tree.root.add_child(Syrup("Vat", side_view=False, visible=False, groups=[SEEN_FROM_ABOVE]))
    crate = tree.root.add_child(tw.RigidBody2D(position=(5, 4), mass=350))
    view = tree.root.add_child(tw.HeightField2D(water="../Vat", position=(16, 9), focus_height=4.0))
    tree.step(120)
    assert crate.get_component(tw.Hull).elevation == pytest.approx(3.75, abs=0.005)
    assert view.get_height((5, 4)) == 4.0
    assert Picture(tree).at(16, 9) != BLANK


def test_a_path_to_what_is_no_fluid_is_refused(tree):
    view = tree.root.add_child(tw.HeightField2D(water=".."))
    with pytest.raises(tw.InvalidValueError, match="is not a Water2D or another fluid"):
        view.get_height((0, 0))


def test_its_lid_stops_a_rising_crate(tree, vat, monkeypatch):
    monkeypatch.setattr(Syrup, "walls", lambda self: (True, True, True, True))
    crate = tree.root.add_child(tw.RigidBody2D(position=(7, 7), gravity_scale=-1.0))
    tree.step(120)
    assert crate.position.y == pytest.approx(8.5, abs=0.02)
    assert crate.get_colliding_bodies() == [vat]


def test_a_height_field_reads_its_fluid_outside_the_tree(tree):
    view = tw.HeightField2D(water="../Vat")
    level = tree.root.add_child(tw.Node2D(children=[view, Syrup("Vat", side_view=False)]))
    tree.root.remove_child(level)
    assert view.get_height((5, 4)) == 4.0


def test_its_painter_waits_while_it_is_out_of_the_tree(tree, vat):
    Picture(tree)
    made = tree.world.resource(RenderRegistry).made
    painter = made[vat]
    tree.root.remove_child(vat)
    Picture(tree)
    tree.root.add_child(vat)
    assert (Picture(tree).at(3, 3), made[vat]) == (AMBER, painter)
