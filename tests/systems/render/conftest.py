import pytest

import tidewright as tw
from tests.systems.render.pictures import quartered


@pytest.fixture
def tree(tmp_path):
    """Its folder holds four.png."""
    quartered().save(tmp_path / "four.png")
    with tw.SceneTree(seed=1, backend="numpy", folder=tmp_path) as made:
        yield made
