"""Where the instruments go, in a window of any shape and with text of any size."""

from __future__ import annotations

from typing import NamedTuple, cast

import tidewright as tw

GAP = 8
CARD_WIDTH, CARD_HEIGHT = 310, 102


class Layout(NamedTuple):
    """The window's edges are in screen units. Each panel is drawn `scale` times its own units."""

    left: float
    bottom: float
    right: float
    top: float
    scale: float

    @classmethod
    def of(cls, node: tw.Node) -> Layout:
        tree = cast("tw.SceneTree", node.get_tree())
        window = tree.get_visible_rect()
        (left, bottom), (right, top) = window.position, window.end
        return cls(round(left), round(bottom), round(right), round(top), tree.text_scale)

    @property
    def over_cards(self) -> tw.Point:
        return self.left + GAP, self.bottom + 12 + round(CARD_HEIGHT * self.scale)

    @property
    def card_width(self) -> float:
        return min(CARD_WIDTH, ((self.right - self.left - GAP) / 4 - GAP) / self.scale)

    def width_for(self, usual: float) -> float:
        """Of a panel at the left. With larger text it grows no further over the sea than it usually lies."""
        return min(usual, (usual - self.left) / self.scale)

    def place(self, node: tw.Node2D, corner: tw.Point) -> None:
        node.position, node.scale = corner, (self.scale, self.scale)
