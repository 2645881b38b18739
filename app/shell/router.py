"""Makes the screen that a route leads to. It is the only module that knows every screen."""

from tidewright.ecs.world.compiling import library
from tidewright.matches.match import Match
from tidewright.matches.replays import Setup, open_replay, resume_setup
from tidewright.shell import routes
from tidewright.shell.compiling import CompilingScreen
from tidewright.shell.play.challenge import ChallengeScreen
from tidewright.shell.play.guest import GuestScreen
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.play.tutorial import TutorialScreen
from tidewright.shell.screen import Screen
from tidewright.shell.title.screen import TitleScreen
from tidewright.shell.viewer.browser import BrowserScreen
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.replay.reader import Replay


def screen_for(setup: Setup, overlay: str | None = None, match: Match | None = None) -> LiveScreen:
    """With no `match`, it starts one, as a tutorial always does."""
    if setup.tutorial:
        return TutorialScreen(setup, overlay)
    return (ChallengeScreen if setup.challenge else LiveScreen)(setup, overlay, match)


def follow_route(screen: Screen) -> Screen | None:
    """What to show next, or None to quit. If it cannot be made, `screen` stays and says why."""
    if screen.route is None:
        return screen.make() if isinstance(screen, CompilingScreen) and library.prepare().ready else screen
    backend = screen.backend
    with screen.reporting():
        match screen.route:
            case routes.Title(last):
                return TitleScreen(backend, last)
            case routes.QUIT:
                return None
            case routes.Play(setup, overlay):
                return screen_for(setup, overlay)
            case routes.Resume(save, find, overlay):
                replay = Replay(save)
                setup = resume_setup(find(replay), replay, backend)
                return screen_for(screen.context.settings.with_invitation(setup), overlay)
            case routes.Join(guest, overlay):
                return GuestScreen(guest, overlay)
            case routes.Watch(path, find, overlay, back):
                return ViewerScreen(*open_replay(path, backend, find), overlay, back, backend)
            case routes.Browse(find, overlay, back, chosen):
                return BrowserScreen(find, backend, overlay, back, chosen)
    screen.route = None
    screen.gui.release_all()  # the loop dropped the events that came after the request
    screen.lose_focus()
    return screen
