"""Seeded random keys, text, mouse, pads, sizes and loss of focus on every screen of the real main loop."""

import contextlib
import importlib
import os
import pkgutil
import secrets
import shutil

import pytest

from tests.app.shell import test_challenges, toys
from tests.app.shell.monkey import Monkey, fence_in
from tests.fixtures.record import shipped_games
from tests.systems.net import sitting as net
from tidewright import shell
from tidewright.matches.guest import Guest
from tidewright.matches.match import Match
from tidewright.matches.replays import Setup, game_finder, open_replay, resume_setup
from tidewright.shell import routes
from tidewright.shell.pages.page import Page
from tidewright.shell.play.guest import GuestScreen
from tidewright.shell.router import screen_for
from tidewright.shell.screen import Screen
from tidewright.shell.title.screen import TitleScreen
from tidewright.shell.viewer.browser import BrowserScreen
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.overlays.catalog import OVERLAY_NAMES
from tidewright.systems.replay import library
from tidewright.systems.replay.reader import Replay

GAMES = sorted(shipped_games(), key=lambda game: (game.name, game.mode))
SEED = int(os.environ.get("SOAK_SEED", 1))
BASES = {"PlayScreen", "ReplayScreen", "MatchMenu", "TitleScreen"}
BEFORE_THE_MENU = {"CompilingScreen", "CompilingPage"}  # see test_compiling.py
"""Never in front: the title screen always has a page."""
ENDLESS_TICKS = 600


@pytest.fixture
def monkey(monkeypatch):
    fence_in(monkeypatch)
    made = Monkey(SEED, drawn=20)
    monkeypatch.setattr(secrets, "randbelow", made.rng.randrange)  # the seeds of matches
    yield made
    print(f"\nacts: {dict(sorted(made.acts.items()))}\nframes drawn: {dict(sorted(made.frames.items()))}")


def every_screen_and_page():
    for module in pkgutil.walk_packages(shell.__path__, f"{shell.__name__}."):
        if not module.name.endswith(".cocoa"):  # it loads macOS's libraries
            importlib.import_module(module.name)
    kinds = [*Screen.__subclasses__(), *Page.__subclasses__()]
    for kind in kinds:
        kinds += kind.__subclasses__()
    return (
        {kind.__name__ for kind in kinds if kind.__module__.startswith(shell.__name__)}
        - BASES
        - BEFORE_THE_MENU
    )


def choosing(*labels):
    def choose(sitting):
        sitting.wait(1)
        for label in labels:
            sitting.click(sitting.find(label))

    return choose


def tapping(*controls):
    return lambda sitting: sitting.tap(*controls)


def until_a_page_opens(sitting):
    for _ in range(300):
        if sitting.page is None:
            sitting.wait(1)


def bot_match(game, path):
    with Match(game, SEED, ["bot:easy"] * len(game.seats), record=path) as match:
        while not match.tree.finished and match.tree.tick < (ENDLESS_TICKS if endless(game) else 10**5):
            match.step()
    return Replay(path)


def endless(game):
    return game.name in ("sandbox", "regatta")


def visit_the_menus(monkey, game, replay, acts):
    def stocked():
        library.replay_folder().mkdir(parents=True, exist_ok=True)
        for number in range(8):
            shutil.copy(replay.path, library.replay_folder() / f"{number}.replay")
        (library.replay_folder() / "broken.replay").write_bytes(b"not one")
        return BrowserScreen(game_finder(), back=routes.Title())

    for place, *labels in [
        ("HomePage",),
        ("SettingsPage", "Settings"),
        ("ControlsPage", "Settings", "Controls"),
        ("JoinPage", "Join"),
        ("SeatsPage", game.name),
    ]:
        monkey.visit(place, (TitleScreen, choosing(*labels)), acts)
    Setup(game, ["human"] * len(game.seats)).start().close()
    monkey.visit("SavesPage", (TitleScreen, choosing(game.name, "Saves")), acts)
    monkey.visit("BrowserScreen", (stocked,), acts)


def visit_a_game(monkey, game, replay, acts):
    """Its matches begin at the start, or anywhere in `replay`."""
    rng = monkey.rng

    def new():
        players = ["human", *(rng.choice(("human", "bot:easy")) for _ in game.seats[1:])]
        return screen_for(Setup(game, players))

    def taken_over(overlay=None):
        setup = resume_setup(
            game, replay, "auto", rng.randrange(replay.ticks), rng.randrange(len(game.seats))
        )
        return screen_for(setup, overlay)

    def nearly_over():
        setup = resume_setup(game, replay, "auto", replay.ticks - 1)
        return screen_for(Setup(game, replay.header.players, resume=setup.resume, options=setup.options))

    def viewer():
        return ViewerScreen(*open_replay(replay.path, "auto", lambda replay: game), back=routes.Title())

    pause = tapping("pause")
    monkey.visit("LiveScreen", (new,), 2 * acts)
    for _ in range(4):
        monkey.visit("LiveScreen", (taken_over,), acts)
    monkey.visit("PauseMenu", (new, pause), acts // 2)
    monkey.visit("ControlsPage", (new, pause, choosing("Settings", "Controls")), acts // 2)
    monkey.visit("Inspector", (taken_over, tapping("key:f1")), acts)
    for name in OVERLAY_NAMES:
        monkey.visit(name, (lambda name=name: taken_over(name),), max(acts // 10, 4))
    monkey.visit("ViewerScreen", (viewer,), acts)
    monkey.visit("Menu", (viewer, tapping("key:t")), max(acts // 10, 4))
    if game.rulebook:
        monkey.visit("RulebookPage", (new, pause, choosing("Rulebook")), acts // 2)
    if game.tutorial:
        monkey.visit("TutorialScreen", (lambda: screen_for(Setup(game, [], tutorial=True)),), 2 * acts)
    if replay.result.finished:
        monkey.visit("EndingMenu", (nearly_over, until_a_page_opens), acts // 4)


def visit_the_challenges(monkey, game, acts):
    def begun(player="human"):
        return screen_for(Setup.of_challenge(game, game.challenges[0], "numpy", player))

    monkey.visit(
        "LadderPage", (lambda: TitleScreen(last=Setup.of_challenge(game, game.challenges[0])),), acts
    )
    monkey.visit("GoalPage", (begun,), acts // 2)
    monkey.visit("ChallengeScreen", (begun, choosing("Go")), acts)
    monkey.visit("MedalMenu", (lambda: begun("bot:easy"), until_a_page_opens), acts // 2)


def visit_the_network(monkey, game, folder, acts):
    players = ["bot:easy", "remote", *["bot:easy"] * (len(game.seats) - 2)]
    monkey.visit("LobbyPage", (lambda: screen_for(Setup(game, ["human", *players[1:]])),), acts // 2)
    with contextlib.closing(net.Sitting(game, players, folder)) as host:

        def guest():
            one = Guest(host.hosting.address, host.hosting.codes[1], find=lambda *_: game)
            net.run_until(host, lambda: one.poll() or one.display_tree)
            return GuestScreen(one)

        monkey.visit("GuestScreen", (guest,), acts, beside=lambda: [host.step() for _ in range(3)])


def test_random_input_on_every_screen_of_two_toy_games(monkey, sit, install, tmp_path):
    monkey.drawn = 40
    crates = bot_match(toys.CRATES, tmp_path / "crates.replay")
    visit_the_menus(monkey, toys.CRATES, crates, 16)
    visit_a_game(monkey, toys.RACE, bot_match(toys.RACE, tmp_path / "race.replay"), 12)
    visit_the_network(monkey, toys.CRATES, tmp_path, 16)
    ending = lambda: screen_for(Setup(toys.CRATES, ["bot:easy"] * 2, backend="numpy"))  # noqa: E731
    monkey.visit("EndingMenu", (ending, until_a_page_opens), 4)
    install(sprint=f"{test_challenges.__name__}:GAME")
    visit_the_challenges(monkey, test_challenges.GAME, 8)
    assert (
        every_screen_and_page() | {"Inspector", *OVERLAY_NAMES} <= monkey.acts.keys() & monkey.frames.keys()
    )


@pytest.mark.slow
def test_random_input_in_the_menus(monkey, tmp_path):
    visit_the_menus(monkey, GAMES[1], bot_match(GAMES[1], tmp_path / "match.replay"), 300)
    for name in sorted({game.name for game in GAMES}):
        monkey.visit("SeatsPage", (TitleScreen, choosing(name)), 80)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.name}-{game.mode}")
def test_random_input_on_every_screen_of_a_game(monkey, game, tmp_path):
    replay = bot_match(game, tmp_path / "match.replay")
    assert replay.result.finished != endless(game)
    visit_a_game(monkey, game, replay, 120)
    if game.rules:
        visit_the_network(monkey, game, tmp_path, 120)
