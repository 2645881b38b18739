"""A first try of the flume."""

from __future__ import annotations

from collections.abc import Iterator

import tidewright as tw
from tidewright.scenes.sandbox.flume.flume import Flume

OPEN_SKY = tw.Vector2(18.0, 11.0)


def lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    flume: Flume = coach.scene
    guide, plug = flume.guide, flume.works.nearest_plug(OPEN_SKY)
    flume.paddle.automatic = False

    yield tw.Lesson("Seen from the side, water can **pour, splash and curl**. Nothing can go wrong here.")
    yield tw.Lesson(
        "Point with the mouse or {up} {left} {down} {right}, and hold {fire} to **pour**.",
        until=lambda: flume.jug.poured_volume > 1.5,
        point_at=lambda: guide("pour", OPEN_SKY),
    )
    yield tw.Lesson(
        "Take the **walls** with {next}. Hold {fire} as you move, to draw a bowl. {other} erases.",
        until=lambda: len(flume.pieces("stones")) >= 8 and flume.wall_end is None,
        point_at=lambda: guide("wall", OPEN_SKY),
    )
    plug.set_pulled(False)
    yield tw.Lesson(
        "Take the **plugs**, and pull the one in the cask's side with {fire}.",
        until=lambda: plug.pulled,
        point_at=lambda: guide("plug", plug.position),
    )
    yield tw.Lesson(
        "Take the **fireball**, and throw one at the sea with {fire}.",
        until=lambda: flume.pieces("shots"),
        point_at=lambda: guide("fireball", tw.Vector2(14.0, 5.0)),
    )
    flume.paddle.automatic = False
    yield tw.Lesson(
        "Last, take the **paddle**, send a wave with {fire}, and watch the beach.",
        until=lambda: flume.paddle.phase == "pushing",
        point_at=lambda: guide("paddle"),
    )
    flume.paddle.automatic = True
