"""A seat in a match that another computer hosts."""

from __future__ import annotations

import math
import secrets
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tidewright.ecs.world import registry
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.projects.catalog import find_installed
from tidewright.projects.game import Game
from tidewright.projects.options import with_defaults
from tidewright.projects.progress_keeper import ProgressKeeper
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tree_builder import build_display_tree
from tidewright.projects.user_data import DataFolder, data_folder
from tidewright.systems.net import messages
from tidewright.systems.net.addresses import Address, NetworkError
from tidewright.systems.net.remote_referee import RemoteReferee
from tidewright.systems.replay import library
from tidewright.systems.replay.format import ReplayError, printable
from tidewright.systems.replay.outputs import REPLAY
from tidewright.systems.replay.reader import Replay
from tidewright.systems.turns.presenter import Presenter
from tidewright.systems.turns.records import Command
from tidewright.systems.turns.wire import pack_command
from tidewright.systems.water.solver import choose_backend

ModeFinder = Callable[[str, str], Game]


class Guest:
    """Call `poll` until there is a `display_tree` or an `ending`, and then `step` 60 times a second.

    With a `name`, only that game is joined, and `find` gives it by its name and mode.
    """

    def __init__(
        self,
        address: Address,
        code: str,
        name: str | None = None,
        find: ModeFinder = find_installed,
        backend: str = "auto",
        record: Path | None = None,
    ) -> None:
        from tidewright.systems.net.client import Client  # websockets is slow to import

        self._find, self.backend, self._record = find, choose_backend(backend).name, record
        self._code, self._name, self.client = code, name, Client(address, code, name)
        self.game: Game | None = None
        self.display_tree: SceneTree | None = None
        self.seat = 0
        self.players: list[str] = []
        self.absent: tuple[int, ...] = ()
        self.started = False
        self.ending = ""
        """Why the match cannot go on from here, as a sentence for the player."""
        self.replay: Path | None = None
        """The whole match, secrets and all, once it is over."""
        self.problem = ""
        """Why the replay could not be kept, or not where it was asked for."""
        self.superseded = False
        """Whether the host has begun another match, which `again` joins."""
        self._match: object = None
        self._options: Mapping[str, str] = {}
        self._types: Mapping[str, type] = {}
        self._referee: RemoteReferee | None = None

    def again(self) -> Guest:
        self.client.close()
        record = self._record and library.unused_path(self._record)
        return Guest(self.client.address, self._code, self._name, self._find, self.backend, record)

    def wait_for_seat(self) -> None:
        """Block until there is a display tree, or raise with the reason why there will be none."""
        from tidewright.systems.net.server import JOIN_SECONDS  # late, as `Client` is

        deadline = time.monotonic() + 3 * JOIN_SECONDS
        while self.display_tree is None:
            time.sleep(0.01)
            self.poll()
            if self.display_tree is None and (self.ending or time.monotonic() > deadline):
                self.close()
                raise NetworkError(self.ending or f"The host at {self.client.address} does not answer.")

    def poll(self) -> None:
        ending = self.client.ending  # read first, so that no message before it is missed
        try:
            for message in () if self.ending else self.client.poll():
                if not self.superseded:
                    self._take(*messages.unpack(message, self._types))
        except NetworkError as error:
            ending = str(error)
            self.client.close()
        self.ending = self.ending or ending
        if self.display_tree is not None:
            self._presenter.hold(self.reason_to_wait)

    def step(self) -> None:
        self.poll()
        if self.display_tree is not None:
            presenter = self._presenter
            if not (presenter.busy or self.reason_to_wait):  # the host tells it only once a second
                presenter.time_left = max(presenter.time_left - 1 / TICK_RATE, 0.0)
            presenter.step_tree()

    def close(self) -> None:
        self.client.close()
        if self.display_tree is not None:
            self.progress.close()
            self.display_tree.close()

    @property
    def _presenter(self) -> Presenter:
        assert self.display_tree is not None
        return self.display_tree.world.resource(Presenter)

    @property
    def reason_to_wait(self) -> str:
        if self.ending or not self.client.connected:
            return self.ending or "The connection was lost. Trying again..."
        return "" if self.started else messages.NOT_STARTED

    def _take(self, kind: str, fields: dict[str, Any]) -> None:
        match kind, fields:
            case "welcome", {
                "game": str(name),
                "mode": str(mode),
                "seat": int(seat),
                "players": list(players),
                "options": dict(options),
            }:
                if self.game is None:
                    self._sit(name, mode, seat, players, options)
                    self._match = fields.get("match")
                self.superseded = fields.get("match") != self._match
            case "standing", _ if self.game is not None:
                self._take_position(self.game, fields)
            case "update", {"beats": list(updates)} if self._referee is not None:
                self._referee.update(fields)
                self._presenter.time_left = math.inf
                self._presenter.queue([*updates, (None, self._referee.view(self.seat))])
            case "answer", {"refusal": str(refusal)} if self._referee is not None:
                self._presenter.answer(printable(refusal))
            case "clock", {"seconds": float(seconds)} if self._referee is not None and seconds >= 0:
                self._presenter.time_left = seconds
            case "seats", {"absent": tuple(absent), "started": bool(started)}:
                self.absent = tuple(seat for seat in range(len(self.players)) if seat in absent)
                self.started = started
            case "replay", {"file": np.ndarray() as file} if self.game is not None:
                self.replay = self.replay or self._keep(self.game, file.tobytes())
            case _:
                raise NetworkError("The host sent a message that makes no sense here.")

    def _sit(self, name: str, mode: str, seat: int, players: list[Any], options: dict[Any, Any]) -> None:
        try:
            game = self._find(printable(name), printable(mode))
        except TidewrightError as error:
            raise NetworkError(f"The host is playing a game that is not here. {error}") from None
        texts = all(isinstance(text, str) for text in (*players, *options.values()))
        if game.rules is None or not texts or not 0 <= seat < len(players) <= len(game.seats):
            raise NetworkError(f"The host's match does not fit this copy of {game.title or game.name}.")
        self.game, self.seat, self.players = game, seat, [printable(player) for player in players]
        self._options, self._types = with_defaults(game.options, options), registry.neighbours(game.rules)

    def _take_position(self, game: Game, position: dict[str, Any]) -> None:
        if self._referee is not None:
            self._referee.update(position)
            self._presenter.time_left = math.inf
            self._presenter.jump()
            return
        assert game.rules is not None
        referee = RemoteReferee(game.rules(len(self.players), self._options), self.seat, position)
        presenter = Presenter(lambda: referee, game.seats, self.players, self._submit)
        data = DataFolder(data_folder(game.name), writable=True)
        seed, self.progress = secrets.randbelow(10**6), ProgressKeeper(folder=data, saves=True, live=True)
        self.display_tree = build_display_tree(game, presenter, seed, self.backend, data, self.progress)
        self._referee = referee

    def _submit(self, seat: int, command: Command) -> None:
        assert self._referee is not None
        moment = {"after": self._referee.meant_after(command), "seen": self._referee.moves}
        self.client.send({"type": "command", "command": pack_command(command), **moment})

    def _keep(self, game: Game, content: bytes) -> Path | None:
        """If the file that was asked for cannot be had after all, the match goes among the other replays."""
        fallback = library.new_replay_path(game.name, secrets.randbelow(10**6))
        for path in filter(None, (self._record, fallback)):
            try:
                with library.claim(path), REPLAY.writing(path) as draft:
                    draft.write_bytes(content)
                    Replay(draft)
            except ReplayError as error:
                self.problem = f"The replay could not be kept: {error}"
                continue
            if self.problem:
                self.problem += f" It is saved as {path} instead."
            if path != self._record:
                library.set_retention(path, library.Retention.PRUNABLE)
                library.prune(keep=path)
            return path
        return None
