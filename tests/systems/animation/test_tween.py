from functools import partial

import numpy as np
import pytest

import tidewright as tw
from tests.systems.animation.futures import Log, assert_same_future, future
from tidewright.systems.animation.easing import EASES, TRANSITIONS, eased


@pytest.fixture
def log(tree):
    return tree.root.add_child(Log())


def test_steps_follow_each_other_and_leave_nothing_behind(tree, log):
    tween = tw.Tween(log)
    tween.tween_property(log, "position", (4, 2), 1)
    tween.tween_interval(0.5)
    tween.tween_callback(partial(log.note, "called"))
    tween.tween_method(log.note, 0, 3.0, 0.05)
    tween.finished.connect(partial(log.note, "finished"))
    tree.step(15)
    assert log.position == pytest.approx((1, 0.5)) and log.get_children() == []
    tree.step(100)
    assert log.position == (4, 2)
    counted = [(90 + n, pytest.approx(n)) for n in range(4)]
    assert log.events == [(90, "called"), *counted, (93, "finished")]
    assert tree.root.get_children() == [log] and not tween.is_valid()
    tween.kill()
    with pytest.raises(tw.InvalidValueError, match="has ended"):
        tween.tween_interval(1)


def test_parts_colours_integers_and_text(tree, log):
    shape = log.add_child(tw.Polygon2D(color="#000000"))
    sprite = log.add_child(tw.Sprite2D(material=tw.ShaderMaterial("a.glsl", {"glow": 0.0})))
    tween = tw.Tween(log).set_parallel()
    for path, end in {"position:y": 8, "modulate:a": 0, "level": 1, "score": 9, "text": "b"}.items():
        tween.tween_property(log, path, end, 1)
    tween.tween_property(shape, "color", "#ff0000", 1)
    tween.tween_property(sprite, "material:parameters:glow", 4, 1)
    tree.step(15)
    assert (*log.position, log.modulate.a, log.level) == pytest.approx((0, 2, 0.75, 0.25))
    assert shape.color == pytest.approx((0.25, 0, 0, 1))
    assert sprite.material.parameters["glow"] == pytest.approx(1)
    assert (log.score, log.text) == (2, "a")
    tree.step(45)
    assert (log.score, log.text) == (9, "b")


def test_parallel_chain_delay_and_from(tree, log):
    tween = tw.Tween(log)
    tween.tween_property(log, "position:x", 1, 0.5)
    tween.parallel().tween_property(log, "position:y", 20, 0.5).set_delay(0.5).from_(10)
    tween.tween_property(log, "position:x", 4, 1).from_current()
    tween.step_finished.connect(log.note)
    tree.step(45)
    assert log.position == pytest.approx((1, 15))
    tree.step(45)
    assert log.position == pytest.approx((2, 20)) and log.events == [(60, 0)]


def test_relative_loops_keep_time(tree, log):
    tween = tw.Tween(log).set_loops(10)
    tween.tween_property(log, "position", (1, 0), 0.11).as_relative()
    tween.loop_finished.connect(log.note)
    tween.finished.connect(log.note)
    tree.step(80)
    assert log.position == (10, 0) and log.events[-2:] == [(60, 9), (66,)]


@pytest.mark.parametrize(
    ("transition", "ease", "time", "value"),
    [
        ("quad", "in", 0.5, 0.25),
        ("cubic", "out", 0.5, 0.875),
        ("sine", "in_out", 0.25, 0.146447),
        ("quad", "out_in", 0.25, 0.375),
        ("back", "in", 0.5, -0.087698),
        ("bounce", "out", 0.5, 0.765625),
        ("elastic", "out", 0.5, 1.015625),
    ],
)
def test_curves_have_their_textbook_values(tree, log, transition, ease, time, value):
    tw.Tween(log).set_trans(transition).tween_property(log, "level", 1, 1).set_ease(ease)
    tree.step(round(time * 60))
    assert log.level == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("transition", TRANSITIONS)
def test_curves_have_no_jumps(transition):
    for ease in EASES:
        values = [eased(t, transition, ease) for t in np.linspace(0, 1, 10001)]
        assert (values[0], values[-1]) == (0, 1) and np.abs(np.diff(values)).max() < 0.02


def test_pause_stop_kill_and_speed(tree, log):
    tween = tw.Tween(log).set_speed_scale(2)
    tween.tween_property(log, "level", 60, 4).from_(0)
    tween.finished.connect(log.note)
    levels = []
    for change in (tween.play, tween.pause, tween.play, tween.stop, tween.play, tween.kill):
        change()
        tree.step(10)
        levels.append(log.level)
    assert levels == pytest.approx([5, 5, 10, 10, 5, 5]) and not log.events


def test_it_obeys_its_nodes_pause_mode_and_the_time_scale(tree, log):
    always = tree.root.add_child(Log(process_mode=tw.ProcessMode.ALWAYS))
    for node in (log, always):
        tw.Tween(node).tween_property(node, "level", 1, 1)
    tree.paused, tree.time_scale = True, 0.5
    tree.step(60)
    assert (log.level, always.level) == pytest.approx((0, 0.5))


@pytest.mark.parametrize("leave", ["free", "queue_free", "remove", "callback"])
def test_it_ends_with_its_node(tree, log, leave):
    node = log.add_child(tw.Node2D())
    log.tween = tw.Tween(node).set_loops()
    log.tween.tween_interval(0.1)
    log.tween.tween_callback(node.free if leave == "callback" else node.get_path)
    if leave != "callback":
        log.remove_child(node) if leave == "remove" else getattr(node, leave)()
    tree.step(7)
    assert not log.tween.is_valid() and tree.root.get_children() == [log]
    assert_same_future(tree, 2)


def test_it_outlives_a_reparent_and_a_freed_target(tree, log):
    other = tree.root.add_child(tw.Node2D())
    tween = tw.Tween(log)
    tween.tween_property(other, "rotation", 1, 0.5)
    tween.tween_callback(log.note)
    tree.step(5)
    other.free()
    log.reparent(tree.root.add_child(tw.Node()))
    assert_same_future(tree, 30)
    assert log.ticks() == [30]


def test_it_survives_a_restore_in_mid_flight(tree, log):
    log.tween = tw.Tween(log).set_loops(2).set_trans("elastic")
    log.tween.tween_property(log, "position", (3, 1), 0.2).as_relative()
    log.tween.parallel().tween_method(log.note, "#000000", "#ffffff", 0.1).set_delay(0.05)
    log.tween.tween_callback(partial(log.note, "lap"))
    log.tween.finished.connect(log.note)
    tree.step(5)
    snapshot = tree.snapshot()
    assert_same_future(tree, 25)
    assert log.position == (6, 2) and log.events[-2:] == [(24, "lap"), (24,)]
    tree.restore(snapshot)
    assert log.tween.is_running()


def test_what_is_cosmetic_never_reaches_the_hash():
    def run(decorated):
        with tw.SceneTree(backend="numpy") as tree:
            log = tree.root.add_child(Log())
            label = log.add_child(tw.Node2D("Label", cosmetic=True, rotation=decorated))
            if decorated:
                tw.Tween(label).tween_property(label, "scale", (2, 2), 0.1)
            tween = tw.Tween(log)
            tween.tween_property(label, "rotation", 3, 0.1)
            tween.tween_callback(label.queue_free)
            tree.step(2)
            tree.restore(tree.snapshot())
            hashes = future(tree, 3)
            assert label.rotation > 2 and label.scale.x == pytest.approx(1 + decorated * 5 / 6)
            hashes += future(tree, 3)
            assert not tw.is_instance_valid(label)
            return hashes

    assert run(True) == run(False)


def test_mistakes_are_named(tree, log):
    tween = tw.Tween(log)
    for mistake, message in [
        (lambda: tween.tween_property(log, "positon", (1, 1), 1), "Did you mean 'position'"),
        (lambda: tween.tween_property(log, "position:z", 1, 1), "no property 'position:z'"),
        (lambda: tween.tween_property(log, "position", 1, 1), "cannot take 1"),
        (lambda: tween.tween_property(log, "rotation", "x", 1), "cannot take 'x'"),
        (lambda: tween.tween_interval(-1), "seconds"),
        (lambda: tween.tween_callback(None), "something to call"),
        (lambda: tween.set_trans("sin"), "Did you mean 'sine'"),
        (lambda: tw.Tween(tw.Node()), "not in a tree"),
    ]:
        with pytest.raises(tw.InvalidValueError, match=message):
            mistake()
    tween.set_loops().tween_callback(lambda: None)
    with pytest.raises(tw.StateError, match="Use a node's method"):
        tree.snapshot()
    with pytest.raises(tw.InvalidValueError, match="takes no time"):
        tree.step()
    tree.step()
