"""Moving, what may follow a move, and the panel that reports while others play."""

from __future__ import annotations

from functools import partial

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch import look, outlook
from tidewright.scenes.seawatch.dialogs.base import EDGE, FOOT, WIDTH, AtTable, Choice, Dialog, Prompt
from tidewright.scenes.seawatch.dialogs.trade import Trade
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.play import partners
from tidewright.scenes.seawatch.rules.state import STONE, Season

WAYS = {"left": (-1, 0), "right": (1, 0), "down": (0, -1), "up": (0, 1)}
PUSHED, LET_GO = 0.6, 0.35
"""How far a stick goes for one step of the cursor, and how far it must return before the next."""


class Helm(Dialog):
    """No button has focus, so the arrows, the stick and the mouse all move the cursor on the chart."""

    height = 136

    def build(self) -> None:
        ship = self.ship
        self.moves = {move.to if isinstance(move, do.Sail) else ship.hex: move for move in self.table.legal}
        self.dangers = {to: outlook.warnings(ship, to) for to in self.moves}
        self.title = "sail or stay" if ship.fuel else "the ship has no fuel"
        self._held: set[str] = set()
        start = ship.hex if ship.hex in self.moves else next(iter(self.moves))
        self.table.marks.offer({to: bool(found) for to, found in self.dangers.items()}, start, ship.hex)
        hurry = [("hurry", "Hurry bots")] if self.table.has_bots else []
        self.prompt(("confirm", "This hex"), ("stay", "Stay"), *hurry)
        self._describe()

    def heed(self, event: tw.InputEvent) -> None:
        marks = self.table.marks
        if event.position is not None:
            if (under := board.hex_at(event.position)) in self.moves and under != marks.cursor:
                marks.point_at(under)
                self._describe()
        elif event.action in WAYS:
            if event.strength > PUSHED and event.action not in self._held:
                self._held.add(event.action)
                marks.step(*WAYS[event.action])
                tw.play_sound("ui_move")
                self._describe()
            elif event.strength < LET_GO:
                self._held.discard(event.action)
        elif event.is_action_pressed("confirm") and marks.cursor:
            self._go(marks.cursor)
        elif event.is_action_pressed("stay"):
            self._go(self.ship.hex)
        elif event.is_action_pressed("point") and (pointer := tw.Input.get_pointer()):
            if to := board.hex_at(pointer):
                self._go(to)
        else:
            super().heed(event)

    def _go(self, to: int) -> None:
        move = do.Stay() if to == self.ship.hex else do.Sail(to)
        # A warning stops the ship only where another move would be safer.
        peril = partial(outlook.peril, self.ship)
        if to in self.moves and peril(to) > min(map(peril, self.moves)):
            self.table.open(Caution(move=move, to=to))
        else:
            self.table.submit(move)

    def _describe(self) -> None:
        ship, season, to = self.ship, self.season, self.table.marks.cursor
        assert to is not None
        staying, end = to == ship.hex, ship.ends_on(to)
        self.notice = ""
        if staying and ship.docked:
            gift = f"{ship.ration} units" if ship.ration else "one fuel" if ship.allowance else "nothing more"
            self.remark = f"Stay in {board.PORTS[to]}, which gives {gift} next round."
        elif end != to:
            self.remark = f"A tug tows the ship one hex, toward {board.PORTS[ship.nearest_port(to)]}."
        else:
            self.remark = f"{'Stay at' if staying else 'Sail to'} {board.name_of(to)}"
            if to in season.quiet:
                self.remark += f", which is quiet until round {season.quiet[to] + 1}"
            elif to not in board.PORTS:
                self.remark += ", and search there"
            asking = to in board.PORTS and ship.people and ship.may_enter(to)
            self.remark += ", and ask to enter." if asking else "."
        port = ship.nearest_port(end)
        away = board.distances(end)[port]
        self._facts = (
            f"{ship.fuel - (not staying)} fuel left",
            outlook.rations(ship).capitalize(),
            f"{board.PORTS[port]} is {away} hex{'es' * (away > 1)} from there" if away else "",
        )

    def _draw(self, canvas: tw.Canvas) -> None:
        super()._draw(canvas)
        for icon, x in ((0, EDGE + 10), (1, 140)):
            canvas.draw_texture(look.ICONS[icon], (x, 69), (20, 20))
        for fact, x in zip(self._facts, (EDGE + 25, 155, 310), strict=True):
            canvas.draw_string(fact, (x, 69), 14, look.PARCHMENT)
        if dangers := self.dangers.get(self.table.marks.cursor or 0):
            look.draw_fitted(canvas, dangers[0], (EDGE, 46), 14, look.DANGER, WIDTH - 2 * EDGE, bold=True)
        else:
            traits = f"{self.ship.traits.strength[1]} {self.ship.traits.weakness[1]}"
            look.draw_fitted(canvas, traits, (EDGE, 46), 12, look.DIM, 528)


class Caution(Dialog):
    height = 158
    move: turns.Command = do.Stay()
    to: int = 0

    def build(self) -> None:
        self.title = "are you sure?"
        self.notice, *self._more = outlook.warnings(self.ship, self.to)
        self.table.marks.offer({self.to: True}, self.to, self.ship.hex)
        going = "Sail anyway" if isinstance(self.move, do.Sail) else "Stay anyway"
        self.focus_first(self.row([("Think again", self.table.reopen), (going, self.move)], FOOT + 2))
        self.prompt(("confirm", "Choose"), ("back", "Think again"))

    def heed(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("back"):
            self.table.reopen()

    def _draw(self, canvas: tw.Canvas) -> None:
        super()._draw(canvas)
        look.draw_fitted(canvas, " ".join(self._more[:1]), (EDGE, 93), 14, look.DANGER, WIDTH - 2 * EDGE)


class Harbour(Dialog):
    """After a move that ends off a port or beside another ship."""

    def build(self) -> None:
        ship, season = self.ship, self.season
        first: list[Choice] = []
        self.title, self.remark = "another ship is near", "You may trade goods, or pass people between ships."
        if not self.table.rules.check(season, self.seat, do.Ask()):
            self.title = f"off {board.PORTS[ship.hex]} with {ship.people * STONE or 'no'} people aboard"
            self.remark, text = "An empty ship is always let in.", "Enter"
            if ship.people:
                self.remark = "The port master may refuse. A ship that waits still needs food."
                text = "Ask again" if season.asks else "Ask to enter"
            first.append((text, do.Ask()))
        self.notice = outlook.next_meal(ship)
        if not self.table.rules.check(season, self.seat, do.BreakThrough()):
            first.append(("Break through (only once)", do.BreakThrough()))
        trades = [(f"Trade: {look.SHIPS[seat]}", partial(self._trade, seat)) for seat in partners(season)]
        rest: list[Choice] = [*trades, ("End turn", do.EndTurn())]
        rows = [[*first, *rest]] if len(first) + len(rest) < 3 or not first else [first, rest]
        self.size = (WIDTH, 94 + 42 * len(rows))
        buttons = []
        for index, row in enumerate(rows, 1):
            buttons += self.row(row, FOOT + 2 + 42 * (len(rows) - index))
        self.focus_first(buttons)
        self.prompt(("confirm", "Choose"), ("stay", "End turn"))

    def _trade(self, seat: int) -> None:
        self.table.open(Trade(partner=seat))

    def heed(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("stay"):
            self.table.submit(do.EndTurn())
        super().heed(event)


class Watch(AtTable):
    """Says what has just happened, while nobody here has an order to give."""

    sentence: str = ""
    seat: int = 0

    def _ready(self) -> None:
        self.position, self.size = (8, 114), (WIDTH, 66)
        if self.table.has_bots:
            prompt = Prompt(action="hurry", hint="Hurry bots", position=(WIDTH - 120, 35), size=(112, 26))
            self.add_child(prompt)

    def tell(self, seat: int, sentence: str) -> None:
        self.seat, self.sentence = seat, sentence

    def follow(self, season: Season) -> None:
        if not self.sentence:
            self.seat = season.seat

    def _draw(self, canvas: tw.Canvas) -> None:
        character = self.table.view.ships[self.seat].character
        canvas.draw_cached(self._draw_panel, character, key=(self.seat, self.sentence))

    def _draw_panel(self, canvas: tw.Canvas, character: str) -> None:
        color = look.SHIP_COLORS[self.seat]
        look.draw_panel(canvas, (WIDTH, 66), color)
        picture = look.portrait(character) if character else look.SHIP_PICTURES[self.seat]
        canvas.draw_texture(picture, (36, 33), (54, 54))
        canvas.draw_string(look.SHIPS[self.seat], (72, 47), 16, color, bold=True)
        sentence = self.sentence or "At the helm."
        look.draw_fitted(canvas, sentence, (72, 22), 16, look.PARCHMENT, WIDTH - 72 - EDGE)
