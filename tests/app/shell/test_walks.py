"""The menu, the seats and a match's menus, from each kind of device."""

import pytest

from tests.app.shell import toys
from tidewright.matches.replays import Setup
from tidewright.projects.user_data import data_folder
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.play.menus import EndingMenu, PauseMenu
from tidewright.shell.settings import Settings, settings_path
from tidewright.shell.title.seats import SeatsPage
from tidewright.shell.viewer.browser import BrowserScreen
from tidewright.shell.viewer.viewer import ViewerScreen

DEVICES = ("keyboard", "pad", "mouse")
FIRE = {"keyboard": "key:space", "pad": "pad:a", "mouse": "mouse:left"}


def start(sitting):
    """A device's first press only takes a seat."""
    sitting.choose(sitting.page.start_button)
    if isinstance(sitting.page, SeatsPage):
        sitting.choose(sitting.page.start_button)
    assert isinstance(sitting.screen, LiveScreen)


def row(sitting, *controls, pad=1):
    for control in controls:
        sitting.tap(control, pad=pad)
        sitting.wait(0.1)
    return sitting.screen.tree.current_scene.strokes


@pytest.mark.parametrize("device", DEVICES)
def test_one_device_goes_from_the_menu_through_a_match_to_its_replay(sit, device):
    sitting = sit(device=device)
    sitting.look()
    sitting.choose("regatta")
    sitting.turn("Middle")
    sitting.turn("Starboard", 2)
    sitting.turn("Course")
    sitting.look()
    start(sitting)
    assert (sitting.screen.match.players, sitting.screen.tree.options) == (
        ["human", "bot:hard"],
        {"course": "5"},
    )
    assert row(sitting, *[FIRE[device]] * 5) == [5, 0]
    sitting.wait(2.5)
    assert sitting.page is None
    sitting.wait(0.6)
    assert sitting.screen.caption == "Port wins - Regatta"
    sitting.look()
    sitting.choose("Rematch")
    assert row(sitting, *[FIRE[device]] * 5) == [5, 0]
    sitting.pause()
    sitting.choose("Watch the replay")
    assert isinstance(sitting.screen, ViewerScreen)
    sitting.tap("key:escape")
    assert sitting.page.assignment.players == ["human", "bot:hard", "absent"]
    assert {"ui_move.wav", "ui_accept.wav"} <= set(sitting.sounds)


@pytest.mark.parametrize("device", DEVICES)
def test_one_device_seats_two_people_at_a_turn_based_game(sit, device):
    sitting = sit(device=device)
    sitting.choose("last-crate")
    sitting.turn("North", -2)
    start(sitting)
    assert sitting.screen.match.players == ["human", "human"]
    for _ in range(2):
        sitting.tap("pad:x" if device == "pad" else "key:1")
        sitting.wait(0.7)
    assert sitting.screen.match.host.referee.state.crates == 10


@pytest.mark.parametrize("device", ["keyboard", "pad"])
def test_confirming_a_bots_level_leaves_it_the_seat(sit, device):
    sitting = sit(device=device)
    sitting.choose("regatta")
    sitting.turn("Middle")
    sitting.tap("accept", "accept", "accept")
    assert sitting.screen.match.players == ["human", "bot:hard", "bot:normal"]


def test_a_game_for_one_does_not_speak_of_matches_or_seats(sit):
    sitting = sit(LiveScreen(Setup(toys.REGATTA[1], ["human"], backend="numpy")))
    row(sitting, *["key:space"] * 3)
    sitting.pause()
    assert sitting.page.title == "Finished"
    assert [label for label, _ in sitting.page.choices] == [
        "Play again",
        "Watch the replay",
        "Options",
        "Menu",
    ]
    sitting.choose("Menu", "Replays")
    assert [(card.mode, card.status) for card in sitting.screen.cards] == [("Solo", "Finished")]


def test_a_turn_based_ending_waits_and_its_menu_is_dismissed_and_recalled(sit):
    sitting = sit(LiveScreen(Setup(toys.CRATES, ["human", "human"], 1, "numpy")))
    sitting.screen.match.host.referee.state.crates = 1
    sitting.tap("key:1")
    sitting.wait(6)
    assert sitting.screen.over and sitting.page is None
    sitting.wait(2)
    assert sitting.page.title == "South wins"
    sitting.tap("back")
    sitting.wait(8)
    assert sitting.page is None and sitting.screen.menu_button.visible
    sitting.tap("pause")
    assert isinstance(sitting.page, EndingMenu)


def test_each_device_drives_the_seat_that_it_joined_and_keeps_it_in_a_rematch(sit):
    sitting = sit()
    sitting.plug(1), sitting.plug(2)
    sitting.choose("regatta")
    sitting.tap("key:enter")
    sitting.tap("pad:a", pad=1)
    sitting.tap("key:space")
    sitting.tap("pad:b", pad=1)
    assert sitting.page.assignment.players == ["human", "bot:normal", "human"]
    sitting.tap("pad:a", pad=2)
    assert sitting.page.assignment.claims == {"key2": 0, 2: 1, "key": 2}
    sitting.tap("pad:start", pad=2)
    for _ in range(2):
        assert row(sitting, "key:enter") == [1, 0, 0]
        assert row(sitting, "pad:a", "pad:a", pad=2) == [1, 2, 0]
        assert row(sitting, "key:space") == [1, 2, 1]
        sitting.pause()
        sitting.choose("Restart")


def test_a_real_time_seat_with_no_device_is_refused_in_place(sit):
    sitting = sit(device="mouse")
    sitting.choose("regatta")
    sitting.turn("Middle", -2)
    sitting.turn("Starboard", -2)
    sitting.choose(sitting.page.start_button)
    assert "Starboard needs a pad" in sitting.page._problem
    sitting.plug(1)
    start(sitting)
    assert row(sitting, "pad:a") == [0, 0, 1]


def test_at_a_table_only_a_pad_that_was_used_pauses(sit):
    sitting = sit(LiveScreen(Setup(toys.CRATES, ["human", "human"], 1, "numpy")), "pad")
    sitting.plug(2)
    sitting.tap("pad:x")
    sitting.unplug(2)
    assert sitting.page is None
    sitting.unplug(1)
    assert sitting.page.reason.startswith("A pad was unplugged")


def test_bots_alone_start_at_the_first_press(sit):
    sitting = sit()
    sitting.choose("regatta")
    sitting.turn("Port")
    sitting.choose(sitting.page.start_button)
    assert sitting.screen.match.players == ["bot:easy", "bot:normal", "bot:normal"]


def test_unplugging_a_pad_pauses_and_the_next_pad_takes_its_seat(sit):
    sitting = sit()
    sitting.plug(1), sitting.plug(2)
    sitting.choose("regatta")
    sitting.tap("pad:a", "key:space", "key:space")
    sitting.unplug(2)
    assert sitting.page is None, "nobody was using that one"
    sitting.unplug(1)
    tick = sitting.screen.tree.tick
    sitting.wait(0.3)
    assert isinstance(sitting.page, PauseMenu) and sitting.screen.tree.tick == tick
    assert sitting.page.reason.startswith("Port's pad was unplugged")
    sitting.look()
    sitting.plug(3)
    assert sitting.page.reason == "Port has a pad again."
    sitting.tap("pad:a", pad=3)
    assert row(sitting, "pad:a", pad=3) == [1, 0, 0]
    sitting.pause()
    sitting.choose("Restart")
    assert row(sitting, "pad:a", pad=3) == [1, 0, 0]


@pytest.mark.parametrize(
    ("game", "players", "pauses"),
    [
        (toys.RACE, "human bot:easy", True),
        (toys.RACE, "bot:easy bot:easy", False),
        (toys.CRATES, "human human", False),
    ],
    ids=["played", "watched", "turn-based"],
)
def test_leaving_the_window_pauses_only_a_real_time_match_with_a_player(sit, game, players, pauses):
    sitting = sit(LiveScreen(Setup(game, players.split(), 1, "numpy")))
    sitting.loop.game_window.on_deactivate()
    sitting.wait(0.2)
    sitting.loop.game_window.on_activate()
    sitting.wait(0.5)
    assert sitting.page is None
    sitting.loop.game_window.on_deactivate()
    sitting.wait(0.5)
    assert isinstance(sitting.page, PauseMenu) == pauses


@pytest.mark.parametrize("device", DEVICES)
def test_a_match_is_saved_named_and_continued_and_the_browser_leads_back(sit, device):
    sitting = sit(LiveScreen(Setup(toys.RACE, ["human", "bot:easy"], 1, "numpy")), device)
    row(sitting, FIRE[device])
    sitting.wait(1)
    sitting.pause()
    left = sitting.screen.tree.state_hash()
    sitting.choose("Save and leave", "Replays")
    assert isinstance(sitting.screen, BrowserScreen)
    sitting.tap("pad:b" if device == "pad" else "key:escape")
    sitting.choose("Continue Regatta, 0:01")
    assert sitting.screen.tree.state_hash() == left
    sitting.pause()
    sitting.choose("Save and leave", "Quit")
    assert sitting.screen is None


def test_an_authors_own_game_gets_a_card(sit, install):
    install(regatta="tests.app.shell.toys:REGATTA")
    sitting = sit(LiveScreen(Setup(toys.CRATES, ["human", "bot:easy"], 1, "numpy")))
    sitting.pause()
    sitting.choose("Save and leave")
    assert [listing.name for listing in sitting.screen.listings] == ["last-crate", "regatta"]
    sitting.choose("Continue last-crate, move 0")
    assert sitting.screen.setup.game is toys.CRATES


def test_the_last_choices_are_remembered_for_each_game_and_mode(sit):
    sitting = sit(settings=Settings(settings_path()))
    sitting.choose("regatta")
    sitting.turn("Middle", -1)
    sitting.turn("Course")
    sitting.turn("Mode")
    start(sitting)
    sitting.close()
    sitting = sit(settings=Settings(settings_path()))
    sitting.tap("accept")
    assert (sitting.page.game.mode, sitting.page.chosen) == ("solo", {"course": "3"})
    sitting.turn("Mode")
    assert (sitting.page.assignment.players[1], sitting.page.chosen) == ("bot:easy", {"course": "5"})


def test_a_players_own_files_are_options_and_their_mistakes_show_in_place(sit):
    data_folder("regatta").mkdir(parents=True)
    for name, content in {
        "a.txt": b"far",
        "b.TXT": b"7" * 300_000,
        "c é.txt": b"\xef\xbb\xbf2\r\n",
        "d.png": b"",
    }.items():
        (data_folder("regatta") / name).write_bytes(content)
    sitting = sit(device="mouse")
    sitting.choose("regatta")
    sitting.turn("Course", 2)
    sitting.choose(sitting.page.start_button)
    assert sitting.page._problem == "A course is a number of strokes."
    sitting.turn("Course")
    assert "256 KB at most" in sitting.page._problem
    sitting.look()
    sitting.turn("Course")
    assert len(sitting.find("Course")._choices) == 5
    start(sitting)
    assert sitting.screen.tree.options == {"course": "2\n"}


def test_games_load_after_the_first_frame_and_a_broken_one_says_why(sit, install):
    toy = "tests.app.shell.toys"
    install(a="no_such_package:GAME", b=f"{toy}:NOT_A_GAME", **{f"g{n}": f"{toy}:REGATTA" for n in range(6)})
    sitting = sit()
    assert not any(listing.loaded for listing in sitting.screen.listings)
    sitting.wait(1)
    broken, wrong, *fine = sitting.screen.listings
    assert "No module named 'no_such_package'" in broken.problem and "neither a tw.Game" in wrong.problem
    assert all(listing.modes for listing in fine)
    sitting.tap("accept")
    sitting.look()
    assert sitting.sounds[-1] == "shell/refuse.wav"
    sitting.tap("left")
    assert [card.visible for card in sitting.page.cards] == [False] * 2 + [True] * 6
    sitting.tap("accept")
    assert isinstance(sitting.page, SeatsPage)


@pytest.mark.parametrize("calm", [False, True])
def test_the_menus_water_ripples_at_a_selection_unless_motion_is_reduced(sit, calm):
    surfaces = []
    for presses in ([], ["right"]):
        sitting = sit()
        sitting.context.settings["display", "reduced_motion"] = calm
        sitting.wait(0.1)
        sitting.tap(*presses)
        sitting.wait(0.1)
        surfaces.append(sitting.screen.background.water.solver.surface.copy())
    assert (abs(surfaces[1] - surfaces[0]).max() > 0.1) != calm
