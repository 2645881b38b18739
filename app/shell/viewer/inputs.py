"""Shows what each seat of a replay is pressing, and where it points."""

from __future__ import annotations

from collections.abc import Sequence

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.widgets.badges import MUTED, Area, draw_badge, draw_pill
from tidewright.systems.input.actions import ActionState, InputPort
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided

WIDTH, MARGIN, ROW, FONT = 212.0, 12.0, 27.0, 12.0
LOWEST = 120.0
MOST_ACTIONS = 24


class SeatInputs(Node2D):
    """A card for each seat, stacked up the two sides of the screen."""

    def __init__(self, seats: Sequence[str], players: Sequence[str]) -> None:
        super().__init__(visible=False)
        self.seats, self.players = seats, players

    def _draw(self, canvas: Canvas) -> None:
        world = self.get_tree().world
        state, view = world.resource(ActionState), world.resource(Display).view
        places = _flow(canvas, list(world.resource(InputPort).map.actions)[:MOST_ACTIONS])
        height = 44 - min((area.bottom for area in places.values()), default=0)
        for seat, (name, player) in enumerate(zip(self.seats, self.players, strict=False)):
            corner = Vector2(SCREEN.x - WIDTH - 14 if seat % 2 else 14, LOWEST + seat // 2 * (height + 8))
            theme.draw_panel(canvas, corner, (WIDTH, height))
            top = corner + (MARGIN, height - 20)
            canvas.draw_string(elided(name, 16, 100, True), top, 16, theme.GOLD, bold=True)
            who = " ".join(reversed(player.split(":")))[:14]
            canvas.draw_string(who, top + (WIDTH - 2 * MARGIN, 0), 13, MUTED, align="right")
            for action, place in places.items():
                area = Area(top.x + place.left, top.y - 12 + place.bottom, *place[2:])
                strength = max(state.held.get((seat, action), 0), state.pressed.get((seat, action), 0))
                color = draw_pill(canvas, area, lit=strength > 0.5)
                if 0 < strength < 1:
                    start = Vector2(area.left + 8, area.bottom + 2)
                    canvas.draw_line(start, start + ((area.width - 16) * strength, 0), theme.EMBER, 2.5)
                label = elided(action, FONT, area.width - 12, True)
                canvas.draw_string(label, area.center, FONT, color, align="center", bold=True)
            if seat in state.pointers:
                point = view.to_inner(state.pointers[seat])
                if world.resource(Display).screen.has_point(point):
                    canvas.draw_circle(point, 9, theme.GOLD, width=2.5)
                    draw_badge(canvas, name, point + (0, 26), 11, theme.GOLD)


def _flow(canvas: Canvas, actions: list[str]) -> dict[str, Area]:
    """Each action's place, in rows that run down from the origin."""
    places, x, y, room = {}, 0.0, -ROW, WIDTH - 2 * MARGIN
    for action in actions:
        width = clamp(canvas.get_string_width(action, FONT, True) + 20, (room - 10.1) / 3, room)
        if x + width > room:
            x, y = 0.0, y - ROW
        places[action] = Area(x, y, width, ROW - 5)
        x += width + 5
    return places
