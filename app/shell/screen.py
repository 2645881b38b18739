"""What the menu, a game in play and a replay have in common on screen."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.context import ShellContext, Toast
from tidewright.shell.inspector import Inspector
from tidewright.shell.pages.page import Page
from tidewright.shell.routes import Route
from tidewright.shell.window.clock import TickClock
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.plugin import Display
from tidewright.systems.replay.recorder import Recorder
from tidewright.systems.ui.gui import gui_of

INTERFACE_LAYER = 1000


class Screen:
    """Shows one tree. The loop calls `open`, then the input methods and `update` each frame, then `close`."""

    editable = True
    """Whether the inspector may change the simulation."""
    warms_up = True
    """Whether its first frame may take a while, to spare later ones a hitch."""
    dimming = (0.97, 0.92)
    """Behind a page, at the top and the bottom. A game's own text must not show through."""

    def __init__(self, tree: Tree, title: str, backend: str, overlay: str | None) -> None:
        """`backend` is for the matches and replays that it leads to."""
        self.tree, self.title, self.backend = tree, title, backend
        self.clock = TickClock()
        self.route: Route | None = None
        self.overlays = tree.root.add_child(Overlays())
        self.overlays.show(overlay)
        self.interface = tree.root.add_child(CanvasLayer("Interface", layer=INTERFACE_LAYER))
        self.gui = gui_of(tree)
        self.inspector: Inspector | None = None
        self._inspected = 0
        self.context = ShellContext()
        """Until it is opened, a private one."""
        self.pages: list[Page] = []
        """The shell's menus that are open. Only the last is shown."""

    @property
    def caption(self) -> str:
        """For the window."""
        return " - ".join(filter(None, [self.pages[-1].caption if self.pages else "", self.title]))

    @property
    def in_menu(self) -> bool:
        return bool(self.pages)

    def push(self, page: Page) -> None:
        self.gui.release_all()
        for beneath in self.pages[-1:]:
            beneath.cover()
        self.pages.append(self.interface.add_child(page))
        page.uncover()

    def pop(self) -> None:
        self.gui.release_all()
        self.pages.pop().free()
        for beneath in self.pages[-1:]:
            beneath.uncover()

    def go(self, route: Route) -> None:
        """The router follows it before the next update."""
        self.route = route

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """For running a game's own code from a menu: a failure is shown, and the screen stays."""
        try:
            yield
        except Exception as error:
            self.tree.world.activate()
            self.context.report(error, self.show_error)
        finally:
            self.tree.world.activate()

    def show_error(self, problem: str) -> None:
        (self.pages[-1].show_error if self.pages else self.context.notify)(problem)

    def deliver(self, event: ControlEvent) -> None:
        """Offer an event to the tools, then to the controls on screen, then to `control`."""
        listening = self.tree.world.resource(InputPort).listener is not None
        if event.control == "key:f1":
            if event.value:
                self.toggle_inspector()
        elif self.pages and not listening and self.pages[-1].intercept(event):
            return
        elif (listening or not self.overlays.control(event)) and not self.gui.control(event):
            self.control(event)

    def deliver_pointer(self, position: Vector2) -> None:
        """`point` is not called while the mouse is dragging a control."""
        if not self.gui.point(position):
            self.point(position)

    def toggle_inspector(self) -> None:
        if self.inspector is not None:
            self._inspected = self.inspector.property_list.subject
            cast(Node, self.inspector).free()
            self.inspector = None
        elif self.context.make_inspector is not None:
            self.inspector = self.context.make_inspector(self.edited, self.editable, self._inspected)
            self.interface.add_child(cast(Node, self.inspector))

    def recover(self, error: Exception) -> bool:
        """If a tick or frame failed just after an edit, take the edit back and say so in the inspector."""
        return self.inspector is not None and self.inspector.property_list.undo(error)

    def crashed(self, error: Exception) -> None:
        """`error` is about to end the program; `close` comes next."""

    def edited(self) -> None:
        """The simulation was changed from outside, so a recording needs a keyframe to follow it."""
        for system in self.tree.get_systems():
            if isinstance(system, Recorder):
                system.jump()

    def open(self, context: ShellContext) -> None:
        """The screen is about to be shown."""
        self.context = context
        self.tree.world.activate()
        self.tree.world.add_resource(context.cues)
        self.interface.add_child(Toast(context))

    def control(self, event: ControlEvent) -> None:
        """A key, button or stick moved."""

    def point(self, position: Vector2) -> None:
        """The mouse moved, in screen units."""
        self.tree.world.resource(Display).pointer = position

    def lose_focus(self) -> None:
        """The window will not hear of keys that are now released."""

    def leave_unattended(self) -> None:
        """The player has gone to another window."""

    def update(self, seconds: float) -> None:
        """Run the ticks that are due."""

    def ticks_due(self, seconds: float) -> int:
        inspector = self.inspector
        if not (self.overlays.paused or (inspector and inspector.holding)):
            return self.clock.ticks_due(seconds)
        self.clock.blend = 1.0
        return self.overlays.take_steps() + (inspector.take_steps() if inspector else 0)

    def close(self) -> None:
        self.tree.close()
