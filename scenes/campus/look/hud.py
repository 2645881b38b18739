"""The bars above and below the map, and the banners between."""

from __future__ import annotations

from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.campus.chart import BEER, KNOWLEDGE
from tidewright.scenes.campus.look import conflict, style
from tidewright.scenes.campus.look.style import (
    EMBER,
    GOLD,
    INK,
    MUTED,
    PARCHMENT,
    art,
    fitted,
    livery,
    team_color,
)
from tidewright.scenes.campus.state import MOVES_A_TURN, RANKS, TEAMS, Campus, Ending, StormyCampus

if TYPE_CHECKING:
    from tidewright.scenes.campus.table import CampusTable

CARD_WIDTH, CARD_LEFTS = 232, (30, 290, 782, 1042)
CURSOR_HEIGHT = 90
"""Pixels from a stand to the top of the pointer over the tallest unit."""
BUTTONS = {"undo": "Undo", "end_turn": "End turn"}
CONTROLS = tw.PromptBar(None, font_size=12, margins=(0, 14))
GALE = tw.Color.of("#7fd4f4")
ENDINGS = {
    "conquest": "No rival is left on campus.",
    "domination": "They held three landmarks for a full round.",
    "time": "Term is over, and they hold the most.",
}


def result(ending: Ending, winner: int | None) -> tuple[str, str]:
    if ending == "challenge":
        return (
            ("Not this time", "The challenge was not met.")
            if winner is None
            else ("Done", "The challenge is met.")
        )
    if winner is None:
        return "A draw", "Term is over, and the leaders are level."
    return f"The {TEAMS[winner]} win", ENDINGS[ending]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Hud(tw.Node2D):
    table: CampusTable
    notice: str = ""
    notice_left: float = 0.0
    banner: tuple[str, str, int | None] = ("", "", None)
    banner_left: float = 0.0

    def _ready(self) -> None:
        self.buttons: dict[str, tw.Button] = {}
        self._laid_out: object = None
        theme = tw.Theme(font_size=13, corner_radius=14)
        for action, text in BUTTONS.items():
            button = tw.Button(text=text, action=action, theme=theme, focus_mode="none")
            self.buttons[action] = self.add_child(button)
        self._process(0.0)

    def _process(self, delta: float) -> None:
        screen, scale = self.get_tree().get_visible_rect(), self.get_tree().text_scale
        if self._laid_out != (screen, scale):
            self._laid_out = screen, scale
            for n, button in enumerate(self.buttons.values()):
                button.size = 92 * scale, 28 * scale
                button.position = (
                    screen.end.x - 44 - button.size.x - (1 - n) * (button.size.x + 6),
                    screen.position.y + 1,
                )

    def tell(self, text: str) -> None:
        self.notice, self.notice_left = text, 3.0

    def announce(self, title: str, detail: str, seat: int | None, seconds: float) -> None:
        self.banner, self.banner_left = (title, detail, seat), seconds

    @property
    def strip_y(self) -> float:
        """Where the countdown is. Over a network it is lower, to leave the shell room to say who is away."""
        return 616 if "remote" in self.table.players else self.get_tree().get_visible_rect().end.y - 76

    @property
    def forecast(self) -> str:
        view = self.table.view
        if not isinstance(view, StormyCampus) or view.ending:
            return ""
        when = "this round" if view.round == view.gale_round else f"round {view.gale_round}"
        return f"{view.wind.title()} gale: floods after {when}"

    @property
    def goal(self) -> str:
        """How a challenge stands."""
        trial, view = self.table.rules.trial, self.table.view
        if trial is None or view.ending or not (trial.prize or trial.count):
            return ""
        return f"Take {trial.prize}" if trial.prize else f"{trial.unit.title()}: {trial.count(view) or 0}"

    @property
    def countdown(self) -> str:
        """Who is about to win, and afterwards why they did."""
        view: Campus = self.table.view
        if view.ending:
            return "" if self.banner_left > 0 else ". ".join(result(view.ending, view.winner))
        if (holder := self.table.rules.dominator(view)) is None:
            return ""
        order = view.order(view.seat)
        turns = order.index(holder) or len(order) - 1
        return f"The {TEAMS[holder]} win in {plural(turns, 'rival turn')} unless they lose a landmark"

    @property
    def news(self) -> str:
        return ".  ".join(filter(None, (self.countdown or self.goal, self.forecast)))

    def hides_cursor(self, half: float) -> bool:
        """Whether a strip that reaches so far to each side would cover what the player is pointing at."""
        table, sector = self.table, self.table.cursor.sector
        if sector is None or not table.legal:
            return False
        x, y = table.board.stands[sector] * style.PIXELS_A_METRE
        return bool(abs(x - 640) < half + 30 and y + CURSOR_HEIGHT > self.strip_y - 14)

    @property
    def advice(self) -> str:
        """What the cursor is on, or whose turn it is."""
        table, view, sector = self.table, self.table.view, self.table.cursor.sector
        if view.ending:
            return ""
        if not table.legal:
            out = "You are out. " * (table.viewer in view.out)
            return "" if table.own_turn else f"{out}The {TEAMS[view.seat]} are moving"
        if sector is None:
            return "Pick a unit"
        name, landmark = view.chart.sectors[sector].name, view.chart.sectors[sector].landmark
        facts = [f"{name} (+2 {landmark.title()})" if landmark else name]
        if level := view.levels[sector]:
            facts.append(f"{RANKS[level - 1]} of the {TEAMS[view.owners[sector]]}")
        return ": ".join(facts)

    def _physics_process(self, delta: float) -> None:
        self.notice_left, self.banner_left = self.notice_left - delta, self.banner_left - delta

    def _draw(self, canvas: tw.Canvas) -> None:
        view: Campus = self.table.view
        standing = view.chart, tuple(view.owners), tuple(view.levels), tuple(view.out), view.ending
        turn = view.round, view.first, view.seat, view.moves, self.table.own_turn
        tree = self.get_tree()
        screen, scale = tree.get_visible_rect(), canvas.text_scale
        looks = self.table.viewer, tuple(self.table.players), tree.color_blind
        canvas.draw_cached(self._draw_bars, screen, key=(standing, turn, looks))
        prompts = [(self._key(action), text) for action, text in self._prompts()]
        start = screen.position + (12, 8 + 10 * scale)
        x, right = start.x + CONTROLS.draw(canvas, prompts, start), self.buttons["undo"].position.x - 12
        size = fitted(canvas, advice := self.advice, 14 * scale, right - x, True)
        canvas.draw_string(advice, (right, start.y - 1), max(size, 8), GOLD, align="right", bold=True)
        foot = 58 + conflict.HEIGHT * scale if self.table.card.covers_foot else screen.position.y + 56
        if self.notice_left > 0:
            self._draw_strip(canvas, self.notice, foot, PARCHMENT)
        if news := self.news:
            color = EMBER if self.countdown and not view.ending else GALE if self.forecast else GOLD
            aside = self.hides_cursor(self._half_strip(canvas, news))
            self._draw_strip(
                canvas, news, foot + 32 * (self.notice_left > 0) if aside else self.strip_y, color
            )
        if self.banner_left > 0:
            self._draw_banner(canvas)

    def _draw_bars(self, canvas: tw.Canvas, screen: tw.Rect2) -> None:
        view: Campus = self.table.view
        for place, left in enumerate(CARD_LEFTS):
            spread = screen.position.x * (1, 0.5, -0.5, -1)[place]
            self._draw_card(canvas, view, (view.first + place) % len(TEAMS), left + spread, screen.end.y)
        self._draw_turn(canvas, view, screen.end.y)
        canvas.draw_rect(
            screen.position,
            (screen.size.x, 34 + 20 * (canvas.text_scale - 1)),
            INK.with_alpha(0.82),
            bottom_color=INK.with_alpha(0.95),
        )

    def _prompts(self) -> list[tuple[str, str]]:
        table = self.table
        if table.view.ending:
            return []
        if not table.legal:
            pace = "select" if table.cursor.by_mouse else "hurry", "Slow down" if table.hurrying else "Hurry"
            return [] if table.own_turn else [pace]
        if table.cursor.held is not None:
            return [("left", "Point"), ("select", "Go"), ("next", "Next place"), ("cancel", "Put down")]
        undo = [] if self.buttons["undo"].disabled else [("undo", "Undo")]
        choosing = [("left", "Point"), ("select", "Pick up"), ("next", "Next unit")]
        return [*choosing, ("end_turn", "End turn"), *undo]

    def _key(self, action: str) -> str:
        key = tw.Input.get_prompt(action)
        if action == "left":
            return "" if self.table.cursor.by_mouse else "Arrows" if key == "Left" else key
        return key

    def _draw_card(self, canvas: tw.Canvas, view: Campus, seat: int, left: float, top: float) -> None:
        scale = canvas.text_scale
        playing, out = seat == view.seat and not view.ending, seat in view.out
        edge = GOLD if playing else team_color(self, seat).with_alpha(0.7)
        style.draw_panel(canvas, (left, top - 52), (CARD_WIDTH, 46), edge, 23)
        side = 62 if playing else 52
        tint, ink = ("#77778aff", MUTED) if out else ("#ffffff", GOLD if playing else PARCHMENT)
        canvas.draw_texture(art(f"crest_{livery(self, seat)}"), (left + 8, top - 31), (side, side), tint)
        canvas.draw_string(TEAMS[seat], (left + 42, top - 20), 17, ink, bold=True)
        player = self.table.players[seat]
        who = {"human": "player", "remote": "online"}.get(player, "")
        if player.startswith("bot:"):
            who = player.removeprefix("bot:") + " bot" * (scale == 1)
        if (trial := self.table.rules.trial) and not trial.rivals:
            who = "still"
        who = "you" if seat == self.table.viewer else who
        canvas.draw_string(
            "" if out else who, (left + 100, top - 21), fitted(canvas, who, 12 * scale, 70), MUTED
        )
        tally = f"{plural(len(view.units(seat)), 'unit')}, {plural(view.owners.count(seat), 'sector')}"
        canvas.draw_string(
            "Out" if out else tally, (left + 42, top - 40), fitted(canvas, tally, 12 * scale, 128), MUTED
        )
        for row, resource in enumerate(() if out else (BEER, KNOWLEDGE)):
            bonus, y = view.bonus(seat, resource), top - 19 - 20 * row
            canvas.draw_texture(art(resource), (left + 182, y), (21, 21), (1, 1, 1, 1 if bonus else 0.35))
            color = PARCHMENT if bonus else MUTED.with_alpha(0.6)
            canvas.draw_string(f"+{bonus}", (left + 196, y), min(15 * scale, 18), color, bold=True)

    def _draw_turn(self, canvas: tw.Canvas, view: Campus, top: float) -> None:
        last, scale = self.table.rules.last_round, canvas.text_scale
        yours, late = self.table.own_turn and view.moves and not view.ending, view.round > 5 * last / 6
        if yours:
            canvas.draw_rect((546, top - 52), (188, 46), "#ffdb85", radius=23, bottom_color="#ffab45")
            canvas.draw_rect((546, top - 52), (188, 46), INK, radius=23, width=2)
        else:
            style.draw_panel(canvas, (546, top - 52), (188, 46), PARCHMENT.with_alpha(0.5), 23)
        ink, faint = (INK, INK) if yours else (PARCHMENT, EMBER if late else MUTED)
        canvas.draw_string(
            f"Round {view.round} of {last}", (640, top - 18), 13 * scale, faint, align="center"
        )
        if view.ending:
            canvas.draw_string("Match over", (640, top - 37), 15, PARCHMENT, align="center", bold=True)
            return
        left = "Your move" if yours else f"{plural(view.moves, 'move')} left"
        canvas.draw_string(left, (616, top - 37), 17 if yours else min(15 * scale, 17), ink, bold=True)
        for move in range(MOVES_A_TURN):
            centre = (580 + 19 * move, top - 37)
            canvas.draw_circle(centre, 7, team_color(self, view.seat) if move < view.moves else INK)
            canvas.draw_circle(centre, 7, ink, width=1.5)

    def _half_strip(self, canvas: tw.Canvas, text: str) -> float:
        return canvas.get_string_width(text, 15 * canvas.text_scale, True) / 2 + 18

    def _draw_strip(self, canvas: tw.Canvas, text: str, y: float, color: tw.Color) -> None:
        size, half = 15 * canvas.text_scale, self._half_strip(canvas, text)
        style.draw_panel(canvas, (640 - half, y - 14), (2 * half, 28), color, 14)
        canvas.draw_string(text, (640, y), size, color.lerp(PARCHMENT, 0.5), align="center", bold=True)

    def _draw_banner(self, canvas: tw.Canvas) -> None:
        title, detail, seat = self.banner
        size = 16 * canvas.text_scale
        half = max(canvas.get_string_width(title, 30, True), canvas.get_string_width(detail, size)) / 2 + 56
        y = 330 - 120 * max(0.12 - self.banner_left, 0)
        edge = GOLD if seat is None else team_color(self, seat)
        style.draw_panel(canvas, (640 - half, y - 40), (2 * half, 80), edge, 40)
        if seat is not None:
            canvas.draw_texture(art(f"crest_{livery(self, seat)}"), (640 - half, y), (104, 104))
        canvas.draw_string(title, (650, y + 13), 30, GOLD, align="center", bold=True)
        canvas.draw_string(detail, (650, y - 20), size, PARCHMENT, align="center")
