"""Values that name a file or a node."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from imgui_bundle import imgui

from tidewright.ecs.files.writer import relative_name
from tidewright.ecs.scene.node import Node
from tidewright.ecs.world import registry
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock.entries import Entries
from tidewright.editor.docks.inspector_dock.slots import NONE, Slot, extends
from tidewright.editor.docks.picker import Choice, Popups
from tidewright.editor.docks.thumbnails import Thumbnails
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import dragging, style
from tidewright.editor.gui.widgets import tip
from tidewright.editor.placing import asset_name
from tidewright.editor.stage import Stage
from tidewright.editor.structure.outline import relative_path
from tidewright.editor.structure.references import PATHS_AS_TEXT
from tidewright.editor.target import is_scene
from tidewright.editor.workbench import Workbench
from tidewright.projects.scripts import project_files
from tidewright.systems.audio.player import SOUND_SUFFIXES
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.storage.files import BUILT_IN, Files
from tidewright.systems.water.node import Water2D
from tidewright.tools.reloading.versions import IMAGES

SCENES = (".toml",)
_SUFFIXES = {
    **dict.fromkeys(("texture", "icon", "frames", "bed", "heights"), IMAGES),
    "stream": tuple(SOUND_SUFFIXES),
    "shader": (".glsl",),
    "map_file": (".tmx", ".tmj"),
    "font": (".ttf", ".otf", ".woff", ".woff2"),
}
_FLUIDS_FILES: dict[tuple[type, str], tuple[str, ...]] = {
    (Water2D, "friction"): IMAGES,
    (Water2D, "manning"): IMAGES,
    (Water2D, "start_file"): (".water",),
    (Liquid2D, "start_file"): (".liquid",),
}


def suffixes_of(slot: Slot) -> tuple[str, ...]:
    """Those of the files that a text names. No type says so: its name, its value or its default does."""
    if slot.info and (suffixes := _FLUIDS_FILES.get((slot.info.owner, slot.name))):
        return suffixes
    texts = (slot.raw, slot.info.default if slot.info else None)
    held = [PurePath(text).suffix.lower() for text in texts if isinstance(text, str)]
    by_value = (suffixes for suffixes in _SUFFIXES.values() if any(one in suffixes for one in held))
    by_name = _SUFFIXES.get(slot.name) or _SUFFIXES.get(slot.name.rpartition("_")[2], ())
    return next(by_value, by_name)


def node_base_of(slot: Slot, kind: Any) -> type | None:
    """The class of the node that it names, if it does."""
    if kind in (str, Node) and slot.info and (base := PATHS_AS_TEXT.get((slot.info.owner, slot.name))):
        return base
    return kind if extends(kind, Node) else None


def node_label(stage: Stage, path: NodePath) -> str:
    return "/".join(path) or stage.text.keys(()).get("name") or type(stage.nodes[()]).__name__


def node_choices(stage: Stage, base: type) -> Iterator[Choice]:
    for path, kind in stage.kinds.items():
        if issubclass(kind, base):
            yield Choice(node_label(stage, path), path, kind.__name__)


class PathFields:
    def __init__(self, bench: Workbench, entries: Entries, popups: Popups) -> None:
        self.bench, self.editor, self.entries, self.popups = bench, bench.editor, entries, popups
        self._thumbnails = Thumbnails(bench)

    def node(self, slot: Slot, base: type, width: float) -> None:
        def choices() -> Iterator[Choice]:
            if slot.type.optional:
                yield Choice("None", None)
            yield from node_choices(self.editor.stage, base)

        text = slot.raw if isinstance(slot.raw, str) else ""
        color, icon = style.WATER if text else style.DIM, style.icon("crosshairs")
        opened = rows.well(slot.id, text or f"Choose a {base.__name__}", width, color, icon)
        tip(f"{text}\nClick to choose a {base.__name__}, or drop one here from the Scene dock.".strip())
        dropped = dragging.dropped("nodes")
        choice = self.popups.pick(slot.id, opened, choices)
        if choice and choice.value is None:
            slot.put(NONE)
        elif choice or dropped:
            target = choice.value if choice else dropped[0]
            slot.apply(lambda old, holder: relative_path(holder, target), True)

    def file(self, slot: Slot, suffixes: tuple[str, ...], width: float) -> None:
        def parse(text: str) -> object:
            guessed = slot.info is None or registry.is_authors(slot.info.owner)  # its `icon` may be a letter
            if text and suffixes != SCENES and (PurePath(text).suffix or not guessed):
                Files(self.editor.folder).find(text)
            return NONE if slot.type.optional and not text else text

        text = slot.raw if isinstance(slot.raw, str) else ""
        imgui.begin_group()
        self.entries.text(slot, width - imgui.get_frame_height() + 4, text, parse)
        imgui.same_line(0, 0)
        opened = rows.small("folder-open", f"Choose {slot.id}", "Choose a file, or drop one here.")
        imgui.end_group()
        dropped = dragging.dropped("file")
        if choice := self.popups.pick(slot.id, opened, lambda: self._files(suffixes)):
            slot.put(choice.value)
        elif dropped and dropped.suffix.lower() not in suffixes:
            raise InvalidValueError(f"{slot.label} takes {', '.join(suffixes)} files, not {dropped.name}.")
        elif dropped:
            slot.put(self._name(dropped))

    def pick_file(self, slot: Slot, opened: bool) -> None:
        """For a value that is not a file's name yet."""
        if choice := self.popups.pick(f"{slot.id} file", opened, lambda: self._files(suffixes_of(slot))):
            slot.put(choice.value)

    def _name(self, file: Path) -> str:
        editor = self.editor
        return relative_name(file, editor.scene) if file.suffix in SCENES else asset_name(editor, file)

    def _files(self, suffixes: tuple[str, ...]) -> Iterator[Choice]:
        own = dict.fromkeys(self.editor.files())
        engines = (file for folder in BUILT_IN for file in project_files(folder))
        self._thumbnails.forget({*own})  # they may have changed
        for file in (*own, *engines):
            if file.suffix.lower() in suffixes and (suffixes != SCENES or is_scene(file)):
                draw = functools.partial(self._draw_thumbnail, file) if suffixes == IMAGES else None
                name = self._name(file)
                yield Choice(name, name, "" if file in own else "built in", decorate=draw, is_own=file in own)

    def _draw_thumbnail(self, file: Path) -> None:
        if thumbnail := self._thumbnails.of(file):
            side, corner = imgui.get_frame_height(), imgui.get_item_rect_max()
            half = imgui.ImVec2(*thumbnail.size) * (side / 2 / max(thumbnail.size))
            middle = corner - imgui.ImVec2(side / 2 + rows.PAD, side / 2 + 1)
            imgui.get_window_draw_list().add_image(thumbnail.picture, middle - half, middle + half)
