"""The flags with which `play` hosts or joins a match."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from tidewright.commands.flags import at_least
from tidewright.commands.window import require_display
from tidewright.ecs.world.compiling import library
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.matches.guest import Guest
from tidewright.matches.match import REMOTE
from tidewright.projects.catalog import find_game
from tidewright.projects.game import Game
from tidewright.shell.compiling import once_compiled
from tidewright.shell.play.guest import GuestScreen
from tidewright.shell.screen import Screen
from tidewright.shell.title.join import JoinPage
from tidewright.shell.title.screen import TitleScreen
from tidewright.systems.net.addresses import DEFAULT_PORT, Invitation, parse_address
from tidewright.systems.replay.library import check_record

_NOT_WITH = {
    "join": ("host", "players", "seed", "option", "tutorial", "challenge", "reload"),
    "host": ("tutorial", "challenge", "reload"),
}


def add_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("network play, for turn-based games")
    group.add_argument(
        "--host", action="store_true", help="wait for guests: the second seat, or those named remote"
    )
    group.add_argument("--lan", action="store_true", help="let other computers join, and not only this one")
    group.add_argument("--port", type=at_least(0), metavar="N", help=f"instead of {DEFAULT_PORT}; 0 for any")
    group.add_argument(
        "--join", metavar="ADDRESS", help="such as 192.168.1.5, or with its code 192.168.1.5/K7M-2QX"
    )


def check_flags(options: Namespace) -> None:
    def given(flag: str) -> bool:
        value = getattr(options, flag)
        return value is not None and value is not False and value != []

    for flag, others in _NOT_WITH.items():
        for other in filter(given, others if given(flag) else ()):
            raise InvalidValueError(f"--{other} does not go with --{flag}.")
    for flag in filter(given, () if options.host else ("lan", "port")):
        raise InvalidValueError(f"--{flag} goes with --host.")
    if (options.port or 0) >= 2**16:
        raise InvalidValueError(f"--port is from 0 to 65535, not {options.port}.")


def with_guests(players: list[str], game: Game, options: Namespace) -> list[str]:
    if not options.host:
        if REMOTE in players:
            raise InvalidValueError("--players: a remote seat needs --host.")
        return players
    if game.rules is None or len(game.seats) < 2:
        raise InvalidValueError(
            f"--host is for turn-based games of two or more, unlike {game.name} in mode {game.mode}."
        )
    if options.players is not None and REMOTE not in players:
        raise InvalidValueError("--players: name each guest's seat remote, as in human,remote.")
    return players if REMOTE in players else [players[0], REMOTE, *players[2:]]


def invitation(options: Namespace) -> Invitation:
    return Invitation(DEFAULT_PORT if options.port is None else options.port, options.lan)


def joining_screen(options: Namespace) -> Screen:
    """The host's table; or with no code, the page that asks for it."""
    game, (address, code) = find_game(options.target, options.mode), parse_address(options.join)
    if options.record:
        check_record(options.record)
    require_display("a match can only be joined in a window")
    make_guest = partial(
        Guest,
        name=game.name,
        find=lambda _, mode: find_game(options.target, mode),
        backend=options.backend,
        record=options.record,
    )

    def ask_for_code() -> Screen:
        title = TitleScreen(options.backend)
        title.on_opening = lambda: title.push(JoinPage(title, make_guest, str(address)))
        return title

    if not code:
        return once_compiled(ask_for_code)
    library.load()  # or the host would wait on a taken seat while they compile
    guest = make_guest(address, code)
    guest.wait_for_seat()
    return GuestScreen(guest, options.overlay)
