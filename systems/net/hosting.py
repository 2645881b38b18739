"""The host's side of a match: it checks the guests' commands, and tells each seat only what it may know."""

from __future__ import annotations

import contextlib
import math
import secrets
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tidewright.ecs.world.errors import StateError
from tidewright.systems.net import messages
from tidewright.systems.net.addresses import Address, Invitation, NetworkError, new_code, own_address
from tidewright.systems.net.server import Peer, Server
from tidewright.systems.turns.clocks import TIME_RAN_OUT, Clocks
from tidewright.systems.turns.plugin import TurnSystem
from tidewright.systems.turns.presenter import HUMAN, REMOTE, Update
from tidewright.systems.turns.records import Command, Event, Undo
from tidewright.systems.turns.rules import IllegalCommandError
from tidewright.systems.turns.wire import unpack_command


class Hosting:
    """`play` carries out a legal command. The seed is never sent, as it would give away every secret."""

    def __init__(
        self,
        game: tuple[str, str],
        turns: TurnSystem,
        players: Sequence[str],
        play: Callable[[int, Command], None],
        invitation: Invitation,
    ) -> None:
        self._game, self._turns, self._players, self._play = game, turns, players, play
        self.invitation, self._match = invitation, secrets.token_hex(8)
        guests = (seat for seat, player in enumerate(players) if player == REMOTE)
        self.codes = invitation.codes = {seat: invitation.codes.get(seat) or new_code() for seat in guests}
        """Each seat has its own, so that nobody can rejoin in another's place."""
        own = [seat for seat, player in enumerate(players) if player == HUMAN]
        self.clocks = Clocks(turns, own, list(self.codes))
        self._listen()
        self.started = False
        """Whether every seat has been joined. Until then nobody may move."""
        self._peers: dict[int, Peer] = {}
        self._updates: dict[int, list[Update]] = {}
        self._moves = 0
        self._overruled_at: dict[int, int] = {}
        """The move that was last made for each seat whose time ran out."""
        self._told_time: dict[int, int] = {}
        self._replay: bytes | None = None
        turns.observers.append(self)

    @property
    def absent(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.codes if seat not in self._peers)

    @property
    def reason_to_wait(self) -> str:
        return "" if self.started else messages.NOT_STARTED

    def poll(self) -> None:
        for peer, kind, request in () if self._closed else self._server.poll():
            if kind == "joined":
                self._welcome(peer)
            elif self._peers.get(peer.seat) is peer and kind == "request":
                peer.send(messages.pack("answer", refusal=self._carry_out(peer.seat, request)))
            elif self._peers.get(peer.seat) is peer:
                del self._peers[peer.seat]
                self._tell_who_is_here()

    def step_clocks(self, animating: bool) -> int | None:
        """Run them for a tick. Returns a seat whose time has run out, and for which a command was given."""
        late = self.clocks.step(animating) if self.started else None
        if late is not None:
            seat, command = late
            if reason := self._turns.referee.check(seat, command):
                raise StateError(f"The time limit of seat {seat} gives {command!r:.80}. {reason}")
            self._overruled_at[seat] = self._moves + 1
            self._play(seat, command)
            self.clocks.overruled.add(seat)
            if seat in self._peers:
                self._peers[seat].send(messages.pack("answer", refusal=TIME_RAN_OUT))
        for seat, peer in self._peers.items():
            left = self.clocks.time_left(seat)
            if math.isfinite(left) and self._told_time.get(seat) != math.ceil(left):
                self._told_time[seat] = math.ceil(left)
                peer.send(messages.pack("clock", seconds=left))
        return None if late is None else late[0]

    def refusal(self, seat: int, command: Command) -> str:
        """The referee's, but that a command given for a seat cannot be taken back."""
        overruled = type(command) is Undo and seat in self.clocks.overruled
        return TIME_RAN_OUT if overruled else self._turns.referee.check(seat, command)

    def share_replay(self, path: Path) -> None:
        """Call once the match is over and its recording closed."""
        if self._replay is None:
            with contextlib.suppress(OSError):
                self._replay = messages.pack("replay", file=np.fromfile(path, np.uint8))
                for peer in self._peers.values():
                    peer.send(self._replay)

    def open_to_lan(self, lan: bool) -> None:
        """Guests who are already here join again by themselves."""
        self.close(returning=True)
        before, self.invitation.lan = self.invitation.lan, lan
        try:
            self._listen()
        except NetworkError:
            self.invitation.lan = before
            self._listen()
            raise

    def close(self, returning: bool = False) -> None:
        self._server.close(returning)
        self._peers = {}
        self._closed = True

    def _listen(self) -> None:
        invitation = self.invitation
        self._server, self._closed = Server(self._game[0], self.codes, invitation.port, invitation.lan), False
        host, invitation.port = self._server.bound
        self.address = Address(own_address() if invitation.lan else host, invitation.port)

    def before_command(self) -> None:
        self._updates = {seat: [] for seat in self._peers}

    def after_event(self, event: Event) -> None:
        referee = self._turns.referee
        for seat, updates in self._updates.items():
            if (shown := referee.rules.reveal(event, seat)) is not None:
                updates.append((shown, referee.view(seat)))

    def after_command(self) -> None:
        self._moves, self._told_time = self._moves + 1, {}
        for seat, updates in self._updates.items():
            self._peers[seat].send(messages.pack("update", beats=updates, **self._position(seat)))

    def _position(self, seat: int) -> dict[str, Any]:
        referee = self._turns.referee
        return {
            "view": referee.view(seat),
            "waiting": referee.waiting,
            "legal": referee.legal(seat),
            "can_undo": not referee.check(seat, Undo()) and self._overruled_at.get(seat) != self._moves,
            "winner": referee.winner,
            "moves": self._moves,
        }

    def _welcome(self, peer: Peer) -> None:
        self._peers[peer.seat], self._told_time = peer, {}
        others = [REMOTE if player == HUMAN else player for player in self._players]
        players = [HUMAN if seat == peer.seat else player for seat, player in enumerate(others)]
        (name, mode), options = self._game, dict(self._turns.tree.options)
        setup = {"game": name, "mode": mode, "players": players, "options": options}
        peer.send(messages.pack("welcome", match=self._match, seat=peer.seat, **setup))
        peer.send(messages.pack("standing", **self._position(peer.seat)))
        self._tell_who_is_here()
        if self._replay is not None:
            peer.send(self._replay)

    def _tell_who_is_here(self) -> None:
        self.started = self.started or not self.absent
        for peer in self._peers.values():
            peer.send(messages.pack("seats", absent=self.absent, started=self.started))

    def _carry_out(self, seat: int, request: Mapping[str, Any]) -> str:
        """Returns why not."""
        text, referee = request.get("command"), self._turns.referee
        if request.get("type") != "command" or not isinstance(text, str):
            return "That is not a command."
        if not self.started:
            return messages.NOT_STARTED
        if request.get("after") not in (None, self._moves):
            return "Too late: someone else moved first."
        if isinstance(seen := request.get("seen"), int) and seen < self._overruled_at.get(seat, 0):
            return TIME_RAN_OUT  # it was meant for the turn that is over
        try:
            command = unpack_command(text, referee.rules.commands)
            reason = self.refusal(seat, command)
        except (IllegalCommandError, StateError) as error:
            return str(error)
        except Exception:  # a game's own check may trip over numbers that no table would send
            return "The rules do not allow that."
        if not reason:
            self._play(seat, command)
        return reason
