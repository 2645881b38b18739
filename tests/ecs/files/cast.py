"""Node types for the tests of scene files."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

import tidewright as tw


@tw.saved()
class Rig(Enum):
    SLOOP = 1
    KETCH = 2


@tw.saved()
@dataclass(frozen=True)
class Sail:
    area: float
    color: tw.Color = tw.Color()


@tw.saved()
class Mooring(NamedTuple):
    number: int
    place: tw.Vector2 = tw.Vector2()


class Hold(tw.Component):
    tonnes: float = 0.0
    goods: list[str] = []
    bound_for: tw.Node | None = None


class Yacht(tw.Node2D):
    LIMIT: ClassVar[int] = 3
    speed: float = 1.0
    crew: int = 2
    motto = ""
    type: str = "yacht"
    rig: Rig = Rig.SLOOP
    side: Literal["port", "starboard"] = "port"
    sails: list[Sail] = []
    berth: Mooring | None = None
    draught: float | None = 1.5
    scores: dict[int, float] = {}
    soundings: NDArray[np.float32] | None = None
    log: Path | None = None
    rival: Yacht | None = None
    convoy: list[tw.Node] = []
    tender: tw.PackedScene | None = None
    extra: Any = None
    cache: dict = tw.transient({})
    hailed = tw.Signal[int]()

    def hear(self, *words, **more):
        self.motto += f"{words}{more or ''}"

    def answer(self, *words, **more):
        self.crew += 1


class Tug(tw.Node2D):
    """Makes one child in __init__ and another in _ready."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.add_child(Yacht("Tow", speed=0.5))

    def _ready(self):
        self.get_node("Tow").hailed.connect(self.add_child(Yacht("Pilot")).hear)


class Gauge(tw.Node2D):
    cosmetic = True
    yacht: Yacht | None = None
    heard: int = 0

    def count(self, number):
        self.heard += number


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def nodes(*tables):
    """A scene file's text, from a string for each node with "; " between its lines."""
    return "".join("[[node]]\n" + table.replace("; ", "\n") + "\n\n" for table in tables)


def connection(table):
    return "[[connection]]\n" + table.replace("; ", "\n") + "\n\n"
