import os

import pytest

# Tests in this process draw offscreen. Those that need a real window start their own X server.
os.environ["TIDEWRIGHT_HEADLESS"] = "1"

import tidewright as tw


@pytest.fixture
def tree():
    with tw.SceneTree(seed=1, backend="numpy") as made:
        yield made


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "user"))
