"""What every shipped game must give the shell and the network."""

import contextlib

import pytest
from PIL import Image

from tests.fixtures.record import shipped_games
from tests.systems.net.sitting import Sitting, run_until
from tidewright import turns
from tidewright.cli import main
from tidewright.systems.net import messages
from tidewright.systems.net.remote_referee import RemoteReferee
from tidewright.systems.storage.files import Files

GAMES = sorted(shipped_games(), key=lambda game: (game.name, game.mode))
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.name}-{game.mode}")
every_turn_based_game = pytest.mark.parametrize(
    "game", [game for game in GAMES if game.rules], ids=lambda game: game.name
)


@every_game
def test_it_has_all_that_the_shell_shows(game):
    files = Files(game.folder)
    assert game.title and game.summary and game.tutorial and files.find(game.rulebook).stat().st_size > 500
    with Image.open(files.find(game.cover)) as cover:
        assert cover.size == (640, 360)
    assert len(game.seats) == 1 or len({files.find(icon) for icon in game.seat_icons}) == len(game.seats)
    assert all(
        any(control.startswith("key") for control in bound) for bound in game.actions.values() if bound
    )


@every_turn_based_game
def test_a_restore_loses_nothing(game):
    assert main(["synctest", game.name, "--mode", game.mode, "--ticks", "25", "--backend", "numpy"]) == 0


@every_turn_based_game
def test_views_and_events_cross_the_network_and_a_guest_foresees_the_referee(game):
    options = {option.name: next(iter(option.choices)) for option in game.options}
    rules, dice, earlier = game.rules(len(game.seats), options), turns.Dice(1), []
    referee = turns.Referee(rules, 1)
    for _ in range(120):
        if referee.over:
            break
        seat = referee.waiting[0]
        legal = referee.legal(seat)
        _, standing = messages.unpack(messages.pack("", view=referee.view(seat), waiting=referee.waiting))
        mirror = RemoteReferee(
            rules, seat, standing | {"legal": [], "can_undo": False, "winner": None, "moves": 0}
        )
        earlier += [dice.pick(legal), dice.pick(legal)]
        for command in (*earlier[-2:], *(dice.pick(earlier) for _ in range(4))):
            assert mirror.check(seat, command) == referee.check(seat, command)
        events = [rules.reveal(event, seat) for event in referee.play(seat, earlier[-1])]
        assert [*map(type, messages.unpack(messages.pack("", events=events))[1]["events"])] == [
            *map(type, events)
        ]


@every_turn_based_game
def test_a_host_and_a_guest_take_turns_at_their_tables(game, tmp_path):
    players = ["human", "remote", "bot:easy", "bot:easy"][: len(game.seats)]
    with contextlib.closing(Sitting(game, players, tmp_path)) as sitting:
        guest, dice, moves = sitting.join(1), turns.Dice(2), [0, 0]
        tables = [
            stage.get_first_node_in_group("tw.tables")
            for stage in (sitting.match.display_tree, guest.display_tree)
        ]

        def play_on():
            for seat, table in enumerate(tables):
                table.get_tree().world.activate()
                table.hurry()
                moves[seat] += bool(table.legal and table.submit(dice.pick(table.legal)))
            return min(moves) >= 2

        run_until(sitting, play_on, seconds=120)
        from tidewright.systems.render.gl.renderer import renderer  # once there is a context

        assert renderer().capture(guest.display_tree, (320, 180)).entropy() > 5
        assert not guest.ending and sitting.match.tree.tick >= 2
