import pytest

from tests.import_rules import violations


@pytest.mark.parametrize(
    ("file", "source", "allowed"),
    [
        ("ecs/a.py", "from tidewright.ecs.node import Node", True),
        ("ecs/a.py", "def f():\n    import arcade", False),
        ("ecs/a.py", "from ..systems import water", False),
        ("shaders/a.py", "from tidewright import ecs", False),
        ("systems/a/b.py", "from tidewright import shaders", True),
        ("systems/a/b.py", "from tidewright.match import Match", False),
        ("app/a.py", "import tidewright.scenes.duel", False),
        ("scenes/duel/a.py", "import tidewright as tw\ntw.Node", True),
        ("scenes/duel/a.py", "import tidewright as tw\ntw.ecs.guard", False),
        ("scenes/duel/a.py", "from . import tuning", True),
        ("scenes/duel/a.py", "from tidewright.scenes.sandbox import bay", False),
    ],
)
def test_the_checker_tells_allowed_from_forbidden(tmp_path, file, source, allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(source)
    assert (list(violations(tmp_path, ["Node"])) == []) == allowed
