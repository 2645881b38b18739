"""The flume's toolbar, and the gauges of what is left to build with."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox.flume.flume import DYES, MOST, Flume
from tidewright.scenes.sandbox.flume.paddle import PERIOD
from tidewright.scenes.sandbox.toolbar import GOLD, INK, PARCHMENT, ToolboxView

WATER, FULL = "#6fd6cf", "#ff7a3c"
GAUGE_LENGTH = 80


class FlumeBar(ToolboxView):
    @property
    def toolbox(self) -> Flume:
        return self.get_node("../..", Flume)

    def _draw(self, canvas: tw.Canvas) -> None:
        flume = self.toolbox
        water = flume.liquid.particle_count / (flume.liquid.max_particles or 1)
        stones, cargo = (len(flume.pieces(group)) / MOST[group] for group in ("stones", "cargo"))
        wave = flume.paddle.automatic * (1 - flume.paddle.wait / PERIOD)
        for x, title, share, color in (
            (24, "Next wave" if flume.paddle.automatic else "Clock stopped", wave, GOLD),
            (140, "Water", water, FULL if water > 0.98 else WATER),
            (996, "Walls", stones, FULL if stones == 1 else PARCHMENT),
            (1112, "Cargo", cargo, FULL if cargo == 1 else PARCHMENT),
        ):
            canvas.draw_cached(_draw_gauge, x, title, round(share * GAUGE_LENGTH), color)
        super()._draw(canvas)

    def _prompts(self) -> list[tuple[str, str]]:
        use, other = super()._prompts()
        if self.toolbox.in_hand.name == "paddle" and not self.toolbox.paddle.automatic:
            other = other[0], "Start its clock"
        return [use, other]

    def _pointer_color(self) -> tw.Color | str:
        return (self.toolbox.in_hand.name == "pour" and DYES[self.toolbox.dye]) or PARCHMENT

    def _targets(self) -> list[tuple[tw.Vector2, float]]:
        flume = self.toolbox
        match flume.in_hand.name:
            case "plug":
                return [(flume.works.nearest_plug(flume.pointer).position, 0.8)]
            case "wheel":
                return [(flume.wheel.position, 2.4)]
            case "paddle":
                return [(flume.paddle.position - (0.3, 0.0), 1.2)]
        return []


def _draw_gauge(canvas: tw.Canvas, x: float, title: str, length: int, color: tw.Color | str) -> None:
    canvas.draw_rect((x, 12), (GAUGE_LENGTH + 24, 44), INK.with_alpha(0.85), radius=14)
    canvas.draw_string(title, (x + 12 + GAUGE_LENGTH / 2, 42), 12, PARCHMENT, align="center")
    canvas.draw_rect((x + 12, 22), (GAUGE_LENGTH, 7), PARCHMENT.with_alpha(0.18), radius=3.5)
    if length:
        canvas.draw_rect((x + 12, 22), (max(length, 7), 7), color, radius=3.5)
