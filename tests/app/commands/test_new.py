"""The templates, as `tidewright new` copies them."""

import os
import subprocess
import sys

import pytest

from tidewright.cli import main
from tidewright.commands.new import NAMED, TEMPLATES
from tidewright.testing import GameRunner

NAMES = sorted(path.parent.name for path in TEMPLATES.glob("*/project.toml"))
pytestmark = pytest.mark.filterwarnings("error::tidewright.SlipWarning")


def files(folder):
    found = (
        path for path in folder.rglob("*") if path.is_file() and "__" not in str(path.relative_to(folder))
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@pytest.fixture
def river(tmp_path):
    assert main(["new", str(tmp_path / "river"), "--template", "river"]) == 0
    return tmp_path / "river"


@pytest.mark.parametrize("name", NAMES)
def test_a_template_is_copied_whole_and_takes_its_folders_name(name, tmp_path):
    folder = tmp_path / "long-haul"
    assert main(["new", str(folder), "--template", name]) == 0
    made, original = files(folder), files(TEMPLATES / name)
    assert made.keys() == original.keys() and not (folder / "__init__.py").exists()
    assert {file for file in made if made[file] != original[file]} == set(NAMED)
    assert b'name = "long-haul"' in made["project.toml"] and made["README.md"].startswith(b"# Long haul")


def test_the_rivers_scenes_pass_the_check(river):
    for scene in (river, *sorted(river.glob("levels/*.toml"))):
        assert main(["check", str(scene)]) == 0


def test_the_rivers_bot_leaves_the_chart_and_tows_the_barge(river):
    with GameRunner(river, players="bot") as game:
        game.step(60)
        assert game.scene.name == "Rapids" and game.scene.barge.linear_velocity.x > 1.5


@pytest.mark.slow
def test_the_river_passes_its_own_tests(river):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=river, env=clean, capture_output=True, text=True
    )
    assert "10 passed" in done.stdout, done.stdout


@pytest.mark.slow
def test_the_river_replays_exactly(river, tmp_path):
    replay = str(tmp_path / "bot.replay")
    assert main(["synctest", str(river), "--ticks", "300"]) == 0
    level = river / "level.toml"
    level.write_text(level.read_text().replace("position = [178, 20]", "position = [30, 20]"))  # the quay
    with GameRunner(river, players="bot", record=replay) as game:
        game.step_until(lambda: game.scene.name == "Shoals")
        game.step(60)
    assert main(["verify", replay, "--project", str(river)]) == 0
