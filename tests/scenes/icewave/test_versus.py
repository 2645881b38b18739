"""Contact, wakes and bouts."""

import pytest

from tests.scenes.icewave.riverside import calm, heard, hold, match, place
from tidewright.scenes.icewave import ride, river, surges
from tidewright.scenes.icewave.riding import WakeSystem, topple
from tidewright.scenes.icewave.surfer import Phase


def ram(game, **victim):
    """Run seat 0 into seat 1, and return both just after."""
    bumps, both = heard(game, "bumped"), (place(game, 0, 4.3, speed=4.0), place(game, 1, 6.0))
    vars(both[1]).update(victim)
    game.step_until(lambda: bumps, 30)
    return both


def test_a_ram_passes_on_its_speed_and_knocks_the_victim_harder():
    with calm("versus") as game:
        attacker, victim = ram(game)
        assert victim.velocity.x > 2 > 1.5 > attacker.velocity.x
        assert victim.rolling > 3 * abs(attacker.rolling) and victim.strain > 3 * attacker.strain > 0
        assert victim.stagger == 1.0
        game.step(20)
        assert victim.position.x - attacker.position.x > 1


def test_a_crouch_softens_a_knock():
    knocks = []
    for crouch in (0.0, 1.0):
        with calm("versus") as game:
            game.press("crouch", crouch, seat=1)
            knocks.append(ram(game, crouch=crouch)[1].rolling)
    assert knocks[1] < 0.65 * knocks[0]


@pytest.mark.parametrize(("strain", "falls"), [(0.0, []), (1.0, [(1, "tipped")])])
def test_a_ram_topples_only_a_strained_surfer(strain, falls):
    with calm("versus") as game:
        fell = heard(game, "fell")
        ram(game, strain=strain)
        game.step(30)
        assert fell == falls


def test_a_high_jump_clears_a_ram():
    with calm("versus") as game:
        bumps, attacker, jumper = heard(game, "bumped"), place(game, 0, 3.9, speed=4.5), place(game, 1, 6.0)
        jumper.crouch = jumper.phase_time = 1.0
        game.tap("jump", seat=1)
        hold(game, "right")
        game.step(55)
        assert not bumps and attacker.position.x > jumper.position.x + 1


def test_a_wake_moves_the_other_surfer_without_a_touch():
    def rival_after(wakes):
        with calm("versus") as game:
            if not wakes:
                game.tree.remove_system(WakeSystem)
            bumps, rival = heard(game, "bumped"), place(game, 1, 5.4, 6.6)
            place(game, 0, 6.0, 9.0)
            hold(game, "right", "down")
            rolls = [game.step() or abs(rival.roll) for _ in range(80)]
            assert not bumps
            return rival.position, max(rolls)

    (shoved, rocked), (alone, still) = rival_after(True), rival_after(False)
    print(f"a wake moved the rival {shoved.distance_to(alone):.2f} m and rolled it {rocked:.2f} rad")
    assert shoved.distance_to(alone) > 0.3 and rocked > 0.1 > still


def test_the_first_to_three_bouts_wins_and_a_double_fall_scores_nothing():
    with match("versus") as game:
        versus, ended = game.scene, heard(game, "bout_ended")
        for bout, losers in enumerate(([0], [0, 1], [1], [0], [0]), 1):
            game.step_until(lambda: versus.contested, 60)
            assert versus.bout == bout and not game.tree.finished
            assert all(surfer.strain == 0 for surfer in versus.surfers)
            versus.surfers[0].strain = 0.5
            for seat in losers:
                topple(game.tree, versus.surfers[seat], "tipped")
            game.step()
        assert ended == [(1,), (-1,), (0,), (1,), (1,)]
        assert (versus.wins, game.tree.finished, game.tree.winner) == ((1, 3), True, 1)


def test_the_next_bout_waits_for_a_surge_to_pass():
    with match("versus") as game:
        surges.send_surge(game.tree, 6.0, 0.8)
        topple(game.tree, game.scene.surfers[0], "tipped")
        game.step(70)
        assert [surfer.phase for surfer in game.scene.surfers] == [Phase.HELD] * 2
        game.step_until(lambda: game.scene.contested, 90)
        assert all(surge.y < river.POCKET_Y for surge in game.scene.surges)


def test_surges_grow_and_at_the_limit_the_surfer_further_downstream_loses():
    with match("versus") as game:
        versus, announced, falls = game.scene, heard(game, "surged"), heard(game, "fell")
        for clock in (3.0, 20.0):
            versus.clock, versus.until_surge = clock, 0.0
            game.step()
        assert announced[1][1] > 3 * announced[0][1]
        place(game, 1, 9.0, 6.9)
        versus.clock = ride.BOUT_LIMIT
        game.step()
        assert falls == [(1, "time")] and versus.wins == (1, 0)
