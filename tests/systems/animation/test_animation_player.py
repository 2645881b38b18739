import pytest

import tidewright as tw
from tests.systems.animation.futures import Log, assert_same_future

SCENE = """
[[node]]
name = "Buoy"
type = "Sprite2D"

[[node]]
name = "Player"
type = "AnimationPlayer"
autoplay = "bob"

[node.animations.bob]
loop_mode = "pingpong"
tracks = [
    { path = ".:position", keys = [[0, [0, 0]], [1, [0, 2]]] },
    { path = ".:modulate", keys = [[0, "#000000"], [1, "#ffffff"]], transition = "quad", ease = "in" },
]
calls = [{ path = ".:add_to_group", times = [0.25], args = ["bobbed"] }]

[[node]]
name = "Gull"
type = "AnimatedSprite2D"
autoplay = "fly"
sprite_frames.fly = { frames = ["duel/gull_1.png", "duel/gull_2.png"], speed = 2 }
"""


def slide(loop_mode="none", times=(0, 0.5, 1)):
    track = tw.PropertyTrack(".:position:x", [(0, 0), (1, 60)])
    return tw.Animation([track], [tw.MethodTrack(".:note", list(times))], loop_mode=loop_mode)


def played(tree, **animations):
    log = tree.root.add_child(Log())
    return log, log.add_child(tw.AnimationPlayer(animations=animations, autoplay=next(iter(animations))))


@pytest.mark.parametrize(
    ("loop_mode", "x", "calls"),
    [("none", 60, [1, 30, 60]), ("linear", 15, [1, 30, 60, 60]), ("pingpong", 45, [1, 30, 60])],
)
def test_loop_modes(tree, loop_mode, x, calls):
    log, player = played(tree, a=slide(loop_mode))
    tree.step(75)
    assert log.position.x == pytest.approx(x) and log.ticks() == calls
    assert player.is_playing() == (loop_mode != "none")


def test_a_loop_leads_from_its_last_key_to_its_first(tree):
    track = tw.PropertyTrack(".:level", [(0.25, 0), (0.75, 1)])
    log, _ = played(tree, a=tw.Animation([track], length=1, loop_mode="linear"))
    assert log.level == pytest.approx(0.5)
    tree.step(54)
    assert log.level == pytest.approx(0.7)


def test_text_flags_and_steps_jump_at_their_keys(tree):
    tracks = [
        tw.PropertyTrack(".:text", [(0, "#1"), (0.5, "y")]),
        tw.PropertyTrack(".:visible", [(0, True), (0.5, False)]),
        tw.PropertyTrack(".:level", [(0, 1), (0.5, 2)], "step"),
    ]
    log, _ = played(tree, a=tw.Animation(tracks, length=1))
    tree.step(29)
    assert (log.text, log.visible, log.level) == ("#1", True, 1)
    tree.step()
    assert (log.text, log.visible, log.level) == ("y", False, 2)


def test_the_queue_and_its_signals(tree):
    log, player = played(tree, a=slide(times=()), b=slide(times=()))
    for signal in (player.animation_changed, player.animation_finished):
        signal.connect(log.note)
    player.queue("b")
    tree.step(70)
    assert (player.current_animation, player.current_animation_position) == ("b", pytest.approx(1 / 6))
    tree.step(70)
    assert log.events == [(60, "a", "b"), (60, "a"), (120, "b")] and player.current_animation == ""


def test_seek_pause_backwards_and_stop(tree):
    log, player = played(tree, a=slide(times=[0.5]))
    player.seek(0.75, update=True)
    assert log.position.x == 45
    player.pause()
    tree.step(5)
    player.play()
    tree.step(5)
    assert log.position.x == pytest.approx(50) and not log.events
    player.speed_scale = 2
    player.play_backwards()
    tree.step(15)
    assert log.position.x == pytest.approx(20) and log.ticks() == [20]
    player.stop()
    assert log.position.x == 0 and not player.is_playing()


def test_pause_time_scale_and_playing_again_each_tick(tree):
    log, player = played(tree, a=slide())
    tree.paused = True
    tree.step(10)
    tree.paused, tree.time_scale = False, 0.5
    for _ in range(10):
        player.play("a")
        tree.step()
    assert log.position.x == pytest.approx(5)


def test_a_call_may_free_the_player(tree):
    calls = [tw.MethodTrack(".:free", [0.1, 0.1])]
    log, _ = played(tree, a=tw.Animation(calls=calls, length=1))
    tree.step(10)
    assert not tw.is_instance_valid(log)


def test_it_survives_a_restore(tree):
    _, player = played(tree, a=slide(), b=slide("pingpong"))
    player.speed_scale = 4
    player.queue("b")
    tree.step(7)
    assert_same_future(tree, 26)
    assert_same_future(tree, 20)
    assert player.current_animation == "b"


def test_a_cosmetic_player_moves_only_what_is_cosmetic(tree):
    log = tree.root.add_child(Log())
    before = tree.state_hash()
    label = log.add_child(Log(cosmetic=True))
    label.add_child(tw.AnimationPlayer(animations={"a": slide()}, autoplay="a"))
    assert tree.state_hash() == before
    tree.step(30)
    assert label.position.x == pytest.approx(30)
    player = log.add_child(tw.AnimationPlayer(animations={"a": slide()}, cosmetic=True))
    with pytest.raises(tw.StateError, match="cosmetic timer, tween or animation"):
        player.play("a")
    assert log.position.x == 0


def test_animations_come_from_a_scene_file(tree, tmp_path):
    (tmp_path / "buoy.toml").write_text(SCENE)
    buoy = tree.root.add_child(tw.load_scene(tmp_path / "buoy.toml").instantiate())
    tree.step(30)
    assert (*buoy.position, buoy.modulate.r) == pytest.approx((0, 1, 0.25)) and buoy.is_in_group("bobbed")
    assert buoy.get_node("Gull").texture == "duel/gull_2.png"
    assert_same_future(tree, 40)


def test_mistakes_are_named(tree):
    log, player = played(tree, slide=slide())
    for mistake, message in [
        (lambda: player.play("slid"), "Did you mean 'slide'"),
        (lambda: tw.PropertyTrack("position", [(0, 1)]), "Node:property"),
        (lambda: tw.PropertyTrack(".:level", [(1, 1), (0, 1)]), "in order"),
        (lambda: tw.Animation(loop_mode="linear"), "length"),
    ]:
        with pytest.raises(tw.InvalidValueError, match=message):
            mistake()
    for animation, message in [
        (tw.Animation([tw.PropertyTrack("Mast:rotation", [(0, 1)])]), "no child 'Mast'"),
        (tw.Animation([tw.PropertyTrack(".:position", [(0, 1)])]), "cannot take 1"),
        (tw.Animation(calls=[tw.MethodTrack(".:sink", [0])]), "no method 'sink'"),
    ]:
        player.animations["bad"] = animation
        with pytest.raises(tw.InvalidValueError, match=f"'bad'.*{message}"):
            player.play("bad")
    tree.step(6)
    assert log.position.x == pytest.approx(6)
