"""The end of a match: its best moment, again and again, beside what each castle did."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.look import panels
from tidewright.scenes.duel.look.climate import GOLD, INK, PARCHMENT, TEAM_COLORS
from tidewright.scenes.duel.look.highlight import AREA, Highlight
from tidewright.scenes.duel.look.hud import VERDICT_SECONDS

ROWS = {
    "Shots and casts": "shots",
    "Sunk by fireballs": "hit",
    "Sunk by waves": "swamped",
    "Sunk by specials": "smitten",
    "Backfires": "backfires",
    "Pearls collected": "pearls",
    "Ships landed": "landed",
}
BOTTOM, TOP = 186.0, 640.0
"""Between the closing menu and the lives."""
FILM, ZOOM, TABLE_WIDTH = tw.Vector2(116, 216), 17.0, 420.0


class Summary(tw.Node2D):
    duel: Duel | None = None

    def _ready(self) -> None:
        corner = FILM - AREA.position * ZOOM
        self.highlight = self.add_child(Highlight(position=corner, scale=(ZOOM, ZOOM)))

    def _process(self, delta: float) -> None:
        if (duel := self.duel) is not None:
            since = duel.phase_time - VERDICT_SECONDS
            self.highlight.playing_for = since if self.get_tree().finished and since >= 0 else None
            if self.highlight.playing_for is None:
                self.highlight.film(duel)

    def _draw(self, canvas: tw.Canvas) -> None:
        if self.duel is None or self.highlight.playing_for is None:
            return
        clip, scale = self.highlight.best, self.get_tree().text_scale
        right = 1194 if clip else panels.MIDDLE + TABLE_WIDTH / 2 + 30
        corner, size = (1280 - right, BOTTOM), (2 * right - 1280, TOP - BOTTOM)
        canvas.draw_rect(corner, size, INK.with_alpha(0.94), radius=22)
        canvas.draw_rect(corner, size, GOLD.lerp(INK, 0.35), radius=22, width=2)
        self._draw_table(canvas, self.duel, right - 30 - TABLE_WIDTH, scale)
        if clip is not None:
            canvas.draw_rect(FILM - (3, 3), AREA.size * ZOOM + (6, 6), TEAM_COLORS[clip.team], radius=4)
            canvas.draw_string("Best moment", (FILM.x, TOP - 36), 24, GOLD, bold=True)
            feat = (
                f"{tuning.TEAM_NAMES[clip.team]} sinks {clip.sunk} at once"
                if clip.sunk > 1
                else "A ship goes down"
            )
            place = FILM.x + AREA.size.x * ZOOM, TOP - 36
            canvas.draw_string(feat, place, 18 * scale, PARCHMENT, align="right")

    def _draw_table(self, canvas: tw.Canvas, duel: Duel, left: float, scale: float) -> None:
        castles = duel.castles[:1] if duel.drill else duel.castles
        columns = [left + TABLE_WIDTH - 50 - 90 * index for index in range(len(castles))][::-1]
        for castle, x in zip(castles, columns, strict=True):
            canvas.draw_texture(f"ui/emblem_{tuning.TEAM_ART[castle.seat]}.png", (x, TOP - 40), (50, 50))
        for row, (label, field) in enumerate(ROWS.items()):
            y = TOP - 93 - 51 * row
            if row % 2 == 0:
                canvas.draw_rect((left + 12, y - 23), (TABLE_WIDTH - 12, 46), (1, 1, 1, 0.07), radius=10)
            canvas.draw_string(label, (left + 26, y), 17 * scale, PARCHMENT)
            for castle, x in zip(castles, columns, strict=True):
                count = str(getattr(castle.record, field))
                canvas.draw_string(count, (x, y), 20 * scale, PARCHMENT, align="center", bold=True)
