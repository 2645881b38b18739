import os

import pytest

# Tests in this process draw offscreen. Those that need a real window start their own X server.
os.environ["TIDEWRIGHT_HEADLESS"] = "1"

import tidewright as tw
from tests import user_folders
from tidewright.ecs.world import registry
from tidewright.ecs.world.compiling import library


def pytest_configure():
    """Before any worker or subprocess starts, so that each finds the kernels in the checkout's cache."""
    library.prepare().code.result()


@pytest.fixture
def tree():
    with tw.SceneTree(seed=1, backend="numpy") as made:
        yield made


@pytest.fixture(scope="session", autouse=True)
def no_real_user_folders(tmp_path_factory):
    """For fixtures that outlive a test, and for what runs after `monkeypatch.undo()` or at exit."""
    os.environ.update(user_folders.moved_to(tmp_path_factory.mktemp("user")))


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path, monkeypatch):
    for variable, folder in user_folders.moved_to(tmp_path / "user").items():
        monkeypatch.setenv(variable, folder)


@pytest.fixture(scope="module", autouse=True)
def own_type_names():
    """A test's scripts may take or drop names under which other tests' classes are saved."""
    before = dict(registry.registered())
    yield
    registry.registered().update(before)
