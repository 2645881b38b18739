"""Validate a scene file, warn of slips in its scripts, and print its resolved tree as JSON."""

from __future__ import annotations

import json
import math
import sys
import warnings
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from tidewright.ecs.files import folders
from tidewright.ecs.files.saver import connections_of, laid_out_properties, own_components, own_groups
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.values import BadValueError, is_record
from tidewright.ecs.files.writer import Writer
from tidewright.ecs.scene.internal import ancestors, walk
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.review import review
from tidewright.ecs.world.clocks import review_system
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.schedule import Processor
from tidewright.ecs.world.slips import SlipWarning
from tidewright.ecs.world.source import methods_of
from tidewright.projects.catalog import find_game
from tidewright.projects.game import Game
from tidewright.projects.scripts import Scripts
from tidewright.projects.tree_builder import load_translations
from tidewright.systems.audio.music import MusicPlayer
from tidewright.systems.audio.player import SOUND_SUFFIXES, AudioStreamPlayer
from tidewright.systems.input.review import review_actions
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.starts import read_liquid
from tidewright.systems.physics.objects import CollisionObject2D
from tidewright.systems.storage.files import Files
from tidewright.systems.tiles.level import open_maps
from tidewright.systems.translation.placeholders import mismatches
from tidewright.systems.turns.rules import Rules
from tidewright.systems.ui.control import Control
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.starts import read_water

FILE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".glsl", ".tmx", ".tmj", *SOUND_SUFFIXES)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene", metavar="SCENE", help="a scene file, or a project for its main scene")


def run(options: Namespace) -> int:
    try:
        with warnings.catch_warnings(record=True) as caught:
            _check(options)
    finally:  # after the tree, which would scroll them away
        for one in caught:
            warnings.showwarning(one.message, one.category, one.filename, one.lineno)
    if count := len({(one.filename, one.lineno) for one in caught if one.category is SlipWarning}):
        lines = "1 line looks like a slip" if count == 1 else f"{count} lines look like slips"
        print(f"tidewright: {lines}. If a line is meant, end it with `# slip: ignore`.", file=sys.stderr)
    return 1 if count else 0


def _check(options: Namespace) -> None:
    game = find_game(options.scene)
    folder, target = Path(game.folder or Path.cwd()).resolve(), Path(options.scene).resolve()
    with folders.importing(folder):
        root = game.scene()
        open_maps(root, Files(folder), folder)
    file = target if target.is_file() else folder / (root.scene_file_path or folders.PROJECT_FILE)
    _check_shell_files(game, Files(folder), options.scene)
    _check_text_files(game, Files(folder), options.scene)
    _review_scripts(game, root)
    described = _Description(root, file, Files(folder), options.scene).tree()
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 1000)  # json recurses twice for each level of the tree
    try:
        print(json.dumps(described, indent=2, allow_nan=False), flush=True)
    finally:
        sys.setrecursionlimit(limit)


def _review_scripts(game: Game, root: Node) -> None:
    simulated: dict[type, bool] = {}
    for node in walk(root):
        for_show = any(one.cosmetic for one in (node, *ancestors(node)))
        simulated[type(node)] = simulated.get(type(node), False) or not for_show
    owners = (getattr(plugin, "__self__", None) for plugin in game.plugins)
    scripted = [kind for owner in owners if isinstance(owner, Scripts) for kind in owner.classes()]
    for kind in dict.fromkeys((*simulated, *scripted)):
        review_actions(kind, game.actions)
        if issubclass(kind, Node):
            review(kind, game.rules is None and simulated.get(kind, _seems_simulated(kind)))
        elif issubclass(kind, Processor if game.rules is None else Rules):
            review_system(kind)


def _seems_simulated(kind: type[Node]) -> bool:
    """For a class that the scene has no node of. Any other may be meant for a cosmetic parent."""
    ticks = any(name == "_physics_process" for name, _ in methods_of(kind))
    return not kind.cosmetic and (ticks or issubclass(kind, CollisionObject2D))


def _check_shell_files(game: Game, files: Files, target: str) -> None:
    """The menu does without these in silence."""
    named = {"cover": [game.cover], "seat_icons": game.seat_icons, "rulebook": [game.rulebook]}
    for key, names in named.items():
        try:
            for name in filter(None, names):
                files.find(name)
        except TidewrightError as error:
            raise SceneError(f"{target}: key {key!r}: {error}") from None


def _check_text_files(game: Game, files: Files, target: str) -> None:
    try:
        for name in filter(None, [game.font, *game.fallback_fonts]):
            _check_font(files.find(name))
        if faults := list(dict.fromkeys(mismatches(load_translations(game)))):
            raise SceneError("\n".join(faults))
    except TidewrightError as error:
        raise SceneError(f"{target}: {error}") from None


def _check_font(path: Path) -> None:
    from tidewright.systems.text import fonts  # slow to import

    for bold in (False, True):
        fonts.load(path, bold)


class _Description:
    def __init__(self, root: Node, file: Path, files: Files, name: str) -> None:
        self.root, self.files, self.name = root, files, name
        self.writer = Writer(file, set(walk(root)))
        self._playable: set[Path] = set()

    def tree(self) -> dict[str, Any]:
        records: dict[Node, dict[str, Any]] = {}
        for node in walk(self.root):
            records[node] = self._node(node)
            if (parent := node.get_parent()) is not None:
                records[parent]["children"].append(records[node])
        return records[self.root]

    def _node(self, node: Node) -> dict[str, Any]:
        writer, properties, components = self.writer, {}, {}
        for name, hint in laid_out_properties(node).items():
            with suppress(AttributeError, BadValueError, TidewrightError):  # no value yet, or only a script's
                properties[name] = writer.write(getattr(node, name), hint, node)
        for kind, component in own_components(node).items():
            if is_record(kind):
                with suppress(BadValueError, TidewrightError):
                    fields = writer.fields(component, node, everything=True)
                    components[writer.reader.types.name_of(kind)] = fields
        try:
            connections = list(connections_of(node, self.root, writer))
        except BadValueError as error:
            raise SceneError(f"{self.name}: node {node.get_path()!r}: {error}") from None
        return {
            "name": node.name,
            "type": writer.reader.types.name_of(type(node)),
            "scene": node.scene_file_path or None,
            "groups": sorted(own_groups(node)),
            "properties": self._for_json(properties, node, ""),
            "components": self._for_json(components, node, "components"),
            "connections": self._for_json(connections, node, "connections"),
            "children": [],
        }

    def _for_json(self, value: Any, node: Node, key: str) -> Any:
        """Also checks that the images, sounds and shaders which the engine will look for are there."""
        if isinstance(value, dict):
            if value == {"type": "None"}:
                return None
            above = f"{key}." if key else ""
            return {name: self._for_json(item, node, f"{above}{name}") for name, item in value.items()}
        if isinstance(value, list):
            return [self._for_json(item, node, key) for item in value]
        if isinstance(value, str):
            try:
                self._check_file(value, node, key)
            except TidewrightError as error:
                raise SceneError(f"{self.name}: node {node.get_path()!r}, key {key!r}: {error}") from None
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    def _check_file(self, name: str, node: Node, key: str) -> None:
        if isinstance(node, AudioStreamPlayer | MusicPlayer) and key == "stream" and name:
            from tidewright.systems.audio.decoding import verify  # slow to import

            if (path := self.files.find(name)) not in self._playable:
                verify(path)
                self._playable.add(path)
        elif isinstance(node, Control) and key in ("font", "theme.font") and name:
            _check_font(self.files.find(name))
        elif isinstance(node, Water2D) and key == "start_file" and name:
            cells = node.size[0] * node.size[1] / max(node.cell_size, 1e-4) ** 2
            read_water(self.files.find(name), name, node.side_view, cells)
        elif isinstance(node, Liquid2D) and key == "start_file" and name:
            read_liquid(self.files.find(name), name)
        elif name.lower().endswith(FILE_SUFFIXES) and _is_the_engines(node, key):
            self.files.find(name)


def _is_the_engines(node: Node, key: str) -> bool:
    """An author's own property may name a file that is yet to be written, and a label may say anything."""
    first = key.partition(".")[0]
    owners = [base for base in type(node).__mro__ if first in vars(base)]
    built_in = any(base.__module__.startswith("tidewright.systems.") for base in owners)
    return key.startswith("components.Sprite.") or (built_in and "text" not in first.split("_"))
