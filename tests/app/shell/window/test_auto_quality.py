import itertools

import pytest

from tidewright.shell.window.quality import AutoQuality


def play(milliseconds, seconds, auto_quality=None):
    """The quality of each frame on a machine that takes so long at each."""
    auto_quality, chosen = auto_quality or AutoQuality(), []
    while seconds > 0:
        chosen.append(auto_quality.choice)
        frame = milliseconds[auto_quality.choice] / 1000
        auto_quality.observe(frame)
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
    auto_quality = AutoQuality()
    for frame in range(3000):
        auto_quality.observe(0.9 if frame % 10 == 0 else 1 / 60)
        assert auto_quality.choice == "high"


def test_it_rises_again_when_the_scene_gets_lighter():
    auto_quality = AutoQuality()
    assert play({"high": 60, "medium": 45, "low": 30}, 10, auto_quality)[-1] == "low"
    assert changes(play(dict.fromkeys(("high", "medium", "low"), 16.7), 30, auto_quality)) == [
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
