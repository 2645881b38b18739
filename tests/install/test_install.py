import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.fixtures.record import FOLDER, shipped_games
from tests.install import clean


def check_every_file_is_in(wheel, source):
    wanted = {
        "tidewright/" + file.relative_to(source).as_posix().removeprefix("app/")
        for folder in clean.PACKAGE_FOLDERS
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def check_it_works(installed):
    found = json.loads(
        installed.run("python", shutil.copy(Path(__file__).with_name("play_all.py"), installed.work))
    )
    assert Path(found["package"]).resolve().is_relative_to(installed.environment.resolve())
    assert set(found["colours"]) == {f"{game.name}-{game.mode}" for game in shipped_games()}
    assert min(found["colours"].values()) > 200, found

    replay = shutil.copy(FOLDER / "duel-realtime.replay", installed.work)
    installed.run("tidewright", "export", replay, "duel.gif", "--end", "0.2", "--size", "160x90")
    with Image.open(installed.work / "duel.gif") as animation:
        assert animation.size == (160, 90) and animation.n_frames > 1
        assert np.asarray(animation.convert("RGB")).std() > 20

    installed.run("tidewright", "new", "bay")
    assert "2 passed" in installed.run("pytest", cwd="bay")


def test_the_wheel_holds_every_file_and_works_in_a_clean_environment(wheel, source, tmp_path):
    check_every_file_is_in(wheel, source)
    check_it_works(clean.Installation(tmp_path, f"tidewright[test] @ {wheel.as_uri()}").share_kernels())


@pytest.mark.slow
def test_a_git_url_works_in_a_clean_environment(source, tmp_path):
    url = clean.git_url(source, tmp_path / "repository")
    check_it_works(clean.Installation(tmp_path, f"tidewright[test] @ {url}"))


@pytest.mark.slow
@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_the_wheel_works_with_each_python_that_is_here(wheel, tmp_path, version):
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "--version"], capture_output=True).returncode:
        pytest.skip(f"python{version} is not on PATH")
    check_it_works(clean.Installation(tmp_path, f"tidewright[test] @ {wheel.as_uri()}", python=python))
