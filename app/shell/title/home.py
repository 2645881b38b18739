"""The first page: the games, and the way to everything else."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.matches.replays import moment
from tidewright.projects.catalog import Listing, shipped_modes, shipped_title
from tidewright.shell import routes
from tidewright.shell.pages.art import mode_title, picture_of
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.pages.settings import SettingsPage
from tidewright.shell.title.background import TitleBackground
from tidewright.shell.title.join import JoinPage
from tidewright.shell.title.seats import SeatsPage
from tidewright.shell.widgets.controls import WARNING, Clickable, ShellButton, draw_chevron, draw_cover
from tidewright.shell.widgets.rich_text import RichText, fitted
from tidewright.systems.render import glyphs
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.reader import Replay
from tidewright.systems.ui import theme
from tidewright.systems.ui.control import FocusMode
from tidewright.systems.ui.labels import elided
from tidewright.systems.ui.menu import Choice

MOST_SHOWN, ROW_WIDTH, WIDEST_CARD, CARD_GAP = 6, 1216.0, 236.0, 12.0
ROW_MIDDLE, INSET, CAPTION = 246.0, 8.0, 54.0
HINT_LEFT = 1126.0


class GameCard(Clickable):
    focus_mode: FocusMode = "all"

    def __init__(self, listing: Listing, choose: Callable[[], None]) -> None:
        super().__init__(choose)
        self.listing, self._lift = listing, 0.0
        self._cover: str | None = None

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
            cause = listing.problem.partition("loaded. ")[2] or listing.problem
            label = RichText(cause[:110], 11, picture.x - 14)
            label.draw(canvas, low + (0, (picture.y + label.height) / 2), WARNING, WARNING, picture.x)
        else:
            draw_cover(canvas, self._cover or "", low, picture, face)
        edge = theme.GOLD.with_alpha(1.0 if lit else 0.3)
        canvas.draw_rect(corner, size, edge, radius=15, width=1.2 + 1.6 * lit)
        ink = theme.INK if lit else theme.PARCHMENT
        modes = " · ".join(map(mode_title, listing.modes)) if len(listing.modes) > 1 else ""
        under = elided("Cannot be loaded" if listing.problem else modes or self._seats(), 13, size.x - 14)
        title = elided(listing.title, 19, size.x - 14, True)
        canvas.draw_string(title, corner + (size.x / 2, 36), 19, ink, align="center", bold=True)
        canvas.draw_string(under, corner + (size.x / 2, 15), 13, ink.with_alpha(0.72), align="center")

    def _seats(self) -> str:
        most = max((len(game.seats) for game in self.listing.modes), default=0)
        return {0: "", 1: "1 player", 2: "1 or 2 players"}.get(most, f"1 to {most} players")


class _More(Clickable):
    """Shows that the row goes on, and moves it when clicked."""

    def __init__(self, way: int, move: Callable[[int], None]) -> None:
        super().__init__(partial(move, way))
        self._way = way

    def _draw(self, canvas: Canvas) -> None:
        color = theme.GOLD if self._hovered else theme.PARCHMENT
        draw_chevron(canvas, self._size / 2 + (5 * self._way, 0), self._way, color, 10)


class HomePage(Page):
    def __init__(
        self, screen: PageStack, background: TitleBackground, listings: list[Listing], save: Replay | None
    ) -> None:
        super().__init__(screen, "")
        self._background, self._first = background, 0
        self._shown = clamp(len(listings), 1, MOST_SHOWN)
        width = min((ROW_WIDTH + CARD_GAP) / self._shown - CARD_GAP, WIDEST_CARD)
        height = (width - 2 * INSET) * 9 / 16 + CAPTION + INSET
        self.cards = [
            self.place(GameCard(one, partial(self.choose, one)), 0, ROW_MIDDLE - height / 2, width, height)
            for one in listings
        ]
        for card in self.cards:
            card.focus_entered.connect(partial(self._arrive, card))
        self._more = [
            self.place(_More(way, self._slide), left, ROW_MIDDLE - 60, 32, 120)
            for way, left in ((-1, 0), (1, 1248))
        ]
        choices: list[Choice] = [
            ("Join a host", lambda: screen.push(JoinPage(screen))),
            ("Replays", lambda: screen.go(routes.Browse(self.context.game_of, None, routes.Title()))),
            ("Settings", lambda: screen.push(SettingsPage(screen, listings))),
            ("Quit", lambda: screen.go(routes.QUIT)),
        ]
        if (modes := shipped_modes()) and not any(game.rules for game in modes):
            del choices[0]  # only turn-based games are played over a network
        if save is not None:
            name = elided(save.header.title or save.header.game, 19, 220, True)
            resume = partial(screen.go, routes.Resume(save.path, self.context.game_of))
            choices.insert(0, (f"Continue {name}, {moment(save, save.ticks)}", resume))
        widths = [max(glyphs.text_width(label, 19, True) + 48, 140) for label, _ in choices]
        left, self.buttons = (SCREEN.x - sum(widths) - 12 * (len(widths) - 1)) / 2, []
        for (label, choose), wide in zip(choices, widths, strict=True):
            self.buttons.append(self.place(ShellButton(label, choose, font_size=19), left, 30, wide, 46))
            left += wide + 12
        self.place_hint((HINT_LEFT, 35), "Enter", "A", "Choose").visible = left <= HINT_LEFT
        last = self.context.settings["menu", "game"]
        self._card = min(self.cards, key=lambda card: card.listing.name != last, default=None)
        self._default_focus = self._card
        self._bring_into_view(self.cards.index(self._card) if self._card else 0)

    def back(self) -> None:
        """There is nowhere to go back to, and a stray Esc should not quit."""
        self.buttons[-1].grab_focus()

    def choose(self, listing: Listing) -> None:
        self.context.cues.play("ui_accept.wav" if listing.load() else "shell/refuse.wav")
        if listing.modes:
            self.screen.push(SeatsPage(self.screen, self._background, listing.modes))

    def _bring_into_view(self, index: int) -> None:
        self._first = clamp(self._first, index - self._shown + 1, index)
        for place, card in enumerate(self.cards, -self._first):
            pitch = card.size.x + CARD_GAP
            card.visible = 0 <= place < self._shown
            left = (SCREEN.x + CARD_GAP - pitch * self._shown) / 2 + pitch * place
            card.position = Vector2(left, card.position.y)
        self._more[0].visible = self._first > 0
        self._more[1].visible = self._first + self._shown < len(self.cards)

    def _select(self, index: int) -> None:
        self._bring_into_view(index % len(self.cards))
        self.cards[index % len(self.cards)].grab_focus()

    def _slide(self, way: int) -> None:
        beyond = self._first - 1 if way < 0 else self._first + self._shown
        self._select(clamp(beyond, 0, len(self.cards) - 1))

    def _arrive(self, card: GameCard) -> None:
        self._card = card
        self._background.ripple(card.position.x + card.size.x / 2)

    def _command(self, name: str) -> bool:
        on_card = self._card is not None and self._card.has_focus()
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
            self._background.ripple(point.x, 2.0)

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
            middle = SCREEN.x / 2, ROW_MIDDLE
            canvas.draw_string("No games are installed.", middle, 26, align="center", bold=True)
            return
        listing = self._card.listing
        text = (listing.problem or (listing.modes[0].summary if listing.modes else ""))[:260]
        label = fitted(text, 20 * canvas.text_scale, (1160, 50))
        for drop, color in ((1.5, theme.INK), (0.0, WARNING if listing.problem else theme.PARCHMENT)):
            label.draw(canvas, (0, 116 + label.height / 2 - drop), color, color, SCREEN.x)
