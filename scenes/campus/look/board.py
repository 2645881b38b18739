"""A map on screen: its ground, scenery, bridges and signs, and who owns what."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.campus.chart import SCENERY, WIDTH, Chart
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.ground import paint_ground
from tidewright.scenes.campus.look.lake import Lake
from tidewright.scenes.campus.look.motion import Unit
from tidewright.scenes.campus.look.style import GOLD, INK, PARCHMENT, PIXELS_A_METRE, in_world
from tidewright.scenes.campus.look.territory import Territory
from tidewright.scenes.campus.state import NOBODY, Campus, StormyCampus

FOOT = 8
"""Pixels from the bottom of a scenery picture to the ground that it stands on."""
FLAT = ("pitch", "track")


class Signs(tw.Node2D):
    """The sectors' names. A landmark's is gilded, and shows what it gives."""

    chart: Chart

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_cached(self._draw_signs, self.chart)

    def _draw_signs(self, canvas: tw.Canvas, chart: Chart) -> None:
        scale = canvas.text_scale
        for sector in chart.sectors:
            (x, y), size = style.on_screen(sector.label), scale * (13 if sector.landmark else 12)
            half = canvas.get_string_width(sector.name, size, True) / 2 + 7 / scale
            if sector.landmark:
                x = min(x + 10, WIDTH - half - 2)
                plate = (x - half - 14, y - 10), (2 * half + 14, 20)
                canvas.draw_rect(*plate, "#ffe29a", radius=10, bottom_color=GOLD)
                canvas.draw_circle((x - half - 11, y), 15, INK)
                canvas.draw_circle((x - half - 11, y), 15, GOLD, width=2)
                canvas.draw_texture(style.art(sector.landmark), (x - half - 11, y), (23, 23))
            else:
                canvas.draw_rect(
                    (x - half, y - 8 * scale), (2 * half, 16 * scale), INK.with_alpha(0.62), radius=8
                )
            color = INK if sector.landmark else PARCHMENT
            canvas.draw_string(sector.name, (x, y), size, color, align="center", bold=True)


class Board(tw.Node2D):
    chart: Chart

    def _ready(self) -> None:
        self.ground = paint_ground(self.chart)
        self.stands = [in_world(sector.stand) for sector in self.chart.sectors]
        self.world = self.get_tree().world
        self.territory = self.add_child(Territory(self.ground, len(self.stands)))
        self.lake = self.add_child(Lake(chart=self.chart, ground=self.ground))
        plants = self.ground.plants[:: 1 if self.get_tree().quality > 0.5 else 2]
        for item in sorted((*self.chart.scenery, *plants), key=lambda item: item.at[1]):
            place = tw.Transform(position=in_world(item.at), scale=tw.Vector2(item.size, item.size))
            layer = tw.Appearance(z_index=style.BRIDGES if item.kind in FLAT else style.SCENERY)
            self.world.spawn(place, style.sprite(item.kind, SCENERY[item.kind], FOOT), layer)
        for crossing in self.chart.crossings:
            if not crossing.by_boat:
                start, end = (in_world(point) for point in crossing.route.tolist())
                span = end - start
                place = tw.Transform(position=start + span / 2, rotation=span.angle())
                picture = style.sprite("bridge", (span.length() * PIXELS_A_METRE * 1.12, 32))
                self.world.spawn(place, picture, tw.Appearance(z_index=style.BRIDGES))
        self.markers = []
        for stand in self.stands:
            picture = style.sprite("marker_0", (29, 43), FOOT)
            layer = tw.Appearance(z_index=style.SIGNS, visible=False)
            self.markers.append(self.world.spawn(tw.Transform(position=stand), picture, layer))
        self.add_child(Signs(chart=self.chart, scale=style.IN_PIXELS, z_index=style.SIGNS))

    def clear(self) -> None:
        """Free the board, and every entity that stands on it."""
        for kind in (Unit, tw.Journey):
            for entity, _ in self.world.query(kind):
                self.world.remove(entity, kind)
        loose = [entity for entity, _ in self.world.query(tw.Sprite) if not self.world.has(entity, tw.Node)]
        self.world.despawn(loose)
        self.free()

    def sector_at(self, point: tw.Vector2) -> int | None:
        return self.ground.sector_at(style.on_map(point))

    def show_owners(self, view: Campus) -> None:
        self.territory.tints = [
            None if owner == NOBODY else style.ground_color(self, owner) for owner in view.owners
        ]
        self.territory.flood = view.flood if isinstance(view, StormyCampus) and not view.ending else []
        for owner, level, marker in zip(view.owners, view.levels, self.markers, strict=True):
            self.world.get(marker, tw.Appearance).visible = owner != NOBODY and not level
            self.world.get(marker, tw.Sprite).texture = style.art(
                f"marker_{style.livery(self, max(owner, 0))}"
            )
