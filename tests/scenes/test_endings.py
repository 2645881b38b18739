"""The fanfare is for a winner at this screen, or for onlookers."""

import pytest

import tidewright as tw
from tests.scenes.listening import listen
from tidewright.scenes import campus, duel, icewave, playtime
from tidewright.scenes.icewave.riding import topple
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.seating import Seating
from tidewright.systems.turns.bots import decide

PEOPLE = pytest.mark.parametrize(
    ("winner_is", "loser_is", "sound"),
    [
        ("bot", "human", "defeat"),
        pytest.param("human", "bot", "victory", marks=pytest.mark.slow),
        pytest.param("bot", "bot", "victory", marks=pytest.mark.slow),
    ],
)


def sit(tree, players):
    people = [seat for seat, player in enumerate(players.split(",")) if player == "human"]
    tree.world.resource(InputPort).seating = Seating(tree.input_map, people)


def closing(heard):
    return [name for name in heard if name in ("victory", "defeat")]


@pytest.fixture(
    scope="module",
    params=[duel.GAME[1], icewave.BOARD, pytest.param(campus.GAME, marks=pytest.mark.slow), playtime.GAME],
    ids=lambda game: game.name,
)
def bot_match(request):
    game, moves = request.param, []
    with tw.testing.GameRunner(game, seed=2, backend="numpy") as runner:
        referee = runner.referee
        while not referee.over:
            seat = referee.waiting[0]
            bot = game.bot(referee.rules, seat, "easy", tw.RandomNumberGenerator(len(moves)))
            moves.append((seat, decide(bot, referee)))
            referee.play(*moves[-1])
        return game, moves, referee.winner


@PEOPLE
def test_at_a_table(bot_match, winner_is, loser_is, sound):
    game, (*moves, (seat, last)), winner = bot_match
    players = ["bot"] * len(game.seats)
    players[winner], players[winner - 1] = winner_is, loser_is
    with tw.testing.GameRunner(game, seed=2, players=",".join(players), backend="numpy") as runner:
        for move in moves:
            runner.referee.play(*move)
        runner.refresh()
        heard = listen(runner.tree)
        runner.play(last, seat=seat)
        runner.step_until(lambda: runner.scene.hurry() or closing(heard))
    assert closing(heard) == [sound]


@PEOPLE
def test_in_the_duel(winner_is, loser_is, sound):
    players, options = f"{loser_is},{winner_is}", {"bouts": "1"}
    with tw.testing.GameRunner("duel", players=players, options=options, backend="numpy") as runner:
        sit(runner.tree, players)
        heard = listen(runner.tree)
        runner.scene.phase, runner.scene.castles[0].lives = "fight", 1
        runner.scene.on_ship_arrived(tw.Vector2(), 1)
        runner.step(2)
    assert closing(heard) == [sound]


@PEOPLE
def test_on_the_river(winner_is, loser_is, sound):
    players = f"{loser_is},{winner_is}"
    with tw.testing.GameRunner("icewave", players=players) as runner:
        sit(runner.tree, players)
        heard = listen(runner.tree)
        ride = runner.scene
        ride.countdown, ride.wins = 0.02, (0, 2)
        runner.step_until(lambda: ride.clock > 0.05)
        topple(runner.tree, ride.surfers[0], "tipped")
        runner.step(3)
    assert closing(heard) == [sound]
