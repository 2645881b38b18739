"""The renderer's loops, in the order of a frame: placing, strokes, sprites, batching and births.

They are only for show, so they use the platform's sine.
"""

from tidewright.systems.render.kernels import batching, births, placing, sprites, strokes

__all__ = ["batching", "births", "placing", "sprites", "strokes"]
