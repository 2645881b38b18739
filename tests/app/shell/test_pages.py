"""Settings, remapping, the rulebook and the tutorial, as a player meets them."""

import tomllib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import tidewright as tw
from tests.app.shell import toys
from tests.app.shell.test_walks import DEVICES, FIRE, row, start
from tidewright.cli import main
from tidewright.matches.replays import Setup
from tidewright.projects.catalog import listings
from tidewright.shell import routes
from tidewright.shell.pages.art import locate, picture_of
from tidewright.shell.pages.page import Hint
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.router import screen_for
from tidewright.shell.rulebook.parser import read_rulebook
from tidewright.shell.settings import Settings, settings_path
from tidewright.shell.title.seats import SeatsPage
from tidewright.shell.widgets.rich_text import spans
from tidewright.shell.window.game_window import GameWindow
from tidewright.systems.audio.buses import gain
from tidewright.systems.input.actions import InputPort
from tidewright.systems.replay.video import capture
from tidewright.systems.translation.server import preference


def race():
    return LiveScreen(Setup(toys.RACE, ["human", "bot:easy"], 1, "numpy", options={"course": "5"}))


def remap_button(sitting, action, device):
    buttons = sitting.page.find_children(tw.RemapButton)
    return next(one for one in buttons if (one.action, one.device) == (action, device))


@pytest.mark.parametrize("device", DEVICES)
def test_settings_apply_at_once_to_every_screen_and_last(sit, device):
    sitting = sit(race(), device, Settings(settings_path()))
    sitting.pause()
    sitting.choose("Settings")
    sitting.turn("Effects", -1 if device == "mouse" else -19)
    sitting.turn("Quality", 2)
    sitting.turn("Reduced motion")
    sitting.look()
    tree = sitting.screen.tree
    assert (gain("Effects"), gain("Ambience")) == (pytest.approx(0.05**2, abs=0.008), 1)
    assert (tree.quality, tree.reduced_motion) == (0.6, True)
    sitting.tap("key:escape", "key:escape")
    row(sitting, *["key:space"] * 5)
    sitting.pause()
    sitting.choose("Watch the replay")
    assert (sitting.screen.tree.quality, sitting.screen.tree.reduced_motion) == (0.6, True)
    sitting.tap("key:f11")
    sitting.close()
    kept = tomllib.loads(settings_path().read_text())
    assert kept["display"] == {
        "full_screen": True,
        "quality": "medium",
        "reduced_motion": True,
        "color_blind": False,
    }


def test_rumble_can_be_turned_off(sit):
    sitting = sit(race(), "pad")
    pad = sitting.context.pads.connected[1]
    row(sitting, "pad:a")
    sitting.pause()
    sitting.choose("Settings", "Rumble")
    sitting.tap("back", "back")
    assert (row(sitting, "pad:a"), pad.rumbles) == ([2, 0], 1)


def test_a_game_with_translations_has_a_language_row(sit, monkeypatch):
    monkeypatch.setattr(preference, "chosen", "")
    examples = Path(__file__).parents[3] / "examples"
    game = tw.Game("harbour", tw.Node, folder=examples, translations=["languages.csv"])
    sitting = sit(LiveScreen(Setup(game, ["human"], 1, "numpy")), "keyboard", Settings(settings_path()))
    sitting.pause()
    sitting.choose("Settings")
    sitting.turn("Language", 2)
    sitting.look()
    assert tw.TranslationServer.translate("Harbour") == "Hafen"
    sitting.close()
    assert Settings(settings_path())["text", "language"] == "de"


@pytest.mark.parametrize(
    ("device", "column", "old", "new"),
    [
        ("keyboard", "key", "key:space", "key:w"),
        ("pad", "pad", "pad:a", "pad:y"),
        ("mouse", "mouse", "mouse:left", "mouse:right"),
    ],
    ids=DEVICES,
)
def test_a_control_is_remapped_in_the_menu_kept_and_reset_in_a_match(sit, device, column, old, new):
    sitting = sit(device=device, settings=Settings(settings_path()))
    sitting.choose("Settings", "Controls")
    sitting.turn("Game")
    sitting.choose(remap_button(sitting, "fire", column))
    sitting.tap(new)
    sitting.look()
    if device == "keyboard":
        assert sitting.page._news.startswith("Up had that control")
        assert "key:space" in sitting.context.controls(toys.RACE).actions["up"]
    sitting.close()
    sitting = sit(race(), device, Settings(settings_path()))
    assert (row(sitting, old)[0], row(sitting, new)[0]) == (0, 1)
    assert sitting.context.controls(toys.REGATTA[1]).actions["fire"] == toys.RACE.actions["fire"]
    sitting.pause()
    sitting.choose("Settings", "Controls", "Reset")
    sitting.tap(*["key:escape"] * 3)
    assert (row(sitting, new)[0], row(sitting, old)[0]) == (1, 2)
    sitting.close()
    assert "bindings" not in tomllib.loads(settings_path().read_text())


def test_a_broken_settings_file_is_reported_on_screen(sit):
    plain = np.array(sit().look(), int)
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text("[sound\nmaster = 3")
    sitting = sit(settings=Settings(settings_path()))
    assert "line 1" in sitting.context.messages[0] and "settings.broken.toml" in sitting.context.messages[0]
    assert plain[5:10, 100:220].mean() - np.array(sitting.look())[5:10, 100:220].mean() > 20


def test_simulate_never_touches_the_settings():
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text("broken")
    assert main(["simulate", "examples/last_crate.py", "--backend", "numpy"]) == 0
    assert [path.read_text() for path in settings_path().parent.glob("settings*")] == ["broken"]


@pytest.mark.parametrize(("device", "cap"), [("keyboard", "Space"), ("pad", "A"), ("mouse", "Click")])
def test_the_rulebook_turns_scrolls_and_names_the_devices_controls(sit, device, cap):
    sitting = sit(device=device)
    sitting.choose("regatta", "Rulebook")
    book = sitting.page
    assert sitting.context.prompt(book._controls, "fire") == cap and not book.chapter_view._travel()
    if device == "mouse":
        sitting.click(next(one for one in book.find_children(Hint) if one._text == "Next page"))
        sitting.click(book.chapter_view)
    else:
        sitting.tap("right")
    top = np.array(sitting.look())
    sitting.tap(*["mouse:wheel_down" if device == "mouse" else "down"] * 7)
    assert (book.number, book.chapter_view._scroll) == (
        1,
        book.chapter_view._travel(),
    ) and book.chapter_view._scroll > 0
    assert (top != np.array(sitting.look()))[60:140, 110:280].mean() > 0.1
    sitting.tap("key:escape")
    assert isinstance(sitting.page, SeatsPage)


@pytest.mark.parametrize("listing", listings(), ids=lambda listing: listing.name)
def test_every_installed_game_has_a_sound_rulebook_and_real_pictures(listing):
    assert listing.load(), listing.problem
    for game in listing.modes:
        assert game.summary and game.rulebook and game.cover, game.mode
        chapters = read_rulebook(Path(locate(game, game.rulebook)))
        source = Path(locate(game, game.rulebook)).read_text(encoding="utf-8")
        assert {span.text for span in spans(source) if span.style == "action"} <= set(game.actions)
        pictures = [
            game.cover,
            *game.seat_icons,
            *(file for chapter in chapters for file in chapter.pictures),
        ]
        assert [name for name in pictures if not picture_of(game, name)] == []


@pytest.mark.parametrize("device", DEVICES)
def test_a_tutorial_is_played_to_its_offer_of_a_match(sit, device):
    sitting = sit(device=device)
    sitting.choose("regatta", "Tutorial")
    screen, fire = sitting.screen, FIRE[device]
    sitting.wait(0.3)
    assert (screen.asking, screen.tree.tick) == (True, 0)
    assert (row(sitting, fire), screen.number, screen.target) == ([0, 0], 2, (8, 9))
    assert np.array(sitting.look((640, 360)))[142:150, 160, 0].min() > 200, "the arrow is gold"
    row(sitting, fire, fire)
    assert (screen.number, screen.ticked > 0, screen.lessons.number) == (2, True, 3)
    sitting.look()
    sitting.wait(1)
    sitting.tap(fire)
    sitting.wait(0.7)
    assert sitting.page.title == "Tutorial complete" and screen.match.recorder is None
    sitting.choose("Play a match")
    start(sitting)


def test_a_tutorial_can_be_skipped(sit):
    sitting = sit(screen_for(Setup(toys.RACE, [], backend="numpy", tutorial=True)), "mouse")
    sitting.pause()
    sitting.choose("Skip the tutorial")
    assert sitting.page.assignment.players == ["human", "bot:normal", "bot:normal"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("examples/last_crate.py", "has no tutorial"),
        ("sandbox --seed 0", "--seed does not go"),
        ("sandbox", "no display"),
    ],
)
def test_the_tutorial_flag_says_what_is_wrong(capsys, arguments, cause):
    assert main(["play", *arguments.split(), "--tutorial"]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("density", [1, 1.5, 2])
def test_the_pointer_maps_through_the_letterbox_at_any_density(density):
    window = SimpleNamespace(
        get_size=lambda: (640, 600),
        get_framebuffer_size=lambda: (int(640 * density), int(600 * density)),
        push_handlers=lambda handler: None,
    )
    assert GameWindow(window).to_screen(160, 120 + 270) == (320, 540)


def test_a_long_save_name_takes_the_place_of_the_prompt_and_never_lies_under_it(sit):
    game = replace(toys.CRATES, title="A very long name for a game of crates")
    sitting = sit(LiveScreen(Setup(game, ["human", "human"], 1, "numpy")))
    sitting.pause()
    sitting.choose("Save and leave")
    (hint,), quit_ = sitting.page.find_children(Hint), sitting.page.buttons[-1]
    assert quit_.position.x + quit_.size.x > hint.position.x and not hint.visible


def test_the_mouse_points_through_the_games_camera_before_the_first_frame(sit):
    from tidewright.scenes.duel import GAME

    sitting = sit(LiveScreen(Setup(GAME[0], ["human", "human"], 1, "numpy")))
    sitting.point(tw.Vector2(800, 360))
    sitting.wait(0)
    (event,) = sitting.screen.tree.world.resource(InputPort).queue
    assert event.position == pytest.approx((30, 13.5), abs=0.3)


def test_in_an_expanded_window_the_mouse_reaches_its_corner_and_the_pause_menu_stays_in_the_middle(
    sit, monkeypatch
):
    sitting = sit(
        LiveScreen(Setup(replace(toys.CRATES, stretch_aspect="expand"), ["human", "human"], 1, "numpy"))
    )
    corner, clicks = tw.Button(size=(60, 60), anchors_preset="top_left"), []
    corner.pressed.connect(lambda: clicks.append(corner))
    sitting.screen.interface.add_child(corner)
    monkeypatch.setattr(sitting.loop.window, "get_framebuffer_size", lambda: (480, 180))
    monkeypatch.setattr(sitting.loop.window, "get_size", lambda: (480, 180))
    sitting.loop.renderer.draw_to_window(sitting.screen.tree, 1.0, 0.0, most_rows=90)
    sitting.point(tw.Vector2(-300, 700))
    sitting.tap("mouse:left")
    assert clicks == [corner]
    sitting.pause()
    assert sitting.screen.gui.focus.get_global_rect().get_center().x == 640


@pytest.mark.parametrize("shipped", ["", "Regatta"])
def test_the_menu_has_music_once_it_is_up_unless_the_game_is_shipped(sit, monkeypatch, shipped):
    monkeypatch.setattr("tidewright.shell.title.screen.shipped_title", lambda: shipped)
    sitting = sit()
    assert not sitting.screen.tree.root.find_children(tw.MusicPlayer)
    sitting.wait(0.3)
    assert len(sitting.screen.tree.root.find_children(tw.MusicPlayer)) == (not shipped)


def test_an_open_rulebook_follows_the_text_size(sit):
    sitting, sizes = sit(), []
    sitting.choose("regatta", "Rulebook")
    for percent in (100, 130):
        sitting.context.settings["text", "size"] = percent
        sitting.wait(0.2)
        sizes.append(sitting.page.chapter_view._strips[0][0])
    assert sizes[1] > 1.15 * sizes[0]


@pytest.mark.parametrize("aspect", ["keep", "expand"])
def test_the_menu_fills_the_window_if_the_game_does(sit, aspect):
    sitting = sit(LiveScreen(Setup(replace(toys.CRATES, stretch_aspect=aspect), ["human"] * 2, 1, "numpy")))
    sitting.screen.go(routes.Title())
    sitting.wait(0.3)
    for width, height in ((320, 100), (160, 200)):
        corners = np.asarray(capture(sitting.screen.tree, (width, height)))[:: height - 1, :: width - 1]
        assert ((corners[..., 2] > 80) == (aspect == "expand")).all()
