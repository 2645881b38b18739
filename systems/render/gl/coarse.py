"""Below full quality, fluids are shaded at fewer pixels and stretched. Sprites and text stay sharp."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.gl.frame import Frame, Toolkit
from tidewright.systems.render.gl.large_image import rectangles
from tidewright.systems.render.gl.surface import Surface, clear
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.protocols import Bounds

Cells = tuple[int, int, int, int]
"""A block of a surface's cells: left, first row, right and end row. The top row is the first."""
COLUMNS, ROWS = 80, 45
EVERYWHERE = (0, 0, COLUMNS, ROWS)
MARGIN = 0.25
"""Of a cell, since stretching smears an edge outwards."""


def resolution(quality: float) -> float:
    """Stretching costs too, so a scale just below 1 would gain nothing."""
    return 1.0 if quality >= 0.9 else 2 / 3 if quality >= 0.5 else 1 / 2


def cells_of(bounds: Bounds, frame: Frame) -> Cells:
    pose, per_pixel = frame.layer_to_pixels.compose(frame.pose), (COLUMNS / frame.size.x, ROWS / frame.size.y)
    corners = [pose.to_outer(Vector2(x, y)) * per_pixel for x in bounds[::2] for y in bounds[1::2]]
    if not math.isfinite(sum(map(sum, corners))):
        return EVERYWHERE
    across, down = [corner.x for corner in corners], [ROWS - corner.y for corner in corners]
    left, top = (max(math.floor(min(places) - MARGIN), 0) for places in (across, down))
    right, bottom = (max(math.ceil(max(places) + MARGIN), 0) for places in (across, down))
    return left, top, right, bottom


def stretch(
    kit: Toolkit, source: Surface, blocks: Sequence[Sequence[int]] = (EVERYWHERE,), *, pictures: bool = True
) -> None:
    """Draw parts of `source` over the same parts of the current target. `pictures` blend in the usual way."""
    program = kit.program("render/stretch.vert.glsl", "render/image.frag.glsl", TINTED=0)
    source.texture.use(0)
    kit.group(pictures)
    for left, top, right, bottom in blocks:
        set_uniforms(program, {"area": (left / COLUMNS, top / ROWS, right / COLUMNS, bottom / ROWS)})
        kit.quad.render(program)


@contextlib.contextmanager
def through(kit: Toolkit, layer: Surface, painted: tuple[Cells, ...]) -> Iterator[None]:
    """What is drawn within goes into `layer`, whose `painted` cells are then stretched over the frame."""
    with layer.framebuffer.activate():
        clear(Color(0.0, 0.0, 0.0, 0.0))
        yield
    kit.queued = None  # a change of target has flushed it
    stretch(kit, layer, _without_overlap(painted))


@functools.lru_cache(maxsize=64)
def _without_overlap(blocks: tuple[Cells, ...]) -> list[list[int]]:
    covered = np.zeros((ROWS, COLUMNS), bool)
    for left, top, right, bottom in blocks:
        covered[top:bottom, left:right] = True
    return rectangles(covered)
