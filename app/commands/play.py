"""Play a game in a window."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from tidewright import terminal
from tidewright.commands import flags, network
from tidewright.commands.window import require_display, show
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.matches.match import HUMAN, parse_players
from tidewright.matches.replays import Setup
from tidewright.projects.catalog import find_game
from tidewright.projects.game import Game
from tidewright.shell.router import screen_for
from tidewright.shell.settings import Settings, settings_path
from tidewright.tools.reloading.loop import ReloadingLoop


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_match(parser)
    parser.add_argument("--tutorial", action="store_true", help="play the game's tutorial")
    parser.add_argument(
        "--reload", action="store_true", help="apply scenes, scripts and shaders as they are saved"
    )
    network.add_flags(parser)


def run(options: Namespace) -> int:
    network.check_flags(options)
    if options.join is not None:
        show(network.joining_screen(options))
        return 0
    game = find_game(options.target, options.mode)
    players = network.with_guests(parse_players(options.players, game, first=HUMAN), game, options)
    setup = Setup(
        game,
        players,
        options.seed,
        options.backend,
        options.record,
        options=flags.chosen(game, options),
        tutorial=options.tutorial,
        invitation=network.invitation(options),
    )
    if options.challenge is not None:
        setup = flags.challenge_setup(game, options, HUMAN)
    if options.tutorial:
        _check_tutorial(game, options)
    require_display(f"{terminal.inline(terminal.engine('simulate', options.target))} plays without one")
    screen = screen_for(setup, options.overlay)
    if options.reload:
        settings = Settings(settings_path())
        ReloadingLoop(screen, lambda: find_game(options.target, options.mode), settings).run()
    else:
        show(screen)
    return 0


def _check_tutorial(game: Game, options: Namespace) -> None:
    if game.tutorial is None:
        raise InvalidValueError(f"{game.title or game.name} has no tutorial.")
    for flag in ("players", "seed", "record", "option", "challenge"):
        if getattr(options, flag) not in (None, []):
            raise InvalidValueError(f"--{flag} does not go with --tutorial, which sets up its own match.")
