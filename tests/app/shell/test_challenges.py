import json
from dataclasses import replace

import pytest

import tidewright as tw
from examples import last_crate
from tidewright import cli
from tidewright.matches.replays import Setup, open_replay, resume_setup
from tidewright.projects.user_data import data_folder
from tidewright.shell.router import screen_for
from tidewright.shell.title.ladder import LadderPage
from tidewright.shell.widgets.rich_text import RichText
from tidewright.systems.replay.reader import Replay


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
BUSY = replace(
    last_crate.GAME,
    name="busy",
    summary="Take the last crate. " * 11,
    challenges=LADDER,
    rulebook="rulebook.md",
    tutorial=tw.Tutorial(lambda coach: iter(())),
)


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


@pytest.mark.parametrize("change", ["none", "rewound", "edited"])
def test_a_continued_save_earns_a_medal_unless_it_was_ever_changed(sit, change):
    def play_on(save, tick=None):
        return sit(screen_for(resume_setup(GAME, Replay(save), "numpy", tick)))

    def leave(sitting):
        save = sitting.screen.match.recorder.path
        sitting.loop.switch_to(None)
        return save

    sitting = sit(screen_for(Setup.of_challenge(GAME, LADDER[0])))
    sitting.choose("Go")
    sitting.wait(0.3)
    if change == "edited":
        sitting.screen.edited()
    save = leave(sitting)
    if change == "rewound":
        save = leave(play_on(save, tick=2))
    sitting = play_on(save)
    sitting.send("key:space", 1.0)
    sitting.wait(6)
    assert sitting.page.medal and sitting.page.title.endswith("(not kept)") == (change != "none")


@pytest.mark.parametrize("data", ['{"default/c2": NaN}', "{"])
def test_a_damaged_file_of_scores_is_set_aside(sit, data):
    (folder := data_folder("sprint")).mkdir(parents=True)
    (folder / "challenge-scores.json").write_text(f'{{"version": 1, "data": {data}}}')
    sitting = sit(screen_for(Setup.of_challenge(GAME, LADDER[0])))
    finish_after(sitting, 0.1)
    assert list(kept()) == ["default/c1"] and "challenge-scores.broken" in sitting.context.messages[0]


@pytest.mark.slow
def test_a_turn_based_challenge_is_scored_from_the_rule_state(sit):
    clear = tw.Challenge("clear", "Clear", "Press {1}.", lambda quay: 12 - quay.crates, (1, 12, 13))
    game = replace(last_crate.GAME, name="sprint", challenges=[clear])
    sitting = sit(screen_for(Setup.of_challenge(game, clear)))
    sitting.choose("Go")
    for _ in range(60):
        if not sitting.page:
            sitting.tap("key:1")
            sitting.wait(0.6)
    assert sitting.page.title == "Silver: 12" and kept() == {"default/clear": 12}


def test_a_score_is_shown_well_enough_to_explain_its_medal():
    shown = [LADDER[0].shown(score) for score in (10, 10.02, 123456.5, 2_000_000)]
    assert shown == ["10 ticks", "10.02 ticks", "123,456.5 ticks", "2,000,000 ticks"]


@pytest.mark.parametrize("command", ["simulate --matches 2", "play --host"])
def test_flags_that_a_challenge_would_ignore_are_refused(install, capsys, command):
    install(sprint=f"{__name__}:GAME")
    name, flag, *value = command.split()
    assert cli.main([name, "sprint", "--challenge", "c1", flag, *value]) == 2
    error = capsys.readouterr().err
    assert flag in error and "--challenge" in error


@pytest.mark.slow
def test_a_long_summary_stays_clear_of_four_buttons(sit, install, monkeypatch):
    install(busy=f"{__name__}:BUSY")
    sitting, feet = sit(), []
    sitting.context.settings["text", "size"] = 130
    sitting.choose("busy")
    monkeypatch.setattr(RichText, "draw", lambda text, canvas, top, *rest: feet.append(top[1] - text.height))
    sitting.look()
    assert feet[0] > sitting.find("Tutorial").get_global_rect().end.y
