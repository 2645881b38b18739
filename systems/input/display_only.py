"""Keeps what a replay does not hold (devices, bindings, the state of controls) out of the simulation."""

from __future__ import annotations

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import StateError


def check_display_only(tree: Tree | None, what: str, remedy: str) -> None:
    """Refuse a read by simulation code. It fails with or without a window, so that any test notices."""
    simulating = tree is not None and tree.stepping and tree.world.store.name not in guard.for_show
    if simulating and not guard.reason and not guard.in_cosmetic_callback:
        raise StateError(
            f"{what} is not recorded, so the simulation cannot read it without making replays differ. "
            f"{remedy}."
        )
