import pytest

import tidewright as tw
from tests.virtual_pad import VirtualPad
from tidewright.scenes.duel import REALTIME as GAME
from tidewright.scenes.duel.fireballs import Fireball
from tidewright.shell.loop import Loop
from tidewright.shell.play.live import LiveScreen, Setup


@pytest.fixture
def loop():
    made = Loop(LiveScreen(Setup(GAME, ["human", "human"], seed=1, backend="numpy")))
    yield made
    made.close()


@pytest.fixture
def plug_in(loop, tmp_path):
    pads = []

    def plug():
        pads.append(VirtualPad(tmp_path / f"event{len(pads)}"))
        loop.devices.pads.on_connect(pads[-1].controller)
        run(loop, 1)
        return pads[-1]

    yield plug
    for pad in pads:
        pad.close()


def run(loop, frames):
    for _ in range(frames):
        loop.frame(0.1)


def aims(loop):
    return [castle.aim for castle in loop.screen.tree.current_scene.castles]


def test_a_pad_plugged_in_mid_match_aims_and_fires(loop, plug_in):
    while loop.screen.tree.current_scene.phase != "fight":
        loop.screen.match.step()
    run(loop, 10)
    assert tw.Input.get_prompt("fire", 1) == "Enter"
    pad = plug_in()
    pad.axis("x", -0.6)
    run(loop, 5)
    assert tw.Input.get_axis("left", "right", 1) == pytest.approx(-0.5, abs=0.01)
    assert aims(loop)[0] == 20.0 and aims(loop)[1] < 26.0
    pad.tap("a")
    run(loop, 1)
    assert [fireball.team for _, fireball in loop.screen.tree.world.query(Fireball)] == [1]
    assert tw.Input.get_prompt("fire", 1) == "A"


def test_two_pads_take_a_seat_each(loop, plug_in):
    first, second = plug_in(), plug_in()
    first.axis("hat_x", 1)
    second.axis("x", -1)
    run(loop, 2)
    left, right = aims(loop)
    assert (left < 18, right > 30) == (True, True)


def test_unplugging_pauses_and_releases_what_the_pad_held(loop, plug_in):
    pad = plug_in()
    pad.axis("x", 1)
    run(loop, 1)
    assert tw.Input.is_action_pressed("right", 1)
    loop.devices.pads.on_disconnect(pad.controller)
    tw.Input.start_joy_vibration(1, 1, 1, 0.2)
    run(loop, 1)
    assert "unplugged" in loop.screen.menu.reason
    loop.screen.pop()
    run(loop, 1)
    assert not tw.Input.is_action_pressed("right", 1)


def test_a_pad_works_the_overlays_and_the_pause_menu(loop, plug_in):
    pad, screen = plug_in(), loop.screen
    pad.tap("back")
    pad.tap("lb")
    run(loop, 1)
    tick = screen.tree.tick
    pad.tap("rb")
    run(loop, 2)
    assert (screen.overlays.shown, screen.tree.tick) == ("height", tick + 1)
    pad.tap("lb")
    pad.tap("start")
    run(loop, 2)
    assert screen.tree.tick == tick + 1
    pad.tap("a")
    run(loop, 1)
    assert screen.tree.tick > tick + 1
