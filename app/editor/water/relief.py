"""A water's bed or friction as the image that holds it, so that what a brush shows is what will load."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from tidewright.ecs.files.text import SceneError
from tidewright.editor.editor import Editor
from tidewright.editor.water.fluids import Value, path_of, setting, tidy, written
from tidewright.editor.water.own_files import file_named, find_file, new_name, own_name
from tidewright.editor.workbench import Workbench
from tidewright.systems.water.authoring import Window
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.grid import F64
from tidewright.systems.water.solver.terrain import resample, shades_of

WHITE = 65535
SPANS = (5, 15, 51, 255, 771, 3855, 13107)
"""Metres. Each divides `WHITE`, so that a whole number of metres is a whole shade."""
MANY_NODES = 500
"""A stage of more takes over a tenth of a second to build."""


class Relief:
    """`values` has its lowest row first. It is as fine as the image, or as the grid if that is finer."""

    def __init__(self, editor: Editor, water: Water2D, key: str) -> None:
        """`key` is "bed", "friction" or "manning"."""
        self.editor, self.water, self.key, self.path = editor, water, key, path_of(editor, water)
        self.shape, self.source = water.solver.shape, getattr(water, key)
        self.range: tuple[float, float] | None = None
        if isinstance(self.source, str):
            low, high = self.range = tuple(getattr(water, f"{key}_range"))
            shades = shades_of(find_file(editor, self.source))[::-1]
            finest = max(len(shades), self.shape[0]), max(shades.shape[1], self.shape[1])
            self.values = low + (high - low) * (
                shades if finest == shades.shape else resample(shades, finest)
            )
        else:
            given = np.asarray(0.0 if self.source is None else self.source, np.float64)
            self.values = np.broadcast_to(given, self.shape).copy()
        self.before = self.values.copy()
        self._extra = np.asarray(getattr(water.solver, key), np.float64) - self._on_grid(self.values)
        """What a script has added to it."""
        self._extra[np.abs(self._extra) <= np.ptp(self.range or 0) / WHITE] = (
            0  # an earlier stroke's rounding
        )

    def _on_grid(self, values: F64) -> F64:
        return values if values.shape == self.shape else resample(values, self.shape)

    def places(self, axis: int) -> F64:
        """Of the pixels' centres, in the water's metres: y for axis 0, and x for 1."""
        count = self.values.shape[axis]
        return np.asarray((np.arange(count) + 0.5) * (self.shape[axis] * self.water.cell_size / count))

    def cells(self, pixels: Window) -> tuple[Window, F64]:
        """The cells that these pixels bear on, and their values."""
        if self.values.shape == self.shape:
            return pixels, self.values[pixels] + self._extra[pixels]
        up, across = (fine / count for fine, count in zip(self.values.shape, self.shape, strict=True))
        rows, columns = (
            slice(max(int(span.start / step) - 1, 0), min(int(span.stop / step) + 2, count))
            for span, step, count in zip(pixels, (up, across), self.shape, strict=True)
        )
        height, width = self.values.shape
        box = (
            columns.start * across,
            rows.start * up,
            min(columns.stop * across, width),
            min(rows.stop * up, height),
        )
        extra = self._extra[rows, columns]
        return (rows, columns), resample(self.values, (len(extra), extra.shape[1]), box) + extra

    def resize(self, shape: tuple[int, int]) -> None:
        """To a grid of this shape. The lower left stays, and what is new repeats the edge."""
        sides = zip(self.values.shape, self.shape, shape, strict=True)
        rows, columns = (np.minimum(np.arange(round(fine * new / old)), fine - 1) for fine, old, new in sides)
        self.values, self.shape = self.values[rows[:, None], columns], shape

    def changes(self) -> tuple[list[Value], dict[Path, bytes]]:
        """For `Editor.set_values`."""
        editor, key = self.editor, self.key
        low, high = self._range()
        name = self._own_image() or new_name(editor, self.path, f"-{key}.png")
        values = [setting(editor, self.water, key, name)]
        if (low, high) != self.range:
            values.append(setting(editor, self.water, f"{key}_range", [tidy(low, 9), tidy(high, 9)]))
        if key == "bed" and is_array(self.water, key):  # which gave the grid its size
            values.append(sized(editor, self.water, self.shape))
        if isinstance(self.source, str) and name != self.source:
            editor.say(
                f"{self.source} is shared, or no greyscale PNG, so the change is made to a copy, {name}."
            )
        return values, {file_named(editor, name): image_of(self.values, low, high)}

    def commit(self, label: str, on_stage: bool = False) -> None:
        """It is taken back if a script keeps it from loading as it is.

        If it is `on_stage` already, and only its image changes, a large stage is not built again.
        """
        editor, wanted = self.editor, self._on_grid(self.values) + self._extra
        name, (low, high), done = self.water.name, self._range(), len(editor.workspace.done)
        values, files = self.changes()
        is_plain = (
            all(editor.text.get(path, key) == raw for path, key, raw in values) and not self._extra.any()
        )
        if on_stage and is_plain and len(editor.stage.nodes) > MANY_NODES:
            editor.edit(label, files=files, on_stage=True)
            return
        editor.set_values(label, values, files)
        water = editor.stage.live(self.path)
        found = np.asarray(getattr(water.solver, self.key)) if isinstance(water, Water2D) else np.zeros(0)
        if len(editor.workspace.done) == done:
            editor.restage()
        elif found.shape != wanted.shape or np.abs(found - wanted).max() > 1e-4 * max(abs(high - low), 1):
            cause = next((one.message for one in editor.stage.problems if not found.size), "")
            editor.undo()
            editor.workspace.undone.pop()
            raise SceneError(
                cause
                or f"A script sets {name}'s {self.key} as it enters the tree, so it cannot be edited here."
            )

    def _own_image(self) -> str | None:
        """A picture in colour is art as well, and a JPEG cannot hold 16 bits."""
        if (name := own_name(self.editor, self.path, self.key)) is None:
            return None
        with Image.open(find_file(self.editor, name)) as image:
            return name if image.format == "PNG" and image.mode[0] in "LI" and image.mode != "LA" else None

    def _range(self) -> tuple[float, float]:
        """The one that it has, if that will do. Otherwise one with room to spare, as each change rounds."""
        least, most = float(self.values.min()), float(self.values.max())
        if self.range and self.range[0] != self.range[1]:
            slack = abs(self.range[1] - self.range[0]) / WHITE / 2
            if min(self.range) - slack <= least and most <= max(self.range) + slack:
                return self.range
        if self.key != "bed":  # black is the least, so the friction that was there is kept exactly
            return round(least, 9), float(math.floor(most) + 1)
        return range_round(least, most)


def range_round(least: float, most: float) -> tuple[float, float]:
    bottom, top = math.floor(least), math.ceil(most)
    span = next((span for span in SPANS if span >= top - bottom + 3), 2 * MAX_HEIGHT)
    low = max(bottom - (span - (top - bottom)) // 2, -MAX_HEIGHT)
    return low, min(low + span, MAX_HEIGHT)


def image_of(values: F64, low: float, high: float) -> bytes:
    shades = np.rint(np.clip((values[::-1] - low) / (high - low), 0, 1) * WHITE).astype(np.uint16)
    Image.fromarray(shades).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def is_array(water: Water2D, key: str) -> bool:
    return not isinstance(value := getattr(water, key), str) and np.ndim(value) > 0


def sized(editor: Editor, water: Water2D, shape: tuple[int, int]) -> Value:
    """A side view's height is that of its walls, and stays."""
    height = written(editor, water, "size")[1] if water.side_view else shape[0] * water.cell_size
    return setting(editor, water, "size", [tidy(shape[1] * water.cell_size, 6), tidy(height, 6)])


def with_images(bench: Workbench, water: Water2D, keys: tuple[str, ...], then: Callable[[], object]) -> None:
    """Goes on if none of these is an array. Otherwise it asks to make the first that is an image."""
    if (key := next((key for key in keys if is_array(water, key)), None)) is None:
        then()
        return
    editor, path = bench.editor, path_of(bench.editor, water)
    origin = (
        "written out in this file" if key in editor.text.keys(path) else "made by a script or another scene"
    )

    def convert() -> None:
        if isinstance(found := editor.stage.live(path), Water2D):
            with editor.reporting():
                Relief(editor, found, key).commit(f"Keep the {key} as an image")

    question = f"{water.name}'s {key} is an array, {origin}. To edit it here, an image takes its place."
    bench.dialogs.ask(f"Keep the {key} as an image?", question, {"Make the image": convert, "Cancel": None})
