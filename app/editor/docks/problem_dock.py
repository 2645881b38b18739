"""Errors and warnings, each of which leads to its node or its line."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, tip
from tidewright.editor.outside import open_outside
from tidewright.editor.problems import Problem
from tidewright.editor.workbench import Dock, Workbench

MOST_SHOWN = 100


def _draw(bench: Workbench) -> None:
    if not (problems := bench.editor.problems):
        colored(f"{style.icon('circle-check')} Nothing is wrong with this scene or its scripts.", style.DIM)
    for number, problem in enumerate(problems[:MOST_SHOWN]):
        imgui.push_id(number)
        with bench.editor.reporting():
            _draw_problem(bench, problem)
        imgui.pop_id()
    if len(problems) > MOST_SHOWN:
        colored(f"And {len(problems) - MOST_SHOWN:,} more.", style.DIM)


def _draw_problem(bench: Workbench, problem: Problem) -> None:
    editor, warning = bench.editor, problem.is_warning
    colored(
        style.icon("triangle-exclamation" if warning else "circle-xmark"),
        style.ACCENT if warning else style.ERROR,
    )
    imgui.same_line()
    if problem.node in editor.stage.nodes:
        if imgui.text_link(f"{problem.node[-1] if problem.node else editor.scene.stem}##Its node"):
            editor.select([problem.node])
        tip("Select this node")
        imgui.same_line()
    headline = problem.message.strip().rpartition("\n")[2]
    if problem.file is not None:
        place = problem.file.name + f":{problem.line}" * bool(problem.line)
        pressed = imgui.text_link(f"{place}##Its line")
        tip("Open this line in your text editor")
        imgui.same_line()
        headline = headline.partition(f"{place}: ")[2] or headline
        if pressed:
            open_outside(problem.file, problem.line)
    colored(headline, style.TEXT, wrapped=True)
    tip(problem.message * ("\n" in problem.message))


def install(bench: Workbench) -> None:
    def badge() -> str:
        return f"({count})" if (count := len(bench.editor.problems)) else ""

    bench.docks.append(Dock("Problems", "triangle-exclamation", "bottom", lambda: _draw(bench), badge))
