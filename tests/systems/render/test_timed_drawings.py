import pytest

import tidewright as tw


def note(canvas, name, progress):
    canvas.append((name, round(progress, 6)))


def drawn(drawings):
    drawings._draw(calls := [])
    return calls


@pytest.fixture
def drawings(tree):
    return tree.root.add_child(tw.TimedDrawings())


def test_each_runs_from_its_age_to_its_end(tree, drawings):
    for name, age in (("now", 0), ("old", 0.75), ("late", -0.25)):
        drawings.start(1.0, note, name, age=age)
    assert drawn(drawings) == [("now", 0), ("old", 0.75)]
    tree.step(30)
    assert drawn(drawings) == [("now", 0.5), ("late", 0.25)]
    drawings.clear()
    assert drawn(drawings) == []


def test_the_same_call_restarts_and_a_seek_back_forgets_it(tree, drawings):
    drawings.start(1.0, note, "flash")
    start = tree.snapshot()
    tree.step(30)
    drawings.start(1.0, note, "flash")
    assert drawn(drawings) == [("flash", 0)]
    tree.restore(start)
    assert drawn(drawings) == []
    tree.step(40)
    assert drawn(drawings) == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [((note, 1.0), "and a function"), ((0, note), "above 0"), ((1.0, note, [1, 2]), "tuples.*list")],
)
def test_a_bad_start_fails_at_once(drawings, call, cause):
    with pytest.raises(tw.InvalidValueError, match=cause):
        drawings.start(*call)
