import pytest

import tidewright as tw
from tidewright.systems.animation.clock import animation_plugin
from tidewright.systems.input.actions import input_plugin
from tidewright.systems.physics.plugin import physics_plugin
from tidewright.systems.render.plugin import render_plugin
from tidewright.systems.water.plugin import water_plugin


@pytest.mark.parametrize(
    ("plugins", "make"),
    [
        ([], tw.Node2D),
        ([input_plugin], tw.Node2D),
        ([animation_plugin], lambda: tw.Timer(autostart=True)),
        ([physics_plugin], tw.RigidBody2D),
        ([physics_plugin, render_plugin, water_plugin], lambda: tw.Water2D(size=(4, 4))),
    ],
    ids=["none", "input", "animation", "physics", "water"],
)
def test_a_tree_with_only_what_a_plugin_needs_runs_and_restores(plugins, make):
    with tw.Tree(plugins=plugins) as tree:
        tree.root.add_child(make())
        start = tree.snapshot()
        tree.step(5)
        later = tree.state_hash()
        tree.restore(start)
        assert tree.state_hash() == start.hash() != later
        tree.step(5)
        assert tree.state_hash() == later


def test_render_needs_no_other_plugin():
    from tidewright.systems.render.gl.renderer import renderer

    with tw.Tree(plugins=[render_plugin]) as tree:
        tree.root.add_child(tw.Polygon2D(polygon=[(0, 0), (32, 0), (32, 18), (0, 18)], color="#ff0000"))
        assert renderer().capture(tree, (64, 36)).getpixel((32, 18)) == (255, 0, 0)


@pytest.mark.parametrize(("present", "missing"), [(render_plugin, "Physics"), (physics_plugin, "Render")])
def test_water_names_the_plugin_that_it_lacks(present, missing):
    with (
        tw.Tree(plugins=[present]) as tree,
        pytest.raises(tw.InvalidValueError, match=f"no {missing}.*plugin"),
    ):
        water_plugin(tree)
