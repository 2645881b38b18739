"""What the engine must know to play, simulate and replay a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tidewright.ecs.node import Node
from tidewright.ecs.schedule import TICK_RATE, Plugin
from tidewright.systems.input.bindings import DEFAULT_ACTIONS
from tidewright.systems.input.bots import Bot


def _whole_scene(scene: Any, seat: int) -> Any:
    return scene


@dataclass(frozen=True)
class Game:
    """One mode of a game. A package offers a `Game`, or a list of its modes, as a `tidewright.games`
    entry point."""

    name: str
    scene: Callable[[], Node]
    """Builds the main scene; usually a node class."""
    title: str = ""
    mode: str = "default"
    seats: Sequence[str] = ("Player",)
    """The name of each seat."""
    actions: Mapping[str, Iterable[str]] = field(default_factory=lambda: DEFAULT_ACTIONS)
    plugins: Sequence[Plugin] = ()
    autoloads: Sequence[Callable[[], Node]] = ()
    """Nodes that go under the root before the main scene, and outlive changes of scene."""
    bot: type[Bot] = Bot
    view: Callable[[Any, int], Any] = _whole_scene
    """What a seat's bot may see, given the current scene and the seat."""
    folder: Path | None = None
    """Where the game's own images, sounds and shaders are."""
    simulate_ticks: int = 600 * TICK_RATE
    """Where `simulate` gives up on a match that has not finished."""
