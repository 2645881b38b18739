"""The card game's table: its input, and the animation of each event on the live river."""

from __future__ import annotations

import math
from collections.abc import Iterator

import tidewright as tw
from tidewright import turns
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.board import layout, rules
from tidewright.scenes.icewave.board.grid import CardGrid
from tidewright.scenes.icewave.board.panels import CardPanels
from tidewright.scenes.icewave.board.pieces import GONE_Y, Card, Piece
from tidewright.scenes.icewave.board.rules import BOUTS_TO_WIN, Lean, Wave, on_wave
from tidewright.scenes.icewave.controls import ACTIONS as RIDING_ACTIONS
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.riverside import Riverside
from tidewright.scenes.icewave.look.skeleton import PLUNGE_TIME
from tidewright.scenes.icewave.surfer import NAMES

WAYS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}
NUMPAD = (7, 8, 9, 4, 5, 6, 1, 2, 3)
"""The key that lies where each region does."""
ACTIONS = {
    **{way: RIDING_ACTIONS[way] for way in WAYS},
    "confirm": ("key:space", "key2:enter", "key:num_enter", "mouse:left", "pad:a"),
    "hurry": ("key:lshift", "key2:rshift", "mouse:right", "pad:x"),
    **{f"weight_{number}": (f"key:num_{key}", f"key:{number}") for number, key in enumerate(NUMPAD, 1)},
}
TICK, WAKE_TICKS, STATURE = 1 / tw.TICK_RATE, 3, 0.92
ENDINGS = {"fall": "{} falls off the wave", "ram": "{} is rammed", "drift": "{} is washed over the back"}


def _during(duration: float) -> Iterator[float]:
    """The share that is done at each tick."""
    ticks = round(duration * tw.TICK_RATE)
    return ((tick + 1) / ticks for tick in range(ticks))


class CardTable(turns.Table):
    coached = False
    """A lesson's card takes the place of the prompts."""

    def _ready(self) -> None:
        self.river = self.get_node("River", river.River)
        self.riverside = self.get_node("Riverside", Riverside)
        self.riverside.use_river(self.river)
        self.riverside.riders.stature = STATURE
        self.grid = self.riverside.flat.add_child(CardGrid(z_index=1))
        self.panels = self.get_node("Screen/Panels", CardPanels)
        self.panels.table = self.grid.table = self
        self.refused.connect(self._refuse)
        self._reset(self.view)

    def _reset(self, view: Wave) -> None:
        self.pieces = [Piece(seat, layout.place_of(cell)) for seat, cell in enumerate(view.cells)]
        self.cards: list[Card] = []
        self.mover, self.excitement = view.mover, 0.1
        self.forces: tuple[int, ...] = ()
        """The cards whose landings are shown for the mover's weight."""
        self._keyed: int | None = None
        self.panels.clear()

    def _show(self, view: Wave) -> None:
        self.mover, self.forces = view.mover, view.cards if self.legal else ()
        self.cards = [Card(number, slot) for slot, number in enumerate(view.cards, -1)]
        for piece, cell in zip(self.pieces, view.cells, strict=True):
            if max(view.wins) < BOUTS_TO_WIN:
                piece.place, piece.fallen, piece.joy = layout.place_of(cell), 0.0, 0.0
            elif view.wins[piece.seat] == BOUTS_TO_WIN:
                piece.place, piece.joy = layout.place_of(cell), 1.0
                note = f"{max(view.wins)} bouts to {min(view.wins)}"
                self.panels.announce(f"{NAMES[piece.seat]} rules the wave", note, piece.seat, math.inf)
            elif not piece.fallen:
                piece.place, piece.fallen = tw.Vector2(piece.place.x, GONE_Y), 9.0

    def _input(self, event: tw.InputEvent) -> None:
        if event.position is not None:
            self._lean(layout.region_under(self.mover, lens.from_world(event.position)))
        elif not event.is_action_pressed(action := event.action):
            return
        elif self.busy:
            if action in ("confirm", "hurry"):
                self.hurry()
        elif self.legal:
            self._choose(action)

    def _choose(self, action: str) -> None:
        weight = self.pieces[self.mover].weight
        if action in WAYS:
            (row, column), (down, right) = divmod(weight - 1, 3), WAYS[action]
            self._lean(tw.clamp(row + down, 0, 2) * 3 + tw.clamp(column + right, 0, 2) + 1)
        elif action == "confirm" and tw.Input.get_prompt(action) == "Click":  # which must be on a region
            pointer = tw.Input.get_pointer()
            if pointer is not None and (under := layout.region_under(self.mover, lens.from_world(pointer))):
                self.submit(Lean(under))
            else:
                self._refuse("Click one of the nine regions of your board.")
        elif action == "confirm":
            self.submit(Lean(weight))
        elif action.startswith("weight_"):  # the first press shows the landings, and the second commits
            number = int(action.removeprefix("weight_"))
            if number == self._keyed:
                self.submit(Lean(number))
            else:
                self._lean(number)
                self._keyed = number

    def _refuse(self, reason: str) -> None:
        self.panels.say(reason)
        tw.play_sound("thud", -6.0)

    def _lean(self, number: int | None) -> None:
        if number and self.legal and number != (piece := self.pieces[self.mover]).weight:
            piece.weight, self._keyed = number, None
            tw.play_sound("ui_move")

    def _physics_process(self, delta: float) -> None:
        if tw.Input.is_action_pressed("hurry"):
            self.hurry()
        self.excitement += (0.12 - self.excitement) * 0.35 * delta
        for piece in self.pieces:
            piece.token = piece.token.lerp(layout.region_offset(piece.weight), 0.3)
            if piece.fallen:
                if piece.fallen < PLUNGE_TIME <= piece.fallen + delta:
                    x = tw.clamp(piece.place.x + 0.9 * piece.side, 1.0, river.WIDTH - 1.0)
                    self.river.splash((x, piece.place.y), 0.8, 0.2)
                piece.swim(delta)
            elif self.get_tree().tick % WAKE_TICKS == piece.seat:
                piece.leave_wake(self.river.solver)

    def _process(self, delta: float) -> None:
        surfaces = self.river.solver.sample([piece.place for piece in self.pieces]).surface.tolist()
        now = tw.get_time(self)
        stances = [piece.stance(surface, now) for piece, surface in zip(self.pieces, surfaces, strict=True)]
        self.riverside.pose(stances, 1.0 if self.get_tree().finished else self.excitement)

    def _animate(self, event: turns.Event, after: Wave) -> turns.Animation | None:
        match event:
            case rules.Dealt():
                return self._deal(event)
            case rules.Drawn():
                return self._draw_card(event)
            case rules.Slid():
                return self._slide(event)
            case rules.Drifted():
                return self._drift(after)
            case rules.BoutEnded():
                return self._end_bout(event, after)
            case rules.BoutBegan():
                return self._begin_bout(after)
        return None

    def _deal(self, event: rules.Dealt) -> turns.Animation:
        self.mover, self.pieces[event.seat].weight = event.seat, 5
        self.cards = [Card(number, 0.0, turned=0.0) for number in event.cards]
        tw.play_sound("icewave/card", random_pitch=1.08, random_volume_offset_db=2)
        for share in _during(0.45):
            for slot, card in enumerate(self.cards, -1):
                card.alpha = tw.smoothstep(0, 0.25, share)
                card.slot = slot * tw.smoothstep(0, 1, share * 1.8)
                card.turned = tw.smoothstep(0, 1, share * 2.4 - 1.2 - 0.2 * slot)
            yield TICK

    def _draw_card(self, event: rules.Drawn) -> turns.Animation:
        self.pieces[event.seat].weight, self.forces, self._keyed = event.weight, self.view.cards, None
        tw.play_sound("ui_accept")
        if self.viewer != event.seat:
            yield 0.9  # to take in somebody else's choice
        starts = [card.slot for card in self.cards]
        tw.play_sound("icewave/card", random_pitch=1.08, random_volume_offset_db=2)
        for share in _during(0.65):
            for start, card in zip(starts, self.cards, strict=True):
                card.turned = 1 - tw.smoothstep(0, 0.25, share)
                swirl = tw.smoothstep(0, 1, share * 1.3 - 0.3)
                card.slot = start * math.cos(swirl * 2.5 * math.pi) * (1 - 0.5 * swirl)
                card.lift = 0.25 * start * math.sin(swirl * 2.5 * math.pi) * (1 - swirl)
            yield TICK
        self.cards.sort(key=lambda card: card.number == event.force)
        tw.play_sound("icewave/card", pitch_scale=1.25)
        for share in _during(0.25):
            for card in self.cards[:-1]:
                card.alpha = 1 - share
            self.cards[-1].turned = share
            yield TICK
        self.cards, self.forces = self.cards[-1:], (event.force,)
        yield 0.55

    def _slide(self, event: rules.Slid) -> turns.Animation:
        self.forces, piece, rival = (), self.pieces[event.seat], self.pieces[1 - event.seat]
        start, end = piece.place, layout.place_of(event.end)
        towards = end.x if event.end[1] != event.start[1] else river.WIDTH / 2
        way = math.copysign(1.0, towards - start.x)
        ramming, reach = event.end == self.view.cells[rival.seat], min(abs(end.x - start.x) / 2.4, 1.0)
        for share in _during(0.35 + 0.14 * start.distance_to(end)):
            piece.place = start.lerp(end, tw.smoothstep(0, 1, share))
            piece.heading = -way * reach * 0.7 * math.sin(math.pi * share)
            piece.carve = way * reach * 0.8 * math.sin(math.tau * share)
            if ramming and not rival.fallen and piece.place.distance_to(end) < 0.7:
                rival.topple(way)
                self.riverside.effects.bump(end, 4.0, (0,))
            for card in self.cards:
                card.alpha = 1 - tw.smoothstep(0, 1, share * 3 - 2)
            yield TICK
        self.cards, piece.weight = [], 5
        if not on_wave(event.end):
            piece.topple(way)

    def _drift(self, after: Wave) -> turns.Animation:
        starts = [piece.place for piece in self.pieces]
        tw.play_sound("icewave/surge", pitch_scale=1.6)
        self.panels.say("The river carries both back a row.")
        for share in _during(0.7):
            self.grid.drift = share
            for piece, start, cell in zip(self.pieces, starts, after.cells, strict=True):
                piece.place = start.lerp(layout.place_of(cell), tw.smoothstep(0, 1, share))
            yield TICK
        for piece, cell in zip(self.pieces, after.cells, strict=True):
            if not on_wave(cell):
                piece.topple(river.WIDTH / 2 - piece.place.x)

    def _end_bout(self, event: rules.BoutEnded, after: Wave) -> turns.Animation:
        tw.play_sound("icewave/groan")
        yield 0.5
        if (winner := event.winner) is None:
            self.panels.announce("Both fall", "Nobody takes the bout", None, 1.6)
            yield 1.6
            return
        self.excitement, over = 1.0, after.wins[winner] == BOUTS_TO_WIN
        self.riverside.effects.cheer()
        note = ENDINGS[event.how].format(NAMES[1 - winner])
        self.panels.announce(f"{NAMES[winner]} takes the bout", note, winner, 1.7)
        self.panels.wins = after.wins
        for share in _during(1.7):
            self.pieces[winner].joy = tw.smoothstep(0, 1 / 6, share)
            yield TICK
        if over:
            lost = self.viewer is not None and self.players[winner] != "human"
            tw.play_sound("defeat" if lost else "victory")

    def _begin_bout(self, after: Wave) -> turns.Animation:
        """Both drop in from upstream."""
        self.panels.announce(f"Bout {after.bout}", f"{NAMES[after.starter]} starts", None, 1.1)
        self.mover, ends = after.starter, [layout.place_of(cell) for cell in after.cells]
        self.pieces = [Piece(seat, end) for seat, end in enumerate(ends)]
        for share in _during(1.1):
            for piece, end in zip(self.pieces, ends, strict=True):
                piece.place = end + (0, 3.5 * (1 - share) ** 3)
            yield TICK
