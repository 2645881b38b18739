"""Makes a node of a file that is dragged into the scene."""

from __future__ import annotations

import re
from pathlib import Path

from tidewright.ecs.files.builder import Leniency, build
from tidewright.ecs.files.document import read_document
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.writer import relative_name
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import Block, NodePath
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.structure import add_node
from tidewright.editor.target import is_scene
from tidewright.systems.audio.player import SOUND_SUFFIXES
from tidewright.systems.storage.files import BUILT_IN
from tidewright.tools.reloading.versions import IMAGES

_HOLDERS = {
    **dict.fromkeys(IMAGES, ("Sprite2D", "texture")),
    **dict.fromkeys(SOUND_SUFFIXES, ("AudioStreamPlayer", "stream")),
    **dict.fromkeys((".tmx", ".tmj"), ("TiledMap", "map_file")),
}


def asset_name(editor: Editor, file: Path) -> str:
    """How a property names a picture, a sound or a map."""
    for folder in (editor.folder, *BUILT_IN):
        if file.is_relative_to(folder):
            return file.relative_to(folder).as_posix()
    return relative_name(file, editor.folder / file.name)


def place_file(editor: Editor, file: Path, parent: NodePath, position: Vector2 | None = None) -> NodePath:
    """A scene is instanced. `position` is in the world."""
    keys: Table
    if is_scene(file):
        keys = {"instance": relative_name(file, editor.scene)}
        trial = editor.text.with_node(Block.of("node", {"name": "?", **keys}, editor.text.newline))
        read_document(editor.scene, trial.data)  # refuses a cycle
        placeable = _root_is_2d(file)
    elif file.suffix.lower() in _HOLDERS:
        kind, key = _HOLDERS[file.suffix.lower()]
        keys, placeable = {"type": kind, key: asset_name(editor, file)}, kind == "Sprite2D"
    else:
        raise SceneError(f"{file.name} is no scene, picture, sound or map, so no node can hold it.")
    if position is not None and placeable:
        if isinstance(holder := editor.stage.live(parent), Node2D):
            position = global_pose(holder).to_inner(position)
        keys["position"] = [round(part, 3) for part in position]
    return add_node(editor, parent, node_name(file), keys)


def node_name(file: Path) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", file.stem)) or "Node"


def _root_is_2d(file: Path) -> bool:
    return isinstance(build(read_document(file), Leniency()), Node2D)
