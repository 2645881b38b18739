import pytest

from tests.import_rules import violations

NODE = {"ecs/scene/node.py": "class Node:\n    def _walk(self): ...\n    def _ready(self): ..."}
WATER = "from tidewright.systems.water.node import Water2D"


def found(root, files):
    for file, source in (NODE | files).items():
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).write_text(source, encoding="utf-8")
    return list(violations(root, ["Node"]))


@pytest.mark.parametrize(
    ("file", "source", "allowed"),
    [
        ("ecs/state/a.py", "from tidewright.ecs.scene.node import Node", True),
        ("ecs/world/a.py", "from tidewright.ecs.scene.node import Node", False),
        ("ecs/world/a.py", "import esper", True),
        ("ecs/scene/a.py", "import esper", False),
        ("ecs/scene/a.py", "def f():\n    import arcade", False),
        ("ecs/scene/a.py", "from ...systems import water", False),
        ("shaders/a.py", "from tidewright import ecs", False),
        ("systems/render/a.py", "from tidewright import shaders", True),
        ("systems/overlays/a.py", WATER, True),
        ("systems/physics/a.py", WATER, False),
        ("systems/physics/a.py", f"if TYPE_CHECKING:\n    {WATER}", False),
        ("systems/physics/a.py", "from tidewright.systems.render import canvas", False),
        ("systems/net/a.py", "from tidewright.matches.match import Match", False),
        ("systems/new/a.py", "import numpy", False),
        ("app/new/a.py", "import numpy", False),
        ("app/a.py", "import tidewright.scenes.duel", False),
        ("scenes/duel/a.py", "import tidewright as tw\ntw.Node", True),
        ("scenes/duel/a.py", "import tidewright as tw\ntw.ecs.guard", False),
        ("scenes/duel/a.py", "from . import tuning", True),
        ("scenes/duel/a.py", "from tidewright.scenes.sandbox import bay", False),
        ("ecs/scene/a.py", "node._walk()", True),
        ("ecs/state/a.py", "node._walk()", False),
        ("ecs/state/a.py", "class A:\n    def _walk(self): node._walk()", False),
        ("ecs/state/a.py", "getattr(node, '_walk')", False),
        ("ecs/state/a.py", "from tidewright.ecs.scene.node import _SLOTS", False),
        ("ecs/state/a.py", "node._ready()", True),
    ],
)
def test_the_checker_tells_allowed_from_forbidden(tmp_path, file, source, allowed):
    assert (found(tmp_path, {file: source}) == []) == allowed


def test_a_planted_circle_among_the_screens_is_found(tmp_path):
    files = {
        "app/shell/a.py": "from tidewright.shell.pages.b import B",
        "app/shell/pages/b.py": "from tidewright.shell import c",
        "app/shell/c.py": "",
    }
    assert found(tmp_path, files) == []
    (circle,) = found(tmp_path, {"app/shell/c.py": "if TYPE_CHECKING:\n    from tidewright.shell.a import A"})
    assert "circle" in circle and "app/shell/pages/b" in circle
