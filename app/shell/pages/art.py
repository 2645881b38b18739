"""A game's names and pictures, as the shell shows them."""

from __future__ import annotations

from PIL import Image

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.game import Game
from tidewright.systems.storage.files import Files


def game_title(game: Game) -> str:
    return game.title or game.name


def mode_title(game: Game) -> str:
    return game.mode_title or game.mode.replace("_", " ").capitalize()


def locate(game: Game, name: str) -> str:
    """A whole path, since the tree that draws it may be another game's."""
    return str(Files(game.folder).find(name).absolute())


def picture_of(game: Game, name: str) -> str:
    """Or "" if it is missing or damaged, which must not keep anyone from the menu."""
    try:
        with Image.open(path := locate(game, name)) as image:
            image.load()
    except (InvalidValueError, OSError, ValueError, Image.DecompressionBombError):
        return ""
    return path


def seat_icon(game: Game, seat: int | None) -> str:
    icons = game.seat_icons
    return picture_of(game, icons[seat]) if seat is not None and 0 <= seat < len(icons) else ""
