import functools

import pytest

import tidewright as tw


class Bell(tw.Node):
    rang = tw.Signal[int]()


class Ear(tw.Node):
    heard: list = []

    def hear(self, *what):
        self.heard.append(what)


@pytest.fixture
def pair(tree):
    return tree.root.add_child(Bell()), tree.root.add_child(Ear())


def test_callbacks_run_in_the_order_of_connecting(pair):
    bell, ear = pair
    for tag in "cab":
        bell.rang.connect(functools.partial(ear.hear, tag))
    bell.rang.emit(7)
    assert ear.heard == [("c", 7), ("a", 7), ("b", 7)]


def test_one_shot_fires_once(pair):
    bell, ear = pair
    bell.rang.connect(ear.hear, one_shot=True)
    bell.rang.emit(1)
    bell.rang.emit(2)
    assert ear.heard == [(1,)]
    assert not bell.rang.is_connected(ear.hear)


def test_deferred_fires_once_per_emit_at_the_end_of_the_tick(tree, pair):
    bell, ear = pair
    bell.rang.connect(ear.hear, deferred=True)
    bell.rang.emit(1)
    bell.rang.emit(2)
    assert ear.heard == []
    tree.step()
    assert ear.heard == [(1,), (2,)]


def test_a_connection_ends_with_its_receiver(tree, pair):
    bell, ear = pair
    heard = ear.heard
    bell.rang.connect(ear.hear)
    ear.free()
    bell.rang.emit(1)
    assert heard == []


def test_disconnecting_during_an_emit_takes_effect_at_once(pair):
    bell, ear = pair
    bell.rang.connect(lambda _: bell.rang.disconnect(ear.hear))
    bell.rang.connect(ear.hear)
    bell.rang.emit(1)
    assert ear.heard == []


def test_connecting_twice_is_an_error(pair):
    bell, ear = pair
    bell.rang.connect(ear.hear)
    with pytest.raises(tw.InvalidValueError, match="already connected"):
        bell.rang.connect(ear.hear)
