"""How the commands open a window. The shell gets its inspector here, as it may not import the tools."""

from tidewright.ecs.world.errors import TidewrightError
from tidewright.shell.loop import Loop
from tidewright.shell.screen import Screen
from tidewright.shell.settings import Settings, settings_path
from tidewright.systems.gpu.context import has_display
from tidewright.tools.inspector.inspector import Inspector


def require_display(alternative: str) -> None:
    if not has_display():
        raise TidewrightError(f"There is no display to open a window on; {alternative}.")


def make_loop(screen: Screen, settings: Settings | None = None) -> Loop:
    return Loop(screen, settings or Settings(settings_path()), Inspector)


def show(screen: Screen, settings: Settings | None = None) -> None:
    """Run `screen`, and those that follow it, until one quits or the window is closed."""
    make_loop(screen, settings).run()
