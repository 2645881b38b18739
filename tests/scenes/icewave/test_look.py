import json
import math

import numpy as np
import pytest

import tidewright as tw
from tidewright.assets.make.icewave import winter
from tidewright.matches.replays import open_replay
from tidewright.scenes.icewave import river, surges
from tidewright.scenes.icewave.challenges import RUN_TIME
from tidewright.scenes.icewave.look import lens, skeleton
from tidewright.scenes.icewave.look.announcer import COMMENTS
from tidewright.scenes.icewave.look.records import KEPT, Records
from tidewright.scenes.icewave.look.skeleton import HEAD, HIP, LEGS, Stance
from tidewright.scenes.icewave.riding import topple
from tidewright.scenes.icewave.surfer import FALLS, Phase

UPRIGHT = Stance(0, 6.0, 7.4, 0.6, 0.6)


def solo(**settings):
    game = tw.testing.GameRunner("icewave", mode="solo", **settings)
    game.scene.countdown = 0.05
    return game


def look_of(game):
    return game.scene.get_node("Look")


def brightness(picture, x, y, reach=(60, 6)):
    across, up = lens.FACING.on_screen(x, y)
    return np.asarray(
        picture.crop((across - reach[0], 720 - up - reach[1], across + reach[0], 720 - up + reach[1]))
    ).mean()


@pytest.fixture
def sounds(monkeypatch):
    played, play = [], tw.play_sound
    monkeypatch.setattr(tw, "play_sound", lambda name, *a, **k: (played.append(name), play(name, *a, **k)))
    return played


def test_the_river_the_riders_and_the_scenery_share_one_lens():
    with solo() as game:
        game.step()
        wave = look_of(game).get_node("Riverside/Wave")
        for x, y, z in ((0, 14.6, 2.1), (11, 5, 1.4), (3, 9.8, 0.3)):
            assert lens.from_world(wave.project((x, y), z)) == pytest.approx(
                lens.FACING.on_screen(x, y, z), abs=0.01
            )
            assert np.multiply(winter.seen(x, y, z), 100) == pytest.approx(lens.BEHIND.on_screen(x, y, z))


def test_the_wave_is_dark_in_the_trough_bright_on_the_face_curls_at_the_peak_and_shows_a_surge():
    with solo() as game:
        game.scene.practice = True
        game.step(5)
        calm = game.screenshot()
        trough, face = (brightness(calm, 3, y) for y in (river.TROUGH_Y, 5.6))
        lip, tube = (calm.convert("L").getpixel((640, 720 - up)) for up in (480, 410))
        beside = calm.convert("L").getpixel((400, 720 - 480))
        assert trough < 70 and face > trough + 50 and lip > max(face + 30, 190) and tube < 70 and beside < 130
        surges.send_surge(game.tree, 3.5, 0.2)
        game.step_until(lambda: game.scene.surges[0].y < 11)
        assert brightness(game.screenshot(), 3, 11, (60, 20)) > brightness(calm, 3, 11, (60, 20)) + 30


def test_a_rider_leans_crouches_and_spins_with_both_feet_on_the_board():
    def joints(**changes):
        return np.array(skeleton.pose(UPRIGHT._replace(**changes), 0.0))

    assert joints(lean_x=1, roll=0.3)[HEAD, 0] > joints()[HEAD, 0] + 0.4
    assert joints(lean_x=-1, roll=-0.3)[HEAD, 0] < joints()[HEAD, 0] - 0.4
    assert joints(lean_y=1)[HEAD, 1] > joints()[HEAD, 1] + 0.2
    assert joints(crouch=1)[HEAD, 2] < joints()[HEAD, 2] - 0.35
    assert joints(heading=math.pi) == pytest.approx(joints() * (-1, -1, 1))
    tipped = UPRIGHT._replace(roll=0.5, pitch=-0.3, heading=1.0)
    feet = np.array(skeleton.pose(tipped, 0.0))[[leg[2] for leg in LEGS]]
    assert feet @ skeleton.board_frame(tipped)[0][2] == pytest.approx([0.07, 0.07])
    swimming = joints(fallen=0.9)
    assert swimming[HIP, 2] < 0 < swimming[HEAD, 2]


def test_play_is_heard_and_a_fall_stays_in_view(sounds):
    with solo() as game:
        (surfer,) = game.scene.surfers
        game.step(30)
        game.tap("jump")
        game.step_until(lambda: "icewave/trick" in sounds)
        assert sounds.index("icewave/leap") < sounds.index("icewave/landing") and "icewave/cheer" in sounds
        assert "air" in look_of(game).hud.call[0].trick.lower()
        surfer.position = tw.Vector2(6, river.CREST_Y)
        game.step_until(lambda: surfer.phase is Phase.FALLEN)
        game.step(30)
        assert sounds.count("splash") == 1 and "icewave/groan" in sounds
        (stance,) = look_of(game).riverside.riders.stances
        assert stance.fallen and lens.FACING.on_screen(stance.x, stance.y, stance.surface).y > 40
        game.screenshot()


def test_spray_and_hiss_grow_with_the_carve(monkeypatch):
    drops = []
    monkeypatch.setattr(
        tw.GPUParticles2D, "burst", lambda self, place, count, **more: drops.append((count, more))
    )
    with solo() as game:
        effects, found = look_of(game).riverside.effects, []
        game.step()
        for carve in (0.3, -0.9):
            drops.clear()
            for _ in range(20):
                game.tree.step()
                effects.follow([UPRIGHT._replace(carve=carve)])
            count, more = drops[-2]
            found.append((count, more["velocity"].x, effects.get_node("Carve").volume_db))
    (gentle, gentle_way, quiet), (hard, hard_way, loud) = found
    assert hard == pytest.approx(3 * gentle) and gentle_way < 0 < hard_way and loud > quiet + 8


@pytest.mark.parametrize("mode", ["versus", "solo"])
def test_drawing_changes_no_hash(mode):
    hashes = []
    for drawn in (True, False):
        with tw.testing.GameRunner("icewave", mode=mode, seed=2) as game:
            game.scene.countdown = 0.05
            game.press("right")
            for _ in range(3):
                if drawn:
                    game.step(40)
                    game.screenshot()
                else:
                    game.tree.step(40)
            hashes.append(game.tree.state_hash())
    assert hashes[0] == hashes[1]


def test_a_seek_is_silent_and_shows_the_same_rider_and_call(tmp_path, sounds):
    path = tmp_path / "run.twr"
    with tw.testing.GameRunner("icewave", mode="solo", record=path) as game:
        game.step(150)
        game.tap("jump")
        game.step_until(lambda: look_of(game).hud.call)
        game.step(10)
        tick, seen = game.tree.tick, (look_of(game).riverside.riders.stances, look_of(game).hud.call)
        game.step(80)
    sounds.clear()
    with open_replay(path, "auto")[1] as playback:
        for target in (tick, tick + 80, 100, tick):
            playback.seek(target)
            playback.tree.process_frame(0.0)
            look = playback.tree.current_scene.get_node("Look")
            assert ((look.riverside.riders.stances, look.hud.call) == seen) == (target == tick)
            assert (look.hud.call is not None) == (target == tick)
        assert not look.records.live
    assert not sounds


def finish(game, points):
    game.scene.scores[0].tricks, game.scene.scores[0].spray = points, 0.0
    game.scene.clock = RUN_TIME
    game.step(2)
    assert game.tree.finished
    return look_of(game).records


def test_the_best_run_comes_back_as_a_ghost_with_its_assist(tmp_path):
    with solo(user_data=tmp_path) as game:
        game.press("right", 0.7)
        game.step(40)
        ridden = look_of(game).riverside.riders.stances[0]
        assert look_of(game).riverside.ghost.stance is None and ridden.x > 6.2
        game.step(10)
        assert finish(game, 500).place == 0
        game.screenshot()
    for points in (300, 100):  # a worse run leaves the ghost as it was
        with solo(user_data=tmp_path) as game:
            game.step(40)
            ghost = look_of(game).riverside.ghost
            assert ghost.stance == pytest.approx(ridden, abs=0.02)
            shown, ghost.visible = game.screenshot(), False
            assert shown != game.screenshot()
            records = finish(game, points)
    assert [entry.points for entry in records.scores] == [500, 300, 100] and records.place == 2
    with solo(user_data=tmp_path, options={"assist": "off"}) as game:
        game.step(20)
        assert look_of(game).riverside.ghost.stance is None and not look_of(game).records.scores


def test_only_the_best_five_are_kept_and_a_spoilt_file_starts_afresh(tmp_path):
    file = tmp_path / "solo-bridge-assist-on.json"
    file.write_text(json.dumps({"version": 1, "data": {"scores": [[9, "2026-01-01"]], "ghost": [[1, 2]]}}))
    with tw.testing.GameRunner(tw.Node, user_data=tmp_path):
        for points in (10, 60, 0, 30, 20, 50, 40, 5):
            (records := Records("on")).finish(points)
        assert records.place is None and file.with_suffix(".broken").exists()
        assert [entry.points for entry in Records("on").scores] == [60, 50, 40, 30, 20][:KEPT]


def test_scores_by_the_earlier_scoring_are_shown_apart_and_never_displaced(tmp_path):
    scores = [[9000 - place, "2026-01-01"] for place in range(KEPT)]
    stored = json.dumps({"version": 1, "data": {"scores": scores, "ghost": []}})
    (file := tmp_path / "solo-assist-on.json").write_text(stored)
    with solo(user_data=tmp_path) as game:
        game.step(5)
        records = finish(game, 20000)
        assert [entry.points for entry in records.scores] == [20000]
        assert list(map(list, records.earlier)) == scores and not Records("on", "thaw").earlier
        shown, records.earlier = game.screenshot(), []
        assert shown != game.screenshot()
    assert file.read_text() == stored


def test_a_bot_sets_no_score(tmp_path):
    with solo(user_data=tmp_path / "data", players="bot:hard") as game:
        game.step(5)
        assert finish(game, 500).place is None
    assert not (tmp_path / "data").exists()


def test_a_verdict_outlasts_the_restart_and_a_wait_for_a_surge_is_explained():
    with tw.testing.GameRunner("icewave", mode="versus") as game:
        ride, announcer = game.scene, look_of(game).announcer
        ride.countdown = 0.05
        game.step_until(lambda: ride.contested)
        game.step(5)
        surges.send_surge(game.tree, 6.0, 0.1)
        topple(game.tree, ride.surfers[0], "time")
        game.step(70)
        assert ride.surfers[0].phase is Phase.HELD and announcer.waiting == "Let it pass"
        assert announcer.banner[:2] == (
            "Blue takes the bout",
            "Red was higher on the face when time ran out.",
        )
        game.step_until(lambda: ride.contested)
        assert announcer.waiting == "" and announcer.banner
        game.step(40)
        assert announcer.banner is None


def test_a_learner_who_falls_gets_advice_and_the_benched_rival_no_credit():
    assert COMMENTS.keys() == FALLS.keys()
    with tw.testing.GameRunner("icewave", mode="versus", tutorial=True) as game:
        game.confirm()
        game.step_until(lambda: game.scene.surfers[0].afloat)
        topple(game.tree, game.scene.surfers[0], "washed")
        game.step(10)
        assert look_of(game).announcer.banner[:2] == (
            "Washed over the back",
            "Lean down the face to stay on it.",
        )


def test_the_forces_overlay_gets_a_riding_board_s_weight_and_lift():
    with solo() as game:
        game.step(50)
        (view,) = game.tree.get_nodes_in_group("forces")
        forces = {name: (lens.from_world(place), newtons) for name, place, newtons in view.get_forces()}
        assert forces["Weight"][1] == pytest.approx((0, -80 * 9.81))
        assert forces["Planing lift"][1][1] > 300
        assert (
            forces["Horizontal"][0].distance_to(lens.FACING.on_screen(*game.scene.surfers[0].position)) < 15
        )
