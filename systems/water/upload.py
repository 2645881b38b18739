"""Copies a window of a water that lives on the CPU into textures. The rest need never reach the GPU."""

from __future__ import annotations

from typing import Any

import numpy as np
from arcade import ArcadeContext, gl

from tidewright.systems.water.solver import Water
from tidewright.systems.water.window import CellWindow

REACH = 3
"""How many cells beyond its own the prepass reads."""
_LAYERS = "flow", "froth", "dye", "cover"
_BLANK = np.zeros((4, 3, 3), np.float32)


def worth_uploading(water: Water, window: CellWindow) -> bool:
    (columns, rows), whole = window.size, water.shape[0] * water.shape[1]
    return water.backend == "numpy" and window.columns.step == 1 and 2 * columns * rows < whole


class WindowUpload:
    def __init__(self) -> None:
        self._textures: dict[str, gl.Texture2D] = {}

    def bind(
        self, context: ArcadeContext, water: Water, window: CellWindow, first_unit: int
    ) -> dict[str, Any]:
        """As `Water.bind`, for shaders that read whole cells."""
        grid, backend = water._basin.grid, water._basin.backend
        left, right = max(window.columns.start - REACH, 0), window.columns.stop + REACH
        bottom, top = max(window.rows.start - REACH, 0), window.rows.stop + REACH
        uniforms: dict[str, Any] = {"water_cells": water.shape[::-1], "water_cell_size": water.cell_size}
        for unit, layer in enumerate(_LAYERS, first_unit):
            values = (
                grid.inner(backend.read(layer))[:, bottom:top, left:right] if backend.has(layer) else _BLANK
            )
            channels, rows, columns = values.shape
            texture = self._textures.get(layer)
            if texture is None or (texture.size, texture.components) != ((columns, rows), channels):
                texture = self._textures[layer] = context.texture(
                    (columns, rows), components=channels, dtype="f4"
                )
            texture.write(np.stack(list(values), axis=-1).tobytes())
            texture.use(unit)
            uniforms[f"water_{layer}_map"] = unit
        return uniforms | {"water_layout": (-left, -bottom, 0, 0)}
