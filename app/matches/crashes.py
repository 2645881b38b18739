"""Plays a replay that ended in a crash in such a way that the game's code raises again."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Vector2
from tidewright.matches.match import HUMAN, REMOTE, real_time_bots
from tidewright.projects.game import Game
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tree_builder import display_tree_for
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.events import InputEvent
from tidewright.systems.input.seating import ControlEvent, Seating
from tidewright.systems.render.plugin import Display
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import Crash
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.restorer import Restorer
from tidewright.systems.replay.video import capture
from tidewright.systems.turns.bots import checked_choice, decide, seat_bots
from tidewright.systems.turns.plugin import TurnSystem
from tidewright.systems.turns.presenter import Presenter
from tidewright.systems.turns.records import Command
from tidewright.systems.ui.gui import gui_of

DRAWN_TICKS = 2 * TICK_RATE
"""Only the last frames are drawn, and small; the others run `_process` alone."""
FRAME_SIZE = (320, 180)
LONGEST_WAIT = 60 * TICK_RATE
"""A table is left alone for no longer than this, however long the players thought."""


def repeat_crash(game: Game, replay: Replay, crash: Crash, tree: SceneTree) -> None:
    """`tree` holds the game at tick 0. It returns only if nothing raises."""
    repeat = _Reproduction(game, replay, crash, tree)
    if crash.source == wire.BOT:
        repeat.with_bots()
    elif game.rules is not None and (crash.stage_tick is not None or crash.source == wire.SHOW):
        repeat.at_the_table(crash.stage_tick or 0)
    elif crash.source == wire.SHOW:
        repeat.with_frames()
    else:
        repeat.run_to(crash.tick)
    tree.snapshot()


class _Reproduction:
    def __init__(self, game: Game, replay: Replay, crash: Crash, tree: SceneTree) -> None:
        self.game, self.replay, self.crash, self.tree = game, replay, crash, tree
        self.players = (replay.players(replay.ticks) + [HUMAN] * tree.seats)[: tree.seats]
        self.late = wire.unpack_events(crash.inputs)
        self._restorer = Restorer(replay, tree)
        self._early: Exception | None = None
        self._follow_the_file()

    def run_to(self, tick: int) -> None:
        while self.tree.tick < tick:
            self.tree.world.resource(InputPort).queue = self._next_events()
            self.tree.step()
            self._follow_the_file()

    def with_bots(self) -> None:
        """They think as they did, so that they remember the same, but it is the recording that plays."""
        self.run_to(self.crash.seated)
        think = self._seat_bots()
        while self.tree.tick < self.crash.tick:
            think()
            self.run_to(self.tree.tick + 1)
        think()

    def with_frames(self) -> None:
        tree, last = self.tree, self.crash.tick
        _seat_devices(tree, [seat for seat, player in enumerate(self.players) if player == HUMAN])
        for tick, *entry in self._trail_to(last):
            while tree.tick < min(tick, last):
                self._frame(tree, last - tree.tick)
                self.run_to(tree.tick + 1)
            _deliver(tree, entry)
        self._last_frame(tree)

    def at_the_table(self, last: int) -> None:
        """The table gets the players' presses again, but it is the recorded commands that are played."""
        trail, asked = self.crash.trail, list[Command]()
        self.run_to(self.crash.tick - sum(entry[1] == "played" for entry in trail))
        display_tree = display_tree_for(self.game, self.tree, self.players, lambda _, one: asked.append(one))
        with display_tree:
            _seat_devices(display_tree, [0])
            for (before, *_), (now, *entry) in itertools.pairwise(self._trail_to(last)):
                for tick in range(max(before, now - LONGEST_WAIT), now):
                    self._frame(display_tree, last - tick)
                    display_tree.step()
                if entry == ["played"]:
                    seat = next((event.seat for event in self._next_events()), None)
                    self.run_to(self.tree.tick + 1)
                    if asked and seat is not None and self.players[seat] != REMOTE:
                        asked.clear()
                        display_tree.world.resource(Presenter).answer("")
                _deliver(display_tree, entry)
            self._last_frame(display_tree, then=display_tree.step)

    def _trail_to(self, last: int) -> list[Any]:
        return [[0, "start"], *self.crash.trail, [last, "end"]]

    def _next_events(self) -> list[InputEvent]:
        tick = self.tree.tick + 1
        return self.replay.events_at(tick) if tick <= self.replay.ticks else list(self.late.get(tick, ()))

    def _follow_the_file(self) -> None:
        """A replay from another release may drift, and is put right at each keyframe."""
        replay, tree = self.replay, self.tree
        if tree.tick in replay.jumps:
            self._restorer.restore(wire.JUMP, tree.tick)
        elif tree.tick in replay.keyframes and tree.state_hash() != replay.hash(tree.tick):
            self._restorer.restore(wire.KEYFRAME, tree.tick)

    def _seat_bots(self) -> Callable[[], object]:
        """Returns what makes them think for one tick."""
        if self.game.rules is None:
            seated = real_time_bots(self.game, self.tree, self.players)
            return lambda: [bot.events() for bot in seated]
        turns = self.tree.get_system(TurnSystem)
        bots = seat_bots(self.game.bot, turns.referee.rules, self.players, self.tree.seed)

        def think() -> None:
            seats = [event.seat for event in self._next_events()] or turns.referee.waiting
            bot = next((bots[seat] for seat in seats if seat in bots), None)
            if bot is not None:
                checked_choice(bot, turns.referee, decide(bot, turns.referee))

        return think

    def _frame(self, tree: SceneTree, ticks_left: int) -> None:
        """The match may have had no frame at this tick, so an error here waits for the one that it met."""
        try:
            _run_frame(tree, drawn=ticks_left <= DRAWN_TICKS)
        except Exception as error:
            self._early = self._early or error

    def _last_frame(self, tree: SceneTree, then: Callable[[], None] = lambda: None) -> None:
        _run_frame(tree, drawn=True)
        then()
        if self._early is not None:
            raise self._early


def _seat_devices(tree: SceneTree, seats: list[int]) -> None:
    tree.world.resource(InputPort).seating = Seating(tree.input_map, seats, {})


def _run_frame(tree: SceneTree, drawn: bool) -> None:
    gui_of(tree).update(1 / TICK_RATE)
    if drawn:
        capture(tree, FRAME_SIZE, 1 / TICK_RATE)
    else:
        tree.process_frame(1 / TICK_RATE)


def _deliver(tree: SceneTree, entry: list[Any]) -> None:
    queue = tree.world.resource(InputPort).queue
    match entry:
        case ["control", str(control), float(value), int(pad)]:
            gui_of(tree).control(ControlEvent(control, value, pad))
        case ["mouse", float(x), float(y)] if not gui_of(tree).point(Vector2(x, y)):
            tree.world.resource(Display).pointer = Vector2(x, y)
        case ["pointer", float(x), float(y)]:
            queue.append(InputEvent(0, position=Vector2(x, y)))
        case ["action", str(action), float(strength), bool(canceled)]:
            queue.append(InputEvent(0, action, strength, canceled=canceled))
