"""The table: it keeps every instrument up to date, plays the events, and opens the dialog of each phase."""

from __future__ import annotations

from collections.abc import Mapping

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.dialogs.base import Dialog
from tidewright.scenes.seawatch.dialogs.helm import Harbour, Helm, Watch
from tidewright.scenes.seawatch.dialogs.quay import Quay
from tidewright.scenes.seawatch.dialogs.start import Captains, HomePorts
from tidewright.scenes.seawatch.dialogs.trade import Proposal
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.state import Season, Ship
from tidewright.scenes.seawatch.table import fleet
from tidewright.scenes.seawatch.table.boats import DRIFT_SECONDS, Boats
from tidewright.scenes.seawatch.table.cards import ShipCard
from tidewright.scenes.seawatch.table.ending import Ending
from tidewright.scenes.seawatch.table.layout import Layout
from tidewright.scenes.seawatch.table.marks import Marks
from tidewright.scenes.seawatch.table.port_log import PortLog
from tidewright.scenes.seawatch.table.reports import report_of
from tidewright.scenes.seawatch.table.sea import Sea
from tidewright.scenes.seawatch.table.terminal import Terminal

DIALOGS: dict[str, type[Dialog]] = {
    "character": Captains,
    "port": HomePorts,
    "restock": Quay,
    "sail": Helm,
    "act": Harbour,
    "reply": Proposal,
}
PASSING = "seawatch.passing"
"""The group of what an animation has put on the chart."""
ENDING_SECONDS = 2.0
"""More time to read the count before the shell's menu follows."""


class SeaTable(turns.Table):
    hurrying = False
    """Whether bots' turns are played fast."""

    def _ready(self) -> None:
        self.sea, self.marks = self.add_child(Sea()), self.add_child(Marks())
        self.boats, self.camera = self.add_child(Boats()), self.add_child(tw.Camera2D(position=(16, 9)))
        self.fleet, self.screen = self.add_child(fleet.Fleet()), self.add_child(tw.CanvasLayer())
        size, has_goal = self.rules.slot_size, not self.rules.task
        cards = [ShipCard(seat=seat, slot_size=size, has_goal=has_goal) for seat in range(self.rules.seats)]
        self.cards = [self.screen.add_child(card) for card in cards]
        log = PortLog(last_round=self.rules.last_round, has_task=bool(self.rules.task))
        self.log, self.terminal = self.screen.add_child(log), self.screen.add_child(Terminal())
        self.ending = self.screen.add_child(Ending(visible=False, z_index=2))
        self.watch = self.screen.add_child(Watch())
        self.dialog: Dialog | None = None
        self._shown: Season | None = None
        self.add_child(tw.MusicPlayer(stream="music/seawatch.ogg"))
        self.add_child(
            tw.AudioStreamPlayer(stream="ambience/sea.ogg", bus="Ambience", loop=True, autoplay=True)
        )
        self.refused.connect(self._say_why)
        self._arrange(Layout.of(self))

    def _arrange(self, layout: Layout) -> None:
        self.layout = layout
        for panel in (self.log, self.terminal, self.ending, self.watch):
            panel.arrange(layout)
        for card in self.cards:
            card.arrange(layout)
        self.sea.enlarge_names(layout.scale)
        # Taller cards would hide the Gulf of Sidra.
        self.camera.offset = (0, -min(max(layout.over_cards[1] - 114, 0), 18) / 40)
        if self.dialog is not None:
            self.reopen()

    def _process(self, delta: float) -> None:
        if (layout := Layout.of(self)) != self.layout:
            self._arrange(layout)
        page = isinstance(self.dialog, Captains) or (self.ending.visible and not self.ending.folded)
        self.log.visible = self.terminal.visible = not (page and layout.scale > 1)

    @property
    def has_bots(self) -> bool:
        return any(player.startswith("bot") for player in self.players)

    def open(self, dialog: Dialog | None) -> None:
        """Put a dialog in place of the one that is open."""
        if self.dialog is not None:
            self.dialog.visible = False
            self.dialog.queue_free()
        self.marks.clear()
        self.preview({})
        self.dialog = dialog
        self.watch.visible = dialog is None and self.view.phase != "over"
        if dialog is not None:
            self.screen.add_child(dialog)

    def preview(self, ships: Mapping[int, Ship]) -> None:
        """Show these ships on their cards, and the others as they are."""
        for card, ship in zip(self.cards, self.view.ships, strict=True):
            card.ship = ships.get(card.seat, ship)

    def _say_why(self, reason: str) -> None:
        if self.dialog is not None:
            self.dialog.notice = reason
            look.play("seawatch/refused")

    def _reset(self, view: Season) -> None:
        for node in self.get_tree().get_nodes_in_group(PASSING):
            node.queue_free()
        if self._shown is None or self._shown.round != view.round:
            self.terminal.reset()
            self.watch.sentence = ""
        self.sea.clear_sky()
        self.fleet.follow(view, jump=True)

    def _show(self, view: Season) -> None:
        self.open(None)
        before = (self._shown or view).ships
        if any(old.hex != new.hex for old, new in zip(before, view.ships, strict=True)):
            self.fleet.follow(view, jump=True)  # an undone move, whose straight way back may be over land
        self._follow(view)
        self.ending.visible = False
        if view.phase == "over":
            self.ending.present(view, self.rules)
        elif self.viewer is not None and not self.busy and self.players[self.waiting[0]] == "remote":
            deed = "an answer to the offer" if view.offer else "this captain's orders"
            self.watch.tell(self.waiting[0], f"Waiting for {deed}.")

    def _ask(self) -> None:
        self.reopen()

    def reopen(self) -> None:
        """Go back to the first dialog of this phase."""
        self.open(DIALOGS[self.view.phase]())

    def _follow(self, view: Season) -> None:
        self._shown, acting = view, view.offer.to if view.offer else view.seat
        for instrument in (self.sea, self.fleet, self.marks, self.boats, self.log, self.watch):
            instrument.follow(view)
        for card, ship in zip(self.cards, view.ships, strict=True):
            card.ship, card.active, card.role = ship, card.seat == acting, self._role(card.seat)
        self.marks.active = (view.ships[acting].hex, acting) if view.round else None

    def _role(self, seat: int) -> str:
        player = self.players[seat]
        if seat == self.viewer and self.players.count("human") == 1:
            return "you"
        return "bot" if player.startswith("bot") else "online" if player == "remote" else ""

    def _animate(self, event: turns.Event, after: Season) -> turns.Animation:
        self.open(None)
        report = report_of(event, after)
        if report.sentence:
            self.watch.tell(event.seat if isinstance(event, ev.ShipEvent) else None, report.sentence)
        self.terminal.report(report.radio, report.color)
        if report.sound:
            look.play(report.sound)
        match event:
            case ev.Moved():
                yield from self._sail(event, after)
            case ev.Searched() if event.found:
                yield from self._rescue(event, after)
            case ev.Entered() if event.landed:
                yield from self._land(event, after)
            case ev.RoundBegan():
                self.sea.follow(after, 1.2)
                if any(after.roughness_at(ship.hex) > 1 for ship in after.ships):
                    look.play("seawatch/thunder")
                if self.boats.boats and event.round > 1:
                    self.boats.follow(after, drifting=True)
                    yield DRIFT_SECONDS
            case ev.SeasonEnded():
                self.ending.present(after, self.rules)
                self.watch.visible = False
                yield ENDING_SECONDS
        if not isinstance(event, ev.ContactLost):  # which comes while the others are still to drift
            self._follow(after)
        if report.seconds:
            yield report.seconds

    def _sail(self, event: ev.Moved, after: Season) -> turns.Animation:
        vessel, points = self.fleet.vessels[event.seat], fleet.waypoints(event.way)
        points[-1] = self.fleet.mooring(after, event.seat)
        speed = fleet.TOW_SPEED if event.towed else fleet.SPEED
        self.marks.active = None
        vessel.steer(points[1:], speed)
        if event.towed:
            line = (tw.Vector2(*points[-1]) - points[0]).normalized() * 0.85
            tug = self.add_child(fleet.Vessel(groups=[PASSING]).launch("seawatch/tug.png", line + points[0]))
            tug.steer([line + points[-1]], speed)
        for _ in range(80):  # a ship that grounds must not hold up the game
            if not vessel.under_way:
                break
            yield 0.05
        if event.towed:
            look.fade_away(tug, 0.5)

    def _rescue(self, event: ev.Searched, after: Season) -> turns.Animation:
        ship = self.fleet.vessels[event.seat].position
        towards = tw.Vector2(*board.GATES[event.hex, board.NEIGHBOURS[event.hex][-1]]) - ship
        start, marked = ship + towards.normalized() * 0.95, self.boats.boats
        self.boats.follow(after)
        start = next((one.position for one in marked if one not in self.boats.boats), start)
        boat = self.add_child(fleet.Vessel(groups=[PASSING]).launch("seawatch/dinghy.png", start))
        boat.z_index, boat.modulate = 4, tw.Color(1, 1, 1, 0)
        boat.create_tween().tween_property(boat, "modulate:a", 1.0, 0.3)
        yield 0.7
        boat.steer([start.lerp(ship, 0.6)], 0.7)
        yield 0.8
        look.fade_away(boat, 0.5)

    def _land(self, event: ev.Entered, after: Season) -> turns.Animation:
        start, tween = self.fleet.vessels[event.seat].position + (0, 0.3), self.create_tween().set_parallel()
        self.fleet.follow(after)
        for stone in range(event.landed):
            group = tw.Sprite2D(texture=look.PEOPLE, position=start, size=(0.5, 0.5), z_index=6)
            group.add_to_group(PASSING)
            ashore = tw.Vector2(*board.CENTRES[event.port]) + (-0.5 + 0.3 * (stone % 4 - 1), 0.45)
            tween.tween_property(self.add_child(group), "position", ashore, 0.6).set_delay(0.12 * stone)
        yield tween
        for group in self.get_tree().get_nodes_in_group(PASSING):
            look.fade_away(group, 0.7)

    def _physics_process(self, delta: float) -> None:
        if self.hurrying and self.players[self.view.seat] != "human":
            self.hurry()

    def _input(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("hurry"):
            self.hurrying = not self.hurrying
            look.play("ui_move")
        elif event.is_action_pressed("undo"):
            self.undo()
        elif self.dialog is not None and not self.busy:
            self.dialog.heed(event)
        elif self.view.phase == "over" and any(map(event.is_action_pressed, ("stay", "point"))):
            self.ending.folded = not self.ending.folded
        elif any(map(event.is_action_pressed, ("confirm", "point"))):
            self.hurry()
