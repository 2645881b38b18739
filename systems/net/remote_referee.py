"""Stands in for the referee at a guest's table, with what the host last said."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tidewright.systems.net.addresses import NetworkError
from tidewright.systems.turns.records import Command, Undo
from tidewright.systems.turns.referee import refusal
from tidewright.systems.turns.rules import Rules


class RemoteReferee:
    def __init__(self, rules: Rules[Any], seat: int, position: Mapping[str, Any]) -> None:
        self.rules, self.seat = rules, seat
        self.update(position)

    def update(self, position: Mapping[str, Any]) -> None:
        match position:
            case {
                "view": view, "waiting": tuple(waiting), "legal": list(legal), "can_undo": bool(can_undo),
                "winner": int() | None as winner, "moves": int(moves),
            } if all(seat in range(self.rules.seats) for seat in (*waiting, winner or 0)):  # fmt: skip
                self._view, self._legal, self._can_undo = view, legal, can_undo
                self.waiting: tuple[int, ...] = waiting
                self.winner: int | None = winner
                self.moves = moves
            case _:
                raise NetworkError("The host sent a position that cannot be read.")

    @property
    def over(self) -> bool:
        return not self.waiting

    def meant_after(self, command: Command) -> int | None:
        """For an interruption, the moves seen so far. Nobody waits for it, so it might reach another turn."""
        return None if self.seat in self.waiting or type(command) is Undo else self.moves

    def view(self, seat: int | None) -> Any:
        return self._view

    def legal(self, seat: int) -> list[Command]:
        return list(self._legal)

    def check(self, seat: int, command: Command) -> str:
        """A forecast, for the table's sake. The host has the last word."""
        able = (*self.waiting, self.seat) if self._legal else self.waiting  # a seat may be free to interrupt
        if reason := refusal(self.rules, able, seat, command, lambda: self._can_undo):
            return reason
        if type(command) is Undo or command in self._legal:
            return ""
        return self.rules.foresee(self._view, seat, command)
