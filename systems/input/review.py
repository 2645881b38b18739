"""Finds the actions that an author's source asks about, and that the game does not have."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from tidewright.ecs.world import slips
from tidewright.ecs.world.source import methods_of, source_of
from tidewright.systems.input.events import no_action

_ACTION_ARGUMENTS = {
    "is_action": 1, "is_action_pressed": 1, "is_action_released": 1, "is_action_just_pressed": 1,
    "is_action_just_released": 1, "get_action_strength": 1, "get_prompt": 1, "get_axis": 2, "get_vector": 4,
}  # fmt: skip


def review_actions(kind: type, actions: Iterable[str]) -> None:
    for _, function in methods_of(kind):
        source = source_of(function)
        for node in source.nodes:
            match node:
                case ast.Call(ast.Attribute(_, method) as called, given) if not source.own(called):
                    for one in given[: _ACTION_ARGUMENTS.get(method, 0)]:
                        name = one.value if isinstance(one, ast.Constant) else None
                        if isinstance(name, str) and name not in actions and not _is_bound(name, kind):
                            slips.warn(no_action(name, actions), source.place(one))


def _is_bound(action: str, kind: type) -> bool:
    """Whether a script adds it to the map."""
    texts = slips.texts_round(kind.__module__)
    return any(f"bind({quote}{action}{quote}" in text for text in texts for quote in "\"'")
