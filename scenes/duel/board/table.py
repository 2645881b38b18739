"""The root of board.toml: it takes the players' orders, and hands the events to the game master."""

from __future__ import annotations

import tidewright as tw
from tidewright import turns
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.board import pieces
from tidewright.scenes.duel.board.fleet import Fleet
from tidewright.scenes.duel.board.layout import cell_at, x_of
from tidewright.scenes.duel.board.master import GameMaster
from tidewright.scenes.duel.board.pieces import CELLS, Board, Cast, Fire
from tidewright.scenes.duel.look.strait import Strait
from tidewright.scenes.duel.mouse import Mouse

FIRST_REPEAT, REPEAT = 0.3, 0.07
NOTICE_SECONDS = 2.0


class BoardTable(turns.Table):
    coached = False
    """Leaves the top of the screen to a lesson's card."""

    def _ready(self) -> None:
        self.strait, sea = self.get_node("Strait", Strait), self.get_node("Sea", tw.Water2D)
        self.strait.use_sea(sea)
        self.fleet = self.add_child(Fleet(strait=self.strait))
        self.master = self.add_child(GameMaster(strait=self.strait, fleet=self.fleet, sea=sea))
        self.aims = [12, 9]
        self.casting = False
        self.notice, self._notice_left = "", 0.0
        self._until_repeat = 0.0
        self._was_over, self._mouse = False, Mouse()
        self.refused.connect(self._on_refused)

    @property
    def order(self) -> Fire | Cast | None:
        """What the player would give by confirming now."""
        if self.viewer is None or not self.legal:
            return None
        aim, span = self.aims[self.viewer], pieces.span(self.view.season_of(self.viewer))
        return Cast(tw.clamp(aim - (span - 1) // 2, 1, CELLS + 1 - span)) if self.casting else Fire(aim)

    def _reset(self, view: Board) -> None:
        self.fleet.clear()
        self.master.clear()
        self._was_over = view.over

    def _show(self, view: Board) -> None:
        self.fleet.follow(view)
        self.master.show(view)
        self.master.caption = ""
        for castle, lives in zip(self.strait.castles, view.lives, strict=True):
            castle.lives = lives
        if view.over and not self._was_over:
            winner = self.rules.winner(view)
            lost = self.viewer is not None and winner is not None and self.players[winner] != "human"
            tw.play_sound("defeat" if lost else "victory")
        self._was_over = view.over

    def _ask(self) -> None:
        self.casting = False

    def _animate(self, event: turns.Event, after: Board) -> turns.Animation:
        if isinstance(event, pieces.Ordered):
            self.notice = ""
            self.aims[event.seat] = self.aims[event.seat] if event.seat == self.viewer else event.order.cell
        return self.master.act(event, self.view, after)

    def _input(self, event: tw.InputEvent) -> None:
        if self.busy and event.is_action_pressed("fire"):
            self.hurry()
        elif event.is_action_pressed("undo"):
            self.undo()
        elif self.viewer is None or (order := self.order) is None:
            return
        elif event.position is not None:
            if self._mouse.aims(event.position):
                self._aim_at(cell_at(event.position.x))
        elif event.is_action_pressed("fire"):
            self.submit(order)
        elif event.is_action_pressed("cast") and self.view.tokens[self.viewer]:
            self.casting = not self.casting
            tw.play_sound("ui_accept")
        elif event.is_action_pressed("cast"):
            self._on_refused("A special needs a token.")
        elif event.is_action_pressed("left") or event.is_action_pressed("right"):
            self._aim_at(self.aims[self.viewer] + (1 if event.action == "right" else -1))
            self._until_repeat = FIRST_REPEAT
            self._mouse.rest()

    def _physics_process(self, delta: float) -> None:
        self._notice_left -= delta
        self.notice = self.notice if self._notice_left > 0 else ""
        way = tw.Input.is_action_pressed("right") - tw.Input.is_action_pressed("left")
        self._until_repeat = self._until_repeat - delta if way else FIRST_REPEAT
        if self._until_repeat <= 0 and self.viewer is not None and self.legal:
            self._until_repeat = REPEAT
            self._aim_at(self.aims[self.viewer] + way)

    def _process(self, delta: float) -> None:
        for castle, aim in zip(self.strait.castles, self.aims, strict=True):
            wanted = tw.clamp(x_of(aim), tuning.NEAREST_AIM, tuning.WIDTH - tuning.NEAREST_AIM)
            castle.aim = tw.lerp(castle.aim, wanted, min(12 * delta, 1.0))
            castle.fallen_for = tw.get_time(self) - self.master.fallen_at

    def _aim_at(self, cell: int) -> None:
        if self.viewer is not None and 1 <= cell <= CELLS and cell != self.aims[self.viewer]:
            self.aims[self.viewer] = cell
            tw.play_sound("ui_move")

    def _on_refused(self, reason: str) -> None:
        self.notice, self._notice_left = reason, NOTICE_SECONDS
        tw.play_sound("thud")
