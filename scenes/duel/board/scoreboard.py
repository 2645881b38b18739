"""The board's HUD: lives, tokens, the calendar, the game master's words and the controls."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.board import pieces
from tidewright.scenes.duel.board.pieces import Board
from tidewright.scenes.duel.board.table import BoardTable
from tidewright.scenes.duel.look import panels
from tidewright.scenes.duel.look.climate import GOLD, INK, TEAM_COLORS

CAPTION_Y, LESSON_ROOM = 624.0, 148.0


class Scoreboard(tw.Node2D):
    table: BoardTable

    def _draw(self, canvas: tw.Canvas) -> None:
        table, time, layout = self.table, tw.get_time(self), panels.layout_of(self)
        board: Board = table.view
        for seat, castle in enumerate(table.strait.castles):
            panels.draw_lives(canvas, layout, seat, castle.lives, time)
            if board.tokens[seat] and not board.over:
                panels.draw_special(canvas, layout, seat, board.season_of(seat), time=time)
        progress = (board.round % 4 + 1) / 4 if board.round > 3 else (board.round + 1) / 4
        panels.draw_calendar(
            canvas, layout, pieces.seasons_in(board.round)[0], progress, f"Round {board.round}"
        )
        lower = LESSON_ROOM if table.coached else -layout.taller
        roll, rolled_at = table.master.token_roll or (None, 0.0)
        if roll is not None and roll.winner is not None and (age := time - rolled_at) < panels.ROLL_TIME:
            panels.draw_roll(
                canvas, layout, roll.faces, roll.winner, roll.wasted, age, panels.ROLL_ROW - lower
            )
        else:
            self._draw_caption(canvas, CAPTION_Y - lower - 140 * (layout.text - 1) * (not table.coached))
        if board.over and not table.busy:
            winner = self.get_tree().winner
            title = "Both castles fall" if winner is None else f"{tuning.TEAM_NAMES[winner]} holds the sea"
            panels.draw_banner(canvas, layout, title, panels.verdict(winner, board.lives), seat=winner)
        elif table.viewer is not None:
            self._draw_controls(canvas, table.viewer)

    def _draw_caption(self, canvas: tw.Canvas, y: float) -> None:
        table = self.table
        text, edge = table.notice or table.master.caption, GOLD.lerp(INK, 0.35)
        if not (text or table.busy) and table.waiting:
            seat = table.waiting[0]
            place = "first" if seat == table.view.first else "second"
            text, edge = f"{tuning.TEAM_NAMES[seat]} chooses {place}", TEAM_COLORS[seat]
            text += ". The first ships set sail after this round" * (table.view.round == 1)
        if text:
            panels.draw_note(canvas, panels.layout_of(self), text, y, edge)

    def _draw_controls(self, canvas: tw.Canvas, seat: int) -> None:
        table, prompt = self.table, tw.Input.get_prompt
        special = specials.NAMES[table.view.season_of(seat)]
        prompts = [(prompt("fire"), "Hurry")] if table.busy else []
        if table.legal:
            fire = f"Cast {special.lower()}" if table.casting else "Fire"
            prompts = [(panels.aim_prompt(), "Aim"), (prompt("fire"), fire)]
            if table.view.tokens[seat]:
                prompts.append(
                    (prompt("cast"), "Fireball instead" if table.casting else f"{special} instead")
                )
        prompts += [(prompt("undo"), "Take back")] * table.can_undo
        panels.layout_of(self).draw_prompts(canvas, prompts, panels.MIDDLE, 0.5)
