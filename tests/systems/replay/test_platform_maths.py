"""`synctest` names the platform's maths in a game's simulation, and nowhere else."""

import re
from pathlib import Path

import pytest

from tidewright.cli import main

ROOT = Path(__file__).parents[3]
PLAYABLE = sorted(path for path in ROOT.glob("examples/*.py") if path.stem != "dam_break")
TABLES = """
import numpy as np

def _make(x):
    return np.exp(x)  # numpy.exp; use tw.exp

BED = _make(np.zeros(3))
TURN = np.cos(0.5)  # numpy.cos; use tw.cos
GLOW = np.sin(0.5)
"""
GAME = """
import math
import numpy
import numpy as np
from math import atan2 as bearing
from numpy import hypot

import tidewright as tw
import sway_tables
from sway_tables import BED

WAVE = math.sin(1.0)  # math.sin; use tw.sin
SPARKLE = math.sin(2.0)


def shared(x):
    return math.tanh(x)  # math.tanh; use tw.tanh


def shimmer(x):
    return math.tan(x) + SPARKLE + sway_tables.GLOW


class Glow(tw.Node2D):
    cosmetic = True

    def __init__(self):
        super().__init__()
        self.rotation = shimmer(1.0) + sum(shared(0.5) for _ in range(99))

    def _physics_process(self, delta):
        self.rotation = shimmer(delta) ** 2


class Guesser(tw.Bot):
    def think(self, look):
        shimmer(0.5)
        return {}


class Main(tw.Node2D):
    rang = tw.Signal()
    speed: float = 1.5
    count: int = 3
    reads: int = 0

    @property
    def counted(self) -> float:
        self.reads += 1
        return 2.5

    def _ready(self):
        self.add_child(Glow())
        self.speed = math.log(5)  # math.log; use tw.log
        self.rang.connect(lambda: math.cos(self.speed), transient=True)

    def _decorate(self):
        shimmer(2.0)

    def _process(self, delta):
        shimmer(delta)

    def _physics_process(self, delta):
        self.rang.emit()
        row, whole, sine, terms = np.ones(3), np.arange(3), tw.sin, [0.1, delta]
        shared(WAVE + BED[0] + sway_tables.TURN)
        bearing(1, 2)  # math.atan2; use tw.atan2
        hypot(row, row)  # numpy.hypot; use tw.hypot
        numpy.linalg.norm(row)  # numpy.linalg.norm; use tw.hypot
        list(map(math.cos, terms))  # math.cos; use tw.cos
        max(
            0.0,
            np.interp(delta, row, row),  # numpy.interp; use tw.interp
        )
        self.speed ** 2  # ** on floats; use x * x
        (self.position.x + 1) ** 0.5  # ** on floats; use math.sqrt
        self.position.length() ** 3  # ** on floats; use tw.pow
        self.counted ** self.count  # ** on floats; use tw.pow
        row[0] ** 2  # ** on floats; use x * x
        row ** 3  # ** on floats; use tw.pow
        delta **= 1.5  # ** on floats; use tw.pow
        pow(delta, 3)  # pow on floats; use tw.pow
        row @ row  # @ on floats; use (a * b).sum(axis)
        row.dot(row)  # dot on floats; use (a * b).sum(axis)
        sum(terms)  # sum of floats; use math.fsum
        sum(term * 2 for term in terms)  # sum of floats; use math.fsum
        self.count ** 2, pow(self.count, 2), 2.0 ** self.count, row ** 2, (row - delta) ** 0.5, whole ** 3
        whole @ whole, sum(whole.tolist()), sum(term > 0 for term in terms), self.position.dot((1, 0))
        sine(delta), tw.pow(delta, 2), math.sqrt(delta), np.sqrt(row), math.fsum(terms), row.sum()
        np.dot(row, whole)  # numpy.dot; use (a * b).sum(axis)
        np.convolve(whole, [0.5, 0.5])  # numpy.convolve; use (a * b).sum(axis)
        np.einsum("i,i", np.array(terms), whole[:2])  # numpy.einsum; use (a * b).sum(axis)
        np.power(whole, 1.5)  # numpy.power; use tw.pow
        np.dot(whole, whole), np.convolve(whole, [1, 1]), np.power(2, whole), np.einsum("i,i", whole, whole)
        np.inner(row.astype(int), np.array(terms + [1.0], dtype=int)), np.matmul(whole[None], whole)
        math.sin(1.0) if self.count < 0 else 1.0, self.count < 0 and SPARKLE, self.count or delta ** 3
        [math.sin(term) for term in terms if term < 0]
        1.0 if self.get_tree().tick != 77 else math.sin(1.0)  # math.sin; use tw.sin
        math.cos(0.0) # synctest: ignore
        if self.get_tree().tick == 100:
            math.exp(delta)  # math.exp; use tw.exp
        if self.count > 3:
            math.exp(delta)


GAME = tw.Game(name="sway", scene=Main, bot=Guesser)
"""


def test_it_names_each_use_by_the_simulation_and_no_other(tmp_path, capsys):
    sources = {"sway.py": GAME, "sway_tables.py": TABLES}
    for name, source in sources.items():
        (tmp_path / name).write_text(source)
    assert main(["synctest", str(tmp_path / "sway.py"), "--ticks", "120", "--backend", "numpy"]) == 1
    said = capsys.readouterr().out
    assert "all 120 ticks repeat exactly" in said  # so watching ran none of the game's properties
    assert re.findall(r"(\w+\.py):(\d+): (.*)", said) == [
        (name, str(number), line.partition("  # ")[2])
        for name, source in sources.items()
        for number, line in enumerate(source.splitlines(), 1)
        if "  # " in line
    ]


@pytest.mark.parametrize(
    "script",
    [pytest.param(one, id=one.stem, marks=[pytest.mark.slow] * (one.stem == "river")) for one in PLAYABLE],
)
def test_the_examples_pass(script):
    assert main(["synctest", str(script), "--ticks", "1", "--backend", "numpy"]) == 0


def test_a_new_project_passes(tmp_path):
    assert main(["new", str(tmp_path / "cove")]) == 0
    assert main(["synctest", str(tmp_path / "cove"), "--ticks", "1", "--backend", "numpy"]) == 0
