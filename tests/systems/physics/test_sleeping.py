import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import crate, floor, no_gravity, watch


@pytest.fixture
def stack(tree):
    floor(tree)
    crates = [crate(tree, (0, 0.5 + k), f"Crate{k}") for k in range(3)]
    tree.step(60)
    assert all(one.sleeping for one in crates)
    return crates


def test_a_stack_sleeps_without_moving_or_signalling(tree, stack):
    log, places = watch(tree, *stack), [one.position for one in stack]
    tree.step(100)
    assert [one.position for one in stack] == places
    assert (log.heard, stack[2].linear_velocity) == ([], (0, 0))
    assert stack[1].get_colliding_bodies() == [stack[0], stack[2]]


DISTURBANCES = {
    "a freed floor": lambda tree, ground, low: ground.free(),
    "a freed crate": lambda tree, ground, low: low.free(),
    "a lowered floor": lambda tree, ground, low: setattr(ground, "position", (0, -3)),
    "a smaller floor": lambda tree, ground, low: setattr(ground, "shape", tw.RectangleShape2D((9, 0.1))),
    "a scaled floor": lambda tree, ground, low: setattr(ground, "scale", (1, 0.1)),
    "a disabled floor": lambda tree, ground, low: setattr(ground, "process_mode", tw.ProcessMode.DISABLED),
    "a floor's layer": lambda tree, ground, low: setattr(ground, "collision_layer", 2),
    "a mask": lambda tree, ground, low: setattr(low, "collision_mask", 2),
    "a teleport": lambda tree, ground, low: setattr(low, "position", (5, 0.5)),
    "a velocity": lambda tree, ground, low: setattr(low, "linear_velocity", (30, 0)),
    "an impulse": lambda tree, ground, low: low.apply_central_impulse((0, 9000)),
    "a force": lambda tree, ground, low: low.apply_central_force((0, 500_000)),
    "gravity": lambda tree, ground, low: setattr(tree.world.resource(tw.Gravity), "vector", (0, 9)),
    "a shot": lambda tree, ground, low: crate(tree, (-3, 2.5), linear_velocity=(20, 0)),
    "a new wall": lambda tree, ground, low: tree.root.add_child(tw.StaticBody2D(position=(0.6, 2.5))),
}


@pytest.mark.parametrize("cause", DISTURBANCES)
def test_whatever_should_move_a_sleeper_does(tree, stack, cause):
    DISTURBANCES[cause](tree, tree.root.get_node("Floor"), stack[0])
    tree.step(25)
    assert stack[2].position.distance_to((0, 2.5)) > 0.2


def test_it_signals_and_can_be_told(tree, stack):
    heard = []
    stack[2].sleeping_state_changed.connect(lambda: heard.append(stack[2].sleeping), transient=True)
    stack[0].sleeping = False
    tree.step(60)
    assert heard == [False, True]
    stack[0].can_sleep = False
    hanging = crate(tree, (9, 9), sleeping=True)
    tree.step(60)
    assert not stack[2].sleeping and hanging.position == (9, 9)


def test_a_slow_drift_and_a_faint_pull_never_sleep_but_a_damped_body_does(tree):
    no_gravity(tree)
    drifting, pulled = crate(tree, (0, 0), linear_velocity=(0.002, 0)), crate(tree, (0, 5), mass=1)
    damped = crate(tree, (0, 9), linear_velocity=(1, 0), linear_damp=2)
    for _ in range(300):
        pulled.apply_central_force((0.001, 0))
        tree.step()
    assert (drifting.position.x, pulled.linear_velocity.x) == approx((0.01, 0.005))
    assert damped.sleeping
