"""Sets up a game's challenges, scores them, and keeps the player's best."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.matches.match import HUMAN, Match, parse_players
from tidewright.projects.challenge import OPTION, Challenge
from tidewright.projects.game import Game
from tidewright.projects.options import choose_options
from tidewright.projects.user_data import DataFolder, UserData

OPEN_AT_ONCE = 3
"""So many that have no medal may be tried, so that one hard challenge bars nobody's way."""


def find_challenge(game: Game, name: str) -> Challenge:
    named = {challenge.name: challenge for challenge in game.challenges}
    if name not in named:
        hint = suggestion(name, named) if named else " It has none."
        raise InvalidValueError(f"{game.title or game.name} has no challenge {name!r}.{hint}")
    return named[name]


def challenge_in(game: Game, options: Mapping[str, str] | None) -> Challenge | None:
    return next((one for one in game.challenges if one.name == (options or {}).get(OPTION)), None)


def options_of(game: Game, challenge: Challenge) -> dict[str, str]:
    return choose_options(game.options, challenge.options) | {OPTION: challenge.name}


def players_of(game: Game, challenge: Challenge, player: str = HUMAN) -> list[str]:
    """`player` takes the person's seat."""
    return [player if one == HUMAN else one for one in parse_players(challenge.players, game, HUMAN)]


def score_of(match: Match) -> float | None:
    """None until a challenge has been finished, and if it was failed."""
    if (challenge := challenge_in(match.game, match.tree.options)) is None or not match.tree.finished:
        return None
    with guard.read_only("by a challenge's score"):
        score = challenge.score(match.host.referee.state if match.host else match.tree.current_scene)
    return float(score) if score is not None and math.isfinite(score) else None


class _Scores(UserData):
    """The menu reads them outside any match."""

    def __init__(self, folder: DataFolder) -> None:
        super().__init__("challenge-scores")
        self._data_folder = folder

    def _folder(self) -> DataFolder:
        return self._data_folder


def _checked(data: Any, version: int) -> dict[str, float]:
    scores = {name: float(score) for name, score in dict(data).items()}
    if not all(map(math.isfinite, scores.values())):
        raise ValueError("a score is not a number")
    return scores


class Ladder:
    """The player's best score in each of a game's challenges. Medals follow from those."""

    def __init__(self, game: Game, folder: DataFolder) -> None:
        self.game, self._file = game, _Scores(folder)
        self._scores: dict[str, float] = self._file.load(_checked) or {}

    def best(self, challenge: Challenge) -> float | None:
        return self._scores.get(self._key(challenge))

    def medal(self, challenge: Challenge) -> int:
        return challenge.medal(self.best(challenge))

    def is_open(self, challenge: Challenge) -> bool:
        earlier = self.game.challenges[: self.game.challenges.index(challenge)]
        return self.best(challenge) is not None or sum(not self.medal(one) for one in earlier) < OPEN_AT_ONCE

    def following(self, challenge: Challenge) -> Challenge | None:
        later = self.game.challenges[self.game.challenges.index(challenge) + 1 :]
        return next(filter(self.is_open, later), None)

    def enter(self, challenge: Challenge, score: float) -> None:
        best = self.best(challenge)
        self._scores[self._key(challenge)] = score if best is None else challenge.best(score, best)
        self._file.save(self._scores)

    def _key(self, challenge: Challenge) -> str:
        return f"{self.game.mode}/{challenge.name}"
