import shutil

import pytest

from tests.install.conftest import source, wheel  # noqa: F401
from tests.machines import pythons


@pytest.fixture
def folder(tmp_path):
    """Each machine takes about a gigabyte, which pytest would keep."""
    (tmp_path / "machine").mkdir()
    yield tmp_path / "machine"
    shutil.rmtree(tmp_path / "machine")


@pytest.fixture
def windows(folder, wheel):  # noqa: F811
    with pythons.windows(folder, wheel) as made:
        yield made
