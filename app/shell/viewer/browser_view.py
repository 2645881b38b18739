"""A page of the browser's cards, and what can be done with the chosen one."""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.pages.page import draw_heading
from tidewright.shell.viewer.base import ReplayScreen, Shortcut
from tidewright.shell.viewer.listing import Card
from tidewright.shell.widgets.badges import MUTED, Area, draw_badge, draw_pill, draw_star
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.library import KEPT_REPLAYS
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided

COLUMNS, ROWS = 4, 2
PER_PAGE = COLUMNS * ROWS
CARD, GAP, INSET = Vector2(288, 232), 16, 8
PICTURE = Vector2(272, 153)


ACTIONS = (
    Shortcut("leave", Area(40, 36, 140, 46), "Back", "{escape}", "B"),
    Shortcut("delete", Area(588, 36, 150, 46), "Delete", "{delete}", "LS"),
    Shortcut("star", Area(750, 36, 140, 46), "Star", "{s}", "Y"),
    Shortcut("continue", Area(902, 36, 164, 46), "Continue", "{c}", "X"),
    Shortcut("watch", Area(1078, 36, 162, 46), "Watch", "{enter}", "A"),
)
PAGE_TURNS = {"previous_page": Area(1066, 644, 40, 34), "next_page": Area(1200, 644, 40, 34)}


def card_area(index: int) -> Area:
    row, column = divmod(index % PER_PAGE, COLUMNS)
    return Area(40 + column * (CARD.x + GAP), 380 - row * (CARD.y + GAP), *CARD)


def star_area(index: int) -> Area:
    area = card_area(index)
    return Area(area.left + area.width - 46, area.bottom + 30, 38, 38)


class BrowserView(Node2D):
    def __init__(self, screen: ReplayScreen, cards: list[Card]) -> None:
        super().__init__()
        self.cards, self.chosen = cards, 0
        self._screen, self._time = screen, 0.0

    @property
    def shown(self) -> range:
        first = self.chosen - self.chosen % PER_PAGE
        return range(first, min(first + PER_PAGE, len(self.cards)))

    def click(self, pointer: Vector2 | None) -> str:
        """The command that it gives. A click chooses a card, and a second click watches it."""
        for index in self.shown:
            if card_area(index).holds(pointer):
                again, self.chosen = index == self.chosen, index
                return "star" if star_area(index).holds(pointer) else "watch" if again else ""
        areas = {action.command: action.area for action in ACTIONS} | PAGE_TURNS
        return next((command for command, area in areas.items() if area.holds(pointer)), "")

    def offers(self, command: str) -> bool:
        if command == "leave" or not self.cards:
            return command == "leave"
        return command != "continue" or not self.cards[self.chosen].finished

    def _process(self, delta: float) -> None:
        self._time += delta * (not self.get_tree().reduced_motion)

    def _draw(self, canvas: Canvas) -> None:
        self._draw_sea(canvas)
        draw_heading(canvas, "Replays", 44)
        rule = f"Saves and starred replays are kept, and the latest {KEPT_REPLAYS} others."
        canvas.draw_string(rule, (272, 662), 16, MUTED)
        for index in self.shown:
            self._draw_card(canvas, self.cards[index], index)
        if not self.cards:
            canvas.draw_string("Nothing here yet", (640, 400), 32, theme.PARCHMENT, align="center", bold=True)
            reason = "Every match that you play is recorded."
            canvas.draw_string(reason, (640, 360), 18, MUTED, align="center")
        if len(self.cards) > PER_PAGE:
            self._draw_pager(canvas)
        for action in ACTIONS:
            self._draw_action(canvas, action)
        if self._screen.problem:
            draw_badge(canvas, self._screen.problem, (SCREEN.x / 2, 107), 14, theme.GOLD)

    def _draw_sea(self, canvas: Canvas) -> None:
        canvas.draw_rect((-2, -2), SCREEN + (4, 4), theme.INK, bottom_color=theme.DEEP_SEA)
        x = np.linspace(-10, SCREEN.x + 10, 90)
        for swell in range(7):
            y = 20 + swell * 26 + swell**2 * 9 + 7 * np.sin(x / (70 + 9 * swell) + self._time / 2 + 2 * swell)
            color = theme.DEEP_SEA.lerp(theme.INK, float(y.mean()) / SCREEN.y).lerp(theme.SHALLOWS, 0.09)
            canvas.draw_polyline(np.column_stack((x, y)), color, 2)

    def _draw_card(self, canvas: Canvas, card: Card, index: int) -> None:
        area, chosen = card_area(index), index == self.chosen
        corner = Vector2(area.left, area.bottom)
        if chosen:
            canvas.draw_rect(corner, CARD, theme.GOLD.with_alpha(0.55), radius=14, softness=10)
        canvas.draw_rect(corner, CARD, theme.INK.lerp(theme.DEEP_SEA, 0.4), radius=14, bottom_color=theme.INK)
        canvas.draw_rect(corner, CARD, theme.GOLD if chosen else theme.FAINT, radius=14, width=1.5 + chosen)
        low = corner + (INSET, CARD.y - INSET - PICTURE.y)
        if card.picture:
            canvas.draw_texture(card.picture, low + PICTURE / 2, PICTURE)
        else:
            canvas.draw_rect(low, PICTURE, theme.INK, radius=7, bottom_color=theme.DEEP_SEA)
            canvas.draw_texture("ui/icon.png", low + PICTURE / 2, (64, 64), theme.PARCHMENT.with_alpha(0.3))
        if card.length:
            width = canvas.get_string_width(card.length, 12, True)
            draw_badge(canvas, card.length, low + (PICTURE.x - width / 2 - 16, 17), 12, theme.PARCHMENT)
        title = elided(card.title, 19, 222, True)
        canvas.draw_string(title, corner + (16, 49), 19, theme.PARCHMENT, bold=True)
        used = canvas.get_string_width(title, 19, True) + 10
        if used < 170:
            canvas.draw_string(elided(card.mode, 15, 222 - used, False), corner + (16 + used, 48), 15, MUTED)
        status, color = elided(card.status, 14, 112, True), theme.GOLD if card.finished else theme.SHALLOWS
        canvas.draw_string(status, corner + (16, 22), 14, color, bold=True)
        canvas.draw_string(card.caption, corner + (CARD.x - 16, 22), 13, MUTED, align="right")
        star = star_area(index)
        bright = card.starred or star.holds(self._screen.pointer)
        color = theme.GOLD if bright else theme.INK.lerp(theme.PARCHMENT, 0.4)
        draw_star(canvas, star.center, 11, color, card.starred)

    def _draw_pager(self, canvas: Canvas) -> None:
        text = f"{self.chosen // PER_PAGE + 1} of {math.ceil(len(self.cards) / PER_PAGE)}"
        canvas.draw_string(text, (1153, 661), 17, theme.PARCHMENT, align="center", bold=True)
        for way, area in zip((-1, 1), PAGE_TURNS.values(), strict=True):
            color = draw_pill(canvas, area, hovered=area.holds(self._screen.pointer))
            tip = area.center + (3 * way, 0)
            canvas.draw_polyline([tip + (-6 * way, 6), tip, tip + (-6 * way, -6)], color, 2.5)

    def _draw_action(self, canvas: Canvas, action: Shortcut) -> None:
        area = action.area
        if not self.offers(action.command):
            if self.cards:
                draw_pill(canvas, area)
                canvas.draw_string(action.text, area.center, 18, theme.FAINT, align="center", bold=True)
            return
        canvas.draw_rect(area[:2], area[2:], theme.INK.lerp(theme.DEEP_SEA, 0.3), radius=area.height / 2)
        hovered = area.holds(self._screen.pointer)
        color = draw_pill(canvas, area, lit=action.command == "watch", hovered=hovered)
        prompt = action.prompt(self._screen.keys.by_pad)
        text = "Unstar" if action.command == "star" and self.cards[self.chosen].starred else action.text
        cap = canvas.get_prompt_width(prompt, 12)
        left = area.center - ((cap + 10 + canvas.get_string_width(text, 18, True)) / 2, 0)
        canvas.draw_prompt(prompt, left + (0, 1), 12)
        canvas.draw_string(text, left + (cap + 10, 0), 18, color, bold=True)
