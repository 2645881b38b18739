import pytest

from tests.scenes.playtime.rooms import EAST, NORTH, SOUTH, WEST, finish_round, rug, toy, turn
from tidewright import turns
from tidewright.scenes.playtime.rules import events
from tidewright.scenes.playtime.rules.catalog import TOYS, UNIVERSAL
from tidewright.scenes.playtime.rules.grid import TILES
from tidewright.scenes.playtime.rules.movement import destinations
from tidewright.scenes.playtime.rules.playtime import Playtime
from tidewright.scenes.playtime.rules.rounds import return_tiles
from tidewright.scenes.playtime.rules.shapes import hits
from tidewright.scenes.playtime.rules.state import Cheat, Deploy, Lock, Pass, Return

TEAM = ("teddy", "soldier", "robot", "dinosaur", "car")
ROW = Deploy(TEAM, (1, 2, 3, 4, 5))


def deployed():
    referee = turns.Referee(Playtime(), 1)
    referee.play(0, ROW)
    referee.play(1, Deploy(TEAM, (6, 0, 1, 2, 3)))
    return referee


def reach(referee, seat=0):
    return set(destinations(toy(referee, seat, 0), referee.state.standing(), referee.state.blocks))


def test_both_may_pick_the_same_toys_and_stand_them_anywhere_on_their_own_row():
    state = deployed().state
    assert {one.kind: one.tile for one in state.sides[0].toys} == {
        kind: (x + 1, 0) for x, kind in enumerate(TEAM)
    }
    assert [(one.kind, one.tile) for one in state.sides[1].toys][::4] == [
        ("soldier", (6, 6)),
        ("teddy", (0, 6)),
    ]
    assert (state.phase, state.round, state.turn) == ("prepare", 1, 1)


def test_a_deck_is_the_seven_universal_cheats_and_one_from_each_toy():
    side = deployed().state.sides[0]
    assert (len(UNIVERSAL), len(side.hand)) == (7, 3)
    assert sorted(side.deck + side.hand) == sorted([*UNIVERSAL, "hug", "peas", "batteries", "roar", "turbo"])


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (Deploy(TEAM[:4], (0, 1, 2, 3)), "A team is 5 toys"),
        (Deploy(("teddy", *TEAM[:4]), ROW.columns), "twice"),
        (Deploy(("yo-yo", *TEAM[:4]), ROW.columns), "no toy called 'yo-yo'"),
        (Deploy(TEAM, (0, 0, 1, 2, 3)), "its own tile"),
        (Deploy(TEAM, (7, 0, 1, 2, 3)), "its own tile"),
        (Lock(), "place your toys first"),
    ],
    ids=str,
)
def test_a_wrong_team_is_refused(command, reason):
    assert reason in turns.Referee(Playtime()).check(0, command)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (Lock(-1), "no such toy"),
        (Lock(None, (1, 1)), "Choose a toy"),
        (Lock(0, (1, 2)), "cannot move there"),
        (Lock(0, (1, -1)), "cannot move there"),
        (Lock(0, None, 360), "0 to 359"),
        (Lock(0, None, 1.5), "must be"),
        (Cheat(-1, (0, 0)), "no cheat in that slot"),
        (Cheat(0, (7, 0)), "off the rug"),
        (Pass(), "lock it in"),
        (turns.Undo(), "nothing that you can take back"),
    ],
    ids=str,
)
def test_a_wrong_plan_is_refused(command, reason):
    assert reason in deployed().check(0, command)


def test_each_toy_has_its_own_movement_attack_and_cheat():
    middle, moves, blows = (3, 3), {}, set()
    for kind, stats in TOYS.items():
        moves[kind] = tuple(frozenset(reach(rug({kind: start}, {}))) for start in (middle, (0, 0)))
        blows.add(
            frozenset((aim, at) for aim in (0, 20, 45) for at in TILES if hits(stats.attack, (1, 2), aim, at))
        )
        assert 3 <= stats.health <= 8 and 2 <= stats.damage <= 4
    assert len(set(moves.values())) == len(blows) == len({one.cheat for one in TOYS.values()}) == 10
    assert reach(rug({"horse": (0, 0)}, {})) == {(0, 0), (1, 2), (2, 1)}
    assert reach(rug({"jack": (0, 0)}, {})) == {(0, 0), (0, 2), (2, 0), (2, 2)}


def test_a_toy_passes_friends_but_not_enemies_or_blocks_and_ends_on_nobody():
    referee = rug({"car": (0, 0), "teddy": (0, 1)}, {"teddy": (2, 0)})
    referee.state.blocks = [(0, 4)]
    assert reach(referee) == {(0, 0), (1, 0), (0, 2), (0, 3)}


def test_a_jumper_clears_enemies_and_blocks():
    referee = rug({"plane": (0, 0)}, {"teddy": (1, 1)})
    referee.state.blocks = [(2, 2)]
    assert reach(referee) == {(0, 0), (3, 3), (4, 4)}


def test_nothing_moves_until_both_have_locked_in():
    referee = rug({"car": (0, 0)}, {"car": (6, 6)})
    assert referee.play(0, Lock(0, (0, 3))) == [events.Locked(0)]
    assert (toy(referee, 0).tile, referee.waiting, referee.check(0, Lock())) == (
        (0, 0),
        (1,),
        "You have locked in.",
    )


@pytest.mark.parametrize(
    ("sunny", "luna", "goals", "ends"),
    [
        pytest.param(
            {"car": (3, 1)}, {"car": (0, 3)}, [(3, 3), (3, 3)], [(3, 3), (2, 3)], id="paths of 2 and 3"
        ),
        pytest.param({"car": (3, 1)}, {"car": (1, 3)}, [(3, 3), (3, 3)], [(3, 2), (2, 3)], id="a tie"),
        pytest.param({"car": (0, 0)}, {"car": (5, 0)}, [(4, 0), (1, 0)], [(2, 0), (3, 0)], id="head on"),
        pytest.param({"car": (3, 2)}, {"car": (0, 3)}, [(3, 3), (5, 3)], [(3, 3), (2, 3)], id="a barred way"),
        pytest.param({"car": (3, 2)}, {"car": (0, 3)}, [(3, 5), (5, 3)], [(3, 5), (5, 3)], id="a near miss"),
        pytest.param(
            {"top": (0, 0)}, {"top": (1, 0)}, [(2, 2), (0, 1)], [(0, 0), (1, 0)], id="crossed diagonals"
        ),
        pytest.param(
            {"plane": (0, 0)}, {"car": (2, 4)}, [(4, 4), (2, 2)], [(4, 4), (2, 2)], id="flying over"
        ),
        pytest.param(
            {"jack": (3, 1)}, {"car": (2, 3)}, [(3, 3), (3, 3)], [(3, 1), (3, 3)], id="a late jumper"
        ),
        pytest.param(
            {"jack": (3, 1)}, {"car": (0, 3)}, [(3, 3), (3, 3)], [(3, 3), (2, 3)], id="an early jumper"
        ),
        pytest.param(
            {"car": (0, 3), "teddy": (2, 3)},
            {"car": (3, 4)},
            [(3, 3), (3, 3)],
            [(1, 3), (3, 3)],
            id="not on a friend",
        ),
    ],
)
def test_two_toys_move_at_one_speed(sunny, luna, goals, ends):
    referee = rug(sunny, luna)
    turn(referee, *(Lock(0, goal) for goal in goals))
    assert [toy(referee, seat).tile for seat in (0, 1)] == ends


def test_a_toy_stopped_short_attacks_from_there_at_the_planned_angle():
    referee = rug({"car": (0, 3)}, {"teddy": (3, 4), "robot": (2, 4), "top": (5, 5)})
    turn(referee, Lock(0, (5, 3), NORTH), Lock(0, (3, 3)))
    assert [one.health for one in referee.state.sides[1].toys] == [8, 3, 6]


def test_an_attack_hits_friends_and_enemies_once_each_and_never_the_attacker():
    referee = rug({"top": (3, 3), "teddy": (2, 3), "car": (3, 2)}, {"teddy": (4, 3), "car": (3, 5)})
    turn(referee, Lock(0, None, NORTH))
    assert [one.health for side in referee.state.sides for one in side.toys] == [6, 5, 6, 5, 6]


def test_an_attack_hits_a_base_that_it_only_grazes():
    """The cork is 0.08 either side of its line and a base's radius 0.36: 4 sin(6) < 0.44 < 4 sin(7)."""
    cork = TOYS["soldier"].attack
    assert [aim for aim in range(360) if hits(cork, (0, 0), aim, (0, 4))] == list(range(84, 97))
    assert not hits(cork, (0, 0), NORTH, (0, 5))
    assert [hits(TOYS["plane"].attack, (0, 0), EAST, (x, 0)) for x in range(1, 5)] == [
        False,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("kind", TOYS)
def test_hits_are_the_same_turned_or_reflected(kind):
    attack = TOYS[kind].attack
    for x, y in [(1, 0), (1, 1), (2, 0), (2, 1), (3, 1), (3, 3), (4, 1)]:
        for aim in range(360):
            turned = hits(attack, (0, 0), (aim + 180) % 360, (-x, -y))
            assert hits(attack, (0, 0), aim, (x, y)) == turned == hits(attack, (0, 0), -aim % 360, (x, -y))


def test_two_toys_with_2_health_hit_each_other_for_3_and_both_die():
    referee = rug({"car": (3, 3), "teddy": (0, 0)}, {"car": (3, 4), "teddy": (6, 6)})
    toy(referee, 0).health = toy(referee, 1).health = 2
    assert events.KnockedOut(((0, 0), (1, 0))) in turn(referee, Lock(0, None, NORTH), Lock(0, None, SOUTH))
    assert [(side.toys[0].tile, side.knockouts) for side in referee.state.sides] == [(None, 1), (None, 1)]


def test_health_is_checked_only_in_resolution():
    referee = rug({"teddy": (3, 3)}, {"car": (3, 4), "top": (6, 6)}, (["peas"], []))
    toy(referee, 1).health = 1
    referee.play(0, Cheat(0, (3, 4)))
    assert toy(referee, 1).tile == (3, 4)
    turn(referee, Lock(), Lock(0, None, SOUTH))
    assert (toy(referee, 0).health, toy(referee, 1).tile) == (5, None)


def test_an_empty_plan_taps_the_first_free_toy_which_stays_and_does_not_attack():
    referee = deployed()
    turn(referee, Lock(0))
    happened = turn(referee)
    assert [one.tapped for one in referee.state.sides[0].toys] == [True, True, False, False, False]
    assert toy(referee, 0, 1).tile == (2, 0) and not any(isinstance(one, events.Attacked) for one in happened)
    assert referee.check(0, Lock(1)) == "That toy has had its turn."


def test_a_round_is_five_turns_and_then_every_toy_wakes():
    referee = deployed()
    for number in range(1, 6):
        assert (referee.state.round, referee.state.turn) == (1, number)
        turn(referee)
    assert referee.state.round == 2 and len(referee.state.sides[0].fresh) == 5


def test_a_player_with_no_toy_left_passes_and_may_still_cheat():
    referee = rug({"car": (0, 0)}, {"car": (6, 6), "top": (5, 6), "jack": (4, 6)}, (["peas"], []))
    turn(referee)
    assert referee.legal(0)[0] == Lock() and 0 in referee.waiting
    referee.play(0, Cheat(0, (5, 6)))
    turn(referee)
    assert (referee.state.round, toy(referee, 1, 1).health, referee.waiting) == (1, 4, (1,))


def test_killed_in_round_1_absent_in_round_2_back_in_round_3_before_the_draw():
    referee = rug({"dinosaur": (3, 3)}, {"jack": (3, 4), "teddy": (0, 6)})
    turn(referee, Lock(0, None, NORTH), Lock(0))
    finish_round(referee)
    assert (referee.state.round, referee.check(1, Lock(0))) == (2, "That toy is knocked out.")
    finish_round(referee)
    assert (referee.state.round, referee.waiting, referee.state.sides[1].hand) == (3, (1,), ["", "", ""])
    assert referee.legal(1) == [Return(0, (x, 6)) for x in range(6, 0, -1)]
    assert "start row" in referee.check(1, Return(0, (3, 5))) and "not due" in referee.check(
        1, Return(1, (3, 6))
    )
    assert referee.play(1, Return(0, (2, 6))) == [events.Returned((1, 0)), events.Drew()]
    assert (toy(referee, 1).tile, toy(referee, 1).health, toy(referee, 1).tapped) == ((2, 6), 4, False)


def test_with_its_row_full_a_toy_returns_on_the_nearest_free_tile():
    row = [(x, 0) for x in range(7)]
    referee = rug(dict(zip(TEAM[:3], row[:3], strict=True)), dict(zip(TEAM, [*row[3:], (0, 1)], strict=True)))
    assert return_tiles(referee.state, 0) == [(x, 1) for x in range(1, 7)]


def test_the_used_pile_holds_three_after_round_1_twelve_after_round_4_and_none_as_round_5_starts():
    referee = deployed()
    side = referee.state.sides[0]
    referee.play(0, next(one for one in referee.legal(0) if isinstance(one, Cheat)))
    assert len(side.used) == 1
    finish_round(referee)
    assert len(side.used) == 3
    for _ in range(14):
        turn(referee)
    referee.play(0, Lock())
    piles = {type(one): len(side.used) for one in Playtime().apply(referee.state, 1, Lock(), referee.dice)}
    assert (piles[events.Discarded], piles[events.Drew], referee.state.round, len(side.deck)) == (12, 0, 5, 9)


@pytest.mark.parametrize(
    ("before", "trade", "winner"),
    [((4, 0), False, 0), ((3, 4), False, "on"), ((4, 4), True, "on"), ((5, 5), False, 0), ((3, 4), True, 1)],
    ids=str,
)
def test_five_knockouts_win_but_not_while_level(before, trade, winner):
    referee = rug({"jack": (3, 2), "teddy": (0, 0)}, {"jack": (3, 4), "teddy": (6, 6)})
    referee.state.sides[0].knockouts, referee.state.sides[1].knockouts = before
    turn(referee, Lock(0, None, NORTH), Lock(0, None, SOUTH if trade else None))
    assert (referee.winner if referee.over else "on") == winner


def test_emptying_the_enemys_board_wins_and_a_friendly_kill_scores_for_the_opponent():
    referee = rug({"dinosaur": (3, 3), "jack": (2, 3)}, {"jack": (4, 3)})
    referee.state.sides[1].toys[0].tapped = referee.state.sides[1].locked = True
    turn(referee, Lock(0, None, WEST))
    assert [side.knockouts for side in referee.state.sides] == [0, 1]
    turn(referee, Lock(0, None, EAST))
    assert (referee.over, referee.winner) == (True, 0)


def test_if_both_boards_are_emptied_level_play_goes_on_when_the_toys_return():
    referee = rug({"jack": (3, 2)}, {"jack": (3, 4)})
    turn(referee, Lock(0, None, NORTH), Lock(0, None, SOUTH))
    while referee.state.phase != "return":
        turn(referee)
    assert (referee.state.round, set(referee.waiting)) == (3, {0, 1})


@pytest.mark.parametrize(("knockouts", "winner"), [(0, None), (1, 1)])
def test_after_12_rounds_the_higher_count_wins_or_it_is_a_draw(knockouts, winner):
    referee = deployed()
    referee.state.sides[1].knockouts = knockouts
    for _ in range(60):
        assert not referee.over
        turn(referee)
    assert (referee.over, referee.winner, referee.state.round) == (True, winner, 12)


def test_a_short_match_is_to_three_knockouts():
    referee = rug({"jack": (3, 2)}, {"jack": (3, 4), "teddy": (6, 6)})
    referee.rules, referee.state.sides[0].knockouts = Playtime(options={"knockouts": "3"}), 2
    turn(referee, Lock(0, None, NORTH))
    assert referee.winner == 0
