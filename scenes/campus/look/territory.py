"""The ground on screen, with each sector edged in its owner's colour and lit when it may be chosen."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageChops

import tidewright as tw
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.ground import Ground

LIGHT, FLOOD, CREST = "#fffbd8", "#1f9ad0", "#eafcff"
EDGING = [round(255 * (0.17 + 0.8 * (level / 255) ** 0.8)) for level in range(256)]
LIGHTING = [round(255 * (0.4 + 0.6 * level / 255)) for level in range(256)]


class Patch:
    """One sector's part of the picture."""

    def __init__(self, ground: Ground, sector: int) -> None:
        own = ground.sectors == sector
        left, top, right, bottom = Image.fromarray(own).getbbox() or (0, 0, 1, 1)
        self.area = np.s_[top:bottom, left:right]
        self.own, self.plain = own[self.area], Image.fromarray(ground.colors[self.area])
        edges, takes = Image.fromarray(ground.edges[self.area]), self.plain.getchannel("A")
        self.edging = ImageChops.multiply(edges.point(EDGING), takes)
        self.lighting = ImageChops.multiply(edges.point(LIGHTING), takes)

    def _flood(self, patch: Image.Image) -> None:
        """Blue, with rows of waves, which need no colour to be seen."""
        y, x = np.mgrid[self.area]
        crests = np.clip(1.6 - abs((y - 5 * abs(np.sin(x / 7))) % 16 - 8), 0, 1)
        takes = np.asarray(self.plain.getchannel("A"))
        for color, cover in ((FLOOD, 0.5), (CREST, 0.7 * crests)):
            patch.paste(color, mask=Image.fromarray((cover * takes).astype(np.uint8)))

    def paint(self, picture: np.ndarray, tint: tw.Color | None, light: float, floods: bool) -> None:
        patch = self.plain.copy()
        if floods:
            self._flood(patch)
        if tint is not None:
            patch.paste(tuple(round(255 * channel) for channel in tint), mask=self.edging)
        if light:
            patch.paste(LIGHT, mask=self.lighting.point([round(level * light) for level in range(256)]))
        patch.putalpha(255)
        pixels = np.asarray(patch).view(np.uint32)
        np.copyto(picture[self.area].view(np.uint32), pixels, where=self.own[..., None])


class Territory(tw.Node2D):
    """Set `tints`, `lights` and `flood`; only the sectors that change are painted again."""

    def __init__(self, ground: Ground, count: int) -> None:
        self.picture = ground.colors.copy()
        self.picture[..., 3] = 255
        super().__init__(z_index=style.GROUND, cosmetic=True)
        self._shown = self.picture.view()
        self.patches = [Patch(ground, sector) for sector in range(count)]
        self.tints: list[tw.Color | None] = [None] * count
        self.lights: dict[int, float] = {}
        self.flood: list[int] = []
        self.painted: list[tuple[tw.Color | None, float, bool]] = [(None, 0.0, False)] * count

    def _process(self, delta: float) -> None:
        wanted = [
            (tint, self.lights.get(sector, 0.0), sector in self.flood)
            for sector, tint in enumerate(self.tints)
        ]
        if wanted != self.painted:
            for patch, look, old in zip(self.patches, wanted, self.painted, strict=True):
                if look != old:
                    patch.paint(self.picture, *look)
            self.painted = wanted
            self._shown = self.picture.view()  # a new array is uploaded afresh

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_texture(self._shown, (16, 9), (32, 18))
