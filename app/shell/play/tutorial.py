"""A game's tutorial: a match with a card for the lesson, and a marker where it points."""

from __future__ import annotations

import math
from functools import partial

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.matches.replays import Setup
from tidewright.projects.tutorial import Lesson
from tidewright.shell.play.base import PAUSE_CONTROLS
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.play.menus import EndingMenu
from tidewright.shell.widgets.rich_text import RichText
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme
from tidewright.systems.ui.buttons import draw_tick
from tidewright.systems.ui.menu import Choice
from tidewright.systems.ui.prompt_bar import PromptBar

CONFIRM_CONTROLS = ("key:enter", "key:num_enter", "key:space", "pad:a", "mouse:left")
TICK_SECONDS = 0.9
"""How long a lesson stays up once it is done. Presses that were meant for it do not confirm the next."""
TEXT_WIDTH, TEXT_SIZE, PADDING = 640.0, 20.0, 16.0
RIPPLE_SECONDS = 1.25
GRASS = "#79b256"
PROMPTS = PromptBar(color=None, font_size=12, separation=16, margins=(12, 12))


class TutorialScreen(LiveScreen):
    def __init__(self, setup: Setup, overlay: str | None = None) -> None:
        super().__init__(setup, overlay)
        assert self.match.lessons is not None
        self.lessons, self.title = self.match.lessons, f"{self.title} tutorial"
        self.shown, self.number = self.lessons.lesson, self.lessons.number
        self._ending_ticks = TICK_RATE // 2
        self.ticked = 0.0
        """Seconds left of showing that the lesson is done."""
        self.target: Vector2 | None = None
        self.interface.add_child(LessonCard(self))

    @property
    def over(self) -> bool:
        host = self.match.host
        return self.lessons.lesson is None and not self.ticked and not (host and host.busy)

    @property
    def asking(self) -> bool:
        """Whether the card waits to be confirmed."""
        return self.lessons.holding and self.shown is self.lessons.lesson

    def deliver(self, event: ControlEvent) -> None:
        """While the game is held, presses do not reach it, or they would all act as it went on."""
        tool = event.control in (*PAUSE_CONTROLS, "key:f1", "key:f3", "pad:back")
        on_button = event.control == "mouse:left" and self.gui.hovered is self.menu_button
        if self.pages or self.inspector or tool or on_button or not (self.lessons.holding and event.value):
            super().deliver(event)
        elif self.asking and event.control in CONFIRM_CONTROLS:
            self.context.cues.play("shell/page.wav")
            self.lessons.confirm()
            self.shown, self.number = self.lessons.lesson, self.lessons.number

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self.lessons.holding and not self.setup.game.rules:
            self.clock.blend = 1.0
        if self.ticked:
            self.ticked = max(self.ticked - seconds, 0.0)
            if not self.ticked:
                self.shown, self.number = self.lessons.lesson, self.lessons.number
        elif self.shown is not None and (self.lessons.lesson is None or self.lessons.number != self.number):
            self.ticked = TICK_SECONDS
            self.context.cues.play("shell/done.wav")
        aim = self.shown.point_at if self.shown is not None and not self.ticked else None
        point = aim() if callable(aim) else aim
        self.target = None if point is None else Vector2(*point)

    def _pause_choices(self) -> list[Choice]:
        resume, restart, *rest = super()._pause_choices()
        return [resume, ("Skip the tutorial", self._change_seats), restart, *rest]

    def _ending_menu(self) -> EndingMenu:
        play = "Play a match" if len(self._game.seats) > 1 else "Play"
        choices = [(play, self._change_seats), ("Once more", self._restart), ("Menu", self._leave)]
        away = "Hide" if self.match.tree.finished else "Keep practising"
        return EndingMenu(self, "Tutorial complete", "", choices, away)


class LessonCard(Node2D):
    def __init__(self, screen: TutorialScreen) -> None:
        super().__init__()
        self._screen = screen

    def _draw(self, canvas: Canvas) -> None:
        screen = self._screen
        if screen.shown is not None and not screen.pages:
            if screen.target is not None:
                self._draw_marker(canvas, screen.target)
            self._draw_card(canvas, screen.shown)

    def _draw_marker(self, canvas: Canvas, target: Point) -> None:
        display = self._screen.tree.world.resource(Display)
        center = display.nearest(display.view.to_inner(target), 12)
        # The ring spreads and fades, since one that stood still would hide what it marks.
        age = 0.5 if self.get_tree().reduced_motion else self._screen.gui.seconds / RIPPLE_SECONDS % 1
        beat, radius, alpha = math.sin(math.tau * age), 32 + 20 * age, math.sin(math.pi * age)
        canvas.draw_circle(center, radius + 1.5, theme.INK.with_alpha(0.5 * alpha), width=6)
        canvas.draw_circle(center, radius, theme.GOLD.with_alpha(alpha), width=3)
        way = -1 if center.y > display.screen.end.y - 110 else 1
        canvas.draw_texture("shell/pointer.png", center + (0, way * (68 + 6 * beat)), (48, 48 * way))

    def _draw_card(self, canvas: Canvas, lesson: Lesson) -> None:
        screen, context = self._screen, self._screen.context
        scale, prompt = canvas.text_scale, partial(context.prompt, screen.seating.map)
        body = RichText(lesson.text, TEXT_SIZE * scale, TEXT_WIDTH, prompt)
        size = Vector2(max(body.width, 330 * scale) + 96, max(body.height, 36) + 2 * PADDING)
        bottom = {"top": SCREEN.y - 84 - size.y, "foot": 52.0}.get(lesson.place, 100.0)
        corner = Vector2((SCREEN.x - size.x) / 2, bottom)
        canvas.draw_rect(corner - (0, 5), size, theme.INK.with_alpha(0.5), radius=18, softness=12)
        canvas.draw_rect(corner, size, theme.PARCHMENT, radius=18, bottom_color="#f3e0b8")
        canvas.draw_rect(corner, size, GRASS if screen.ticked else "#d9973a", radius=18, width=3)
        badge = corner + (38, size.y / 2)
        canvas.draw_circle(badge, 21, GRASS if screen.ticked else theme.DEEP_SEA)
        if screen.ticked:
            draw_tick(canvas, badge - (21, 21), Vector2(42, 42), theme.PARCHMENT)
        else:
            canvas.draw_string(str(screen.number), badge, 21, theme.PARCHMENT, align="center", bold=True)
        body.draw(canvas, corner + (72, (size.y + body.height) / 2), "#2b3350", "#8f2f3c")
        prompts = [("Start" if context.device == "pad" else "Esc", "Skip or leave")]
        if screen.asking:
            prompts.append(({"pad": "A", "mouse": "Click"}.get(context.device, "Enter"), "Go on"))
        width = PROMPTS.get_width(canvas, prompts)
        left = corner + (size.x - width - 18, -7)
        canvas.draw_rect(left - (0, 15 * scale), (width, 29 * scale), theme.INK, radius=14)
        PROMPTS.draw(canvas, prompts, left)
