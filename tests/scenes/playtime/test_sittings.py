"""Whole matches through the table: behind the curtain, over the network, and with random input."""

import contextlib
import random
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest

import tidewright as tw
from tests.scenes.playtime.rooms import room_of
from tests.systems.net.sitting import Sitting, run_until
from tidewright.cli import main
from tidewright.matches.match import Match
from tidewright.scenes.playtime import GAME
from tidewright.scenes.playtime.bot import Child
from tidewright.scenes.playtime.rules.state import HIDDEN, Cheat, Deploy, Lock, Pass, Return
from tidewright.systems.net.addresses import Invitation
from tidewright.systems.turns.bots import decide
from tidewright.testing import GameRunner


def play_as(table, bot):
    """Gives the table what a bot would choose, by the steps that a person's input takes."""
    table.hurry()
    if not table.legal or table.viewer not in table.waiting or table.intent.step == "done":
        return
    intent, bot.seat = table.intent, table.viewer
    command = decide(
        bot, SimpleNamespace(view=partial(table.rules.view, table.room), legal=lambda _: table.legal)
    )
    if isinstance(command, Lock | Pass):
        if getattr(command, "toy", None) is not None:
            while intent.step != "toy":
                intent.step_back()
            intent.touch(table.room.sides[bot.seat].toys[command.toy].tile)
            intent.touch(command.to)
            intent.aim = command.aim
        table.lock_in()
    elif isinstance(command, Deploy | Return):
        table.submit(command)
    else:
        table.cheat(command)


def child(table):
    return Child(table.rules, 0, "hard", tw.RandomNumberGenerator(4))


HEAD_STARTS = pytest.mark.parametrize("knockouts", [4, pytest.param(0, marks=pytest.mark.slow)])


@HEAD_STARTS
def test_a_match_behind_the_curtain_keeps_each_hand_and_each_queued_cheat_secret(knockouts):
    with GameRunner(GAME, players="human,human", backend="numpy") as game:
        for side in game.referee.state.sides:
            side.knockouts = knockouts
        table, devices, bot, queued = game.scene, tw.VirtualDevices(game.tree), child(game.scene), 0
        while not game.tree.finished:
            leaving = table.viewer  # their hand is put away on the tick after they lock in
            game.step()
            state = game.referee.state
            assert state.phase != "window" and game.tree.tick < 20_000
            for seat in {0, 1} - {table.viewer, leaving}:
                assert set(table.room.sides[seat].hand) <= {HIDDEN, ""} and not table.room.sides[seat].queue
            if table.viewer is None and not table.busy:
                devices.tap("key:enter")
            if table.legal and state.phase == "prepare" and not state.sides[table.viewer].queue:
                cheats = [one for one in table.legal if isinstance(one, Cheat)]
                used = len(state.sides[table.viewer].used)
                if cheats and not table.intent.sent:
                    table.cheat(cheats[0])
                    game.step(2)
                    queued += len(table.room.sides[table.viewer].used) - used
                    assert len(game.referee.state.sides[table.viewer].used) == used
            play_as(table, bot)
        assert queued > 1 and game.tree.winner is not None


@HEAD_STARTS
def test_a_match_over_the_network_with_each_row_nearest_its_player(tmp_path, knockouts):
    with contextlib.closing(Sitting(GAME, ["human", "remote"], tmp_path)) as sitting:
        for side in sitting.referee.state.sides:
            side.knockouts = knockouts
        guest = sitting.join(1)
        tables = sitting.table, guest.display_tree.current_scene
        bots = [child(table) for table in tables]

        def play_on():
            for seat, (table, bot) in enumerate(zip(tables, bots, strict=True)):
                assert set(table.room.sides[1 - seat].hand) <= {HIDDEN, ""}
                table.get_tree().world.activate()
                play_as(table, bot)
            return guest.replay and guest.display_tree.finished

        run_until(sitting, play_on, 300)
        assert guest.display_tree.winner == sitting.referee.winner is not None
        assert tables[0].rug.place((0, 0)) == tables[1].rug.place((6, 6))
        assert guest.display_tree.current_scene.room == sitting.referee.view(1)


@pytest.mark.slow
@pytest.mark.parametrize("players", ["human,bot", "bot,human", "human,human", "bot:hard,bot:easy"])
def test_mashing_every_control_breaks_nothing(players):
    from tidewright.systems.render.gl.renderer import renderer

    rng, held = random.Random(players), set()
    controls = [control for bound in GAME.actions.values() for control in bound]
    controls += ["mouse:left", "key:space", "key:enter"] * 6
    with GameRunner(GAME, players=players, backend="numpy", seed=5) as game:
        table, devices, bot = game.scene, tw.VirtualDevices(game.tree), child(game.scene)
        game.screenshot()
        while not game.tree.finished:
            if rng.random() < 0.3:
                devices.move_mouse((rng.uniform(330, rng.choice([950, 1280])), rng.uniform(0, 720)))
            control = rng.choice(sorted(held) if len(held) > 1 else controls)
            held ^= {control}
            devices.press(control, control in held)
            if rng.random() < 0.01:
                play_as(table, bot)
            game.step()
            if game.tree.tick % 40 == 0:
                renderer().capture(game.tree, (160, 90))
        for side in game.referee.state.sides:
            for toy in side.toys:
                assert table.pieces.by_toy[toy.who].toy == toy


@pytest.mark.slow
def test_a_guest_who_freezes_before_the_draft_cannot_stall_the_match(tmp_path):
    with contextlib.closing(Sitting(GAME, ["bot:hard", "remote"], tmp_path)) as sitting:
        sitting.join(1)
        match, ticks = sitting.match, Counter()
        while not match.tree.finished:
            ticks[moment := sitting.referee.state.moment] += not match.host.busy
            assert ticks[moment] < 60 * (127 if moment[0] == "setup" else 37)
            match.step()
        assert match.tree.winner == 0 and ticks["prepare", 1, 1] > 60 * 35
    assert main(["verify", str(tmp_path / "host.replay"), "--backend", "numpy"]) == 0


def test_a_reopened_plan_has_five_seconds_on_the_hosts_clock_too():
    with Match(GAME, 1, ["human", "remote"], "numpy") as match:
        vars(match.host.referee.state).update(vars(room_of({"car": (0, 0)}, {"car": (6, 6)}, (["oops"], []))))
        clocks = match.host.open_seats(Invitation(port=0)).clocks
        while clocks.time_left(1):
            clocks.step(animating=False)
        match.host.play(1, Lock(0, (6, 4)))
        match.host.play(0, Cheat(0, (6, 6), (5, 6)))
        assert 5 <= clocks.time_left(1) < 30


def test_a_guests_table_sends_what_has_been_chosen_before_the_host_steps_in(tmp_path):
    with contextlib.closing(Sitting(GAME, ["human", "remote"], tmp_path)) as sitting:
        while sitting.hosting.clocks.time_left(1) > 1:
            sitting.hosting.clocks.step(animating=False)
        sitting.hosting.clocks.step = lambda animating: None  # however slow loopback is
        sitting.join(1).display_tree.current_scene.intent.pick("jack")
        run_until(sitting, lambda: sitting.referee.state.sides[1].toys)
        assert "jack" in [toy.kind for toy in sitting.referee.state.sides[1].toys]
