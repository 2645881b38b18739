"""Solo's ladder. A challenge is a short run, in most of which the crowd calls for one kind of trick."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import tidewright as tw

if TYPE_CHECKING:
    from tidewright.scenes.icewave.ride import Solo

RUN_TIME = 60.0
CALLS = ("Bank turn", "Soaker", "Tube", "Big air", "Nose grab", "Tail grab", "180", "360", "Surge air")


class Run(NamedTuple):
    """How a solo run is laid out."""

    seconds: float = RUN_TIME
    calls: tuple[str, ...] = CALLS
    """What the crowd may ask for."""
    surge_interval: float = 5.0
    """0 for none."""
    counted: str = "points"
    """What the run is for: "points", "calls" answered, "peak" seconds, or "seconds" to the first fall."""
    misses_cost: bool = False
    """A jump that clears no surge takes back an answered call, so that jumping all the time earns nothing."""


RUNS = {
    "stay-up": Run(30, (), 0, "seconds"),
    "carve": Run(25, ("Carve",), 0, "calls"),
    "peak": Run(25, (), 0, "peak"),
    "spin": Run(25, ("180", "360"), 0, "calls"),
    "surge": Run(30, ("Surge air",), 3.0, "calls", misses_cost=True),
    "soak": Run(30, ("Soaker",), 0, "calls"),
    "tube": Run(30, ("Tube",), 0, "calls"),
    "cash": Run(30, ()),
    "ice": Run(30, ("Ice hop",), 0, "calls"),
    "crowd": Run(45, counted="calls"),
}


def run_of(tree: tw.Tree) -> Run:
    return RUNS.get(tree.options.get("challenge", ""), Run())


def _result(ride: Solo) -> float:
    return ride.result


def _challenge(
    name: str, title: str, text: str, medals: tuple[int, int, int], unit: str, **options: str
) -> tw.Challenge:
    return tw.Challenge(name, title, text, _result, medals, unit=unit, options=options)


LADDER = (
    _challenge(
        "stay-up", "Stay up",
        "Ride for as long as you can. Lean with {left} and {right} against the drift, and drop down the face "
        "with {down} before the lip takes you.",
        (15, 22, 30), "s",
    ),
    _challenge(
        "carve", "Carve",
        "Gather speed one way, then turn hard the other. Only turns in the **middle** of the face count.",
        (4, 10, 15), "carves",
    ),
    _challenge(
        "peak", "Follow the peak",
        "The **peak**, where the lip curls, wanders and pushes you off. Stay under it: "
        "tricks there score double.",
        (11, 19, 24), "s",
    ),
    _challenge(
        "spin", "Spin",
        "Land the spins that the crowd calls for. Press {jump}, lean sideways, and let go to land. "
        "A **360** needs {crouch}.",
        (2, 4, 7), "spins",
    ),
    _challenge(
        "surge", "Surge",
        "Arrows show where each **surge** is coming. Get in its way, "
        "and press {jump} as it reaches the trough. A jump over nothing costs one.",
        (2, 4, 6), "airs",
    ),
    _challenge(
        "soak", "Soak the crowd",
        "Race at a bank, and carve away at the last moment, so that your **spray** reaches the people on it.",
        (2, 5, 8), "soakers",
    ),
    _challenge(
        "tube", "In the tube",
        "Climb high with {up} under the peak, and hold {crouch} there. Too high, and you go over the back.",
        (1, 3, 5), "tubes",
    ),
    _challenge(
        "cash", "Cash in",
        "A combo pays only when it **ends well**, and a fall loses it. "
        "Mix tricks, then ride calmly to cash it.",
        (1200, 2500, 4000), "points", river="horseshoe",
    ),
    _challenge(
        "ice", "Ice hop",
        "Ice is coming down the Thaw. Line up with each slab, and {jump} over it.",
        (2, 4, 6), "hops", river="thaw",
    ),
    _challenge(
        "crowd", "By request",
        "Do whatever the crowd calls for, with **no assist**.",
        (2, 4, 6), "calls", assist="off",
    ),
)  # fmt: skip
