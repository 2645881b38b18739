import sys
import types

import numpy as np
import pytest

import tidewright as tw
from tests.ecs.files.cast import write
from tidewright.ecs.scene.properties import property_info
from tidewright.systems.animation import values
from tidewright.systems.turns.wire import pack_command, unpack_command

SCRIPT = """
from typing import Annotated, Literal
import numpy as np
from numpy.typing import ArrayLike, NDArray
import tidewright as tw

type Knots = float
type Side = Literal["port", "starboard"]
type Maybe[T] = T | None
type Pair[A, B] = tuple[B, A]
type Chart = NDArray[np.float32]
type Bed = ArrayLike | None
type Berth = Annotated[int, "numbered from the gate"]
type Depth[T] = Annotated[T, tw.Quantity("m", 0, 9)]
type Cargo = float | list[Cargo]
type Unknown = ImportedForTypeCheckingOnly

class Trawler(tw.Node):
    speed: Knots = 0
    side: Maybe[Side] = None
    catch: Pair[Knots, str] = ("", 0.0)
    chart: Maybe[Chart] = None
    bed: Bed = None
    dues: dict[Berth, Knots] = {}
    cargo: Cargo = 0.0
    depth: Maybe[Depth[float]] = None
    other: Unknown = None

class Steer(tw.turns.Command):
    side: Side
    course: Maybe[Pair[Knots, Berth]]
"""


@pytest.fixture(params=["", "from __future__ import annotations"], ids=["evaluated", "postponed"])
def script(request, monkeypatch):
    if sys.version_info < (3, 12):
        pytest.skip("The type statement needs Python 3.12.")
    module = types.ModuleType("trawlers")
    monkeypatch.setitem(sys.modules, "trawlers", module)
    exec(request.param + SCRIPT, vars(module))
    return module


def load(folder, kind, line):
    return tw.load_scene(write(folder, "main.toml", f"[[node]]\ntype = '{kind}'\n{line}\n")).instantiate()


def test_a_scene_holds_a_bed_as_rows(tmp_path):
    water = load(tmp_path, "Water2D", "bed = [[0, 1], [1, 0]]")
    assert repr(water.bed) == repr(np.array([[0.0, 1], [1, 0]]))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("speed = 3", 3.0),
        ("side = 'port'", "port"),
        ("catch = ['cod', 2]", ("cod", 2.0)),
        ("chart = [1, 2]", np.array([1, 2], np.float32)),
        ("bed = [[0, 1]]", np.array([[0.0, 1]])),
        ("dues = { 4 = 1 }", {4: 1.0}),
        ("cargo = [1, [2, [3]]]", [1.0, [2.0, [3.0]]]),
        ("other = [1]", [1]),
    ],
)
def test_a_scene_reads_and_writes_through_aliases(script, tmp_path, line, expected):
    name, boat = line.split()[0], load(tmp_path, "Trawler", line)
    assert repr(getattr(boat, name)) == repr(expected)
    tw.save_scene(boat, tmp_path / "again.toml")
    assert repr(getattr(tw.load_scene(tmp_path / "again.toml").instantiate(), name)) == repr(expected)


def test_a_wrong_value_is_refused_through_an_alias(script, tmp_path):
    with pytest.raises(tw.TidewrightError, match="cannot be 'prot'"):
        load(tmp_path, "Trawler", "side = 'prot'")


def test_commands_tweens_and_descriptions_see_through_aliases(script):
    command = script.Steer("port", (4, 2.5))
    assert unpack_command(pack_command(command), [script.Steer]) == command
    assert repr(values.current(script.Trawler(), "speed")) == "0.0"
    side = property_info(script.Trawler, "side").type
    assert (side.single.arguments, side.optional) == (("port", "starboard"), True)
    assert property_info(script.Trawler, "depth").quantity == tw.Quantity("m", 0, 9)
