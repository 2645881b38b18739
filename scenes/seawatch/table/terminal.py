"""The radio terminal: the original game's Commodore 64, which types out each report."""

from __future__ import annotations

import textwrap

import tidewright as tw
from tidewright.scenes.seawatch.table.layout import Layout

COLUMNS, ROWS, CELL = 27, 7, (9, 12)
CURSOR = "@"
BLUE, WHITE, YELLOW, GREEN, RED = "#aea4ff", "#ffffff", "#f1f0a0", "#b4f2a6", "#ffab9e"
GREETING = ("* SEAWATCH RADIO 64", "", "CHANNEL 16 OPEN.", "READY.")


class Terminal(tw.Node2D):
    def _ready(self) -> None:
        self.add_child(tw.Sprite2D(texture="seawatch/terminal.png", size=(285, 148)))
        self._glass = self.add_child(tw.Node2D(position=(-COLUMNS * CELL[0] / 2, 15 + ROWS * CELL[1] / 2)))
        self._columns, self._rows = COLUMNS, ROWS

        def cell(column: int, row: int) -> tw.Sprite2D:
            letter = tw.Sprite2D(texture="seawatch/letters.png", hframes=16, vframes=4, size=CELL)
            letter.position, letter.visible = ((column + 0.5) * CELL[0], -(row + 0.5) * CELL[1]), False
            return self._glass.add_child(letter)

        self._cells = [[cell(column, row) for column in range(COLUMNS)] for row in range(ROWS)]
        self._key = self.add_child(
            tw.AudioStreamPlayer(stream="seawatch/key.wav", max_polyphony=3, random_pitch=1.06)
        )
        self._drawn = [("", BLUE)] * ROWS
        self.reset()

    def reset(self) -> None:
        self.lines = [(line, BLUE) for line in GREETING]
        """All that has been typed in full, with its colour, as far as the screen holds."""
        self._waiting: list[tuple[str, str]] = []
        self._typed = 0

    def arrange(self, layout: Layout) -> None:
        """Larger letters share the same glass, so that it covers no more of the Aegean."""
        self.position, self._glass.scale = (
            (layout.right - 146.5, layout.top - 78),
            (layout.scale, layout.scale),
        )
        self._columns, self._rows = int(COLUMNS / layout.scale), int(ROWS / layout.scale)
        self.lines, self._waiting = self._wrapped(self.lines), self._wrapped(self._waiting)

    def _wrapped(self, lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
        return [(part, color) for line, color in lines for part in textwrap.wrap(line, self._columns) or [""]]

    def report(self, text: str, color: str = BLUE) -> None:
        self._waiting += self._wrapped([(text.upper(), color)] * bool(text))

    def _physics_process(self, delta: float) -> None:
        if not self._waiting:
            return
        self._typed += 1 + len(self._waiting) // 2  # it types faster when it has fallen behind
        if self._typed >= len(self._waiting[0][0]):
            self.lines, self._typed = [*self.lines, self._waiting.pop(0)][-ROWS:], 0
        if self.get_tree().tick % 4 == 0:
            self._key.play()

    def _process(self, delta: float) -> None:
        tree = self.get_tree()
        text, color = self._waiting[0] if self._waiting else ("", BLUE)
        lit = bool(self._waiting) or tree.reduced_motion or tree.tick % 50 < 28
        rows = [*self.lines, (text[: self._typed] + CURSOR * lit, color)][-self._rows :]
        rows += [("", BLUE)] * (ROWS - len(rows))
        for cells, (text, color), (old, old_color) in zip(self._cells, rows, self._drawn, strict=True):
            if (text, color) == (old, old_color):
                continue
            for cell, letter, was in zip(cells, text.ljust(COLUMNS), old.ljust(COLUMNS), strict=True):
                if letter != was or (color != old_color and letter != " "):
                    cell.visible, cell.frame, cell.modulate = letter != " ", (ord(letter) - 32) % 64, color
        self._drawn = rows
