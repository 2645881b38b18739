"""Lays out and draws text that has bold words and key caps in it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.messages import shown_text
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render import glyphs
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.text import segments
from tidewright.systems.ui import theme

Prompter = Callable[[str], str]
"""Names the player's control for an action."""
LEADING, CAP_SIZE, CAP_MARGIN = 1.48, 0.7, 2.0
SMALLEST = 11.0
_DIRECTIONAL = ("Stick", "R stick", "D-pad", "Wheel")


class Span(NamedTuple):
    text: str
    style: Literal["plain", "bold", "action"] = "plain"


class Run(NamedTuple):
    left: float
    span: Span


def bold(text: str) -> str:
    return f"**{text.replace('**', '')}**"


def spans(line: str) -> list[Span]:
    """Any pair of `**` counts, even one between punctuation and a letter, which CommonMark would not take."""
    return [
        Span(part, "action" if is_action % 2 else "bold" if is_bold % 2 else "plain")
        for is_bold, run in enumerate(re.split(r"\*\*(.*?)\*\*", line, flags=re.DOTALL))
        for is_action, part in enumerate(re.split(r"\{([\w-]+)\}", run))
        if part
    ]


def _with_controls(parts: list[Span], prompt: Prompter) -> list[Span]:
    """Several directions of one stick or d-pad in a row become one cap."""
    named: list[Span] = []
    for span in parts:
        if span.style != "action":
            named.append(span)
            continue
        label = prompt(span.text)
        whole = label.rpartition(" ")[0]
        follows = len(named) > 1 and named[-2].style == "action" and named[-2].text.startswith(whole)
        if follows and whole in _DIRECTIONAL and named[-1].text.strip(" ,/") in ("", "and"):
            named[-2:] = [Span(whole, "action")]
        else:
            named.append(Span(label, "action"))
    return named


class RichText:
    def __init__(self, text: str, size: float, width: float, prompt: Prompter | None = None) -> None:
        """With no `prompt`, the text is plain: nothing in it is read as markup."""
        self.size, self.lines, self.widths = size, [list[Run]()], [0.0]
        text = segments.one_line(shown_text(text))
        parts = [Span(text)] if prompt is None else _with_controls(spans(text), prompt)
        self._space = glyphs.text_width(" ", size)
        word: list[Span] = []
        spaced, plain = True, glyphs.is_plain(text)
        for span in parts:
            if span.style == "action":
                word.append(span)
                continue
            for piece in re.findall(r"[^ ]+| +", span.text):
                if piece.isspace():
                    self._add(word, width, spaced)
                    word, spaced = [], True
                    continue
                if not plain:  # Chinese, for one, breaks where there is no space
                    *breakable, piece = segments.unbreakable_parts(piece)
                    for part in breakable:
                        self._add([*word, Span(part, span.style)], width, spaced)
                        word, spaced = [], False
                word.append(Span(piece, span.style))
        self._add(word, width, spaced)
        self._plain = plain
        prose = (one.text for one in parts if one.style != "action")
        self._right_to_left = not plain and segments.is_right_to_left("".join(prose))

    @property
    def width(self) -> float:
        return max(self.widths)

    @property
    def height(self) -> float:
        return len(self.lines) * LEADING * self.size

    def draw(
        self, canvas: Canvas, top_left: Point, color: ColorLike, strong: ColorLike, centred_in: float = 0.0
    ) -> None:
        for index, (line, width) in enumerate(zip(self.lines, self.widths, strict=True)):
            margin = self.width - width if self._right_to_left else 0.0
            start = top_left[0] + ((centred_in - width) / 2 if centred_in else margin)
            y = top_left[1] - (index + 0.5) * LEADING * self.size
            for left, span in line:
                text, style = span
                if self._right_to_left:
                    left = width - left - self._measure(span)
                if style == "action":
                    self._draw_cap(canvas, text, Vector2(start + left + CAP_MARGIN, y))
                else:
                    ink = strong if style == "bold" else color
                    text = text if self._plain else segments.directed(text, self._right_to_left)
                    canvas.draw_string(text, (start + left, y), self.size, ink, bold=style == "bold")

    def _draw_cap(self, canvas: Canvas, label: str, left: Vector2) -> None:
        """Dark, since it lies on parchment."""
        size = CAP_SIZE * self.size
        cap = Vector2(canvas.get_prompt_width(label, size), 1.62 * size)
        corner = left - (0, cap.y / 2 - 1)
        canvas.draw_rect(corner - (0, size / 7), cap, theme.INK, radius=size * 0.4)
        canvas.draw_rect(corner, cap, "#2a6f97", radius=size * 0.4, bottom_color=theme.DEEP_SEA)
        canvas.draw_string(label, corner + cap / 2, size, theme.PARCHMENT, align="center", bold=True)

    def _measure(self, span: Span) -> float:
        if span.style != "action":
            return glyphs.text_width(span.text, self.size, span.style == "bold")
        size = CAP_SIZE * self.size
        return max(glyphs.text_width(span.text, size, True) + size, size * 1.7) + 2 * CAP_MARGIN

    def _add(self, word: list[Span], width: float, spaced: bool) -> None:
        """A word may change style, as when a full stop follows a key cap, and still stays on one line."""
        if not word:
            return
        length, space = sum(map(self._measure, word)), self._space * spaced
        too_long = length > width and len(word) == 1 and word[0].style != "action"
        if too_long and len(letters := segments.graphemes(word[0].text)) > 1:
            step = max(int(len(letters) * width / length * 0.9), 1)
            for start in range(0, len(letters), step):
                part = Span("".join(letters[start : start + step]), word[0].style)
                self._add([part], width, spaced and start == 0)
            return
        if self.lines[-1] and self.widths[-1] + space + length > width:
            self.lines.append([])
            self.widths.append(0.0)
        line = self.lines[-1]
        for index, span in enumerate(word):
            gap = " " if line and spaced and index == 0 else ""
            if line and line[-1].span.style == span.style != "action":
                line[-1] = Run(line[-1].left, Span(line[-1].span.text + gap + span.text, span.style))
            else:
                line.append(Run(self.widths[-1] + space * len(gap), span))
            self.widths[-1] = line[-1].left + self._measure(line[-1].span)


def fitted(text: str, size: float, room: Point, prompt: Prompter | None = None) -> RichText:
    """At `size`, or as much smaller as it must be to fit."""
    while (label := RichText(text, size, room[0], prompt)).height > room[1] and size > SMALLEST:
        size -= 1
    return label
