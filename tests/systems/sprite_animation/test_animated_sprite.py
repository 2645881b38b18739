from functools import partial

import pytest

import tidewright as tw
from tests.systems.animation.futures import Log, assert_same_future

GULLS = [f"duel/gull_{number}.png" for number in (1, 2, 3)]


@pytest.fixture
def gull(tree):
    frames = {"fly": tw.SpriteAnimation(GULLS, 10), "land": tw.SpriteAnimation(GULLS[::-1], 10, loop=False)}
    log = tree.root.add_child(Log())
    gull = log.add_child(tw.AnimatedSprite2D(sprite_frames=frames, autoplay="fly"))
    gull.animation_looped.connect(partial(log.note, "looped"))
    gull.animation_finished.connect(partial(log.note, "finished"))
    return gull


def frames(tree, sprite, count):
    return [(tree.step(6), sprite.frame)[1] for _ in range(count)]


def test_it_loops_or_finishes(tree, gull):
    assert gull.texture == GULLS[0] and frames(tree, gull, 4) == [1, 2, 0, 1]
    gull.play("land")
    assert gull.texture == GULLS[2] and frames(tree, gull, 4) == [1, 2, 2, 2]
    assert gull.get_parent().events == [(18, "looped"), (42, "finished")] and not gull.is_playing()
    gull.play()
    assert gull.frame == 0


def test_backwards_pause_and_time_scale(tree, gull):
    gull.play_backwards("land")
    assert gull.frame == 2 and frames(tree, gull, 3) == [1, 0, 0] and not gull.is_playing()
    gull.play("fly")
    tree.paused = True
    assert frames(tree, gull, 2) == [0, 0]
    tree.paused, tree.time_scale = False, 2.0
    assert frames(tree, gull, 2) == [2, 1]
    gull.pause()
    assert frames(tree, gull, 1) == [1]
    gull.stop()
    assert gull.texture == GULLS[0]


def test_cells_of_a_sheet_whatever_the_order_of_properties(tree):
    sheet = {"a": tw.SpriteAnimation([0]), "b": tw.SpriteAnimation([3, 1])}
    sprite = tw.AnimatedSprite2D(frame=1, animation="b", sprite_frames=sheet, hframes=2, vframes=2)
    tree.root.add_child(sprite)
    assert (sprite.frame, sprite.get_component(tw.Sprite).frame) == (1, 1)
    sprite.frame = 0
    assert sprite.get_component(tw.Sprite).frame == 3


def test_it_survives_a_restore(tree, gull):
    tree.step(8)
    assert_same_future(tree, 12)
    assert gull.get_parent().events == [(18, "looped")]


def test_mistakes_are_named(gull):
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'fly'"):
        gull.play("flyy")
    with pytest.raises(tw.InvalidValueError, match="list of file names"):
        tw.SpriteAnimation("gull.png")
    gull.sprite_frames["sheet"] = tw.SpriteAnimation([4])
    with pytest.raises(tw.InvalidValueError, match="1x1 cells, so it has no cell 4"):
        gull.play("sheet")
