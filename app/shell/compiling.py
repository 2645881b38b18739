"""What the window shows in place of the menu until the kernels have been compiled."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tidewright.ecs.world.compiling import library
from tidewright.ecs.world.kernels import KERNELS
from tidewright.projects.scene_tree import SceneTree
from tidewright.shell import routes
from tidewright.shell.context import ShellContext
from tidewright.shell.pages.page import MARGIN, Page, PageStack
from tidewright.shell.screen import Screen
from tidewright.shell.widgets.controls import draw_page_panel
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui.ranges import ProgressBar

LEFT, WIDTH = 340.0, 600.0
NOTE = "The engine is being compiled. This happens once, and takes up to a minute."


def open_window_and_link() -> None:
    """Opening the window waits on the driver and on other programs, so a thread imports numba meanwhile."""
    with ThreadPoolExecutor(1, "kernels") as pool:
        linking = pool.submit(lambda: library.prepare().ready and library.linker())
        gpu()
    linking.result()


def once_compiled(make: Callable[[], Screen]) -> Screen:
    """A window's first screen, or one that leads to it."""
    return make() if library.prepare().ready else CompilingScreen(make)


class CompilingScreen(Screen):
    """It runs no tick, and is drawn with kernels as plain Python. The router follows it with `make()`."""

    editable = warms_up = False

    def __init__(self, make: Callable[[], Screen]) -> None:
        super().__init__(SceneTree(backend="numpy"), "", "auto", None)
        self.make = make

    def open(self, context: ShellContext) -> None:
        super().open(context)
        self.push(CompilingPage(self))

    def deliver(self, event: ControlEvent) -> None:
        if event.control in ("key:escape", "pad:b") and event.value:
            self.go(routes.QUIT)
        elif event.control.startswith("mouse:"):
            super().deliver(event)

    def update(self, seconds: float) -> None:
        self.pages[-1].poll()


class CompilingPage(Page):
    def __init__(self, screen: PageStack) -> None:
        super().__init__(screen, "Getting ready")
        self.bar = self.place(ProgressBar(max_value=len(KERNELS)), LEFT, 380, WIDTH, 30)
        self.place_hint((MARGIN, 16), "Esc", "B", "Quit", self.back)

    def back(self) -> None:
        self.screen.go(routes.QUIT)

    def poll(self) -> None:
        compiling = library.prepare()
        self.bar.value = compiling.compiled
        if compiling.code.done() and not self._problem:
            with self.screen.reporting():
                compiling.code.result()

    def show_error(self, problem: str) -> None:
        self._problem = problem

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (LEFT - 30, 305), (WIDTH + 60, 135))
        self._draw_note(canvas, (LEFT, 358), WIDTH, NOTE)
