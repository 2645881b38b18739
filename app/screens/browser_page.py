"""Draws the browser: a page of cards, and what can be done with the chosen one."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tidewright.ecs.node2d import Node2D
from tidewright.ecs.vector import Vector2
from tidewright.screens.chips import MUTED, Area, draw_chip, draw_pill, draw_star
from tidewright.screens.pages.page import draw_heading
from tidewright.screens.shelf import Card
from tidewright.systems.input.bindings import label_of
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.library import KEPT_REPLAYS
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided

if TYPE_CHECKING:
    from tidewright.screens.browser import BrowserScreen

COLUMNS, ROWS = 4, 2
PER_PAGE = COLUMNS * ROWS
CARD, GAP, INSET = Vector2(288, 232), 16, 8
PICTURE = Vector2(272, 153)


class Action(NamedTuple):
    command: str
    area: Area
    text: str
    keyboard: str
    pad: str


ACTIONS = (
    Action("leave", Area(40, 36, 140, 46), "Back", "key:escape", "B"),
    Action("delete", Area(588, 36, 150, 46), "Delete", "key:delete", "LS"),
    Action("star", Area(750, 36, 140, 46), "Star", "key:s", "Y"),
    Action("continue", Area(902, 36, 164, 46), "Continue", "key:c", "X"),
    Action("watch", Area(1078, 36, 162, 46), "Watch", "key:enter", "A"),
)
PAGE_TURNS = {"previous_page": Area(1066, 644, 40, 34), "next_page": Area(1200, 644, 40, 34)}


def card_area(index: int) -> Area:
    row, column = divmod(index % PER_PAGE, COLUMNS)
    return Area(40 + column * (CARD.x + GAP), 380 - row * (CARD.y + GAP), *CARD)


def star_area(index: int) -> Area:
    area = card_area(index)
    return Area(area.left + area.width - 46, area.bottom + 30, 38, 38)


class BrowserPage(Node2D):
    def __init__(self, browser: BrowserScreen) -> None:
        super().__init__()
        self.browser, self._time = browser, 0.0

    def _process(self, delta: float) -> None:
        self._time += delta * (not self.get_tree().reduced_motion)

    def _draw(self, canvas: Canvas) -> None:
        browser = self.browser
        self._draw_sea(canvas)
        draw_heading(canvas, "Replays", 44)
        rule = f"Saves and starred replays are kept, and the latest {KEPT_REPLAYS} others."
        canvas.draw_string(rule, (272, 662), 16, MUTED)
        for index in browser.shown:
            self._draw_card(canvas, browser.cards[index], index)
        if not browser.cards:
            canvas.draw_string("Nothing here yet", (640, 400), 32, theme.PARCHMENT, align="center", bold=True)
            canvas.draw_string(
                "Every match that you play is recorded.", (640, 360), 18, MUTED, align="center"
            )
        if len(browser.cards) > PER_PAGE:
            self._draw_pager(canvas)
        for action in ACTIONS:
            self._draw_action(canvas, action)
        if browser.problem:
            draw_chip(canvas, browser.problem, (SCREEN.x / 2, 107), 14, theme.GOLD)

    def _draw_sea(self, canvas: Canvas) -> None:
        canvas.draw_rect((-2, -2), SCREEN + (4, 4), theme.INK, bottom_color=theme.DEEP_SEA)
        x = np.linspace(-10, SCREEN.x + 10, 90)
        for swell in range(7):
            y = 20 + swell * 26 + swell**2 * 9 + 7 * np.sin(x / (70 + 9 * swell) + self._time / 2 + 2 * swell)
            color = theme.DEEP_SEA.lerp(theme.INK, float(y.mean()) / SCREEN.y).lerp(theme.SHALLOWS, 0.09)
            canvas.draw_polyline(np.column_stack((x, y)), color, 2)

    def _draw_card(self, canvas: Canvas, card: Card, index: int) -> None:
        area, chosen = card_area(index), index == self.browser.chosen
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
            draw_chip(canvas, card.length, low + (PICTURE.x - width / 2 - 16, 17), 12, theme.PARCHMENT)
        title = elided(card.title, 19, 222, True)
        canvas.draw_string(title, corner + (16, 49), 19, theme.PARCHMENT, bold=True)
        used = canvas.get_string_width(title, 19, True) + 10
        if used < 170:
            canvas.draw_string(elided(card.mode, 15, 222 - used, False), corner + (16 + used, 48), 15, MUTED)
        status = elided(card.status, 14, 112, True)
        canvas.draw_string(
            status, corner + (16, 22), 14, theme.GOLD if card.finished else theme.SHALLOWS, bold=True
        )
        canvas.draw_string(card.caption, corner + (CARD.x - 16, 22), 13, MUTED, align="right")
        star = star_area(index)
        bright = card.starred or star.holds(self.browser.pointer)
        color = theme.GOLD if bright else theme.INK.lerp(theme.PARCHMENT, 0.4)
        draw_star(canvas, star.center, 11, color, card.starred)

    def _draw_pager(self, canvas: Canvas) -> None:
        browser = self.browser
        text = f"{browser.chosen // PER_PAGE + 1} of {math.ceil(len(browser.cards) / PER_PAGE)}"
        canvas.draw_string(text, (1153, 661), 17, theme.PARCHMENT, align="center", bold=True)
        for way, area in zip((-1, 1), PAGE_TURNS.values(), strict=True):
            color, tip = (
                draw_pill(canvas, area, hovered=area.holds(browser.pointer)),
                area.center + (3 * way, 0),
            )
            canvas.draw_polyline([tip + (-6 * way, 6), tip, tip + (-6 * way, -6)], color, 2.5)

    def _draw_action(self, canvas: Canvas, action: Action) -> None:
        browser, area = self.browser, action.area
        if not browser.offers(action.command):
            if browser.cards:
                draw_pill(canvas, area)
                canvas.draw_string(action.text, area.center, 18, theme.FAINT, align="center", bold=True)
            return
        canvas.draw_rect(area[:2], area[2:], theme.INK.lerp(theme.DEEP_SEA, 0.3), radius=area.height / 2)
        color = draw_pill(canvas, area, lit=action.command == "watch", hovered=area.holds(browser.pointer))
        prompt = action.pad if browser.presses.by_pad else label_of(action.keyboard)
        text = "Unstar" if action.command == "star" and browser.cards[browser.chosen].starred else action.text
        cap = canvas.get_prompt_width(prompt, 12)
        left = area.center - ((cap + 10 + canvas.get_string_width(text, 18, True)) / 2, 0)
        canvas.draw_prompt(prompt, left + (0, 1), 12)
        canvas.draw_string(text, left + (cap + 10, 0), 18, color, bold=True)
