"""Tells a scene file from other files."""

from __future__ import annotations

from pathlib import Path

from tidewright.ecs.outputs import OutputKind
from tidewright.ecs.scene_file import text
from tidewright.ecs.scene_file.text import SceneError


def _is_scene(file: Path) -> bool:
    try:
        return isinstance(text.parse(text.decode(text.read_bytes(file), file), file).get("node"), list)
    except SceneError:
        return False


SCENE = OutputKind("a scene file", _is_scene, SceneError)
