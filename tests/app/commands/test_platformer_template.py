"""The game that `tidewright new --template platformer` makes."""

import os
import runpy
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tidewright.assets.make.platformer.__main__ import PAINTERS, TEMPLATE
from tidewright.cli import main
from tidewright.testing import GameRunner

LEVELS = "hall", "millrace", "well", "fork", "flood"
pytestmark = pytest.mark.filterwarnings("error::tidewright.SlipWarning")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("platformer") / "cistern"
    assert main(["new", str(folder), "--template", "platformer"]) == 0
    return folder


@pytest.fixture(scope="module")
def own(project):
    """The names in the project's own tests."""
    return runpy.run_path(str(project / "test_game.py"))


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_passes_the_check(project, level):
    assert main(["check", str(project / "levels" / f"{level}.toml")]) == 0


def test_the_water_turns_the_wheel_that_lifts_the_gate(own):
    own["test_the_gate_rises_only_once_water_turns_the_wheel"]()


def test_progress_is_kept(own, tmp_path):
    own["test_coins_and_checkpoints_are_there_next_time"](tmp_path)


@pytest.mark.slow
def test_it_passes_its_own_tests_which_finish_every_level(project):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    command = [sys.executable, "-m", "pytest"]
    done = subprocess.run(command, cwd=project, env=clean, capture_output=True, text=True)
    assert done.returncode == 0 and "10 passed" in done.stdout, done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
def test_a_save_loses_nothing(project, level):
    assert main(["synctest", str(project / "levels" / f"{level}.toml"), "--ticks", "120"]) == 0


@pytest.mark.slow
def test_a_replay_through_two_doors_verifies(project, own, tmp_path):
    replay = tmp_path / "run.replay"

    class FromTheStart(own["Player"]):
        def __init__(self):
            GameRunner.__init__(self, project, record=replay)

    with FromTheStart() as player:
        player.walk(6.5)
        player.swim(14)
        player.jump(16)
        player.walk(18)
        player.use()
        assert player.scene.name == "Millrace"
        player.walk(8)
        for x in 8, 6, 9.5:
            player.jump(x)
        player.use()  # the tank empties
        player.walk(6)
        player.walk(2.5)
        player.use()
        player.step(60)
        assert player.scene.name == "Hall" and player.save.coins
    assert main(["verify", str(replay), "--project", str(project)]) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "machine"), [("millrace", "Portcullis"), ("well", "Lift"), ("flood", "Portcullis")]
)
def test_waiting_solves_no_puzzle_and_floods_no_level(own, level, machine):
    with own["Player"](level) as player:
        gate, liquid = player.thing(machine), player.scene.get_node("Liquid")
        readings = []
        for _ in range(30):
            player.step(60)
            readings.append((gate.position.distance_to(gate.shut), liquid.particle_count))
        earlier, latest = np.max(readings[10:20], axis=0), np.max(readings[20:], axis=0)
        a_minute_on = latest + 6 * (latest - earlier)
        assert (np.max([*readings, a_minute_on], axis=0) < (0.5, liquid.max_particles)).all()


@pytest.mark.slow
@pytest.mark.parametrize("paint", PAINTERS)
def test_the_art_is_what_its_script_makes(paint):
    with Image.open(TEMPLATE / "art" / f"{paint.__name__}.png") as committed:
        made, shipped = (np.asarray(image) / 255 for image in (paint().image(), committed))
    # Skia rounds differently from one processor to another.
    assert (np.abs(made * made[..., 3:] - shipped * shipped[..., 3:]) > 0.04).mean() < 0.001
