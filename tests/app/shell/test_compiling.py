"""No frame waits for the compiler or for numba."""

import functools
import queue

import pytest

from tidewright import Game, Node
from tidewright.ecs.world.compiling import cache, compiler, library
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.kernels import KERNELS
from tidewright.matches.replays import Setup
from tidewright.shell.compiling import CompilingPage, once_compiled, open_window_and_link
from tidewright.shell.router import screen_for
from tidewright.shell.title.screen import TitleScreen

menu = functools.partial(TitleScreen, "numpy")


@pytest.fixture
def finish(monkeypatch):
    """There is no cache, and the compiler goes on until this is called."""
    code, endings = library.prepare().code.result(), queue.Queue()
    linker = library.linker()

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
    monkeypatch.setattr(library, "Linker", lambda code: linker)
    for name in ("prepare", "linker"):
        monkeypatch.setattr(library, name, functools.cache(getattr(library, name).__wrapped__))
    yield finish
    finish()


def test_the_menu_waits_behind_a_living_page(finish, sit):
    open_window_and_link()
    sitting = sit(once_compiled(menu))
    sitting.wait(1)
    assert isinstance(sitting.page, CompilingPage) and sitting.page.bar.value == 1
    assert not library.linker.cache_info().currsize
    finish()
    sitting.wait(0.1)
    assert isinstance(sitting.screen, TitleScreen) and sitting.screen.tree.tick == 0


def test_once_they_are_compiled_the_menu_comes_first():
    screen = once_compiled(menu)
    screen.close()
    assert isinstance(screen, TitleScreen)


def test_the_menu_links_only_what_it_calls_and_a_match_links_everything(sit, monkeypatch):
    asked, link = set(), library.linker().link
    monkeypatch.setattr(library.linker(), "link", lambda name: asked.add(name) or link(name))
    sitting = sit(once_compiled(menu))
    sitting.wait(0.1)
    assert len(asked) < len(KERNELS) / 2
    sitting.loop.switch_to(screen_for(Setup(Game("empty", Node), ["human"], backend="numpy")))
    assert asked == set(KERNELS)


def test_a_player_may_quit_instead(finish, sit):
    sitting = sit(once_compiled(menu))
    sitting.tap("back")
    assert sitting.screen is None


def test_a_failure_is_shown_and_the_window_stays(finish, sit):
    sitting = sit(once_compiled(menu))
    finish(TidewrightError("No memory."))
    sitting.wait(0.3)
    assert isinstance(sitting.page, CompilingPage) and sitting.page._problem == "No memory."
