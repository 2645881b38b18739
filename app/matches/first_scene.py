"""`play` takes any of a project's scenes, and a replay fits only the one in which it began."""

from __future__ import annotations

from tidewright.ecs.files.folders import PROJECT_FILE
from tidewright.ecs.files.text import shown
from tidewright.ecs.scene.tree import Tree
from tidewright.projects.catalog import sources
from tidewright.projects.game import Game
from tidewright.systems.replay.format import KEYFRAME, ReplayError
from tidewright.systems.replay.reader import Replay


def check_first_scene(game: Game, replay: Replay, tree: Tree) -> None:
    """`tree` is at tick 0. A scene that has since been renamed or removed is left to migration."""
    folder, scene = game.folder, tree.current_scene
    if game not in sources or folder is None or not (folder / PROJECT_FILE).is_file() or scene is None:
        return
    there, here = _recorded(replay), scene.scene_file_path
    if there == here or not there.endswith(".toml"):
        return
    for file in folder.rglob("*.toml"):
        if file.relative_to(folder).as_posix() == there:
            began = f"it began in {there}, not {here or 'the main scene'}"
            raise ReplayError(f"{replay.path}: {began}. Open it with --project {shown(file)}.")


def _recorded(replay: Replay) -> str:
    if 0 not in replay.keyframes:
        return ""
    try:
        document = replay.state(KEYFRAME, 0).document
        (scene,) = (node for node in document["nodes"] if node["entity"] == document["scene"])
        return str(scene["fields"]["scene_file_path"])
    except (ReplayError, LookupError, TypeError, ValueError):  # whoever restores it will report any damage
        return ""
