import itertools

import pytest

from tidewright.systems.shell.quality import Governor


def play(milliseconds, seconds, governor=None):
    """The quality of each frame on a machine that takes so long at each."""
    governor, chosen = governor or Governor(), []
    while seconds > 0:
        chosen.append(governor.choice)
        frame = milliseconds[governor.choice] / 1000
        governor.observe(frame)
        seconds -= frame
    return chosen


def changes(chosen):
    return [name for name, _ in itertools.groupby(chosen)]


@pytest.mark.parametrize(
    ("high", "medium", "low", "steps"),
    [
        (16.7, 16.7, 16.7, ["high"]),
        (24, 20, 15, ["high"]),
        (33, 22, 18, ["high", "medium"]),
        (90, 60, 40, ["high", "medium", "low"]),
        (33.3, 33.3, 20, ["high", "medium", "low"]),
    ],
)
def test_it_settles_on_the_best_quality_that_keeps_40_frames_a_second(high, medium, low, steps):
    assert changes(play({"high": high, "medium": medium, "low": low}, 300)) == steps


def test_hitches_change_nothing():
    governor = Governor()
    for frame in range(3000):
        governor.observe(0.9 if frame % 10 == 0 else 1 / 60)
        assert governor.choice == "high"


def test_it_rises_again_when_the_scene_gets_lighter():
    governor = Governor()
    assert play({"high": 60, "medium": 45, "low": 30}, 10, governor)[-1] == "low"
    assert changes(play(dict.fromkeys(("high", "medium", "low"), 16.7), 30, governor)) == [
        "low",
        "medium",
        "high",
    ]


@pytest.mark.parametrize(
    ("high", "others", "best"),
    [(33.3, 16.7, "medium"), (33.3, 33.3, "high"), (33.3, 31, "high")],
    ids=["on the edge", "30 Hz", "little gain"],
)
def test_it_seldom_tries_again_what_did_not_help(high, others, best):
    chosen = play({"high": high, "medium": others, "low": others}, 600)
    assert chosen.count(best) / len(chosen) > 0.97
    assert len(changes(chosen)) < 20
