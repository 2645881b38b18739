"""Files from earlier releases keep their meaning."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import tidewright as tw
from tests.fixtures.record import FOLDER, fixture_of, name_of, shipped_games
from tests.systems.replay.test_format import chunks, joined
from tidewright.cli import main
from tidewright.ecs.world import registry
from tidewright.matches.match import Match, Resume
from tidewright.matches.replays import game_finder, open_replay, resume_setup, tree_for
from tidewright.projects.catalog import find_game
from tidewright.shell.pages.art import locate, picture_of, seat_icon
from tidewright.shell.rulebook.parser import read_rulebook
from tidewright.shell.settings import Settings
from tidewright.systems.replay import library
from tidewright.systems.replay.format import HASH, INPUTS, KEYFRAME, PREAMBLE, VERSION
from tidewright.systems.replay.library import Retention
from tidewright.systems.replay.playback import simulate_tick
from tidewright.systems.replay.reader import Replay
from tidewright.systems.turns.dice import Dice
from tidewright.systems.turns.plugin import TurnSystem

PROJECT, YARD = FOLDER / "project", FOLDER / "yard"
REPLAYS = sorted(FOLDER.rglob("*.replay"))
BOARDS = [path for path in sorted(FOLDER.glob("*.replay")) if Replay(path).header.turn_based]
BOARD, BOARD_SAVE = FOLDER / "duel-board.replay", FOLDER / "duel-board-save.replay"
every_replay = pytest.mark.parametrize("path", REPLAYS, ids=lambda path: f"{path.parent.name}/{path.stem}")
every_board = pytest.mark.parametrize("path", BOARDS, ids=lambda path: path.stem)


def game_of(replay):
    folders = {"crossing": PROJECT, "yard": YARD} | {
        name: FOLDER / name for name in ("cistern", "walls", "purse", "ripples")
    }
    return game_finder(folders.get(replay.header.game))(replay)


@pytest.fixture
def differing_moves(monkeypatch):
    """Simulates a turn-based game of format 1 on its inputs alone, and compares every stored hash.

    Its states have changed only in their empty `Contacts`, so those are hashed as they were then.
    """
    monkeypatch.setitem(registry.registered(), "tw.Contacts", tw.Contacts)  # to have it put back afterwards

    class FirstContacts(tw.Component, saved_as="tw.Contacts"):
        pass

    registry.registered()["tw.Contacts"] = tw.Contacts
    first = FirstContacts()
    vars(first).update({name: np.zeros((0, 3), np.int64) for name in ("touching", "entered", "exited")})
    vars(first).update(rebuild_period=1, _impulses=np.zeros((0, 6)))

    def compare(path):
        replay, differing = Replay(path), []
        assert list(replay.hashes)[: replay.ticks + 1] == list(range(replay.ticks + 1))
        with tree_for(game_of(replay), replay, "numpy") as tree:
            resources, contacts = tree.world.store.resources, tree.world.resource(tw.Contacts)
            for tick in range(replay.ticks + 1):
                if tick:
                    simulate_tick(replay, tree)
                assert len(contacts.touching) == 0
                resources[tw.Contacts] = first
                differing += [tick] * (tree.state_hash() != replay.hash(tick))
                resources[tw.Contacts] = contacts
        return differing

    return compare


def play_to_result(path):
    """Returns what the viewer says of it."""
    _, playback = open_replay(path, "numpy", game_of)
    with playback:
        replay, tree, said = playback.replay, playback.tree, set()
        for _ in range(replay.ticks):
            playback.step()
            said.update(playback.notes())
        assert (tree.tick, playback.error, replay.damage) == (replay.ticks, "", "")
        assert (tree.finished, tree.winner) == (replay.result.finished, replay.result.winner)
        played, last = tree.snapshot(), replay.state(KEYFRAME, replay.ticks)
        assert played.document["streams"] == last.document["streams"]
        nodes = [[node["entity"] for node in one.document["nodes"]] for one in (played, last)]
        assert nodes[0] == nodes[1]
        tree.restore(last)
        assert tree.state_hash() == played.hash()
        return " ".join(sorted(said))


def killed(path, tick, folder):
    """A copy that ends with the inputs of `tick`, as a process that was killed then would leave it."""
    old = path.read_bytes()
    parts = [part for part in chunks(old) if part[1] <= tick]
    (folder / path.name).write_bytes(old[: PREAMBLE.size] + joined(parts)[PREAMBLE.size :])
    return folder / path.name


def as_a_save(path):
    """In the replay folder, as the engine's own."""
    library.replay_folder().mkdir(parents=True, exist_ok=True)
    save = Path(shutil.copy(path, library.new_replay_path("old", 1)))
    library.set_retention(save, Retention.SAVE)
    return save


def continued(path):
    return resume_setup(game_of(Replay(path)), Replay(path), "numpy").start()


def test_every_game_has_a_fixture():
    missing = [name_of(game) for game in shipped_games() if not fixture_of(game)]
    assert not missing, "run `python -m tests.fixtures.record`"


@every_board
def test_an_old_turn_based_replay_has_its_stored_hash_at_every_move(path, differing_moves):
    assert differing_moves(path) == []


@every_board
def test_an_old_turn_based_replay_verifies(path, capsys):
    assert main(["verify", str(path), "--backend", "numpy"]) == 0
    assert f"every keyframe agrees, up to tick {Replay(path).ticks}" in capsys.readouterr().out


@every_replay
def test_an_old_replay_plays_to_its_result(path):
    """This must hold on any platform, and after any change to the physics."""
    said = play_to_result(path)
    assert "has since" not in said and not (said and Replay(path).header.turn_based)


@every_replay
def test_an_old_replay_runs_on_from_each_keyframe(path):
    _, playback = open_replay(path, "numpy", game_of)
    with playback:
        for tick in sorted(playback.replay.keyframes, reverse=True):  # backwards, so that each is restored
            playback.seek(tick)
            for _ in range(30):
                playback.step()
            assert (playback.tree.tick, playback.error) == (min(tick + 30, playback.replay.ticks), "")


@pytest.mark.parametrize("version", [2, 4])
def test_large_arrays_open_to_the_bit(version):
    replay = Replay(FOLDER / "ripples" / f"format{version}.replay")
    assert [replay.state(KEYFRAME, tick).hash() for tick in (0, 67)] == [replay.hash(0), replay.hash(67)]


def test_changed_rules_fail_the_hashes_and_verify_but_keep_the_result(monkeypatch, differing_moves, capsys):
    roll = Dice.roll

    def roll_and_miscount(dice, sides=6):
        dice.rolled += 1
        return roll(dice, sides)

    monkeypatch.setattr(Dice, "roll", roll_and_miscount)
    assert differing_moves(BOARD)[-1] == Replay(BOARD).ticks
    assert main(["verify", str(BOARD), "--backend", "numpy"]) == 1
    assert "differs at tick" in capsys.readouterr().out
    _, playback = open_replay(BOARD, "numpy")
    with playback:
        while not playback.ended:
            playback.step()
        assert (playback.tree.winner, playback.resynchronised > 0) == (0, True)


@pytest.mark.parametrize("changed", [7, 20])
def test_a_changed_hash_fails_at_its_tick_alone(tmp_path, differing_moves, changed):
    parts = [
        (kind, tick, b"0" * 16 if (kind, tick) == (HASH, changed) else content)
        for kind, tick, content in chunks(BOARD.read_bytes())
    ]
    (path := tmp_path / "changed.replay").write_bytes(joined(parts))
    assert differing_moves(path) == [changed]
    if changed in Replay(path).keyframes:
        assert main(["verify", str(path), "--backend", "numpy"]) == 1


def test_an_old_turn_based_save_grows_in_place_without_a_word(capsys):
    save = as_a_save(BOARD_SAVE)
    with continued(save) as match:
        assert (match.tree.tick, match.notice, match.recorder.path) == (25, "", save)
        state = match.host.referee.state
    with open_replay(BOARD, "numpy")[1] as playback:
        playback.seek(25)
        assert playback.tree.get_system(TurnSystem).referee.state == state
    with Match(
        game_of(Replay(save)), 1, ["bot:normal"] * 2, "numpy", save, Resume(Replay(save), 25)
    ) as match:
        while not match.tree.finished:
            match.step()
    assert (len(library.entries()), capsys.readouterr().err) == (1, "")
    assert PREAMBLE.unpack_from(save.read_bytes())[1] == VERSION
    assert (play_to_result(save), main(["verify", str(save), "--backend", "numpy"])) == ("", 0)
    assert "synchronised" not in capsys.readouterr().out


def test_an_old_turn_based_recording_that_was_killed_loses_no_move(tmp_path):
    with continued(killed(BOARD, 25, tmp_path)) as match, continued(as_a_save(BOARD_SAVE)) as left:
        assert (match.tree.tick, match.tree.state_hash()) == (25, left.tree.state_hash())


def stored_positions(path, tick):
    """Of the nodes, by entity, as the file has them."""
    state = Replay(path).state(KEYFRAME, tick)
    (table,) = (one for one in state.document["tables"] if one["type"][0] == "tw.Transform")
    entities, positions = (state.arrays[one[1]] for one in (table["entities"], table["columns"]["position"]))
    return dict(zip(entities.tolist(), map(tuple, positions.tolist()), strict=True))


def positions(tree):
    return {entity: tuple(one.position) for entity, one in tree.world.query(tw.Transform)}


def test_an_old_save_with_contacts_continues_from_its_own_state():
    save = as_a_save(YARD / "yard-save.replay")
    with continued(save) as match:
        yard, node = match.tree.current_scene, match.tree.current_scene.get_node
        assert (match.tree.tick, match.notice, match.recorder.path) == (60, "", save)
        assert positions(match.tree) == stored_positions(save, 60)
        entries, place = yard.entries[:], node("Ferry/Rider").position - node("Ferry/Platform").position
        assert (len(entries), node("Turntable/Puck").global_position) == (9, pytest.approx((-18, 7)))
        for _ in range(180):
            match.step()
            assert node("Stack/Crate4").position == pytest.approx((0, 4.5), abs=0.02)
        assert (yard.entries, yard.exits) == (entries, [])
        assert [body.name for body in node("Shed").get_overlapping_bodies()] == ["Crate0", "Crate1", "Crate2"]
        assert node("Turntable/Puck").global_position == pytest.approx((-18, 13))
        assert node("Ferry/Rider").position - node("Ferry/Platform").position == pytest.approx(
            place, abs=1e-6
        )
        assert node("Ferry/Platform").position.x == pytest.approx(-10)
        assert node("Bench").position == pytest.approx((5, 0.5), abs=0.01)
        assert node("Dock/Anchor").position == pytest.approx((33.966, 1.749), abs=0.01)
        for piece in node("Pile").find_children(tw.RigidBody2D):
            assert 10.5 < piece.position.x < 13.5 and 0.25 < piece.position.y < 2.5
        ending = match.tree.state_hash()
    with open_replay(save, "numpy", game_of)[1] as playback:  # the old part and the new are one match
        playback.seek(60)
        snapped = playback.resynchronised
        playback.seek(239)
        playback.step()
        assert (playback.tree.state_hash(), playback.resynchronised) == (ending, snapped)


def test_an_old_save_with_a_source_off_the_grid_continues_though_a_new_match_is_refused():
    with continued(as_a_save(FOLDER / "cistern" / "cistern-save.replay")) as match:
        water = match.tree.current_scene.get_node("Pool").solver
        assert (match.tree.tick, len(water.sources), water.volume) == (60, 2, pytest.approx(15.9, abs=0.01))
        for _ in range(60):
            match.step()
        assert (*water.drained, water.volume) == pytest.approx((0, 0.2, 15.8), abs=0.01)
    with pytest.raises(tw.InvalidValueError, match="off the grid"):
        tw.testing.GameRunner(FOLDER / "cistern", backend="numpy")


def test_an_old_save_whose_water_ran_through_walls_continues_level_and_whole():
    with continued(as_a_save(FOLDER / "walls" / "walls-save.replay")) as match:
        for _ in range(30):
            match.step()
        for name, volume in (("Side", 12), ("Above", 48)):
            water = match.tree.current_scene.get_node(name).solver
            assert water.volume == pytest.approx(volume)
            assert water.sample([(1, 2), (7, 2)]).depth == pytest.approx(1.5, abs=1e-5)
            water.splash((1, 2), 0.5, 0.3)
            water.advance(3)
            assert water.velocity[:, :8].any() and not water.velocity[:, 24:].any()


def test_an_old_replay_with_contacts_repeats_no_signal_after_a_keyframe():
    with open_replay(YARD / "yard-whole.replay", "numpy", game_of)[1] as playback:
        playback.seek(329)
        yard = playback.tree.current_scene
        assert (len(yard.entries), yard.exits) == (9, [])
        assert yard.get_node("Turntable/Puck").global_position == pytest.approx((-18, 5 + 2 * 329 / 60))


def test_an_old_real_time_recording_that_was_killed_continues_from_its_last_keyframe(tmp_path):
    """Today's physics would make something of the inputs after it that the player never saw."""
    whole = FOLDER / "duel-realtime.replay"
    parts = [part for part in chunks(whole.read_bytes()) if part[1] < 330 or part[0] == INPUTS]
    (cut := tmp_path / "cut.replay").write_bytes(joined(parts))
    save = as_a_save(cut)
    with continued(save) as match:
        assert (Replay(save).ticks, match.tree.tick) == (330, 300)
        assert positions(match.tree) == stored_positions(whole, 300)
        assert "Another release recorded this match" in match.notice and "from 0:05" in match.notice
    assert (save.read_bytes(), library.retention_of(save)) == (cut.read_bytes(), Retention.RECOVERED)


@pytest.fixture
def crossing():
    with tw.testing.GameRunner(PROJECT, players="bot:normal,human", backend="numpy") as runner:
        yield runner


def test_a_projects_keys(crossing):
    game = find_game(PROJECT)
    assert (game.name, game.title, game.seats) == ("crossing", "Traversée", ["Port", "Starboard"])
    assert (game.simulate_ticks, game.summary) == (90, "Take the ferry across.")
    assert game.actions == {"ahead": ("key:w", "pad:a"), "horn": ("key:h",)}
    assert picture_of(game, game.cover) == str((PROJECT / "tiles.png").resolve())
    assert [Path(seat_icon(game, seat)).name for seat in (0, 1)] == ["boat.png", "crate.png"]
    assert [one.title for one in read_rulebook(Path(locate(game, game.rulebook)))] == ["Crossing", "Arriving"]
    crossing.step(30)
    assert crossing.tree.root.get_node("Logbook").ticks == 30
    assert crossing.scene.get_node("Ferry").linear_velocity.x > 0.5


def test_a_scenes_values_instances_and_connections(crossing):
    ferry, sea, bell = map(crossing.scene.get_node, ("Ferry", "Sea", "Bell"))
    assert (ferry.position, ferry.thrust, ferry.port, ferry.stops) == ((2, 2), 3, "Sète", {"quay": (7, 2.5)})
    assert (ferry.sea, ferry.tender.path, ferry.is_in_group("boats")) == (sea, "ferry.toml", True)
    assert ferry.shape == tw.RectangleShape2D((1.5, 0.75))
    assert [(child.name, child.modulate) for child in ferry.get_children()] == [("Picture", (1, 0.5, 0, 1))]
    assert (sea.solver.shape, sea.edges["left"].height) == ((8, 16), 0.1)
    assert (tw.Color.of(sea.deep_color), bell.process_mode) == (tw.Color.of("#123456"), tw.ProcessMode.ALWAYS)
    crossing.step(40)
    assert ferry.bells == ["first"]


@pytest.mark.parametrize("name", ["Reef", "Shoal"])
def test_tiled_maps(crossing, name):
    tiles = crossing.scene.get_node(name)
    assert [[tiles.get_cell((x, y)) for x in range(3)] for y in (1, 0)] == [[2, 0, 1], [1, 2, 2]]
    assert tiles.is_cell_flipped_h((2, 0))
    assert tiles.get_cell_tile_data((0, 1)) == {"name": "écueil", "solid": True}


def test_a_save_resumes(tmp_path):
    save = Replay(shutil.copy(PROJECT / "save.replay", tmp_path / "crossing.replay"))
    with resume_setup(find_game(PROJECT), save, "numpy").start() as match:
        ferry = match.tree.current_scene.get_node("Ferry")
        assert (match.tree.tick, match.humans, ferry.bells) == (70, [0], ["first"])
        assert ferry.position.x == pytest.approx(3.159, abs=1e-3)
        for _ in range(10):
            match.step()
        assert match.tree.root.get_node("Logbook").ticks == 80


def test_settings(tmp_path):
    settings = Settings(shutil.copy(FOLDER / "settings.toml", tmp_path / "settings.toml"))
    expected = {
        "sound.master": 80,
        "sound.effects": 90,
        "sound.ambience": 60,
        "display.full_screen": True,
        "display.quality": "medium",
        "display.reduced_motion": True,
        "pads.rumble": False,
        "controls.duel.realtime.fire": ["key:f", "key2:rshift", "mouse:left", "pad:a"],
        "menu.game": "duel",
        "menu.host": "Zoë-laptop",
        "menu.modes.duel": "realtime",
        "matches.duel.realtime.players": ["human", "bot:hard"],
        "matches.duel.realtime.options.bouts": "1",
    }
    assert {key: settings[tuple(key.split("."))] for key in expected} == expected
    assert settings.messages == []


def test_user_data(tmp_path):
    shutil.copy(FOLDER / "best.json", tmp_path)
    with tw.testing.GameRunner(tw.Node, user_data=tmp_path):
        assert tw.UserData("best").load() == {"points": 12, "name": "Zoë"}


def test_a_campus_map():
    from tidewright.scenes.campus.map_file import read_map

    chart = read_map((FOLDER / "campus-map.toml").read_text(encoding="utf-8"))
    assert (chart.name, len(chart.sectors)) == ("Mill Pond", 8)


@pytest.mark.parametrize(
    ("key", "name", "misspelt"),
    [
        ("cover", "tiles.png", "tile.png"),
        ("seat_icons", "bay/crate.png", "bay/krate.png"),
        ("rulebook", "rulebook.md", "rulebok.md"),
    ],
)
def test_check_names_a_file_that_the_menu_would_miss(tmp_path, capsys, key, name, misspelt):
    file = shutil.copytree(PROJECT, tmp_path / "project") / "project.toml"
    file.write_text(file.read_text(encoding="utf-8").replace(name, misspelt), encoding="utf-8")
    assert main(["check", str(file.parent)]) == 2
    error = capsys.readouterr().err
    assert f"key {key!r}" in error and f"Did you mean {name!r}" in error


def test_hulls_from_before_water_had_layers_float_whatever_their_masks():
    _, playback = open_replay(fixture_of(find_game("sandbox")), "numpy", game_of)
    with playback:
        boat = playback.tree.current_scene.boat
        boat.collision_mask = 0
        playback.tree.step(2)
        assert boat.is_in_water()
