import os

import pytest

# Tests in this process draw offscreen. Those that need a real window start their own X server.
os.environ["TIDEWRIGHT_HEADLESS"] = "1"

import tidewright as tw
from tidewright.ecs import registry


@pytest.fixture
def tree():
    with tw.SceneTree(seed=1, backend="numpy") as made:
        yield made


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "user"))


@pytest.fixture(scope="module")
def own_type_names():
    """For tests whose scripts take or drop names under which other tests' classes are saved."""
    before = dict(registry._by_name)
    yield
    registry._by_name.update(before)
