"""Whatever changes a kernel's machine code changes the key, and little else does."""

import sys
from types import ModuleType

import pytest

from tidewright.ecs.world import kernels
from tidewright.ecs.world.compiling import compiler, key, machine_code

SOURCES = {
    "constants": """
import enum
import numpy as np
GRAVITY, DRAG, DEEP, INNER, UNUSED = 9.8, 0.25, 11.0, 13.0, 77.0
TABLE, PAIR, SMALL = np.array([1.5, 2.5]), (3, (4, 5)), np.float32(0.125)
class Kind(enum.IntEnum):
    DISC = 21
""",
    "helpers": """
from typing import NamedTuple
import numpy as np
import constants
from constants import DEEP, INNER
from tidewright.ecs.world.kernels import Array, Record, inlined, jitable
class Ball(Record):
    height: np.float32
class Scene(NamedTuple):
    balls: Array[Ball]
    count: int
class Point(NamedTuple):
    x: float
    y: float = 31.0
def scaled(by):
    return jitable(lambda x: x * by)
double = scaled(2.25)
@inlined
def deepest(x, start=41.0):
    return np.floor(x) + DEEP + start + Point(x).y
@jitable
def slow(x):  # a comment
    def inner():
        return INNER
    return deepest(x) * constants.DRAG + double(x) + inner() if x < 51 else slow(x - 1)
""",
    "steps": """
from constants import GRAVITY, PAIR, SMALL, TABLE, Kind
from helpers import Scene, slow
def fall(scene: Scene, seconds: float) -> float:
    return slow(GRAVITY * seconds) + TABLE[0] + PAIR[1][0] + SMALL + Kind.DISC
""",
}


@pytest.fixture
def key_after(monkeypatch):
    monkeypatch.setattr(kernels, "JITABLE", jitable := {})
    monkeypatch.setattr(key, "JITABLE", jitable)

    def edit(old="", new=""):
        assert any(old in source for source in SOURCES.values())
        for name, source in SOURCES.items():
            monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
            exec(source.replace(old, new), vars(module))
        return key.key_of({"fall": module.fall})

    return edit


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("GRAVITY * seconds", "GRAVITY / seconds"),
        ("9.8", "9.81"),
        ("0.25,", "0.26,"),
        ("11.0", "11"),
        ("13.0", "-13.0"),
        ("2.5]", "2.6]"),
        ("(4, 5)", "(6, 5)"),
        ("float32(0.125)", "float64(0.125)"),
        ("= 21", "= 22"),
        ("height: np.float32", "height: np.float64"),
        ("count: int", "count: float"),
        ("seconds: float", "seconds: int"),
        ("31.0", "32.0"),
        ("2.25", "2.75"),
        ("41.0", "42.0"),
        ("< 51", "< 52"),
        ("np.floor", "np.ceil"),
        ("@inlined", "@jitable"),
    ],
)
def test_a_change_that_reaches_a_kernel_from_any_file_gives_a_new_key(key_after, old, new):
    assert key_after(old, new) != key_after()


@pytest.mark.parametrize(("old", "new"), [("77.0", "78.0"), ("# a comment", "# another\n")])
def test_one_that_does_not_costs_no_compiling(key_after, old, new):
    assert key_after(old, new) == key_after()


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        *((key, "version", lambda name, one=one: str(name == one)) for one in ("numba", "llvmlite", "numpy")),
        (key.sys, "hexversion", 1),
        (key.sys, "platform", "plan9"),
        (key.platform, "machine", lambda: "vax"),
        (compiler, "PROCESSOR", "znver4"),
        (machine_code, "_machine", lambda codegen, features: None),
        (compiler, "_OPTIONS", {"fastmath": True}),
    ],
)
def test_other_tools_or_another_processor_give_a_new_key(monkeypatch, owner, name, value):
    monkeypatch.setattr(key, "version", lambda name: "False")
    before = compiler.current_key()
    with monkeypatch.context() as changed:
        changed.setattr(owner, name, value)
        after = compiler.current_key()
    assert after != before
