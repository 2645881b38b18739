"""Lets an `Arcade2D` draw with Arcade, through a camera of the node's own."""

from __future__ import annotations

from typing import Any

from pyglet import gl as raw
from pyglet.math import Mat4

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.render.arcade_node import Arcade2D
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.gl.frame import Frame
from tidewright.systems.render.kernels.sprites import PIXELS_PER_METRE
from tidewright.systems.render.protocols import Painter

DEPTH = 100
"""Arcade's own cameras show a sprite's `depth` this far either way."""
OVER = raw.GL_SRC_ALPHA, raw.GL_ONE_MINUS_SRC_ALPHA, raw.GL_ONE, raw.GL_ONE_MINUS_SRC_ALPHA
"""Arcade's usual blending squares alpha, which would let a layer behind a lit world show through."""


class ArcadePainter(Painter[Arcade2D]):
    def paint(self, node: Arcade2D, frame: Frame) -> None:
        context: Any = frame.kit.context
        if (pixels := node.pixels_per_unit) is None:
            pixels = 1 if any(isinstance(one, CanvasLayer) for one in ancestors(node)) else PIXELS_PER_METRE
        if not pixels > 0:
            raise InvalidValueError(f"The pixels_per_unit of {node!r} must be above 0, not {pixels!r}.")
        a, b, _, c, d, _, x, y, _ = frame.to_clip(frame.pose._replace(scale=frame.pose.scale / pixels))
        # Arcade drops sprites that are out of view by the size that its projection alone gives them.
        across, up = abs(a) + abs(c) or 1.0, abs(b) + abs(d) or 1.0
        projection = Mat4(across, 0, 0, 0, 0, up, 0, 0, 0, 0, -1 / DEPTH, 0, x, y, 0, 1)
        view = Mat4(a / across, b / up, 0, 0, c / across, d / up, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
        target, before = context.active_framebuffer, (context.projection_matrix, context.view_matrix)
        viewport = target.viewport
        context.projection_matrix, context.view_matrix = projection, view
        context.bind_window_block()
        context.blend_func = context.BLEND_DEFAULT = OVER  # its sprite lists go back to the default
        try:
            node._draw_arcade()
        finally:
            del context.BLEND_DEFAULT
            context.projection_matrix, context.view_matrix = before
            context.active_program = None  # pyglet's text uses programs behind Arcade's back
            target.use(force=True)
            target.viewport = viewport
            context.enable_only(context.BLEND)
            context.blend_func = context.ONE, context.ONE_MINUS_SRC_ALPHA
            raw.glBlendEquation(raw.GL_FUNC_ADD)
            frame.fluids.forget_binding()
