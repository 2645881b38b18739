import pytest

import tidewright as tw


@pytest.fixture
def show(tree):
    """Puts controls on the screen, and returns the first."""
    layer = tree.root.add_child(tw.CanvasLayer())
    return lambda *controls: [layer.add_child(control) for control in controls][0]  # noqa: RUF015


@pytest.fixture
def devices(tree):
    return tw.VirtualDevices(tree)
