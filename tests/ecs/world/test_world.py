import esper
import numpy as np
import pytest

import tidewright as tw


class Heat(tw.DenseComponent):
    kelvin = tw.column(300.0)


class Freight(tw.Component):
    tonnes: float = 0.0


def test_each_tree_has_its_own_esper_world(tree):
    tree.world.spawn(Freight())
    with tw.SceneTree():
        assert esper.get_component(Freight) == []
    tree.step()
    assert len(esper.get_component(Freight)) == 1


def test_a_node_and_its_row_are_the_same_data(tree):
    node = tree.root.add_child(tw.Node2D(position=(1, 2), components=[Heat(kelvin=280)]))
    view = tree.world.view(tw.Transform, Heat)
    view[tw.Transform.position] += (10, 0)
    node.get_component(Heat).kelvin += 1
    assert node.position == (11, 2)
    assert view[Heat.kelvin].tolist() == [281]
    tree.root.remove_child(node)
    assert (node.position, node.get_component(Heat).kelvin) == ((11, 2), 281)


def test_rows_and_queries_keep_creation_order_through_churn(tree):
    world, alive = tree.world, {}
    for step in range(300):
        for _ in range(3):
            heat = Heat(kelvin=step)
            alive[world.spawn(heat, Freight(step))] = heat, step
        for _ in range(2):
            doomed = tree.rng.pick(list(alive))
            world.despawn(doomed)
            del alive[doomed]
        tree.step()
    expected = [step for _, step in alive.values()]
    assert world.view(Heat)[Heat.kelvin].tolist() == expected
    assert [heat.kelvin for heat, _ in alive.values()] == expected
    assert [freight.tonnes for _, freight in world.query(Freight)] == expected
    assert world.view(Heat, Freight).entities.tolist() == list(alive)


def test_bulk_spawning_moves_without_nodes(tree):
    starts = np.arange(2000.0).reshape(-1, 2)
    tree.world.spawn_many(
        1000, tw.Transform(), tw.Velocity(linear=(60, 0)), values={tw.Transform.position: starts}
    )
    tree.step()
    assert tree.world.view(tw.Transform)[tw.Transform.position] == pytest.approx(starts + np.array((1, 0)))
    assert len(esper.get_components(tw.Transform, tw.Velocity)) == 1000


def test_stale_handles_are_detected(tree):
    entity = tree.world.spawn(heat := Heat())
    tree.world.despawn(entity)
    tree.step()
    with pytest.raises(tw.FreedError):
        heat.kelvin = 1
    with pytest.raises(tw.FreedError):
        tree.world.get(entity, Heat)


def test_systems_run_by_stage_and_then_in_the_order_added(tree):
    ran = []
    for name, stage in (("late", tw.Stage.COLLIDE), ("first", tw.Stage.GAME), ("second", tw.Stage.GAME)):
        kind = type(name, (tw.System,), {"update": lambda self, delta: ran.append(type(self).__name__)})
        tree.add_system(kind(), stage)
    tree.step()
    assert ran == ["first", "second", "late"]


def test_the_built_in_order_of_a_tick(tree):
    names = [type(system).__name__.removesuffix("System") for system in tree.get_systems()]
    expected = ["Input", "Script", "Water", "Probe", "Buoyancy", "Acceleration", "Motion", "Wake", "Deferred"]
    assert [name for name in names if name in expected] == expected


def test_wrong_values_name_the_field():
    with pytest.raises(tw.InvalidValueError, match=r"Transform\.position takes 2 numbers"):
        tw.Transform(position=3)
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'kelvin'"):
        Heat(kelvn=1)


def test_a_vector_combines_with_a_column_row_by_row():
    column, vector = np.array([[1.0, 2.0], [3.0, 4.0]]), tw.Vector2(10, 20)
    assert (vector - column).tolist() == [[9, 18], [7, 16]]
    assert (vector + column).tolist() == [[11, 22], [13, 24]]
    assert (vector * column).tolist() == [[10, 40], [30, 80]]


def test_a_default_that_is_copied_for_each_node_may_hold_a_column():
    class Gauge(tw.Node):
        watched: list[object] = tw.transient([tw.Velocity.linear])

    assert Gauge().watched[0] is tw.Velocity.linear
