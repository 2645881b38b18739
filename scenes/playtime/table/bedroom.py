"""The table: it shows a seat's view, keeps the half-made plan and the timer, and gives the commands."""

from __future__ import annotations

import dataclasses
import math

import tidewright as tw
from tidewright import turns
from tidewright.scenes.playtime.rules import cheats
from tidewright.scenes.playtime.rules.catalog import TOYS
from tidewright.scenes.playtime.rules.grid import SIZE, Tile, seen_by
from tidewright.scenes.playtime.rules.playtime import HOLDING_PACE
from tidewright.scenes.playtime.rules.rounds import attackers
from tidewright.scenes.playtime.rules.state import Cheat, Lock, Queue, Room, Toy, Who
from tidewright.scenes.playtime.table.controls import Controls
from tidewright.scenes.playtime.table.effects import Effects, Puddle
from tidewright.scenes.playtime.table.hands import Hands, Notes
from tidewright.scenes.playtime.table.hud import HURRY_SECONDS, Hud
from tidewright.scenes.playtime.table.intent import Intent
from tidewright.scenes.playtime.table.layout import TEAMS, Rug
from tidewright.scenes.playtime.table.marks import Gauges, RugMarks
from tidewright.scenes.playtime.table.pieces import Pieces, cheering
from tidewright.scenes.playtime.table.sheet import Draft, Sheet
from tidewright.scenes.playtime.table.shows import SPOILED, act_out

SLOW_MOTION = 0.25


class Bedroom(turns.Table):
    def _ready(self) -> None:
        humans = [seat for seat, player in enumerate(self.players) if player == "human"]
        self.shared = len(humans) > 1
        """Whether two people share this screen, so that cheats are queued and there is no window."""
        self.near = self.viewer or 0
        self.rug = Rug(self.near)
        self.room: Room = self.view
        """The view as it is drawn: with the toys being placed, and the viewer's own queued cheats."""
        self.intent: Intent | None = None
        self.clock = self.warning_until = self.spotlight_until = 0.0
        self.warning, self.spotlight = "", ("", "")
        self.acting = False
        """While toys move or strike, plans and aims are not drawn."""
        self._intents: dict[int, Intent] = {}
        self._plays: dict[int, list[Cheat]] = {}
        self._unsent: list[tuple[tuple[str, int, int], turns.Command]] = []
        self._pinned: Who | None = None
        self._last_inspected = self._fresh(next(iter(TOYS)))
        self._shown_to: int | None = None
        self.add_child(tw.Sprite2D(texture="playtime/floor.png", position=(16, 9), size=(44.3, 24.3)))
        self.get_tree().background_color = "#4a3444"  # beyond the floor's darkest corners
        for seat, team in enumerate(TEAMS):
            chest = f"playtime/chest_{team}.png"
            self.add_child(tw.Sprite2D(texture=chest, position=self.rug.chest(seat), size=(7.4, 2.9)))
        self.add_child(tw.MusicPlayer(stream="music/playtime.ogg"))
        self.add_child(
            tw.AudioStreamPlayer(stream="ambience/bedroom.ogg", bus="Ambience", loop=True, autoplay=True)
        )
        self.controls = self.add_child(Controls(table=self))
        self.add_child(RugMarks(table=self, z_index=3))
        self.pieces = self.add_child(Pieces())
        self.add_child(Gauges(table=self, z_index=50))
        self.effects = self.add_child(Effects())
        self.hud, self.notes = Hud(table=self), Notes(table=self)
        pages = [kind(table=self) for kind in (Sheet, Draft, Hands)]
        self.add_child(tw.CanvasLayer(children=[*pages, self.hud, self.notes]))
        self.refused.connect(self._on_refused)

    @property
    def seats(self) -> tuple[int, int]:
        """The near seat, whose cards are at the bottom, and the far one."""
        return self.near, 1 - self.near

    @property
    def aims(self) -> list[tuple[Toy, Tile, int]]:
        """The attacks to draw: those about to land, or the one being planned."""
        intent = self.intent
        if self.acting:
            return []
        if self.room.phase == "window":
            return [(toy, toy.tile, aim) for toy, aim in attackers(self.room) if toy.tile]
        if intent is None or intent.chosen is None or intent.to is None:
            return []
        aim = self.controls.aim if intent.step == "aim" and self.controls.held is None else intent.aim
        return [] if aim is None else [(intent.chosen, intent.to, aim)]

    @property
    def inspected(self) -> Toy:
        """The toy under the cursor, or else the one that was clicked last."""
        intent, standing = self.intent, self.room.standing()
        if intent and intent.step == "draft":
            kind = self.controls.draft_kind or self._last_inspected.kind
            self._last_inspected = self._fresh(kind)
        elif intent and intent.chosen and intent.step == "aim":
            return intent.chosen
        elif toy := self._under_cursor():
            return toy
        elif intent and intent.in_hand:
            self._last_inspected = self._fresh(intent.in_hand)
        elif self._pinned in self.pieces.by_toy and self._pinned is not None:
            self._last_inspected = self.pieces.by_toy[self._pinned].toy
        elif standing or self.room.phase == "setup":
            own = [toy for toy in standing.values() if toy.seat == self.near]
            self._last_inspected = own[0] if own else self._fresh(next(iter(TOYS)))
        return self._last_inspected

    @property
    def likely_tile(self) -> Tile:
        fresh = self.room.sides[self.near].fresh if self.room.phase == "prepare" else []
        return (fresh and fresh[len(fresh) // 2].tile) or seen_by(self.near, (SIZE // 2, 0))

    def plays(self, slot: int) -> list[Cheat]:
        if slot not in self._plays:
            self._plays[slot] = cheats.plays(self.room, self.near, slot)
        return self._plays[slot]

    def inspect(self, tile: Tile) -> None:
        if toy := self.room.standing().get(tile):
            self._pinned = toy.who

    def warn(self, text: str) -> None:
        self.warning, self.warning_until = text, self.clock + 2.2
        self.effects.play("tock", 0.6)

    def feature(self, card: str, heading: str) -> None:
        """Explain a card that has just been played."""
        self.spotlight, self.spotlight_until = (card, heading), self.clock + 4

    def changed(self, objection: str = "") -> None:
        """The player has changed their plan, or failed to."""
        if objection:
            self.warn(objection)
            return
        self.warning_until = 0.0
        self.effects.play("tock")
        if self.room.phase == "setup":
            self.display(self.view)

    def give(self, command: turns.Command) -> None:
        """Submit a command as soon as the table is still, unless the match has moved on by then."""
        self._unsent.append((self.room.moment, command))

    def cheat(self, cheat: Cheat) -> None:
        self.give(Queue(**vars(cheat)) if self.shared else cheat)

    def lock_in(self) -> None:
        if (intent := self.intent) is not None:
            self.give(intent.command(self.shared))
            intent.sent = True

    def display(self, view: Room, snap: bool = False) -> None:
        seat, room = self.viewer, view
        self.intent, self._plays = None, {}
        if seat is not None:
            self.near, room = seat, cheats.rehearsed(view, seat)
            self.intent = intent = self._intent_for(seat, room)
            if room.phase == "setup":
                sides = list(room.sides)
                sides[seat] = dataclasses.replace(sides[seat], toys=sides[seat].toys or intent.placed)
                room = dataclasses.replace(room, sides=sides)
            intent.follow(room)
        self.room = room
        self.pieces.show_room(room, self.rug, snap or seat != self._shown_to)
        if seat != self._shown_to:
            self._shown_to, self._pinned, self.spotlight_until, self.warning_until = seat, None, 0.0, 0.0
            self._last_inspected = self._fresh(next(iter(TOYS)))
            self.controls.hand_over()

    def _intent_for(self, seat: int, room: Room) -> Intent:
        if seat not in self._intents or self._intents[seat].room.moment != room.moment:
            self._intents[seat] = Intent.begin(seat, room, self.rules.turn_seconds)
            if room.phase != "window":
                self.room = room
                self.controls.rest_on(self.likely_tile)
        return self._intents[seat]

    def _reset(self, view: Room) -> None:
        self.acting = False
        self.effects.clear()
        for puddle in self.find_children(Puddle):
            puddle.visible = False  # it frees itself
        self.display(view, snap=True)

    def _show(self, view: Room) -> None:
        self.acting = False
        self.display(view)
        self._rouse()  # a paused replay has no tick to do it

    def _ask(self) -> None:
        if self.intent and not self._unsent:
            self.intent.resume()

    def _animate(self, event: turns.Event, after: Room) -> turns.Animation:
        yield from act_out(self, event, after)
        self.acting = False
        self.display(after)

    def _on_refused(self, reason: str) -> None:
        self.warn(reason)
        if self.intent:
            self.intent.resume()

    def _physics_process(self, delta: float) -> None:
        self.clock += delta
        if self._unsent and not self.busy:
            moment, command = self._unsent.pop(0)
            if moment != self.room.moment:
                if isinstance(command, Cheat):
                    self.warn("Too late for that cheat. You keep the card.")
            elif isinstance(command, Lock) and self.intent and command != self.intent.command(self.shared):
                self._on_refused(SPOILED)  # by a cheat that was in the air as the player locked in
            else:
                self.submit(command)
        if self.intent and self.legal and self.intent.step != "done":
            self._run_timer(self.intent, delta)
        self._rouse()

    def _run_timer(self, intent: Intent, delta: float) -> None:
        if self.time_left < intent.left:  # in a hosted draft, or for a guest who has come back
            intent.left = self.time_left
            intent.allowed = intent.allowed if math.isfinite(intent.allowed) else intent.left
        window, before = intent.step == "window", intent.left
        intent.left -= delta * (HOLDING_PACE if window and self.controls.held is not None else 1)
        if intent.left <= 0:
            intent.left = 0.0
            self.lock_in()
        elif not window and intent.left < HURRY_SECONDS and math.ceil(before) != math.ceil(intent.left):
            self.effects.play("tock", 1.5)

    def _rouse(self) -> None:
        """The toys whose turn it is bounce, and face their aim. So do the winner's, at the end."""
        aims = {toy.who: aim for toy, _, aim in self.aims}
        chosen = self.intent.chosen.who if self.intent and self.intent.chosen else None
        for who, piece in self.pieces.by_toy.items():
            piece.figure.pace = SLOW_MOTION if self.room.phase == "window" and not self.acting else 1.0
            if who in aims:
                piece.face(math.cos(self.rug.angle(aims[who])))
            eager = who in aims or who == chosen or cheering(self.room, piece.toy)
            if not self.acting and piece.figure.eager != eager:
                piece.figure.eager = not piece.figure.eager
                self.pieces.shade(piece)

    def _fresh(self, kind: str) -> Toy:
        return Toy(kind, self.near, 0, None, TOYS[kind].health)

    def _under_cursor(self) -> Toy | None:
        """On the rug or in a toy box."""
        spot = self.controls.spot
        boxed = (piece for piece in self.pieces.by_toy.values() if piece.figure.boxed)
        near = next((piece.toy for piece in boxed if (piece.position - spot).length() < 0.75), None)
        return near or self.room.standing().get(self.controls.tile)
