"""New values for nodes' properties: shown on the stage while a drag lasts, and then written once."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING
from typing import Any

from tidewright.ecs.files.builder import settable_properties
from tidewright.ecs.files.writer import Writer
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.stage import IN_PLACE
from tidewright.editor.viewport.snapping import FINEST
from tidewright.systems.navigation.curve import Curve2D

Values = dict[str, Any]
"""By the names of properties."""
_OVERRULED_BY = {
    "position": ("global_position",),
    "rotation": ("rotation_degrees", "global_rotation", "global_rotation_degrees"),
    "curve": ("points",),
    "progress": ("progress_ratio",),
}
"""Other keys by which a file may set the same thing."""


def tidy(raw: Any) -> Any:
    """3.0000000476 becomes 3."""
    if isinstance(raw, dict):
        return {key: tidy(value) for key, value in raw.items()}
    if isinstance(raw, list):
        return [tidy(value) for value in raw]
    if isinstance(raw, float) and math.isfinite(raw):
        return int(short) if (short := round(raw, FINEST)).is_integer() and abs(short) < 1e15 else short
    return raw


class Change:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._stage, self._text = editor, editor.stage, editor.text
        self._before: dict[tuple[NodePath, str], Any] = {}
        self._after: dict[tuple[NodePath, str], Any] = {}
        self._shown: set[tuple[NodePath, str]] = set()
        self._scripted = False

    @property
    def is_stale(self) -> bool:
        """Whether something else has changed the scene meanwhile."""
        return self._editor.stage is not self._stage or self._editor.text is not self._text

    def set(self, values: Mapping[NodePath, Values], show: bool = True) -> None:
        """In place of those that were set before. If a node refuses one, it raises, and those stay."""
        wanted = {(path, name): value for path, some in values.items() for name, value in some.items()}
        for path, name in wanted.keys() - self._before.keys():
            self._before[path, name] = getattr(self._stage.nodes[path], name)
        if show and wanted != self._after:
            try:
                self._show(wanted)
            except Exception:
                self._show(self._after)
                raise
        self._after = wanted

    def commit(self, label: str) -> None:
        try:
            edits = list(self._edits())
        except Exception:
            self.cancel()
            raise
        self._take_back()
        try:
            if edits:
                self._editor.set_values(label, edits)
        finally:
            self._settle()

    def cancel(self) -> None:
        if self.is_stale and self._editor.stage is self._stage:
            self._editor.restage()  # what it had before may no longer be what the text says
        self._take_back()
        self._settle()

    def _show(self, values: Mapping[tuple[NodePath, str], Any]) -> None:
        self._stage.tree.world.activate()
        self._stage.revision += 1
        for path, name in [*(self._shown - values.keys()), *values]:
            self._shown.add((path, name))
            setattr(self._stage.nodes[path], name, values.get((path, name), self._before[path, name]))

    def _take_back(self) -> None:
        if self._editor.stage is self._stage and self._shown:
            with suppress(Exception):  # `_settle` then builds the stage again
                self._show({})

    def _settle(self) -> None:
        """Only the simplest properties are sure to be as they were when they are set back."""
        is_unsure = self._scripted or any(name not in IN_PLACE for _, name in self._shown)
        if self._editor.stage is self._stage and is_unsure:
            self._editor.restage()

    def _edits(self) -> Iterator[tuple[NodePath, Key, Any]]:
        writer = Writer(self._stage.file, ())
        for (path, name), value in self._after.items():
            node, keys = self._stage.nodes[path], self._text.keys(path)
            kind: type = type(node)
            wanted = settable_properties(kind)[name].type
            raw, was = (tidy(writer.write(one, wanted, node)) for one in (value, self._before[path, name]))
            if raw == was:
                continue
            unset = getattr(self._stage.inherited(path), name, value)
            given = keys[name] if name in keys else writer.write(unset, wanted, node)
            self._scripted |= tidy(given) != was  # a script changed it as the scene opened, and will again
            if name == "rotation" and "rotation_degrees" in keys:
                name, raw = "rotation_degrees", tidy(round(math.degrees(value), 3))
            elif (
                isinstance(value, Curve2D)
                and "curve" not in keys
                and "points" in keys
                and raw.keys() == {"points"}
            ):
                name, raw = "points", raw["points"]
            elif isinstance(raw, dict) and isinstance(keys.get(name), dict) and "type" in keys[name]:
                raw = {"type": keys[name]["type"]} | raw
            yield path, (name,), raw
            yield from ((path, (other,), MISSING) for other in _OVERRULED_BY.get(name, ()) if other in keys)
