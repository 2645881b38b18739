import pytest

import tidewright as tw


@pytest.fixture
def tree():
    with tw.SceneTree(backend="numpy") as made:
        yield made
