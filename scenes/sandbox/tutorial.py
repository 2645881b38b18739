"""A first walk round the bay."""

from __future__ import annotations

from collections.abc import Iterator

import tidewright as tw
from tidewright.scenes.sandbox import terrain
from tidewright.scenes.sandbox.sandbox import Sandbox

OPEN_WATER = tw.Vector2(28.0, 15.0)


def lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    sandbox: Sandbox = coach.scene
    bay, guide = sandbox.bay, sandbox.guide

    def crates() -> set[tw.Node]:
        return set(coach.tree.get_nodes_in_group("crates"))

    yield tw.Lesson("All the water in this bay is **simulated**. Nothing can go wrong here, so try things.")
    yield tw.Lesson(
        "Bring the pointer to the ring, with the mouse or {up} {left} {down} {right}.",
        until=lambda: sandbox.pointer.distance_to(OPEN_WATER) < 2.5,
        point_at=OPEN_WATER,
    )
    yield tw.Lesson(
        "Throw a **fireball** with {fire}, and watch the waves bend round the island.",
        until=lambda: sandbox.in_hand.name == "fireball" and tw.Input.is_action_pressed("fire"),
        point_at=lambda: guide("fireball"),
    )
    afloat = crates()
    yield tw.Lesson(
        "Take the **crates** with {previous} and {next}, and drop one with {fire}.",
        until=lambda: crates() - afloat,
        point_at=lambda: guide("crate"),
    )
    bay.set_dam(True)
    yield tw.Lesson(
        "Take the **dam** tool, and free the lake with {fire}.",
        until=lambda: not bay.dam_standing,
        point_at=lambda: guide("dam", tw.Vector2(*terrain.DAM)),
    )
    bay.set_storm(False)
    yield tw.Lesson(
        "Last, take the **storm** and raise it with {fire}. Most tools have a second use, on {other}.",
        until=lambda: bay.storm > 0.5,
        point_at=lambda: guide("storm"),
    )
