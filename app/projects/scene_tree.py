"""The tree that authors use: every built-in capability, and any of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import tidewright.ecs.state  # it gives trees their serialiser
import tidewright.projects.occluders  # these two let an occluder take the shape of a body, or of tiles
import tidewright.systems.tiles.shadows  # noqa: F401
from tidewright.ecs.files.folders import GameFolder
from tidewright.ecs.files.packed import PackedScene, load_scene
from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.system import Plugin, apply_plugin
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.animation.clock import animation_plugin
from tidewright.systems.animation.timer import Timer, create_timer
from tidewright.systems.animation.tween import Tween
from tidewright.systems.audio.player import Mixer, audio_plugin
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.input.actions import InputPort, input_plugin
from tidewright.systems.input.bindings import DEFAULT_ACTIONS, InputMap
from tidewright.systems.input.display_only import check_display_only
from tidewright.systems.liquid.plugin import liquid_plugin
from tidewright.systems.navigation.plugin import navigation_plugin
from tidewright.systems.physics.plugin import physics_plugin
from tidewright.systems.render.camera import SCREEN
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
    navigation_plugin,
    audio_plugin,
)


@dataclass
class OpeningScene:
    """A resource of a game's tree, which can make its main scene again."""

    GROUP = "_opening"
    """Marks a later making of it, in a way that a snapshot keeps."""

    make: Callable[[], Node]
    first: Node | None = None
    entity: int = 0

    def open(self, tree: Tree) -> None:
        self.first = scene = self.make()
        tree.change_scene(scene)
        if tree.current_scene is scene:
            self.entity = entity_of(scene)

    def again(self, scene: Node) -> Node | None:
        """A new main scene, if `scene` is one."""
        if not (scene is self.first or entity_of(scene) == self.entity or scene.is_in_group(self.GROUP)):
            return None
        (fresh := self.make()).add_to_group(self.GROUP)
        return fresh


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
        self.world.resource(Mixer).view = self._view
        files = self.world.add_resource(Files(None if folder is None else Path(folder)))
        self.world.add_resource(GameFolder(files.folders[0]))
        for plugin in plugins:
            apply_plugin(self, plugin)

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

    def change_scene_to_file(self, path: str | Path) -> None:
        """`change_scene` to a scene file, named from the game's folder."""
        if not isinstance(path, str | Path):
            raise InvalidValueError(f"change_scene_to_file needs the name of a scene file, not {path!r}.")
        self.world.activate()
        self.change_scene_to_packed(load_scene(str(path).removeprefix("res://")))

    def change_scene_to_packed(self, packed_scene: PackedScene) -> None:
        """`change_scene` to a new instance of what `load_scene` gave."""
        if not isinstance(packed_scene, PackedScene):
            raise InvalidValueError(f"change_scene_to_packed needs a tw.PackedScene, not {packed_scene!r}.")
        self.world.activate()
        self.change_scene(packed_scene.instantiate())

    def reload_current_scene(self) -> None:
        """`change_scene` to a new instance of the current one, which is from a file or is the main scene."""
        if (scene := self.current_scene) is None:
            raise InvalidValueError("There is no current scene to reload.")
        world = self.world
        if scene.scene_file_path:
            self.change_scene_to_packed(PackedScene(scene.scene_file_path))
        elif world.has_resource(OpeningScene) and (fresh := world.resource(OpeningScene).again(scene)):
            self.change_scene(fresh)
        else:
            raise InvalidValueError(
                f"{scene!r} is neither from a scene file nor the main scene, so only the game knows how to "
                f"make it again: write change_scene({type(scene).__name__}(...))."
            )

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

    def _view(self) -> tuple[Vector2, float, float]:
        view = self.world.resource(Display).view
        return view.to_outer(SCREEN / 2), view.rotation, view.scale.x * SCREEN.x

    def _tween_for(self, node: Node) -> Tween:
        return Tween(node)
