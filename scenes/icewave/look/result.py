"""The card that ends a solo run. It lies at the side, clear of the rider and of the menu that follows."""

from __future__ import annotations

from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.icewave.assist import is_assisted
from tidewright.scenes.icewave.look.records import KEPT, Entry, Records
from tidewright.scenes.icewave.look.style import FROST, GOLD, INK, PARCHMENT, Screen, draw_plate, draw_text
from tidewright.scenes.icewave.ride import Solo

WIDE, ROW = 280, 27
TABLE = 46 + ROW * KEPT


def draw_result(canvas: tw.Canvas, screen: Screen, ride: Solo, records: Records | None) -> None:
    score, x, top, em = ride.scores[0], screen.right - 14 - WIDE / 2, screen.top - 20, screen.em
    table = records.scores if records is not None else []
    _draw_card(canvas, (x, top), 222 + TABLE * bool(table), GOLD)
    draw_text(canvas, "New best!" if records and records.place == 0 else "Time!", (x, top - 28), 22)
    draw_text(canvas, f"{score.points:,}", (x, top - 68), 46, GOLD)
    rows = {"Tricks": score.tricks, "Spray": int(score.spray), "Crowd": score.applause, "Falls": ride.falls}
    for index, (label, value) in enumerate(rows.items()):
        y = top - 114 - ROW * index
        canvas.draw_string(label, (x - 116, y), em(16), FROST)
        canvas.draw_string(f"{value:,}", (x + 116, y), em(17), PARCHMENT, align="right", bold=True)
    if records is not None and table:
        title = f"{ride.reach.title}, assist {'on' if is_assisted(ride.get_tree()) else 'off'}"
        title = title if records.saved else "It could not be saved"
        canvas.draw_line((x - 116, top - 218), (x + 116, top - 218), FROST.with_alpha(0.4), 1)
        _draw_table(canvas, screen, (x, top - 218), title, table, records.place)
    if records is not None and records.earlier:
        x, top = screen.left + 14 + WIDE / 2, screen.top - 84
        _draw_card(canvas, (x, top), TABLE + 4, FROST)
        _draw_table(canvas, screen, (x, top), "By the earlier scoring", records.earlier)


def _draw_card(canvas: tw.Canvas, at: tw.Point, tall: float, edge: tw.Color) -> None:
    x, top = at
    canvas.draw_rect((x - WIDE / 2, top - tall), (WIDE, tall), INK, radius=22)  # hides the crowd
    draw_plate(canvas, (x, top - tall / 2), (WIDE, tall), edge)


def _draw_table(
    canvas: tw.Canvas,
    screen: Screen,
    at: tw.Point,
    title: str,
    rows: Sequence[Entry],
    own: int | None = None,
) -> None:
    (x, top), em = at, screen.em
    draw_text(canvas, title, (x, top - 22), em(15), FROST)
    for place in range(KEPT):
        y, color = top - 52 - ROW * place, GOLD if place == own else PARCHMENT
        canvas.draw_string(str(place + 1), (x - 120, y), em(15), color.with_alpha(0.7))
        if place < len(rows):
            entry = rows[place]
            canvas.draw_string(f"{entry.points:,}", (x - 6, y), em(17), color, align="right", bold=True)
            canvas.draw_string(entry.day, (x + 122, y), em(14), color.with_alpha(0.7), align="right")
        else:
            canvas.draw_line((x - 32, y), (x - 8, y), FROST.with_alpha(0.4), 2)
