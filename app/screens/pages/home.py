"""The first page: the games, and the way to everything else."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tidewright.catalog import Listing, shipped_modes, shipped_title
from tidewright.ecs import guard
from tidewright.ecs.color import Color
from tidewright.ecs.vector import Vector2
from tidewright.replays import moment
from tidewright.screens.pages.art import mode_title, picture_of
from tidewright.screens.pages.page import Hint, Page
from tidewright.screens.pages.settings import SettingsPage
from tidewright.systems.audio.cues import cue
from tidewright.systems.render import glyphs
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.reader import Replay
from tidewright.systems.shell.prose import Prose
from tidewright.systems.shell.widgets import WARNING, Choice, draw_chevron, draw_cover
from tidewright.systems.ui import theme
from tidewright.systems.ui.control import Control, FocusMode, MouseFilter
from tidewright.systems.ui.labels import elided

if TYPE_CHECKING:
    from tidewright.screens.title import TitleScreen

MOST_SHOWN, ROW_WIDTH, WIDEST_CARD, CARD_GAP = 6, 1216.0, 236.0, 12.0
ROW_MIDDLE, INSET, CAPTION = 246.0, 8.0, 54.0
HINT_LEFT = 1126.0


class GameCard(Control):
    focus_mode: FocusMode = "all"
    mouse_filter: MouseFilter = "stop"

    def __init__(self, listing: Listing, choose: Callable[[], None]) -> None:
        super().__init__()
        self.listing, self._choose = listing, choose
        self._lift = 0.0
        self._cover: str | None = None

    def _press(self, point: Vector2 | None) -> None:
        cue(self, "ui_accept.wav")
        with guard.read_only(""):
            self._choose()

    def _process(self, delta: float) -> None:
        ease = 1.0 if self.get_tree().reduced_motion else 1 - math.exp(-14 * delta)
        self._lift += (self._focused - self._lift) * ease
        if self._cover is None and self.listing.modes:
            game = self.listing.modes[0]
            self._cover = picture_of(game, game.cover)

    def _draw(self, canvas: Canvas) -> None:
        tree, listing, lit, size = self.get_tree(), self.listing, self._focused, self._size
        sway = 0.0 if tree.reduced_motion else 2.5 * math.sin(tree.tick / 45 + self.position.x / 130)
        corner, face = Vector2(0, 12 * self._lift + sway), Color.of("#fbf1dc" if lit else "#153350")
        canvas.draw_rect(corner - (0, 6), size, theme.INK.with_alpha(0.4), radius=15, softness=10)
        if lit:
            canvas.draw_rect(corner, size, theme.GOLD.with_alpha(0.75), radius=15, softness=14)
        canvas.draw_rect(corner, size, face, radius=15)
        low, picture = corner + (INSET, CAPTION), size - (2 * INSET, CAPTION + INSET)
        if listing.problem:
            canvas.draw_rect(low, picture, "#4f2149", radius=8, bottom_color=theme.INK)
            prose = Prose(
                listing.problem.partition("loaded. ")[2][:110] or listing.problem[:110], 11, picture.x - 14
            )
            prose.draw(canvas, low + (0, (picture.y + prose.height) / 2), WARNING, WARNING, picture.x)
        else:
            draw_cover(canvas, self._cover or "", low, picture, face)
        canvas.draw_rect(
            corner, size, theme.GOLD.with_alpha(1.0 if lit else 0.3), radius=15, width=1.2 + 1.6 * lit
        )
        ink = theme.INK if lit else theme.PARCHMENT
        modes = " · ".join(map(mode_title, listing.modes)) if len(listing.modes) > 1 else ""
        under = elided("Cannot be loaded" if listing.problem else modes or self._seats(), 13, size.x - 14)
        title = elided(listing.title, 19, size.x - 14, True)
        canvas.draw_string(title, corner + (size.x / 2, 36), 19, ink, align="center", bold=True)
        canvas.draw_string(under, corner + (size.x / 2, 15), 13, ink.with_alpha(0.72), align="center")

    def _seats(self) -> str:
        most = max((len(game.seats) for game in self.listing.modes), default=0)
        return {0: "", 1: "1 player", 2: "1 or 2 players"}.get(most, f"1 to {most} players")


class _More(Control):
    """Shows that the row goes on, and moves it when clicked."""

    mouse_filter: MouseFilter = "stop"

    def __init__(self, way: int, move: Callable[[int], None]) -> None:
        super().__init__()
        self._way, self._move = way, move

    def _press(self, point: Vector2 | None) -> None:
        self._move(self._way)

    def _draw(self, canvas: Canvas) -> None:
        color = theme.GOLD if self._hovered else theme.PARCHMENT
        draw_chevron(canvas, self._size / 2 + (5 * self._way, 0), self._way, color, 10)


class HomePage(Page):
    def __init__(self, screen: TitleScreen, listings: list[Listing], save: Replay | None) -> None:
        super().__init__(screen, "")
        self._title_screen, self._first = screen, 0
        self._shown = max(min(len(listings), MOST_SHOWN), 1)
        width = min((ROW_WIDTH + CARD_GAP) / self._shown - CARD_GAP, WIDEST_CARD)
        height = (width - 2 * INSET) * 9 / 16 + CAPTION + INSET
        self.cards = [
            self.place(GameCard(one, partial(screen.choose, one)), 0, ROW_MIDDLE - height / 2, width, height)
            for one in listings
        ]
        for card in self.cards:
            card.focus_entered.connect(partial(self._arrive, card))
        self._more = [
            self.place(_More(way, self._slide), left, ROW_MIDDLE - 60, 32, 120)
            for way, left in ((-1, 0), (1, 1248))
        ]
        choices: list[tuple[str, Callable[[], object]]] = [
            ("Join a host", screen.join),
            ("Replays", screen.browse),
            ("Settings", lambda: screen.push(SettingsPage(screen, listings))),
            ("Quit", lambda: screen.go(lambda: None)),
        ]
        if (modes := shipped_modes()) and not any(game.rules for game in modes):
            del choices[0]  # only turn-based games are played over a network
        if save is not None:
            name = elided(save.header.title or save.header.game, 19, 220, True)
            choices.insert(
                0, (f"Continue {name}, {moment(save, save.ticks)}", partial(screen.resume, save.path))
            )
        widths = [max(glyphs.text_width(label, 19, True) + 48, 140) for label, _ in choices]
        left, self.buttons = (SCREEN.x - sum(widths) - 12 * (len(widths) - 1)) / 2, []
        for (label, choose), wide in zip(choices, widths, strict=True):
            self.buttons.append(self.place(Choice(label, choose, font_size=19), left, 30, wide, 46))
            left += wide + 12
        hint = Hint(self.desk, "Enter", "A", "Choose")
        self.place(hint, HINT_LEFT, 35, *hint._get_minimum_size()).visible = left <= HINT_LEFT
        last = self.desk.settings["menu", "game"]
        self._card = min(self.cards, key=lambda card: card.listing.name != last, default=None)
        self._resting = self._card
        self._bring_into_view(self.cards.index(self._card) if self._card else 0)

    def back(self) -> None:
        """There is nowhere to go back to, and a stray Esc should not quit."""
        self.buttons[-1].grab_focus()

    def _bring_into_view(self, index: int) -> None:
        self._first = min(max(self._first, index - self._shown + 1), index)
        for place, card in enumerate(self.cards, -self._first):
            pitch = card._wanted_size.x + CARD_GAP
            card.visible = 0 <= place < self._shown
            card.position = Vector2(
                (SCREEN.x + CARD_GAP - pitch * self._shown) / 2 + pitch * place, card.position.y
            )
        self._more[0].visible, self._more[1].visible = (
            self._first > 0,
            self._first + self._shown < len(self.cards),
        )

    def _select(self, index: int) -> None:
        self._bring_into_view(index % len(self.cards))
        self.cards[index % len(self.cards)].grab_focus()

    def _slide(self, way: int) -> None:
        self._select(
            min(max(self._first - 1 if way < 0 else self._first + self._shown, 0), len(self.cards) - 1)
        )

    def _arrive(self, card: GameCard) -> None:
        self._card = card
        self._title_screen.sea.ripple(card.position.x + card.size.x / 2)

    def _command(self, name: str) -> bool:
        on_card = self._card is not None and self._card._focused
        if self._card is not None and on_card and name in ("left", "right"):
            self._select(self.cards.index(self._card) + (1 if name == "right" else -1))
        elif self._card is not None and name in ("up", "down"):
            (self.buttons[0] if on_card else self._card).grab_focus()
        elif name.startswith("mouse:wheel") and len(self.cards) > MOST_SHOWN:
            self._slide(1 if name.endswith("down") else -1)
        else:
            return super()._command(name)
        return True

    def _press(self, point: Vector2 | None) -> None:
        if point is not None:
            self._title_screen.sea.ripple(point.x, 2.0)

    def _draw_name(self, canvas: Canvas, middle: Vector2) -> None:
        if not (name := shipped_title()):
            canvas.draw_texture("shell/logo.png", middle, (684, 210))
            return
        size = min(104.0, 1140 / glyphs.text_width(name, 1, True))
        canvas.draw_string(name, middle, size, theme.PARCHMENT, align="center", bold=True, shadow=theme.INK)

    def _draw(self, canvas: Canvas) -> None:
        rise = 0.0 if self.get_tree().reduced_motion else 3 * math.sin(self.get_tree().tick / 70)
        self._draw_name(canvas, Vector2(SCREEN.x / 2, 606 + rise))
        if self._card is None:
            canvas.draw_string(
                "No games are installed.", (SCREEN.x / 2, ROW_MIDDLE), 26, align="center", bold=True
            )
            return
        listing = self._card.listing
        text = (listing.problem or (listing.modes[0].summary if listing.modes else ""))[:260]
        prose = Prose(text, 20 if len(text) < 120 else 16, 1160)
        for drop, color in ((1.5, theme.INK), (0.0, WARNING if listing.problem else theme.PARCHMENT)):
            prose.draw(canvas, (0, 116 + prose.height / 2 - drop), color, color, SCREEN.x)
