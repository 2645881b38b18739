"""How the editor's frames grow with the scene: `python run.py bench editor`.

Times are the processor's, over all its threads, so on software GL they include the drawing.
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.results import Result, report
from tidewright.systems.gpu.context import gpu

SIZE, FRAMES, ROUNDS = (1280, 720), 12, 4
FEW, MANY = 50, 5000
PICTURES = "bay/crate.png", "bay/bush.png", "bay/rock_1.png", "bay/buoy.png"


class Costs(NamedTuple):
    """Of a whole frame, painted, in ms."""

    drag: float
    click: float
    release: float


def write_scene(file: Path, sprites: int) -> None:
    """All are in view, and a metre wide. The last is in the middle."""
    places = (np.random.default_rng(1).random((sprites - 1, 2)) * (32, 18)).round(2).tolist()
    nodes = [
        f'[[node]]\nname = "Sprite{number}"\ntype = "Sprite2D"\nposition = {place}\n'
        f'texture = "{PICTURES[number % len(PICTURES)]}"\nsize = [1, 1]\n'
        for number, place in enumerate([*places, [16, 9]])
    ]
    file.write_text("\n".join(['format = 1\n\n[[node]]\nname = "Main"\ntype = "Node2D"\n', *nodes]))


def costs(sprites: int) -> Costs:
    gpu()  # before pyglet is imported
    from imgui_bundle import imgui

    from tidewright.editor.application import Application

    def frame() -> float:
        started = time.process_time()
        app.frame(1 / 60, SIZE)
        app.paint()
        gpu().window.ctx.finish()
        return 1e3 * (time.process_time() - started)

    def move(x: float) -> float:
        imgui.get_io().add_mouse_pos_event(*app.bench.viewport.view.to_window((x, 9)))
        return frame()

    def button(down: bool) -> float:
        imgui.get_io().add_mouse_button_event(0, down)
        return frame()

    with tempfile.TemporaryDirectory() as folder:
        write_scene(scene := Path(folder).resolve() / "main.toml", sprites)
        app, rounds = Application(scene), []
        try:
            for _ in range(5):
                frame()
            for number in range(ROUNDS):
                start, way = (16, 0.25) if number % 2 == 0 else (16 + FRAMES / 4, -0.25)
                app.editor.select([])
                move(start)
                button(True)
                click = button(False)
                assert app.editor.selection == [(f"Sprite{sprites - 1}",)]
                button(True)
                drag = statistics.median([move(start + way * step) for step in range(1, FRAMES + 1)])
                rounds.append(Costs(drag, click, button(False)))
                labels = [edit.label for edit in app.editor.workspace.done]
                assert labels == [f"Move Sprite{sprites - 1}"] * (number + 1) and not app.bench.faults
        finally:
            app.close()
            shutil.rmtree(app.editor.workspace.recovery.folder)
    return Costs(*map(min, zip(*rounds, strict=True)))


def targets() -> Iterator[Result]:
    few, many = costs(FEW), costs(MANY)
    whats = "while a sprite is dragged", "in which a click picks one", "in which a drag is committed"
    for what, small, large, most in zip(whats, few, many, (2, None, None), strict=True):
        what = f"the editor's frame {what}, among {MANY:,}"
        yield Result(what, f"{large:.1f} ms", f"among {FEW}: {small:.1f} ms", large / small, most)


if __name__ == "__main__":
    sys.exit(report(targets()))
