"""The tree that authors use: every built-in capability, and any of their own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

import tidewright.ecs.state  # it gives trees their serialiser
import tidewright.projects.occluders  # noqa: F401
from tidewright.ecs.files.folders import GameFolder
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.system import Plugin
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.rect import Rect2
from tidewright.systems.animation.clock import animation_plugin
from tidewright.systems.animation.timer import Timer, create_timer
from tidewright.systems.animation.tween import Tween
from tidewright.systems.audio.player import audio_plugin
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.input.actions import InputPort, input_plugin
from tidewright.systems.input.bindings import DEFAULT_ACTIONS, InputMap
from tidewright.systems.input.display_only import check_display_only
from tidewright.systems.liquid.plugin import liquid_plugin
from tidewright.systems.physics.plugin import physics_plugin
from tidewright.systems.render.plugin import Display, render_plugin
from tidewright.systems.storage.files import Files
from tidewright.systems.water.plugin import water_plugin

BUILT_IN: tuple[Plugin, ...] = (
    input_plugin,
    animation_plugin,
    physics_plugin,
    render_plugin,
    water_plugin,
    liquid_plugin,
    audio_plugin,
)


class SceneTree(Tree):
    """A world and its nodes. It needs no window: call `step()` to run a tick.

    `backend` is the fluids'. `actions` is the input map. Files that nodes name are sought in `folder`.
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        backend: str = "auto",
        actions: Mapping[str, Iterable[str]] = DEFAULT_ACTIONS,
        plugins: Iterable[Plugin] = (),
        folder: str | Path | None = None,
    ) -> None:
        input_map = InputMap(actions)
        super().__init__(seed, BUILT_IN)
        self.world.resource(FluidBackend).name = backend
        self.world.resource(InputPort).map = input_map
        files = self.world.add_resource(Files(None if folder is None else Path(folder)))
        self.world.add_resource(GameFolder(files.folders[0]))
        for plugin in plugins:
            plugin(self)

    @property
    def input_map(self) -> InputMap:
        return self.world.resource(InputPort).map

    @property
    def background_color(self) -> Color:
        """What lies behind everything that is drawn."""
        return self.world.resource(Display).background

    @background_color.setter
    def background_color(self, color: ColorLike) -> None:
        self.world.resource(Display).background = Color.of(color)

    def get_visible_rect(self) -> Rect2:
        """What the window shows, in a `CanvasLayer`'s units. The simulation may not ask."""
        check_display_only(self, "The window's shape", "Read it in _process or _draw")
        return self.world.resource(Display).screen

    def create_timer(
        self,
        time_sec: float,
        process_always: bool = True,
        *,
        ignore_time_scale: bool = False,
        cosmetic: bool = False,
    ) -> Timer:
        """A timer that emits `timeout` once and frees itself. With `process_always` it ignores pause."""
        return create_timer(self, time_sec, process_always, ignore_time_scale, cosmetic)

    def create_tween(self) -> Tween:
        """A tween that belongs to the root, and so outlives a change of scene."""
        return Tween(self.root)

    def _tween_for(self, node: Node) -> Tween:
        return Tween(node)
