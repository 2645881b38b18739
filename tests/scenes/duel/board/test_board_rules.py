import pytest

from tidewright import turns
from tidewright.scenes.duel.board import pieces, rules
from tidewright.scenes.duel.board.pieces import Board, Boat, Cast, Fire
from tidewright.scenes.duel.board.rules import BoardRules
from tidewright.scenes.duel.tuning import FALL, SPRING, SUMMER, WINTER

RED, BLUE = 0, 1
TRUE_AIM = 3
ROUND_IN = {SUMMER: 1, FALL: 4, WINTER: 8, SPRING: 12}


def board_with(*boats, **fields):
    """Each boat is a cell, for a red one, or (team, cell), or (team, cell, star)."""
    made = [Boat(n, *((RED, one) if isinstance(one, int) else one)) for n, one in enumerate(boats)]
    return Board(boats=made, launched=len(made), **fields)


def cells(board):
    return [boat.cell for boat in board.boats]


def shoot(board, cell, *rolls):
    dice = turns.Dice().rig([TRUE_AIM, *rolls])
    events = list(rules.fire(board, RED, cell, dice))
    assert dice.rolled == 1 + len(rolls)
    return events


def cast(board, season, cell):
    board.round = ROUND_IN[season]
    return list(rules.cast(board, RED, cell))


def pass_round(referee, orders=None, rolls=()):
    """Unless told otherwise, both fire off their own end of the board."""
    orders = {RED: Fire(1), BLUE: Fire(20)} | (orders or {})
    referee.dice.rig([1] * sum(isinstance(order, Fire) for order in orders.values()) + list(rolls))
    first = referee.state.first
    return referee.play(first, orders[first]) + referee.play(1 - first, orders[1 - first])


def referee_of(board):
    return turns.Referee(BoardRules(), state=board)


def test_a_match_starts_in_summer_with_five_lives_and_an_empty_sea():
    board = turns.Referee(BoardRules()).state
    assert (board.lives, board.boats, board.tokens) == ([5, 5], [], [False, False])
    assert (board.season_of(RED), board.season_of(BLUE)) == (SUMMER, SUMMER)


@pytest.mark.parametrize(("seat", "landings"), [(RED, [8, 9, 10, 11, 12, 13]), (BLUE, [12, 11, 10, 9, 8, 7])])
def test_the_ruler_counts_away_from_the_shooter(seat, landings):
    shots = [next(rules.fire(Board(), seat, 10, turns.Dice().rig([face]))) for face in range(1, 7)]
    assert [shot.cell for shot in shots] == landings


def test_a_hit_sinks_all_on_the_cell_and_makes_no_wave():
    board = board_with(10, 10, (BLUE, 10), 11)
    shoot(board, 10)
    assert cells(board) == [11]


def test_a_miss_pushes_from_the_positions_before_the_impact():
    board = board_with(8, 9, 11, 12, 7, 13)
    shoot(board, 10, 5, 2)
    assert cells(board) == [7, 11, 9, 13, 7, 13]


@pytest.mark.parametrize(("face", "end"), [(1, 9), (3, 9), (4, 13), (6, 13)])
def test_each_ship_beside_the_impact_has_its_own_roll(face, end):
    board = board_with(11, 11)
    shoot(board, 10, face, 7 - face)
    assert cells(board) == [end, 22 - end]


def test_a_ship_pushed_off_scores_at_the_enemys_end_and_stops_at_its_own():
    board = board_with((BLUE, 2), (RED, 2), (BLUE, 1), (RED, 1))
    shoot(board, 3, 1, 1)
    assert [(boat.team, boat.cell) for boat in board.boats] == [(RED, 1), (RED, 1)]
    assert board.lives == [3, 5]


def test_a_fireball_on_ice_or_off_the_board_does_nothing():
    board = board_with(1, 2, 9, 12, floes=[(10, 11, 12)])
    assert [event.outcome for event in shoot(board, 10)] == ["ice"]
    assert [event.outcome for event in rules.fire(board, RED, 1, turns.Dice().rig([2]))] == ["lost"]
    assert cells(board) == [1, 2, 9, 12]


def test_summer_kills_on_two_cells_and_pushes_four_each_way():
    board = board_with(5, 6, 7, 8, 9, (RED, 10, True), (BLUE, 11), 12, 13, 14, 15, 16)
    cast(board, SUMMER, 10)
    assert cells(board) == [5, 5, 6, 6, 7, 14, 15, 15, 16, 16]


def test_lightning_sinks_only_enemies_star_or_no_star():
    board = board_with((BLUE, 10, True), 10, (BLUE, 12), (BLUE, 13))
    cast(board, FALL, 10)
    assert [(boat.team, boat.cell) for boat in board.boats] == [(RED, 10), (BLUE, 13)]


def test_spring_stars_friends_and_a_star_takes_one_fireball_without_a_wave():
    board = board_with(10, (BLUE, 10), 12, 13)
    for _ in range(2):
        cast(board, SPRING, 10)
    assert [boat.star for boat in board.boats] == [True, False, True, False]
    shoot(board, 10)
    assert cells(board) == [10, 12, 13]
    shoot(board, 10)
    assert cells(board) == [12, 13]


def test_a_star_does_not_expire():
    referee = referee_of(board_with((RED, 1, True), round=12))
    for _ in range(8):
        pass_round(referee)
    assert referee.state.boats[0] == Boat(0, RED, 17, True)


def test_ice_kills_everything_and_stops_sailing_and_pushed_ships():
    board = board_with((RED, 10, True), (BLUE, 12), 8, (BLUE, 13), 9)
    cast(board, WINTER, 10)
    assert cells(board) == [8, 13, 9]
    shoot(board, 7, 6)
    assert cells(board) == [9, 13, 9]
    list(rules.end_round(board))
    assert cells(board)[:3] == [9, 13, 9]


def test_blocked_ships_wait_in_the_harbour_for_the_thaw():
    referee = referee_of(Board(round=10, floes=[(1, 2, 3)]))
    for _ in range(2):
        pass_round(referee)
        assert not any(boat.team == RED for boat in referee.state.boats)
    pass_round(referee)
    assert [boat.cell for boat in referee.state.boats if boat.team == RED] == [1] * 6


@pytest.mark.parametrize(("leftmost", "melts"), [(12, 11), (9, 12)])
def test_ice_melts_when_none_of_it_is_in_winter(leftmost, melts):
    referee = referee_of(Board(round=8, tokens=[True, False]))
    pass_round(referee, {RED: Cast(leftmost)})
    while referee.state.floes:
        pass_round(referee)
    assert referee.state.round == melts


def test_the_calendar():
    names = ["".join("SFWP"[season] for season in pieces.seasons_in(number)) for number in range(1, 21)]
    assert " ".join(names) == "SS SS SF FF FF FF FW WW WW WW WP PP PP PP PS SS SS SS SF FF"
    assert (pieces.season_at(3, 10), pieces.season_at(3, 11)) == (SUMMER, FALL)


def test_in_round_seven_the_left_castle_casts_lightning_and_the_right_one_ice():
    referee = referee_of(Board(round=7, tokens=[True, True]))
    events = pass_round(referee, {RED: Cast(15), BLUE: Cast(3)})
    casts = [(event.seat, event.season) for event in events if isinstance(event, pieces.SpecialCast)]
    assert (casts, referee.state.tokens) == ([(RED, FALL), (BLUE, WINTER)], [False, False])


def test_the_token_is_rolled_for_before_each_seasons_second_round():
    referee, rounds = referee_of(Board(lives=[99, 99])), []
    while referee.state.round < 22:
        if any(isinstance(event, pieces.TokenRolled) for event in pass_round(referee)):
            rounds.append(referee.state.round)
    assert rounds == [2, 5, 9, 13, 17, 21]


@pytest.mark.parametrize("held", [False, True])
def test_ties_are_rolled_again_and_a_holders_win_is_wasted(held):
    referee = referee_of(Board(tokens=[False, held]))
    events = pass_round(referee, rolls=[4, 4, 2, 5])
    assert events[-2:] == [pieces.TokenRolled((4, 4), None), pieces.TokenRolled((2, 5), BLUE, held)]
    assert referee.state.tokens == [False, True]
    pass_round(referee, {BLUE: Cast(10)})
    assert referee.check(BLUE if referee.waiting == (BLUE,) else RED, Cast(10)) == "A special needs a token."
    assert referee.state.tokens == [False, False]


def test_ships_pass_each_other_arrive_and_are_replaced_by_two():
    referee = referee_of(board_with(10, (BLUE, 11), 19, 20, 18))
    pass_round(referee)
    assert (cells(referee.state), referee.state.lives) == ([12, 9, 20, 1, 1, 20, 20], [5, 3])


def test_who_chooses_and_resolves_first_alternates():
    referee = referee_of(Board())
    shooters = [
        event.seat for _ in range(3) for event in pass_round(referee) if isinstance(event, pieces.Shot)
    ]
    assert shooters == [RED, BLUE, BLUE, RED, RED, BLUE]
    assert referee.check(RED, Fire(5)) == "It is not your turn."


def test_no_die_is_rolled_until_both_have_chosen_so_the_first_may_undo():
    referee = referee_of(Board())
    referee.play(RED, Fire(7))
    referee.play(RED, turns.Undo())
    assert (referee.state, referee.dice.rolled) == (Board(), 0)
    pass_round(referee)
    assert referee.check(BLUE, turns.Undo())


@pytest.mark.parametrize(
    ("boats", "winner"),
    [([20], RED), ([20, (BLUE, 1)], None), ([20, (BLUE, 1), (BLUE, 2)], BLUE), ([19, 20, (BLUE, 1)], RED)],
)
def test_the_castle_less_far_below_zero_wins(boats, winner):
    referee = referee_of(board_with(*boats, lives=[1, 1]))
    pass_round(referee)
    assert (referee.over, referee.winner) == (True, winner)


@pytest.mark.parametrize(("season", "last"), [(SUMMER, 19), (FALL, 18), (WINTER, 18), (SPRING, 18)])
def test_orders_must_lie_on_the_board(season, last):
    referee = referee_of(Board(round=ROUND_IN[season], tokens=[True, True]))
    (seat,) = referee.waiting
    allowed = [
        kind(cell) for kind in (Fire, Cast) for cell in range(-2, 24) if not referee.check(seat, kind(cell))
    ]
    assert allowed == referee.legal(seat) == [*map(Fire, range(1, 21)), *map(Cast, range(1, last + 1))]


@pytest.mark.parametrize("seed", range(20))
def test_random_play_conserves_ships_and_keeps_them_off_the_ice(seed):
    referee, dice, gone = turns.Referee(BoardRules(), seed), turns.Dice(seed + 100), 0
    while not referee.over:
        (seat,) = referee.waiting
        events = referee.play(seat, dice.pick(referee.legal(seat)))
        board = referee.state
        gone += sum(len(event.sunk) for event in events if isinstance(event, pieces.Struck))
        assert board.launched == len(board.boats) + gone + 10 - sum(board.lives)
        assert all(1 <= cell <= 20 and not board.frozen(cell) for cell in cells(board))
        assert board.round < 100
