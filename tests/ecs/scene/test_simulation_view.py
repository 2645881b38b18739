import pytest

import tidewright as tw


class Belfry(tw.Node):
    rang = tw.Signal[int]()

    def _physics_process(self, delta):
        self.rang.emit(self.get_tree().tick)


class Ear(tw.SimulationView):
    heard: list[int] = []

    def on_rang(self, tick):
        self.heard.append(tick)


@pytest.fixture
def belfry(tree):
    return tree.root.add_child(Belfry())


def test_a_relayed_signal_arrives_at_once_and_is_no_part_of_the_state(tree, belfry):
    before, ear = tree.state_hash(), belfry.add_child(Ear())
    ear.relay(belfry, ["rang"], ear)
    ear.relay(belfry, ["rang"], ear.add_child(Ear()), queued=True)
    assert tree.state_hash() == before
    tree.step(2)
    assert ear.heard == [0, 1] and tw.get_time(ear) == 2 / 60


def test_a_queued_signal_waits_for_the_frame_and_is_dropped_after_a_jump(tree, belfry):
    ear, start = belfry.add_child(Ear()), tree.snapshot()
    ear.relay(belfry, ["rang"], ear, queued=True)
    tree.step(2)
    assert ear.heard == []
    assert (ear.catch_up(), ear.jumped, ear.heard) == (2, False, [0, 1])
    tree.step(13)
    assert (ear.catch_up(), ear.jumped) == (13, True)
    tree.restore(start)
    assert (ear.catch_up(), ear.jumped) == (0, True)
    tree.step()
    assert (ear.catch_up(), ear.jumped, ear.heard) == (1, False, [0, 1, 0])


def test_two_views_have_a_queue_each(tree, belfry):
    ear, other = belfry.add_child(Ear()), belfry.add_child(Ear())
    ear.relay(belfry, ["rang"], ear, queued=True)
    tree.step()
    other.catch_up()
    assert ear.heard == []


def test_a_missing_handler_is_named(belfry):
    ear = belfry.add_child(Ear())
    with pytest.raises(AttributeError, match="on_ready"):
        ear.relay(belfry, ["ready"], ear)
    with pytest.raises(tw.InvalidValueError, match=r"\['rang'\]"):
        ear.relay(belfry, "rang", ear)


def test_a_view_that_joins_late_takes_that_for_no_jump(tree, belfry):
    tree.step(100)
    ear = belfry.add_child(Ear())
    ear.relay(belfry, ["rang"], ear, queued=True)
    tree.step()
    assert (ear.catch_up(), ear.jumped, ear.heard) == (1, False, [100])


def test_a_short_seek_by_way_of_a_keyframe_repeats_nothing(tree, belfry):
    ear, keyframe = belfry.add_child(Ear()), tree.snapshot()
    ear.relay(belfry, ["rang"], ear, queued=True)
    for ticks in (3, 4):
        tree.restore(keyframe)
        tree.step(ticks)
        ear.catch_up()
    assert ear.heard == [0, 1, 2, 3]


def test_a_freed_target_is_not_called(tree, belfry):
    ear, other = belfry.add_child(Ear()), belfry.add_child(Ear())
    ear.relay(belfry, ["rang"], other, queued=True)
    tree.step()
    heard = other.heard
    other.free()
    assert (ear.catch_up(), heard) == (1, [])
