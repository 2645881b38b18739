import math

import numpy as np
import pytest

import tidewright as tw


class Pawn(tw.Node2D):
    arrivals: int = 0

    def arrive(self):
        self.arrivals += 1


@pytest.fixture
def pawn(tree):
    return tree.root.add_child(Pawn(rotation=1.0))


def test_legs_follow_each_other_at_an_even_pace(tree, pawn):
    legs = [tw.Leg(np.array([(0, 0), (1, 0), (1, 0), (1, 3)]), 1.0), tw.Leg([(1, 3), (5, 3)], 0.5)]
    pawn.add_component(tw.Journey(legs, arrived=pawn.arrive))
    for ticks, place in ((30, (1, 1)), (45, (3, 3))):
        tree.step(ticks)
        assert pawn.position == pytest.approx(place) and not pawn.arrivals
    tree.step(20)
    assert (pawn.position, pawn.rotation, pawn.arrivals) == ((5, 3), 1.0, 1)
    assert not pawn.has_component(tw.Journey) and len(legs) == 2


def test_it_eases_hops_and_spins(tree, pawn):
    pawn.add_component(
        tw.Journey([tw.Leg([(0, 0), (1, 0)], 1.0, hops=2, hop_height=3, turns=1)], smooth=True)
    )
    tree.step(15)
    assert (*pawn.position, pawn.rotation) == pytest.approx((0.15625, 3, math.pi / 2))


def test_an_entity_with_a_velocity_is_driven(tree, pawn):
    boat = tree.world.spawn(tw.Transform(), tw.Velocity(), tw.Journey([tw.Leg([(0, 0), (0, 2)], 1.0)]))
    tree.step(30)
    transform = tree.world.get(boat, tw.Transform)
    assert tree.world.get(boat, tw.Velocity).linear == pytest.approx((0, 2))
    assert (*transform.position, transform.rotation) == pytest.approx((0, 1, math.pi / 2))


def test_a_journey_with_no_legs_arrives_at_once(tree, pawn):
    pawn.add_component(tw.Journey([], arrived=pawn.arrive))
    tree.step(2)
    assert pawn.arrivals == 1


def test_a_restored_journey_plays_on_exactly(tree, pawn):
    pawn.add_component(tw.Journey([tw.Leg([(0, 0), (1, 2)], 0.3)] * 2, arrived=pawn.arrive))
    tree.step(10)
    saved = tree.snapshot()
    tree.step(40)
    end = tree.state_hash()
    tree.restore(saved)
    tree.step(40)
    assert tree.state_hash() == end and pawn.arrivals == 1


@pytest.mark.parametrize(("route", "seconds"), [([], 1), ([(0, 0)], 0), ([(0, 0)], math.nan)])
def test_a_leg_needs_a_point_and_some_time(route, seconds):
    with pytest.raises(tw.InvalidValueError, match="A leg needs"):
        tw.Leg(route, seconds)


def test_a_route_and_the_legs_must_be_lists():
    with pytest.raises(tw.InvalidValueError, match=r"list of \(x, y\) points"):
        tw.Leg((1, 2), 1)
    with pytest.raises(tw.InvalidValueError, match=r"list of tw\.Leg"):
        tw.Journey(tw.Leg([(1, 2)], 1))


def test_a_driven_entity_waits_while_time_stands_still_and_stops_at_the_end(tree, pawn):
    boat = tree.world.spawn(tw.Transform(), tw.Velocity(), tw.Journey([tw.Leg([(0, 0), (0, 2)], 1.0)]))
    for tree.time_scale, place in ((0, (0, 0)), (1, (0, 2))):
        tree.step(90)
        assert tree.world.get(boat, tw.Transform).position == place


def test_legs_that_are_shorter_than_a_tick_keep_their_time(tree, pawn):
    pawn.add_component(tw.Journey([tw.Leg([(x, 0), (x + 1, 0)], 0.001) for x in range(100)]))
    tree.step(7)
    assert pawn.position == (100, 0)


def test_a_cosmetic_node_travels_too(tree, pawn):
    ghost = pawn.add_child(Pawn(cosmetic=True))
    ghost.add_component(tw.Journey([tw.Leg([(0, 0), (1, 2)], 0.1)], arrived=ghost.arrive))
    tree.step(10)
    assert (ghost.position, ghost.arrivals) == ((1, 2), 1)


def test_an_arrival_may_free_another_traveller(tree, pawn):
    other = tree.root.add_child(Pawn())
    pawn.add_component(tw.Journey([], arrived=other.free))
    other.add_component(tw.Journey([], arrived=other.arrive))
    tree.step()
    assert not tw.is_instance_valid(other)
