"""The game on screen, through its actions."""

import re
from pathlib import Path

import numpy as np
import pytest

import tidewright as tw
from tests.color_vision import least_difference
from tests.scenes.campus.positions import FOXES, HARES, MICE, OWLS, at, move, piece, set_up
from tidewright.cli import main
from tidewright.matches.replays import outcome, tree_for
from tidewright.scenes import campus
from tidewright.scenes.campus import rules
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.motion import Fading, Unit
from tidewright.scenes.campus.state import Pass
from tidewright.systems.replay.playback import Playback
from tidewright.systems.replay.reader import Replay

POND = Path(campus.__file__).parent / "mill_pond.toml"


@pytest.fixture
def game():
    with tw.testing.GameRunner("campus", backend="numpy") as made:
        yield made


def arrange(game, *position, **fields):
    set_up(game.referee, *position, **fields)
    game.refresh()


def quicken(game):
    """For tests that are not about the lake: fewer, longer ticks, with nothing afloat."""
    game.tree.time_scale, game.scene.board.lake.water.dispersive = 4.0, False
    for entity, _ in game.tree.world.query(tw.Hull):
        game.tree.world.remove(entity, tw.Hull)


def press(game, *actions):
    for action in actions:
        game.tap(action)
        game.step(2)


def click(game, sector):
    game.point(game.scene.board.stands[sector])
    press(game, "select")


def settle(game):
    """Play the animations, which must leave each unit in its place before the table tidies up."""
    table, left = game.scene, []
    show = table.troops.show
    table.troops.show = lambda view: (left.append(units(game)), show(view))
    game.step_until(lambda: not table.busy)
    del table.troops.show
    state = game.referee.state
    assert left[-1] == {n: (state.owners[n], level) for n, level in enumerate(state.levels) if level}


def units(game):
    found = game.tree.world.query(Unit, tw.Transform)
    assert all(at.position.distance_to(game.scene.board.stands[unit.sector]) < 0.1 for _, unit, at in found)
    return {unit.sector: (unit.seat, unit.level) for _, unit, _ in found}


def test_a_turn_by_keys_with_a_refusal_a_swap_and_an_undo(game):
    arrange(game, {"Psychology": (FOXES, 3)})
    cursor = game.scene.cursor
    quicken(game)
    assert cursor.sector == at("Wentworth")
    press(game, "right", "select")
    assert (cursor.held, game.scene.hud.notice) == (None, "You have no unit at Environment.")
    press(game, "next", "select", "down", "cancel")
    assert (cursor.held, cursor.sector) == (None, at("Wentworth"))
    press(game, "select", "up", "select")
    settle(game)
    assert piece(game.referee, "Wentworth") == (FOXES, 3)
    press(game, "undo")
    assert units(game)[at("Wentworth")] == (FOXES, 1)
    press(game, "end_turn")
    assert game.referee.waiting == (OWLS,)


def test_an_attack_shows_its_odds_and_then_its_rolls_and_a_lakeside_loser_falls_in(game):
    arrange(game, {"Greg's Place": (FOXES, 1), "James": (MICE, 1)}, [4, 6])
    card, lake = game.scene.card, game.scene.board.lake
    click(game, at("Greg's Place"))
    game.point(game.scene.board.stands[at("James")])
    game.step()
    assert (card.preview.levels, card.preview.bonuses) == ((1, 1), (2, 0))
    press(game, "select")
    game.step_until(lambda: game.tree.world.query(Fading, tw.Hull))
    assert (card.fight.rolls, card.verdict) == ((4, 6), "A tie: the Mice hold James")
    game.step(10)
    ((_, _, hull, sprite),) = game.tree.world.query(Fading, tw.Hull, tw.Sprite)
    assert hull.in_water and sprite.texture == "campus/swimmer_0.png"
    assert np.ptp(lake.water.solver.surface[lake.water.solver.depth > 0.2]) > 0.05


@pytest.mark.parametrize("rolls", [[6, 1], [1, 6]], ids=["won", "lost"])
def test_the_panels_show_the_attackers_turn_for_as_long_as_its_conflict_is_shown(game, rolls):
    arrange(game, {"Music": (FOXES, 1), "Biology": (MICE, 1)}, rolls)
    table, shown = game.scene, set()
    quicken(game)
    game.play(move("Music", "Biology"))
    while table.busy or table.card.verdict:
        game.step()
        if table.card.verdict:
            shown.add((table.view.seat, table.own_turn, table.hud.advice))
    assert (shown, table.view.seat) == ({(FOXES, True, "")}, OWLS)


def test_a_boat_leaves_a_wake_and_a_capture_spills_dye(game):
    arrange(game, {"Music": (FOXES, 2)})
    water = game.scene.board.lake.water.solver
    deep = water.depth > 0.2
    game.step(20)
    calm = np.ptp(water.surface[deep])
    game.play(move("Music", "Derwent"))
    game.step(80)
    assert np.ptp(water.surface[deep]) > 2 * calm and water.foam.max() > 0.3 and not water.dye.any()
    quicken(game)
    settle(game)
    game.step(8)
    dye = water.dye.reshape(-1, 4)
    assert dye[dye[:, 3].argmax()] == pytest.approx(style.TEAM_COLORS[FOXES], abs=0.05)


def test_the_countdown_an_elimination_and_the_ending(game):
    arrange(game, {"Library": (FOXES, 1), "Alcuin": (HARES, 1), "Topiary": (FOXES, 5)}, [10, 1])
    hud = game.scene.hud
    quicken(game)
    game.play(move("Topiary", "Heslington Hall"))
    game.step_until(lambda: hud.banner[0] == "The Owls are out")
    assert hud.notice == "The Foxes take Heslington Hall, and hold 3 of the 4 landmarks"
    settle(game)
    for seat, left in ((HARES, "2 rival turns"), (MICE, "1 rival turn")):
        assert hud.countdown == f"The Foxes win in {left} unless they lose a landmark"
        game.play(Pass(), seat=seat)
        settle(game)
    assert (hud.banner[0], game.tree.winner) == ("The Foxes win", FOXES)
    game.step_until(lambda: hud.banner_left <= 0)
    assert hud.countdown == "The Foxes win. They held three landmarks for a full round."


def test_hurrying_shortens_the_bots_turns_and_stays_on():
    def ticks(*actions):
        with tw.testing.GameRunner("campus", players="human", backend="numpy") as game:
            arrange(game, seat=MICE)
            quicken(game)
            press(game, *actions)
            taken = game.step_until(lambda: game.scene.legal)
            assert game.scene.hurrying == (actions == ("hurry",))
            return taken

    assert ticks("hurry") < 0.7 * ticks("cancel")


def test_the_tutorial_is_played_to_a_win():
    with tw.testing.GameRunner("campus", tutorial=True, backend="numpy") as game:
        moves = 0
        quicken(game)
        while (lesson := game.lesson) is not None:
            game.scene.hurry()
            game.step_until(lambda: not game.scene.busy)
            if lesson.until is None:
                game.confirm()
                continue
            for _ in range(2):
                game.point(lesson.point_at())
                press(game, "select")
            game.scene.hurry()
            game.step_until(lambda lesson=lesson: game.lesson is not lesson)
            moves += 1
        assert (moves, game.referee.winner, game.referee.state.ending) == (5, FOXES, "domination")


def test_a_players_map_is_played_and_drawn(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(POND.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    with tw.testing.GameRunner("campus", options={"map": path}, backend="numpy") as game:
        seat = game.referee.waiting[0]
        first = game.referee.legal(seat)[0]
        quicken(game)
        click(game, first.source)
        click(game, first.target)
        settle(game)
        assert units(game)[first.target] == (seat, 2)
        picture = game.screenshot()
    (_, _, water), (_, grass, blue) = picture.getpixel((560, 330)), picture.getpixel((780, 640))
    assert water > 130 and grass > blue + 20


def test_a_replay_verifies_and_still_plays_after_the_shipped_map_is_replaced(tmp_path, monkeypatch):
    path = tmp_path / "match.replay"
    assert main(["simulate", "campus", "--seed", "4", "--record", str(path), "--backend", "numpy"]) == 0
    assert main(["verify", str(path), "--backend", "numpy"]) == 0
    assert re.fullmatch("Team (Fox|Owl|Hare|Mouse) wins", outcome(Replay(path)))
    monkeypatch.setattr(rules, "map_text", lambda option: POND.read_text("utf-8"))
    replay = Replay(path)
    with tree_for(campus.GAME, replay, "numpy") as tree:
        playback = Playback(replay, tree)
        while not playback.ended:
            playback.step()
        assert tree.state_hash() == replay.hash(replay.ticks)
        assert "resynchronised once" in playback.notes()[0]  # at the start, to the recorded map


def test_the_table_follows_a_state_on_another_map(game):
    other = tw.turns.Referee(rules.Conquest(4, {"map": POND.read_text("utf-8")})).state
    vars(game.referee.state).update(vars(other))
    game.refresh()
    game.step(2)
    assert game.scene.board.chart.name == "Mill Pond"
    assert units(game) == {start: (seat, 1) for seat, start in enumerate(other.starts)}
    assert len(game.tree.world.query(tw.Hull)) == 6


def test_the_forecast_makes_way_for_the_cursor_and_stays_during_a_countdown(monkeypatch):
    with tw.testing.GameRunner("campus", backend="numpy", challenge="finals") as game:
        hud, heights = game.scene.hud, []
        monkeypatch.setattr(type(hud), "_draw_strip", lambda _, canvas, text, y, color: heights.append(y))
        game.step(2)
        for name in ("James", "Library"):
            game.scene.cursor.sector = at(name)
            game.screenshot()
        assert heights[0] > 600 and heights[-1] < 100
        game.referee.state.owners[at("Sports Centre")] = FOXES
        game.refresh()
        assert "The Foxes win in" in hud.news and "gale: floods" in hud.news


def test_the_mice_change_colour_in_mid_match_for_colour_blindness(game):
    def colors():
        return [game.scene.board.territory.tints[start] for start in game.scene.view.starts]

    assert least_difference(colors()) < 20
    game.tree.color_blind = True
    game.step()
    assert least_difference([*colors(), "#80b458"]) >= 20  # and from the lawn
    pictures = {sprite.texture for _, _, sprite in game.tree.world.query(Unit, tw.Sprite)}
    assert pictures == {style.art(f"unit_{livery}_1") for livery in (0, 1, 2, 4)}


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"lake": "gales"}, {"map": POND}], ids=["york", "pond"])
def test_a_whole_bot_match_on_screen_leaves_the_lake_in_order(options):
    with tw.testing.GameRunner("campus", players="bot", seed=5, options=options) as game:
        lake = game.scene.board.lake
        volume = lake.water.solver.volume
        press(game, "hurry")
        while not game.referee.over:
            game.step_until(lambda: game.scene.busy)
            settle(game)
        assert game.tree.finished and lake.water.solver.volume == pytest.approx(volume, rel=0.05)
        floating = [style.on_map(at.position) for _, _, at in game.tree.world.query(tw.Hull, tw.Transform)]
        assert all(lake.ground.shore[round(y), round(x), 0] > 30 for x, y in floating)
