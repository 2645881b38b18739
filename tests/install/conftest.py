import os

import pytest

from tests.install import clean


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    if os.name == "nt" and "WINEPREFIX" in os.environ:
        pytest.skip("it needs git and uv for Windows")
    return clean.copy_source(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="session")
def wheel(source, tmp_path_factory):
    return clean.build_wheel(source, tmp_path_factory.mktemp("dist"))
