import pytest

import tidewright as tw
from tidewright.projects.tree_builder import build_tree


def fail(*ignored):
    raise ZeroDivisionError


@pytest.mark.parametrize(("scene", "plugin"), [(tw.Node, fail), (fail, id)], ids=["plugin", "scene"])
def test_a_tree_is_closed_if_the_game_raises_while_it_is_built(scene, plugin):
    trees = []
    with pytest.raises(ZeroDivisionError):
        build_tree(tw.Game("broken", scene, plugins=[trees.append, plugin]), 0, "numpy")
    with pytest.raises(tw.FreedError):
        trees[0].step()
