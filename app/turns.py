"""The kit for turn-based games; see docs/making/turns.md."""

from tidewright.systems.turns.bots import Bot, Thinking, play_out
from tidewright.systems.turns.dice import Dice
from tidewright.systems.turns.records import Command, Event, State, Undo, copy_state
from tidewright.systems.turns.referee import Referee
from tidewright.systems.turns.rules import IllegalCommandError, Rules, TimeLimit
from tidewright.systems.turns.table import Animation, Table

__all__ = [
    "Animation",
    "Bot",
    "Command",
    "Dice",
    "Event",
    "IllegalCommandError",
    "Referee",
    "Rules",
    "State",
    "Table",
    "Thinking",
    "TimeLimit",
    "Undo",
    "copy_state",
    "play_out",
]
