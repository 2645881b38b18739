"""No frame waits for the compiler or for numba."""

import functools
import queue
import subprocess
import sys

import pytest

from tests.app.shell import toys
from tidewright.ecs.world.compiling import cache, compiler, library
from tidewright.ecs.world.errors import TidewrightError
from tidewright.matches.replays import Setup
from tidewright.shell import routes
from tidewright.shell.pages.compiling import CompilingPage
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.title.join import JoinPage

RACE = Setup(toys.RACE, ["human", "bot:easy"], 1, "numpy")


@pytest.fixture
def finish(monkeypatch):
    """There is no cache, and the compiler goes on until this is called."""
    code, endings = library.prepare().code.result(), queue.Queue()
    linked = library.load()

    def compile_in_child(key, step):
        step()
        if error := endings.get():
            raise error
        return code

    def finish(error=None):
        endings.put(error)
        library.prepare().code.exception()

    monkeypatch.setattr(cache, "read", lambda key: None)
    monkeypatch.setattr(cache, "write", lambda key, code: True)
    monkeypatch.setattr(compiler, "compile_in_child", compile_in_child)
    monkeypatch.setattr(compiler, "link", lambda code: linked)
    for name in ("prepare", "load"):
        monkeypatch.setattr(library, name, functools.cache(getattr(library, name).__wrapped__))
    yield finish
    finish()


def test_the_menu_compiles_meanwhile_and_a_match_waits_on_a_living_page(finish, sit):
    sitting = sit()
    title = sitting.screen
    assert not library.prepare.cache_info().currsize
    sitting.wait(1)
    assert library.prepare.cache_info().currsize
    title.go(routes.Play(RACE))
    tick = title.tree.tick
    sitting.wait(1)
    assert isinstance(sitting.page, CompilingPage) and title.tree.tick > tick + 30
    assert sitting.page.bar.value == 1
    finish()
    sitting.wait(0.3)
    assert isinstance(sitting.screen, LiveScreen)


def test_a_match_that_starts_after_the_player_has_left_the_window_pauses(finish, sit):
    sitting = sit()
    sitting.screen.go(routes.Play(RACE))
    sitting.loop.game_window.on_deactivate()
    sitting.wait(1)
    finish()
    sitting.wait(1)
    assert isinstance(sitting.screen, LiveScreen) and sitting.screen.in_menu


def test_a_player_may_go_back_or_quit_instead(finish, sit):
    sitting = sit()
    home = sitting.page
    sitting.screen.go(routes.Play(RACE))
    sitting.wait(0.2)
    sitting.tap("back")
    assert sitting.page is home
    sitting.choose("Quit")
    assert sitting.screen is None


def test_a_guest_calls_the_host_only_when_it_is_ready(finish, sit):
    sitting, calls = sit(), []
    sitting.screen.push(
        page := JoinPage(sitting.screen, lambda *call: calls.append(call), "127.0.0.1/ABC-123")
    )
    page.join()
    sitting.wait(0.2)
    assert not calls
    finish()
    sitting.wait(0.2)
    assert len(calls) == 1 and sitting.page is page


def test_a_failure_is_shown_and_the_menu_stays(finish, sit):
    sitting = sit()
    home = sitting.page
    finish(TidewrightError("No memory."))
    sitting.screen.go(routes.Play(RACE))
    sitting.wait(0.3)
    assert sitting.page is home and sitting.context.messages == ["No memory."]


def test_the_menu_does_without_numba_and_any_match_has_it_before_its_first_frame():
    script = """
import sys
import tidewright as tw
from tidewright.ecs.world.compiling import library
from tidewright.matches.replays import Setup
from tidewright.shell import routes
from tidewright.shell.loop import Loop
from tidewright.shell.title.screen import TitleScreen

loop = Loop(TitleScreen("numpy"))
loop.game_window.draw = lambda tree, blend, seconds: tree.process_frame(seconds)
for _ in range(12):
    loop.frame(0.1)
assert "numba" not in sys.modules
loop.screen.go(routes.Play(Setup(tw.Game("empty", tw.Node), ["human"], 1, "numpy")))
loop.frame(0.1)
assert loop.screen.tree.tick == 0 and library.load.cache_info().currsize
loop.close()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
