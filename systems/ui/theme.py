"""The look of the engine's own interface. assets/README.md has the art direction."""

from tidewright.ecs.color import Color
from tidewright.ecs.vector import Point
from tidewright.systems.render.canvas import Canvas

INK = Color.of("#14233c")
DEEP_SEA = Color.of("#12476b")
SHALLOWS = Color.of("#6fd6cf")
PARCHMENT = Color.of("#fbf1dc")
GOLD = Color.of("#ffc857")
EMBER = Color.of("#ff7a3c")
FAINT = PARCHMENT.with_alpha(0.18)


def draw_panel(canvas: Canvas, position: Point, size: Point, radius: float = 14.0) -> None:
    """A slab of deep water with a fine rim."""
    top = INK.lerp(DEEP_SEA, 0.45).with_alpha(0.93)
    canvas.draw_rect(position, size, top, radius=radius, bottom_color=INK.with_alpha(0.95))
    canvas.draw_rect(position, size, GOLD.with_alpha(0.55), radius=radius, width=1.5, bottom_color=FAINT)
