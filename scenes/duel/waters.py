"""The seas on which a duel is fought. Each is a scene file in seas/, and the same from either end."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.duel import tuning

STRETCHES = 12


class Chart(NamedTuple):
    title: str
    advice: str


SEAS = {
    "strait": Chart("The strait", "A hit sinks a ship. A miss floods those that face it, theirs or yours."),
    "reef": Chart("The reef", "Waves rear up on the reef's slopes, and die on top of it."),
    "deep": Chart("The deep", "Waves are feeble over the deep, so aim to hit there."),
    "tide": Chart("The tide", "The flood draws ships to the bar in the middle, and the ebb away from it."),
    "race": Chart("The race", "A spring drives ships and pearls from the middle to both shores."),
    "basin": Chart("The basin", "The walls throw every wave back."),
}


def load_sea(name: str) -> tw.Water2D:
    sea = tw.load_scene(f"seas/{name}.toml").instantiate()
    assert isinstance(sea, tw.Water2D)
    sea.show_bed = False  # the editor needs it, but the game draws its own
    del sea.scene_file_path  # the option names it, and a stored state may hold a sea that has no file
    return sea


def currents(sea: tw.Water2D) -> tuple[float, ...]:
    """The flow in each stretch of the sea, averaged with its neighbours' so that waves cancel."""
    flows = sea.solver.velocity[0, :, 0].tolist()
    cells = len(flows) // STRETCHES
    spans = (flows[max(start - cells, 0) : start + 2 * cells] for start in range(0, len(flows), cells))
    return tuple(math.fsum(span) / len(span) for span in spans)


def current_at(flows: Sequence[float], x: float) -> float:
    return flows[tw.clamp(int(x / tuning.WIDTH * STRETCHES), 0, STRETCHES - 1)]


def mean_level(sea: tw.Water2D) -> float:
    """The y of the surface with its waves smoothed away, which a tide moves."""
    heights = sea.solver.surface[0].tolist()
    return sea.global_position.y + math.fsum(heights) / len(heights)
