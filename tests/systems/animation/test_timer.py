import pytest

import tidewright as tw
from tests.systems.animation.futures import Log, assert_same_future


def timed(tree, kind=tw.Timer, **properties):
    log = tree.root.add_child(Log())
    timer = log.add_child(kind(autostart=True, **properties))
    timer.timeout.connect(log.note)
    return log, timer


def test_it_repeats_without_drift(tree):
    log, _ = timed(tree, wait_time=0.11)
    tree.step(660)
    assert (len(log.events), log.ticks()[:3], log.ticks()[-1]) == (100, [7, 14, 20], 660)


def test_one_shot_stop_and_restart(tree):
    log, timer = timed(tree, one_shot=True)
    tree.step(15)
    assert timer.time_left == pytest.approx(0.75)
    tree.step(100)
    assert timer.is_stopped() and timer.time_left == 0
    timer.start(0.5)
    tree.step(40)
    timer.start()
    timer.stop()
    tree.step(40)
    assert log.ticks() == [60, 145]


def test_a_second_is_sixty_ticks_when_started_inside_one(tree):
    class Starter(Log):
        def _physics_process(self, delta):
            if self.get_tree().tick == 4:
                self.note()
                self.get_tree().create_timer(1).timeout.connect(self.note)

    log = tree.root.add_child(Starter())
    tree.step(70)
    assert log.ticks() == [5, 65] and tree.root.get_children() == [log]


def test_a_script_need_not_call_super(tree):
    class Fuse(tw.Timer):
        def _ready(self):
            self.wait_time = 0.5

        def _physics_process(self, delta):
            pass

    log, _ = timed(tree, Fuse)
    tree.step(60)
    assert log.ticks() == [30, 60]


def test_pause_modes_and_time_scale(tree):
    pausable, _ = timed(tree)
    always, _ = timed(tree, process_mode=tw.ProcessMode.ALWAYS)
    unscaled, _ = timed(tree, ignore_time_scale=True)
    held, _ = timed(tree, paused=True)
    tree.paused, tree.time_scale = True, 2.0
    tree.step(10)
    tree.paused = False
    tree.step(60)
    assert [log.ticks() for log in (pausable, always, unscaled, held)] == [[40, 70], [30, 60], [70], []]


def test_it_waits_outside_the_tree(tree):
    log, _ = timed(tree)
    tree.step(30)
    tree.root.remove_child(log)
    tree.step(100)
    tree.root.add_child(log)
    tree.step(30)
    assert log.ticks() == [160]


def test_timers_survive_a_restore(tree):
    log, _ = timed(tree, wait_time=0.3)
    tree.create_timer(0.5).timeout.connect(log.note)
    tree.step(10)
    assert_same_future(tree, 30)
    assert log.ticks() == [18, 30, 36]


def test_a_cosmetic_timer_cannot_change_the_simulation(tree):
    log = tree.root.add_child(Log())
    before = tree.state_hash()
    tree.create_timer(0.1, cosmetic=True).timeout.connect(log.queue_free)
    assert tree.state_hash() == before
    with pytest.raises(tw.StateError, match="cosmetic timer"):
        tree.step(6)


@pytest.mark.parametrize("time", [0, -1, float("nan"), float("inf"), "1"])
def test_a_bad_time_is_refused(time):
    timer = tw.Timer()
    with pytest.raises(tw.InvalidValueError, match="seconds above 0"):
        timer.start(time)
    assert timer.wait_time == 1 and timer.is_stopped()
