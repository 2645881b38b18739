"""Moving, what may follow a move, and the panel that reports while others play."""

from __future__ import annotations

import textwrap
from functools import partial

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch import look, outlook
from tidewright.scenes.seawatch.dialogs.base import EDGE, FOOT, WIDTH, AtTable, Choice, Dialog, Prompt
from tidewright.scenes.seawatch.dialogs.trade import Trade
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.play import partners
from tidewright.scenes.seawatch.rules.state import ROUGH, SEA_STATES, STONE, VERY_ROUGH, Patrol, Season
from tidewright.scenes.seawatch.table.layout import Layout

RELENTS = "This port is reluctant, but each round of waiting makes a yes likelier."
WAYS = {"left": (-1, 0), "right": (1, 0), "down": (0, -1), "up": (0, 1)}
PUSHED, LET_GO = 0.6, 0.35
"""How far a stick goes for one step of the cursor, and how far it must return before the next."""


class Helm(Dialog):
    """No button has focus, so the arrows, the stick and the mouse all move the cursor on the chart."""

    height, narrows = 136, True

    def build(self) -> None:
        ship = self.ship
        self.moves = {move.to if isinstance(move, do.Sail) else ship.hex: move for move in self.table.legal}
        self.dangers = {to: outlook.warnings(self.season, ship, to) for to in self.moves}
        self.title = "sail or stay" if ship.fuel else "the ship has no fuel"
        self._held: set[str] = set()
        start = ship.hex if ship.hex in self.moves else next(iter(self.moves))
        self.table.marks.offer({to: bool(found) for to, found in self.dangers.items()}, start, ship)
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
                look.play("ui_move")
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
        peril = partial(outlook.peril, self.season, self.ship)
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
            elif isinstance(season, Patrol) and (call := season.sought_from(to)):
                self.remark += f", and search for {call.people * STONE} people"
            elif season.chance_at(to):
                self.remark += ", and search there"
            asking = to in board.PORTS and ship.people and ship.may_enter(to)
            self.remark += ", and ask to enter." if asking else "."
        port = ship.nearest_port(end)
        away = board.distances(end)[port]
        self._facts = (
            f"{ship.fuel - season.fuel_for(ship, to)} fuel left",
            outlook.rations(ship).capitalize(),
            f"{board.PORTS[port]}: {away} hex{'es' * (away > 1)}" if away else "",
        )
        self.advice = self._advice(end)

    def _advice(self, to: int) -> str:
        """What is most worth knowing of a hex."""
        season, traits, roughness = self.season, self.ship.traits, self.season.roughness_at(to)
        if isinstance(season, Patrol):
            if call := season.sought_from(to):
                left = call.last_round - season.round
                ends = f"lasts {outlook.counted(left, 'more round')}" if left else "ends with this round"
                return f"The chance of finding them is {season.chance_at(to)}%. Contact {ends}."
            if season.stand_off(to):
                return RELENTS
            if to == self.ship.hex and season.reach(self.ship) < traits.reach:
                return f"The sea is {SEA_STATES[roughness]}. From here the ship sails only two hexes."
            if roughness >= ROUGH:
                cost = ", and takes two fuel" * (roughness == VERY_ROUGH)
                return f"The sea is {SEA_STATES[roughness]}. A move into it ends there{cost}."
        elif season.roughness and season.chance_at(to):
            return f"The sea is {SEA_STATES[roughness]}. The chance of distress is {season.chance_at(to)}%."
        return f"{traits.strength[1]} {traits.weakness[1] * (self.size.x == WIDTH)}"

    def _draw(self, canvas: tw.Canvas) -> None:
        super()._draw(canvas)
        room = self.size.x - 2 * EDGE
        for icon, x in ((0, EDGE + 10), (1, 132)):
            canvas.draw_texture(look.ICONS[icon], (x, 69), (20, 20))
        for fact, x in zip(self._facts, (EDGE + 25, 147, 272), strict=True):
            look.draw_fitted(canvas, fact, (x, 69), 14, look.PARCHMENT, room + EDGE - x)
        if dangers := self.dangers.get(self.table.marks.cursor or 0):
            look.draw_fitted(canvas, dangers[0], (EDGE, 46), 14, look.DANGER, room, bold=True)
        else:
            look.draw_fitted(canvas, self.advice, (EDGE, 46), 13, look.DIM, room)


class Caution(Dialog):
    height, narrows = 158, True
    move: turns.Command = do.Stay()
    to: int = 0

    def build(self) -> None:
        self.title = "are you sure?"
        self.notice, *self._more = outlook.warnings(self.season, self.ship, self.to)
        self.table.marks.offer({self.to: True}, self.to, self.ship)
        going = "Sail anyway" if isinstance(self.move, do.Sail) else "Stay anyway"
        self.focus_first(self.row([("Think again", self.table.reopen), (going, self.move)], FOOT + 2))
        self.prompt(("confirm", "Choose"), ("back", "Think again"))

    def heed(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("back"):
            self.table.reopen()

    def _draw(self, canvas: tw.Canvas) -> None:
        super()._draw(canvas)
        room = self.size.x - 2 * EDGE
        look.draw_fitted(canvas, " ".join(self._more[:1]), (EDGE, 93), 14, look.DANGER, room)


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
                self.remark = RELENTS if season.stand_off(ship.hex) else self.remark
                text = "Ask again" if season.asks else "Ask to enter"
            first.append((text, do.Ask()))
        self.notice = outlook.next_meal(ship)
        if not self.table.rules.check(season, self.seat, do.BreakThrough()):
            first.append(("Break through (only once)", do.BreakThrough()))
        trades = [(f"Trade: {look.SHIPS[seat]}", partial(self._trade, seat)) for seat in partners(season)]
        rest: list[Choice] = [*trades, ("End turn", do.EndTurn())]
        rows = [[*first, *rest]] if len(first) + len(rest) < 3 or not first else [first, rest]
        self.size = (self.table.layout.width_for(WIDTH) if len(rest) < 3 else WIDTH, 94 + 42 * len(rows))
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
    seat: int | None = 0
    """None for the radio."""

    def _ready(self) -> None:
        self._hurry = self.add_child(Prompt(action="hurry", hint="Hurry bots", size=(112, 26)))
        self._hurry.visible = self.table.has_bots

    def arrange(self, layout: Layout) -> None:
        layout.place(self, layout.over_cards)
        width = layout.width_for(WIDTH)
        self.size = (width, 66 if width == WIDTH else 84)
        self._hurry.position = self.size - (120, 31)

    def tell(self, seat: int | None, sentence: str) -> None:
        self.seat, self.sentence = seat, sentence

    def follow(self, season: Season) -> None:
        if not self.sentence:
            self.seat = season.seat

    def _draw(self, canvas: tw.Canvas) -> None:
        character = "" if self.seat is None else self.table.view.ships[self.seat].character
        key = self.seat, self.sentence, self.size.x, self.get_tree().color_blind
        canvas.draw_cached(self._draw_panel, character, key=key)

    def _draw_panel(self, canvas: tw.Canvas, character: str) -> None:
        (width, top), seat = self.size, self.seat
        name, color, picture = "Radio", look.SIGNAL, "seawatch/dinghy.png"
        if seat is not None:
            name, color = look.SHIPS[seat], look.ship_color(self, seat)
            picture = look.portrait(character) if character else look.SHIP_PICTURES[seat]
        look.draw_panel(canvas, (width, top), color)
        canvas.draw_texture(picture, (36, top / 2), (54, 54))
        canvas.draw_string(name, (72, top - 19), 16, color, bold=True)
        sentence = self.sentence or "At the helm."
        for row, line in enumerate([sentence] if width == WIDTH else textwrap.wrap(sentence, 46)):
            look.draw_fitted(canvas, line, (72, top - 44 - 20 * row), 16, look.PARCHMENT, width - 72 - EDGE)
