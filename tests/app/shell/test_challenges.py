import json

import pytest

import tidewright as tw
from tidewright import cli
from tidewright.matches.replays import Setup, open_replay, resume_setup
from tidewright.projects.user_data import data_folder
from tidewright.shell.router import screen_for
from tidewright.shell.title.ladder import LadderPage


class Sprint(tw.Node):
    """Fire ends it. After a second it is failed."""

    ticks: int = 0
    fired: bool = False

    def _physics_process(self, delta):
        if not self.get_tree().finished:
            self.ticks += 1
            self.fired = tw.Input.is_action_pressed("fire")
            if self.fired or (self.ticks == 60 and self.get_tree().options.get("challenge")):
                self.get_tree().finish()


def ticks_taken(scene):
    return scene.ticks if scene.fired else None


LADDER = [
    tw.Challenge(
        f"c{n}",
        f"Sprint {n}",
        "Press {fire} as soon as you **can**.",
        ticks_taken,
        (50, 30, 10),
        unit="ticks",
    )
    for n in range(1, 6)
]
GAME = tw.Game("sprint", Sprint, challenges=LADDER)


def finish_after(sitting, seconds):
    sitting.choose("Go")
    sitting.wait(seconds)
    sitting.tap("pad:a" if sitting.device == "pad" else "key:space")
    sitting.wait(3.5)


def kept():
    return json.loads((data_folder("sprint") / "challenge-scores.json").read_text())["data"]


@pytest.mark.parametrize("device", ["keyboard", "mouse", "pad"])
def test_the_ladder_keeps_the_best_medal_and_opens_the_next(sit, install, device):
    install(sprint=f"{__name__}:GAME")
    sitting = sit(device=device)
    sitting.choose("sprint", "Challenges")
    sitting.choose(sitting.page.rows[3])
    assert isinstance(sitting.page, LadderPage)
    sitting.choose(sitting.page.rows[0])
    finish_after(sitting, 0.3)
    assert sitting.page.title.startswith("Silver") and list(best := kept()) == ["default/c1"]
    sitting.choose("Try again")
    finish_after(sitting, 0.6)
    assert sitting.page.title.startswith("Bronze") and kept() == best
    sitting.choose("Next")
    finish_after(sitting, 1.2)
    assert sitting.page.title == "Not this time" and kept() == best
    sitting.choose("Challenges")
    assert [sitting.page.ladder.is_open(one) for one in LADDER] == [True] * 4 + [False]


def test_a_replay_holds_its_challenge_and_a_take_over_earns_nothing(sit, tmp_path):
    with tw.testing.GameRunner(GAME, challenge="c2", record=tmp_path / "a.replay") as game:
        game.step_until(lambda: game.tree.finished)
        assert game.score is None
    _, playback = open_replay(tmp_path / "a.replay", "numpy", lambda replay: GAME)
    with playback.tree:
        assert playback.tree.options == {"challenge": "c2"}
    sitting = sit(screen_for(resume_setup(GAME, playback.replay, "numpy", tick=2, seat=0)))
    sitting.send("key:space", 1.0)
    sitting.wait(6)
    assert sitting.page.title == "Gold: 3 ticks (not kept)"
    assert not (data_folder("sprint") / "challenge-scores.json").exists()


def test_simulate_prints_a_bots_score(install, capsys):
    install(sprint=f"{__name__}:GAME")
    assert cli.main(["simulate", "sprint", "--challenge", "c1"]) == 0
    line = json.loads(capsys.readouterr().out)
    assert line["ticks"] <= 60 and line["medal"] == LADDER[0].medal(line["score"])
    assert cli.main(["simulate", "sprint", "--challenge", "c9"]) == 2


def test_medals_rise_or_fall():
    more = tw.Challenge("more", "", "", len, (1, 2, 3))
    assert [more.medal(score) for score in (None, 0, 1, 2.5, 9)] == [0, 0, 1, 2, 3]
    assert [LADDER[0].medal(score) for score in (51, 50, 11, 10)] == [0, 1, 2, 3]
    with pytest.raises(tw.InvalidValueError, match="in order"):
        tw.Challenge("odd", "", "", len, (1, 3, 2))


def test_game_speed_changes_only_the_pace(sit):
    sitting = sit(screen_for(Setup(GAME, ["human"])))
    sitting.context.settings["play", "speed"] = 50
    sitting.wait(1)
    assert sitting.screen.tree.tick in (29, 30)
