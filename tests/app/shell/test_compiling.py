"""No frame waits for the compiler or for numba."""

import functools
import queue

import pytest

from tidewright.ecs.world.compiling import cache, compiler, library
from tidewright.ecs.world.errors import TidewrightError
from tidewright.shell.compiling import CompilingPage, once_compiled
from tidewright.shell.title.screen import TitleScreen

menu = functools.partial(TitleScreen, "numpy")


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


def test_the_menu_waits_behind_a_living_page(finish, sit):
    sitting = sit(once_compiled(menu))
    sitting.wait(1)
    assert isinstance(sitting.page, CompilingPage) and sitting.page.bar.value == 1
    assert not library.load.cache_info().currsize
    finish()
    sitting.wait(0.1)
    assert isinstance(sitting.screen, TitleScreen) and sitting.screen.tree.tick == 0
    assert library.load.cache_info().currsize


def test_once_they_are_compiled_the_menu_comes_first():
    screen = once_compiled(menu)
    screen.close()
    assert isinstance(screen, TitleScreen)


def test_a_player_may_quit_instead(finish, sit):
    sitting = sit(once_compiled(menu))
    sitting.tap("back")
    assert sitting.screen is None


def test_a_failure_is_shown_and_the_window_stays(finish, sit):
    sitting = sit(once_compiled(menu))
    finish(TidewrightError("No memory."))
    sitting.wait(0.3)
    assert isinstance(sitting.page, CompilingPage) and sitting.page._problem == "No memory."
