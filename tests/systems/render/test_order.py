import numpy as np

import tidewright as tw
from tests.systems.render.pictures import BLUE, GREEN, RED, Picture
from tidewright.systems.render.placement import Layout, Placement

SQUARE = [(-2, -2), (2, -2), (2, 2), (-2, 2)]


def square(color, y=0.0, **more):
    return tw.Polygon2D(polygon=SQUARE, color=color, position=(0, y), **more)


def test_a_layers_order_changes_at_once(tree):
    layers = [tw.CanvasLayer(children=[square(color, scale=(999, 999))]) for color in ("#f00", "#0f0")]
    tree.root.add_child(square("#00f", 9, scale=(99, 99), children=layers))
    tops = []
    for layers[0].layer, layers[1].layer in (1, 1), (5, 1), (-1, -2), (32767, 1), (1, 99999):
        tops.append(Picture(tree).at(16, 9))
    assert tops == [GREEN, RED, BLUE, RED, GREEN]


def test_y_sort_follows_moves_and_the_switch_but_z_index_counts_first(tree):
    low, high = square("#f00", -0.5), square("#0f0", 0.5)
    yard = tree.root.add_child(tw.Node2D(position=(16, 9), children=[low, high]))
    assert Picture(tree).at(16, 9) == GREEN
    yard.y_sort_enabled = True
    assert Picture(tree).at(16, 9) == RED
    low.position = 0, 1
    assert Picture(tree).at(16, 9) == GREEN
    low.z_index = 1
    assert Picture(tree).at(16, 9) == RED


def test_y_sort_in_random_trees_is_godots(tree):
    random = np.random.default_rng(3)

    def flattened(node):
        return (
            [node, *(one for child in node.get_children() for one in flattened(child))]
            if node.y_sort_enabled
            else [node]
        )

    def drawn(node):
        if not node.y_sort_enabled:
            return [node, *(one for child in node.get_children() for one in drawn(child))]
        units = sorted(flattened(node), key=lambda one: -one.global_position.y)
        return [one for unit in units for one in ([unit] if unit.y_sort_enabled else drawn(unit))]

    for _ in range(20):
        nodes = [tree.root.add_child(tw.Node2D())]
        for _ in range(40):
            node = tw.Node2D(position=(0, int(random.integers(-3, 4))), y_sort_enabled=random.random() < 0.4)
            nodes.append(nodes[random.integers(len(nodes))].add_child(node))
        placement = Placement(tree, Layout(tree), 1.0)
        assert sorted(nodes, key=lambda one: placement.order[placement.row_of[one.entity]]) == drawn(nodes[0])
        nodes[0].free()


def test_y_sort_leaves_a_canvas_layer_beneath_it_alone(tree):
    shown = [square("#f00", 0, scale=(999, 999)), square("#0f0", 9, scale=(999, 999))]
    tree.root.add_child(
        tw.Node2D(y_sort_enabled=True, children=[tw.CanvasLayer(children=shown), square("#00f")])
    )
    assert Picture(tree).at(16, 9) == GREEN
